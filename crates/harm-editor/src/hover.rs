//! What to show for the word under a pointer.

use std::ops::RangeInclusive;

use harm_dsl::{LoadOptions, Location, Position, Scenario};
use harm_odds::{Report, Solving};
use serde::Serialize;

use crate::{Document, Sort, Token, document::touches};

/// Some dice are worked out within this much work, which is a few hundredths of a second.
const WORK_FOR_DICE: f64 = 0.05;
/// A sum is followed this far each way.
const MOST_TOKENS: usize = 40;
/// A chance that is nearly as small as a float can hold. Values past it may have been lost.
const FAINTEST: f64 = 1e-250;

/// What a name or some dice come to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hover {
    /// The text that it is about.
    pub at: Location,
    /// The name, or the dice.
    pub name: String,
    /// A name's kind, type and range, or the mean and the range of some dice.
    pub detail: String,
    /// What the author says of it.
    pub about: Option<String>,
}

impl Document<'_> {
    /// What the name or the dice at a cursor come to. It is all plain text.
    pub fn hover(&self, cursor: Position) -> Option<Hover> {
        let Some(occurrence) = self.occurrences_at(cursor).next() else {
            return self.dice_at(cursor);
        };
        let symbol = self.study().symbols[occurrence.symbol].clone();
        Some(Hover {
            at: occurrence.at.clone(),
            name: symbol.name,
            detail: symbol.detail,
            about: symbol.about,
        })
    }

    fn dice_at(&self, cursor: Position) -> Option<Hover> {
        let tokens = self.tokens();
        let number = tokens
            .iter()
            .position(|token| token.sort == Sort::Number && touches(&token.at, cursor))?;
        let sum = self.with_built_in(self.sum_around(number));
        let mut at = tokens[*sum.start()].at.clone();
        at.end_line = tokens[*sum.end()].at.end_line;
        at.end_column = tokens[*sum.end()].at.end_column;

        let dice = self.text_at(&at);
        let scenario = Scenario::of_dice([dice], &LoadOptions::new()).ok()?;
        let report = harm_odds::solve(&scenario, &Solving::new().work_limit(WORK_FOR_DICE)).ok()?;
        Some(Hover {
            detail: mean_and_range(dice, &report)?,
            name: dice.into(),
            about: None,
            at,
        })
    }

    /// The text of the token at this position, if it is of this sort.
    fn token_text(&self, position: Option<usize>, sort: Sort) -> Option<&str> {
        let token: &Token = self
            .tokens()
            .get(position?)
            .filter(|token| token.sort == sort)?;
        Some(self.text_at(&token.at))
    }

    /// The tokens of the sum of numbers and dice that a number is part of, as in `1d8+3`. In
    /// `level * 2 + 1d8` that is not a part that has a value of its own, and so it is just the number.
    /// Division is left out, since what is around it decides how it rounds.
    fn sum_around(&self, number: usize) -> RangeInclusive<usize> {
        let mut first = number;
        while first >= 2 && number - first < MOST_TOKENS && self.joins_numbers(first - 1) {
            first -= 2;
        }
        let mut last = number;
        while last - number < MOST_TOKENS && self.joins_numbers(last + 1) {
            last += 2;
        }

        let is_named_roll = self.token_text(first.checked_sub(2), Sort::Keyword) == Some("roll");
        let before = first.checked_sub(if is_named_roll { 3 } else { 1 });
        let is_sign = |position, signs: &str| {
            self.token_text(position, Sort::Sign)
                .is_some_and(|sign| signs.contains(sign))
        };
        if is_sign(before, "-−–*×/÷") || is_sign(Some(last + 1), "*×/÷") {
            number..=number
        } else {
            first..=last
        }
    }

    /// Whether the token at this position is a sign between two numbers on its line. In `hit 1d6 -1`, it is not.
    fn joins_numbers(&self, position: usize) -> bool {
        let Some([left, sign, right]) = self.tokens().get(position - 1..position + 2) else {
            return false;
        };
        let is_spaced = |one: &Token, next: &Token| one.at.end() != next.at.start();
        [left.sort, right.sort] == [Sort::Number; 2]
            && matches!(self.text_at(&sign.at), "+" | "-" | "*")
            && left.at.line == right.at.line
            && is_spaced(left, sign) == is_spaced(sign, right)
    }

    /// With the call around it, if that takes nothing else but numbers, as in `highest(4d6, 3)`.
    fn with_built_in(&self, sum: RangeInclusive<usize>) -> RangeInclusive<usize> {
        let sign_at = |position| self.token_text(position, Sort::Sign);
        let mut closer = sum.end() + 1;
        while sign_at(Some(closer)) == Some(",")
            && self.token_text(Some(closer + 1), Sort::Number).is_some()
        {
            closer += 2;
        }
        let is_in_a_call = self
            .token_text(sum.start().checked_sub(2), Sort::BuiltIn)
            .is_some()
            && sign_at(sum.start().checked_sub(1)) == Some("(")
            && sign_at(Some(closer)) == Some(")");
        if is_in_a_call {
            sum.start() - 2..=closer
        } else {
            sum
        }
    }
}

/// There is none for a plain number.
fn mean_and_range(dice: &str, report: &Report) -> Option<String> {
    let measure = report.measures.first()?;
    let [(least, least_chance), .., (most, most_chance)] = &measure.distribution[..] else {
        return None;
    };
    let shown = measure.show(measure.mean?);
    let mean = if shown.contains('.') {
        shown.trim_end_matches('0').trim_end_matches('.')
    } else {
        &shown
    };

    let explodes = report.remainder.is_some();
    let range = if !explodes && least_chance.min(*most_chance) > FAINTEST {
        format!(", from {least} to {most}")
    } else if explodes && *least_chance > FAINTEST && !dice.contains(['-', '/', '(']) {
        format!(", from {least} up")
    } else {
        String::new()
    };
    Some(format!("dice: mean {mean}{range}"))
}
