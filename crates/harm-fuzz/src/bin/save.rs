//! Resumes any text as a save, and plays on from what it accepts.

#![no_main]

use std::sync::LazyLock;

use harm_engine::{Call, Game, Ruleset, Save, Source};

static RULESETS: LazyLock<Vec<Ruleset>> = LazyLock::new(|| {
    let load = |name| Ruleset::load(Ruleset::bundled_source(name)?, &harm_fuzz::options());
    Ruleset::bundled_names()
        .map(load)
        .collect::<Result<_, _>>()
        .unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(save) = Save::read(&Source::new("fuzzed.json", text)) else {
        return;
    };
    let rules = RULESETS
        .iter()
        .find(|rules| rules.name() == save.ruleset_name())
        .unwrap_or(&RULESETS[0]);
    let Ok((mut game, _)) = Game::resume(rules, &save) else {
        return;
    };
    let again = Save::read(&Source::new("again.json", game.save().to_string())).unwrap();
    Game::resume(rules, &again).unwrap();
    game.set_tracing(true);
    _ = game.choose(0);
    _ = game.roll();
    game.cancel();
    game.set_asking_choices(false);
    for who in Vec::from_iter(game.characters().map(|(who, _)| who).take(2)) {
        game.sheet(who).unwrap();
        for event in Vec::from_iter(
            game.legal_events(who)
                .unwrap()
                .into_iter()
                .map(String::from),
        ) {
            _ = game.apply(who, &Call::new(rules, &event).unwrap());
        }
    }
    _ = game.wait("3 days");
});
