//! Feeds the RON tree to serde-derived types.
//!
//! ron could fill the types straight from a file, but house rules are merged in the tree first, and
//! ron stops at one mistake. This reports each where it is written, and lets a section go on.

use std::{fmt, vec};

use serde::{
    Deserialize,
    de::{
        self, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess, SeqAccess,
        VariantAccess, Visitor,
        value::{BorrowedStrDeserializer, MapAccessDeserializer, SeqAccessDeserializer},
    },
    forward_to_deserialize_any,
};

use super::{markers, mistakes};
use crate::{
    error::{Checked, Draft, Problems, Reported},
    ron::{Entry, Item, Shape},
    source::{Sources, Span},
    syntax::Snippet,
};

pub(super) fn read<'de, T: Deserialize<'de>>(
    item: &'de Item,
    sources: &'de Sources,
    problems: &mut Problems,
) -> Checked<T> {
    let mut file = File { sources, problems };
    T::deserialize(Reader::new(item, "", &mut file)).map_err(|_| Reported)
}

/// What every reader of one tree shares.
struct File<'de, 'p> {
    sources: &'de Sources,
    problems: &'p mut Problems,
}

/// Why a type could not be filled. The first reader that it passes through reports it.
#[derive(Debug)]
enum Failure {
    MissingField(&'static str),
    Other(String),
    Reported,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl std::error::Error for Failure {}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::MissingField(field)
    }
}

/// Reads one item.
struct Reader<'r, 'de, 'p> {
    item: &'de Item,
    /// The field that holds it, for messages.
    field: &'static str,
    /// Its kind, once a variant has been picked by that.
    kind: Option<&'static str>,
    /// Those of its fields that the types around this one have taken.
    taken: Vec<&'static str>,
    file: &'r mut File<'de, 'p>,
}

impl<'r, 'de, 'p> Reader<'r, 'de, 'p> {
    fn new(item: &'de Item, field: &'static str, file: &'r mut File<'de, 'p>) -> Self {
        Self {
            item,
            field,
            kind: None,
            taken: vec![],
            file,
        }
    }

    fn report(&mut self, draft: Draft) -> Failure {
        self.file.problems.add(draft);
        Failure::Reported
    }

    fn wrong_kind(&mut self, kinds: &[&'static str]) -> Failure {
        // An edit with nothing to act on has been reported as that.
        let is_edit = self.item.is("Change") || self.item.is("Remove");
        if is_edit && self.file.problems.has_errors() {
            return Failure::Reported;
        }
        self.report(mistakes::wrong_kind(self.item, kinds))
    }

    /// Picks a variant by the item's kind or shape.
    fn variant_among(&self, variants: &'static [&'static str]) -> Option<&'static str> {
        let marked = |marker: &str| variants.iter().copied().find(|own| *own == marker);
        let by_shape = markers::shape_of(self.item).and_then(marked);

        let has_brackets = matches!(self.item.shape, Shape::Record(..) | Shape::Wrapped(..));
        if !has_brackets && let Some(variant) = by_shape.or(marked(markers::PLAIN)) {
            return Some(variant);
        }

        let mut kinds = markers::written(variants);
        if let Some(kind) = kinds.clone().find(|kind| self.item.is(kind)) {
            return Some(kind);
        }
        // The kind may be left out where there is only one.
        if matches!(self.item.shape, Shape::Record(None, _)) && kinds.clone().count() == 1 {
            return kinds.next();
        }
        by_shape.or(marked(markers::OTHER))
    }

    /// Checks that the item is a `name(…)`, with no fields but these and those that are taken.
    fn check_record(&mut self, name: &'static str, fields: &[&'static str]) -> Result<(), Failure> {
        let is_kindless = matches!(self.item.shape, Shape::Record(None, _));
        if self.kind.is_none() && !is_kindless && !self.item.is(name) {
            return Err(self.wrong_kind(&[name]));
        }

        let kind = self.kind.unwrap_or(name);
        if matches!(self.item.shape, Shape::Wrapped(..)) && !fields.contains(&markers::UNNAMED) {
            return Err(self.report(mistakes::unnamed_value(self.item, kind, fields)));
        }
        Ok(())
    }

    /// The item's fields that neither this type nor one around it has a place for.
    fn other_fields(&self, fields: &[&'static str]) -> Vec<&'de Entry> {
        let is_known = |entry: &Entry| {
            let mut known = fields.iter().chain(&self.taken);
            known.any(|field| field.eq_ignore_ascii_case(entry.name()))
        };
        let written = self.item.fields().iter();
        written.filter(|entry| !is_known(entry)).collect()
    }

    /// What there is to put in a struct's field, if anything.
    fn content_of(&self, field: &'static str, all: &[&'static str]) -> Option<Content<'de>> {
        match (field, &self.item.shape) {
            (markers::SPAN, _) => Some(Content::Span(self.item.span)),
            (markers::HEAD, _) => Some(Content::Span(self.item.head())),
            (markers::ITSELF, _) => Some(Content::Itself),
            (markers::REST, _) => Some(Content::Rest(self.other_fields(all))),
            (markers::UNNAMED, Shape::Wrapped(_, value)) => Some(Content::Item(value)),
            _ => self.item.field(field).map(Content::Item),
        }
    }

    /// It stands apart from the generic code that uses it, which would otherwise bring a copy of the
    /// sort for each of a hundred types.
    fn contents(&self, fields: &'static [&'static str]) -> Vec<(&'static str, Content<'de>)> {
        let mut contents = vec![];
        for &field in fields {
            if let Some(content) = self.content_of(field, fields) {
                contents.push((field, content));
            }
        }
        // A wrong kind is the first thing to be told.
        contents.sort_by_key(|(field, _)| *field != markers::ITSELF);
        contents
    }

    fn read_fields<V: Visitor<'de>>(
        &mut self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        visitor.visit_map(Fields {
            contents: self.contents(fields).into_iter(),
            next: None,
            names: fields,
            reader: self,
        })
    }
}

impl<'de> Deserializer<'de> for Reader<'_, 'de, '_> {
    type Error = Failure;

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        if name == markers::WORDS {
            return match self.item.snippet() {
                Some(snippet) => visitor.visit_seq(Words::of(snippet, self.file.sources)),
                None => Err(self.report(mistakes::not_text(self.item))),
            };
        }

        // Only the innermost of the types that share an item knows all its fields.
        let mut unknown = vec![];
        if !fields.contains(&markers::ITSELF) {
            self.check_record(name, fields)?;
            if !fields.contains(&markers::REST) {
                unknown = self.other_fields(fields);
            }
        }
        for entry in &unknown {
            let known = markers::written(fields).chain(self.taken.iter().copied());
            let draft = mistakes::unknown_field(self.kind.unwrap_or(name), entry, known);
            self.report(draft);
        }

        match self.read_fields(fields, visitor) {
            // A field that is missing is likely the one that was misspelt.
            _ if !unknown.is_empty() => Err(Failure::Reported),
            Err(Failure::MissingField(field)) => {
                Err(self.report(mistakes::missing_field(self.item, field)))
            }
            Err(Failure::Other(message)) if !self.file.problems.has_errors() => {
                Err(self.report(Draft::new(self.item.head(), message)))
            }
            read => read,
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        if name == markers::KEYWORD {
            let written = self.item.word().unwrap_or_default();
            let mut keywords = variants.iter();
            return match keywords.find(|keyword| keyword.eq_ignore_ascii_case(written)) {
                Some(keyword) => visitor.visit_enum(keyword.into_deserializer()),
                None => Err(self.report(mistakes::not_keyword(self.item, self.field, variants))),
            };
        }

        match self.variant_among(variants) {
            Some(name) => visitor.visit_enum(Variant { name, reader: self }),
            None => Err(self.wrong_kind(variants)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        if name == markers::QUOTED && !matches!(self.item.shape, Shape::Text(_)) {
            return Err(self.report(mistakes::not_text(self.item)));
        }
        if name == markers::NAME && self.item.snippet().is_none() {
            return Err(self.report(mistakes::not_name(self.item)));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Failure> {
        match &self.item.shape {
            Shape::Map(entries) => visitor.visit_map(Entries::new(entries.iter(), self.file)),
            _ => Err(self.report(mistakes::not_named(self.item, self.field))),
        }
    }

    /// Where a list can stand, so can one thing on its own.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_seq(Items {
            items: self.item.each().iter(),
            field: self.field,
            file: self.file,
        })
    }

    fn deserialize_bool<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Failure> {
        match self.item.shape {
            Shape::Flag(flag) => visitor.visit_bool(flag),
            _ => Err(self.report(mistakes::not_flag(self.item, self.field))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_some(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Failure> {
        match self.item.shape {
            Shape::Number(number) => visitor.visit_i64(number),
            _ => Err(self.report(mistakes::not_value(self.item.head()))),
        }
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct tuple tuple_struct identifier
    }
}

/// What goes in one of a struct's fields.
enum Content<'de> {
    Item(&'de Item),
    Itself,
    Span(Span),
    Rest(Vec<&'de Entry>),
}

/// The fields of a struct.
struct Fields<'f, 'r, 'de, 'p> {
    contents: vec::IntoIter<(&'static str, Content<'de>)>,
    next: Option<(&'static str, Content<'de>)>,
    names: &'static [&'static str],
    reader: &'f mut Reader<'r, 'de, 'p>,
}

impl<'de> MapAccess<'de> for Fields<'_, '_, 'de, '_> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Failure> {
        self.next = self.contents.next();
        match self.next {
            Some((field, _)) => seed.deserialize(field.into_deserializer()).map(Some),
            None => Ok(None),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Failure> {
        let (field, content) = self.next.take().ok_or(Failure::Reported)?;
        let outer = &mut *self.reader;
        match content {
            Content::Item(item) => seed.deserialize(Reader::new(item, field, outer.file)),
            Content::Span(span) => read_span(seed, span),
            Content::Rest(entries) => {
                let entries = Entries::new(entries.into_iter(), outer.file);
                seed.deserialize(MapAccessDeserializer::new(entries))
            }
            Content::Itself => {
                let own = markers::written(self.names);
                seed.deserialize(Reader {
                    item: outer.item,
                    field: outer.field,
                    kind: outer.kind,
                    taken: own.chain(outer.taken.iter().copied()).collect(),
                    file: outer.file,
                })
            }
        }
    }
}

/// The variant that was picked for an item.
struct Variant<'r, 'de, 'p> {
    name: &'static str,
    reader: Reader<'r, 'de, 'p>,
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de, '_> {
    type Error = Failure;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(
        mut self,
        seed: V,
    ) -> Result<(V::Value, Self), Failure> {
        let variant = seed.deserialize(self.name.into_deserializer())?;
        self.reader.kind = markers::written(&[self.name]).next();
        Ok((variant, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de, '_> {
    type Error = Failure;

    fn unit_variant(mut self) -> Result<(), Failure> {
        let is_bare = matches!(self.reader.item.shape, Shape::Word(_));
        if self.reader.kind.is_some() && !is_bare {
            let draft = mistakes::takes_no_brackets(self.reader.item, self.name);
            return Err(self.reader.report(draft));
        }
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Failure> {
        seed.deserialize(self.reader)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        self.reader.deserialize_struct(self.name, fields, visitor)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Failure> {
        self.reader.deserialize_any(visitor)
    }
}

/// The items of a list.
struct Items<'r, 'de, 'p> {
    items: std::slice::Iter<'de, Item>,
    field: &'static str,
    file: &'r mut File<'de, 'p>,
}

impl<'de> SeqAccess<'de> for Items<'_, 'de, '_> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Failure> {
        let Some(item) = self.items.next() else {
            return Ok(None);
        };
        seed.deserialize(Reader::new(item, self.field, self.file))
            .map(Some)
    }
}

/// Names with their values.
struct Entries<'r, 'de, 'p, I> {
    entries: I,
    next: Option<&'de Entry>,
    file: &'r mut File<'de, 'p>,
}

impl<'r, 'de, 'p, I> Entries<'r, 'de, 'p, I> {
    fn new(entries: I, file: &'r mut File<'de, 'p>) -> Self {
        Self {
            entries,
            next: None,
            file,
        }
    }
}

impl<'de, I: Iterator<Item = &'de Entry>> MapAccess<'de> for Entries<'_, 'de, '_, I> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Failure> {
        self.next = self.entries.next();
        let Some(entry) = self.next else {
            return Ok(None);
        };
        let words = Words::of(&entry.key, self.file.sources);
        seed.deserialize(SeqAccessDeserializer::new(words))
            .map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Failure> {
        let entry = self.next.take().ok_or(Failure::Reported)?;
        seed.deserialize(Reader::new(&entry.value, "", self.file))
    }
}

/// The fields of [`markers::WORDS`], in order: the text, how it was written, and where.
struct Words<'de> {
    texts: std::array::IntoIter<&'de str, 2>,
    span: Span,
}

impl<'de> Words<'de> {
    fn of(snippet: &'de Snippet, sources: &'de Sources) -> Self {
        Self {
            texts: [&snippet.text, sources.text(snippet.span)].into_iter(),
            span: snippet.span,
        }
    }
}

impl<'de> SeqAccess<'de> for Words<'de> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Failure> {
        let element = match self.texts.next() {
            Some(text) => seed.deserialize(BorrowedStrDeserializer::new(text)),
            None => read_span(seed, self.span),
        };
        element.map(Some)
    }
}

fn read_span<'de, T: DeserializeSeed<'de>>(seed: T, span: Span) -> Result<T::Value, Failure> {
    let numbers = [span.source, span.start, span.end];
    seed.deserialize(de::value::SeqDeserializer::new(numbers.into_iter()))
}
