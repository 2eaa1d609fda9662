//! Best play in the game's words: for each choice, a short list of which option to take when.
//!
//! A policy has an option for every state, which nobody could read. So the states in which one
//! choice is asked are taken as [situations](situation), told by the tracks and stats that a player
//! sees. A few [rules] are found that cover them, or failing that some [rough] ones, and those are put
//! into [words]. Each rule [picks] an option by its name, or a character by how they stand among the others.

mod cost;
mod picks;
mod rough;
mod rules;
mod situation;
mod words;

use std::collections::BTreeMap;

use harm_dsl::{Owner, ir::QuestionId};
use harm_engine::machine::{AskAt, Machine, Op};

use super::{
    best::Best,
    chain::Policy,
    nodes::{ByNode, Node, START},
};
use crate::explore::{Graph, Kind, Model};
pub(super) use cost::Following;
use rules::{Rule, option_by};
use situation::Situation;

use words::Wording;

/// Only this many of the likeliest situations of one choice are described.
const MOST_SITUATIONS: usize = 5_000;

#[derive(Default)]
pub(super) struct Advice {
    pub lines: Vec<String>,
    /// Where options tie, and the lines take another than the policy's.
    pub departures: Vec<Departure>,
    /// Whether the lines may give the player a worse option somewhere.
    pub may_be_wrong: bool,
    rules: BTreeMap<Choice, Vec<Rule>>,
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

/// Where good play meets one choice.
struct Met<'a> {
    /// One of the places in the code that ask it. They agree on its options, and on who chooses.
    asked: &'a AskAt,
    nodes: Vec<Node>,
}

/// What one or more characters should do about one of the ruleset's choices.
struct Counsel<'a> {
    /// A lone character may have no name.
    characters: Vec<&'a str>,
    question: QuestionId,
    lines: Vec<String>,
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
        let mut counsels: Vec<Counsel<'_>> = vec![];
        for (choice, Met { asked, mut nodes }) in choices_met(model, graph, best) {
            nodes.sort_by(|a, b| visits[*b].total_cmp(&visits[*a]));
            let likeliest = &nodes[..nodes.len().min(MOST_SITUATIONS)];
            let situations = situation::at_each(model, graph, best, visits, likeliest, most_bytes);
            let wording = Wording {
                model,
                asked,
                situations: &situations,
            };
            let exact = rules::cover(&situations);
            advice.may_be_wrong |=
                asked.owner != Owner::Gm && (exact.is_none() || situations.len() < nodes.len());
            let rules = exact.unwrap_or_else(|| rough::rules_of_thumb(&situations, best.mean()));
            advice.note_departures(best, &situations, &rules);
            let lines = wording.rules(&rules);

            // Those who should pick among characters in the same way share their lines.
            let character = choice.who.map_or("", |who| model.character_name(who));
            let is_alike = |earlier: &&mut Counsel<'_>| {
                earlier.question == choice.question && earlier.lines == lines
            };
            match counsels.iter_mut().find(is_alike) {
                Some(earlier) if offers_characters(&situations) => {
                    earlier.characters.push(character)
                }
                _ => counsels.push(Counsel {
                    characters: vec![character],
                    question: choice.question,
                    lines,
                }),
            }
            advice.rules.insert(choice, rules);
        }
        advice.lines = counsels
            .iter()
            .flat_map(|own| own.headed_lines(model))
            .collect();
        advice
    }

    fn note_departures(&mut self, best: &Best, situations: &[Situation], rules: &[Rule]) {
        for situation in situations {
            let node = situation.node;
            if let Some(option) = option_by(rules, situation)
                && situation.offers[option].is_best()
                && option as u32 != best.policy[node]
            {
                self.departures.push(Departure {
                    node,
                    option: option as u32,
                });
            }
        }
    }

    /// The choices of a player who follows just the lines, and takes the first option where none
    /// applies. The GM still chooses as under perfect play.
    pub fn as_policy(&self, model: &Model<'_>, graph: &Graph<f64>, best: &Best) -> Policy {
        let mut policy = best.policy.clone();
        let mut machine = Machine::new(&model.code);
        let mut is_met = ByNode::filled(graph, false);
        let mut waiting = vec![START];
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut is_met[node], true) {
                continue;
            }
            let Some((choice, asked)) = Choice::at(node, model, graph) else {
                waiting.extend(graph.next(node));
                continue;
            };
            if asked.owner != Owner::Gm {
                let rules = self.rules.get(&choice).map_or(&[][..], Vec::as_slice);
                let situation = Situation::at(node, model, graph, best, &mut machine);
                policy[node] = option_by(rules, &situation).unwrap_or(0) as u32;
            }
            waiting.push(graph.next(node)[policy[node] as usize]);
        }
        policy
    }
}

impl Choice {
    /// The one that is open at this node, if any.
    fn at<'a>(node: Node, model: &'a Model<'_>, graph: &Graph<f64>) -> Option<(Self, &'a AskAt)> {
        if graph.kind(node) != Kind::Choice {
            return None;
        }
        let op = graph.place(node).at;
        let Op::Ask { ask, .. } = model.code.ops[op] else {
            return None;
        };
        let asked = &model.code.asks[ask as usize];
        let choice = Self {
            who: model.code.sites[op].who.number(),
            question: asked.ask.question,
        };
        Some((choice, asked))
    }
}

impl Counsel<'_> {
    fn headed_lines(&self, model: &Model<'_>) -> Vec<String> {
        let question = &model.program.questions[self.question].name;
        let heading = match self.characters[..] {
            [] | [""] => question.clone(),
            [only] => format!("{only}'s {question}"),
            [ref others @ .., last] => format!("{} and {last}'s {question}", others.join(", ")),
        };
        self.lines
            .iter()
            .map(|line| format!("{heading}: {line}"))
            .collect()
    }
}

fn offers_characters(situations: &[Situation]) -> bool {
    let mut offers = situations.iter().flat_map(|situation| &situation.offers);
    offers.any(|offer| offer.character.is_some())
}

/// Each choice that good play can meet, with the nodes at which it is asked.
fn choices_met<'a>(
    model: &'a Model<'_>,
    graph: &Graph<f64>,
    best: &Best,
) -> BTreeMap<Choice, Met<'a>> {
    let is_met = met_by_good_play(graph, best);
    let mut choices = BTreeMap::new();
    for node in graph.nodes().filter(|node| is_met[*node]) {
        if let Some((choice, asked)) = Choice::at(node, model, graph) {
            let met = choices.entry(choice).or_insert(Met {
                asked,
                nodes: vec![],
            });
            met.nodes.push(node);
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
