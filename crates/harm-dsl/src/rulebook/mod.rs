//! A ruleset as a page of Markdown that a player could use.
//!
//! It is made from the declarations as they were written, since the checked program has lost the
//! designer's shape of them. They have passed the checker, so whatever is parsed here parses.

mod expr;
mod markdown;
mod rules;
mod sheet;
mod steps;

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use crate::{
    error::Problems,
    ir::Program,
    ron::{Entry, Item, Shape},
    syntax::{Parser, Snippet, Word},
};
use markdown::{Bullet, Page, capital, series, spoken, text, title};

const HOW_TO_READ: &str = "Names are in *italics*, and a number that is a setting has the setting’s name after it. \
    Numbers are whole: ÷ rounds down unless it says otherwise, and a track never passes its ends.";

const TIME: &str = "A rule acts by itself, in the order given. A window acts when its time is up, and starts \
    again. If its condition stops holding first, the time so far is lost; one that clears a track runs only while the track has marks.";

struct Book<'a> {
    program: &'a Program,
    tree: &'a Item,
    /// The names that the declaration in hand gives a meaning of its own.
    hidden: RefCell<FxHashSet<String>>,
}

pub(crate) fn write(program: &Program, tree: &Item) -> String {
    let (book, mut page) = (
        Book {
            program,
            tree,
            hidden: RefCell::default(),
        },
        Page::default(),
    );
    type Section<'a> = (&'static str, &'static str, fn(&Book<'a>, &mut Page));
    let sections: [Section; 12] = [
        ("The sheet", "", Book::sheet),
        (
            "Values",
            "These are worked out from the sheet.",
            Book::values,
        ),
        ("Events", "", Book::events),
        ("Armour", "", Book::armour),
        ("Escalation", TIME, |book, page| {
            book.rules(page, "escalation")
        }),
        (
            "Healing",
            if book.section("escalation").is_empty() {
                TIME
            } else {
                ""
            },
            |book, page| book.rules(page, "healing"),
        ),
        ("Moves", "", Book::moves),
        ("Choices", "", Book::choices),
        ("Procedures", "", Book::procedures),
        ("Tables", "", Book::tables),
        (
            "Settings",
            "A table may change these before play.",
            Book::settings,
        ),
        (
            "Rulings",
            "What this ruleset decides where the game is silent or unclear.",
            Book::rulings,
        ),
    ];
    let filled = sections.into_iter().filter_map(|(heading, lead, write)| {
        let mut body = Page::default();
        book.hidden.borrow_mut().clear();
        write(&book, &mut body);
        (!body.0.is_empty()).then_some((heading, lead, body))
    });
    let filled: Vec<_> = filled.collect();
    page.heading(1, &text(&program.name));
    [&program.about, &program.credit]
        .into_iter()
        .flatten()
        .for_each(|words| page.paragraph(&text(words)));
    let contents = filled
        .iter()
        .map(|(heading, ..)| format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-")));
    page.paragraph(&contents.collect::<Vec<_>>().join(" · "));
    page.paragraph(HOW_TO_READ);
    if !program.story_time.is_empty() {
        let units = series(program.story_time.iter().map(|unit| spoken(unit)), "or");
        page.paragraph(&format!(
            "Story time passes by the {units}. No unit of it converts to hours or to another."
        ));
    }
    for (heading, lead, body) in filled {
        page.heading(2, heading);
        page.paragraph(lead);
        page.0 += &body.0;
    }
    page.0.trim_end().to_owned() + "\n"
}

impl<'a> Book<'a> {
    fn section(&self, name: &str) -> &'a [Entry] {
        entries(self.tree, name)
    }

    /// The procedure or event of this name: its own spelling, its kind and its declaration.
    fn routine(&self, name: &Word) -> Option<(&'a str, &'static str, &'a Item)> {
        [("procedures", "procedure"), ("events", "event")]
            .into_iter()
            .find_map(|(section, kind)| {
                let found = self
                    .section(section)
                    .iter()
                    .find(|entry| entry.folded() == name.key)?;
                Some((found.name(), kind, &found.value))
            })
    }

    fn read<T>(
        &self,
        snippet: &Snippet,
        read: impl FnOnce(&mut Parser<'_>) -> Option<T>,
    ) -> Option<T> {
        read(&mut Parser {
            snippet,
            limits: &self.program.limits,
            problems: &mut Problems::default(),
        })
    }

    fn parsed<T>(&self, item: &Item, read: impl FnOnce(&mut Parser<'_>) -> Option<T>) -> Option<T> {
        self.read(item.snippet()?, read)
    }

    fn hide(&self, key: &str) {
        self.hidden.borrow_mut().insert(key.into());
    }

    /// Turns to another declaration.
    fn begin(&self, item: &Item) {
        *self.hidden.borrow_mut() = entries(item, "takes").iter().map(Entry::folded).collect();
    }

    fn start_entry(&self, page: &mut Page, entry: &Entry, kind: &str) {
        self.begin(&entry.value);
        page.heading(3, &title(entry.name(), kind));
        page.paragraph(&about(&entry.value));
    }

    fn rulings(&self, page: &mut Page) {
        let mut found = vec![];
        found.extend(prose(self.tree, "ruling").map(Bullet::new));
        for section in self.tree.fields() {
            match &section.value.shape {
                _ if section.folded() == "settings" => {
                    found.extend(self.program.settings.iter().filter_map(|setting| {
                        let now =
                            expr::value(&self.program.decode(setting.ty, setting.value, &|_| None));
                        let name = capital(&spoken(&setting.name));
                        Some(Bullet::new(format!(
                            "**{name}** ({now}): {}",
                            text(setting.ruling.as_ref()?)
                        )))
                    }))
                }
                Shape::Map(declarations) => declarations
                    .iter()
                    .for_each(|one| rulings(&one.value, &capital(&spoken(one.name())), &mut found)),
                _ => rulings(
                    &section.value,
                    &capital(&spoken(section.name())),
                    &mut found,
                ),
            }
        }
        page.bullets(&found);
    }
}

/// Gathers the rulings in `item`, however deep, each under the names that lead to it.
fn rulings(item: &Item, place: &str, found: &mut Vec<Bullet>) {
    found.extend(prose(item, "ruling").map(|ruling| Bullet::new(format!("**{place}:** {ruling}"))));
    match &item.shape {
        Shape::Map(named) => named.iter().for_each(|one| {
            rulings(
                &one.value,
                &format!("{place}, {}", spoken(one.name())),
                found,
            )
        }),
        Shape::Record(_, fields) => fields
            .iter()
            .for_each(|field| rulings(&field.value, place, found)),
        Shape::List(cases) => cases
            .iter()
            .enumerate()
            .for_each(|(at, case)| rulings(case, &format!("{place}, row {}", at + 1), found)),
        _ => {}
    }
}

fn entries<'a>(item: &'a Item, field: &str) -> &'a [Entry] {
    match item.field(field).map(|field| &field.shape) {
        Some(Shape::Map(entries)) => entries,
        _ => &[],
    }
}

fn is_on(item: &Item, field: &str) -> bool {
    matches!(
        item.field(field),
        Some(Item {
            shape: Shape::Flag(true),
            ..
        })
    )
}

fn prose(item: &Item, field: &str) -> Option<String> {
    item.field(field)?.word().map(text)
}

fn about(item: &Item) -> String {
    prose(item, "about").unwrap_or_default()
}

fn sentences<const N: usize>(parts: [String; N]) -> String {
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
