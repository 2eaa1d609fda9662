//! Expressions, in words.

use super::{
    Book,
    dice::dice_in_words,
    markdown::{series, spoken, term, text},
};
use crate::{
    declare::{Code, Formula, Things},
    duration::{parse_duration, spoken_duration},
    model::{Name, Parts, SettingId, Type},
    operator::BinOp,
    syntax::{Arm, Band, Each, Expr, Form, Timed, Word},
    value::Value,
};

/// How far a phrase reaches, and so where it needs brackets. Each reaches further than the last.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Reach {
    /// "*armour*"
    Word,
    /// "2 × *armour*"
    Product,
    /// "*armour* + 1"
    Sum,
    /// "the greater of 1 and *armour*"
    Phrase,
    /// "*armour* is above 1"
    Test,
    /// "*hurt* and *tired*"
    Both,
    /// "*hurt* or *tired*"
    Either,
    /// "1 if *hurt*, otherwise 2"
    Clause,
}

pub(super) struct Phrase {
    pub words: String,
    pub reach: Reach,
}

impl Reach {
    /// A phrase that reaches this far.
    pub fn of(self, words: String) -> Phrase {
        Phrase { words, reach: self }
    }
}

/// Whether a test is told as it is, or with a `not` before it.
#[derive(Clone, Copy)]
pub(super) enum Sense {
    Holds,
    Fails,
}

impl Sense {
    pub fn either(self, holds: &'static str, fails: &'static str) -> &'static str {
        match self {
            Self::Holds => holds,
            Self::Fails => fails,
        }
    }

    pub fn is(self) -> &'static str {
        self.either("is", "is not")
    }
}

/// `wound.treated`, in words.
pub(super) struct OwnedFlag {
    pub owner: String,
    pub flag: String,
}

impl Book<'_> {
    pub(super) fn expr(&self, expr: &Expr) -> String {
        self.phrase(expr).words
    }

    /// In brackets, if it reaches further than `most`.
    pub(super) fn within(&self, expr: &Expr, most: Reach) -> String {
        let Phrase { words, reach } = self.phrase(expr);
        if reach > most {
            format!("({words})")
        } else {
            words
        }
    }

    pub(super) fn formula(&self, formula: &Formula, most: Reach) -> String {
        let expr = formula.parsed(&self.model.limits).ok();
        expr.map(|expr| self.within(expr, most)).unwrap_or_default()
    }

    pub(super) fn formula_if_any(&self, formula: &Option<Formula>, most: Reach) -> Option<String> {
        formula.as_ref().map(|formula| self.formula(formula, most))
    }

    /// "*wound* in *wounds* where …"
    pub(super) fn each(&self, each: &Each) -> String {
        let source = self.within(&each.source, Reach::Phrase);
        let name = term(&each.name.text);
        let mut words = format!("{name} {} {source}", self.in_or_among(&each.source));
        if let Some(filter) = &each.filter {
            words += &format!(" where {}", self.within(filter, Reach::Either));
        }
        words
    }

    fn in_or_among(&self, things: &Expr) -> &'static str {
        if self.is_a_company(things) {
            "among"
        } else {
            "in"
        }
    }

    /// Things to go through, with `before_each` in front; or one thing, with `before_one`.
    pub(super) fn things(
        &self,
        things: &Code<Things>,
        before_each: &str,
        before_one: &str,
    ) -> String {
        let Some(Things(expr)) = things.parsed(&self.model.limits).ok() else {
            return String::new();
        };
        match expr.each() {
            Some(each) => format!("{before_each}{}", self.each(&each)),
            None => format!("{before_one}{}", self.expr(expr)),
        }
    }

    /// A range of a table or of a move.
    pub(super) fn band(&self, written: &Code<Band>) -> String {
        let Some(band) = written.parsed(&self.model.limits).ok() else {
            return term(&written.text.text);
        };
        let end = |end: &Option<Expr>| end.as_ref().map(|end| self.within(end, Reach::Sum));
        match (end(&band.low), end(&band.high)) {
            (Some(low), Some(high)) if low == high => low,
            (Some(low), Some(high)) => format!("{low} to {high}"),
            (Some(low), None) => format!("{low} or more"),
            (None, high) => format!("{} or less", high.unwrap_or_default()),
        }
    }

    fn phrase(&self, expr: &Expr) -> Phrase {
        match &expr.form {
            Form::Number(number) => Reach::Word.of(number.to_string()),
            Form::Flag(flag) => Reach::Word.of(value(&Value::Flag(*flag))),
            Form::Text(words) => Reach::Word.of(format!("“{}”", text(words))),
            Form::Duration(seconds) => Reach::Word.of(spoken_duration(*seconds)),
            Form::Dice(notation) => match &notation.as_comparison {
                Some((name, comparison)) if self.meaning(name).is_some() => self.phrase(comparison),
                _ => dice_in_words(notation.group),
            },
            Form::Timed(timed) => self.timed(timed),
            Form::Name(name) => Reach::Word.of(self.name(name)),
            Form::Roll(name, dice) => {
                let dice = self.within(dice, Reach::Phrase);
                Reach::Product.of(format!("a roll of {dice} ({})", term(&name.text)))
            }
            Form::List(items) => {
                let reach = if items.len() > 1 {
                    Reach::Clause
                } else {
                    Reach::Word
                };
                reach.of(self.series(items, Reach::Phrase, "and"))
            }
            Form::Call(name, arguments) => self.call(name, arguments),
            Form::Member(owner, member) if let Form::Call(name, arguments) = &member.form => {
                self.call_on(owner, name, arguments)
            }
            Form::Member(owner, member) => match self.owned_flag(expr) {
                Some(OwnedFlag { owner, flag }) => Reach::Test.of(format!("{owner} is {flag}")),
                None => Reach::Word.of(self.member(owner, member)),
            },
            Form::Index(owner, index) => Reach::Word.of(self.index(owner, index)),
            Form::Negate(inner) => Reach::Word.of(format!("−{}", self.within(inner, Reach::Word))),
            Form::Not(inner) => self.not(inner),
            Form::Math(first, terms) => self.math(first, terms),
            Form::Compare(op, left, right) => Reach::Test.of(self.comparison(*op, left, right)),
            Form::In(item, things) => Reach::Test.of(self.membership(item, things, Sense::Holds)),
            Form::Range(low, high) => {
                let low = self.within(low, Reach::Sum);
                Reach::Phrase.of(format!("{low} to {}", self.within(high, Reach::Sum)))
            }
            Form::And(parts) => Reach::Both.of(self.joined(parts, Reach::Test, " and ")),
            Form::Or(parts) => Reach::Either.of(self.either(parts)),
            Form::If { arms, otherwise } => Reach::Clause.of(self.conditional(arms, otherwise)),
            // Only a scenario has these.
            Form::Entry(_) => Reach::Word.of(String::new()),
            Form::Each(each) => Reach::Clause.of(format!("each {}", self.each(each))),
        }
    }

    fn timed(
        &self,
        Timed {
            count,
            unit,
            is_whole,
        }: &Timed,
    ) -> Phrase {
        let seconds = match count.form {
            Form::Number(count) => parse_duration(&format!("{count} {}", unit.key)),
            _ => None,
        };
        if let Some(seconds) = seconds {
            return Reach::Word.of(spoken_duration(seconds));
        }
        let count = self.within(count, Reach::Word);
        let whole = if *is_whole { "whole " } else { "" };
        Reach::Word.of(format!("{count} {whole}{}", spoken(&unit.text)))
    }

    pub(super) fn joined(&self, parts: &[Expr], most: Reach, between: &str) -> String {
        let parts: Vec<String> = parts.iter().map(|part| self.within(part, most)).collect();
        parts.join(between)
    }

    pub(super) fn series(&self, items: &[Expr], most: Reach, last: &str) -> String {
        series(items.iter().map(|item| self.within(item, most)), last)
    }

    /// A setting reads as its value, so that nobody has to look it up.
    fn name(&self, name: &Word) -> String {
        if let Some(words) = self.character_word(name) {
            return words.into();
        }
        let term = term(&name.text);
        let may_be_option = self.model.symbols.contains_key(&name.key);
        match self.meaning(name) {
            Some(Name::Setting(setting)) if !may_be_option => {
                let now = self.value_of_setting(setting);
                if self.model.settings[setting].ty.is_counted() {
                    format!("{now} ({term})")
                } else {
                    format!("{term} (set to {now})")
                }
            }
            _ => term,
        }
    }

    pub(super) fn value_of_setting(&self, setting: SettingId) -> String {
        let setting = &self.model.settings[setting];
        value(&self.model.decode(setting.ty, setting.value))
    }

    /// The two halves of `wound.treated` or `target.dead`, if all that has such a name is a flag.
    pub(super) fn owned_flag(&self, expr: &Expr) -> Option<OwnedFlag> {
        let Form::Member(owner, member) = &expr.form else {
            return None;
        };
        let member = member.name()?;

        let mut types = vec![];
        for cell in self.model.lists.iter().flat_map(|list| &list.cells) {
            types.extend((cell.key == member.key).then_some(cell.ty));
        }
        for column in self.model.tables.iter().flat_map(|table| &table.columns) {
            types.extend((column.name.key == member.key).then_some(column.ty));
        }
        let is_flag = match self.meaning_on_any_sheet(expr) {
            Some(Name::Field(field)) if self.model.fields[field].family.is_some() => false,
            Some(_) => self.type_on_sheet(expr) == Some(Type::Flag),
            None => !types.is_empty() && types.iter().all(|ty| *ty == Type::Flag),
        };
        is_flag.then(|| OwnedFlag {
            owner: self.within(owner, Reach::Word),
            flag: term(&member.text),
        })
    }

    fn member(&self, owner: &Expr, member: &Expr) -> String {
        let member = match member.name() {
            Some(name) if self.is_a_company(member) => name.key.clone(),
            Some(name) => term(&name.text),
            None => self.expr(member),
        };
        match owner.form {
            Form::Name(_) | Form::Member(..) => format!("{}’s {member}", self.expr(owner)),
            _ => format!("the {member} of {}", self.within(owner, Reach::Word)),
        }
    }

    fn index(&self, owner: &Expr, index: &Expr) -> String {
        let whole = self.within(owner, Reach::Word);
        let key = self.within(index, Reach::Word);
        if let Some(Name::List(_)) = self.meaning_on_any_sheet(owner) {
            return format!("{key} in {whole}");
        }
        match (owner.name().map(|name| self.meaning(name)), &index.form) {
            (Some(None), _)
                if owner
                    .name()
                    .is_some_and(|name| self.is_a_list_parameter(name)) =>
            {
                format!("number {key} of {whole}")
            }
            // The only other local that a number can index is a roll.
            (Some(None), Form::Number(_)) => format!("die {key} of {whole} (highest first)"),
            _ => format!("{whole} for {key}"),
        }
    }

    /// What each parameter of this name has parts for, if it takes several values.
    fn parts_of(&self, name: &Word) -> impl Iterator<Item = Parts> {
        let index = &self.model.index;
        let spreads = index.spreads.iter();
        let named = spreads.filter(move |(whole, _)| index.locals[**whole].name.key == name.key);
        named.map(|(_, spread)| spread.over)
    }

    pub(super) fn takes_several(&self, name: &Word) -> bool {
        self.parts_of(name).next().is_some()
    }

    fn is_a_list_parameter(&self, name: &Word) -> bool {
        self.parts_of(name)
            .any(|over| matches!(over, Parts::Places(_)))
    }

    /// "A is not B or C" could be read as one test, so such a test has a comma after it.
    fn either(&self, parts: &[Expr]) -> String {
        let is_open_ended = |part: &Expr| match &part.form {
            Form::Not(inner) => matches!(inner.form, Form::In(..)),
            form => matches!(form, Form::Compare(BinOp::Ne, ..) | Form::In(..)),
        };
        let mut earlier = parts.iter().rev().skip(1);
        let joint = if earlier.any(is_open_ended) {
            ", or "
        } else {
            " or "
        };
        self.joined(parts, Reach::Test, joint)
    }

    fn not(&self, inner: &Expr) -> Phrase {
        if let Some(OwnedFlag { owner, flag }) = self.owned_flag(inner) {
            return Reach::Test.of(format!("{owner} is not {flag}"));
        }
        match &inner.form {
            Form::In(item, things) => Reach::Test.of(self.membership(item, things, Sense::Fails)),
            Form::Call(name, arguments)
                if let Some(test) = self.test(name, arguments, Sense::Fails) =>
            {
                test
            }
            Form::Member(owner, member) if let Some(test) = self.failed_test_on(owner, member) => {
                test
            }
            _ => Reach::Test.of(format!("not {}", self.within(inner, Reach::Word))),
        }
    }

    fn math(&self, first: &Expr, terms: &[(BinOp, Expr)]) -> Phrase {
        let is_sum = terms
            .iter()
            .any(|(op, _)| matches!(op, BinOp::Add | BinOp::Sub));
        let reach = if is_sum { Reach::Sum } else { Reach::Product };
        let reach_of_terms = if is_sum { Reach::Product } else { Reach::Word };

        let mut words = self.within(first, reach);
        for (op, term) in terms {
            let sign = match op {
                BinOp::Add => '+',
                BinOp::Sub => '−',
                BinOp::Mul => '×',
                _ => '÷',
            };
            words += &format!(" {sign} {}", self.within(term, reach_of_terms));
        }
        reach.of(words)
    }

    fn comparison(&self, op: BinOp, left: &Expr, right: &Expr) -> String {
        let relation = match op {
            BinOp::Ne => "is not",
            BinOp::Lt => "is below",
            BinOp::Le => "is at most",
            BinOp::Gt => "is above",
            BinOp::Ge => "is at least",
            _ => "is",
        };
        let left = self.within(left, Reach::Phrase);
        format!("{left} {relation} {}", self.within(right, Reach::Phrase))
    }

    fn membership(&self, item: &Expr, things: &Expr, sense: Sense) -> String {
        let place = match &things.form {
            Form::Range(..) => format!("from {}", self.expr(things)),
            Form::List(items) => format!("one of {}", self.series(items, Reach::Sum, "or")),
            _ => format!(
                "{} {}",
                self.in_or_among(things),
                self.within(things, Reach::Phrase)
            ),
        };
        format!(
            "{} {} {place}",
            self.within(item, Reach::Phrase),
            sense.is()
        )
    }

    fn conditional(&self, arms: &[Arm<Expr>], otherwise: &Expr) -> String {
        let mut words = String::new();
        for Arm { condition, then } in arms {
            let value = self.within(then, Reach::Test);
            words += &format!(
                "{value} if {}, otherwise ",
                self.within(condition, Reach::Either)
            );
        }
        words + &self.within(otherwise, Reach::Test)
    }
}

fn value(value: &Value) -> String {
    match value {
        Value::Text(name) => term(name),
        Value::List(items) => series(items.iter().map(self::value), "and"),
        other => other.spoken(),
    }
}
