//! What a set of options holds besides their names.

use typed_index_collections::TiVec;

use super::{Band, ColumnId, Expr, PartId, Type};
use crate::{source::Span, syntax::Word};

#[derive(Debug, Default)]
pub(crate) struct Table {
    /// Where its name is declared.
    pub span: Span,
    pub rows: Rows,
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

    pub fn is_ranged(&self) -> bool {
        matches!(self.rows, Rows::ByRange(_))
    }
}
