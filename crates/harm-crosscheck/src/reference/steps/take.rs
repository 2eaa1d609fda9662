//! What each kind of step does.

use harm_dsl::ir::{NOBODY, Repeat, Span};

use super::{Step, Steps};
use crate::reference::{
    halt::Halt,
    interpreter::Interpreter,
    position::{Advance, StepId},
    world::World,
};

impl<'a> Steps<'a> {
    /// Takes one step in the interpreter's world, and says where play goes next.
    pub fn take<'b>(&self, step: StepId, interpreter: &mut Interpreter<'b>) -> Result<Advance, Halt>
    where
        'a: 'b,
    {
        interpreter.line = self.innermost_block(step);
        interpreter.asked_why = self.asked_why;
        // One who has just joined has only a blank sheet.
        if step > 0 && !matches!(self.steps[step - 1], Step::ChangeCast(_)) {
            interpreter.look_for_cause();
        }
        match self.steps[step] {
            Step::Statement { locals } => interpreter.world.locals = vec![None; locals],
            Step::ChangeCast(change) => interpreter.world.change_cast(change, self.program),
            Step::KeepAsMade => interpreter.world.keep_newest_as_made(),
            Step::Do(node) => match interpreter.value(node) {
                Ok(_) => {}
                Err(Halt::Break) => return self.leave_for(step),
                Err(halt) => return Err(halt),
            },
            Step::Measure(node) => {
                let mut value = interpreter.value(node)?;
                if self.asked_why.is_some() && value == 1 {
                    value = interpreter.world.cause;
                }
                interpreter.world.measured.push(value);
            }
            Step::Jump(target) => return Ok(Advance::To(target)),
            Step::If {
                condition,
                otherwise,
            } => {
                if !interpreter.holds(condition)? {
                    return Ok(Advance::To(otherwise));
                }
            }
            Step::BeginLoop(repeat) => return begin_loop(step, repeat, interpreter),
            Step::Until {
                condition,
                end,
                is_last_loop,
            } => {
                if interpreter.holds(condition)? {
                    return Ok(if is_last_loop {
                        Advance::StopLastLoop(end)
                    } else {
                        Advance::To(end)
                    });
                }
            }
            Step::Pass { repeat, begin, end } => {
                if !use_a_pass(&mut interpreter.world, begin) {
                    return Ok(Advance::To(end));
                }
                if repeat.outermost {
                    return Ok(Advance::CountRound);
                }
            }
            Step::EndLoop { begin } => {
                interpreter.world.passes_left.remove(&begin);
            }
            Step::BeginTurns(turns) => interpreter.world.locals[turns.local] = Some(NOBODY),
            Step::NextTurn { turns, end } => {
                let mut members = interpreter.members_of(turns.crowd)?.into_iter();
                let in_turn = &mut interpreter.world.locals[turns.local];
                *in_turn = members.find(|who| Some(*who) > *in_turn);
                if in_turn.is_none() {
                    return Ok(Advance::To(end));
                }
            }
        }
        Ok(Advance::To(step + 1))
    }

    /// Goes past the end of the innermost `for` that this step is in.
    fn leave_for(&self, step: StepId) -> Result<Advance, Halt> {
        let innermost = self.fors.iter().find(|steps| steps.contains(&step));
        innermost
            .map(|steps| Advance::To(steps.end))
            .ok_or(Halt::Break)
    }

    /// The line to blame for a failure that is in no line of the step's own.
    fn innermost_block(&self, step: StepId) -> Option<Span> {
        let mut blocks = self.blocks.iter();
        let block = blocks.rfind(|block| block.steps.contains(&step))?;
        Some(block.line)
    }
}

fn begin_loop<'a>(
    step: StepId,
    repeat: &'a Repeat,
    interpreter: &mut Interpreter<'a>,
) -> Result<Advance, Halt> {
    if let Some(count) = &repeat.count {
        let count = interpreter.value(count)?;
        interpreter.world.passes_left.insert(step, count);
    }
    if repeat.outermost {
        Ok(Advance::ResetRounds)
    } else {
        Ok(Advance::To(step + 1))
    }
}

/// False if the loop that starts at `begin` has a count, and it has run out.
fn use_a_pass(world: &mut World, begin: StepId) -> bool {
    let Some(left) = world.passes_left.get_mut(&begin) else {
        return true;
    };
    if *left <= 0 {
        return false;
    }
    *left -= 1;
    true
}
