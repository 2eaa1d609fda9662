//! Finds a short list of rules that gives a best option in every situation.
//!
//! The rules are read from the top, and the first that applies is followed. Finding the shortest
//! such list is a set cover problem, so it is done greedily: take the rule that settles the most
//! situations for its length, strike those out, and repeat.
//!
//! Each rule is grown as in Quinlan's FOIL. It starts as "always take this option", and gains the
//! condition that best sorts the situations where that is right from those where it is wrong, until
//! it is wrong in none. So the list may leave situations out, but it never gives a worse option in
//! one that was looked at.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::ir::Type;

use super::{picks::Pick, situation::Situation};

const MOST_RULES: usize = 8;
const MOST_CONDITIONS: usize = 4;
/// Of the values that one fact has, no more than this many are tried as bounds.
const MOST_BOUNDS: usize = 40;
/// A condition that gains less than this gains only rounding.
const LEAST_GAIN: f64 = 1e-9;

pub(super) struct Cover {
    pub rules: Vec<Rule>,
    /// In how many situations the choice matters, and no rule applies.
    pub uncovered: usize,
}

/// Take this option, wherever it is offered and all the conditions hold.
pub(super) struct Rule {
    pub pick: Pick,
    pub conditions: Vec<Condition>,
    /// Whether it is offered in every situation that the rules before this one leave.
    pub is_always_offered: bool,
    /// How many of those it applies in.
    settles: usize,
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

pub(super) fn cover(situations: &[Situation]) -> Cover {
    let mut left: Vec<&Situation> = situations.iter().filter(|own| own.matters()).collect();
    let mut rules = vec![];
    while rules.len() < MOST_RULES
        && let Some(rule) = best_rule(&left)
    {
        left.retain(|situation| rule.option_in(situation).is_none());
        rules.push(rule);
    }
    Cover {
        rules,
        uncovered: left.len(),
    }
}

/// Of rules with equal merit, that for the earlier candidate.
fn best_rule(situations: &[&Situation]) -> Option<Rule> {
    let mut best: Option<Rule> = None;
    for pick in Pick::candidates(situations) {
        if let Some(rule) = Rule::grow(pick, situations)
            && best.as_ref().is_none_or(|best| rule.merit() > best.merit())
        {
            best = Some(rule);
        }
    }
    best
}

impl Rule {
    /// The option that it takes in this situation, counted from 0, if it applies there.
    pub fn option_in(&self, situation: &Situation) -> Option<u32> {
        let position = self.pick.position_in(situation)?;
        let applies = self.conditions.iter().all(|own| own.holds_in(situation));
        applies.then_some(position as u32)
    }

    /// A rule for this option that is never wrong, if a short one can be found.
    pub fn grow(pick: Pick, situations: &[&Situation]) -> Option<Self> {
        let mut examples = vec![];
        for &situation in situations {
            if let Some(position) = pick.position_in(situation) {
                let is_right = situation.offers[position].is_best;
                examples.push(Example {
                    situation,
                    is_right,
                });
            }
        }
        let is_always_offered = examples.len() == situations.len();

        let mut conditions: Vec<Condition> = vec![];
        while examples.iter().any(|example| !example.is_right) {
            let condition = best_condition(&examples)?;
            examples.retain(|example| condition.holds_in(example.situation));
            match conditions.iter_mut().find(|own| own.fact == condition.fact) {
                Some(earlier) => earlier.narrow_to(&condition),
                None => conditions.push(condition),
            }
            if conditions.len() > MOST_CONDITIONS {
                return None;
            }
        }

        (!examples.is_empty()).then_some(Self {
            pick,
            conditions,
            is_always_offered,
            settles: examples.len(),
        })
    }

    /// Situations settled for each condition spent, so that a plain rule beats a long one.
    fn merit(&self) -> f64 {
        self.settles as f64 / (1.0 + self.conditions.len() as f64 / 2.0)
    }
}

impl Condition {
    fn holds_in(&self, situation: &Situation) -> bool {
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
        let between = |low, high| Condition {
            fact: name.clone(),
            ty,
            low,
            high,
        };
        let is_ordered = matches!(ty, Type::Number | Type::Duration | Type::Pool(_));
        for &value in values.iter().step_by(values.len().div_ceil(MOST_BOUNDS)) {
            if is_ordered {
                candidates.push(between(value, i64::MAX));
                candidates.push(between(i64::MIN, value));
            } else {
                candidates.push(between(value, value));
            }
        }
    }
    candidates
}
