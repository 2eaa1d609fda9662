//! What a set of options holds besides their names.

use std::ops::Range;

use typed_index_collections::TiVec;

use super::{Band, ColumnId, Expr, PartId, SetId, Type};
use crate::{source::Span, syntax::Word};

#[derive(Debug, Default)]
pub(crate) struct Table {
    /// Where its name is declared.
    pub span: Span,
    pub rows: Rows,
    /// If it has ranges for each of some options, which rows are whose.
    pub groups: Option<Groups>,
    pub columns: TiVec<ColumnId, Column>,
    /// Whether a row is just one value, in the only column.
    pub gives_one_value: bool,
    /// The part that is its first row, if its rows count for coverage. The others follow it.
    pub first_part: Option<PartId>,
}

/// How a row is picked.
#[derive(Debug, Default)]
pub(crate) enum Rows {
    #[default]
    ByName,
    /// By the first of these bands that holds a number.
    ByRange(Vec<Band>),
}

#[derive(Debug)]
pub(crate) struct Groups {
    pub options: SetId,
    /// For each option, the positions of its rows.
    pub rows: Vec<Range<usize>>,
}

#[derive(Debug)]
pub(crate) struct Column {
    pub name: Word,
    pub ty: Type,
    /// Whether reading it rolls dice.
    pub is_rolled: bool,
    /// One for each row.
    pub cells: Vec<Expr>,
}

impl Table {
    pub fn column(&self, key: &str) -> Option<ColumnId> {
        self.columns.position(|column| column.name.key == key)
    }

    /// The runs of rows that are each searched on their own.
    pub fn runs_of_ranges(&self) -> Vec<Range<usize>> {
        match (&self.groups, &self.rows) {
            (Some(groups), _) => groups.rows.clone(),
            (None, Rows::ByRange(bands)) => std::iter::once(0..bands.len()).collect(),
            (None, Rows::ByName) => vec![],
        }
    }

    pub fn is_ranged(&self) -> bool {
        matches!(self.rows, Rows::ByRange(_))
    }
}
