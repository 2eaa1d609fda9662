//! Plays, samples and solves any scenario that loads, and every event of any ruleset that does.

#![no_main]

use harm_engine::{EventOutline, Kind, Outline, Playthrough, Scenario};
use harm_odds::{Sampling, Solving};

const SEED: u64 = 1;
/// An event is given this for a number, or the nearest that it allows.
const USUAL_NUMBER: i64 = 3;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(scenario) = scenario_for(text) {
        play(&scenario);
        find_odds(&scenario);
    }
});

/// The text itself, or a tour of it if it is a ruleset.
fn scenario_for(text: &str) -> Option<Scenario> {
    if !text.contains("Ruleset(") {
        return harm_fuzz::scenario(text, None);
    }
    let rules = harm_fuzz::ruleset(text)?;
    harm_fuzz::scenario(&tour(&rules.outline()), Some(text))
}

/// Play must end alike with a trace and without.
fn play(scenario: &Scenario) {
    let traced = Playthrough::new(scenario, SEED);
    let untraced = Playthrough::untraced(scenario, SEED);
    serde_json::to_string(&traced).unwrap();

    // A trace takes steps of its own, so a limit may part the two.
    let met_a_limit = error_of(&traced).is_some_and(|error| error.contains("` limit is"));
    if !met_a_limit {
        assert_eq!(traced.characters, untraced.characters);
        assert_eq!(error_of(&traced), error_of(&untraced));
    }
}

fn error_of(played: &Playthrough) -> Option<String> {
    played.error.as_ref().map(ToString::to_string)
}

/// Either way may give an error, but a report must be fit for JSON.
fn find_odds(scenario: &Scenario) {
    if let Ok(report) = harm_odds::sample(scenario, &Sampling::new().trials(3)) {
        serde_json::to_string(&report).unwrap();
    }
    if let Ok(report) = harm_odds::solve(scenario, &Solving::new().memory_limit(1).horizon(5)) {
        serde_json::to_string(&report).unwrap();
    }
}

/// A scenario that tries each event twice, with time passing between.
fn tour(outline: &Outline) -> String {
    let mut lines = vec!["repeat 2 {".to_owned()];
    for event in &outline.events {
        lines.push(attempt(event));
    }
    for unit in &outline.story_time {
        lines.push(format!("wait 2 {unit}"));
    }
    lines.push("wait 2 days }".into());

    if let Some(field) = outline.fields.last() {
        lines.push(format!("measure {}", field.name));
    }
    lines.join("\n")
}

/// A line that tries the event, with only the arguments that it needs.
fn attempt(event: &EventOutline) -> String {
    let mut line = format!("try {}", event.name);
    for parameter in &event.parameters {
        if parameter.required {
            line += &format!(" {}={}", parameter.name, argument(&parameter.kind));
        }
    }
    line
}

fn argument(kind: &Kind) -> String {
    match kind {
        Kind::Number { min, max, .. } => {
            let highest = max.unwrap_or(i64::MAX);
            let lowest = min.unwrap_or(i64::MIN);
            USUAL_NUMBER.min(highest).max(lowest).to_string()
        }
        Kind::Flag => "true".into(),
        Kind::Duration | Kind::Time => "1h".into(),
        Kind::Dice => "1d4+1".into(),
        Kind::Text => "'Cut'".into(),
        Kind::Character => "pick(everyone)".into(),
        _ => "random".into(),
    }
}
