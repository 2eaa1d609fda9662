//! Running only part of some code, by making it halt at chosen ops.

use super::{code::Code, op::Op};

/// A copy of some code, in which any op can be a `Halt` for a while.
///
/// That is how a debugger sets a breakpoint, and for the same reason: the machine's loop needs no
/// test of where it is.
pub struct Breakpoints(Code);

impl Breakpoints {
    pub fn new(code: &Code) -> Self {
        Self(code.clone())
    }

    /// Lends `work` the code with a `Halt` at each of `exits`, which must all differ.
    pub fn halting_at<T>(&mut self, exits: &[usize], work: impl FnOnce(&Code) -> T) -> T {
        let Self(code) = self;
        let replace = |exit: &usize| std::mem::replace(&mut code.ops[*exit], Op::Halt);
        let replaced: Vec<Op> = exits.iter().map(replace).collect();
        let result = work(code);
        for (exit, op) in exits.iter().zip(replaced) {
            code.ops[*exit] = op;
        }
        result
    }
}
