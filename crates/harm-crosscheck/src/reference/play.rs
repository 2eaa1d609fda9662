//! One playing, with seeded dice.

use harm_engine::machine::Generator;

use super::{
    halt::{Fork, Halt},
    interpreter::Interpreter,
    position::Position,
    steps::Steps,
    world::World,
};

const MOST_STEPS: usize = 1_500;

pub enum Played {
    Ended {
        world: Box<World>,
        /// The rounds after which the last loop's `until` stopped it.
        stopped_at: Option<i64>,
    },
    Halted(Halt),
    /// It was still going after [`MOST_STEPS`].
    TooLong,
}

/// Each choice takes its first option.
pub fn play(steps: &Steps<'_>, mut dice: Generator) -> Played {
    let mut decide = |fork| match fork {
        Fork::Chance { ways } => Some(dice.below(ways)),
        Fork::Choice { .. } => Some(0),
    };
    let world = World::new(steps.program);
    let mut interpreter = Interpreter::new(steps.program, world, &mut decide);

    let mut position = Position::default();
    for _ in 0..MOST_STEPS {
        if position.step == steps.end() {
            return Played::Ended {
                world: Box::new(interpreter.world),
                stopped_at: position.stopped_at,
            };
        }
        interpreter.rounds = position.rounds;
        match steps.take(position.step, &mut interpreter) {
            Ok(advance) => position = position.after(advance),
            Err(halt) => return Played::Halted(halt),
        }
    }
    Played::TooLong
}
