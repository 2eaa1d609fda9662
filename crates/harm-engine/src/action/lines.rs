//! Plays a script's top-level lines and blocks, one at a time.

use harm_dsl::ir::{CastChange, Node, Script, Statement};

use super::line_cache::LineCache;
use crate::{
    driver::{Driver, Job, Unfinished},
    machine::Purpose,
    options::Tracing,
    runner::Runner,
    seating::Subject,
    state::State,
};

/// Compiling an ordinary line is free.
const FREE_EFFORT: usize = 20_000;

/// Past that, each unit of the compiler's effort counts for this many steps.
const STEPS_FOR_EFFORT: i64 = 60;

/// Compiles and runs the statements of one script.
pub(crate) struct ScriptPlayer<'a> {
    script: &'a Script,
    cache: LineCache,
}

impl<'a> ScriptPlayer<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self {
            script,
            cache: LineCache::default(),
        }
    }

    /// Plays every statement in order. If one does not finish, those before it still stand.
    pub fn play_all(&mut self, driver: &mut Driver, state: &mut State) -> Result<(), Unfinished> {
        for statement in &self.script.statements {
            self.play(statement, driver, state)?;
        }
        Ok(())
    }

    /// Plays one of the script's statements or measures, and gives its value.
    pub fn play(
        &mut self,
        statement: &Statement,
        driver: &mut Driver,
        state: &mut State,
    ) -> Result<i64, Unfinished> {
        let mut runner = match self.cache.take(statement) {
            Some(runner) => runner,
            None => compile(statement, driver),
        };

        let job = Job {
            subject: Subject::Line,
            inputs: &[],
            sources: &self.script.sources,
            spell: &|key| self.script.texts.get(&key).cloned(),
        };
        let result = match &statement.change {
            None => driver.run(&mut runner, &job, state),
            Some(change) => state.transaction(|state| {
                state.change_cast(change, driver.program);
                let value = driver.run(&mut runner, &job, state)?;
                if let CastChange::Join { .. } = change {
                    state.finish_making();
                }
                Ok(value)
            }),
        };
        self.cache.keep(statement, runner);
        result
    }
}

/// Compiles a statement. A vast one is paid for in steps, so that many of them meet the limit.
fn compile(statement: &Statement, driver: &mut Driver) -> Runner {
    let purpose = match driver.tracing() {
        Tracing::Off => Purpose::Once,
        Tracing::On => Purpose::Explain,
    };
    let runner = Runner::for_statement(driver.program, statement, purpose);
    let effort = runner.code.effort.saturating_sub(FREE_EFFORT) as i64;
    driver.spend(effort.saturating_mul(STEPS_FOR_EFFORT));
    runner
}

/// Whether any of a script's statements applies an event.
pub(super) fn has_event(script: &Script) -> bool {
    let mut statements = script.statements.iter();
    statements.any(|statement| contains_event(&statement.node))
}

fn contains_event(node: &Node) -> bool {
    let mut found = matches!(node, Node::Event(_));
    node.children(&mut |child| found = found || contains_event(child));
    found
}
