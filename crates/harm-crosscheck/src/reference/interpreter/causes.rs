//! What last turned a measure true. It is looked at after every change, whatever it reads.

use harm_dsl::ir::{Measure, key};

use super::{Interpreter, Outcome};

/// Stands for any of the scenario's own lines.
pub const A_LINE: &str = "a line";

impl<'a> Interpreter<'a> {
    /// Takes the steps of whatever has this name.
    pub(super) fn as_steps_of(
        &mut self,
        name: &'a str,
        take: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.look_for_cause();
        let outer = std::mem::replace(&mut self.doing, name);
        let outcome = take(self);
        if outcome.is_ok() {
            self.look_for_cause();
        }
        self.doing = outer;
        outcome
    }

    pub fn look_for_cause(&mut self) {
        let Some(measure) = self.asked_why.take() else {
            return;
        };
        if !self.is_true_now(measure) {
            self.world.cause = 0;
        } else if self.world.cause == 0 {
            self.world.cause = key(self.doing);
        }
        self.asked_why = Some(measure);
    }

    /// A measure that has no value yet is not true.
    fn is_true_now(&mut self, measure: &'a Measure) -> bool {
        let pools = self.world.pools.clone();
        self.frames.push(vec![None; measure.value.locals]);
        let is_true = self.holds(measure.bare_value()).unwrap_or(false);
        self.frames.pop();
        self.world.pools = pools;
        is_true
    }
}
