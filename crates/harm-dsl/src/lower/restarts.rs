//! Restarting windows. A timer that is stopped here starts afresh once the event is over.

use super::{Job, Lowerer, frame::Temp};
use crate::{
    ir::{BinOp, DUE, IDLE, Node},
    model::{Cause, CellId, FieldId, Instances, ListId, Restart, WindowId},
    source::Span,
};

impl<'a> Lowerer<'a> {
    pub(super) fn restart_step(&mut self, restart: &'a Restart, span: Span) -> Node {
        let window = restart.window;
        let one = restart.one.as_ref().map(|one| self.expr(one));
        let Some((length, own)) = restart
            .length
            .as_ref()
            .zip(self.model.windows[window].length.as_ref())
        else {
            return match one {
                Some(one) => self.timer(window, one).write(IDLE),
                None => self.restart_all(window),
            };
        };

        let mut steps = vec![];
        let one = one.map(|one| self.reusable(one, &mut steps));
        let length = self.expr(length);
        let length = self.checked_length(length, own, span, &mut steps);
        let set = |this: &mut Self, instance| {
            this.call(Job::SetTimer(window), vec![instance, length], span)
        };
        let set = match one {
            Some(one) => set(self, one),
            None => self.each_instance(window, |this, instance| {
                set(this, instance.map_or(Node::NOTHING, Temp::get))
            }),
        };
        set.after(steps)
    }

    pub(super) fn set_timer(&mut self, window: WindowId) -> Node {
        let instance = self.temp();
        let length = self.temp();
        let span = self.model.windows[window].name.span;
        self.timer(window, instance)
            .write(length.get().op(BinOp::Add, DUE, span))
    }

    /// The window's own steps may restart it, so the name of its instance is left as it is.
    fn restart_all(&mut self, window: WindowId) -> Node {
        self.each_instance(window, |this, instance| {
            let instance = instance.map_or(Node::NOTHING, Temp::get);
            this.timer(window, instance).write(IDLE)
        })
    }

    /// Each cause of each window.
    fn causes(&self) -> impl Iterator<Item = (WindowId, Cause)> + use<'a> {
        let windows = &self.model.windows;
        let count: usize = windows
            .iter()
            .map(|window| 1 + window.restarts_on.len())
            .sum();
        self.budget.charge(count / 32);
        windows
            .iter_enumerated()
            .flat_map(|(id, window)| window.restarts_on.iter().map(move |cause| (id, *cause)))
    }

    /// Restarts all the timers of each window that has this cause.
    pub(super) fn restarts_for(&mut self, wanted: Cause) -> Vec<Node> {
        let restarted = self.causes().filter(|(_, cause)| *cause == wanted);
        restarted
            .map(|(window, _)| self.restart_all(window))
            .collect()
    }

    /// A window that has a timer for each of the field's members restarts only this member's.
    pub(super) fn restarts_for_field(&mut self, field: FieldId, member: Temp) -> Node {
        let members = self.model.fields[field].family.map(Instances::Options);
        let mut steps = vec![];
        for (window, cause) in self.causes() {
            let has_one_each =
                members.is_some() && self.model.windows[window].instances() == members;
            steps.push(match cause {
                Cause::Member(own, position) if own == field => member
                    .with(BinOp::Eq, position)
                    .then(self.restart_all(window)),
                Cause::Field(own) if own == field && has_one_each => {
                    self.timer(window, member).write(IDLE)
                }
                Cause::Field(own) if own == field => self.restart_all(window),
                _ => continue,
            });
        }
        Node::Block(steps)
    }

    pub(super) fn restarts_for_cell(&mut self, list: ListId, cell: CellId, row: Temp) -> Node {
        let restarted = self
            .causes()
            .filter(|(_, cause)| *cause == Cause::Cell(list, cell));
        let stops = restarted.map(|(window, _)| self.timer(window, row).write(IDLE));
        Node::Block(stops.collect())
    }
}
