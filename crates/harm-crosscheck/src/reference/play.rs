//! One playing, with seeded dice.

use harm_engine::machine::Dice;

use super::{
    interpreter::{Fork, Halt, Interpreter},
    steps::{Position, Steps},
    world::World,
};

/// A play that takes more steps than this is taken not to end.
const MOST_STEPS: usize = 1_500;

pub struct Ending {
    pub world: World,
    pub stopped_at: Option<i64>,
}

/// `None` if play went on too long. Each choice takes its first option.
pub fn play(steps: &Steps<'_>, mut dice: Dice) -> Result<Option<Ending>, Halt> {
    let mut decide = |fork| match fork {
        Fork::Chance(ways) => Some(dice.below(ways)),
        Fork::Choice(..) => Some(0),
    };
    let mut interpreter = Interpreter::new(steps.program, steps.first_world(), 0, &mut decide);
    let mut position = Position::default();
    for _ in 0..MOST_STEPS {
        if position.step == steps.count() {
            return Ok(Some(Ending {
                world: interpreter.world,
                stopped_at: position.stopped_at,
            }));
        }
        position = position.after(steps.take(position.step, &mut interpreter)?);
        interpreter.rounds = position.rounds;
    }
    Ok(None)
}
