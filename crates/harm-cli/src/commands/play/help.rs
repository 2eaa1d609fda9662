//! `help` at the prompt, drawn from the ruleset.

use std::io::{self, Write};

use harm_engine::{
    EventOutline, Game, Outline, Ruleset,
    internals::{fold, suggest},
    printable,
};
use unicode_width::UnicodeWidthStr;

use super::{
    bare_roll::ROLL,
    complete::{LINE_WORDS, shared_names},
    glossary::{Definition, define_parameter, definitions, described, usage},
};
use crate::{
    failure::Failure,
    show::{BOLD, DIM},
};

/// How each kind of scenario line is typed, and what it does.
const LINES: [(&str, &str); 17] = [
    (
        "character [NAME] stat=value …",
        "Add a character. With several, start a line with `NAME:`",
    ),
    (
        "characters 6 NAME stat=value …",
        "Add several alike: NAME1 to NAME6",
    ),
    (
        "side NAME { … }, gm side NAME { … }",
        "Add characters to a side. The GM chooses for a `gm side`",
    ),
    (
        "NAME, NAME: EVENT, SIDE: EVENT",
        "One event for several. Dice typed on the line are rolled once",
    ),
    (
        "NAME: set stat=value …",
        "Correct a sheet. With no name, it also sets shared things",
    ),
    (
        "reset NAME",
        "Put a character or a side back as it was made",
    ),
    (
        "leave NAME NAME …",
        "Take characters or sides out of the game",
    ),
    (
        "for c in SIDE by … where … { … }",
        "A turn each, highest first. `everyone` is all the sides",
    ),
    ("roll 1d20+5", "Roll some dice that belong to no rule"),
    ("wait 2h", "Let time pass"),
    ("let NAME = …", "Name a value"),
    ("NAME = …, NAME += …", "Change a `let`"),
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

/// The same for the prompt's own commands.
const COMMANDS: [(&str, &str); 8] = [
    (
        "help NAME, help rules",
        "One event, track, roll or setting; the whole rulebook",
    ),
    (
        "sheet [NAME]",
        "Draw the sheets: all, one in full, a side's, or `shared`",
    ),
    (
        "sheet by NAME",
        "Draw them in order of a number, highest first, as for initiative",
    ),
    ("undo", "Take back the latest line, its time and its dice"),
    (
        "dice own, dice auto",
        "Type the dice that you roll, or leave them to harm",
    ),
    (
        "write [FILE]",
        "Write a scenario that replays the sitting. `--save FILE` keeps one",
    ),
    ("cancel", "Give up a line that is waiting on a question"),
    (
        "quit, exit",
        "Leave. If an event has a command's name, type the command as `/quit`",
    ),
];

/// Words for characters, which any name of the game's own hides.
const WORDS: [(&str, &str); 5] = [
    ("everyone", "all the characters, in the order added"),
    (
        "allies",
        "the others of a character's side, as in `ana.allies`",
    ),
    (
        "enemies",
        "all who are not of a character's side, as in `ana.enemies`",
    ),
    ("nobody", "no character. An event that needs one is refused"),
    (
        "pick",
        "one at random, as in `pick(party)` or `pick(c in party where …)`",
    ),
];

/// What to say while no ruleset has been named.
pub fn no_ruleset() -> String {
    let names: Vec<&str> = Ruleset::bundled_names().collect();
    format!(
        "Start with `use \"mine.ron\"`, or `use` and one of: {}",
        names.join(", ")
    )
}

/// An empty topic asks for the overview.
pub fn show(game: Option<&Game>, topic: &str, out: &mut impl Write) -> Result<(), Failure> {
    match game {
        None => {
            writeln!(out, "{}", no_ruleset())?;
            Ok(write_columns(out, "Commands", &forms(&COMMANDS))?)
        }
        Some(game) if topic.is_empty() => show_overview(game, out),
        Some(game) => show_topic(game, topic, out),
    }
}

fn show_overview(game: &Game, out: &mut impl Write) -> Result<(), Failure> {
    let outline = game.ruleset().outline();
    let title = described(&outline.name, outline.about.as_deref());
    writeln!(out, "{}", printable(&title))?;

    write_columns(out, "Events", &events_now(game, &outline)?)?;
    write_columns(out, "Other lines", &forms(&LINES))?;
    write_columns(out, "Commands", &forms(&COMMANDS))?;

    let shared = shared_names(game);
    let stats = outline
        .fields
        .iter()
        .filter(|field| field.is_stat && !shared.contains(&field.name));
    let stats: Vec<String> = stats.map(|field| field.name.clone()).collect();
    write_names(out, "Stats", &stats)?;
    write_names(out, "Shared", &shared)?;
    let sides: Vec<String> = game.sides().into_iter().map(|side| side.name).collect();
    write_names(out, "Sides", &sides)?;
    write_names(out, "Story time", &outline.story_time)?;
    Ok(())
}

/// Each event, marked if every character is barred from it.
fn events_now(game: &Game, outline: &Outline) -> Result<Vec<Definition>, Failure> {
    let mut legal = vec![];
    for (who, _) in game.characters() {
        legal.extend(game.legal_events(who)?);
    }

    let mut rows = vec![];
    for event in &outline.events {
        let is_barred = game.characters().len() > 0 && !legal.contains(&event.name.as_str());
        let mark = if is_barred { "(not now) " } else { "" };
        let about = event.about.as_deref().unwrap_or_default();
        rows.push(Definition::new(&usage(event), &format!("{mark}{about}")));
    }
    Ok(rows)
}

/// Shows everything that has this name. Only if nothing has does `rules` mean the rulebook.
fn show_topic(game: &Game, topic: &str, out: &mut impl Write) -> Result<(), Failure> {
    let ruleset = game.ruleset();
    let outline = ruleset.outline();
    let glossary = definitions(game, &outline);
    let built_in = forms(&[&LINES[..], &COMMANDS[..]].concat());
    let wanted = fold(topic);

    let event = outline
        .events
        .iter()
        .find(|event| fold(&event.name) == wanted);
    let mut found: Vec<&Definition> = vec![];
    found.extend(glossary.iter().filter(|entry| fold(&entry.term) == wanted));
    // An event hides a line of its name.
    if event.is_none() || !is_unreserved(&wanted) {
        found.extend(
            built_in
                .iter()
                .filter(|form| starts_a_form(&wanted, &form.term)),
        );
    }
    let words = forms(&WORDS);
    if event.is_none() && found.is_empty() {
        found.extend(words.iter().filter(|word| word.term == wanted));
    }

    if event.is_none() && found.is_empty() {
        if wanted == "rules" {
            return Ok(out.write_all(ruleset.rulebook().as_bytes())?);
        }
        let events = outline.events.iter().map(|event| &event.name);
        let names = events.chain(glossary.iter().map(|entry| &entry.term));
        let message = format!("nothing here is called `{topic}`");
        return Err(Failure::advised(message, &suggest(topic, names)));
    }

    if let Some(event) = event {
        write_event(out, event)?;
    }
    for Definition { term, meaning } in found {
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}: {}",
            printable(term),
            printable(meaning)
        )?;
    }
    Ok(())
}

fn forms(table: &[(&str, &str)]) -> Vec<Definition> {
    table
        .iter()
        .map(|(form, meaning)| Definition::new(form, meaning))
        .collect()
}

/// Whether `word` is the first of one of the forms in, say, "try EVENT, refused EVENT".
fn starts_a_form(word: &str, forms: &str) -> bool {
    forms
        .split(", ")
        .any(|form| form.trim_start_matches("NAME: ").split(' ').next() == Some(word))
}

fn is_unreserved(word: &str) -> bool {
    word == ROLL || LINE_WORDS.contains(&word)
}

fn write_event(out: &mut impl Write, event: &EventOutline) -> io::Result<()> {
    let title = match &event.about {
        Some(about) => format!("{}: {about}", usage(event)),
        None => usage(event),
    };
    let parameters: Vec<Definition> = event.parameters.iter().map(define_parameter).collect();
    write_columns(out, &title, &parameters)
}

fn write_columns(out: &mut impl Write, title: &str, rows: &[Definition]) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", printable(title))?;
    let width = rows.iter().map(|row| row.term.width()).max().unwrap_or(0);
    for Definition { term, meaning } in rows {
        let padding = " ".repeat(width - term.width());
        let line = format!("  {term}{padding}  {meaning}");
        writeln!(out, "{}", printable(line.trim_end()))?;
    }
    Ok(())
}

/// Writes nothing if there are no names.
fn write_names(out: &mut impl Write, title: &str, names: &[String]) -> io::Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let names = names.join(", ");
    writeln!(
        out,
        "{BOLD}{title}{BOLD:#}  {DIM}{}{DIM:#}",
        printable(&names)
    )
}
