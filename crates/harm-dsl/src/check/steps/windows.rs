//! Windows: timers that run while a condition holds, and the steps taken when they run out.

use super::super::{
    Checker, Job, Typed, all,
    declare::Cause,
    expr::Over,
    frame::{Message, Mode},
};
use crate::{
    error::{Checked, Draft},
    ir::{BinOp, DUE, IDLE, ListRef, Name, Node, Place, Point, SPENT, Timer, Type, fold},
    syntax::{Expr, Word},
    text::suggest,
};

impl<'a> Checker<'a> {
    pub(super) fn causes_of_restarts(&self) -> Vec<(usize, Cause)> {
        self.charge(
            self.declared
                .windows
                .iter()
                .map(|window| 1 + window.restarts.len())
                .sum::<usize>()
                / 32,
        );
        self.declared
            .windows
            .iter()
            .enumerate()
            .flat_map(|(at, window)| window.restarts.iter().map(move |cause| (at, *cause)))
            .collect()
    }

    /// What a window has one timer for each of, if it has several.
    fn instances(&self, window: usize) -> Option<Over> {
        match self.program.windows[window].timer {
            Timer::Slots { set, .. } => set.map(Over::Options),
            Timer::Column { list, .. } => Some(Over::List(list, None)),
        }
    }

    fn timer(&self, window: usize, instance: Node) -> Place {
        match self.program.windows[window].timer {
            Timer::Slots { first, set: None } => Place::Slot(first),
            Timer::Slots {
                first,
                set: Some(set),
            } => Place::Member {
                first,
                len: self.program.sets[set].members.len(),
                index: Box::new(instance),
            },
            Timer::Column { list, column } => Place::cell(ListRef::Sheet(list), instance, column),
        }
    }

    /// Runs what `body` builds for each of a window's timers, with its member or entry named.
    fn each_timer(
        &mut self,
        window: usize,
        body: impl FnOnce(&mut Self, Place, Option<Typed>) -> Checked<Node>,
    ) -> Checked<Node> {
        self.charge(32);
        self.afford(self.program.parts[self.program.windows[window].part].span)?;
        let (Some(over), Some(each)) = (
            self.instances(window),
            self.declared.windows[window].each.clone(),
        ) else {
            return body(self, self.timer(window, Node::NOTHING), None);
        };
        let ty = over.item();
        self.used.extend(
            each.source
                .name()
                .map(|source| ("names", source.key.clone())),
        );
        self.for_each_of(over, each.source.span, |this, item| {
            this.scoped(|this| {
                this.name_local(&each.name.text, item, Some(ty));
                body(
                    this,
                    this.timer(window, Node::local(item)),
                    Some(Typed::new(Node::local(item), ty)),
                )
            })
        })
    }

    /// Stops the window's timer for `one`, if it has one each for such things, and else all its
    /// timers. They start afresh once the event is over.
    pub(super) fn restart(&mut self, window: usize, one: Option<Typed>) -> Checked<Node> {
        match one.filter(|one| {
            self.instances(window)
                .is_some_and(|over| over.item() == one.ty)
        }) {
            Some(one) => Ok(self.timer(window, one.node).write(IDLE)),
            None => self.each_timer(window, |_, timer, _| Ok(timer.write(IDLE))),
        }
    }

    pub(super) fn restart_step(&mut self, name: &Word, one: Option<&Expr>) -> Checked<Node> {
        let Some(window) = self
            .program
            .windows
            .iter()
            .position(|window| fold(&window.name) == name.key)
        else {
            let help = suggest(
                &name.text,
                self.program.windows.iter().map(|window| &window.name),
            );
            return self.fail(
                Draft::new(name.span, format!("no window is called `{}`", name.text)).help(help),
            );
        };
        let one = match (one, self.instances(window)) {
            (Some(one), Some(over)) => {
                Some(Typed::new(self.expect(one, over.item())?, over.item()))
            }
            (Some(one), None) => {
                return self.fail(
                    Draft::new(one.span, format!("`{}` has only one timer", name.text))
                        .help("take `for …` off"),
                );
            }
            (None, _) => None,
        };
        self.restart(window, one)
    }

    /// The track that a window heals or marks, and whether it heals.
    fn aim(&mut self, window: usize) -> Checked<Option<(usize, Node, bool)>> {
        let item = self.declared.windows[window].item;
        let Some(track) = item.field("heals").or(item.field("marks")) else {
            return Ok(None);
        };
        let expr = self.parsed(track, None)?;
        if let Some((Name::Field(field), family, _)) = self.qualified(&expr)
            && self.program.fields[field].family.is_some()
        {
            let help = format!(
                "for a timer each, add `for_each: \"part in {0}\"` and write `\"{0}[part]\"` here",
                family.text
            );
            return self
                .fail(Draft::new(expr.span, format!("`{}` is a family", family.text)).help(help));
        }
        let (field, member, _) = self.in_mode(Mode::Reads, |this| this.track(&expr))?;
        Ok(Some((field, member, item.field("heals").is_some())))
    }

    pub(in crate::check) fn timers(&mut self) -> Checked<Node> {
        let out = self.run(Job::OutOfPlay, vec![], self.declared.top);
        let windows = 0..self.program.windows.len();
        let each = |window: usize| {
            let declared = self.declared.windows[window].clone();
            self.each_timer(window, |this, timer, _| {
                let filter = declared
                    .each
                    .as_ref()
                    .map_or(Ok(1.into()), |each| this.filter(each));
                let mut holds = vec![
                    out.clone().map(Node::negated),
                    filter,
                    this.condition(declared.item, "while"),
                ];
                // There is no healing to wait for on a track with no marks.
                if let Some((field, member, true)) = this.aim(window)? {
                    let now = this.program.fields[field].place(member.clone()).read();
                    let marked = if this.program.fields[field].counts_down {
                        BinOp::Lt
                    } else {
                        BinOp::Gt
                    };
                    holds.extend(
                        this.unmarked(field, &member)?
                            .map(|empty| Ok(now.with(marked, empty))),
                    );
                }
                let (ty, span) = (
                    if this.program.windows[window].clock == 0 {
                        Type::Duration
                    } else {
                        Type::Number
                    },
                    declared.length.span,
                );
                let length = this.in_mode(Mode::Rolls, |this| this.expect(&declared.length, ty))?;
                let start = this.once(length, |_, length| {
                    let backwards = Message::new("this window would last ")
                        .value(Typed::new(length.clone(), ty))
                        .fault(span, "time only runs forwards");
                    Ok(Node::Block(vec![
                        length.clone().with(BinOp::Lt, 0).then(backwards),
                        timer.write(length.op(BinOp::Add, DUE.into(), span)),
                    ]))
                })?;
                Ok(Node::All(all(holds)?).either(
                    timer.read().with(BinOp::Eq, IDLE).then(start),
                    timer.write(IDLE),
                ))
            })
        };
        all(windows.map(each)).map(Node::Block)
    }

    /// Runs what `body` builds for each running timer on a clock.
    fn each_running(&mut self, clock: usize, body: impl Fn(&Place) -> Node) -> Checked<Node> {
        let windows: Vec<usize> = (0..self.program.windows.len())
            .filter(|at| self.program.windows[*at].clock == clock)
            .collect();
        let each = |window: usize| {
            self.each_timer(window, |this, timer, _| {
                let runs = timer.read().with(BinOp::Ge, DUE);
                let item = this.declared.windows[window].item;
                if item.field("paused_while").is_none() {
                    return Ok(runs.then(body(&timer)));
                }
                Ok(
                    Node::All(vec![runs, this.condition(item, "paused_while")?.negated()])
                        .then(body(&timer)),
                )
            })
        };
        all(windows.into_iter().map(each)).map(Node::Block)
    }

    pub(in crate::check) fn next_due(&mut self, clock: usize) -> Checked<Node> {
        let soonest = self.temp();
        let search = self.each_running(clock, |timer| {
            Node::set(
                soonest,
                timer
                    .read()
                    .with(BinOp::Sub, DUE)
                    .with(BinOp::Min, Node::local(soonest)),
            )
        })?;
        Ok(Node::Block(vec![
            Node::set(soonest, i64::MAX.into()),
            search,
            Node::local(soonest),
        ]))
    }

    pub(in crate::check) fn elapse(&mut self, clock: usize) -> Checked<Node> {
        let length = self.temp();
        self.each_running(clock, |timer| {
            timer.write(
                timer
                    .read()
                    .with(BinOp::Sub, Node::local(length))
                    .with(BinOp::Max, DUE),
            )
        })
    }

    /// Opens the first window that is due, lets the rules settle, and looks again.
    pub(in crate::check) fn open_windows(&mut self) -> Checked<Node> {
        let (found, top) = (self.temp(), self.declared.top);
        let windows = 0..self.program.windows.len();
        let each = |window: usize| {
            self.each_timer(window, |this, timer, instance| {
                let (item, part) = (
                    this.declared.windows[window].item,
                    this.program.windows[window].part,
                );
                let span = this.program.parts[part].span;
                let label = instance
                    .map(|instance| this.plain(instance, span))
                    .transpose()?;
                let trace = Node::trace(
                    Point::Opened(part, label.as_ref().map(|label| label.ty)),
                    span,
                    label.into_iter().map(|label| label.node).collect(),
                );
                let amount = item.field("by").map_or(Ok(1.into()), |by| {
                    this.in_mode(Mode::Acts, |this| this.item(by, Type::Number))
                });
                let effect = match this.aim(window)? {
                    Some((field, member, true)) => {
                        this.unmark(field, member, Some(amount?), span)?
                    }
                    Some((field, member, false)) => {
                        this.mark_member(field, member, amount?, span)?
                    }
                    None => Node::NOTHING,
                };
                let after = if this.switch(item, "once")? {
                    SPENT
                } else {
                    IDLE
                };
                let steps = vec![
                    Node::set(found, 1.into()),
                    timer.write(after),
                    trace,
                    effect,
                    this.steps_in(item, "then")?,
                ];
                Ok(Node::All(vec![
                    Node::local(found).negated(),
                    timer.read().with(BinOp::Eq, DUE),
                ])
                .then(Node::Block(steps)))
            })
        };
        let mut open = all(windows.map(each))?;
        open.push(Node::local(found).negated().then(Node::Break));
        let pass = vec![
            Node::set(found, 0.into()),
            self.settled(Node::Block(open), top)?,
        ];
        Ok(Node::Loop(Box::new(Node::Block(pass)), top))
    }
}
