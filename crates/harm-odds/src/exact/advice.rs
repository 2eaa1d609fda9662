//! Best play in the game's words: for each choice, a short list of which option to take when.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::{Owner, Value, ir::Type};
use harm_engine::machine::{Machine, Op};

use super::best::Best;
use crate::explore::{Graph, Kind, Model};

const MOST_LINES: usize = 8;
const MOST_CONDITIONS: usize = 4;
/// Only this many of the likeliest situations of one choice are described.
const MOST_SITUATIONS: usize = 5_000;

/// One state in which a choice is asked.
struct Situation {
    node: u32,
    facts: BTreeMap<String, (Type, i64)>,
    /// Each option, and whether it is as good as any.
    options: Vec<(Value, bool)>,
}

#[derive(Clone, PartialEq)]
struct Condition {
    name: String,
    ty: Type,
    low: i64,
    high: i64,
}

/// Where options tie, the policy is changed to the one that the lines describe. Fewer situations are
/// described if they would take more memory than `most_bytes`.
pub(super) fn advice(
    model: &Model<'_>,
    graph: &Graph<f64>,
    best: &mut Best,
    visits: &[f64],
    most_bytes: usize,
) -> Vec<String> {
    let mut asked: BTreeMap<(Option<u32>, usize), Vec<u32>> = BTreeMap::new();
    for node in
        met_by_good_play(graph, best).filter(|node| graph.kinds[*node as usize] == Kind::Choice)
    {
        let at = graph.place(node).at;
        if let Op::Ask { ask, .. } = model.code.ops[at] {
            asked
                .entry((
                    model.code.sites[at].who,
                    model.code.asks[ask as usize].question,
                ))
                .or_default()
                .push(node);
        }
    }
    let (mut lines, mut machine) = (vec![], Machine::new(&model.code));
    for ((who, question), mut nodes) in asked {
        nodes.sort_by(|a, b| visits[*b as usize].total_cmp(&visits[*a as usize]));
        let mut bytes = 0;
        let fits = |situation: &Situation| {
            bytes += 150 * (situation.facts.len() + situation.options.len());
            bytes <= most_bytes
        };
        let situations: Vec<Situation> = nodes
            .iter()
            .take(MOST_SITUATIONS)
            .filter_map(|node| situation(model, graph, best, *node, &mut machine))
            .take_while(fits)
            .collect();
        let question = &model.program.questions[question];
        let owner = Some(model.character_name(who.unwrap_or(0) as usize))
            .filter(|name| !name.is_empty())
            .map_or(String::new(), |name| format!("{name}'s "));
        let verb = if question.owner == Some(Owner::Gm) {
            "the GM takes"
        } else {
            "take"
        };
        let own = describe(model, &situations, verb, nodes.len(), &mut best.policy);
        lines.extend(
            own.into_iter()
                .map(|line| format!("{owner}{}: {line}", question.name)),
        );
    }
    lines
}

/// Whoever follows the advice may take any option that is as good as the best, so it must cover wherever those lead.
fn met_by_good_play(graph: &Graph<f64>, best: &Best) -> impl Iterator<Item = u32> + use<> {
    let (mut is_met, mut waiting) = (vec![false; graph.len()], vec![0]);
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_met[node as usize], true) {
            let is_good = |to: &&u32| {
                graph.kinds[node as usize] != Kind::Choice || best.is_as_good(graph, node, **to)
            };
            waiting.extend(graph.edges(node).0.iter().filter(is_good));
        }
    }
    (0..)
        .zip(is_met)
        .filter_map(|(node, is_met)| is_met.then_some(node))
}

fn situation(
    model: &Model<'_>,
    graph: &Graph<f64>,
    best: &Best,
    node: u32,
    machine: &mut Machine,
) -> Option<Situation> {
    model.unpack(graph.states.get(node), machine);
    let Op::Ask { ask, offers, .. } = model.code.ops[machine.at] else {
        return None;
    };
    let labels = model.spelling(|speller| {
        speller.offers(
            &model.code.asks[ask as usize],
            &machine.lists[offers as usize],
        )
    });
    Some(Situation {
        node,
        facts: model
            .features(machine)
            .into_iter()
            .map(|feature| (feature.name, (feature.ty, feature.value)))
            .collect(),
        options: labels
            .into_iter()
            .zip(graph.edges(node).0)
            .map(|(label, to)| (label, best.is_as_good(graph, node, *to)))
            .collect(),
    })
}

impl Situation {
    /// Whether this option is as good as any, if it is offered.
    fn favours(&self, option: &Value) -> Option<bool> {
        self.options
            .iter()
            .find(|(own, _)| own == option)
            .map(|(_, is_best)| *is_best)
    }

    fn meets(&self, condition: &Condition) -> bool {
        self.facts
            .get(&condition.name)
            .is_some_and(|(_, value)| (condition.low..=condition.high).contains(value))
    }
}

/// Lines to be read from the top: the first whose option is offered, and whose conditions hold, applies.
fn describe(
    model: &Model<'_>,
    all: &[Situation],
    verb: &str,
    count: usize,
    policy: &mut [u32],
) -> Vec<String> {
    let mut left: Vec<&Situation> = all
        .iter()
        .filter(|situation| situation.options.iter().any(|(_, is_best)| !is_best))
        .collect();
    if left.is_empty() && count == all.len() {
        return vec!["it makes no difference".into()];
    }
    let (mut lines, mut unsettled): (_, Vec<&Situation>) = (vec![], all.iter().collect());
    while !left.is_empty() && lines.len() < MOST_LINES {
        let mut options: Vec<&Value> = vec![];
        left.iter()
            .flat_map(|situation| &situation.options)
            .for_each(|(option, is_best)| {
                options.extend((*is_best && !options.contains(&option)).then_some(option))
            });
        // Situations settled for each condition spent, so that a plain rule beats a long one.
        let merit = |(_, conditions, covered): &(&Value, Vec<Condition>, usize)| {
            *covered as f64 / (1.0 + conditions.len() as f64 / 2.0)
        };
        let rules = options.into_iter().rev().filter_map(|option| {
            rule_for(option, &left).map(|(conditions, covered)| (option, conditions, covered))
        });
        let Some((option, conditions, _)) = rules.max_by(|a, b| merit(a).total_cmp(&merit(b)))
        else {
            break;
        };
        let sometimes_missing = left
            .iter()
            .any(|situation| situation.favours(option).is_none());
        let taken = |situation: &Situation| {
            let position = situation.options.iter().position(|(own, _)| own == option);
            position.filter(|_| {
                conditions
                    .iter()
                    .all(|condition| situation.meets(condition))
            })
        };
        left.retain(|situation| taken(situation).is_none());
        unsettled.retain(|situation| {
            taken(situation)
                .map(|option| policy[situation.node as usize] = option as u32)
                .is_none()
        });
        let when: Vec<String> = conditions
            .iter()
            .map(|condition| words(model, condition))
            .collect();
        let when = match (when.is_empty(), sometimes_missing) {
            (true, true) => " if it is offered".into(),
            (true, false) => String::new(),
            (false, _) => format!(" when {}", when.join(" and ")),
        };
        lines.push(format!(
            "{}{verb} {option}{when}",
            if lines.is_empty() { "" } else { "otherwise " }
        ));
    }
    let rest = count - all.len() + left.len();
    if rest > 0 {
        lines.push(format!(
            "no short rule fits {}{rest} of its {count} situations",
            if lines.is_empty() { "" } else { "the other " }
        ));
    }
    lines
}

/// Conditions under which `option` is always best where it is offered, and how many situations that settles.
fn rule_for(option: &Value, left: &[&Situation]) -> Option<(Vec<Condition>, usize)> {
    let mut matching: Vec<(&Situation, bool)> = left
        .iter()
        .filter_map(|situation| Some((*situation, situation.favours(option)?)))
        .collect();
    let mut conditions: Vec<Condition> = vec![];
    while matching.iter().any(|(_, is_best)| !is_best) {
        let share = |right: usize, all: usize| (right as f64 / all as f64).ln();
        let before = share(
            matching.iter().filter(|(_, is_best)| *is_best).count(),
            matching.len(),
        );
        let gain = |condition: Condition| {
            let (right, all) = matching
                .iter()
                .filter(|(situation, _)| situation.meets(&condition))
                .fold((0, 0), |(right, all), (_, is_best)| {
                    (right + usize::from(*is_best), all + 1)
                });
            Some((right as f64 * (share(right, all) - before), condition))
                .filter(|(gain, _)| *gain > 1e-9)
        };
        let (_, condition) = candidates(&matching)
            .into_iter()
            .rev()
            .filter_map(gain)
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        matching.retain(|(situation, _)| situation.meets(&condition));
        match conditions
            .iter()
            .position(|known| known.name == condition.name)
        {
            Some(at) => {
                (conditions[at].low, conditions[at].high) = (
                    conditions[at].low.max(condition.low),
                    conditions[at].high.min(condition.high),
                )
            }
            None if conditions.len() == MOST_CONDITIONS => return None,
            None => conditions.push(condition),
        }
    }
    Some((conditions, matching.len()))
}

fn candidates(situations: &[(&Situation, bool)]) -> Vec<Condition> {
    const MOST_CUTS: usize = 40;
    let mut seen: BTreeMap<&String, (Type, BTreeSet<i64>)> = BTreeMap::new();
    for (name, (ty, value)) in situations
        .iter()
        .filter(|(_, is_best)| *is_best)
        .flat_map(|(situation, _)| &situation.facts)
    {
        seen.entry(name)
            .or_insert((*ty, BTreeSet::new()))
            .1
            .insert(*value);
    }
    let of_one = |(name, (ty, values)): (&String, (Type, BTreeSet<i64>))| {
        let is_ordered = matches!(ty, Type::Number | Type::Duration | Type::Pool(_));
        let ranges = |value: i64| {
            if is_ordered {
                vec![(value, i64::MAX), (i64::MIN, value)]
            } else {
                vec![(value, value)]
            }
        };
        let cuts = values
            .iter()
            .step_by(values.len().div_ceil(MOST_CUTS))
            .flat_map(|value| ranges(*value));
        cuts.map(|(low, high)| Condition {
            name: name.clone(),
            ty,
            low,
            high,
        })
        .collect::<Vec<_>>()
    };
    seen.into_iter().flat_map(of_one).collect()
}

fn words(
    model: &Model<'_>,
    Condition {
        name,
        ty,
        low,
        high,
    }: &Condition,
) -> String {
    let show = |raw: &i64| model.spelling(|speller| speller.value(*ty, *raw));
    match (*low, *high) {
        (0, 0) if *ty == Type::Flag => format!("not {name}"),
        _ if *ty == Type::Flag => name.clone(),
        (i64::MIN, _) => format!("{name} is at most {}", show(high)),
        (_, i64::MAX) => format!("{name} is at least {}", show(low)),
        _ if low == high => format!("{name} is {}", show(low)),
        _ => format!("{name} is {} to {}", show(low), show(high)),
    }
}
