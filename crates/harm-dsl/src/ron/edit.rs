//! The words with which a house rule alters its base.

use super::{Item, Shape};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edit {
    /// `Change(field: value, …)` or `Change(value)`.
    Change,
    /// `Add([…])`, at the end of a list.
    Add,
    /// `AddFirst([…])`, at its start.
    AddFirst,
    /// `Remove([…])` from a list, or a bare `Remove` for the whole of something.
    Remove,
}

impl Edit {
    /// The edit that `item` is, if it is one.
    ///
    /// The same words have other uses, so the tests are narrow: `Add` is an edit only around one
    /// value, and `Remove` only when it is capitalised just so.
    pub fn of(item: &Item) -> Option<Self> {
        let kind = item.kind()?;
        let is_wrapped = matches!(item.shape, Shape::Wrapped(..));
        if item.is("Change") {
            Some(Self::Change)
        } else if kind.text == "Remove" {
            Some(Self::Remove)
        } else if is_wrapped && item.is("Add") {
            Some(Self::Add)
        } else if is_wrapped && item.is("AddFirst") {
            Some(Self::AddFirst)
        } else {
            None
        }
    }
}

pub(super) fn is_edit(item: &Item) -> bool {
    Edit::of(item).is_some()
}

/// Whether `item` is a bare `Remove`.
pub(super) fn is_removal(item: &Item) -> bool {
    Edit::of(item) == Some(Edit::Remove) && matches!(item.shape, Shape::Word(_))
}

pub(super) fn is_addition(item: &Item) -> bool {
    matches!(Edit::of(item), Some(Edit::Add | Edit::AddFirst))
}
