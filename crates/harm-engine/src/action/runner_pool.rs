//! One game's runners, kept from one action to the next so that their machines are made once.

use harm_dsl::ir::Program;

use crate::{
    options::Tracing,
    runner::{Runner, Task},
};

/// A runner for each task that the game has needed, by [`Task::table_index`].
#[derive(Debug, Default)]
pub(crate) struct RunnerPool(Vec<Option<Box<Runner>>>);

impl RunnerPool {
    pub fn get(&mut self, program: &Program, task: Task, tracing: Tracing) -> &mut Runner {
        let index = task.table_index(program, tracing);
        if self.0.len() <= index {
            self.0.resize(index + 1, None);
        }
        self.0[index].get_or_insert_with(|| Box::new(Runner::for_task(program, task, tracing)))
    }
}

/// Runners hold nothing of the game, so a copy of a game goes without until it needs them.
impl Clone for RunnerPool {
    fn clone(&self) -> Self {
        Self::default()
    }
}
