//! RON text as a tree that remembers where each part was written.
//!
//! Rulesets are read through this tree and not straight into structs, so that every slip can be
//! reported at once and `extends` can merge by name before anything is checked.
//!
//! [`read()`] gives the tree of one file, and [`extend()`] merges the trees of a chain of files.
//! Nothing here checks what a field means.

mod declared_names;
mod edit;
mod extend;
mod extras;
mod layout;
mod lexemes;
mod read;
mod salvage;
mod slips;
#[cfg(test)]
mod tests;

pub(crate) use extend::{Merged, extend};
pub(crate) use extras::{ExtraDefault, ExtraParameter};
pub(crate) use lexemes::Bracket;
pub(crate) use read::read;
pub(crate) use salvage::{salvage, tokens};
pub(crate) use slips::{FORM, Token, TokenKind};

use crate::{source::Span, syntax::Snippet, text::fold};

/// One value in a file.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub shape: Shape,
    /// All of the value, with its quotes or brackets.
    pub span: Span,
}

/// The kinds of RON value that a ruleset may hold.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// A whole number.
    Number(i64),
    /// `true` or `false`.
    Flag(bool),
    /// Quoted text.
    Text(Snippet),
    /// A bare word, such as `Down`.
    Word(Snippet),
    /// `[value, …]`
    List(Vec<Item>),
    /// `{"name": value, …}`, in the order written.
    Map(Vec<Entry>),
    /// `Kind(field: value, …)`. The kind may be left out.
    Record(Option<Snippet>, Vec<Entry>),
    /// `Kind(value)`.
    Wrapped(Snippet, Box<Item>),
}

/// A name or a field, with its value. No two in one map or record have the same folded key.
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

    /// Whether its [`kind`](Self::kind) is this one, in any case.
    pub fn is(&self, kind: &str) -> bool {
        self.kind()
            .is_some_and(|own| own.text.eq_ignore_ascii_case(kind))
    }

    /// What to underline for the item as a whole.
    pub fn head(&self) -> Span {
        if let Some(kind) = self.kind() {
            return kind.span;
        }
        match self.shape {
            Shape::List(_) | Shape::Map(_) | Shape::Record(..) => self.span.part(0, 1),
            _ => self.span,
        }
    }

    /// The fields of a record. Anything else has none.
    pub fn fields(&self) -> &[Entry] {
        match &self.shape {
            Shape::Record(_, fields) => fields,
            _ => &[],
        }
    }

    /// The value of the field with this name, in any case.
    pub fn field(&self, name: &str) -> Option<&Item> {
        self.fields()
            .iter()
            .find(|entry| entry.key.text.eq_ignore_ascii_case(name))
            .map(|entry| &entry.value)
    }

    /// The named things of a map. Anything else has none.
    pub fn named(&self) -> &[Entry] {
        match &self.shape {
            Shape::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The names or fields of the item, or of what it wraps, as `Change(…)` may.
    pub fn entries(&self) -> &[Entry] {
        match &self.shape {
            Shape::Map(entries) | Shape::Record(_, entries) => entries,
            Shape::Wrapped(_, inner) => inner.entries(),
            _ => &[],
        }
    }

    /// Takes out the smallest entry that holds `place`, and says whether there was one.
    pub fn drop_entry_at(&mut self, place: Span) -> bool {
        match &mut self.shape {
            Shape::Map(entries) | Shape::Record(_, entries) => {
                let Some(holder) = entries.iter().rposition(|entry| entry.span().holds(place))
                else {
                    return false;
                };
                if !entries[holder].value.drop_entry_at(place) {
                    entries.remove(holder);
                }
                true
            }
            Shape::Wrapped(_, inner) => inner.drop_entry_at(place),
            _ => false,
        }
    }

    /// The same as [`entries`](Self::entries).
    pub fn entries_mut(&mut self) -> &mut [Entry] {
        match &mut self.shape {
            Shape::Map(entries) | Shape::Record(_, entries) => entries,
            Shape::Wrapped(_, inner) => inner.entries_mut(),
            _ => &mut [],
        }
    }

    /// The value of the one of [`entries_mut`](Self::entries_mut) with this folded name.
    fn field_mut(&mut self, name: &str) -> Option<&mut Item> {
        let mut fields = self.entries_mut().iter_mut();
        let field = fields.find(|field| field.folded() == name)?;
        Some(&mut field.value)
    }

    /// The list that the item is, or that it wraps, as `Add(…)` may.
    fn list_mut(&mut self) -> Option<&mut Vec<Item>> {
        match &mut self.shape {
            Shape::List(items) => Some(items),
            Shape::Wrapped(_, inner) => inner.list_mut(),
            _ => None,
        }
    }

    /// The text, whether quoted or bare.
    pub fn snippet(&self) -> Option<&Snippet> {
        match &self.shape {
            Shape::Text(snippet) | Shape::Word(snippet) => Some(snippet),
            _ => None,
        }
    }

    /// Its [`snippet`](Self::snippet) as a string.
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
    /// From its key to the end of its value.
    pub fn span(&self) -> Span {
        self.key.span.to(self.value.span)
    }

    /// The key as it is shown.
    pub fn name(&self) -> &str {
        self.key.text.trim()
    }

    /// The key as it is compared.
    pub fn folded(&self) -> String {
        fold(&self.key.text)
    }
}
