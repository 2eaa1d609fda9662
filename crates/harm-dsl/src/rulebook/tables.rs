//! The values, the tables and the settings.

use super::{
    Book, about,
    expr::Reach,
    markdown::{Bullet, Page, capital, sentences, series, spoken, term, text},
    start_entry,
};
use crate::{
    declare::{Column, Columns, Described, Entry, Keys, Row, RowEntry, Rows},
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

    fn named_columns(&self) -> &'a [Entry<Described<Column>>] {
        match self.columns {
            Some(Columns::Named(columns)) => columns,
            Some(Columns::Gives(_)) | None => &[],
        }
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

impl Book<'_> {
    pub(super) fn values(&self) -> Page {
        let rows = self.ruleset.values.iter().map(|entry| {
            let takes: Vec<String> = entry
                .value
                .takes()
                .iter()
                .map(|own| term(own.name()))
                .collect();
            let mut name = term(entry.name());
            if !takes.is_empty() {
                name += &format!(" for {}", takes.join(" with "));
            }
            vec![
                name,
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
            let table = &entry.value;
            let columns = table.columns(table.head).ok().flatten();
            match table.keys(table.head) {
                Ok(Keys::Names(rows)) if rows.filled().is_empty() => {
                    page.paragraph(&format!(
                        "In order: {}.",
                        series(names_of_rows(rows), "and")
                    ));
                }
                Ok(Keys::Names(rows)) => {
                    self.grid(&mut page, &Grid::of_names("For", rows.filled(), columns))
                }
                Ok(Keys::Ranges(rows)) => self.grid(&mut page, &Grid::of_ranges(rows, columns)),
                Ok(Keys::RangesForEach(_, groups)) => {
                    for group in groups {
                        page.paragraph(&format!("For {}:", term(&group.key.text.text)));
                        let rows = group.value.rows().unwrap_or_default();
                        self.grid(&mut page, &Grid::of_ranges(rows, columns));
                    }
                }
                Err(_) => {}
            }
        }
        page
    }

    pub(super) fn grid(&self, page: &mut Page, grid: &Grid<'_>) {
        let columns = grid.named_columns();
        let mut heads = vec![grid.head.into(), "Gives".into()];
        heads.extend(columns.iter().map(|column| capital(&spoken(column.name()))));
        heads.extend(["Also called".into(), "Notes".into()]);
        page.table(&heads, grid.rows.iter().map(|row| self.row(grid, row)));

        let mut notes = vec![];
        for column in columns {
            let about = about(&column.value);
            if !about.is_empty() {
                notes.push(Bullet::new(format!("{}: {about}", term(column.name()))));
            }
        }
        page.bullets(&notes);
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
