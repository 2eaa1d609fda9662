//! Windows: timers that run while a condition holds, and the steps taken when they run out.

use super::{
    Job, Lowerer,
    expr::{RowOrder, time::Unpacked},
    frame::Temp,
    lists::{cell_at, remove_row},
    message::Message,
};
use crate::{
    declare::{Aim, Counts},
    ir::{BinOp, DUE, IDLE, Length, ListRef, Node, Place, Point, SPENT, TimeHint, Timer},
    model::{
        ExprKind, FieldRef, Instances, ListId, NAME_CELL, Opening, REAL_TIME, Step, StepKind,
        TimerLength, Timing, Whose, WindowId, length_type,
    },
    source::Span,
};

/// The steps that the loop over one window's timers costs.
const COST_OF_A_TIMER: usize = 32;

impl<'a> Lowerer<'a> {
    /// Where a window keeps its timer for one member or row.
    pub(super) fn timer(&self, window: WindowId, instance: impl Into<Node>) -> Place {
        match self.program().windows[window].timer {
            Timer::Slots { first, set: None } => Place::Slot(first),
            Timer::Slots {
                first,
                set: Some(set),
            } => Place::Member {
                first,
                len: self.model.sets[set].members.len(),
                index: Box::new(instance.into()),
            },
            Timer::Column { list, column } => Place::cell(ListRef::Sheet(list), instance, column),
        }
    }

    /// Runs what `body` builds for each member or row that a window has a timer for. If it has just
    /// one timer, `body` is given no local.
    pub(super) fn each_instance(
        &mut self,
        id: WindowId,
        body: impl FnOnce(&mut Self, Option<Temp>) -> Node,
    ) -> Node {
        let window = &self.model.windows[id];
        self.budget.charge(COST_OF_A_TIMER);
        if !self.may_go_on(window.name.span) {
            return Node::NOTHING;
        }
        let Some(for_each) = window.for_each else {
            return body(self, None);
        };
        let for_one = |this: &mut Self, instance: Temp| body(this, Some(instance));
        match for_each.of {
            Instances::Options(set) => self.each_option(set, for_each.span, for_one),
            Instances::Entries(list) => {
                self.each_row(RowOrder::PassesCommute, list, for_each.span, for_one)
            }
        }
    }

    /// Runs what `body` builds for each of a window's timers, with its member or entry named.
    pub(super) fn each_timer(
        &mut self,
        id: WindowId,
        body: impl FnOnce(&mut Self, Place) -> Node,
    ) -> Node {
        let for_each = self.model.windows[id].for_each;
        self.each_instance(id, |this, instance| {
            let Some((instance, for_each)) = instance.zip(for_each) else {
                return body(this, this.timer(id, Node::NOTHING));
            };
            this.hold_in(instance, for_each.item);
            body(this, this.timer(id, instance))
        })
    }

    /// Starts each idle timer whose conditions hold, and stops each whose conditions do not.
    pub(super) fn timers(&mut self, whose: Whose) -> Node {
        let is_out = match whose {
            Whose::Character => self.call(Job::OutOfPlay, vec![], self.model.head()),
            Whose::Table => Node::Const(0),
        };
        let mut steps = vec![];
        for (id, window) in self.model.windows_of(whose) {
            let Some((timing, length)) = window.timing.as_ref().zip(window.length.as_ref()) else {
                continue;
            };
            steps.push(self.each_timer(id, |this, timer| {
                let may_run = this.may_run(timing, is_out.clone());
                let start = this.start_timer(length, &timer, whose);
                let is_idle = timer.read().with(BinOp::Eq, IDLE);
                may_run.either(is_idle.then(start), timer.write(IDLE))
            }));
        }
        Node::Block(steps)
    }

    fn may_run(&mut self, timing: &'a Timing, is_out: Node) -> Node {
        let mut conditions = vec![
            is_out.negated(),
            self.test(timing.filter.as_ref()),
            self.test(timing.condition.as_ref()),
        ];
        // There is no healing to wait for on a track with no marks.
        if let Some(Aim::Heals(track)) = &timing.aim {
            conditions.extend(self.has_marks(track));
        }
        Node::All(conditions)
    }

    /// `None` for a track that has no end at which it is unmarked.
    fn has_marks(&mut self, track: &'a FieldRef) -> Option<Node> {
        let member = self.member_of(track);
        let unmarked = self.unmarked(track.field, &member)?;
        let is_beyond = match self.model.fields[track.field].counts {
            Counts::Up => BinOp::Gt,
            Counts::Down => BinOp::Lt,
        };
        Some(
            self.slot(track.field, member)
                .read()
                .with(is_beyond, unmarked),
        )
    }

    /// Clock time that the event in hand has taken is still to pass, and must not count for a timer
    /// that only now starts.
    fn start_timer(&mut self, length: &'a TimerLength, timer: &Place, whose: Whose) -> Node {
        let span = length.span;
        let mut steps = vec![];
        let value = self.expr(&length.value);
        let mut value = self.checked_length(value, length, span, &mut steps);

        let time_taken = self.time_taken().filter(|_| whose == Whose::Character);
        match (time_taken, length.clock) {
            (Some(taken), Some(REAL_TIME)) => value = value.op(BinOp::Add, taken.read(), span),
            (Some(taken), None) => {
                let seconds = taken.read().op(BinOp::Mul, Length::CODES, span);
                let more = Unpacked::of(&value).is_on(REAL_TIME).then(seconds);
                value = value.op(BinOp::Add, more, span);
            }
            _ => {}
        }
        timer.write(value.op(BinOp::Add, DUE, span)).after(steps)
    }

    /// A way to read a length for a timer, once a step has checked that it is not negative.
    pub(super) fn checked_length(
        &mut self,
        value: Node,
        like: &TimerLength,
        span: Span,
        steps: &mut Vec<Node>,
    ) -> Node {
        let value = self.reusable(value, steps);
        let backwards = Message::new("this window would last ")
            .value(value.clone(), length_type(like.clock))
            .fault(span, "time only runs forwards");
        steps.push(value.clone().with(BinOp::Lt, 0).then(backwards));
        value
    }

    /// Opens the first window that is due, lets the rules settle, and looks again.
    pub(super) fn open_windows(&mut self, whose: Whose) -> Node {
        let head = self.model.head();
        let is_found = self.temp();
        let mut search = vec![];
        for (id, window) in self.model.windows_of(whose) {
            let Some(opening) = &window.opening else {
                continue;
            };
            search.push(self.each_timer(id, |this, timer| {
                let is_due = timer.read().with(BinOp::Eq, DUE);
                let open = Node::Block(vec![
                    this.hint_of_opening(id, opening),
                    is_found.set(1),
                    timer.write(if window.is_once { SPENT } else { IDLE }),
                    this.trace_opening(id),
                    this.act_on_aim(id, opening, window.name.span),
                    this.steps_if_any(opening.steps.as_ref()),
                ]);
                Node::All(vec![is_found.get().negated(), is_due])
                    .then(open.named(&window.name.text))
            }));
        }
        search.push(is_found.get().negated().then(Node::Break));

        // What a window does takes no time of its own, since time is passing already.
        let time_taken = self.time_taken().filter(|_| whose == Whose::Character);
        let forget_time_taken = time_taken.map(|taken| taken.write(0));
        search.extend(forget_time_taken.clone());

        let search = Node::Block(search);
        let reach = self.reach_of(&search, whose, head);
        let mut pass = vec![is_found.set(0)];
        if reach.is_one_sheet() {
            pass.push(self.settled(search, &reach, head));
        } else {
            // Once sheets have been touched, the loop cannot be left until they have settled.
            pass.push(self.has_window_due(whose).negated().then(Node::Break));
            let afterwards = self
                .time_taken()
                .map_or(Node::NOTHING, |taken| taken.write(0));
            pass.push(self.settled_together(search, &reach, afterwards, head));
        }
        pass.extend(forget_time_taken);
        Node::repeat(pass, head)
    }

    /// Entries that are due together open in the order of their rows, which a solver must be told.
    fn hint_of_opening(&mut self, id: WindowId, opening: &Opening) -> Node {
        match self.model.windows[id].instances() {
            Some(Instances::Entries(list)) if !self.only_removes_unseen(id, list, opening) => {
                Node::TimeHint(TimeHint::EntryIsDue(id))
            }
            _ => Node::NOTHING,
        }
    }

    /// Whether all that a window does is remove its entry, and no rule, range or other timer would
    /// notice one going before another.
    fn only_removes_unseen(&mut self, id: WindowId, list: ListId, opening: &Opening) -> bool {
        let window = &self.model.windows[id];
        let steps = opening.steps.as_ref().map(|steps| &steps.steps[..]);
        let Some(
            [
                Step {
                    kind: StepKind::Remove { entry, .. },
                    span,
                },
            ],
        ) = steps
        else {
            return false;
        };
        let is_own = matches!(entry.kind, ExprKind::Local(local) if window.for_each.is_some_and(|own| own.item == local));
        let has_aim = window
            .timing
            .as_ref()
            .is_some_and(|timing| timing.aim.is_some());

        let others = self
            .model
            .windows
            .iter()
            .filter(|other| other.instances() != window.instances());
        let timed_by = others.flat_map(|other| {
            let conditions = other
                .timing
                .iter()
                .flat_map(|timing| timing.filter.iter().chain(&timing.condition));
            conditions.chain(other.length.as_ref().map(|length| &length.value))
        });
        let is_timed_by_list = self.model.reads_of(timed_by).lists.contains(&list);
        let removal = remove_row(list, Node::NOTHING, *span);
        is_own
            && !has_aim
            && !is_timed_by_list
            && self
                .reach_of(&removal, window.whose, *span)
                .sets_nothing_off()
    }

    pub(super) fn has_window_due(&mut self, whose: Whose) -> Node {
        let is_found = self.temp();
        let mut steps = vec![is_found.set(0)];
        for (id, _) in self.model.windows_of(whose) {
            steps.push(self.each_timer(id, |_, timer| {
                timer.read().with(BinOp::Eq, DUE).then(is_found.set(1))
            }));
        }
        is_found.get().after(steps)
    }

    fn trace_opening(&self, id: WindowId) -> Node {
        let window = &self.model.windows[id];
        let Some(for_each) = window.for_each else {
            return Node::trace(Point::Opened(window.part, None), window.name.span, vec![]);
        };
        let instance = self.temp_of(for_each.item);
        let name = match for_each.of {
            Instances::Options(_) => instance.get(),
            Instances::Entries(list) => cell_at(list, instance, NAME_CELL).read(),
        };
        let ty = self.model.plain_type(for_each.of.item_type());
        Node::trace(
            Point::Opened(window.part, Some(ty)),
            window.name.span,
            vec![name],
        )
    }

    /// Heals or marks the window's track, if it has one.
    fn act_on_aim(&mut self, window: WindowId, opening: &'a Opening, span: Span) -> Node {
        let timing = self.model.windows[window].timing.as_ref();
        let Some(aim) = timing.and_then(|timing| timing.aim.as_ref()) else {
            return Node::NOTHING;
        };
        let (Aim::Heals(track) | Aim::Marks(track)) = aim;
        let amount = self.expr_or(opening.amount.as_ref(), 1);
        let member = self.member_of(track);
        match aim {
            Aim::Heals(_) => self.take_marks_off(track.field, member, amount, span),
            Aim::Marks(_) => self.mark(track.field, member, amount, &[], span),
        }
    }
}
