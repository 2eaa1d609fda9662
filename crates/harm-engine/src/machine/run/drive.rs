//! The outer loop, which decides whether an op is the machine's to run or the driver's.

use super::state::Machine;
use crate::machine::{code::Code, fault::Fault, generator::Generator, op::Op};

/// Why the machine stopped. It stands at the op that says more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    /// A roll, a pick, a choice, a trace or a marker; or a question about the game's characters.
    Driver(Op),
    Halt,
    Fault(Fault),
}

impl Machine {
    /// Runs until it must pause. With `dice`, it rolls and picks for itself.
    #[inline]
    pub fn run(&mut self, code: &Code, mut dice: Option<&mut Generator>) -> Pause {
        loop {
            // Counting steps would slow sampling by a few parts in a hundred.
            let ran = match dice.as_deref_mut() {
                Some(dice) => self.run_frequent::<false>(code, Some(dice)),
                None => self.run_frequent::<true>(code, None),
            };
            if let Err(fault) = ran {
                return Pause::Fault(fault);
            }
            let op = code.ops[self.at];
            let done = match op {
                Op::Halt => return Pause::Halt,
                Op::Roll { roll, .. } if let Some(dice) = &mut dice => self.roll(code, roll, dice),
                Op::Seat { to, who } => match self.seat(code, self.get(who)) {
                    Some(seat) => {
                        self.set(to, seat);
                        self.at += 1;
                        continue;
                    }
                    None => return Pause::Driver(op),
                },
                Op::Roll { .. }
                | Op::Die { .. }
                | Op::Roster { .. }
                | Op::Uniform { .. }
                | Op::Ask { .. }
                | Op::Trace { .. }
                | Op::Landmark(_)
                | Op::Pass { .. } => return Pause::Driver(op),
                _ => self.run_rare(code, op),
            };
            if let Err(fault) = done {
                return Pause::Fault(fault);
            }
        }
    }
}
