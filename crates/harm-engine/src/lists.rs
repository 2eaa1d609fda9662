//! How a list on a sheet is read. Its cells are rows of equal width, one for each entry.

use harm_dsl::ir::{List, PRESENT, Param};

/// In a ladder of slots, the position of `level` among the fields.
pub(crate) const LEVEL_FIELD: usize = 1;

/// The field that names an entry.
pub(crate) fn key_field(list: &List) -> &Param {
    &list.fields[0].0
}

/// The rows of the entries that have not been removed.
pub(crate) fn present_rows<'a>(
    list: &List,
    cells: &'a [i64],
) -> impl Iterator<Item = &'a [i64]> + use<'a> {
    cells
        .chunks_exact(list.width)
        .filter(|row| row[PRESENT] != 0)
}
