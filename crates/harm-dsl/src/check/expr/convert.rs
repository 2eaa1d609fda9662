//! When one type may stand for another: options and text, entries and their names.

use std::sync::Arc;

use super::super::{Checker, Typed, frame::Message};
use crate::{
    error::{Checked, Draft},
    ir::{BinOp, Field, KEY, ListRef, Node, Place, Span, Type, key},
    syntax::Word,
    text::{listed, suggest},
};

impl Checker<'_> {
    pub(in crate::check) fn plain_type(&self, ty: Type) -> Type {
        match ty {
            Type::Pool(_) => Type::Number,
            Type::Entry(list, _) => self.program.lists[list].fields[0].0.ty,
            ty => ty,
        }
    }

    pub(in crate::check) fn plain(&mut self, value: Typed, span: Span) -> Checked<Typed> {
        let node = match value.ty {
            Type::Entry(list, who) => self.on_sheet_at(who, value.node, span, |row| {
                Place::cell(ListRef::Sheet(list), row, KEY).read()
            })?,
            _ => value.node,
        };
        Ok(Typed::new(node, self.plain_type(value.ty)))
    }

    pub(in crate::check) fn convert(
        &mut self,
        value: Typed,
        want: Type,
        span: Span,
    ) -> Checked<Node> {
        if value.ty == want {
            return Ok(value.node);
        }
        let written = value.ty;
        let Typed { node, ty } = self.plain(value, span)?;
        match (ty, want) {
            _ if ty == want => Ok(node),
            (Type::Option(set), Type::Text) => Ok(node.lookup(self.keys(set))),
            (Type::Option(from), Type::Option(to))
                if self
                    .keys(from)
                    .iter()
                    .any(|key| self.program.sets[to].position_of(*key).is_some()) =>
            {
                self.option(node.lookup(self.keys(from)), to, span)
            }
            (Type::Text, Type::Option(set)) => self.option(node, set, span),
            (Type::Text | Type::Option(_), Type::Several(set)) => {
                let (base, count) = (
                    self.program.sets[set].base(),
                    self.program.sets[set].members.len() as u32,
                );
                Ok(self
                    .convert(Typed { node, ty }, Type::Option(set), span)?
                    .lookup((0..count).map(|at| base.pow(at)).collect()))
            }
            _ => self.mismatch(written, want, span),
        }
    }

    fn mismatch<T>(&mut self, found: Type, want: Type, span: Span) -> Checked<T> {
        let text = self.written(span);
        let help = match (self.plain_type(found), want) {
            (Type::Number, Type::Flag) if text.parse::<i64>().is_ok() => {
                format!(
                    "say what should come to that, as in `TRACK >= {text}`; or write `true` or `false`"
                )
            }
            (Type::Number, Type::Flag) => {
                format!("compare it with something, as in `{text} > 0`; or write `true` or `false`")
            }
            (Type::Flag, Type::Number) => format!("to count it, write `if {text} then 1 else 0`"),
            (Type::Number, Type::Duration) => "give it a unit, as in `2h` or `amount * 1h`".into(),
            (Type::Duration, Type::Number) => format!("divide it by a unit, as in `{text} / 1h`"),
            (Type::Number | Type::Flag, Type::Option(_))
                if self.script.is_some() && self.is_local(&Word::new(&text, span)) =>
            {
                format!("`let` keeps an option only if it is in quotes, as in `let {text} = \"…\"`")
            }
            (member, Type::Number | Type::Flag) | (Type::Number | Type::Flag, member)
                if let Some(family) = self.family_of(member) =>
            {
                format!("a member's name is not its value. For that, write `{family}[…]`")
            }
            (_, Type::Text) => format!("text goes in quotes: \"{text}\""),
            (Type::Text, Type::Number | Type::Flag | Type::Duration)
                if text.starts_with(['"', '\'']) =>
            {
                "take the quotes off".into()
            }
            _ => format!("give {}", self.program.describe(want)),
        };
        let message = format!(
            "`{text}` is {}, and this needs {}",
            self.program.describe(found),
            self.program.describe(want)
        );
        self.fail(Draft::new(span, message).help(help))
    }

    /// The family whose members are the options of this type, if there is one.
    pub(in crate::check) fn family_of(&self, ty: Type) -> Option<&str> {
        let is_own =
            |field: &&Field| field.names_members && field.family.map(Type::Option) == Some(ty);
        self.program
            .fields
            .iter()
            .find(is_own)
            .map(|field| field.name.as_str())
    }

    /// The key of each option's name.
    pub(in crate::check) fn keys(&self, set: usize) -> Arc<[i64]> {
        self.charge(self.program.sets[set].positions.len());
        self.program.sets[set].names().map(key).collect()
    }

    pub(super) fn not_an_option(&self, word: &str, set: usize, span: Span) -> Draft {
        let set = &self.program.sets[set];
        Draft::new(
            span,
            format!("`{word}` is not one of the options in `{}`", set.name),
        )
        .label("not in this ruleset")
        .help(suggest(word, set.names()))
    }

    /// The option that a text names.
    fn option(&mut self, text: Node, set: usize, span: Span) -> Checked<Node> {
        if let Some(key) = text.constant() {
            let found = self.program.sets[set].position_of(key);
            return found.map(Node::from).ok_or_else(|| {
                self.problems
                    .add(self.not_an_option(&self.spelling(key), set, span))
            });
        }
        self.charge(self.program.sets[set].positions.len());
        let (options, at) = (self.program.sets[set].clone(), self.temp());
        self.once(text, |_, text| {
            let message = Message::new("`")
                .value(Typed::new(text.clone(), Type::Text))
                .text(format!("` is not one of the options in `{}`", options.name));
            let unknown = message.fault(span, format!("use {}", listed(options.names(), "or")));
            let find = Node::set(
                at,
                Node::Position(Box::new(text), options.positions.clone()),
            );
            Ok(Node::Block(vec![
                find,
                Node::local(at).with(BinOp::Lt, 0).then(unknown),
                Node::local(at),
            ]))
        })
    }

    /// Two values as one type, in which equal things are equal numbers.
    pub(in crate::check) fn comparable(
        &mut self,
        a: Typed,
        a_span: Span,
        b: Typed,
        b_span: Span,
    ) -> Checked<(Typed, Typed)> {
        if a.ty == b.ty && !matches!(a.ty, Type::Pool(_)) {
            return Ok((a, b));
        }
        let (a, b) = (self.plain(a, a_span)?, self.plain(b, b_span)?);
        match (a.ty, b.ty) {
            (Type::Text, Type::Option(_)) => {
                self.comparable(b, b_span, a, a_span).map(|(b, a)| (a, b))
            }
            // Text that is only known in play may well be none of the options, and is then unequal.
            (Type::Option(set), Type::Text) if b.node.constant().is_none() => {
                let position =
                    Node::Position(Box::new(b.node), self.program.sets[set].positions.clone());
                Ok((a, Typed::new(position, Type::Option(set))))
            }
            (Type::Option(_), Type::Option(_)) if a.ty != b.ty => {
                self.convert(b.clone(), a.ty, b_span)?;
                Ok((
                    Typed::new(self.convert(a, Type::Text, a_span)?, Type::Text),
                    Typed::new(self.convert(b, Type::Text, b_span)?, Type::Text),
                ))
            }
            (ty, _) if a.node.constant().is_some() && b.node.constant().is_none() && ty != b.ty => {
                Ok((Typed::new(self.convert(a, b.ty, a_span)?, b.ty), b))
            }
            (ty, _) => Ok((a, Typed::new(self.convert(b, ty, b_span)?, ty))),
        }
    }
}
