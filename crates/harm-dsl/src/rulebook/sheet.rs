//! The stats and tracks, and what any value can hold.

use super::{
    Book, about,
    expr::{Reach, THIS_MEMBER},
    markdown::{Page, sentences, series, term, text, title},
    tables::{Grid, names_of_rows},
};
use crate::{
    declare::{
        Columns, Counts, Described, Entry, Field, Formula, OnSheet, Options, Section, Spec,
        TypeName,
    },
    model::Floor,
    text::fold,
};

/// The stats or tracks in a section, without its lists.
fn fields_in(
    section: &Section<OnSheet>,
) -> impl Iterator<Item = (&Entry<Described<OnSheet>>, &Field)> {
    section.iter().filter_map(|entry| match &entry.value.value {
        OnSheet::Field(field) => Some((entry, &**field)),
        OnSheet::List(_) => None,
    })
}

impl Book<'_> {
    pub(super) fn sheet(&self) -> Page {
        let stats = &self.ruleset.stats;
        let tracks = &self.ruleset.tracks;
        let mut page = Page::default();
        self.fields(&mut page, "Stat", stats);
        self.fields(&mut page, "Track", tracks);

        for (entry, field) in fields_in(stats).chain(fields_in(tracks)) {
            self.family(&mut page, entry.name(), field);
        }
        self.lists(&mut page, tracks);
        page
    }

    pub(super) fn shared(&self) -> Page {
        let shared = &self.ruleset.shared;
        let mut page = Page::default();
        self.fields(&mut page, "Shared", shared);
        for (entry, field) in fields_in(shared) {
            self.family(&mut page, entry.name(), field);
        }
        self.lists(&mut page, shared);
        page
    }

    fn lists(&self, page: &mut Page, section: &Section<OnSheet>) {
        for entry in section.iter() {
            if let OnSheet::List(list) = &entry.value.value {
                self.list(page, entry, list);
            }
        }
    }

    fn fields(&self, page: &mut Page, head: &str, section: &Section<OnSheet>) {
        let rows = fields_in(section).map(|(entry, field)| {
            let start = match field.counts() {
                Counts::Down if field.spec.default.is_none() => "full".into(),
                _ => self.start(&field.spec),
            };
            let notes = sentences([about(&entry.value), self.marking(field), labels(field)]);
            vec![term(entry.name()), self.holds_for_each(field), start, notes]
        });
        page.table(&[head, "Holds", "Starts at", "Notes"], rows);
    }

    /// A table of a family's members, if they have more to them than their names.
    fn family(&self, page: &mut Page, name: &str, field: &Field) {
        let Some(members) = &field.family.members else {
            return;
        };
        let rows = members.filled();
        if rows.iter().all(|row| row.value.is_blank()) {
            return;
        }
        page.heading(3, &title(name, "family"));
        let columns = field.family.columns.as_deref().map(Columns::Named);
        self.grid(page, &Grid::of_names("Member", rows, columns));
    }

    fn holds_for_each(&self, field: &Field) -> String {
        let holds = self.holds(&field.spec, Floor::Zero);
        let members = match (&field.family.members, &field.family.for_each) {
            (Some(members), _) => series(names_of_rows(members), "and"),
            (None, Some(owner)) => term(&owner.0.text),
            (None, None) => return holds,
        };
        format!("{holds}, for each of {members}")
    }

    /// What a stat, a track, a field or a parameter can be.
    pub(super) fn holds(&self, spec: &Spec, floor: Floor) -> String {
        match &spec.ty {
            TypeName::Number => self.range(spec, floor).unwrap_or("any number".into()),
            // That time is not negative goes without saying.
            TypeName::Duration => self
                .range(spec, Floor::Open)
                .unwrap_or("a length of time".into()),
            TypeName::Flag => "yes or no".into(),
            TypeName::Text => "any words".into(),
            TypeName::Character => "a character".into(),
            TypeName::Time => "clock time or story time".into(),
            TypeName::Dice => "dice".into(),
            TypeName::OneOf(options) => series(self.options(options), "or"),
            TypeName::SeveralOf(options) => {
                format!("any of {}", series(self.options(options), "and"))
            }
            TypeName::Entry(list) => format!("an entry of {}", term(&list.0.text)),
        }
    }

    /// `None` if both ends are open.
    pub(super) fn range(&self, spec: &Spec, floor: Floor) -> Option<String> {
        let end = |end: &Formula| (!end.is_unlimited()).then(|| self.formula(end, Reach::Sum));
        let min = match (&spec.min, floor) {
            (Some(min), _) => end(min),
            (None, Floor::Zero) => Some("0".into()),
            (None, Floor::Open) => None,
        };
        match (min, spec.max.as_ref().and_then(end)) {
            (Some(min), Some(max)) => Some(format!("{min} to {max}")),
            (Some(min), None) => Some(format!("{min} or more")),
            (None, Some(max)) => Some(format!("up to {max}")),
            (None, None) => None,
        }
    }

    pub(super) fn options(&self, options: &Options) -> Vec<String> {
        match options {
            Options::Listed(names) => names.iter().map(|name| term(&name.0.text)).collect(),
            Options::Borrowed(owner) => {
                let owner = owner.word();
                let set = self
                    .model
                    .sets
                    .iter()
                    .find(|set| fold(&set.name) == owner.key);
                set.iter().flat_map(|set| set.names()).map(term).collect()
            }
        }
    }

    /// A cell or a default, of the type that `spec` declares.
    pub(super) fn cell(&self, spec: &Spec, cell: &Formula) -> String {
        match (&spec.ty, cell.words()) {
            (TypeName::Text, Some(words)) => text(&words.text),
            _ => self.formula(cell, Reach::Clause),
        }
    }

    /// What something is unless it is given.
    pub(super) fn start(&self, spec: &Spec) -> String {
        if let Some(default) = &spec.default {
            return self.cell(spec, default);
        }
        match &spec.ty {
            TypeName::Flag => "no".into(),
            TypeName::Character => "nobody".into(),
            TypeName::OneOf(options) => {
                self.options(options).into_iter().next().unwrap_or_default()
            }
            TypeName::Text
            | TypeName::SeveralOf(_)
            | TypeName::Duration
            | TypeName::Time
            | TypeName::Dice => "none".into(),
            TypeName::Number | TypeName::Entry(_) => {
                let min = self.formula_if_any(&spec.min, Reach::Sum);
                let min = min.and_then(|min| min.parse::<i64>().ok());
                min.unwrap_or(0).max(0).to_string()
            }
        }
    }

    /// Who has a track, and what a mark does to it.
    pub(super) fn marking(&self, field: &Field) -> String {
        let track = field.track.as_ref();
        let mut notes = vec![];
        if let Some(condition) = self.formula_if_any(&field.only_if, Reach::Clause) {
            let which = if condition.contains(&term("this")) {
                "each (*this*)"
            } else if condition.contains(THIS_MEMBER) {
                "each"
            } else {
                "it"
            };
            notes.push(format!("A character has {which} only if {condition}."));
        }
        if let Some(total) = field.max_total() {
            notes.push(format!(
                "They share one row of boxes, whose length is {}. Where there is no room, each \
                 pushes out those listed before it.",
                self.formula(total, Reach::Clause)
            ));
        }
        if field.counts() == Counts::Down {
            notes.push("Marks lower it.".into());
        }
        if let Some(formula) = track.and_then(|track| track.marking.as_ref()) {
            let value = self.formula(formula, Reach::Clause);
            notes.push(format!("Marking it by an *amount* sets it to {value}."));
        }
        if let Some(next) = self.formula_if_any(&field.overflow, Reach::Clause) {
            notes.push(format!("What does not fit is marked on {next}."));
        }
        sentences(notes)
    }
}

pub(super) fn labels(field: &Field) -> String {
    let Some(labels) = field.track.as_ref().and_then(|own| own.labels.as_deref()) else {
        return String::new();
    };
    let boxes = (1..).zip(labels);
    let boxes = boxes.map(|(number, label)| format!("{} ({number})", text(&label.text)));
    format!("Its boxes are {}.", series(boxes, "and"))
}
