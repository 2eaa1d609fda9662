//! Properties of `harm play`, over random sittings of every bundled system.

#[path = "../../../harm-engine/tests/random_play/mod.rs"]
mod random_play;

use std::{fs, path::Path};

use harm_engine::{Game, Save, Source};
use proptest::prelude::*;

use crate::harness::harm_in;
use random_play::{Play, Turn, config, play};

/// One thing to undo, whether or not the event is refused. The numbers answer its questions, or
/// are mistakes if it has none.
fn typed(turn: &Turn) -> String {
    let attempt = if matches!(turn.action, random_play::Action::Event(..)) { "try " } else { "" };
    format!("{attempt}{}; wait 0s\n{}\n{}\n", turn.action.line(), turn.pick % 4 + 1, turn.pick % 3 + 1)
}

/// Plays `lines` after the character's own, and gives the save.
fn sit(folder: &Path, play: &Play, lines: &str) -> String {
    let start: String = play.scenario().lines().take(2).flat_map(|line| [line, "\n"]).collect();
    let dice = if play.seed.is_multiple_of(3) { "own" } else { "auto" };
    let input = format!("{start}dice {dice}\n{lines}wait 0s\nwrite sitting.harm\n");
    let ran = harm_in(folder, &["play", "--seed", &play.seed.to_string(), "--save", "save.json"], &input);
    assert!(ran.out.contains("Wrote sitting.harm"), "{input}\n{}", ran.errors);
    fs::read_to_string(folder.join("save.json")).unwrap()
}

proptest! {
    // Each try starts processes, so a long search for the smallest failure is not worth its time.
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..config(48) })]

    #[test]
    fn a_sitting_written_out_replays_under_any_seed(play in play(12), seed: u64) {
        let folder = tempfile::tempdir().unwrap();
        let save = sit(folder.path(), &play, &play.turns.iter().map(typed).collect::<String>());
        let (game, _) = Game::resume(&play.rules, &Save::read(&Source::new("save", save)).unwrap()).unwrap();
        let sheets: Vec<_> = game.characters().map(|(who, _)| game.sheet(who).unwrap()).collect();
        let replayed = harm_in(folder.path(), &["run", "sitting.harm", "--json", "--seed", &seed.to_string()], "").ok();
        let replayed: serde_json::Value = serde_json::from_str(&replayed).unwrap();
        // Texts that differ only in their capitals are one text.
        prop_assert_eq!(replayed["characters"].to_string().to_lowercase(), serde_json::to_string(&sheets).unwrap().to_lowercase());
    }

    /// The saves hold every sheet and timer, the dice and the lines played.
    #[test]
    fn what_is_undone_leaves_no_trace(play in play(8)) {
        let straight: String = play.turns.iter().map(typed).collect();
        let detour = |(turn, other)| format!("{}undo\n{}", typed(other), typed(turn));
        let winding: String = play.turns.iter().zip(play.turns.iter().rev()).map(detour).collect();
        let [straight, winding] = [straight, winding].map(|lines| sit(tempfile::tempdir().unwrap().path(), &play, &lines));
        prop_assert_eq!(straight, winding);
    }
}
