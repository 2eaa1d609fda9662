//! Takes the working variables out of an expression.
//!
//! A `let` is replaced by its formula, which is sound so long as nothing that the formula reads has
//! changed since. If something may have, and the `let` came before every change, players are told
//! of what was on the sheet "at the start". Failing that, the expression cannot be told.

use super::{
    Teller,
    scope::{Binding, Fact, Moment},
};
use crate::{
    builtins::Kind,
    declare::{Code, Formula, Things},
    model::{Meaning, Name},
    rulebook::{
        expr::Reach,
        things::singular,
        trees::{change_all, divides, holds_any, made_name, parts},
        values::is_short,
    },
    syntax::{Each, Expr, Form, Word},
    text::fold,
};

/// Whether fractions are kept where an expression stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fractions {
    Dropped,
    /// It is inside `round_up` or `round_down`.
    Kept,
}

impl Teller<'_> {
    /// An expression as players are told it, unless it cannot be.
    pub(super) fn plain(&mut self, expr: &Expr) -> Option<Expr> {
        if self.book.has_effects(expr) {
            self.scope.note_a_change();
        }
        let mut plain = expr.clone();
        if self.substitute(&mut plain, Fractions::Dropped).is_none() {
            self.omissions += 1;
            return None;
        }
        self.fold(&mut plain, Fractions::Dropped);
        Some(plain)
    }

    /// The same for a condition, which may be known to hold or to fail.
    pub(super) fn plain_test(&mut self, test: &Expr) -> Option<Expr> {
        let mut test = self.plain(test)?;
        self.settle(&mut test);
        Some(test)
    }

    pub(super) fn parsed<'f>(&self, formula: &'f Formula) -> Option<&'f Expr> {
        formula.parsed(&self.book.model.limits).ok()
    }

    /// A formula in words, or something vague if it cannot be told.
    pub(super) fn formula(&mut self, formula: &Formula, most: Reach) -> String {
        match self.parsed(formula).and_then(|expr| self.plain(expr)) {
            Some(plain) => self.book.within(&plain, most),
            None => "a figure that depends on the case".into(),
        }
    }

    /// Notes that a test, which is plain already, has this outcome from here on.
    pub(super) fn learn(&mut self, test: &Expr, holds: bool) {
        match (&test.form, holds) {
            (Form::Not(inner), _) => self.learn(inner, !holds),
            (Form::And(parts), true) | (Form::Or(parts), false) => {
                for part in parts {
                    self.learn(part, holds);
                }
            }
            _ if self.book.is_chancy(test) => {}
            _ => self.scope.learn(Fact {
                words: self.book.expr(test),
                holds,
                true_at: self.can_change(test).then_some(self.scope.now),
            }),
        }
    }

    /// Whether a step could make an expression come to something else.
    pub(super) fn can_change(&self, expr: &Expr) -> bool {
        holds_any(expr, &|part| match &part.form {
            Form::Name(name) if self.is_local(name) => self.locals.is_changing(name.span),
            Form::Name(name) => !matches!(
                self.book.mentions.get(&name.span),
                None | Some(Meaning::Declared(Name::Setting(_)))
            ),
            Form::Member(..) | Form::Index(..) => true,
            Form::Call(..) => !matches!(
                self.book.kind_of_call(part),
                Some(Kind::Function(_) | Kind::Round(_) | Kind::Given | Kind::Successes)
            ),
            _ => false,
        })
    }

    /// Whether a local is told by a name.
    pub(super) fn is_known_to_players(&self, local: &Word) -> bool {
        match self.binding(local) {
            Some(binding) => matches!(binding, Binding::Called(_)),
            None => !self.locals.is_private(local.span),
        }
    }

    pub(super) fn is_local(&self, name: &Word) -> bool {
        self.book.locals.contains(&name.span)
    }

    /// `ITEM in THINGS where …`, made plain. The item stays in scope even if it cannot be told.
    pub(super) fn plain_each(&mut self, each: &Each) -> Option<Each> {
        let source = self.plain(&each.source);
        let name = self.name_item(each);
        let filter = match &each.filter {
            Some(filter) => Some(self.plain_test(filter)?),
            None => None,
        };
        Some(Each {
            value: None,
            name,
            source: source?,
            filter: filter.filter(|test| !matches!(test.form, Form::Flag(true))),
        })
    }

    /// Things to go through, with `before_each` in front; or one thing, with `before_one`.
    pub(super) fn things(
        &mut self,
        things: &Code<Things>,
        before_each: &str,
        before_one: &str,
    ) -> String {
        let each = things.parsed(&self.book.model.limits).ok();
        let Some(each) = each.and_then(Things::each) else {
            return self.book.things(things, before_each, before_one);
        };
        match self.plain_each(&each) {
            Some(plain) => format!("{before_each}{}", self.book.each(&plain)),
            None => format!("some of {}", self.whole_of(&each.source)),
        }
    }

    /// The track or the list that a place is part of.
    pub(super) fn whole_of(&self, place: &Expr) -> String {
        match &place.form {
            Form::Name(name) if !self.is_local(name) => self.book.expr(place),
            Form::Index(whole, _) | Form::In(_, whole) => self.whole_of(whole),
            Form::Each(each) => self.whole_of(&each.source),
            _ => "what is on a sheet".into(),
        }
    }

    /// One of *wounds* is a *wound*, whatever the designer calls it.
    fn name_item(&mut self, each: &Each) -> Word {
        let mut wishes = vec![];
        if let Some(source) = each.source.name()
            && let Some(meaning) = self.book.meaning(source)
        {
            let is_free = |noun: &String| self.book.model.name(&fold(noun)).is_none();
            wishes.extend(singular(&source.text).filter(is_free));
            if let Name::List(_) = meaning {
                wishes.push("entry".into());
            }
        }
        if self.book.is_a_company(&each.source) && each.name.key.chars().count() == 1 {
            wishes.push("character".into());
        }
        Word::new(&self.scope.call(&each.name.text, &wishes), each.name.span)
    }

    fn substitute(&mut self, expr: &mut Expr, fractions: Fractions) -> Option<()> {
        if let Some(mut formula) = self.book.formula_of_call(expr)
            && self.substitute(&mut formula, fractions).is_some()
        {
            self.fold(&mut formula, fractions);
            if is_short(&formula) {
                *expr = formula;
                return Some(());
            }
        }

        let kind = self.book.kind_of_call(expr);
        match &mut expr.form {
            Form::Name(name) if self.is_local(name) => {
                *expr = self.local(name, fractions)?;
                return Some(());
            }
            Form::Each(each) => {
                let opening = self.scope.open();
                let told = self.substitute_in_each(each, fractions);
                self.scope.close(opening);
                return told;
            }
            _ => {}
        }

        let fractions = match kind {
            Some(Kind::Round(_)) => Fractions::Kept,
            _ => fractions,
        };
        for part in parts(expr) {
            // Here `x in things` names an item, and is no test.
            if let Some(Kind::Aggregate(_) | Kind::Pick) = kind
                && let Some(each) = part.each()
            {
                part.form = Form::Each(Box::new(each));
            }
            self.substitute(part, fractions)?;
        }
        Some(())
    }

    fn substitute_in_each(&mut self, each: &mut Each, fractions: Fractions) -> Option<()> {
        let written = each.clone();
        self.substitute(&mut each.source, fractions)?;
        each.name = self.name_item(&written);
        for part in each.filter.iter_mut().chain(&mut each.value) {
            self.substitute(part, fractions)?;
        }
        Some(())
    }

    fn local(&self, name: &Word, fractions: Fractions) -> Option<Expr> {
        let called = |words: &str| Expr {
            form: Form::Name(Word::new(words, name.span)),
            span: name.span,
        };
        match self.binding(name) {
            Some(Binding::Called(words)) => Some(called(words)),
            Some(Binding::Hidden) => None,
            Some(Binding::StandsFor(value, _))
                if fractions == Fractions::Kept && divides(value) =>
            {
                None
            }
            Some(Binding::StandsFor(value, then)) => {
                if *then == self.scope.now || !self.can_change(value) {
                    Some(value.clone())
                } else if *then == Moment::START {
                    self.as_at_the_start(value)
                } else {
                    None
                }
            }
            // Armour and some rules are told once, with the names of whichever event uses them.
            None => self.is_known_to_players(name).then(|| called(&name.text)),
        }
    }

    fn as_at_the_start(&self, value: &Expr) -> Option<Expr> {
        let mut earlier = value.clone();
        change_all(&mut earlier, &mut |part| {
            let Some(name) = part.name().filter(|name| !self.is_local(name)) else {
                return;
            };
            let is_one_figure = match self.book.mentions.get(&name.span) {
                Some(Meaning::Declared(Name::Field(field))) => {
                    self.book.model.fields[*field].family.is_none()
                }
                Some(Meaning::Declared(Name::Member(..) | Name::Value(_))) => true,
                _ => false,
            };
            if is_one_figure {
                *part = made_name(&format!("{} at the start", name.text));
            }
        });
        (!self.can_change(&earlier)).then_some(earlier)
    }
}
