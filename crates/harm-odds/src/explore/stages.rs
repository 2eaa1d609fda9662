//! The parts of the code that are explored and solved one after another.
//!
//! Each marked loop is a stage, and so is the code before, between and after them. Play never goes
//! back to an earlier stage, so each can be finished before the next is begun.

use std::ops::Range;

use harm_engine::machine::{Code, Op};

use super::markers;

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub ops: Range<usize>,
    /// If it is a loop whose rounds are counted here: its `Round` op, and its count if it has one.
    pub round: Option<(usize, Option<i64>)>,
    /// Its nodes from which play goes on.
    pub nodes: Vec<u32>,
}

impl Stage {
    fn outside_loops(ops: Range<usize>) -> Self {
        Self { ops, round: None, nodes: vec![] }
    }

    /// The most rounds, if it is a loop with a count.
    pub(super) fn count(&self) -> Option<i64> {
        self.round?.1
    }
}

/// The code's stages, in order, with no nodes yet.
pub(super) fn stages(code: &Code) -> Vec<Stage> {
    let mut stages = vec![];
    let mut after_last_loop = 0;
    for (at, op) in code.ops.iter().enumerate() {
        let Op::Round { index, target } = *op else {
            continue;
        };
        let ops = loop_around(code, at, target as usize);
        stages.push(Stage::outside_loops(after_last_loop..ops.start));
        after_last_loop = ops.end;
        let count = code.rounds[index as usize].0;
        stages.push(Stage { ops, round: Some((at, count)), nodes: vec![] });
    }
    stages.push(Stage::outside_loops(after_last_loop..code.ops.len()));
    stages
}

/// The ops of the marked loop whose passes begin at `pass`, and which is left for `exit`. They run
/// from its entry marker to its last jump back.
fn loop_around(code: &Code, pass: usize, exit: usize) -> Range<usize> {
    let entry = code.ops[..pass].iter().rposition(|op| markers::is_loop_marker(*op)).unwrap_or(pass);
    let head = entry + 1;

    let next_loop = code.ops[pass + 1..exit].iter().position(|op| matches!(op, Op::Round { .. }));
    let search_end = next_loop.map_or(exit, |offset| pass + offset);
    let jumps_back = |op: &Op| matches!(op, Op::Again { target, .. } if *target as usize == head);
    // With no way back, its body always stops play, and holds no states worth counting.
    let last_op = pass + code.ops[pass..search_end].iter().rposition(jumps_back).unwrap_or(0);
    entry..last_op + 1
}
