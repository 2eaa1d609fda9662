//! Taking work back, as the prompt and the hosts do, and after a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use allocation_counter::measure;
use harm_engine::{
    Game, Ruleset,
    internals::{self, undoable},
};

use crate::{asked, done};

const LINES: [&str; 7] = [
    "character Ada; character Bo clock=2",
    "let place = \"Left Arm\"; let n = 1d6",
    "Ada: afflict place \"luck\"",
    "let place = 3; let other = \"LEFT ARM\"",
    "repeat 2 { Bo: harm 1d2-1 }",
    "wait 1h",
    "let other = \"left arm\"; character Cy",
];

fn fortuna() -> Game {
    Game::new(&Ruleset::bundled("fortuna").unwrap(), 7)
}

#[test]
fn each_line_is_taken_back_to_the_very_same_save() {
    let mut game = fortuna();
    let mut history = vec![];
    for line in LINES {
        let before = game.save();
        let ((), undo) = undoable(&mut game, |game| _ = done(game.play(line)));
        history.push((before, undo));
    }
    for (before, undo) in history.iter().rev() {
        internals::undo(&mut game, undo);
        assert_eq!(game.save(), *before);
    }
}

#[test]
fn a_panic_leaves_the_game_as_it_was_and_fit_to_play() {
    let mut game = fortuna();
    let mut untroubled = fortuna();
    for line in LINES {
        let work = |game: &mut Game| {
            done(game.play(line));
            panic!("on purpose");
        };
        let panic = catch_unwind(AssertUnwindSafe(|| undoable(&mut game, work))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"on purpose"));
        assert_eq!(game.save(), untroubled.save());
        done(game.play(line));
        done(untroubled.play(line));
    }
}

#[test]
fn a_panic_leaves_a_question_waiting() {
    let mut game = fortuna();
    game.set_asking_rolls(true);
    asked(game.play("character clock=5; harm 1"));
    let before = game.save();
    let work = |game: &mut Game| {
        done(game.answer(2));
        panic!("on purpose");
    };
    assert!(catch_unwind(AssertUnwindSafe(|| undoable(&mut game, work))).is_err());
    assert_eq!(game.save(), before);
    done(game.answer(2));
}

#[test]
fn a_line_allocates_no_more_in_a_large_game() {
    let bytes = |size: usize| {
        let mut game = fortuna();
        for at in 0..size {
            done(game.play(&format!("character c{at}; let v{at} = \"text {at}\"")));
        }
        measure(|| {
            _ = undoable(&mut game, |game| {
                _ = done(game.play("c1: harm 1; let v1 = 2"))
            })
        })
        .bytes_total
    };
    let small = bytes(50);
    let large = bytes(500);
    assert!(large < small + small / 4, "{small} and {large}");
}
