//! A ruleset's declarations as plain data, whatever their kind, so that two can be compared.

use std::fmt;

use crate::{
    ron::{Entry, Item, Shape},
    text::{fold, reflow},
};

/// Part of a ruleset's text, without its layout or comments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Written {
    /// A number, a flag, a bare word or quoted text. Lines lose their indent.
    Plain(String),
    /// `[…]`
    List(Vec<Written>),
    /// `{"name": …}`
    Names(Vec<(String, Written)>),
    /// `Kind(field: …)`, with field names in lower case. The kind may be empty, and the value
    /// in `Kind(value)` is a field with an empty name.
    Record(String, Vec<(String, Written)>),
}

impl Written {
    pub(super) fn of(item: &Item) -> Self {
        let kind = item
            .kind()
            .map(|kind| kind.text.clone())
            .unwrap_or_default();
        match &item.shape {
            Shape::Number(number) => Self::Plain(number.to_string()),
            Shape::Flag(flag) => Self::Plain(flag.to_string()),
            Shape::Text(words) | Shape::Word(words) => {
                let lines: Vec<&str> = words.text.lines().map(str::trim).collect();
                Self::Plain(lines.join("\n"))
            }
            Shape::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Shape::Map(entries) => {
                let named = |entry: &Entry| (reflow(entry.name()), Self::of(&entry.value));
                Self::Names(entries.iter().map(named).collect())
            }
            Shape::Record(_, fields) => {
                let named = |field: &Entry| (field.folded(), Self::of(&field.value));
                Self::Record(kind, fields.iter().map(named).collect())
            }
            Shape::Wrapped(_, inner) => Self::Record(kind, vec![(String::new(), Self::of(inner))]),
        }
    }

    /// Its names or fields, each with its value.
    pub fn entries(&self) -> &[(String, Written)] {
        match self {
            Self::Names(entries) | Self::Record(_, entries) => entries,
            Self::Plain(_) | Self::List(_) => &[],
        }
    }

    /// The value of one of its names or fields.
    pub fn get(&self, name: &str) -> Option<&Written> {
        let wanted = fold(name);
        let (_, value) = self.entries().iter().find(|(own, _)| fold(own) == wanted)?;
        Some(value)
    }

    fn entries_on_one_line(&self) -> String {
        let entries = self
            .entries()
            .iter()
            .map(|(name, value)| match name.as_str() {
                "" => value.to_string(),
                name => format!("{name}: {value}"),
            });
        entries.collect::<Vec<_>>().join(", ")
    }
}

/// On one line, much as in RON but with no quotes.
impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) => f.write_str(&text.replace('\n', " ⏎ ")),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Self::Names(_) => write!(f, "{{{}}}", self.entries_on_one_line()),
            Self::Record(kind, _) => write!(f, "{kind}({})", self.entries_on_one_line()),
        }
    }
}
