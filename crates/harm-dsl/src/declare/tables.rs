//! Settings and tables.

use serde::Deserialize;

use super::{
    At, Code, Column, Described, Entry, Formula, Many, Name, Named, Options,
    mistakes::{Alternative, clash, exactly_one},
};
use crate::{error::Draft, source::Span, syntax::Band, text::fold};

#[derive(Debug, Deserialize)]
pub(crate) enum Setting {
    Setting {
        default: Formula,
        min: Option<Formula>,
        max: Option<Formula>,
        options: Option<At<Options>>,
    },
    /// Just the default, with no range.
    #[serde(rename = "<plain>")]
    Plain(Formula),
}

#[derive(Debug, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "a ruleset has few of these")]
pub(crate) enum Table {
    Table {
        rows: Option<At<Rows>>,
        ranges: Option<At<Named<Described<Row>, Code<Band>>>>,
        columns: Option<At<Named<Described<Column>>>>,
        gives: Option<Described<Column>>,
        for_each: Option<At<Name>>,
    },
    /// Just a list of options.
    #[serde(rename = "<list>")]
    Options(At<Rows>),
}

/// The rows of a table, or the members of a family.
#[derive(Debug, Deserialize)]
pub(crate) enum Rows {
    #[serde(rename = "<list>")]
    Names(Many<Name>),
    #[serde(rename = "<map>")]
    Filled(Named<Described<Row>, Code<Band>>),
    /// Anything else, which is a mistake.
    #[serde(rename = "<other>")]
    Other,
}

/// A row. Its key is a name, unless the table has `ranges`.
pub(crate) type RowEntry = Entry<Described<Row>, Code<Band>>;

#[derive(Debug, Deserialize)]
pub(crate) enum Row {
    #[serde(rename = "<record>")]
    Cells(Cells),
    /// In a table with `for_each`, all the ranges for one option.
    #[serde(rename = "<map>")]
    Group(Named<Described<Row>, Code<Band>>),
    /// The one value of a table that `gives` one.
    #[serde(rename = "<other>")]
    Value(Formula),
}

#[derive(Debug, Deserialize)]
#[serde(rename = "<record>")]
pub(crate) struct Cells {
    /// Other names for the row.
    pub also: Option<Many<Name>>,
    #[serde(rename = "<rest>")]
    pub by_column: Named<Formula>,
}

/// What each row holds.
#[derive(Clone, Copy)]
pub(crate) enum Columns<'a> {
    Named(&'a [Entry<Described<Column>>]),
    /// One value, which is what looking the row up gives.
    Gives(&'a Described<Column>),
}

/// How a table's rows are picked.
#[derive(Clone, Copy)]
pub(crate) enum Keys<'a> {
    Names(&'a At<Rows>),
    Ranges(&'a [RowEntry]),
    /// Each of these holds the ranges for one option of the set that is named.
    RangesForEach(&'a At<Name>, &'a [RowEntry]),
}

impl Setting {
    pub fn default(&self) -> &Formula {
        match self {
            Self::Setting { default, .. } | Self::Plain(default) => default,
        }
    }

    pub fn options(&self) -> Option<&At<Options>> {
        match self {
            Self::Setting { options, .. } => options.as_ref(),
            Self::Plain(_) => None,
        }
    }
}

impl Described<Row> {
    /// Whether it is just `()`.
    pub fn is_blank(&self) -> bool {
        let has_no_cells = match &self.value {
            Row::Cells(cells) => cells.by_column.is_empty() && cells.also.is_none(),
            Row::Group(_) | Row::Value(_) => false,
        };
        has_no_cells && self.about().is_none() && self.ruling().is_none()
    }
}

impl Row {
    /// What it has in the column of this name.
    pub fn cell(&self, column: &str) -> Option<&Formula> {
        let Self::Cells(cells) = self else {
            return None;
        };
        let column = fold(column);
        let mut cells = cells.by_column.iter();
        Some(&cells.find(|cell| fold(cell.name()) == column)?.value)
    }

    /// The other names that it goes by.
    pub fn aliases(&self) -> &[Name] {
        match self {
            Self::Cells(cells) => cells.also.as_deref().unwrap_or_default(),
            Self::Group(_) | Self::Value(_) => &[],
        }
    }

    /// The rows in it, if it is a group.
    pub fn rows(&self) -> Option<&[RowEntry]> {
        match self {
            Self::Group(rows) => Some(rows),
            Self::Cells(_) | Self::Value(_) => None,
        }
    }
}

impl Rows {
    /// The rows that have values. Those of a plain list of names have none.
    pub fn filled(&self) -> &[RowEntry] {
        match self {
            Self::Filled(rows) => rows,
            Self::Names(_) | Self::Other => &[],
        }
    }
}

impl Table {
    /// Its columns, if it declares any. `head` is where the table is.
    pub fn columns(&self, head: Span) -> Result<Option<Columns<'_>>, Draft> {
        let Self::Table {
            ranges,
            columns,
            gives,
            ..
        } = self
        else {
            return Ok(None);
        };
        match (gives, columns) {
            (Some(_), Some(columns)) => Err(clash("gives", "columns", columns.head)),
            (Some(gives), None) => Ok(Some(Columns::Gives(gives))),
            (None, Some(columns)) => Ok(Some(Columns::Named(columns))),
            (None, None) if ranges.is_none() => Ok(None),
            (None, None) => {
                Err(Draft::new(head, "this needs `gives` or `columns`").help("add one of them"))
            }
        }
    }

    /// Its rows. `head` is where the table is.
    pub fn keys(&self, head: Span) -> Result<Keys<'_>, Draft> {
        let (rows, ranges, for_each) = match self {
            Self::Options(rows) => return Ok(Keys::Names(rows)),
            Self::Table {
                rows,
                ranges,
                for_each,
                ..
            } => (rows.as_ref(), ranges.as_ref(), for_each.as_ref()),
        };
        let alternatives = [
            Alternative {
                field: "rows",
                given: rows.map(|rows| (rows.head, Keys::Names(rows))),
            },
            Alternative {
                field: "ranges",
                given: ranges.map(|ranges| (ranges.head, Keys::Ranges(ranges))),
            },
        ];
        match (exactly_one(head, alternatives)?, for_each) {
            (Keys::Ranges(groups), Some(options)) => {
                check_groups(groups)?;
                Ok(Keys::RangesForEach(options, groups))
            }
            (_, Some(options)) => Err(Draft::new(options.head, "`for_each` goes with `ranges`").help(
                "with `rows`, give the table a column for each option, and read it as `table[row][option]`",
            )),
            (keys, None) => {
                check_no_groups(ranges.map_or(&[], |ranges| ranges))?;
                check_no_groups(rows.map_or(&[], |rows| rows.filled()))?;
                Ok(keys)
            }
        }
    }
}

fn check_groups(groups: &[RowEntry]) -> Result<(), Draft> {
    for group in groups {
        let Some(rows @ [_, ..]) = group.value.rows() else {
            let message = "with `for_each`, each option has ranges of its own";
            let help = "write them like `\"fire\": { \"1 to 3\": …, \"4 or more\": … }`";
            return Err(Draft::new(group.value.head, message).help(help));
        };
        check_no_groups(rows)?;
    }
    Ok(())
}

fn check_no_groups(rows: &[RowEntry]) -> Result<(), Draft> {
    let Some(group) = rows.iter().find(|row| row.value.rows().is_some()) else {
        return Ok(());
    };
    let help = "a row's cells go between round brackets: `(column: value, …)`. For `ranges` that \
                differ by an option, give the table `for_each`, as in `for_each: \"kinds\"`";
    Err(Draft::new(group.value.head, "one row cannot hold others").help(help))
}
