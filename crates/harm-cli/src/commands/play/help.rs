//! `help` at the prompt, drawn from the ruleset.

use std::io::{self, Write};

use harm_engine::{
    EventOutline, Game, Kind, Outline, Owner, Parameter, Ruleset, Value, fold, printable, suggest,
};
use unicode_width::UnicodeWidthStr;

use crate::{
    failure::Failure,
    show::{BOLD, DIM},
};

const LINES: [(&str, &str); 8] = [
    (
        "character [NAME] stat=value …",
        "Add a character. With several, start a line with `NAME:`",
    ),
    ("wait 2h", "Let time pass"),
    ("let NAME = …", "Name a value"),
    ("measure …", "Show a value"),
    ("expect …", "Check that something holds"),
    (
        "try EVENT, refused EVENT",
        "Skip it if it is refused; check that it is",
    ),
    (
        "if … { … }, repeat N { … }",
        "A block, on one line or several",
    ),
    (
        "use RULESET setting=value …",
        "Pick the rules, before anything has happened",
    ),
];

const COMMANDS: [(&str, &str); 7] = [
    (
        "help NAME, help rules",
        "One event, track, roll or setting; the whole rulebook",
    ),
    ("sheet [NAME]", "Draw the sheets"),
    ("undo", "Take back the latest line, its time and its dice"),
    (
        "dice own, dice auto",
        "Type the dice that you roll, or leave them to harm",
    ),
    (
        "write [FILE]",
        "Write the sitting out as a scenario that replays it",
    ),
    ("cancel", "Give up a line that is waiting on a question"),
    (
        "quit, exit",
        "Leave. If an event has a command's name, type the command as `/quit`",
    ),
];

pub fn no_ruleset() -> String {
    let names: Vec<&str> = Ruleset::bundled_names().collect();
    format!(
        "Start with `use \"mine.ron\"`, or `use` and one of: {}",
        names.join(", ")
    )
}

pub fn show(game: Option<&Game>, topic: &str, out: &mut impl Write) -> Result<(), Failure> {
    let Some(game) = game else {
        writeln!(out, "{}", no_ruleset())?;
        return Ok(columns(out, "Commands", COMMANDS)?);
    };
    let (outline, wanted) = (game.ruleset().outline(), fold(topic));
    if topic.is_empty() {
        return overview(game, &outline, out);
    }
    let mut found = false;
    for event in outline
        .events
        .iter()
        .filter(|event| fold(&event.name) == wanted)
    {
        let row = |parameter: &Parameter| {
            let unless = match &parameter.default {
                Some(default) => format!("; {default} unless given"),
                None => if parameter.required {
                    ""
                } else {
                    "; may be left out"
                }
                .into(),
            };
            (
                parameter.name.clone(),
                described(&(kind(&parameter.kind) + &unless), &parameter.about),
            )
        };
        let title = event
            .about
            .as_ref()
            .map_or(usage(event), |about| format!("{}: {about}", usage(event)));
        columns(out, &title, event.parameters.iter().map(row))?;
        found = true;
    }
    let others = others(&outline);
    let words = LINES
        .iter()
        .chain(&COMMANDS)
        .map(|(form, what)| (form.to_string(), what.to_string()));
    let words = words.filter(|(form, _)| {
        form.split(", ")
            .any(|one| one.split(' ').next() == Some(&wanted))
    });
    for (name, words) in others
        .iter()
        .filter(|(name, _)| fold(name) == wanted)
        .cloned()
        .chain(words)
    {
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}: {}",
            printable(&name),
            printable(&words)
        )?;
        found = true;
    }
    if !found && wanted == "rules" {
        return Ok(out.write_all(game.ruleset().rulebook().as_bytes())?);
    }
    let names = outline
        .events
        .iter()
        .map(|event| &event.name)
        .chain(others.iter().map(|(name, _)| name));
    if found {
        Ok(())
    } else {
        Err(Failure::advised(
            format!("nothing here is called `{topic}`"),
            &suggest(topic, names),
        ))
    }
}

fn overview(game: &Game, outline: &Outline, out: &mut impl Write) -> Result<(), Failure> {
    writeln!(
        out,
        "{}",
        printable(&described(&outline.name, &outline.about))
    )?;
    let legal: Vec<Vec<&str>> = game
        .characters()
        .map(|(who, _)| game.legal_events(who))
        .collect::<Result<_, _>>()?;
    let row = |event: &EventOutline| {
        let is_barred = !legal.is_empty()
            && legal
                .iter()
                .all(|events| !events.contains(&event.name.as_str()));
        (
            usage(event),
            format!(
                "{}{}",
                if is_barred { "(not now) " } else { "" },
                event.about.as_deref().unwrap_or_default()
            ),
        )
    };
    columns(out, "Events", outline.events.iter().map(row))?;
    columns(out, "Other lines", LINES)?;
    columns(out, "Commands", COMMANDS)?;
    let stats: Vec<&str> = outline
        .fields
        .iter()
        .filter(|field| field.is_stat)
        .map(|field| field.name.as_str())
        .collect();
    let units = outline.story_time.iter().map(String::as_str).collect();
    for (title, names) in [("Stats", stats), ("Story time", units)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
    {
        writeln!(
            out,
            "{BOLD}{title}{BOLD:#}  {DIM}{}{DIM:#}",
            printable(&names.join(", "))
        )?;
    }
    Ok(())
}

/// Everything with a name but the events, and what it is.
fn others(outline: &Outline) -> Vec<(String, String)> {
    let mut all = vec![];
    for field in &outline.fields {
        let words = described(
            &format!(
                "{}, {}",
                if field.is_stat { "a stat" } else { "a track" },
                kind(&field.kind)
            ),
            &field.about,
        );
        all.extend(
            field
                .family
                .iter()
                .map(|family| (family.clone(), format!("has {}, {words}", field.name))),
        );
        all.push((field.name.clone(), words));
    }
    let names = |parameters: &[Parameter]| {
        Vec::from_iter(parameters.iter().map(|one| one.name.as_str())).join(", ")
    };
    for list in &outline.lists {
        all.push((
            list.name.clone(),
            described(
                &format!("a list whose entries have {}", names(&list.fields)),
                &list.about,
            ),
        ));
    }
    for value in &outline.values {
        let takes = if value.parameters.is_empty() {
            String::new()
        } else {
            format!("({})", names(&value.parameters))
        };
        all.push((
            value.name.clone(),
            described(
                &format!("a value, shown by `measure {}{takes}`", value.name),
                &value.about,
            ),
        ));
    }
    for setting in &outline.settings {
        let about = setting.about.clone().or(setting.ruling.clone());
        all.push((
            setting.name.clone(),
            described(&format!("a setting, now {}", setting.value), &about),
        ));
    }
    for question in &outline.questions {
        let what = match question.owner {
            None => "a roll",
            Some(Owner::Gm) => "the GM's choice",
            Some(_) => "the player's choice",
        };
        let options = if question.options.is_empty() {
            "…".into()
        } else {
            question.options.join("|")
        };
        let what = format!(
            "{what}, which a line can answer with `{}={options}`",
            question.name
        );
        all.push((question.name.clone(), described(&what, &question.about)));
    }
    all
}

fn usage(event: &EventOutline) -> String {
    let needed = event
        .parameters
        .iter()
        .filter(|parameter| parameter.required);
    let line = needed.fold(event.name.clone(), |line, parameter| {
        format!("{line} {}", parameter.name.to_uppercase())
    });
    if event.parameters.iter().all(|parameter| parameter.required) {
        line
    } else {
        line + " …"
    }
}

fn kind(kind: &Kind) -> String {
    match kind {
        Kind::Number {
            min: Some(min),
            max: Some(max),
            ..
        } => format!("{min} to {max}"),
        Kind::Number { min: Some(min), .. } => format!("a number from {min}"),
        Kind::Number { max: Some(max), .. } => format!("a number up to {max}"),
        Kind::Flag => "true or false".into(),
        Kind::Text => format!("text, as in {}", Value::from("some words").literal()),
        Kind::Duration => "a length of time, as in 2h".into(),
        Kind::OneOf { options, .. } => format!("one of {}", options.join(", ")),
        Kind::SeveralOf { options, .. } => format!("any of [{}]", options.join(", ")),
        _ => "a number".into(),
    }
}

fn described(what: &str, about: &Option<String>) -> String {
    about
        .as_ref()
        .map_or(what.into(), |about| format!("{what}. {about}"))
}

fn columns<S: AsRef<str>>(
    out: &mut impl Write,
    title: &str,
    rows: impl IntoIterator<Item = (S, S)>,
) -> io::Result<()> {
    let rows: Vec<(S, S)> = rows.into_iter().collect();
    let width = rows
        .iter()
        .map(|(left, _)| left.as_ref().width())
        .max()
        .unwrap_or(0);
    writeln!(out, "{BOLD}{}{BOLD:#}", printable(title))?;
    rows.iter()
        .map(|(left, right)| (left.as_ref(), right.as_ref()))
        .try_for_each(|(left, right)| {
            let line = format!("  {left}{}  {right}", " ".repeat(width - left.width()));
            writeln!(out, "{}", printable(line.trim_end()))
        })
}
