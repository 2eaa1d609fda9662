//! Names in angle brackets, by which a type asks the deserializer for more than serde knows of.
//!
//! They are written with `#[serde(rename = "…")]`, or with `alias` where one thing has two. No
//! field or kind in a file can be spelt like this, so none can clash with them.

use crate::ron::{Item, Shape};

// On a field.

/// Where the whole item is written.
pub(super) const SPAN: &str = "<span>";
/// What to underline for the item: its kind, or its opening bracket.
pub(super) const HEAD: &str = "<head>";
/// The same item, read as another type. The two types share out its fields.
pub(super) const ITSELF: &str = "<itself>";
/// All the fields that have no place of their own, by name.
pub(super) const REST: &str = "<rest>";
/// As an alias: this field may be given with no name, as in `OneOf([…])`.
pub(super) const UNNAMED: &str = "<unnamed>";

// On a variant, which is then picked by the item's shape and not by its kind. See also `shape_of`.

/// Anything without round brackets.
pub(super) const PLAIN: &str = "<plain>";
/// Anything that no other variant takes.
pub(super) const OTHER: &str = "<other>";

// On a type.

/// A struct, or a variant, whose round brackets have no kind before them.
pub(super) const RECORD: &str = "<record>";
/// An enum of bare words, such as `Up` and `Down`. They may be in quotes too.
pub(super) const KEYWORD: &str = "<keyword>";
/// Text or a bare word, with its place.
pub(super) const WORDS: &str = "<words>";
/// A newtype around words that must be in quotes.
pub(super) const QUOTED: &str = "<quoted>";
/// A newtype around words that are a name.
pub(super) const NAME: &str = "<name>";

/// The name of a variant that takes items of this shape.
pub(super) fn shape_of(item: &Item) -> Option<&'static str> {
    match item.shape {
        Shape::Number(_) => Some("<number>"),
        Shape::Flag(_) => Some("<flag>"),
        Shape::Text(_) => Some("<text>"),
        Shape::Word(_) => Some("<word>"),
        Shape::List(_) => Some("<list>"),
        Shape::Map(_) => Some("<map>"),
        Shape::Wrapped(..) => Some("<wrapped>"),
        Shape::Record(None, _) => Some(RECORD),
        Shape::Record(Some(_), _) => None,
    }
}

/// Those of `names` that a designer can write.
pub(super) fn written(names: &[&'static str]) -> impl Iterator<Item = &'static str> + Clone {
    names.iter().copied().filter(|name| !name.starts_with('<'))
}
