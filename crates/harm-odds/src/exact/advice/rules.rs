//! Finds a short list of rules that gives a best option in every situation.
//!
//! The rules are read from the top, and the first that applies is followed. Finding the shortest
//! such list is a set cover problem, so it is done greedily: take the rule that settles the most
//! for its length, strike out what it settles, and repeat. A situation counts as often as it comes up.
//!
//! Each rule is grown as in Quinlan's FOIL. It starts as "always take this option", and gains the
//! condition that best sorts the situations where that is right from those where it is wrong, until
//! it is wrong in none.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::ir::Type;

use super::{picks::Pick, situation::Situation};

const MOST_RULES: usize = 8;
const MOST_CONDITIONS: usize = 4;
/// Of the values that one fact has, no more than this many are tried as bounds.
pub(super) const MOST_BOUNDS: usize = 40;
/// A condition that gains less than this gains only rounding.
const LEAST_GAIN: f64 = 1e-9;

/// A situation that best play never meets still counts this much, since a tie may lead there.
const LEAST_VISITS: f64 = 1e-9;

/// Take this option, wherever it is offered and all the conditions hold.
pub(super) struct Rule {
    pub pick: Pick,
    pub conditions: Vec<Condition>,
}

/// That a fact is within bounds. `i64::MIN` and `i64::MAX` stand for no bound.
pub(super) struct Condition {
    pub fact: String,
    pub ty: Type,
    pub low: i64,
    pub high: i64,
}

/// A situation in which a rule's option is offered.
struct Example<'a> {
    situation: &'a Situation,
    /// Whether that option is as good as any there.
    is_right: bool,
}

/// `None` if no short list is right in them all.
pub(super) fn cover(situations: &[Situation]) -> Option<Vec<Rule>> {
    let mut left: Vec<&Situation> = situations.iter().filter(|own| own.matters()).collect();
    let mut rules = vec![];
    while !left.is_empty() {
        if rules.len() == MOST_RULES {
            return None;
        }
        let rule = best_rule(&left)?;
        left.retain(|situation| rule.option_in(situation).is_none());
        rules.push(rule);
    }
    Some(rules)
}

/// The option that the first rule to apply takes, counted from 0.
pub(super) fn option_by(rules: &[Rule], situation: &Situation) -> Option<usize> {
    rules.iter().find_map(|rule| rule.option_in(situation))
}

/// Of rules with equal merit, that for the earlier candidate.
fn best_rule(situations: &[&Situation]) -> Option<Rule> {
    let rules = Pick::candidates(situations)
        .into_iter()
        .filter_map(|pick| Rule::grow(pick, situations));
    greatest(rules.map(|rule| {
        let settled = situations
            .iter()
            .filter(|own| rule.option_in(own).is_some());
        (
            rule.merit(settled.map(|own| own.visits + LEAST_VISITS).sum()),
            rule,
        )
    }))
}

/// The first with the greatest score, if any score is above 0. Rounding breaks no tie.
pub(super) fn greatest<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<T> {
    let scored = scored.filter(|(score, _)| *score > 0.0);
    let (_, best) = scored.reduce(|best, next| {
        if next.0 > best.0 * (1.0 + LEAST_GAIN) {
            next
        } else {
            best
        }
    })?;
    Some(best)
}

impl Rule {
    /// The option that it takes in this situation, counted from 0, if it applies there.
    pub fn option_in(&self, situation: &Situation) -> Option<usize> {
        self.pick
            .position_in(situation)
            .filter(|_| self.conditions_hold_in(situation))
    }

    pub fn conditions_hold_in(&self, situation: &Situation) -> bool {
        self.conditions.iter().all(|own| own.holds_in(situation))
    }

    /// A second condition on one fact narrows the first.
    pub fn add_condition(&mut self, condition: Condition) {
        match self
            .conditions
            .iter_mut()
            .find(|own| own.fact == condition.fact)
        {
            Some(earlier) => earlier.narrow_to(&condition),
            None => self.conditions.push(condition),
        }
    }

    /// A rule for this option that is never wrong, if a short one can be found.
    fn grow(pick: Pick, situations: &[&Situation]) -> Option<Self> {
        let mut examples = vec![];
        for &situation in situations {
            if let Some(position) = pick.position_in(situation) {
                let is_right = situation.offers[position].is_best();
                examples.push(Example {
                    situation,
                    is_right,
                });
            }
        }
        let mut rule = Self {
            pick,
            conditions: vec![],
        };
        while examples.iter().any(|example| !example.is_right) {
            let condition = best_condition(&examples)?;
            examples.retain(|example| condition.holds_in(example.situation));
            rule.add_condition(condition);
            if rule.conditions.len() > MOST_CONDITIONS {
                return None;
            }
        }
        (!examples.is_empty()).then_some(rule)
    }

    /// What it gains for each condition spent, so that a plain rule beats a long one.
    pub fn merit(&self, gain: f64) -> f64 {
        gain / (1.0 + self.conditions.len() as f64 / 2.0)
    }
}

impl Condition {
    /// Those that have this value of a fact as a bound.
    pub fn bounded_by(fact: &str, ty: Type, value: i64) -> Vec<Self> {
        let between = |low, high| Self {
            fact: fact.into(),
            ty,
            low,
            high,
        };
        if is_ordered(ty) {
            vec![between(value, i64::MAX), between(i64::MIN, value)]
        } else {
            vec![between(value, value)]
        }
    }

    pub fn holds_in(&self, situation: &Situation) -> bool {
        let fact = situation.facts.get(&self.fact);
        fact.is_some_and(|fact| (self.low..=self.high).contains(&fact.value))
    }

    fn narrow_to(&mut self, other: &Self) {
        self.low = self.low.max(other.low);
        self.high = self.high.min(other.high);
    }
}

/// The first condition with the greatest information gain: the right examples that it keeps, times
/// how much it raises the logarithm of their share.
fn best_condition(examples: &[Example<'_>]) -> Option<Condition> {
    let before = Score::of(examples.iter());
    let mut best = None;
    let mut best_gain = LEAST_GAIN;
    for condition in candidates(examples) {
        let kept = examples.iter();
        let after = Score::of(kept.filter(|example| condition.holds_in(example.situation)));
        let gain = after.right as f64 * (after.log_share() - before.log_share());
        if gain > best_gain {
            best = Some(condition);
            best_gain = gain;
        }
    }
    best
}

/// Of how many examples a rule is right in how many.
struct Score {
    right: usize,
    all: usize,
}

impl Score {
    fn of<'a>(examples: impl Iterator<Item = &'a Example<'a>>) -> Self {
        let mut score = Self { right: 0, all: 0 };
        for example in examples {
            score.right += usize::from(example.is_right);
            score.all += 1;
        }
        score
    }

    fn log_share(&self) -> f64 {
        (self.right as f64 / self.all as f64).ln()
    }
}

/// The conditions that are worth trying: those bounded by a value that some right example has.
fn candidates(examples: &[Example<'_>]) -> Vec<Condition> {
    let mut seen: BTreeMap<&String, (Type, BTreeSet<i64>)> = BTreeMap::new();
    for example in examples.iter().filter(|example| example.is_right) {
        for (name, fact) in &example.situation.facts {
            let (_, values) = seen.entry(name).or_insert((fact.ty, BTreeSet::new()));
            values.insert(fact.value);
        }
    }

    let mut candidates = vec![];
    for (name, (ty, values)) in seen {
        for &value in values.iter().step_by(values.len().div_ceil(MOST_BOUNDS)) {
            candidates.extend(Condition::bounded_by(name, ty, value));
        }
    }
    candidates
}

fn is_ordered(ty: Type) -> bool {
    matches!(ty, Type::Number | Type::Duration | Type::Pool(_))
}
