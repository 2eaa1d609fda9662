//! A state in which a choice is asked, as a player would see it.

use std::collections::BTreeMap;

use harm_dsl::{
    Value,
    ir::{CastId, OFFER_GROUP, OFFER_LABEL, OFFER_WIDTH, Type},
};
use harm_engine::machine::{Machine, Op};

use crate::{
    exact::{
        best::Best,
        costs::bytes,
        nodes::{ByNode, Node},
    },
    explore::{Graph, Model},
};

pub(super) struct Situation {
    pub node: Node,
    /// How often best play comes here.
    pub visits: f64,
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
    /// Which of the choice's options, or runs of like options, it is from.
    pub group: usize,
    pub character: Option<CastId>,
    /// If it is a character, the numbers on their sheet that can still matter.
    pub numbers: BTreeMap<String, i64>,
    /// How much taking it costs the mean, if play is perfect from then on.
    pub loss: f64,
}

impl Offer {
    /// Whether it is as good as any.
    pub fn is_best(&self) -> bool {
        self.loss == 0.0
    }
}

/// The situations at these nodes, in order, or as many of them as fit in `most_bytes`.
pub(super) fn at_each(
    model: &Model<'_>,
    graph: &Graph<f64>,
    best: &Best,
    visits: &ByNode<f64>,
    nodes: &[Node],
    most_bytes: usize,
) -> Vec<Situation> {
    let mut machine = Machine::new(&model.code);
    let mut situations = vec![];
    let mut bytes_used = 0;
    for &node in nodes {
        let situation = Situation {
            visits: visits[node],
            ..Situation::at(node, model, graph, best, &mut machine)
        };
        let Situation { facts, offers, .. } = &situation;
        let numbers: usize = offers.iter().map(|offer| offer.numbers.len()).sum();
        bytes_used += bytes::ADVICE_ITEM * (facts.len() + offers.len() + numbers);
        if bytes_used > most_bytes {
            break;
        }
        situations.push(situation);
    }
    situations
}

/// The options of the choice at which the machine stands.
fn offers(model: &Model<'_>, machine: &Machine, losses: impl Iterator<Item = f64>) -> Vec<Offer> {
    let Op::Ask { ask, offers, .. } = model.code.ops[machine.at] else {
        return vec![];
    };
    let ask = &model.code.asks[ask as usize].ask;
    let rows = machine.list(offers).chunks_exact(OFFER_WIDTH);
    let offer = |(row, loss): (&[i64], f64)| {
        let group = row[OFFER_GROUP] as usize;
        let ty = ask.groups[group].label;
        let character = CastId::from_raw(row[OFFER_LABEL]).filter(|_| ty == Type::Character);
        Offer {
            option: model.spelling(|speller| speller.value(ty, row[OFFER_LABEL])),
            group,
            character,
            numbers: character
                .map(|who| numbers(model, machine, who))
                .unwrap_or_default(),
            loss,
        }
    };
    rows.zip(losses).map(offer).collect()
}

fn numbers(model: &Model<'_>, machine: &Machine, who: CastId) -> BTreeMap<String, i64> {
    let features = model.features_of(who, machine).into_iter();
    features
        .filter(|feature| feature.ty == Type::Number)
        .map(|feature| (feature.name, feature.value))
        .collect()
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
    /// The one at this node, with no visits. `machine` is only room to work in.
    pub fn at(
        node: Node,
        model: &Model<'_>,
        graph: &Graph<f64>,
        best: &Best,
        machine: &mut Machine,
    ) -> Self {
        model.unpack(graph.states.get(node), machine);
        let losses = graph
            .next(node)
            .iter()
            .map(|to| best.loss(graph, node, *to));
        Self {
            node,
            visits: 0.0,
            facts: facts(model, machine),
            offers: offers(model, machine, losses),
        }
    }
    /// Whether some option is worse than another.
    pub fn matters(&self) -> bool {
        self.offers.iter().any(|offer| !offer.is_best())
    }
}
