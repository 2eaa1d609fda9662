//! Expressions, in words.

use super::{
    Book, Voice,
    dice::dice_in_words,
    markdown::{series, spoken, term, text},
    things::one,
    trees::{made, negated},
};
use crate::{
    declare::{Code, Formula},
    duration::{parse_duration, spoken_duration},
    model::{Name, Parts, SettingId, Type},
    operator::BinOp,
    syntax::{Arm, Band, Expr, Form, Timed, Word},
    value::Value,
};

/// What players are told for the `this` of a family.
pub(super) const THIS_MEMBER: &str = "that one";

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

    /// A range of a table or of a move.
    pub(super) fn band(&self, written: &Code<Band>) -> String {
        let Some(band) = written.parsed(&self.model.limits).ok() else {
            return term(&written.text.text);
        };
        band_in_words(band, &mut |end| self.within(end, Reach::Sum))
    }

    fn phrase(&self, expr: &Expr) -> Phrase {
        if let Some(meaning) = self.spelt_out(expr) {
            return self.phrase(&meaning);
        }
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
                Reach::Product.of(match self.voice {
                    Voice::Reference => format!("a roll of {dice} ({})", term(&name.text)),
                    Voice::Players => format!("a roll of {dice}"),
                })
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
            Form::Index(owner, index) => match self.meaning_on_any_sheet(owner) {
                Some(Name::Table(_)) => Reach::Phrase.of(self.index(owner, index)),
                _ => Reach::Word.of(self.index(owner, index)),
            },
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
        if self.voice == Voice::Players && self.locals.contains(&name.span) {
            return match self.type_of_local(name) {
                Some(Type::Flag) => term,
                _ if name.key == "this" => THIS_MEMBER.into(),
                _ => format!("the {term}"),
            };
        }
        let may_be_option = self.model.symbols.contains_key(&name.key);
        match self.meaning(name) {
            Some(Name::Setting(setting)) if !may_be_option => {
                let now = self.value_of_setting(setting);
                if self.voice == Voice::Players {
                    now
                } else if self.model.settings[setting].ty.is_counted() {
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
        if let Some(entry) = self.entry_called(owner, index) {
            return match entry.strip_suffix(" with that *name*") {
                Some(noun) if self.voice == Voice::Players => format!("the named {noun}"),
                _ => format!("the {entry}"),
            };
        }
        if let Some(member) = self.member_in_hand(owner, index) {
            return member;
        }
        let whole = self.within(owner, Reach::Word);
        let key = self.within(index, Reach::Word);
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

    /// For players, `hurt[part]` is "that *part* of *hurt*".
    fn member_in_hand(&self, family: &Expr, member: &Expr) -> Option<String> {
        let Name::Field(field) = self.meaning_on_any_sheet(family)? else {
            return None;
        };
        let member = member.name()?;
        let is_in_hand = self.voice == Voice::Players
            && self.model.fields[field].names_members
            && self.locals.contains(&member.span);
        is_in_hand.then(|| format!("that {} of {}", term(&member.text), self.expr(family)))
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

    /// "A is not B or C" and "not A or B" could each be read as one test, so such a test has a comma after it.
    fn either(&self, parts: &[Expr]) -> String {
        let is_open_ended = |part: &Expr| {
            matches!(
                part.form,
                Form::Not(_) | Form::Compare(BinOp::Ne, ..) | Form::In(..)
            )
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
        if let Some(meaning) = self.spelt_out(inner) {
            return self.not(&meaning);
        }
        if let Some(OwnedFlag { owner, flag }) = self.owned_flag(inner) {
            return Reach::Test.of(format!("{owner} is not {flag}"));
        }
        match &inner.form {
            Form::In(item, things) => Reach::Test.of(self.membership(item, things, Sense::Fails)),
            Form::Compare(op, left, right) if let Some(op) = op.opposite() => {
                Reach::Test.of(self.comparison(op, left, right))
            }
            Form::Not(again) => self.phrase(again),
            Form::And(parts) => self.phrase(&made(Form::Or(parts.iter().map(negated).collect()))),
            Form::Index(..) if self.is_flag(inner) => {
                Reach::Test.of(format!("{} is not ticked", self.expr(inner)))
            }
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
        if op.tests_equality() && is_a_test(left) {
            let how_many = if op == BinOp::Eq {
                "both or neither"
            } else {
                "just one"
            };
            let left = self.within(left, Reach::Word);
            return format!(
                "{how_many} of {left} and {} is so",
                self.within(right, Reach::Word)
            );
        }
        let relation = match op {
            BinOp::Ne => "is not",
            BinOp::Lt => "is below",
            BinOp::Le => "is at most",
            BinOp::Gt => "is above",
            BinOp::Ge => "is at least",
            _ => "is",
        };
        let right = self.value_for(left, right, Reach::Phrase);
        let left = self.within(left, Reach::Phrase);
        format!("{left} {relation} {right}")
    }

    /// A value for a track. Players are told what a box of that number is called.
    pub(super) fn value_for(&self, track: &Expr, value: &Expr, most: Reach) -> String {
        let words = self.within(value, most);
        if self.voice == Voice::Players
            && let Form::Number(number @ 1..) = value.form
            && let Some(Name::Field(field) | Name::Member(field, _)) =
                self.meaning_on_any_sheet(track)
            && let field = &self.model.fields[field]
            && !field.declares_min
            && let Some(label) = usize::try_from(number - 1)
                .ok()
                .and_then(|position| field.labels.get(position))
        {
            return format!("{words} ({})", text(label));
        }
        words
    }

    fn membership(&self, item: &Expr, things: &Expr, sense: Sense) -> String {
        if let Some(entry) = self.entry_called(things, item) {
            return match sense {
                Sense::Holds => format!("there is {}", one(&entry)),
                Sense::Fails => format!("there is no {entry}"),
            };
        }
        let place = match &things.form {
            Form::Range(low, high) => format!(
                "from {} to {}",
                self.value_for(item, low, Reach::Sum),
                self.value_for(item, high, Reach::Sum)
            ),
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

/// Whether an expression is written as a test, and not as the name of one.
pub(super) fn is_a_test(expr: &Expr) -> bool {
    matches!(
        expr.form,
        Form::Compare(..) | Form::In(..) | Form::Not(_) | Form::And(_) | Form::Or(_)
    )
}

/// `say` puts each end into words.
pub(super) fn band_in_words(band: &Band, say: &mut dyn FnMut(&Expr) -> String) -> String {
    let low = band.low.as_ref().map(&mut *say);
    match (low, band.high.as_ref().map(say)) {
        (Some(low), Some(high)) if low == high => low,
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("{low} or more"),
        (None, high) => format!("{} or less", high.unwrap_or_default()),
    }
}

fn value(value: &Value) -> String {
    match value {
        Value::Text(name) => term(name),
        Value::List(items) => series(items.iter().map(self::value), "and"),
        other => other.spoken(),
    }
}
