//! What declarations are held in: places, descriptions, lists and names with values.

use std::{fmt, marker::PhantomData, ops::Deref};

use serde::{
    Deserialize, Deserializer,
    de::{Error as _, MapAccess, SeqAccess, Visitor},
};

use super::Quoted;
use crate::{source::Span, syntax::Snippet};

/// A value, and where it is written.
#[derive(Debug, Deserialize)]
pub(crate) struct At<T> {
    #[serde(rename = "<span>")]
    pub span: Span,
    /// What to underline for it as a whole.
    #[serde(rename = "<head>")]
    pub head: Span,
    #[serde(rename = "<itself>")]
    pub value: T,
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A declaration, with the two fields that any declaration may have.
#[derive(Debug, Deserialize)]
pub(crate) struct Described<T> {
    #[serde(rename = "<span>")]
    pub span: Span,
    /// What to underline for it as a whole.
    #[serde(rename = "<head>")]
    pub head: Span,
    #[serde(rename = "<itself>")]
    pub value: T,
    about: Option<Box<At<Quoted>>>,
    ruling: Option<Box<Quoted>>,
}

impl<T> Described<T> {
    /// What it is.
    pub fn about(&self) -> Option<String> {
        self.about.as_ref().map(|about| about.prose())
    }

    /// What was decided, where the game is silent or unclear.
    pub fn ruling(&self) -> Option<String> {
        self.ruling.as_deref().map(Quoted::prose)
    }

    /// Its `about`, as it stands in the file.
    pub fn written_about(&self) -> Option<&At<Quoted>> {
        self.about.as_deref()
    }
}

impl<T> Deref for Described<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// `[a, b]`, or just `a`. Unlike a `Vec`, it goes on past a wrong item, so that all are reported.
#[derive(Debug)]
pub(crate) struct Many<T>(Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<T> Deref for Many<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ManyVisitor(PhantomData))
    }
}

struct ManyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ManyVisitor<T> {
    type Value = Many<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Many<T>, A::Error> {
        let mut items = vec![];
        while let Some(item) = list.next_element().transpose() {
            items.push(item);
        }
        items.into_iter().collect::<Result<_, _>>().map(Many)
    }
}

/// One `"key": value`.
#[derive(Debug)]
pub(crate) struct Entry<V, K = Snippet> {
    pub key: K,
    pub value: V,
}

impl<V> Entry<V> {
    pub fn name(&self) -> &str {
        self.key.text.trim()
    }
}

/// `{ "key": value, … }` inside a declaration, in the order written. One wrong value spoils it.
#[derive(Debug)]
pub(crate) struct Named<V, K = Snippet>(Vec<Entry<V, K>>);

impl<V, K> Default for Named<V, K> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<V, K> Deref for Named<V, K> {
    type Target = [Entry<V, K>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'de, V: Deserialize<'de>, K: Deserialize<'de>> Deserialize<'de> for Named<V, K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Sorted { sound, broken } = deserializer.deserialize_map(Sorted::default())?;
        if !broken.is_empty() {
            return Err(D::Error::custom("a value is wrong"));
        }
        Ok(Self(sound))
    }
}

/// One of a ruleset's sections. A wrong declaration spoils only itself.
#[derive(Debug)]
pub(crate) struct Section<T> {
    sound: Vec<Entry<Described<T>>>,
    /// The names of the wrong ones, which have been reported.
    pub broken: Vec<Snippet>,
}

impl<T> Default for Section<T> {
    fn default() -> Self {
        Self {
            sound: vec![],
            broken: vec![],
        }
    }
}

impl<T> Deref for Section<T> {
    type Target = [Entry<Described<T>>];

    fn deref(&self) -> &Self::Target {
        &self.sound
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Section<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Sorted { sound, broken } = deserializer.deserialize_map(Sorted::default())?;
        Ok(Self { sound, broken })
    }
}

/// A map's entries, sorted by whether their values could be read.
struct Sorted<V, K> {
    sound: Vec<Entry<V, K>>,
    broken: Vec<K>,
}

impl<V, K> Default for Sorted<V, K> {
    fn default() -> Self {
        Self {
            sound: vec![],
            broken: vec![],
        }
    }
}

impl<'de, V: Deserialize<'de>, K: Deserialize<'de>> Visitor<'de> for Sorted<V, K> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names with their values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key()? {
            match map.next_value() {
                Ok(value) => self.sound.push(Entry { key, value }),
                Err(_) => self.broken.push(key),
            }
        }
        Ok(self)
    }
}
