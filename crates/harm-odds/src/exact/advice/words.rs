//! The rules of one choice, as lines that a player can read.

use std::collections::BTreeSet;

use harm_dsl::{
    Owner, Value,
    ir::{CastId, Type},
};
use harm_engine::machine::AskAt;

use super::{
    picks::{End, Pick, Ranking},
    rules::{Condition, Rule},
    situation::Situation,
};
use crate::explore::Model;

/// Puts what was found of one choice into words. The lines do not say whose choice it is.
pub(super) struct Wording<'a> {
    pub model: &'a Model<'a>,
    pub asked: &'a AskAt,
    /// Those that were looked at.
    pub situations: &'a [Situation],
}

impl Wording<'_> {
    /// One line for each rule. Where none applies, the first option is as good as any, or nearly.
    pub fn rules(&self, rules: &[Rule]) -> Vec<String> {
        let mut left: Vec<&Situation> = self.situations.iter().collect();
        if !left.iter().any(|situation| situation.matters()) {
            return vec!["it makes no difference".into()];
        }

        let mut lines = vec![];
        for rule in rules {
            let may_be_missing = left
                .iter()
                .any(|own| rule.conditions_hold_in(own) && rule.option_in(own).is_none());
            lines.push(self.take(&rule.pick) + &when(self.model, rule, may_be_missing));
            left.retain(|situation| rule.option_in(situation).is_none());
        }
        if left.iter().any(|situation| situation.matters()) {
            lines.push(format!("{} {}", self.verb(), first_option(&left)));
        }
        for line in &mut lines[1..] {
            line.insert_str(0, "otherwise ");
        }
        lines
    }

    fn verb(&self) -> &'static str {
        match self.asked.owner {
            Owner::Gm => "the GM takes",
            _ => "take",
        }
    }

    /// A character alone does not say what is to be done, if the choice has several options.
    fn option_of(&self, group: usize) -> String {
        match &self.asked.ask.groups[..] {
            [_] => String::new(),
            groups => format!("{} for ", groups[group].name),
        }
    }

    fn take(&self, pick: &Pick) -> String {
        let verb = self.verb();
        let rests_on_order = self.situations.iter().any(|own| pick.rests_on_order(own));
        let on_a_tie = if rests_on_order {
            " (the first, on a tie)"
        } else {
            ""
        };
        match pick {
            Pick::Named(option) => format!("{verb} {}", option_in_words(option)),
            Pick::Character { name, group } => format!("{verb} {}{name}", self.option_of(*group)),
            Pick::Ranked(ranking) => format!(
                "{verb} {}{}{on_a_tie}",
                self.option_of(ranking.group),
                self.ranked(ranking)
            ),
        }
    }

    fn ranked(&self, ranking: &Ranking) -> String {
        let offers = self.situations.iter().flat_map(|own| &own.offers);
        let offered: BTreeSet<CastId> = offers
            .filter(|offer| offer.group == ranking.group)
            .filter_map(|offer| offer.character)
            .collect();
        let roster = &self.model.script.roster;
        let stem = |who: &CastId| Some(roster.name(*who).trim_end_matches(char::is_numeric));
        let side = |who: &CastId| roster.side_of(*who).map(|side| side.name.as_str());

        let end = match ranking.end {
            End::Lowest => "lowest",
            End::Highest => "highest",
        };
        let by = ranking.by.trim_start_matches("the ");
        if let Some(stem) = in_common(offered.iter().map(stem)) {
            format!("the {stem} with the {end} {by}")
        } else if let Some(side) = in_common(offered.iter().map(side)) {
            format!("whoever in {side} has the {end} {by}")
        } else {
            format!("whoever has the {end} {by}")
        }
    }
}

/// The word that all have, if they have the same.
fn in_common<'a>(mut words: impl Iterator<Item = Option<&'a str>>) -> Option<&'a str> {
    let first = words.next()?;
    words.all(|word| word == first).then_some(first)?
}

fn option_in_words(option: &Value) -> String {
    match option {
        Value::List(items) => match &Vec::from_iter(items.iter().map(Value::to_string))[..] {
            [] => "none".into(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} and {last}", others.join(", ")),
        },
        _ => option.to_string(),
    }
}

/// By its name, if it is the same in all these situations.
fn first_option(situations: &[&Situation]) -> String {
    let mut firsts = situations.iter().map(|situation| &situation.offers[0]);
    match firsts.next() {
        Some(first)
            if first.character.is_none() && firsts.all(|other| other.option == first.option) =>
        {
            option_in_words(&first.option)
        }
        _ => "the first that is offered".into(),
    }
}

/// What follows the option in a rule's line.
fn when(model: &Model<'_>, rule: &Rule, may_be_missing: bool) -> String {
    let clauses: Vec<String> = rule
        .conditions
        .iter()
        .map(|own| clause(model, own))
        .collect();
    match (clauses.join(" and "), may_be_missing) {
        (none, false) if none.is_empty() => none,
        (none, true) if none.is_empty() => " if it is offered".into(),
        (clauses, false) => format!(" when {clauses}"),
        (clauses, true) => format!(" if it is offered and {clauses}"),
    }
}

fn clause(model: &Model<'_>, condition: &Condition) -> String {
    let fact = &condition.fact;
    let show =
        |raw: i64| model.spelling(|speller| option_in_words(&speller.value(condition.ty, raw)));
    match (condition.low, condition.high) {
        (0, 0) if condition.ty == Type::Flag => format!("not {fact}"),
        _ if condition.ty == Type::Flag => fact.clone(),
        (i64::MIN, high) => format!("{fact} is at most {}", show(high)),
        (low, i64::MAX) => format!("{fact} is at least {}", show(low)),
        (low, high) if low == high => format!("{fact} is {}", show(low)),
        (low, high) => format!("{fact} is {} to {}", show(low), show(high)),
    }
}
