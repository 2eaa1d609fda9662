//! The start of a house rule, whose examples use its base's own names.

use std::path::Path;

use harm_engine::{Ruleset, Value, Written};

use super::{Starter, first_test, quoted};
use crate::{failure::Failure, files::Rules, origin::Origin};

const HEADING: &str = "\
// A house rule says only what differs from its base, whose rules `harm doc` prints.
// To try an example below, take the `//` off its line.";

/// A line of a house rule, which is written as a comment.
struct Example {
    purpose: &'static str,
    line: String,
}

pub(super) fn starter(name: &str, base: &Path) -> Result<Starter, Failure> {
    let base = Rules::default().ruleset(base)?;
    let base_name = Origin::of(&base)?.seen_from(Path::new(name));

    let mut ruleset = format!("{HEADING}\nRuleset(\n    format: 1,\n");
    ruleset += &format!("    name: {},\n", quoted(name));
    ruleset += &format!("    extends: {},\n", quoted(&base_name));
    for Example { purpose, line } in examples(&base) {
        ruleset += &format!("\n    // {purpose}\n    // {line},\n");
    }
    ruleset += ")\n";

    Ok(Starter {
        ruleset,
        scenario: first_test::lines(&base),
    })
}

/// One for each kind of change that the base has something for.
fn examples(base: &Ruleset) -> Vec<Example> {
    let written = base.written();
    let examples = [
        change_a_setting(base),
        Some(add_a_track()),
        change_an_event(&written),
        remove_a_rule(&written),
    ];
    examples.into_iter().flatten().collect()
}

fn change_a_setting(base: &Ruleset) -> Option<Example> {
    let outline = base.outline();
    let setting = outline.settings.first()?;
    let value = match setting.value {
        Value::Number(_) | Value::Flag(_) => setting.value.to_string(),
        _ => quoted(&setting.value.to_string()),
    };
    Some(Example {
        purpose: "Give a setting another value:",
        line: format!("settings: {{ {}: Change({value}) }}", quoted(&setting.name)),
    })
}

fn add_a_track() -> Example {
    Example {
        purpose: "Add something, under a new name:",
        line: r#"tracks: { "close_calls": Number }"#.into(),
    }
}

fn change_an_event(base: &Written) -> Option<Example> {
    let event = first_name(base, "events")?;
    Some(Example {
        purpose: "Change one part, and keep the rest:",
        line: format!(r#"events: {{ {event}: Change(then: Add([Note("Ouch!")])) }}"#),
    })
}

fn remove_a_rule(base: &Written) -> Option<Example> {
    for section in ["healing", "escalation"] {
        if let Some(name) = first_name(base, section) {
            return Some(Example {
                purpose: "Take something out:",
                line: format!("{section}: {{ {name}: Remove }}"),
            });
        }
    }
    None
}

/// The first name in a section of the ruleset, in quotes.
fn first_name(base: &Written, section: &str) -> Option<String> {
    let (name, _) = base.get(section)?.entries().first()?;
    Some(quoted(name))
}
