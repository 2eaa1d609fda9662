//! The parts of the code that are explored and solved one after another.
//!
//! Each marked loop is a stage, and so is the code before, between and after them. Play never goes
//! back to an earlier stage, so each can be finished before the next is begun. That is what lets a
//! loop's count stay out of its states: once all of them are known, it can be worked out which of
//! them play may be in when the count runs out, and only those lead on to the next stage.

use std::ops::Range;

use harm_engine::machine::{Code, Op};

use super::{markers, states::Node};

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub ops: Range<usize>,
    /// If it is a marked loop.
    pub passes: Option<Passes>,
    /// Its nodes from which play goes on.
    pub nodes: Vec<Node>,
}

/// The passes of a marked loop, which are its rounds. They are counted apart from the state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passes {
    /// Where its `Pass` op is.
    pub op: usize,
    /// The most that there may be.
    pub count: Option<i64>,
}

impl Stage {
    fn outside_loops(ops: Range<usize>) -> Self {
        Self {
            ops,
            passes: None,
            nodes: vec![],
        }
    }

    /// The most rounds, if it is a loop with a count.
    pub(super) fn count(&self) -> Option<i64> {
        self.passes?.count
    }
}

/// The code's stages, in order, with no nodes yet.
pub(super) fn stages(code: &Code) -> Vec<Stage> {
    let mut stages = vec![];
    let mut after_last_loop = 0;
    for (at, op) in code.ops.iter().enumerate() {
        let Op::Pass {
            marked_loop,
            target,
        } = *op
        else {
            continue;
        };
        let ops = loop_around(code, at, target as usize);
        stages.push(Stage::outside_loops(after_last_loop..ops.start));
        after_last_loop = ops.end;
        let count = code.marked_loops[marked_loop as usize].count;
        stages.push(Stage {
            ops,
            passes: Some(Passes { op: at, count }),
            nodes: vec![],
        });
    }
    stages.push(Stage::outside_loops(after_last_loop..code.ops.len()));
    stages
}

/// The ops of the marked loop whose passes begin at `pass`, and which is left for `exit`. They run
/// from its entry marker to its last jump back.
fn loop_around(code: &Code, pass: usize, exit: usize) -> Range<usize> {
    let entry = code.ops[..pass]
        .iter()
        .rposition(|op| markers::starts_stage(*op))
        .unwrap_or(pass);
    let head = entry + 1;

    let next_loop = code.ops[pass + 1..exit]
        .iter()
        .position(|op| matches!(op, Op::Pass { .. }));
    let search_end = next_loop.map_or(exit, |offset| pass + offset);
    let jumps_back = |op: &Op| matches!(op, Op::Again { target, .. } if *target as usize == head);
    // With no way back, its body always stops play, and holds no states worth counting.
    let last_op = pass
        + code.ops[pass..search_end]
            .iter()
            .rposition(jumps_back)
            .unwrap_or(0);
    entry..last_op + 1
}
