//! The values, the tables and the settings.

use super::{
    Book, about,
    expr::Reach,
    markdown::{Bullet, Page, capital, sentences, series, spoken, term, text},
    start_entry,
};
use crate::{
    declare::{Column, Columns, Described, Entry, Keys, Parameter, Row, RowEntry, Rows, Table},
    model::Type,
};

/// The rows of a table or of a family, with their columns.
pub(super) struct Grid<'a> {
    /// What stands over the rows' keys.
    head: &'static str,
    rows: &'a [RowEntry],
    are_ranges: bool,
    columns: Option<Columns<'a>>,
}

impl<'a> Grid<'a> {
    pub fn of_names(
        head: &'static str,
        rows: &'a [RowEntry],
        columns: Option<Columns<'a>>,
    ) -> Self {
        Self {
            head,
            rows,
            are_ranges: false,
            columns,
        }
    }

    fn of_ranges(rows: &'a [RowEntry], columns: Option<Columns<'a>>) -> Self {
        Self {
            are_ranges: true,
            ..Self::of_names("For", rows, columns)
        }
    }

    pub fn heads(&self) -> Vec<String> {
        let columns = self.named_columns().iter();
        let mut heads = vec![self.head.into(), "Gives".into()];
        heads.extend(columns.map(|column| capital(&spoken(column.name()))));
        heads.extend(["Also called".into(), "Notes".into()]);
        heads
    }

    /// What its columns say of themselves.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![];
        for column in self.named_columns() {
            let about = about(&column.value);
            if !about.is_empty() {
                notes.push(format!("{}: {about}", term(column.name())));
            }
        }
        notes
    }

    fn named_columns(&self) -> &'a [Entry<Described<Column>>] {
        match self.columns {
            Some(Columns::Named(columns)) => columns,
            Some(Columns::Gives(_)) | None => &[],
        }
    }
}

/// A table's rows, or each group of them, with any words that go before.
pub(super) fn grids(table: &Described<Table>) -> Vec<(String, Grid<'_>)> {
    let columns = table.columns(table.head).ok().flatten();
    match table.keys(table.head) {
        Ok(Keys::Names(rows)) => {
            vec![(String::new(), Grid::of_names("For", rows.filled(), columns))]
        }
        Ok(Keys::Ranges(rows)) => vec![(String::new(), Grid::of_ranges(rows, columns))],
        Ok(Keys::RangesForEach(_, groups)) => {
            let grids = groups.iter().map(|group| {
                let lead = format!("For {}:", term(&group.key.text.text));
                let rows = group.value.rows().unwrap_or_default();
                (lead, Grid::of_ranges(rows, columns))
            });
            grids.collect()
        }
        Err(_) => vec![],
    }
}

pub(super) fn names_of_rows(rows: &Rows) -> Vec<String> {
    match rows {
        Rows::Names(names) => names.iter().map(|name| term(&name.0.text)).collect(),
        _ => rows
            .filled()
            .iter()
            .map(|row| term(&row.key.text.text))
            .collect(),
    }
}

/// What a value takes, to follow its name.
pub(super) fn for_any(takes: &[Entry<Described<Parameter>>]) -> String {
    if takes.is_empty() {
        return String::new();
    }
    let names = takes.iter().map(|own| term(own.name()));
    format!(" for any {}", series(names, "and"))
}

impl Book<'_> {
    pub(super) fn values(&self) -> Page {
        let rows = self.ruleset.values.iter().map(|entry| {
            vec![
                term(entry.name()) + &for_any(entry.value.takes()),
                self.formula(entry.value.formula(), Reach::Clause),
                about(&entry.value),
            ]
        });
        let mut page = Page::default();
        page.table(&["Value", "Is", "Notes"], rows);
        page
    }

    pub(super) fn tables(&self) -> Page {
        let mut page = Page::default();
        for entry in self.ruleset.tables.iter() {
            start_entry(&mut page, entry, "table");
            if let Ok(Keys::Names(rows)) = entry.value.keys(entry.value.head)
                && rows.filled().is_empty()
            {
                let names = series(names_of_rows(rows), "and");
                page.paragraph(&format!("In order: {names}."));
                continue;
            }
            for (lead, grid) in grids(&entry.value) {
                page.paragraph(&lead);
                self.grid(&mut page, &grid);
            }
        }
        page
    }

    pub(super) fn grid(&self, page: &mut Page, grid: &Grid<'_>) {
        page.table(&grid.heads(), self.rows(grid));
        let notes: Vec<Bullet> = grid.notes().into_iter().map(Bullet::new).collect();
        page.bullets(&notes);
    }

    pub(super) fn rows(&self, grid: &Grid<'_>) -> Vec<Vec<String>> {
        grid.rows.iter().map(|row| self.row(grid, row)).collect()
    }

    fn row(&self, grid: &Grid<'_>, entry: &RowEntry) -> Vec<String> {
        let row = &entry.value.value;
        let key = if grid.are_ranges {
            self.band(&entry.key)
        } else {
            term(&entry.key.text.text)
        };
        let gives = match (grid.columns, row) {
            (Some(Columns::Gives(column)), Row::Value(value)) => self.cell(&column.spec, value),
            _ => String::new(),
        };

        let mut cells = vec![key, gives];
        for column in grid.named_columns() {
            let spec = &column.value.spec;
            cells.push(match row.cell(column.name()) {
                Some(cell) => self.cell(spec, cell),
                None => self.start(spec),
            });
        }
        cells.push(match row.aliases() {
            [] => String::new(),
            aliases => series(aliases.iter().map(|alias| term(&alias.0.text)), "or"),
        });
        cells.push(about(&entry.value));
        cells
    }

    pub(super) fn settings(&self) -> Page {
        let rows = self.model.settings.iter_enumerated().map(|(id, setting)| {
            let purpose = setting.about.as_ref().or(setting.ruling.as_ref());
            let mut notes = Vec::from_iter(purpose.map(|words| text(words)));
            if let Type::Option(set) = setting.ty {
                let options = self.model.sets[set].names().map(term);
                notes.push(format!("It can be {}.", series(options, "or")));
            }
            // Its name is in the spelling that a scenario needs to change it.
            vec![
                format!("`{}`", setting.name),
                self.value_of_setting(id),
                sentences(notes),
            ]
        });
        let mut page = Page::default();
        page.table(&["Setting", "Value", "Notes"], rows);
        page
    }
}
