//! Writing a snapshot of one play: the dice, answers and changes, with none of the wording that a
//! ruleset or a release may change.

use harm_engine::{Fact, Named, Step, Value, printable};

pub(super) fn write(steps: &[Step]) -> String {
    let mut text = String::new();
    // How far a wait has come. It is written only if something happens at that moment.
    let mut moment = None;

    for step in steps {
        if let Fact::Time { elapsed, unit, .. } = &step.fact {
            moment = Some(time(elapsed, unit.as_deref()));
        }
        let Some(fact) = describe(&step.fact) else {
            continue;
        };

        if let Some(moment) = moment.take()
            && !step.starts_line()
        {
            text += &format!("  after {}\n", printable(&moment));
        }
        let line = match &step.who {
            Some(who) => format!("{who}: {fact}"),
            None if step.shared => format!("(shared) {fact}"),
            None => fact,
        };
        text += &format!("{}{}\n", indent(step), printable(&line));
    }
    text
}

/// A scenario's own dice are rolled before the line that uses them, so they stand under no line.
fn indent(step: &Step) -> &'static str {
    let is_scenario_roll = matches!(step.fact, Fact::Roll { name: None, .. });
    if step.starts_line() || is_scenario_roll {
        ""
    } else {
        "  "
    }
}

/// `None` for a fact that only explains.
fn describe(fact: &Fact) -> Option<String> {
    let words = match fact {
        Fact::Character { values, side, .. } => match side {
            Some(side) => format!("character{} (side {side})", pairs(values)),
            None => format!("character{}", pairs(values)),
        },
        Fact::Set { values, .. } => format!("set{}", pairs(values)),
        Fact::Reset => "reset".into(),
        Fact::Leave { name, .. } => format!("leave {name}"),
        Fact::Event {
            name, arguments, ..
        } => format!("{name}{}", pairs(arguments)),
        Fact::Wait { length, unit, .. } => format!("wait {}", time(length, unit.as_deref())),
        Fact::Begin { unit, .. } => format!("begin {unit}"),
        Fact::Let { name, value, .. } => format!("let {name} = {}", value.literal()),
        Fact::Roll {
            name, faces, total, ..
        } => roll(name.as_deref(), faces, *total),
        Fact::Choice { name, taken, .. } => format!("choice {name}: {}", taken.literal()),
        Fact::Change {
            name,
            before,
            after,
            ..
        } => format!("{name}: {} -> {}", before.literal(), after.literal()),
        Fact::Added { list, entry, .. } => format!("add {list}{}", pairs(entry)),
        Fact::Removed { list, name, .. } => format!("remove {list} {}", name.literal()),
        Fact::Result { name, value, .. } => format!("result {name}: {}", value.literal()),
        Fact::Refused { .. } => "refused".into(),
        _ => return None,
    };
    Some(words)
}

fn roll(name: Option<&str>, faces: &[i64], total: i64) -> String {
    let mut words = match name {
        Some(name) => format!("roll {name}: {total}"),
        None => format!("roll: {total}"),
    };
    if faces.len() > 1 {
        words += &format!(" {faces:?}");
    }
    words
}

/// Each `name=value`, with a space before it.
fn pairs(values: &Named) -> String {
    values
        .iter()
        .map(|(name, value)| format!(" {name}={}", value.literal()))
        .collect()
}

fn time(length: &Value, unit: Option<&str>) -> String {
    match unit {
        Some(unit) => format!("{length} {unit}"),
        None => length.to_string(),
    }
}
