//! Rules of thumb, for a choice that no short list of rules gets right everywhere.
//!
//! What counts then is not how many situations a list gets wrong, but what that costs: how often each
//! comes up, times how much worse the option taken is. The list is built from the bottom up. It starts
//! empty, which takes the first option offered, and each new rule goes on top. That rule is the one
//! that saves the most for its length, and is grown one condition at a time.

use std::collections::BTreeMap;

use harm_dsl::ir::Type;

use super::{
    picks::Pick,
    rules::{Condition, MOST_BOUNDS, Rule, greatest, option_by},
    situation::Situation,
};

const MOST_RULES: usize = 6;
const MOST_CONDITIONS: usize = 3;
/// A rule must save this share of what is still lost, and this share of the mean itself.
const LEAST_SHARE_LEFT: f64 = 0.04;
const LEAST_SHARE_OF_MEAN: f64 = 0.001;
/// A condition must raise what its rule saves by this share.
const LEAST_RISE: f64 = 0.05;

/// A situation in which a rule's option is offered.
struct Example<'a> {
    situation: &'a Situation,
    /// What taking it there saves, over the rules so far. That may be less than nothing.
    saving: f64,
}

/// `mean` is that of perfect play.
pub(super) fn rules_of_thumb(situations: &[Situation], mean: f64) -> Vec<Rule> {
    let situations: Vec<&Situation> = situations
        .iter()
        .filter(|own| own.matters() && own.visits > 0.0)
        .collect();
    let mut picks = Pick::candidates(&situations);
    if picks.iter().any(|pick| matches!(pick, Pick::Ranked(_))) {
        picks.retain(|pick| !pick.names_one_of_several());
    }

    let mut rules: Vec<Rule> = vec![];
    let total_cost = |rules: &[Rule]| {
        situations
            .iter()
            .map(|own| cost_of(rules, own))
            .sum::<f64>()
    };

    while rules.len() < MOST_RULES {
        let least = f64::max(
            LEAST_SHARE_LEFT * total_cost(&rules),
            LEAST_SHARE_OF_MEAN * mean.abs(),
        );
        let grown = picks.iter().map(|pick| grow(pick, &rules, &situations));
        let worthy = grown.filter(|(saving, _)| *saving > least);
        let Some(rule) = greatest(worthy.map(|(saving, rule)| (rule.merit(saving), rule))) else {
            break;
        };
        rules.insert(0, rule);
    }
    without_idle_rules(rules, situations)
}

/// What following these rules loses in one situation, for all the times that it comes up.
fn cost_of(rules: &[Rule], situation: &Situation) -> f64 {
    situation.visits * situation.offers[option_by(rules, situation).unwrap_or(0)].loss
}

/// A rule for this pick, with what it saves if it goes above the others.
fn grow(pick: &Pick, rules: &[Rule], situations: &[&Situation]) -> (f64, Rule) {
    let mut examples = vec![];
    for &situation in situations {
        if let Some(position) = pick.position_in(situation) {
            let saving =
                cost_of(rules, situation) - situation.visits * situation.offers[position].loss;
            examples.push(Example { situation, saving });
        }
    }

    let mut rule = Rule {
        pick: pick.clone(),
        conditions: vec![],
    };
    let mut saving: f64 = examples.iter().map(|example| example.saving).sum();
    for _ in 0..MOST_CONDITIONS {
        match best_condition(&examples) {
            Some((more, condition)) if more > saving * (1.0 + LEAST_RISE) => {
                examples.retain(|example| condition.holds_in(example.situation));
                rule.add_condition(condition);
                saving = more;
            }
            _ => break,
        }
    }
    (saving, rule)
}

/// The condition whose examples save the most between them, with that saving.
fn best_condition(examples: &[Example<'_>]) -> Option<(f64, Condition)> {
    let mut by_fact: BTreeMap<&str, (Type, BTreeMap<i64, f64>)> = BTreeMap::new();
    for example in examples {
        for (name, fact) in &example.situation.facts {
            let (_, by_value) = by_fact.entry(name).or_insert((fact.ty, BTreeMap::new()));
            *by_value.entry(fact.value).or_default() += example.saving;
        }
    }

    let mut scored = vec![];
    for (name, (ty, by_value)) in &by_fact {
        for &value in by_value
            .keys()
            .step_by(by_value.len().div_ceil(MOST_BOUNDS))
        {
            for condition in Condition::bounded_by(name, *ty, value) {
                let saving = by_value
                    .range(condition.low..=condition.high)
                    .map(|(_, own)| own)
                    .sum();
                scored.push((saving, (saving, condition)));
            }
        }
    }
    greatest(scored.into_iter())
}

/// A later rule may have come to cover all that an earlier one did.
fn without_idle_rules(mut rules: Vec<Rule>, mut left: Vec<&Situation>) -> Vec<Rule> {
    rules.retain(|rule| {
        let before = left.len();
        left.retain(|situation| rule.option_in(situation).is_none());
        left.len() < before
    });
    rules
}
