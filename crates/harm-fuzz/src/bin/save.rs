//! Resumes any text as a save, and plays on from what it accepts.

#![no_main]

use std::sync::LazyLock;

use harm_engine::{Call, CharacterId, Game, Ruleset, Save, Source};

/// Only this many of a save's characters are played, so that a large one costs little.
const MOST_CHARACTERS: usize = 2;

static BUNDLED: LazyLock<Vec<Ruleset>> = LazyLock::new(|| {
    let mut rulesets = vec![];
    for name in Ruleset::bundled_names() {
        let source = Ruleset::bundled_source(name).unwrap();
        rulesets.push(Ruleset::load(source, &harm_fuzz::options()).unwrap());
    }
    rulesets
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(save) = Save::read(&Source::new("fuzzed.json", text)) else {
        return;
    };
    let rules = rules_for(&save);
    if let Ok((game, _)) = Game::resume(rules, &save) {
        save_and_resume(&game, rules);
        play_on(game, rules);
    }
});

/// The bundled ruleset that it names. If there is none, any will do to try the refusal.
fn rules_for(save: &Save) -> &'static Ruleset {
    let named = BUNDLED
        .iter()
        .find(|rules| rules.name() == save.ruleset_name());
    named.unwrap_or(&BUNDLED[0])
}

/// A game that was accepted must write a save that is accepted too.
fn save_and_resume(game: &Game, rules: &Ruleset) {
    let written = Source::new("again.json", game.save().to_string());
    let save = Save::read(&written).unwrap();
    Game::resume(rules, &save).unwrap();
}

/// An answer, an event or a wait may give an error, but must not panic.
fn play_on(mut game: Game, rules: &Ruleset) {
    game.set_tracing(true);

    // The save may be waiting on a question of either kind.
    _ = game.choose(0);
    _ = game.roll();
    game.cancel();
    game.set_asking_choices(false);

    let characters: Vec<CharacterId> = game
        .characters()
        .map(|(who, _)| who)
        .take(MOST_CHARACTERS)
        .collect();
    for who in characters {
        game.sheet(who).unwrap();
        try_each_event(&mut game, rules, who);
    }
    _ = game.wait("3 days");
}

fn try_each_event(game: &mut Game, rules: &Ruleset, who: CharacterId) {
    let mut calls = vec![];
    for event in game.legal_events(who).unwrap() {
        calls.push(Call::new(rules, event).unwrap());
    }
    for call in &calls {
        _ = game.apply(who, call);
    }
}
