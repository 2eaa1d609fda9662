//! The engine as a program that embeds it sees it.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod changed_rules;
mod cost;
mod dice;
mod encounters;
mod language;
mod old_saves;
mod play;
#[path = "../random_play/mod.rs"]
mod random_play;
mod saves;
mod separators;
mod undo;
mod warnings;

use harm_engine::{
    Error, Game, LoadOptions, Outcome, Question, Report, Ruleset, Save, Source, Value,
};

const CARAVAN: &str = include_str!("../../../../tests/saves/caravan.ron");

/// The test game, with each of these pieces of its text replaced.
fn caravan(changes: &[(&str, &str)]) -> Ruleset {
    let mut text = CARAVAN.to_owned();
    for (old, new) in changes {
        assert!(text.contains(old), "the rules have no `{old}`");
        text = text.replace(old, new);
    }
    Ruleset::load(Source::new("caravan.ron", text), &LoadOptions::new()).unwrap()
}

/// The test game with seed 7, whose first d6s show 1, 2, 5, 3 and 6, after these lines.
fn after(lines: &str) -> Game {
    let mut game = Game::new(&caravan(&[]), 7);
    game.play(lines).unwrap();
    game
}

/// Opens a save's text, and gives the words of its misfits.
fn open(rules: &Ruleset, text: &str) -> Result<(Game, Vec<String>), Error> {
    let (game, misfits) = Game::resume(rules, &Save::read(&Source::new("game.json", text))?)?;
    Ok((
        game,
        misfits.into_iter().map(|misfit| misfit.message).collect(),
    ))
}

#[track_caller]
fn value(game: &Game, who: &str, expression: &str) -> Value {
    game.value(game.character(who).unwrap(), expression)
        .unwrap()
}

#[track_caller]
fn done(outcome: Result<Outcome<'_>, Error>) -> Report<'_> {
    match outcome.unwrap() {
        Outcome::Done(report) => report,
        other => panic!("it was not done: {other:?}"),
    }
}

#[track_caller]
fn asked(outcome: Result<Outcome<'_>, Error>) -> Question {
    match outcome.unwrap() {
        Outcome::Asked(question) => *question,
        other => panic!("nothing was asked: {other:?}"),
    }
}
