//! An `attack` of `dnd5e_combat`, in a game of any size. The benchmark times it, and a test counts
//! its allocations.

use harm_engine::{Argument, Call, CharacterId, Error, Game, Outcome, ParameterId, Ruleset};

/// So many that no one falls, and every attack is of the same kind.
const HIT_POINTS: i32 = 100_000_000;

/// A prime, so that stepping by it reaches every character before any comes again.
const STRIDE: usize = 7_919;

/// Who attacks whom.
#[derive(Clone, Copy, Debug)]
pub enum Pairs {
    /// The first and the last, whose sheets then stay in the processor's cache.
    Same,
    /// Everyone in turn, from all over the game.
    Spread,
}

/// How a call is told its target.
#[derive(Clone, Copy, Debug)]
pub enum Targeting {
    ById,
    ByName,
}

/// One attack, with everything looked up.
pub struct Bout {
    attacker: CharacterId,
    target: CharacterId,
    target_name: Argument,
}

pub struct Fight {
    game: Game,
    attack: Call,
    target: ParameterId,
}

impl Fight {
    pub fn new(size: usize) -> Result<Self, Error> {
        let rules = Ruleset::bundled("dnd5e_combat")?;
        let mut game = Game::new(&rules, 1);
        for number in 0..size {
            game.add_character(&format!("Extra {number}"), &[("max_hp", HIT_POINTS.into())])?;
        }
        let attack = Call::new(&rules, "attack")?;
        Ok(Self {
            game,
            target: attack.parameter("target")?,
            attack,
        })
    }

    pub fn bouts(&self, pairs: Pairs, count: usize) -> Result<Vec<Bout>, Error> {
        let everyone: Vec<_> = self.game.characters().collect();
        let size = everyone.len();
        let bout = |number: usize| {
            let (attacker, target) = match pairs {
                Pairs::Same => (0, size - 1),
                Pairs::Spread => (number * STRIDE % size, (number * STRIDE + size / 2) % size),
            };
            let (target, name) = everyone[target];
            Ok(Bout {
                attacker: everyone[attacker].0,
                target,
                target_name: self.attack.argument(self.target, name)?,
            })
        };
        (0..count).map(bout).collect()
    }

    /// A refusal would be quicker than real work, so each must be done.
    pub fn play(&mut self, bouts: &[Bout], targeting: Targeting) {
        for bout in bouts {
            let aimed = match targeting {
                Targeting::ById => self.attack.set_character(self.target, bout.target),
                Targeting::ByName => self.attack.put(&bout.target_name),
            };
            let outcome = aimed.and_then(|()| self.game.apply(bout.attacker, &self.attack));
            assert!(matches!(outcome, Ok(Outcome::Done(_))), "{outcome:?}");
        }
    }
}
