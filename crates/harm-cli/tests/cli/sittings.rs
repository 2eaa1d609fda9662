//! Properties of `harm play`, over random sittings of every bundled system.

#[path = "../../../harm-engine/tests/random_play/mod.rs"]
mod random_play;

use std::path::Path;

use proptest::prelude::*;

use crate::harness::{harm_in, root};
use random_play::{Play, Turn, config, play};

/// One thing to undo, whether or not the event is refused. The numbers answer its questions, or
/// are mistakes if it has none.
fn typed(turn: &Turn) -> String {
    let attempt = if matches!(turn.action, random_play::Action::Event(..)) {
        "try "
    } else {
        ""
    };
    format!(
        "{attempt}{}; wait 0s\n{}\n{}\n",
        turn.action.line(),
        turn.pick % 4 + 1,
        turn.pick % 3 + 1
    )
}

/// Plays `lines` after the character's own, and gives what `closing` then prints.
fn sit(folder: &Path, play: &Play, lines: &str, closing: &str) -> String {
    let start: String = play
        .scenario()
        .lines()
        .take(2)
        .flat_map(|line| [line, "\n"])
        .collect();
    let dice = if play.seed.is_multiple_of(3) {
        "own"
    } else {
        "auto"
    };
    let input = format!("{start}dice {dice}\n{lines}expect true\n{closing}");
    let ran = harm_in(folder, &["play", "--seed", &play.seed.to_string()], &input);
    assert!(
        !ran.errors.contains("can replay"),
        "{input}\n{}",
        ran.errors
    );
    ran.out.split_once("expect true: holds\n").unwrap().1.into()
}

proptest! {
    // Each try starts processes, so a long search for the smallest failure is not worth its time.
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..config(48) })]

    #[test]
    fn a_sitting_written_out_replays_under_any_seed(play in play(12), seed: u64) {
        let folder = tempfile::tempdir().unwrap();
        let lines: String = play.turns.iter().map(typed).collect();
        let played = sit(folder.path(), &play, &lines, "write sitting\nsheet\n");
        let replay = ["run", "sitting.harm", "--seed", &seed.to_string()];
        let replayed = harm_in(folder.path(), &replay, "").ok();
        // Texts that differ only in their capitals are one text, and only `run` leaves a line between sheets.
        let sheet = |out: &str| {
            out.split_once("── Sheet").unwrap().1.to_lowercase().replace("\n\n", "\n")
        };
        prop_assert_eq!(sheet(&played), sheet(&replayed));
    }

    /// The sheet shows the timers too, and the next roll shows the state of the dice.
    #[test]
    fn what_is_undone_leaves_no_trace(play in play(8)) {
        let straight: String = play.turns.iter().map(typed).collect();
        let detour = |(turn, other)| format!("{}undo\n{}", typed(other), typed(turn));
        let winding: String = play.turns.iter().zip(play.turns.iter().rev()).map(detour).collect();
        let ending = |lines| sit(&root(), &play, lines, "sheet\nwrite\nmeasure 1d1000000\n");
        prop_assert_eq!(ending(&straight), ending(&winding));
    }
}
