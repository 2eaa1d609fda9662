//! Restarting windows. A timer that is stopped here starts afresh once the event is over.

use super::{Lowerer, frame::Temp};
use crate::{
    ir::{BinOp, IDLE, Node},
    model::{Cause, CellId, Expr, FieldId, Instances, ListId, WindowId},
};

impl<'a> Lowerer<'a> {
    pub(super) fn restart_step(&mut self, window: WindowId, one: Option<&'a Expr>) -> Node {
        match one {
            Some(one) => {
                let instance = self.expr(one);
                self.timer(window, instance).write(IDLE)
            }
            None => self.restart_all(window),
        }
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
