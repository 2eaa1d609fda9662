//! Putting a section together, and keeping those of moves and choices until their chapter.

use super::{
    Teller,
    page::{Block, Prose, Section},
    scope::{Moment, Scope},
};
use crate::{
    rulebook::markdown::{capital, spoken},
    text::fold,
};

/// Follows the title of a section that leaves some working out.
pub(super) const ABRIDGED: &str = "†";

pub(super) fn title(name: &str) -> String {
    Prose::read_plain(&capital(&spoken(name)))
}

/// The sections of the moves, or of the choices, that have been met so far.
#[derive(Default)]
pub(super) struct Kept(Vec<Version>);

/// A move sees the names of the place that makes it, and so may read differently in two places.
struct Version {
    key: String,
    number: usize,
    section: Section,
}

impl Version {
    fn suffix(&self) -> String {
        match self.number {
            1 => String::new(),
            number => format!(" ({number})"),
        }
    }
}

impl Kept {
    /// Keeps a section unless it has one just like it, and gives what to call it.
    pub fn keep(&mut self, name: &str, section: Section) -> String {
        let key = fold(name);
        let versions = || self.0.iter().filter(|own| own.key == key);
        if let Some(same) = versions().find(|own| own.section == section) {
            return format!("{name}{}", same.suffix());
        }
        let version = Version {
            number: versions().count() + 1,
            key,
            section,
        };
        let called = format!("{name}{}", version.suffix());
        self.0.push(version);
        called
    }

    /// All of them, in the order of these names.
    pub fn in_order<'n>(mut self, names: impl Iterator<Item = &'n str>) -> Vec<Section> {
        let keys: Vec<String> = names.map(fold).collect();
        self.0
            .sort_by_key(|own| keys.iter().position(|key| *key == own.key));
        let sections = self.0.into_iter().map(|mut own| {
            own.section.title += &own.suffix();
            own.section
        });
        sections.collect()
    }
}

/// How far the teller had come, so that an attempt can be given up.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub omissions: usize,
    now: Moment,
    moves: usize,
    choices: usize,
}

impl Teller<'_> {
    /// A section that sees the names in scope. `tell` gives its lead and its blocks.
    pub(super) fn section(
        &mut self,
        name: &str,
        tell: impl FnOnce(&mut Self) -> (String, Vec<Block>),
    ) -> Section {
        let omissions = self.omissions;
        let (lead, mut blocks) = tell(self);
        let mut title = title(name);
        if self.omissions > omissions {
            title += ABRIDGED;
        }

        let mut lead = Prose::read(&lead);
        blocks.retain(|block| !is_empty(block));
        // One step needs no list.
        if let Some(Block::Steps(steps)) = blocks.first_mut()
            && steps.len() == 1
            && let Some(only) = steps.pop()
        {
            lead = lead.and(only.words);
            *steps = only.under;
            blocks.retain(|block| !is_empty(block));
        }
        Section {
            title,
            lead,
            blocks,
        }
    }

    /// A section that starts with nothing in scope.
    pub(super) fn fresh_section(
        &mut self,
        name: &str,
        tell: impl FnOnce(&mut Self) -> (String, Vec<Block>),
    ) -> Section {
        self.scope = Scope::default();
        let section = self.section(name, tell);
        self.scope = Scope::default();
        section
    }

    pub(super) fn progress(&self) -> Progress {
        Progress {
            omissions: self.omissions,
            now: self.scope.now,
            moves: self.moves.0.len(),
            choices: self.choices.0.len(),
        }
    }

    pub(super) fn go_back_to(&mut self, progress: Progress) {
        self.omissions = progress.omissions;
        self.scope.now = progress.now;
        self.moves.0.truncate(progress.moves);
        self.choices.0.truncate(progress.choices);
    }
}

impl Section {
    pub(super) fn add_aside(&mut self, words: &str) {
        if !words.is_empty() {
            self.blocks.push(Block::Aside(Prose::read(words)));
        }
    }
}

fn is_empty(block: &Block) -> bool {
    match block {
        Block::Paragraph(words) | Block::Aside(words) => words.is_empty(),
        Block::Steps(items) => items.is_empty(),
        Block::Results(results) => results.is_empty(),
        Block::Table(table) => table.rows.is_empty(),
    }
}
