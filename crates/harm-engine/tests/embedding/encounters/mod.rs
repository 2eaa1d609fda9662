//! Rules between characters, sides, shared things, and characters who join and leave.

mod editing;
mod properties;
mod rules;
mod saves;
mod undo;

use harm_engine::{Call, CharacterId, Error, Game, LoadOptions, Ruleset, Source, Value};

const SKIRMISH: &str = include_str!("../../../../../tests/cases/encounters/skirmish.ron");
const WARBAND: &str = include_str!("warband.ron");

const CAST: &str =
    "side party { character Ana mail=1 motto=\"Até à Morte\"; character Bo sworn=Ana }
                    gm side rats { characters 2 rat vigour=3 }";

fn load(text: &str, options: &LoadOptions<'_>) -> Result<Ruleset, Error> {
    Ruleset::load(Source::new("rules.ron", text), options)
}

fn warband() -> Ruleset {
    load(WARBAND, &LoadOptions::new()).unwrap()
}

/// A game of Warband with Ana and Bo against two rats, after these lines.
#[track_caller]
fn after(lines: &str) -> Game {
    let mut game = Game::new(&warband(), 7);
    crate::done(game.play(&format!("{CAST}\n{lines}")));
    game
}

#[track_caller]
fn id(game: &Game, name: &str) -> CharacterId {
    game.character(name).unwrap()
}

#[track_caller]
fn call(game: &Game, event: &str, arguments: &[(&str, Value)]) -> Call {
    let mut call = Call::new(game.ruleset(), event).unwrap();
    for (name, value) in arguments {
        call = call.with(name, value.clone()).unwrap();
    }
    call
}

#[track_caller]
fn shared(game: &Game, name: &str) -> Value {
    let fields = game.shared().unwrap().fields;
    fields
        .into_iter()
        .find(|field| field.name == name)
        .unwrap()
        .value
}

fn names(game: &Game) -> Vec<&str> {
    game.characters().map(|(_, name)| name).collect()
}

#[track_caller]
fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().problems()[0].message.clone()
}
