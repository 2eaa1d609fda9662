//! Gathers a ruleset's rulings. Any declaration may have one, however deep it lies.

use crate::{
    ron::{Item, Shape},
    text::reflow,
};

/// What was decided, where the game is silent or unclear.
#[derive(Debug)]
pub(crate) struct Ruling {
    pub place: RulingPlace,
    pub words: String,
}

#[derive(Debug)]
pub(crate) enum RulingPlace {
    Ruleset,
    /// The setting of this name.
    Setting(String),
    /// The names that lead to it, from that of the declaration. A list's items are `row 1` and so on.
    Within(Vec<String>),
}

/// All the rulings in a ruleset, in the order written.
pub(super) fn rulings(ruleset: &Item) -> Vec<Ruling> {
    let mut found = vec![];
    found.extend(ruling_of(ruleset, || RulingPlace::Ruleset));

    for section in ruleset.fields() {
        let Shape::Map(declarations) = &section.value.shape else {
            gather(&section.value, &mut vec![section.name()], &mut found);
            continue;
        };
        let holds_settings = section.folded() == "settings";
        for declaration in declarations {
            let name = declaration.name();
            if holds_settings {
                let place = || RulingPlace::Setting(name.into());
                found.extend(ruling_of(&declaration.value, place));
            } else {
                gather(&declaration.value, &mut vec![name], &mut found);
            }
        }
    }
    found
}

fn ruling_of(item: &Item, place: impl FnOnce() -> RulingPlace) -> Option<Ruling> {
    let words = reflow(item.field("ruling")?.word()?);
    Some(Ruling {
        place: place(),
        words,
    })
}

fn gather<'a>(item: &'a Item, path: &mut Vec<&'a str>, found: &mut Vec<Ruling>) {
    let place = || RulingPlace::Within(path.iter().map(|name| (*name).into()).collect());
    found.extend(ruling_of(item, place));

    match &item.shape {
        Shape::Record(_, fields) => {
            for field in fields {
                gather(&field.value, path, found);
            }
        }
        Shape::Map(entries) => {
            for entry in entries {
                path.push(entry.name());
                gather(&entry.value, path, found);
                path.pop();
            }
        }
        Shape::List(items) => {
            for (number, item) in (1..).zip(items) {
                if !item.fields().is_empty() {
                    let row = format!("row {number}");
                    gather(item, &mut [&path[..], &[&row]].concat(), found);
                }
            }
        }
        _ => {}
    }
}
