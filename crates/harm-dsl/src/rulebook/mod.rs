//! A ruleset as a page of Markdown that a player could use.
//!
//! It follows the declarations in the designer's own order and wording, and asks the model what
//! each name in them means. The model is whole, so whatever is parsed here parses.

mod actions;
mod armour;
mod calls;
mod characters;
mod dice;
mod expr;
mod lists;
mod markdown;
mod moves;
mod reactions;
mod sheet;
mod steps;
mod tables;

use rustc_hash::{FxHashMap, FxHashSet};

use self::markdown::{Bullet, Page, capital, series, spoken, text, title};
use crate::{
    declare::{self, Described, Entry, Ruling, RulingPlace},
    duration::spoken_duration,
    model::{Meaning, Model, Name, Origin, Tie},
    source::Span,
    syntax::Word,
    text::fold,
};

const HOW_TO_READ: &str = "Names are in *italics*, and a number that is a setting has the \
    setting’s name after it. Numbers are whole: ÷ rounds down unless it says otherwise, and a track \
    never passes its ends.";
const HOW_TIME_WORKS: &str = "A rule acts by itself, in the order given. A window acts when its \
    time is up, and starts again. If its condition stops holding first, the time so far is lost; \
    one that clears a track runs only while the track has marks.";

struct Book<'a> {
    model: &'a Model,
    ruleset: &'a declare::Ruleset,
    /// Each place where a name means a local of the declaration that it is written in.
    locals: FxHashSet<Span>,
    /// What each name means where it is written. The language's own words are not among them.
    mentions: FxHashMap<Span, Meaning>,
}

struct Chapter {
    heading: &'static str,
    /// A paragraph to go before the body.
    lead: &'static str,
    body: Page,
}

pub(crate) fn write(model: &Model) -> String {
    let book = Book::new(model);
    let mut chapters = book.chapters();
    chapters.retain(|chapter| !chapter.body.is_empty());

    let mut page = Page::default();
    book.front_matter(&chapters, &mut page);
    for chapter in chapters {
        page.heading(2, chapter.heading);
        page.paragraph(chapter.lead);
        page.append(&chapter.body);
    }
    page.finish()
}

impl<'a> Book<'a> {
    fn new(model: &'a Model) -> Self {
        let mut locals = FxHashSet::default();
        let mut mentions = FxHashMap::default();
        for mention in &model.index.mentions {
            mentions.insert(mention.span, mention.meaning);
            if let Meaning::Local(local) = mention.meaning {
                // A move or a rule is told once, and so without the names of any one user.
                let local = &model.index.locals[local];
                if matches!(local.origin, Origin::Given) || !local.is_borrowed_at(mention.depth) {
                    locals.insert(mention.span);
                }
            }
        }
        Self {
            model,
            ruleset: &model.declarations.ruleset,
            locals,
            mentions,
        }
    }

    fn chapters(&self) -> Vec<Chapter> {
        let chapter = |heading, lead, body| Chapter {
            heading,
            lead,
            body,
        };
        let ruleset = self.ruleset;
        let healing_lead = if ruleset.escalation.is_empty() {
            HOW_TIME_WORKS
        } else {
            ""
        };
        vec![
            chapter("The sheet", "", self.sheet()),
            chapter(
                "Shared things",
                "The whole table has just one of each of these, which anyone can read and change.",
                self.shared(),
            ),
            chapter(
                "Values",
                "These are worked out from the sheet.",
                self.values(),
            ),
            chapter("Events", "", self.events()),
            chapter("Armour", "", self.armour()),
            chapter(
                "Escalation",
                HOW_TIME_WORKS,
                self.reactions(&ruleset.escalation),
            ),
            chapter("Healing", healing_lead, self.reactions(&ruleset.healing)),
            chapter("Moves", "", self.moves()),
            chapter("Choices", "", self.choices()),
            chapter("Procedures", "", self.procedures()),
            chapter("Tables", "", self.tables()),
            chapter(
                "Settings",
                "A table may change these before play.",
                self.settings(),
            ),
            chapter(
                "Rulings",
                "What this ruleset decides where the game is silent or unclear.",
                self.rulings(),
            ),
        ]
    }

    fn front_matter(&self, chapters: &[Chapter], page: &mut Page) {
        page.heading(1, &text(&self.ruleset.name.prose()));
        page.paragraph(&about(&self.model.declarations.ruleset));
        if let Some(credit) = &self.ruleset.credit {
            page.paragraph(&text(&credit.prose()));
        }

        let contents = chapters.iter().map(|Chapter { heading, .. }| {
            format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-"))
        });
        page.paragraph(&contents.collect::<Vec<_>>().join(" · "));
        page.paragraph(HOW_TO_READ);
        if self.model.is_between_characters() {
            page.paragraph(characters::HOW_CHARACTERS_WORK);
        }

        page.paragraph(&self.story_time());
    }

    fn story_time(&self) -> String {
        let mut said = vec![];
        let mut untied = vec![];
        for unit in &self.model.story_time {
            let name = spoken(&unit.name);
            match unit.tie {
                Tie::Seconds(each) => {
                    said.push(format!("One {name} takes {}.", spoken_duration(each)))
                }
                Tie::Unsaid | Tie::Untied => untied.push(name),
            }
        }
        if !untied.is_empty() {
            let units = series(untied, "or");
            said.push(format!(
                "Story time passes by the {units}. No unit of it converts to hours or to another."
            ));
        }
        said.join(" ")
    }

    /// Which of the ruleset's names this is, unless a local hides it.
    fn meaning(&self, name: &Word) -> Option<Name> {
        if self.locals.contains(&name.span) {
            return None;
        }
        self.model.name(&name.key)
    }

    fn rulings(&self) -> Page {
        let rulings = self.model.declarations.rulings();
        let bullets: Vec<Bullet> = rulings.iter().map(|ruling| self.ruling(ruling)).collect();
        let mut page = Page::default();
        page.bullets(&bullets);
        page
    }

    fn ruling(&self, ruling: &Ruling) -> Bullet {
        let words = text(&ruling.words);
        Bullet::new(match &ruling.place {
            RulingPlace::Ruleset => words,
            RulingPlace::Setting(name) => {
                let now = match self.model.name(&fold(name)) {
                    Some(Name::Setting(setting)) => self.value_of_setting(setting),
                    _ => String::new(),
                };
                format!("**{}** ({now}): {words}", capital(&spoken(name)))
            }
            RulingPlace::Within(path) => {
                let path: Vec<String> = path.iter().map(|name| spoken(name)).collect();
                format!("**{}:** {words}", capital(&path.join(", ")))
            }
        })
    }
}

/// Starts the section of a page that tells of one declaration.
fn start_entry<T>(page: &mut Page, entry: &Entry<Described<T>>, kind: &str) {
    page.heading(3, &title(entry.name(), kind));
    page.paragraph(&about(&entry.value));
}

/// A declaration's `about`, or nothing.
fn about<T>(declared: &Described<T>) -> String {
    declared.about().as_deref().map(text).unwrap_or_default()
}
