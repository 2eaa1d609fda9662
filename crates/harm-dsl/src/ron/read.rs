//! Builds the tree by asking ron for the raw text of each part in turn.

use std::{collections::hash_map, fmt, marker::PhantomData, ops::Range};

use ::ron::{error::SpannedError, value::RawValue};
use rustc_hash::FxHashMap;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Entry, Item, Shape, lexemes, slips, tokens};
use crate::{
    error::{Checked, Draft, Problems, Reported},
    limits::Limits,
    source::Span,
    syntax::Snippet,
};

pub(crate) fn read(
    written: &str,
    span: Span,
    limits: &Limits,
    problems: &mut Problems,
) -> Checked<Item> {
    // ron takes a bare `Some` for the start of `Some(…)`, and a raw value may not end in an open `//`
    // comment. So it finds its way through a copy with neither, in which every byte keeps its place.
    let text = written.replace("Some", "S0me") + "\n";
    let value = &text[lexemes::preamble(&text)
        .filter(|length| *length < text.len())
        .unwrap_or(0)..];
    let mut reader = Reader {
        text: &text,
        written,
        span,
        limits,
        problems,
    };
    let raw: &RawValue = reader.parse(value, |from| <&RawValue>::deserialize(from))?;
    reader.item(raw, 0)
}

struct Reader<'a> {
    /// What ron is given.
    text: &'a str,
    /// The file itself, from which words and quoted text are taken.
    written: &'a str,
    span: Span,
    limits: &'a Limits,
    problems: &'a mut Problems,
}

impl<'a> Reader<'a> {
    /// ron hands back slices of what it was given, so a slice's address gives its place.
    fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        start.min(self.written.len())..(start + part.len()).min(self.written.len())
    }

    fn span_of(&self, part: &str) -> Span {
        let range = self.range_of(part);
        self.span.part(range.start, range.end)
    }

    fn as_written(&self, part: &str) -> &'a str {
        &self.written[self.range_of(part)]
    }

    fn word(&self, part: &str) -> Snippet {
        Snippet::plain(self.as_written(part), self.span_of(part))
    }

    fn parse<T>(
        &mut self,
        part: &'a str,
        read: impl FnOnce(&mut ::ron::Deserializer<'a>) -> ::ron::Result<T>,
    ) -> Checked<T> {
        // ron counts two levels of its own for each of ours.
        let options = ::ron::Options::default()
            .with_recursion_limit(self.limits.nesting.saturating_mul(2) + 4);
        let attempt = || -> Result<T, SpannedError> {
            let mut from = ::ron::Deserializer::from_str_with_options(part, &options)?;
            read(&mut from)
                .and_then(|value| from.end().map(|()| value))
                .map_err(|error| from.span_error(error))
        };
        attempt().map_err(|error| {
            for slip in slips::explain(
                &error,
                self.as_written(part),
                self.span_of(part),
                self.limits,
            ) {
                self.problems.add(slip);
            }
            Reported
        })
    }

    fn item(&mut self, raw: &'a RawValue, depth: usize) -> Checked<Item> {
        let part = raw.trim().get_ron();
        let span = self.span_of(part);
        if self.problems.is_full() {
            return Err(Reported);
        }
        if depth > self.limits.nesting {
            return self
                .problems
                .fail(slips::too_deep(span.part(0, 1), self.limits));
        }
        let is_text = part.starts_with('"')
            || (part.starts_with('r') && part[1..].trim_start_matches('#').starts_with('"'));
        let shape = match part.chars().next() {
            _ if is_text => Shape::Text(self.quoted(part)?),
            Some('[') => Shape::List(self.items(part, depth, false)?),
            Some('{') => {
                let pairs: Vec<(&RawValue, &RawValue)> =
                    self.parse(part, |from| from.deserialize_map(Pairs(PhantomData)))?;
                let entries: Vec<_> = pairs
                    .into_iter()
                    .map(|(key, value)| (self.key(key, depth), value))
                    .collect();
                Shape::Map(self.entries(entries, depth)?)
            }
            Some('0'..='9' | '-' | '+' | '.') => match whole_number(part) {
                Some(number) => Shape::Number(number),
                None => return self.problems.fail(slips::not_whole(part, span)),
            },
            Some('\'') => return self.problems.fail(tokens::single_quotes(span)),
            _ => self.named(part, depth)?,
        };
        Ok(Item { shape, span })
    }

    fn named(&mut self, part: &'a str, depth: usize) -> Checked<Shape> {
        let (word, rest) = part.split_at(lexemes::word(part).unwrap_or(0));
        let kind = (!word.is_empty()).then(|| self.word(word.strip_prefix("r#").unwrap_or(word)));
        match (word, kind) {
            ("true" | "false", _) => Ok(Shape::Flag(word == "true")),
            (_, Some(word)) if rest.is_empty() => Ok(Shape::Word(word)),
            (_, kind) => match (
                self.parse(rest, |from| from.deserialize_any(Brackets))?,
                kind,
            ) {
                (Inside::Fields(pairs), kind) => {
                    let entries = pairs
                        .into_iter()
                        .map(|(key, value)| (Ok(self.word(key)), value))
                        .collect();
                    Ok(Shape::Record(kind, self.entries(entries, depth)?))
                }
                (Inside::Values(0), kind) => Ok(Shape::Record(kind, vec![])),
                (Inside::Values(1), Some(kind)) => {
                    let inner = self.items(rest, depth, true)?.pop().ok_or(Reported)?;
                    Ok(Shape::Wrapped(kind, Box::new(inner)))
                }
                (Inside::Values(_), _) => {
                    let help = "put a name before each value, as in `(max: 6, start: 0)`. A plain list goes in square brackets";
                    self.problems.fail(
                        Draft::new(
                            self.span_of(part),
                            "the values in these brackets have no names",
                        )
                        .help(help),
                    )
                }
            },
        }
    }

    fn items(&mut self, part: &'a str, depth: usize, round: bool) -> Checked<Vec<Item>> {
        let raws: Vec<&RawValue> = match round {
            true => vec![
                self.parse(part, |from| <(&RawValue,)>::deserialize(from))?
                    .0,
            ],
            false => self.parse(part, |from| Vec::deserialize(from))?,
        };
        self.within_length(raws.len(), self.span_of(part))?;
        let items: Vec<_> = raws
            .into_iter()
            .map(|raw| self.item(raw, depth + 1))
            .collect();
        items.into_iter().collect()
    }

    fn within_length(&mut self, length: usize, span: Span) -> Checked<()> {
        if length <= self.limits.list_length {
            return Ok(());
        }
        let what = format!("there are {length} entries here");
        self.problems.fail(Draft::limit(
            span.part(0, 1),
            &what,
            "list_length",
            self.limits.list_length,
        ))
    }

    fn key(&mut self, raw: &'a RawValue, depth: usize) -> Checked<Snippet> {
        let item = self.item(raw, depth + 1)?;
        match item.shape {
            Shape::Text(key) => Ok(key),
            Shape::Number(number) => Ok(Snippet::plain(&number.to_string(), item.span)),
            Shape::Word(key) => {
                // The meaning is plain, so reading goes on and finds the other slips too.
                let help = format!("write `\"{}\"`", key.text);
                self.problems.add(
                    Draft::new(key.span, "a name between `{` and `}` needs quotes").help(help),
                );
                Ok(key)
            }
            _ => self.problems.fail(
                Draft::new(item.head(), "this is not a name")
                    .help("write a name in quotes, then `:` and its value"),
            ),
        }
    }

    fn entries(
        &mut self,
        pairs: Vec<(Checked<Snippet>, &'a RawValue)>,
        depth: usize,
    ) -> Checked<Vec<Entry>> {
        if let Some((Ok(first), _)) = pairs.first() {
            self.within_length(pairs.len(), first.span)?;
        }
        let (mut entries, mut seen) = (vec![], FxHashMap::default());
        for (key, raw) in pairs {
            let value = self.item(raw, depth + 1);
            let entry = key.and_then(|key| Ok(Entry { key, value: value? }));
            if let Ok(entry) = &entry {
                match seen.entry(entry.folded()) {
                    hash_map::Entry::Vacant(place) => drop(place.insert(entry.key.span)),
                    hash_map::Entry::Occupied(first) => {
                        let draft = Draft::new(
                            entry.key.span,
                            format!("`{}` is written twice", entry.name()),
                        );
                        self.problems.add(
                            draft
                                .help("keep one of them, or rename one")
                                .also(*first.get(), "here is the first"),
                        );
                        continue;
                    }
                }
            }
            entries.push(entry);
        }
        entries.into_iter().collect()
    }

    fn quoted(&mut self, part: &'a str) -> Checked<Snippet> {
        let open = part.find('"').unwrap_or(0) + 1;
        let close = part.rfind('"').unwrap_or(0).max(open);
        let written = self.as_written(&part[open..close]);
        let span = self.span_of(&part[open..close]);
        let text: String = ::ron::from_str(self.as_written(part)).map_err(|_| {
            self.problems
                .add(Draft::new(span, "this text cannot be read"))
        })?;
        Ok(if written == text {
            Snippet::plain(written, span)
        } else {
            Snippet::escaped(text, written, span)
        })
    }
}

/// A number in any of RON's spellings, such as `0x10`, `1_000` and `5u8`, if it is whole and can be kept.
fn whole_number(part: &str) -> Option<i64> {
    let number: ::ron::Value = ::ron::from_str(part).ok()?;
    number.into_rust().ok().filter(|number| *number != i64::MIN)
}

/// Collects a map's pairs, because serde's own maps let a repeated key win in silence.
struct Pairs<K>(PhantomData<K>);

impl<'de, K: Deserialize<'de>> Visitor<'de> for Pairs<K> {
    type Value = Vec<(K, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names with values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// Finds out what round brackets hold.
struct Brackets;

enum Inside<'de> {
    Fields(Vec<(&'de str, &'de RawValue)>),
    Values(usize),
}

impl<'de> Visitor<'de> for Brackets {
    type Value = Inside<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("round brackets")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Inside::Values(0))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Self::Value, A::Error> {
        let mut count = 0;
        while values.next_element::<&RawValue>()?.is_some() {
            count += 1;
        }
        Ok(Inside::Values(count))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Pairs(PhantomData).visit_map(map).map(Inside::Fields)
    }
}
