//! Plays, samples and solves any scenario that loads, and every event of any ruleset that does.

#![no_main]

use harm_engine::{Kind, Outline, Playthrough, Scenario};
use harm_odds::{Sampling, Solving};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let scenario = match text.contains("Ruleset(") {
        true => harm_fuzz::ruleset(text)
            .and_then(|rules| harm_fuzz::scenario(&tour(&rules.outline()), Some(text))),
        false => harm_fuzz::scenario(text, None),
    };
    scenario.inspect(play);
});

fn play(scenario: &Scenario) {
    let (traced, untraced) = (
        Playthrough::new(scenario, 1),
        Playthrough::untraced(scenario, 1),
    );
    serde_json::to_string(&traced).unwrap();
    // A trace takes steps of its own, so only a limit may part the two.
    if !traced
        .error
        .as_ref()
        .is_some_and(|error| error.to_string().contains("` limit is"))
    {
        let ending = |played: Playthrough| {
            (
                played.characters,
                played.error.map(|error| error.to_string()),
            )
        };
        assert_eq!(ending(traced), ending(untraced));
    }
    let sampled = harm_odds::sample(scenario, &Sampling::new().trials(3));
    let solved = harm_odds::solve(scenario, &Solving::new().memory_limit(1).horizon(5));
    for report in [sampled, solved].into_iter().flatten() {
        serde_json::to_string(&report).unwrap();
    }
}

/// A scenario that tries each event twice, with time passing between.
fn tour(outline: &Outline) -> String {
    let mut lines = vec!["repeat 2 {".to_owned()];
    for event in &outline.events {
        let given = event
            .parameters
            .iter()
            .filter(|parameter| parameter.required);
        let given: String = given
            .map(|parameter| format!(" {}={}", parameter.name, value(&parameter.kind)))
            .collect();
        lines.push(format!("try {}{given}", event.name));
    }
    lines.extend(
        outline
            .story_time
            .iter()
            .map(|unit| format!("wait 2 {unit}")),
    );
    lines.push("wait 2 days }".into());
    lines.extend(
        outline
            .fields
            .last()
            .map(|field| format!("measure {}", field.name)),
    );
    lines.join("\n")
}

fn value(kind: &Kind) -> String {
    match kind {
        Kind::Number { min, max, .. } => max
            .unwrap_or(3)
            .min(3)
            .max(min.unwrap_or(i64::MIN))
            .to_string(),
        Kind::Flag => "true".into(),
        Kind::Duration => "1h".into(),
        Kind::Text => "'Cut'".into(),
        _ => "random".into(),
    }
}
