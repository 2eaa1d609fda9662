//! The start of a house rule, whose examples and test use its base's own names.

use std::path::Path;

use harm_engine::{
    Call, EventOutline, Fact, Game, Kind, Outcome, Ruleset, Step, Value, Written, printable, spelt,
    transcript,
};

use super::quoted;
use crate::{failure::Failure, files::Rules, origin::Origin};

/// The ruleset, and the scenario's lines after its `use`.
pub fn texts(name: &str, base: &Path) -> Result<(String, String), Failure> {
    let rules = Rules::default().ruleset(base)?;
    let (outline, written) = (rules.outline(), rules.written());
    let base = Origin::of(&rules)?.seen_from(Path::new(name));
    let first = |section: &str| {
        written
            .get(section)
            .map(Written::entries)?
            .first()
            .map(|(name, _)| quoted(name))
    };
    let setting = outline.settings.first().map(|setting| {
        let value = match setting.value {
            Value::Number(_) | Value::Flag(_) => setting.value.to_string(),
            _ => quoted(&setting.value.to_string()),
        };
        (
            "Give a setting another value:",
            format!("settings: {{ {}: Change({value}) }}", quoted(&setting.name)),
        )
    });
    let track = Some((
        "Add something, under a new name:",
        "tracks: { \"close_calls\": Number }".to_owned(),
    ));
    let event = first("events").map(|event| {
        (
            "Change one part, and keep the rest:",
            format!("events: {{ {event}: Change(then: Add([Note(\"Ouch!\")])) }}"),
        )
    });
    let rule = ["healing", "escalation"].into_iter().find_map(|section| {
        Some((
            "Take something out:",
            format!("{section}: {{ {}: Remove }}", first(section)?),
        ))
    });
    let examples = [setting, track, event, rule].into_iter().flatten();
    let examples: String = examples
        .map(|(what, line)| format!("\n    // {what}\n    // {line},\n"))
        .collect();
    let ruleset = format!(
        "// A house rule says only what differs from its base, whose rules `harm doc` prints.\n\
         // To try an example below, take the `//` off its line.\n\
         Ruleset(\n    format: 1,\n    name: {},\n    extends: {},\n{examples})\n",
        quoted(name),
        quoted(&base),
    );
    let test = outline.events.iter().find_map(|event| test(&rules, event));
    Ok((ruleset, test.unwrap_or_else(|| "character\n".into())))
}

/// Lines that play this event and expect what the base makes of it, if it changes a new sheet.
fn test(rules: &Ruleset, event: &EventOutline) -> Option<String> {
    let mut call = Call::new(rules, &event.name).ok()?;
    for parameter in event
        .parameters
        .iter()
        .filter(|parameter| parameter.required)
    {
        let value = match &parameter.kind {
            Kind::Number { min, max, .. } => {
                Value::Number(min.unwrap_or(2).max(2).min(max.unwrap_or(i64::MAX)))
            }
            Kind::Flag => true.into(),
            Kind::Duration => "1h".into(),
            Kind::OneOf { options, .. } | Kind::SeveralOf { options, .. } => {
                options.first()?.as_str().into()
            }
            _ => "Example".into(),
        };
        call = call.with(&parameter.name, value).ok()?;
    }
    let mut game = Game::new(rules, 1);
    game.set_tracing(true);
    game.set_asking_choices(false);
    // A character whose start is rolled would not be the same one under `harm test`.
    let Outcome::Done(made) = game.play("character").ok()? else {
        return None;
    };
    let mut steps: Vec<Step> = made.trace().into();
    let who = game.character("").ok()?;
    let Outcome::Done(report) = game.apply(who, &call).ok()? else {
        return None;
    };
    let changed = report.trace().iter().find_map(|step| match &step.fact {
        Fact::Change { name, .. } => Some(name.clone()),
        Fact::Added { list, .. } => Some(format!("count({})", spelt(list))),
        _ => None,
    })?;
    steps.extend_from_slice(report.trace());
    let value = game.value(who, &changed).ok()?.literal();
    let lines = transcript(&steps).join("\n");
    Some(format!(
        "{lines}\n\n# This is what the base does. Change it as your rules change.\nexpect {} == {value}\n",
        printable(&changed)
    ))
}
