//! The sheet, its values, the tables and the settings.

use super::{
    Book, about, entries,
    expr::{Reach, value},
    markdown::{Bullet, Page, capital, series, spoken, term, text, title},
    sentences,
};
use crate::{
    ir::{Setting, Type},
    ron::{Entry, Item, Shape},
    text::fold,
};

impl Book<'_> {
    pub(super) fn sheet(&self, page: &mut Page) {
        let (lists, tracks): (Vec<&Entry>, Vec<&Entry>) = self
            .section("tracks")
            .iter()
            .partition(|track| track.value.is("List") || track.value.is("Slots"));
        let stats: Vec<&Entry> = self.section("stats").iter().collect();
        for (head, fields) in [("Stat", &stats), ("Track", &tracks)] {
            let row = |field: &&Entry| {
                let item = &field.value;
                vec![
                    term(field.name()),
                    self.holds_each(item),
                    self.start(item),
                    sentences([about(item), self.marking(item)]),
                ]
            };
            page.table(
                &[head, "Holds", "Starts at", "Notes"],
                &fields.iter().map(row).collect::<Vec<_>>(),
            );
        }
        for family in stats.iter().chain(&tracks) {
            let rows = entries(&family.value, "members");
            if rows.iter().any(|row| !row.value.fields().is_empty()) {
                page.heading(3, &title(family.name(), "family"));
                self.rows(page, &family.value, rows, "Member");
            }
        }
        lists.into_iter().for_each(|list| self.list(page, list));
    }

    /// What a stat, track, field or parameter can be.
    pub(super) fn holds(&self, spec: &Item, from_zero: bool) -> String {
        let options = |last: &str| series(self.options(spec), last);
        match spec
            .kind()
            .map(|kind| fold(&kind.text))
            .unwrap_or_default()
            .as_str()
        {
            "flag" => "yes or no".into(),
            "text" => "any words".into(),
            "oneof" => options("or"),
            "severalof" => format!("any of {}", options("and")),
            "entry" => format!(
                "an entry of {}",
                term(
                    argument(spec, "of")
                        .and_then(Item::word)
                        .unwrap_or_default()
                )
            ),
            kind => {
                let end = |end: &Item| (!end.is("Unlimited")).then(|| self.item(end, Reach::Sum));
                let is_time = kind == "duration";
                let min = spec
                    .field("min")
                    .map_or((from_zero && !is_time).then(|| "0".into()), end);
                match (min, spec.field("max").and_then(end)) {
                    (Some(min), Some(max)) => format!("{min} to {max}"),
                    (Some(min), None) => format!("{min} or more"),
                    (None, Some(max)) => format!("up to {max}"),
                    (None, None) => if is_time {
                        "a length of time"
                    } else {
                        "any number"
                    }
                    .into(),
                }
            }
        }
    }

    fn options(&self, spec: &Item) -> Vec<String> {
        let Some(options) = argument(spec, "options") else {
            return vec![];
        };
        match options.word().and_then(|name| {
            self.program
                .sets
                .iter()
                .find(|set| fold(&set.name) == fold(name))
        }) {
            Some(set) => set.names().map(term).collect(),
            None => names(options),
        }
    }

    fn holds_each(&self, item: &Item) -> String {
        let members = item
            .field("members")
            .map(|members| series(names(members), "and"));
        match members.or_else(|| item.field("for_each").and_then(Item::word).map(term)) {
            Some(members) => format!("{}, for each of {members}", self.holds(item, true)),
            None => self.holds(item, true),
        }
    }

    /// A cell or a default of the type that `spec` declares.
    pub(super) fn cell(&self, spec: &Item, cell: &Item) -> String {
        match cell.word() {
            Some(words) if spec.is("Text") => text(words),
            _ => self.item(cell, Reach::Clause),
        }
    }

    fn start(&self, spec: &Item) -> String {
        match spec.field("default").or(spec.field("start")) {
            Some(start) => self.cell(spec, start),
            None if spec.is("Flag") => "no".into(),
            None if spec.is("OneOf") => self.options(spec).into_iter().next().unwrap_or_default(),
            None if spec.is("Text") || spec.is("SeveralOf") || spec.is("Duration") => "none".into(),
            None if counts_down(spec) => "full".into(),
            None => self
                .field(spec, "min", Reach::Sum)
                .filter(|min| min.parse().is_ok_and(|min: i64| min > 0))
                .unwrap_or("0".into()),
        }
    }

    fn marking(&self, track: &Item) -> String {
        let labels = track
            .field("labels")
            .map(|labels| labels.each().iter().filter_map(Item::word).enumerate());
        let labels = labels.map(|labels| {
            series(
                labels.map(|(at, label)| format!("{} ({})", text(label), at + 1)),
                "and",
            )
        });
        sentences(
            [
                counts_down(track).then(|| "Marks lower it.".into()),
                self.field(track, "marking", Reach::Clause)
                    .map(|to| format!("Marking it by an *amount* sets it to {to}.")),
                self.field(track, "overflow", Reach::Clause)
                    .map(|next| format!("What does not fit is marked on {next}.")),
                labels.map(|labels| format!("Its boxes are {labels}.")),
            ]
            .map(Option::unwrap_or_default),
        )
    }

    fn list(&self, page: &mut Page, list: &Entry) {
        let item = &list.value;
        self.start_entry(page, list, if item.is("Slots") { "slots" } else { "list" });
        let mut parts = vec![format!(
            "its {}",
            term(
                item.field("named_by")
                    .and_then(Item::word)
                    .unwrap_or("name")
            )
        )];
        parts.extend(item.is("Slots").then(|| "a *level*".into()));
        let fields = entries(item, "fields");
        parts.extend((!fields.is_empty()).then(|| "what follows".into()));
        page.paragraph(&format!(
            "It starts empty. Each entry has {}.",
            series(parts, "and")
        ));
        let row = |field: &Entry| {
            vec![
                term(field.name()),
                self.holds(&field.value, true),
                self.start(&field.value),
                about(&field.value),
            ]
        };
        page.table(
            &["Field", "Holds", "Unless given", "Notes"],
            &fields.iter().map(row).collect::<Vec<_>>(),
        );
        if item.is("Slots") {
            self.ladder(page, item);
        }
    }

    fn ladder(&self, page: &mut Page, item: &Item) {
        let room = |level: &Entry| {
            let slots = if level.value.is("Unlimited") {
                "any number".into()
            } else {
                self.item(&level.value, Reach::Clause)
            };
            vec![
                if level.name().parse::<i64>().is_ok() {
                    level.name().into()
                } else {
                    term(level.name())
                },
                slots,
            ]
        };
        page.table(
            &["Level", "Slots"],
            &entries(item, "slots").iter().map(room).collect::<Vec<_>>(),
        );
        page.paragraph(match item.field("when_full") {
            Some(full) if full.is("PastTheTop") => "If its level is full, a new entry goes past the top.",
            _ => "If its level is full, a new entry moves up to the next level with room, or else goes past the top.",
        });
        if let Some(cases) = item.field("repeated") {
            page.paragraph(
                "If its name is there already, the first row that fits gives the old entry’s level. \
                 If none fits, the higher level stands.",
            );
            let level = |level: Option<&Item>| match level {
                None => "any".into(),
                Some(level) if level.is("Unchanged") => "unchanged".into(),
                Some(level) if level.is("PastTheTop") => "past the top".into(),
                Some(levels) => series(
                    levels
                        .each()
                        .iter()
                        .map(|level| self.item(level, Reach::Sum)),
                    "or",
                ),
            };
            let row = |case: &Item| {
                let test = self.field(case, "if", Reach::Clause).unwrap_or_default();
                vec![
                    level(case.field("old")),
                    level(case.field("new")),
                    test,
                    level(case.field("becomes")),
                    about(case),
                ]
            };
            page.table(
                &["Old", "New", "If", "Becomes", "Notes"],
                &cases.each().iter().map(row).collect::<Vec<_>>(),
            );
        }
        let after = [
            ("on_moving_up", "When a repeat raises an entry (*old*)"),
            ("past_the_top", "Past the top, in place of the entry"),
        ];
        let bullet = |(field, head): (&str, &str)| {
            Some(Bullet::leading(head.into(), self.steps(item.field(field)?)))
        };
        page.bullets(&after.into_iter().filter_map(bullet).collect::<Vec<_>>());
    }

    pub(super) fn values(&self, page: &mut Page) {
        let row = |value: &Entry| {
            let item = &value.value;
            self.begin(item);
            let takes: Vec<String> = entries(item, "takes")
                .iter()
                .map(|parameter| term(parameter.name()))
                .collect();
            let takes = if takes.is_empty() {
                String::new()
            } else {
                format!(" for {}", takes.join(" with "))
            };
            vec![
                term(value.name()) + &takes,
                self.item(item.field("is").unwrap_or(item), Reach::Clause),
                about(item),
            ]
        };
        page.table(
            &["Value", "Is", "Notes"],
            &self.section("values").iter().map(row).collect::<Vec<_>>(),
        );
    }

    pub(super) fn tables(&self, page: &mut Page) {
        for table in self.section("tables") {
            let item = &table.value;
            self.start_entry(page, table, "table");
            let rows = item.field("rows").or(item.field("ranges")).unwrap_or(item);
            match &rows.shape {
                Shape::Map(rows) => self.rows(page, item, rows, "For"),
                _ => page.paragraph(&format!("In order: {}.", series(names(rows), "and"))),
            }
        }
    }

    fn rows(&self, page: &mut Page, table: &Item, rows: &[Entry], head: &str) {
        let columns = entries(table, "columns");
        let heads = columns.iter().map(|column| capital(&spoken(column.name())));
        let heads: Vec<String> = [head.into(), "Gives".into()]
            .into_iter()
            .chain(heads)
            .chain(["Also called".into(), "Notes".into()])
            .collect();
        let row = |row: &Entry| {
            let cell = |column: &Entry| {
                let own = row
                    .value
                    .fields()
                    .iter()
                    .find(|cell| cell.folded() == column.folded());
                own.map_or_else(
                    || self.start(&column.value),
                    |cell| self.cell(&column.value, &cell.value),
                )
            };
            let name = if table.field("ranges").is_some() {
                self.band(&row.key)
            } else {
                term(row.name())
            };
            let gives = table
                .field("gives")
                .map(|spec| self.cell(spec, &row.value))
                .unwrap_or_default();
            let also = row
                .value
                .field("also")
                .map(|also| series(names(also), "or"));
            let ends = [also.unwrap_or_default(), about(&row.value)];
            [name, gives]
                .into_iter()
                .chain(columns.iter().map(cell))
                .chain(ends)
                .collect()
        };
        page.table(&heads, &rows.iter().map(row).collect::<Vec<_>>());
        let note = |column: &Entry| {
            let about = about(&column.value);
            (!about.is_empty()).then(|| Bullet::new(format!("{}: {about}", term(column.name()))))
        };
        page.bullets(&columns.iter().filter_map(note).collect::<Vec<_>>());
    }

    pub(super) fn settings(&self, page: &mut Page) {
        let row = |setting: &Setting| {
            let now = value(&self.program.decode(setting.ty, setting.value, &|_| None));
            let other = match setting.ty {
                Type::Option(set) => format!(
                    "It can be {}.",
                    series(self.program.sets[set].names().map(term), "or")
                ),
                _ => String::new(),
            };
            let notes = [
                setting
                    .about
                    .as_deref()
                    .or(setting.ruling.as_deref())
                    .map(text)
                    .unwrap_or_default(),
                other,
            ];
            // In the spelling that a scenario needs to change it.
            vec![format!("`{}`", setting.name), now, sentences(notes)]
        };
        page.table(
            &["Setting", "Value", "Notes"],
            &self.program.settings.iter().map(row).collect::<Vec<_>>(),
        );
    }
}

fn counts_down(track: &Item) -> bool {
    track.field("counts").is_some_and(|way| way.is("Down"))
}

/// The value in `Kind(value)`, or in `Kind(field: value)`.
fn argument<'a>(spec: &'a Item, field: &str) -> Option<&'a Item> {
    if let Shape::Wrapped(_, inner) = &spec.shape {
        Some(inner)
    } else {
        spec.field(field)
    }
}

/// The names in a list, or those of some rows.
fn names(item: &Item) -> Vec<String> {
    match &item.shape {
        Shape::Map(rows) => rows.iter().map(|row| term(row.name())).collect(),
        _ => item
            .each()
            .iter()
            .filter_map(Item::word)
            .map(term)
            .collect(),
    }
}
