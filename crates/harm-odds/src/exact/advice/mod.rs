//! Best play in the game's words: for each choice, a short list of which option to take when.
//!
//! A policy has an option for every state, which nobody could read. So the states in which one
//! choice is asked are taken as [situations](situation), told by the tracks and stats that a player
//! sees. A few [rules] are found that cover them, and those are put into [words].

mod rules;
mod situation;
mod words;

use std::collections::BTreeMap;

use harm_dsl::ir::QuestionId;
use harm_engine::machine::Op;

use super::{
    best::Best,
    nodes::{ByNode, Node, START},
};
use crate::explore::{Graph, Kind, Model};
use rules::Rule;
use situation::Situation;

/// Only this many of the likeliest situations of one choice are described.
const MOST_SITUATIONS: usize = 5_000;

#[derive(Default)]
pub(super) struct Advice {
    pub lines: Vec<String>,
    /// Where options tie, and the lines take another than the policy's.
    pub departures: Vec<Departure>,
}

pub(super) struct Departure {
    pub node: Node,
    pub option: u32,
}

/// One of the ruleset's choices, as it is put to one character.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    who: Option<usize>,
    question: QuestionId,
}

impl Advice {
    /// Fewer situations are described if they would take more memory than `most_bytes`.
    pub fn of(
        model: &Model<'_>,
        graph: &Graph<f64>,
        best: &Best,
        visits: &ByNode<f64>,
        most_bytes: usize,
    ) -> Self {
        let mut advice = Self::default();
        for (choice, mut nodes) in choices_met(model, graph, best) {
            nodes.sort_by(|a, b| visits[*b].total_cmp(&visits[*a]));
            let likeliest = &nodes[..nodes.len().min(MOST_SITUATIONS)];
            let situations = situation::at_each(model, graph, best, likeliest, most_bytes);

            let cover = rules::cover(&situations);
            advice.note_departures(best, &situations, &cover.rules);

            let not_looked_at = nodes.len() - situations.len();
            let described = words::Described {
                character: choice.who.map_or("", |who| model.character_name(who)),
                question: choice.question,
                rules: &cover.rules,
                situations: nodes.len(),
                uncovered: cover.uncovered + not_looked_at,
            };
            advice.lines.extend(described.lines(model));
        }
        advice
    }

    fn note_departures(&mut self, best: &Best, situations: &[Situation], rules: &[Rule]) {
        for situation in situations {
            let node = situation.node;
            if let Some(option) = rules.iter().find_map(|rule| rule.option_in(situation))
                && option != best.policy[node]
            {
                self.departures.push(Departure { node, option });
            }
        }
    }
}

/// Each choice that good play can meet, with the nodes at which it is asked.
fn choices_met(model: &Model<'_>, graph: &Graph<f64>, best: &Best) -> BTreeMap<Choice, Vec<Node>> {
    let code = &model.code;
    let is_met = met_by_good_play(graph, best);
    let mut choices: BTreeMap<Choice, Vec<Node>> = BTreeMap::new();
    for node in graph.nodes_of(Kind::Choice).filter(|node| is_met[*node]) {
        let op = graph.place(node).at;
        if let Op::Ask { ask, .. } = code.ops[op] {
            let choice = Choice {
                who: code.sites[op].who.number(),
                question: code.asks[ask as usize].ask.question,
            };
            choices.entry(choice).or_default().push(node);
        }
    }
    choices
}

/// Whoever follows the advice may take any option that is as good as the best, so it must cover
/// wherever those lead.
fn met_by_good_play(graph: &Graph<f64>, best: &Best) -> ByNode<bool> {
    let mut is_met = ByNode::filled(graph, false);
    let mut waiting = vec![START];
    while let Some(node) = waiting.pop() {
        if is_met[node] {
            continue;
        }
        is_met[node] = true;
        let is_choice = graph.kind(node) == Kind::Choice;
        for &to in graph.next(node) {
            if !is_choice || best.is_as_good(graph, node, to) {
                waiting.push(to);
            }
        }
    }
    is_met
}
