//! Values with names, as results, arguments and a list's entries are given to a host.

use harm_dsl::{Value, ir::fold};
use serde::{Serialize, Serializer};

/// Values with their names, in order. In JSON it is an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Named(Vec<(String, Value)>);

impl Named {
    /// The value of this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter()
            .find(|(own, _)| fold(own) == fold(name))
            .map(|(_, value)| value)
    }

    /// Each name and value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl FromIterator<(String, Value)> for Named {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl Serialize for Named {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
