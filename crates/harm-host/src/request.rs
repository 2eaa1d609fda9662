//! A request's fields, taken one by one so that each error names its field.

use harm_dsl::{Value, ir::suggest};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use crate::Failure;

pub(crate) struct Request {
    fields: Map<String, Json>,
    /// Every field that was asked for, to suggest in place of an unknown one.
    known: Vec<&'static str>,
}

impl Request {
    /// Empty text is a request with no fields.
    pub fn read(text: &str) -> Result<Self, Failure> {
        let fields = serde_json::from_str(if text.trim().is_empty() { "{}" } else { text })
            .map_err(|why| {
                Failure::request(format!("this request is not a JSON object: {why}"), None)
            })?;
        Ok(Self {
            fields,
            known: vec![],
        })
    }

    /// `null` is the same as leaving the field out.
    pub fn optional<T: DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> Result<Option<T>, Failure> {
        self.known.push(name);
        serde_json::from_value(self.fields.remove(name).unwrap_or_default())
            .map_err(|why| wrong(name, &why))
    }

    pub fn required<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<T, Failure> {
        self.optional(name)?.ok_or_else(|| missing(name))
    }

    /// An object of names and values, in the order given.
    pub fn named(&mut self, name: &'static str) -> Result<Vec<(String, Value)>, Failure> {
        let given = self
            .optional::<Map<String, Json>>(name)?
            .into_iter()
            .flatten()
            .filter(|(_, json)| !json.is_null());
        let read = |(key, json)| match serde_json::from_value(json) {
            Ok(value) => Ok((key, value)),
            Err(why) => Err(wrong(&format!("{name}.{key}"), &why)),
        };
        given.map(read).collect()
    }

    /// A seed may come as digits in a string, since JavaScript's numbers stop at 53 bits.
    pub fn seed(&mut self) -> Result<Option<u64>, Failure> {
        let read = |json: Json| {
            let seed = json.as_u64().or_else(|| json.as_str()?.parse().ok());
            seed.ok_or_else(|| {
                wrong(
                    "seed",
                    &format!("expected a whole number from 0 to {}", u64::MAX),
                )
            })
        };
        self.optional("seed")?.map(read).transpose()
    }

    /// Refuses any field that was not asked for.
    pub fn finish(self) -> Result<(), Failure> {
        self.fields.keys().next().map_or(Ok(()), |name| {
            Err(Failure::request(
                format!("this call takes nothing called `{name}`"),
                Some(suggest(name, &self.known)),
            ))
        })
    }
}

pub(crate) fn missing(name: &str) -> Failure {
    Failure::request(format!("this call needs `{name}`"), None)
}

pub(crate) fn wrong(name: &str, why: &dyn std::fmt::Display) -> Failure {
    Failure::request(format!("`{name}` is wrong: {why}"), None)
}

/// What `name` stands for in a table of calls or of options.
pub(crate) fn look_up<T: Copy>(what: &str, name: &str, table: &[(&str, T)]) -> Result<T, Failure> {
    table
        .iter()
        .find(|(own, _)| *own == name)
        .map(|(_, found)| *found)
        .ok_or_else(|| {
            let help = suggest(name, table.iter().map(|(own, _)| *own));
            Failure::request(format!("there is no {what} called `{name}`"), Some(help))
        })
}

pub(crate) fn reply(value: &impl serde::Serialize) -> Result<String, Failure> {
    serde_json::to_string(value)
        .map_err(|why| Failure::request(format!("the reply is not JSON: {why}"), None))
}
