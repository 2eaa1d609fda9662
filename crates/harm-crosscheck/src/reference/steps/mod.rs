//! A scenario as a numbered list of steps, so that plays that come to the same place can be added
//! up.
//!
//! The scenario's own `if`s, `for`s and `repeat`s become branches and jumps. All else, such as an event and
//! every rule that it sets off, is one step.

mod lay_out;
mod take;
mod usage;

use std::ops::Range;

use harm_dsl::ir::{CastChange, Measure, Node, Program, Repeat, Span, Turns};

use super::position::StepId;
pub use usage::Usage;

pub struct Steps<'a> {
    pub program: &'a Program,
    /// Whether some loop has no count.
    pub may_never_end: bool,
    /// If the only measure tells its cause.
    asked_why: Option<&'a Measure>,
    steps: Vec<Step<'a>>,
    /// Each line that holds others, the outermost first.
    blocks: Vec<Block>,
    /// The steps of each `for`, the innermost first. A `Break` goes to the end of one.
    fors: Vec<Range<StepId>>,
}

enum Step<'a> {
    /// A top-level statement starts, with this many locals.
    Statement {
        locals: usize,
    },
    ChangeCast(&'a CastChange),
    /// Notes the newest character's sheet, for a `reset`.
    KeepAsMade,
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
    /// Puts nobody in the local that holds whose turn it is.
    BeginTurns(&'a Turns),
    /// Moves that local on to the next character, or goes to `end` after the last.
    NextTurn {
        turns: &'a Turns,
        end: StepId,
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
}
