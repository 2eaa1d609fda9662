//! RON text as a tree that remembers where each part was written.
//!
//! Rulesets are read through this tree and not straight into structs, so that every slip can be
//! reported at once and `extends` can merge by name before anything is checked.

mod extend;
mod extras;
mod lexemes;
mod read;
mod slips;
mod tokens;

pub(crate) use extend::{Merged, extend};
pub(crate) use extras::ExtraParameter;
pub(crate) use read::read;
pub(crate) use slips::FORM;

use crate::{source::Span, syntax::Snippet, text::fold};

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub shape: Shape,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Number(i64),
    Flag(bool),
    /// Quoted text.
    Text(Snippet),
    /// A bare word, such as `Down`.
    Word(Snippet),
    List(Vec<Item>),
    Map(Vec<Entry>),
    /// `Kind(field: value, …)`. The kind may be left out.
    Record(Option<Snippet>, Vec<Entry>),
    /// `Kind(value)`.
    Wrapped(Snippet, Box<Item>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: Snippet,
    pub value: Item,
}

impl Item {
    /// The word before the brackets, or the bare word.
    pub fn kind(&self) -> Option<&Snippet> {
        match &self.shape {
            Shape::Word(kind) | Shape::Record(Some(kind), _) | Shape::Wrapped(kind, _) => {
                Some(kind)
            }
            _ => None,
        }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind()
            .is_some_and(|own| own.text.eq_ignore_ascii_case(kind))
    }

    /// What to underline for the item as a whole.
    pub fn head(&self) -> Span {
        match (&self.shape, self.kind()) {
            (_, Some(kind)) => kind.span,
            (Shape::List(_) | Shape::Map(_) | Shape::Record(..), _) => self.span.part(0, 1),
            _ => self.span,
        }
    }

    pub fn fields(&self) -> &[Entry] {
        match &self.shape {
            Shape::Record(_, fields) => fields,
            _ => &[],
        }
    }

    pub fn field(&self, name: &str) -> Option<&Item> {
        self.fields()
            .iter()
            .find(|entry| entry.key.text.eq_ignore_ascii_case(name))
            .map(|entry| &entry.value)
    }

    /// Its text, whether quoted or bare.
    pub fn snippet(&self) -> Option<&Snippet> {
        match &self.shape {
            Shape::Text(snippet) | Shape::Word(snippet) => Some(snippet),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<&str> {
        self.snippet().map(|snippet| snippet.text.as_str())
    }

    /// The items of a list, or else the item alone.
    pub fn each(&self) -> &[Item] {
        match &self.shape {
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

impl Entry {
    pub fn name(&self) -> &str {
        self.key.text.trim()
    }

    pub fn folded(&self) -> String {
        fold(&self.key.text)
    }
}
