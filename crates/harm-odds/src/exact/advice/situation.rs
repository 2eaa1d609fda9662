//! A state in which a choice is asked, as a player would see it.

use std::collections::BTreeMap;

use harm_dsl::{Value, ir::Type};
use harm_engine::machine::{Machine, Op};

use crate::{
    exact::{best::Best, costs::bytes, nodes::Node},
    explore::{Graph, Model},
};

pub(super) struct Situation {
    pub node: Node,
    /// The tracks, stats and the like that can still matter, by name.
    pub facts: BTreeMap<String, Fact>,
    /// The choice's options, in order.
    pub offers: Vec<Offer>,
}

pub(super) struct Fact {
    pub ty: Type,
    /// As the machine holds it.
    pub value: i64,
}

pub(super) struct Offer {
    pub option: Value,
    /// Whether it is as good as any.
    pub is_best: bool,
}

/// The situations at these nodes, in order, or as many of them as fit in `most_bytes`.
pub(super) fn at_each(
    model: &Model<'_>,
    graph: &Graph<f64>,
    best: &Best,
    nodes: &[Node],
    most_bytes: usize,
) -> Vec<Situation> {
    let mut machine = Machine::new(&model.code);
    let mut situations = vec![];
    let mut bytes_used = 0;
    for &node in nodes {
        model.unpack(graph.states.get(node), &mut machine);
        let mut offers = vec![];
        for (option, &to) in options(model, &machine).into_iter().zip(graph.next(node)) {
            let is_best = best.is_as_good(graph, node, to);
            offers.push(Offer { option, is_best });
        }
        let facts = facts(model, &machine);

        bytes_used += bytes::ADVICE_ITEM * (facts.len() + offers.len());
        if bytes_used > most_bytes {
            break;
        }
        situations.push(Situation {
            node,
            facts,
            offers,
        });
    }
    situations
}

/// The options of the choice at which the machine stands.
fn options(model: &Model<'_>, machine: &Machine) -> Vec<Value> {
    let Op::Ask { ask, offers, .. } = model.code.ops[machine.at] else {
        return vec![];
    };
    let ask = &model.code.asks[ask as usize].ask;
    model.spelling(|speller| speller.offers(ask, &machine.lists[offers as usize]))
}

fn facts(model: &Model<'_>, machine: &Machine) -> BTreeMap<String, Fact> {
    let mut facts = BTreeMap::new();
    for feature in model.features(machine) {
        let fact = Fact {
            ty: feature.ty,
            value: feature.value,
        };
        facts.insert(feature.name, fact);
    }
    facts
}

impl Situation {
    /// Whether some option is worse than another.
    pub fn matters(&self) -> bool {
        self.offers.iter().any(|offer| !offer.is_best)
    }

    /// Where this option is among the offers, if it is offered.
    pub fn position_of(&self, option: &Value) -> Option<usize> {
        self.offers.iter().position(|offer| offer.option == *option)
    }
}
