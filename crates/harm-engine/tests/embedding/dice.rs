//! A seed gives the same dice in every release and on every platform. The faces here were worked
//! out apart from this crate, from the definitions of SplitMix64, xoshiro256++ and Lemire's method.
//! If one of these tests fails, every recorded seed and save has changed its meaning.

use harm_engine::{Fact, Game};

use crate::{caravan, done};

#[test]
fn a_seed_gives_these_faces() {
    let golden = [
        (0, [2, 3, 3, 1, 3, 1, 18, 17, 30, 74_233_792]),
        (7, [1, 2, 5, 3, 6, 3, 15, 7, 99, 73_283_792]),
        (u64::MAX, [3, 6, 6, 2, 4, 3, 18, 10, 64, 854_043_501]),
    ];
    for (seed, expected) in golden {
        let mut game = Game::new(&caravan(&[]), seed);
        game.set_tracing(true);
        let lines = "let a = 6d6 \n let b = 2d20 \n let c = d100 \n let d = d1000000000";
        let mut rolled: Vec<i64> = vec![];
        for step in done(game.play(lines)).trace() {
            if let Fact::Roll { faces, .. } = &step.fact {
                rolled.extend(faces);
            }
        }
        assert_eq!(rolled, expected, "seed {seed}");
    }
}

#[test]
fn a_save_spells_the_generator_so() {
    let save = serde_json::to_value(Game::new(&caravan(&[]), 0).save()).unwrap();
    assert_eq!(
        save["dice"],
        "e220a8397b1dcdaf6e789e6aa1b965f406c45d188009454ff88bb8a8724c81ec"
    );
}
