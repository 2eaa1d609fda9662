//! A ruleset as a handout for players: a blank sheet, and what can happen to it.
//!
//! The reference says what each step is. A handout says what to do, so before a step is put into
//! the same words it is rid of what only a designer needs. Settings become their values (`fold`),
//! working variables become their formulas (`substitute`), and short procedures and choices are told
//! where they are used.
//!
//! Each of those keeps the meaning. Where one could not, nothing is guessed: the step is told by
//! what it may change, and its section is marked as abridged.

mod actions;
mod as_markdown;
mod choices;
mod extras;
mod flow;
mod fold;
mod in_place;
mod lists;
mod locals;
mod moves;
#[allow(missing_docs, reason = "`internals` shares it")]
pub mod page;
mod reactions;
mod scope;
mod sections;
mod sheet;
mod steps;
mod substitute;
mod tables;
mod told;

use rustc_hash::{FxHashMap, FxHashSet};

use self::{
    locals::Locals,
    page::{Chapter, Handout, Prose, Section},
    scope::Scope,
    sections::{ABRIDGED, Kept},
};
use super::{
    Book, Voice, about,
    characters::HOW_CHARACTERS_WORK,
    markdown::{sentences, text},
};
use crate::{
    Ruleset,
    model::{Meaning, SetId},
    text::fold,
};

const HOW_TO_READ: &str = "Marking 0 or less does nothing at all, and a track never passes its \
    ends. Division rounds down unless it says otherwise.";
const WHAT_IS_ABRIDGED: &str = "Some working is left out of this entry. Go by what it says of \
    itself, or see the full rules.";
const HOW_ARMOUR_WORKS: &str = "Where a step calls for armour, take these in order. Harm never \
    goes below 0.";
const HOW_TIME_WORKS: &str = "Each count starts again when it is up, unless it says “once”. If its \
    condition stops holding first, the time so far is lost.";

#[doc(hidden)]
impl Ruleset {
    /// Its rules as a page or two for players. `harm_findings::Handout` shows it.
    pub fn handout(&self) -> Handout {
        let book = Book::new(&self.stages().model, Voice::Players);
        Teller::new(&book).handout()
    }
}

/// Goes through a ruleset's steps, and puts them into players' words.
struct Teller<'a> {
    book: &'a Book<'a>,
    locals: Locals,
    /// In how many places each thing is named.
    uses: FxHashMap<Meaning, usize>,
    scope: Scope,
    /// What a `stop` would skip the rest of.
    whose_steps: &'static str,
    /// How many times something could not be told.
    omissions: usize,
    steps_told: usize,
    /// How many procedures are being told in place of their names.
    procedures_deep: usize,
    moves: Kept,
    choices: Kept,
    /// The tables whose rows have been told as the options of a choice.
    tables_offered: FxHashSet<SetId>,
}

impl<'a> Teller<'a> {
    fn new(book: &'a Book<'a>) -> Self {
        let mut uses = FxHashMap::default();
        for meaning in book.mentions.values() {
            *uses.entry(*meaning).or_default() += 1;
        }
        Self {
            book,
            uses,
            locals: Locals::of(book.model),
            scope: Scope::default(),
            whose_steps: "these steps",
            omissions: 0,
            steps_told: 0,
            procedures_deep: 0,
            moves: Kept::default(),
            choices: Kept::default(),
            tables_offered: FxHashSet::default(),
        }
    }

    fn handout(mut self) -> Handout {
        let book = self.book;
        let ruleset = book.ruleset;
        let sheets = self.sheets();
        let rules = self.rules();

        let mut footnotes = vec![];
        let mut sections = rules.iter().flat_map(|chapter| &chapter.sections);
        if sections.any(|section| section.title.contains(ABRIDGED)) {
            footnotes.push(format!("{ABRIDGED} {WHAT_IS_ABRIDGED}"));
        }
        footnotes.push(HOW_TO_READ.into());
        if book.model.is_between_characters() {
            footnotes.push(HOW_CHARACTERS_WORK.into());
        }
        footnotes.extend(ruleset.credit.as_ref().map(|own| text(&own.prose())));

        Handout {
            title: Prose::read_plain(&text(&ruleset.name.prose())),
            about: Prose::read(&about(&book.model.declarations.ruleset)),
            sheets,
            rules,
            footnotes: footnotes.iter().map(|own| Prose::read(own)).collect(),
        }
    }

    fn sheets(&mut self) -> Vec<Chapter> {
        let ruleset = self.book.ruleset;
        let own = ruleset.stats.iter().chain(ruleset.tracks.iter());
        let own = own.filter_map(|entry| self.on_sheet(entry)).collect();
        let shared = ruleset.shared.iter();
        let shared = shared.filter_map(|entry| self.on_sheet(entry)).collect();
        chapters([
            ("Your sheet", String::new(), own),
            ("Shared by the whole table", String::new(), shared),
        ])
    }

    fn rules(mut self) -> Vec<Chapter> {
        let book = self.book;
        let ruleset = book.ruleset;
        let out_of_play = self.out_of_play();
        let events = ruleset.events.iter().map(|own| self.event(own)).collect();

        let is_used = |name: &str| {
            let mut all = book.model.armour.iter();
            all.any(|own| own.is_used && own.name.key == fold(name))
        };
        let armour = ruleset.armour.iter().filter(|own| is_used(own.name()));
        let armour = armour.filter_map(|own| self.armour(own)).collect();

        let lists = ruleset.tracks.iter().chain(ruleset.shared.iter());
        let mut follows: Vec<Section> = lists.filter_map(|own| self.ladder(own)).collect();
        let reactions = || ruleset.escalation.iter().chain(ruleset.healing.iter());
        follows.extend(reactions().filter_map(|own| self.rule(own)));
        let windows: Vec<Section> = reactions().filter_map(|own| self.window(own)).collect();

        let (values, procedures, tables) = self.all_that_is_cited();
        let moves = self
            .moves
            .in_order(ruleset.moves.iter().map(|own| own.name()));
        let choices = self
            .choices
            .in_order(ruleset.choices.iter().map(|own| own.name()));
        chapters([
            ("Worked out from the sheet", String::new(), values),
            ("What can happen", out_of_play, events),
            ("Armour", HOW_ARMOUR_WORKS.into(), armour),
            ("Moves", String::new(), moves),
            ("Choices", String::new(), choices),
            ("What follows", String::new(), follows),
            (
                "As time passes",
                sentences([HOW_TIME_WORKS.into(), book.story_time()]),
                windows,
            ),
            ("Steps used above", String::new(), procedures),
            ("Tables", String::new(), tables),
        ])
    }

    /// The values, the procedures and the tables that players need. Telling one can send them to another.
    fn all_that_is_cited(&mut self) -> (Vec<Section>, Vec<Section>, Vec<Section>) {
        let ruleset = self.book.ruleset;
        let mut values: Vec<Option<Section>> = ruleset.values.iter().map(|_| None).collect();
        let mut procedures: Vec<Option<Section>> =
            ruleset.procedures.iter().map(|_| None).collect();
        let mut tables = vec![];
        let mut cited = None;
        while cited != Some(self.book.cited.borrow().len()) {
            cited = Some(self.book.cited.borrow().len());
            for (entry, section) in ruleset.procedures.iter().zip(&mut procedures) {
                if section.is_none() && self.book.cited.borrow().contains(&fold(entry.name())) {
                    *section = Some(self.procedure(entry));
                }
            }
            for (entry, section) in ruleset.values.iter().zip(&mut values) {
                if section.is_none() && self.is_needed(entry) {
                    *section = Some(self.value(entry));
                }
            }
            tables = ruleset
                .tables
                .iter()
                .filter_map(|own| self.table(own))
                .collect();
        }
        let told = |all: Vec<Option<Section>>| all.into_iter().flatten().collect();
        (told(values), told(procedures), tables)
    }
}

/// Those that have anything in them.
fn chapters<const N: usize>(all: [(&'static str, String, Vec<Section>); N]) -> Vec<Chapter> {
    let filled = all
        .into_iter()
        .filter(|(_, _, sections)| !sections.is_empty());
    let chapters = filled.map(|(heading, lead, sections)| Chapter {
        heading,
        lead: Prose::read(&lead),
        sections,
    });
    chapters.collect()
}
