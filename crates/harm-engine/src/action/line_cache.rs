//! The code of a scenario's repeated lines. Compiling a line takes far longer than playing it.

use std::sync::Arc;

use harm_dsl::ir::{Span, Statement};
use rustc_hash::FxHashMap;

use crate::runner::Runner;

/// The cache stops growing once its code has this many ops in all.
const MOST_OPS: usize = 2_000_000;

/// Runners for the lines that a script repeats. A runner is taken out while its line is played.
#[derive(Default)]
pub(super) struct LineCache {
    /// By the first line that has these words and this meaning.
    lines: FxHashMap<Span, CachedLine>,
    ops: usize,
}

struct CachedLine {
    runner: Runner,
    /// The line that the code's errors and trace point at.
    span: Span,
}

impl LineCache {
    /// The runner of an earlier line like this one, made to point at this one.
    pub fn take(&mut self, line: &Statement) -> Option<Runner> {
        let CachedLine { mut runner, span } = self.lines.remove(&line.repeats?)?;
        self.ops -= runner.code.ops.len();
        for site in &mut Arc::make_mut(&mut runner.code).sites {
            site.span = site.span.moved(span, line.span);
            site.line = site.line.map(|own| own.moved(span, line.span));
        }
        Some(runner)
    }

    /// Keeps the runner of a line that has been played, if that is a repeat and there is room.
    pub fn keep(&mut self, line: &Statement, runner: Runner) {
        let Some(first) = line.repeats else {
            return;
        };
        let ops = self.ops + runner.code.ops.len();
        if ops <= MOST_OPS {
            self.ops = ops;
            let span = line.span;
            self.lines.insert(first, CachedLine { runner, span });
        }
    }
}
