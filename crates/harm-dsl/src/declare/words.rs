//! Words that are taken as they stand: names and prose.

use std::ops::Deref;

use serde::{Deserialize, Deserializer};

use crate::{
    source::Span,
    syntax::{Snippet, Word},
    text::reflow,
};

/// A snippet on its way through serde.
#[derive(Deserialize)]
#[serde(rename = "<words>")]
struct Words<'a> {
    text: &'a str,
    /// The text before its escapes were read.
    written: &'a str,
    span: Span,
}

impl<'de> Deserialize<'de> for Snippet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let words = Words::deserialize(deserializer)?;
        Ok(if words.text == words.written {
            Snippet::plain(words.text, words.span)
        } else {
            Snippet::escaped(words.text.into(), words.written, words.span)
        })
    }
}

/// A name, in quotes or bare.
#[derive(Debug, Deserialize)]
#[serde(rename = "<name>")]
pub(crate) struct Name(pub Snippet);

impl Name {
    pub fn word(&self) -> Word {
        Word::new(&self.0.text, self.0.span)
    }
}

/// Text that must be in quotes.
#[derive(Debug, Deserialize)]
#[serde(rename = "<quoted>")]
pub(crate) struct Quoted(Snippet);

impl Quoted {
    /// The text on one line.
    pub fn prose(&self) -> String {
        reflow(&self.0.text)
    }
}

impl Deref for Quoted {
    type Target = Snippet;

    fn deref(&self) -> &Snippet {
        &self.0
    }
}
