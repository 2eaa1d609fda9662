//! The rules of one choice, as lines that a player can read.

use std::collections::BTreeSet;

use harm_dsl::{
    Owner,
    ir::{CastId, Type},
};
use harm_engine::machine::AskAt;

use super::{
    picks::{End, Pick, Ranking},
    rules::{Condition, Rule},
    situation::Situation,
    thumb::RuleOfThumb,
};
use crate::explore::Model;

/// Puts what was found of one choice into words. The lines do not say whose choice it is.
pub(super) struct Wording<'a> {
    pub model: &'a Model<'a>,
    pub asked: &'a AskAt,
    /// Those that were looked at.
    pub situations: &'a [Situation],
    /// How many more good play meets.
    pub not_looked_at: usize,
}

impl Wording<'_> {
    /// In `uncovered` of the situations, it matters and the rules do not say what to take.
    pub fn rules(&self, rules: &[Rule], uncovered: usize) -> Vec<String> {
        let mut lines = self.in_order(rules);
        let uncovered = uncovered + self.not_looked_at;
        if uncovered > 0 {
            let the_other = if lines.is_empty() { "" } else { "the other " };
            let all = self.situations.len() + self.not_looked_at;
            lines.push(format!(
                "no short rule fits {the_other}{uncovered} of its {all} situations"
            ));
        } else if lines.is_empty() {
            lines.push("it makes no difference".into());
        }
        lines
    }

    pub fn rule_of_thumb(&self, thumb: &RuleOfThumb) -> Vec<String> {
        let mut lines = self.in_order(&thumb.exceptions);
        let (start, subject) = if lines.is_empty() {
            ("as a rule,", "that is")
        } else {
            ("otherwise", "these lines are")
        };
        let take = self.take(&thumb.pick);
        // They are known not to be right everywhere, so this is never rounded up to 100%.
        let percent = (thumb.share * 100.0).floor().min(99.0);
        lines.push(format!(
            "{start} {take}: {subject} best {percent}% of the time that it matters"
        ));
        lines
    }

    fn in_order(&self, rules: &[Rule]) -> Vec<String> {
        let mut lines = vec![];
        for rule in rules {
            let otherwise = if lines.is_empty() { "" } else { "otherwise " };
            let take = self.take(&rule.pick);
            let when = when(self.model, rule);
            lines.push(format!("{otherwise}{take}{when}"));
        }
        lines
    }

    /// A character alone does not say what is to be done, if the choice has several options.
    fn option_of(&self, group: usize) -> String {
        match &self.asked.ask.groups[..] {
            [_] => String::new(),
            groups => format!("{} for ", groups[group].name),
        }
    }

    fn take(&self, pick: &Pick) -> String {
        let verb = match self.asked.owner {
            Owner::Gm => "the GM takes",
            _ => "take",
        };
        let rests_on_order = self.situations.iter().any(|own| pick.rests_on_order(own));
        let on_a_tie = if rests_on_order {
            " (the first, on a tie)"
        } else {
            ""
        };
        match pick {
            Pick::Named(option) => format!("{verb} {option}"),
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
        let by = &ranking.by;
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

/// What follows the option in a rule's line.
fn when(model: &Model<'_>, rule: &Rule) -> String {
    if !rule.conditions.is_empty() {
        let conditions = rule.conditions.iter();
        let clauses: Vec<String> = conditions.map(|own| clause(model, own)).collect();
        format!(" when {}", clauses.join(" and "))
    } else if rule.is_always_offered {
        String::new()
    } else {
        " if it is offered".into()
    }
}

fn clause(model: &Model<'_>, condition: &Condition) -> String {
    let fact = &condition.fact;
    let show = |raw: i64| model.spelling(|speller| speller.value(condition.ty, raw));
    match (condition.low, condition.high) {
        (0, 0) if condition.ty == Type::Flag => format!("not {fact}"),
        _ if condition.ty == Type::Flag => fact.clone(),
        (i64::MIN, high) => format!("{fact} is at most {}", show(high)),
        (low, i64::MAX) => format!("{fact} is at least {}", show(low)),
        (low, high) if low == high => format!("{fact} is {}", show(low)),
        (low, high) => format!("{fact} is {} to {}", show(low), show(high)),
    }
}
