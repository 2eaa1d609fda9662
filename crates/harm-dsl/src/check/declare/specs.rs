//! The types of stats, tracks, parameters, fields and columns, as they are written.

use super::super::{
    Checker, Typed, all,
    frame::Message,
    items::{Layout, is_unlimited, prose},
};
use crate::{
    error::{Checked, Draft},
    ir::{BinOp, Bounds, Name, Node, Param, Span, Type},
    ron::{Item, Shape},
    syntax::Word,
    text::suggest,
};

#[derive(Clone, Copy)]
pub(in crate::check) struct Spec<'a> {
    pub ty: Type,
    pub item: &'a Item,
}

pub(super) const PARAMETERS: &[Layout] = &[
    ("Number", &["default", "min", "max", "optional"]),
    ("Flag", &["default", "optional"]),
    ("Text", &["default", "optional"]),
    ("Duration", &["default", "min", "max", "optional"]),
    ("OneOf", &["options", "default", "optional"]),
    ("SeveralOf", &["options", "default", "optional"]),
    ("Entry", &["of"]),
];

pub(super) const FIELDS: &[Layout] = &[
    ("Number", &["default", "min", "max"]),
    ("Flag", &["default"]),
    ("Text", &["default"]),
    ("Duration", &["default", "min", "max"]),
    ("OneOf", &["options", "default"]),
    ("SeveralOf", &["options", "default"]),
];

pub(super) const COLUMNS: &[Layout] = &[
    ("Number", &["default", "roll"]),
    ("Flag", &["default"]),
    ("Text", &["default"]),
    ("Duration", &["default", "roll"]),
    ("OneOf", &["options", "default"]),
    ("SeveralOf", &["options", "default"]),
];

impl<'a> Spec<'a> {
    pub fn default(&self) -> Option<&'a Item> {
        self.item.field("default").or(self.item.field("start"))
    }

    pub fn optional(&self) -> bool {
        matches!(
            self.item.field("optional"),
            Some(Item {
                shape: Shape::Flag(true),
                ..
            })
        )
    }

    pub fn is_counted(&self) -> bool {
        matches!(self.ty, Type::Number | Type::Duration)
    }
}

/// The value in `Kind(value)`, or in `Kind(field: value)`.
pub(super) fn argument<'a>(item: &'a Item, field: &str) -> Option<&'a Item> {
    match &item.shape {
        Shape::Wrapped(_, inner) => Some(inner),
        _ => item.field(field),
    }
}

impl<'a> Checker<'a> {
    /// `name` is given to any options that are listed in place.
    pub(super) fn spec(
        &mut self,
        name: &Word,
        item: &'a Item,
        layouts: &[Layout],
    ) -> Checked<Spec<'a>> {
        let kind = self.layout(item, layouts)?;
        if self.switch(item, "optional")? && item.field("default").is_some() {
            return self.fail(
                Draft::new(
                    item.head(),
                    "`optional` and `default` cannot be used together",
                )
                .help("with a default it can be left out already"),
            );
        }
        let ty = match kind {
            "Flag" => Type::Flag,
            "Text" => Type::Text,
            "Duration" => Type::Duration,
            "OneOf" => Type::Option(self.options_of(name, item)?),
            "SeveralOf" => {
                let set = self.options_of(name, item)?;
                self.several_of(set, item.head())?
            }
            "Entry" => {
                let list =
                    argument(item, "of").map_or_else(|| self.need(item, "of", "\"wounds\""), Ok)?;
                let list = self.word(list)?;
                Type::Entry(self.list_named(&list)?, None)
            }
            _ => Type::Number,
        };
        Ok(Spec { ty, item })
    }

    pub(in crate::check) fn several_of(&mut self, set: usize, span: Span) -> Checked<Type> {
        match self.program.sets[set].base() {
            1 => self.fail(Draft::new(
                span,
                "several can be taken at once from at most 62 options",
            )),
            _ => Ok(Type::Several(set)),
        }
    }

    pub(in crate::check) fn list_named(&mut self, name: &Word) -> Checked<usize> {
        if let Some((Name::List(list), _)) = self.program.names.get(&name.key) {
            return Ok(*list);
        }
        let help = suggest(&name.text, self.program.lists.iter().map(|list| &list.name));
        self.fail(Draft::new(name.span, format!("no list is called `{}`", name.text)).help(help))
    }

    pub(in crate::check) fn options_of(&mut self, name: &Word, item: &'a Item) -> Checked<usize> {
        let options = argument(item, "options")
            .map_or_else(|| self.need(item, "options", "[\"light\", \"heavy\"]"), Ok)?;
        let listed_here = |set: &usize| {
            self.program.sets[*set]
                .members
                .first()
                .is_some_and(|first| {
                    Some(first.span)
                        == options
                            .each()
                            .first()
                            .and_then(Item::snippet)
                            .map(|text| text.span)
                })
        };
        match self
            .declared
            .field_sets
            .iter()
            .map(|(_, set)| *set)
            .find(listed_here)
        {
            Some(set) => Ok(set),
            None if matches!(options.shape, Shape::List(_)) => self.new_set(name, options),
            None => {
                let name = self.word(options)?;
                self.set_named(&name)
            }
        }
    }

    /// The options of a table, of a family, or of a stat that lists its own.
    pub(in crate::check) fn set_named(&mut self, name: &Word) -> Checked<usize> {
        self.used.insert(("names", name.key.clone()));
        if let Some((Name::Table(set), _)) = self.program.names.get(&name.key) {
            return Ok(*set);
        }
        if let Some((_, set)) = self
            .declared
            .field_sets
            .iter()
            .find(|(known, _)| *known == name.key)
        {
            return Ok(*set);
        }
        let known = self
            .declared
            .tables
            .keys()
            .chain(self.declared.field_sets.iter().map(|(_, set)| set));
        let known: Vec<&str> = known
            .map(|set| self.program.sets[*set].name.as_str())
            .collect();
        let help = if known.is_empty() {
            "list the options in square brackets, or declare them under `tables`".into()
        } else {
            suggest(&name.text, known)
        };
        self.fail(
            Draft::new(
                name.span,
                format!("no table or family is called `{}`", name.text),
            )
            .help(help),
        )
    }

    pub(super) fn specs(
        &mut self,
        item: &'a Item,
        field: &str,
        layouts: &[Layout],
    ) -> Checked<Vec<(Word, Spec<'a>)>> {
        let entries = self.entries(item, field)?;
        all(entries.iter().map(|entry| {
            let name = self.new_name(&entry.key)?;
            let spec = self.spec(&name, &entry.value, layouts)?;
            Ok((name, spec))
        }))
    }

    pub(in crate::check) fn param(&self, name: &Word, spec: Spec<'a>) -> Param {
        let default = spec.default().map(|item| {
            item.word()
                .map_or_else(|| self.written(item.span), String::from)
        });
        Param {
            name: name.text.clone(),
            about: prose(spec.item, "about"),
            ty: spec.ty,
            default,
            optional: spec.optional(),
            bounds: Bounds::default(),
        }
    }

    /// One end of a spec's range. With `from_zero`, the lower end is 0 unless it says otherwise.
    pub(in crate::check) fn end(
        &mut self,
        spec: Spec<'a>,
        upper: bool,
        from_zero: bool,
    ) -> Checked<Option<Node>> {
        match spec.item.field(if upper { "max" } else { "min" }) {
            None => Ok((spec.is_counted() && !upper && from_zero).then_some(Node::Const(0))),
            Some(end) if is_unlimited(end) => Ok(None),
            Some(end) if !spec.is_counted() => self.fail(
                Draft::new(end.head(), "only a number or a length of time has a range")
                    .help("take this out"),
            ),
            Some(end) => self.item(end, spec.ty).map(Some),
        }
    }

    /// Both ends, with what is known of them before play. `default` must lie between them.
    pub(in crate::check) fn range(
        &mut self,
        spec: Spec<'a>,
        from_zero: bool,
        default: Option<&Node>,
    ) -> Checked<Range> {
        let (min, max) = (
            self.end(spec, false, from_zero),
            self.end(spec, true, from_zero),
        );
        let range = Range {
            min: min?,
            max: max?,
            ty: spec.ty,
        };
        let bounds = range.bounds();
        if let (Some(min), Some(max)) = (bounds.min, bounds.max)
            && min > max
        {
            let message = format!(
                "this range is empty: it runs from {} to {}",
                self.show(spec.ty, min),
                self.show(spec.ty, max)
            );
            let at = spec.item.field("max").unwrap_or(spec.item).head();
            return self.fail(
                Draft::new(at, message)
                    .help("`min` is 0 unless it is given, and `max` must not be below it"),
            );
        }
        if let Some((item, value)) = spec.default().zip(default) {
            self.within(
                value,
                bounds,
                spec.ty,
                "the value that it starts with",
                item.span,
            )?;
        }
        Ok(range)
    }

    /// Checks a value against its range now, if both are known.
    pub(in crate::check) fn within(
        &mut self,
        value: &Node,
        bounds: Bounds,
        ty: Type,
        what: &str,
        span: Span,
    ) -> Checked<()> {
        let Some(value) = value.constant().filter(|value| !bounds.holds(*value)) else {
            return Ok(());
        };
        let allowed = match (
            bounds.min.map(|min| self.show(ty, min)),
            bounds.max.map(|max| self.show(ty, max)),
        ) {
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("{min} or more"),
            (None, max) => format!("{} or less", max.unwrap_or_default()),
        };
        let draft = Draft::new(
            span,
            format!("{what} must be {allowed}, and is {}", self.show(ty, value)),
        )
        .label("out of range");
        let unbounded =
            "numbers are 0 or more, unless the ruleset gives a lower `min` or `min: Unlimited`";
        self.fail(draft.help(if value < 0 && bounds.min == Some(0) {
            unbounded.into()
        } else {
            format!("give a value that is {allowed}")
        }))
    }
}

pub(in crate::check) struct Range {
    pub min: Option<Node>,
    pub max: Option<Node>,
    pub ty: Type,
}

impl Range {
    pub fn bounds(&self) -> Bounds {
        Bounds {
            min: self.min.as_ref().and_then(Node::constant),
            max: self.max.as_ref().and_then(Node::constant),
        }
    }

    pub fn clamp(&self, value: Node) -> Node {
        let ends = [(BinOp::Min, &self.max), (BinOp::Max, &self.min)];
        ends.into_iter().fold(value, |value, (op, end)| {
            end.iter()
                .fold(value, |value, end| value.with(op, end.clone()))
        })
    }

    /// Stops play if `value`, which is cheap to read, is out of range.
    pub fn check(&self, value: &Node, name: &str, span: Span) -> Node {
        let typed = |node: &Node| Typed::new(node.clone(), self.ty);
        let message = Message::new(format!("`{name}` must be "));
        let message = match (&self.min, &self.max) {
            (Some(min), Some(max)) => message.value(typed(min)).text(" to ").value(typed(max)),
            (Some(min), None) => message.value(typed(min)).text(" or more"),
            (None, Some(max)) => message.value(typed(max)).text(" or less"),
            (None, None) => return Node::NOTHING,
        };
        let outside = [(BinOp::Lt, &self.min), (BinOp::Gt, &self.max)]
            .into_iter()
            .filter_map(|(op, end)| Some(value.clone().with(op, end.clone()?)));
        Node::Any(outside.collect()).then(message.text(", and is ").value(typed(value)).fault(
            span,
            "`min(…)` and `max(…)` can hold a value within its range",
        ))
    }
}
