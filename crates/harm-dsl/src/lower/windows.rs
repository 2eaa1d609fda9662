//! Windows: timers that run while a condition holds, and the steps taken when they run out.

use super::{Job, Lowerer, frame::Temp, lists::cell_at, message::Message};
use crate::{
    declare::{Aim, Counts},
    ir::{BinOp, DUE, IDLE, ListRef, Node, Place, Point, SPENT, Timer},
    model::{
        ClockId, FieldRef, Instances, NAME_CELL, Opening, Sheet, Timing, WindowId, length_type,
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
            Instances::Entries(list) => self.each_row(Sheet::InHand, list, for_each.span, for_one),
        }
    }

    /// Runs what `body` builds for each of a window's timers, with its member or entry named.
    fn each_timer(&mut self, id: WindowId, body: impl FnOnce(&mut Self, Place) -> Node) -> Node {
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
    pub(super) fn timers(&mut self) -> Node {
        let is_out = self.call(Job::OutOfPlay, vec![], self.model.head());
        let mut steps = vec![];
        for (id, window) in self.model.windows.iter_enumerated() {
            let Some(timing) = &window.timing else {
                continue;
            };
            steps.push(self.each_timer(id, |this, timer| {
                let may_run = this.may_run(timing, is_out.clone());
                let start = this.start_timer(timing, window.clock, &timer);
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

    fn start_timer(&mut self, timing: &'a Timing, clock: ClockId, timer: &Place) -> Node {
        let span = timing.length_span;
        let mut steps = vec![];
        let length = self.expr(&timing.length);
        let length = self.reusable(length, &mut steps);

        let backwards = Message::new("this window would last ")
            .value(length.clone(), length_type(clock))
            .fault(span, "time only runs forwards");
        steps.push(length.clone().with(BinOp::Lt, 0).then(backwards));
        timer.write(length.op(BinOp::Add, DUE, span)).after(steps)
    }

    /// Runs what `body` builds for each timer on a clock that is running, and is not paused.
    fn each_running(&mut self, clock: ClockId, body: impl Fn(&Place) -> Node) -> Node {
        let windows = self.model.windows.iter_enumerated();
        let mut steps = vec![];
        for (id, window) in windows.filter(|(_, window)| window.clock == clock) {
            let pause = window
                .timing
                .as_ref()
                .and_then(|timing| timing.paused_while.as_ref());
            steps.push(self.each_timer(id, |this, timer| {
                let mut runs = timer.read().with(BinOp::Ge, DUE);
                if let Some(is_paused) = pause {
                    runs = Node::All(vec![runs, this.expr(is_paused).negated()]);
                }
                runs.then(body(&timer))
            }));
        }
        Node::Block(steps)
    }

    pub(super) fn next_due(&mut self, clock: ClockId) -> Node {
        let soonest = self.temp();
        let search = self.each_running(clock, |timer| {
            soonest.set(timer.read().with(BinOp::Sub, DUE).with(BinOp::Min, soonest))
        });
        Node::Block(vec![soonest.set(i64::MAX), search, soonest.get()])
    }

    pub(super) fn elapse(&mut self, clock: ClockId) -> Node {
        let length = self.temp();
        self.each_running(clock, |timer| {
            timer.write(timer.read().with(BinOp::Sub, length).with(BinOp::Max, DUE))
        })
    }

    /// Opens the first window that is due, lets the rules settle, and looks again.
    pub(super) fn open_windows(&mut self) -> Node {
        let head = self.model.head();
        let is_found = self.temp();
        let mut search = vec![];
        for (id, window) in self.model.windows.iter_enumerated() {
            let Some(opening) = &window.opening else {
                continue;
            };
            search.push(self.each_timer(id, |this, timer| {
                let is_due = timer.read().with(BinOp::Eq, DUE);
                let open = Node::Block(vec![
                    is_found.set(1),
                    timer.write(if window.is_once { SPENT } else { IDLE }),
                    this.trace_opening(id),
                    this.act_on_aim(id, opening, window.name.span),
                    this.steps_if_any(opening.steps.as_ref()),
                ]);
                Node::All(vec![is_found.get().negated(), is_due]).then(open)
            }));
        }
        search.push(is_found.get().negated().then(Node::Break));

        let pass = vec![is_found.set(0), self.settled(Node::Block(search), head)];
        Node::repeat(pass, head)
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
