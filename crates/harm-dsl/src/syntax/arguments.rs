//! Reads a name and the values given to it, as in `hit 3 piercing=true`.

use std::ops::Range;

use super::{
    Call, Expr, Fields, Form, Named, Parser, Word,
    parser::Rule,
    parts::{Part, Parts},
};
use crate::error::{Checked, Draft};

/// A bare value that is only these is the middle of a sum that has spaces in it.
const OPERATORS: &str = "+-*/−–×÷<>";

impl<'a> Parser<'a> {
    /// `NAME value … name=value …`, for these characters or for the one before its name.
    pub(super) fn call(&mut self, mut who: Vec<Expr>, mut parts: Parts<'a>) -> Checked<Call> {
        let name = match parts.take_if(Rule::place) {
            Some(place) => {
                let (owner, name) = self.owner_and_name(place)?;
                who.push(owner);
                name
            }
            None => self.next_word(&mut parts)?,
        };
        let mut values = Parts::of(parts.one()?);
        let mut bare = vec![];
        while let Some(value) = values.take_if(Rule::bare) {
            let mut range = self.range(&value);
            // These list characters, as the start of an event's line does with commas.
            if matches!(name.key.as_str(), "leave" | "reset") && value.as_str().ends_with(',') {
                range.end -= 1;
            }
            bare.push(self.bare_value(&range)?);
        }
        let named = self.named_values(values)?;
        Ok(Call {
            who,
            name,
            bare,
            named,
        })
    }

    /// `target.guard.defend`, cut at its last dot.
    fn owner_and_name(&mut self, place: Part<'a>) -> Checked<(Expr, Word)> {
        let Expr { form, span } = self.expr(place)?;
        if let Form::Member(owner, member) = form
            && let Form::Name(name) = member.form
        {
            return Ok((*owner, name));
        }
        let draft = Draft::new(span, "this should end in a name");
        self.problems
            .fail(draft.help("its values follow it after a space, as in `do target.damage 3`"))
    }

    /// The grammar has only found where the value ends, so that `3 -1` is two values and not a sum.
    /// It is now parsed by itself.
    fn bare_value(&mut self, range: &Range<usize>) -> Checked<Expr> {
        if self.text(range).chars().all(|c| OPERATORS.contains(c)) {
            let draft = Draft::new(
                self.snippet.span_of(range.start, range.end),
                "a bare value cannot have spaces in it",
            )
            .help("take the spaces out, or put the whole value in brackets");
            return self.problems.fail(draft);
        }
        let usage = "`name=value`, or as a value with no spaces in it. \
                     Put a sum with spaces in brackets";
        let mut parts = self.parse(Rule::whole_expr, range, Some(usage))?;
        self.next_expr(&mut parts)
    }

    pub(super) fn named_values(&mut self, parts: Parts<'a>) -> Checked<Vec<Named>> {
        parts.map(|part| self.named_value(part)).collect()
    }

    /// `name=value`, or `name[member]=value`.
    fn named_value(&mut self, part: Part<'a>) -> Checked<Named> {
        let mut parts = Parts::of(part);
        let mut target = Parts::of(parts.one()?);
        let name = self.next_word(&mut target)?;
        let member = match target.next() {
            Some(index) => Some(self.inner_expr(index)?),
            None => None,
        };
        let value = self.value_or_entries(parts.one()?)?;
        Ok(Named {
            name,
            member,
            value,
        })
    }

    /// Only a `character` line has entries.
    fn value_or_entries(&mut self, part: Part<'a>) -> Checked<Expr> {
        let span = self.span(&part);
        match part.as_rule() {
            Rule::entries => {
                let items = Parts::of(part).map(|item| self.value_or_entries(item));
                let form = Form::List(items.collect::<Checked<_>>()?);
                Ok(Expr { form, span })
            }
            Rule::entry => self.entry(part),
            _ => self.expr(part),
        }
    }

    /// One value in brackets is just that value.
    fn entry(&mut self, part: Part<'a>) -> Checked<Expr> {
        let span = self.span(&part);
        let mut fields = Fields::default();
        for field in Parts::of(part) {
            match (field.as_rule(), fields.named.first()) {
                (Rule::named, _) => fields.named.push(self.named_value(field)?),
                (_, None) => fields.bare.push(self.expr(field)?),
                (_, Some(_)) => {
                    let draft =
                        Draft::new(self.span(&field), "a bare value cannot follow a named one");
                    return self
                        .problems
                        .fail(draft.help("put its field's name and `=` before it"));
                }
            }
        }
        if fields.named.is_empty() && fields.bare.len() == 1 {
            return Ok(fields.bare.remove(0));
        }
        Ok(Expr {
            form: Form::Entry(Box::new(fields)),
            span,
        })
    }
}
