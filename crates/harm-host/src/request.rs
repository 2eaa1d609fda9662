//! A request's fields, taken one by one so that each error names its field; and replies.

use std::fmt::Display;

use harm_dsl::{Value, ir::suggest};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value as Json};

use crate::{
    Failure,
    dialects::{into_object, settle_spelling},
    files::Files,
    internals::Lent,
    watch::Watch,
};

pub(crate) struct Request {
    fields: Map<String, Json>,
    /// Every field that was asked for, to suggest in place of an unknown one.
    known: Vec<&'static str>,
    pub watch: Option<Watch>,
    pub lent: Lent,
}

impl Request {
    /// Empty text is a request with no fields.
    pub fn read(text: &str) -> Result<Self, Failure> {
        let text = if text.trim().is_empty() { "{}" } else { text };
        let not_an_object =
            |why: String| Failure::request(format!("this request is not a JSON object: {why}"));
        let mut json = serde_json::from_str(text).map_err(|why| not_an_object(why.to_string()))?;
        settle_spelling(&mut json);
        let fields = into_object(json).map_err(|why| not_an_object(why.to_string()))?;
        Ok(Self {
            fields,
            known: vec![],
            watch: None,
            lent: Lent::default(),
        })
    }

    /// `null` is the same as leaving the field out.
    pub fn optional<T: DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> Result<Option<T>, Failure> {
        self.known.push(name);
        let json = self.fields.remove(name).unwrap_or_default();
        serde_json::from_value(json).map_err(|why| wrong(name, why))
    }

    pub fn required<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<T, Failure> {
        self.optional(name)?.ok_or_else(|| missing(name))
    }

    /// An object of names and values, in the order given.
    pub fn named(&mut self, name: &'static str) -> Result<Vec<(String, Value)>, Failure> {
        let mut values = vec![];
        for (key, json) in self.object(name)? {
            if json.is_null() {
                continue;
            }
            let value =
                serde_json::from_value(json).map_err(|why| wrong(&format!("{name}.{key}"), why))?;
            values.push((key, value));
        }
        Ok(values)
    }

    /// An object of names and whatever they are given, `null` included, in the order given.
    pub fn object(&mut self, name: &'static str) -> Result<Map<String, Json>, Failure> {
        match self.optional(name)? {
            Some(json) => into_object(json).map_err(|why| wrong(name, why)),
            None => Ok(Map::new()),
        }
    }

    /// Whether a field is given, and has not been taken yet.
    pub fn has(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|json| !json.is_null())
    }

    /// The texts that stand in for a file system.
    pub fn files(&mut self) -> Result<Files, Failure> {
        let mut files = Files::over(self.lent.disk);
        for (path, text) in self.named("files")? {
            let Value::Text(text) = text else {
                return Err(wrong(&format!("files.{path}"), "expected a string"));
            };
            files.add(&path, text);
        }
        Ok(files)
    }

    /// A seed may come as digits in a string, since JavaScript's numbers stop at 53 bits.
    pub fn seed(&mut self) -> Result<Option<u64>, Failure> {
        let seed = match self.optional("seed")? {
            None => return Ok(None),
            Some(Json::String(digits)) => digits.parse().ok(),
            Some(json) => json.as_u64(),
        };
        if seed.is_none() {
            let why = format!("expected a whole number from 0 to {}", u64::MAX);
            return Err(wrong("seed", why));
        }
        Ok(seed)
    }

    /// Refuses any field that was not asked for.
    pub fn finish(self) -> Result<(), Failure> {
        let Some(unknown) = self.fields.keys().next() else {
            return Ok(());
        };
        Err(Failure::request_with_help(
            format!("this call takes nothing called `{unknown}`"),
            suggest(unknown, &self.known),
        ))
    }
}

pub(crate) fn missing(name: &str) -> Failure {
    Failure::request(format!("this call needs `{name}`"))
}

pub(crate) fn wrong(name: &str, why: impl Display) -> Failure {
    Failure::request(format!("`{name}` is wrong: {why}"))
}

/// What `name` stands for in a table of calls or of options.
pub(crate) fn look_up<T: Copy>(what: &str, name: &str, table: &[(&str, T)]) -> Result<T, Failure> {
    match table.iter().find(|(known, _)| *known == name) {
        Some((_, found)) => Ok(*found),
        None => Err(Failure::request_with_help(
            format!("there is no {what} called `{name}`"),
            suggest(name, table.iter().map(|(known, _)| *known)),
        )),
    }
}

pub(crate) fn reply(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(not_json)
}

pub(crate) fn indented_reply(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string_pretty(value).map_err(not_json)
}

fn not_json(why: serde_json::Error) -> Failure {
    Failure::request(format!("the reply is not JSON: {why}"))
}
