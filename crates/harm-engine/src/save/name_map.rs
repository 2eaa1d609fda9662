//! The maps in a save, whose keys are a ruleset's names.

use std::{fmt, marker::PhantomData};

use harm_dsl::ir::fold;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A map that keeps its order, and in which a repeated name is an error.
#[derive(Clone, Debug, PartialEq)]
pub struct NameMap<T>(Vec<(String, T)>);

impl<T> NameMap<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a name that it does not have yet.
    pub fn push(&mut self, name: String, value: T) {
        self.0.push((name, value));
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.0.retain(|(_, value)| keep(value));
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<T: Serialize> Serialize for NameMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for NameMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(NameMapVisitor(PhantomData))
    }
}

struct NameMapVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for NameMapVisitor<T> {
    type Value = NameMap<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names with their values, in curly brackets")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<NameMap<T>, A::Error> {
        let mut pairs = vec![];
        let mut seen = FxHashSet::default();
        while let Some(name) = map.next_key::<String>()? {
            if !seen.insert(fold(&name)) {
                return Err(de::Error::custom(format!("`{name}` is given twice")));
            }
            pairs.push((name, map.next_value()?));
        }
        Ok(NameMap(pairs))
    }
}
