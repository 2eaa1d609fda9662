//! A scenario as a numbered list of steps, so that plays that come to the same place can be added
//! up.
//!
//! The scenario's own `if`s and `repeat`s become branches and jumps. All else, such as an event and
//! every rule that it sets off, is one step.

mod lay_out;
mod take;
mod usage;

use std::ops::Range;

use harm_dsl::ir::{Node, Program, Repeat, Span};

use super::{
    position::StepId,
    world::{Sheet, World},
};
pub use usage::Usage;

pub struct Steps<'a> {
    pub program: &'a Program,
    /// Whether some loop has no count.
    pub may_never_end: bool,
    steps: Vec<Step<'a>>,
    /// Each line that holds others, the outermost first.
    blocks: Vec<Block>,
    characters: usize,
}

enum Step<'a> {
    /// A top-level statement starts, with this many locals.
    Statement {
        locals: usize,
    },
    Do(&'a Node),
    Measure(&'a Node),
    Jump(StepId),
    /// Goes on if the condition holds, and to `otherwise` if it does not.
    If {
        condition: &'a Node,
        otherwise: StepId,
    },
    /// Works out a loop's count.
    BeginLoop(&'a Repeat),
    /// Goes to `end` if the condition holds.
    Until {
        condition: &'a Node,
        end: StepId,
        is_last_loop: bool,
    },
    /// Begins a pass of the loop that starts at `begin`, or goes to `end` if its count has run out.
    Pass {
        repeat: &'a Repeat,
        begin: StepId,
        end: StepId,
    },
    EndLoop {
        begin: StepId,
    },
}

/// A line that holds others, and the steps that it became.
struct Block {
    line: Span,
    steps: Range<StepId>,
}

impl Steps<'_> {
    /// One past the last step. Play is over when it comes there.
    pub fn end(&self) -> StepId {
        self.steps.len()
    }

    pub fn first_world(&self) -> World {
        let blank_sheet = Sheet {
            slots: vec![0; self.program.slots],
            lists: vec![vec![]; self.program.lists.len()],
        };
        World {
            sheets: vec![blank_sheet; self.characters],
            ..World::default()
        }
    }
}
