//! A ruleset in words: as a reference page of Markdown, and as a [`handout`] for players.
//!
//! It follows the declarations in the designer's own order and wording, and asks the model what
//! each name in them means. The model is whole, so whatever is parsed here parses.

mod actions;
mod armour;
mod calls;
mod characters;
mod dice;
mod expr;
pub(crate) mod handout;
mod lists;
mod markdown;
mod moves;
mod reactions;
mod sheet;
mod steps;
mod tables;
mod things;
mod trees;
mod values;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use self::markdown::{Bullet, Page, capital, series, spoken, strong, text, title};
use crate::{
    declare::{self, Described, Entry, Ruling, RulingPlace},
    duration::spoken_duration,
    model::{ExprKind, Meaning, Model, Name, Origin, Piece, SetId, Tie, Type},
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

/// Whom the words are for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Voice {
    /// A designer, who wants the name of every setting and roll, and links.
    Reference,
    Players,
}

struct Book<'a> {
    voice: Voice,
    model: &'a Model,
    ruleset: &'a declare::Ruleset,
    /// Each place where a name means a local of the declaration that it is written in.
    locals: FxHashSet<Span>,
    /// What each name means where it is written. The language's own words are not among them.
    mentions: FxHashMap<Span, Meaning>,
    /// For each place where a built-in is called on an option, the set of that option.
    sets_of_calls: FxHashMap<Span, SetId>,
    /// The folded name of each column that rolls dice when it is read.
    rolled_columns: FxHashSet<String>,
    /// The folded name of each value, event and procedure that the reader has been sent to.
    cited: RefCell<FxHashSet<String>>,
}

struct Chapter {
    heading: &'static str,
    /// A paragraph to go before the body.
    lead: &'static str,
    body: Page,
}

pub(crate) fn write(model: &Model) -> String {
    let book = Book::new(model, Voice::Reference);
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
    fn new(model: &'a Model, voice: Voice) -> Self {
        let mut locals = FxHashSet::default();
        let mut mentions = FxHashMap::default();
        for mention in &model.index.mentions {
            mentions.insert(mention.span, mention.meaning);
            if let Meaning::Local(local) = mention.meaning {
                // A reference tells a move or a rule once, and so without the names of any one user.
                let local = &model.index.locals[local];
                if voice == Voice::Players
                    || matches!(local.origin, Origin::Given)
                    || !local.is_borrowed_at(mention.depth)
                {
                    locals.insert(mention.span);
                }
            }
        }

        let columns = model.tables.iter().flat_map(|table| &table.columns);
        let rolled = columns.filter(|column| column.is_rolled);
        Self {
            voice,
            model,
            ruleset: &model.declarations.ruleset,
            locals,
            mentions,
            sets_of_calls: sets_of_calls(model),
            rolled_columns: rolled.map(|column| column.name.key.clone()).collect(),
            cited: RefCell::default(),
        }
    }

    /// Sends the reader to the entry of this name and kind.
    fn link(&self, name: &str, kind: &str) -> String {
        self.cited.borrow_mut().insert(fold(name));
        match self.voice {
            Voice::Reference => markdown::link(name, kind),
            Voice::Players => strong(name),
        }
    }

    /// The type of the local that a name means, if it means one.
    fn type_of_local(&self, name: &Word) -> Option<Type> {
        match self.mentions.get(&name.span)? {
            Meaning::Local(local) => self.model.index.locals[*local].ty,
            _ => None,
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

fn sets_of_calls(model: &Model) -> FxHashMap<Span, SetId> {
    fn gather(piece: Piece<'_>, found: &mut FxHashMap<Span, Option<SetId>>) {
        if let Piece::Expr(expr) = piece
            && let ExprKind::Function(call) = &expr.kind
        {
            // Each use of a move has a copy of the call, and the copies may disagree.
            let set = call.arguments.first().and_then(|own| own.ty.options());
            let known = found.entry(call.name).or_insert(set);
            *known = known.filter(|_| *known == set);
        }
        piece.children(&mut |child| gather(child, found));
    }

    let mut found = FxHashMap::default();
    model.pieces(&mut |piece| gather(piece, &mut found));
    let agreed = found.into_iter();
    agreed.filter_map(|(at, set)| Some((at, set?))).collect()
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
