//! Steers play along a way that a solver has found, so that it can be traced.

use std::slice;

use harm_dsl::ir::ABSENT;

use crate::machine::{Code, Fault, Machine, Op};

/// The result of each roll, pick and choice, in order. That of a roll is its total, or if it is read
/// die by die, the values of its kept dice. That of a pick or a choice is a position, or nothing for the first.
pub(crate) struct Guide<'a>(slice::Iter<'a, Vec<i64>>);

impl<'a> Guide<'a> {
    pub fn new(results: &'a [Vec<i64>]) -> Self {
        Self(results.iter())
    }

    /// Gives the op at which the machine stands the next result.
    pub fn answer(&mut self, code: &Code, machine: &mut Machine, op: Op) -> Result<(), Fault> {
        let result = self.0.next().ok_or(Fault::Steps)?;
        if let Op::Roll { roll, .. } = op
            && code.rolls[roll as usize].pool.is_some()
        {
            // Where dice are dropped or rolled again, the values do not tell every face.
            if machine.give(code, roll, ABSENT, result).is_ok() {
                return Ok(());
            }
            machine.faces.clear();
            return machine.land_values(code, roll, result);
        }
        machine.faces.clear();
        machine.resume(code, result.first().copied().unwrap_or(0));
        Ok(())
    }
}
