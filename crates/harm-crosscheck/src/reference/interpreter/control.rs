//! The nodes that decide which others are worked out.

use harm_dsl::ir::{Node, RoutineId};

use super::{DONE, Interpreter, Outcome};
use crate::reference::{halt::Halt, world::Locals};

impl<'a> Interpreter<'a> {
    /// The parts after one that does not hold are not worked out.
    pub(super) fn all(&mut self, parts: &'a [Node]) -> Outcome<bool> {
        for part in parts {
            if !self.holds(part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The parts after one that holds are not worked out.
    pub(super) fn any(&mut self, parts: &'a [Node]) -> Outcome<bool> {
        for part in parts {
            if self.holds(part)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn first_arm_that_holds(
        &mut self,
        arms: &'a [(Node, Node)],
        otherwise: &'a Node,
    ) -> Outcome {
        for (condition, body) in arms {
            if self.holds(condition)? {
                return self.value(body);
            }
        }
        self.value(otherwise)
    }

    /// Gives the value of its last node.
    pub(super) fn block(&mut self, nodes: &'a [Node]) -> Outcome {
        let mut last = DONE;
        for node in nodes {
            last = self.value(node)?;
        }
        Ok(last)
    }

    pub(super) fn loop_until_break(&mut self, body: &'a Node) -> Outcome {
        loop {
            match self.value(body) {
                Ok(_) | Err(Halt::Continue) => {}
                Err(Halt::Break) => return Ok(DONE),
                Err(halt) => return Err(halt),
            }
        }
    }

    /// The arguments are the routine's first locals.
    pub(super) fn call(&mut self, routine: RoutineId, arguments: Vec<i64>) -> Outcome {
        let routine = &self.program.routines[routine];
        let mut locals: Locals = arguments.into_iter().map(Some).collect();
        locals.resize(routine.locals, None);

        self.frames.push(locals);
        let outcome = self.value(&routine.body);
        self.frames.pop();
        outcome
    }
}
