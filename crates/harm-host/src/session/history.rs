//! What has been done to a game, for `undo` and `changes`.

use std::{collections::VecDeque, sync::Arc};

use harm_engine::internals::Undo;

#[derive(Debug, Default)]
pub(super) struct History {
    /// How to take back each step, oldest first.
    steps: VecDeque<Arc<Undo>>,
    /// The step that left the game as it is. It is kept even where no step can be taken back.
    latest: Option<Arc<Undo>>,
}

impl History {
    /// Adds a step, and keeps no more than `depth`.
    pub fn push(&mut self, step: Undo, depth: usize) {
        let step = Arc::new(step);
        self.latest = Some(step.clone());
        self.steps.push_back(step);
        self.trim(depth);
    }

    /// Gives up the newest step, to be taken back.
    pub fn pop(&mut self) -> Option<Arc<Undo>> {
        let step = self.steps.pop_back()?;
        self.latest = None;
        Some(step)
    }

    pub fn trim(&mut self, depth: usize) {
        while self.steps.len() > depth {
            self.steps.pop_front();
        }
    }

    /// `None` before the first step, and after one has been taken back.
    pub fn latest(&self) -> Option<&Undo> {
        self.latest.as_deref()
    }
}
