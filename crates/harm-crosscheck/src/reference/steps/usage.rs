//! What each step reads and writes, so that plays which differ in nothing that matters are equal.

use std::{collections::BTreeSet, ops::Range};

use harm_dsl::ir::{Crowd, ListRef, Node, Place, PoolId, ROUNDS, Turns};

use super::{Step, Steps};
use crate::reference::{position::StepId, world::World};

pub struct Usage {
    /// If it does not, it goes the same ways in every round.
    pub reads_rounds: bool,
    /// All that the other steps of its statement name.
    named_by_others: Named,
}

/// What some steps themselves read or write. That leaves out the routines that they call.
#[derive(Default)]
struct Named {
    rounds: bool,
    locals: BTreeSet<usize>,
    pools: BTreeSet<PoolId>,
}

impl Usage {
    /// For after the step: drops the locals and the pools that no other step could read.
    pub fn forget_its_own(&self, world: &mut World) {
        let Named { locals, pools, .. } = &self.named_by_others;
        for (local, value) in world.locals.iter_mut().enumerate() {
            if !locals.contains(&local) {
                *value = None;
            }
        }
        world.pools.retain(|pool, _| pools.contains(pool));
    }
}

impl Steps<'_> {
    pub fn usage(&self, step: StepId) -> Usage {
        let mut own = Named::default();
        own.add_step(&self.steps[step]);

        if let Some(measure) = self.asked_why {
            own.add_node(&measure.value.node);
        }
        let mut named_by_others = Named::default();
        for other in self.statement_around(step) {
            if other != step {
                named_by_others.add_step(&self.steps[other]);
            }
        }
        Usage {
            reads_rounds: own.rounds,
            named_by_others,
        }
    }

    /// The steps of the top-level statement that this one is in.
    fn statement_around(&self, step: StepId) -> Range<StepId> {
        let starts_statement = |step: &StepId| matches!(self.steps[*step], Step::Statement { .. });
        let start = (0..=step).rfind(starts_statement).unwrap_or(0);
        let end = (step + 1..self.end()).find(starts_statement);
        start..end.unwrap_or(self.end())
    }
}

impl Named {
    fn add_step(&mut self, step: &Step<'_>) {
        match step {
            Step::Do(node) | Step::Measure(node) => self.add_node(node),
            Step::If { condition, .. } | Step::Until { condition, .. } => self.add_node(condition),
            Step::BeginLoop(repeat) => {
                if let Some(count) = &repeat.count {
                    self.add_node(count);
                }
            }
            Step::BeginTurns(turns) | Step::NextTurn { turns, .. } => self.add_locals_of(turns),
            Step::Statement { .. }
            | Step::ChangeCast(_)
            | Step::KeepAsMade
            | Step::Jump(_)
            | Step::Pass { .. }
            | Step::EndLoop { .. } => {}
        }
    }

    fn add_node(&mut self, node: &Node) {
        match node {
            Node::Read(place) | Node::Write(place, _) => self.add_place(place),
            Node::Rows(list) | Node::Push(list, ..) => self.add_list(*list),
            Node::Turns(turns) => self.add_locals_of(turns),
            _ => {}
        }
        node.children(&mut |child| self.add_node(child));
    }

    fn add_place(&mut self, place: &Place) {
        match place {
            Place::Global(ROUNDS) => self.rounds = true,
            Place::Local(local) => {
                self.locals.insert(*local);
            }
            Place::Cell { list, .. } => self.add_list(*list),
            _ => {}
        }
    }

    fn add_list(&mut self, list: ListRef) {
        if let ListRef::Pool(pool) = list {
            self.pools.insert(pool);
        }
    }

    fn add_locals_of(&mut self, turns: &Turns) {
        self.locals.insert(turns.local);
        if let Crowd::SideOf(local) = turns.crowd {
            self.locals.insert(local);
        }
    }
}
