//! What each step reads and writes, so that plays which differ in nothing that matters are equal.

use std::{collections::BTreeSet, ops::Range};

use harm_dsl::ir::{Node, Place, ROUNDS};

use super::{Step, Steps};
use crate::reference::position::StepId;

pub struct Usage {
    /// If it does not, it goes the same ways in every round.
    pub reads_rounds: bool,
    /// The locals that no other step of its statement names. They can be forgotten after it.
    pub own_locals: BTreeSet<usize>,
}

impl<'a> Steps<'a> {
    pub fn usage(&self, step: StepId) -> Usage {
        let mut own_locals = self.locals(step);
        for other in self.statement_around(step) {
            if other != step {
                let shared = self.locals(other);
                own_locals.retain(|local| !shared.contains(local));
            }
        }

        let is_rounds = |place: &Place| matches!(place, Place::Global(ROUNDS));
        Usage {
            reads_rounds: self.places(step).into_iter().any(is_rounds),
            own_locals,
        }
    }

    /// The steps of the top-level statement that this one is in.
    fn statement_around(&self, step: StepId) -> Range<StepId> {
        let starts_statement = |step: &StepId| matches!(self.steps[*step], Step::Statement { .. });
        let start = (0..step).rfind(starts_statement).unwrap_or(0);
        let end = (step..self.end()).find(starts_statement);
        start..end.unwrap_or(self.end())
    }

    fn locals(&self, step: StepId) -> BTreeSet<usize> {
        let mut locals = BTreeSet::new();
        for place in self.places(step) {
            if let Place::Local(local) = place {
                locals.insert(*local);
            }
        }
        locals
    }

    /// Each place that the step itself reads or writes. Those of the routines that it calls are
    /// not among them.
    fn places(&self, step: StepId) -> Vec<&'a Place> {
        let mut places = vec![];
        let mut waiting = Vec::from_iter(self.node(step));
        while let Some(node) = waiting.pop() {
            if let Node::Read(place) | Node::Write(place, _) = node {
                places.push(place);
            }
            node.children(&mut |child| waiting.push(child));
        }
        places
    }

    /// What the step works out, if anything.
    fn node(&self, step: StepId) -> Option<&'a Node> {
        match self.steps[step] {
            Step::Do(node) | Step::Measure(node) => Some(node),
            Step::If { condition, .. } | Step::Until { condition, .. } => Some(condition),
            Step::BeginLoop(repeat) => repeat.count.as_ref(),
            Step::Statement { .. } | Step::Jump(_) | Step::Pass { .. } | Step::EndLoop { .. } => {
                None
            }
        }
    }
}
