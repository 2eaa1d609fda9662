//! Adds up the measures that are read each round, as chance passes the nodes that hold them.

use harm_dsl::ir::ABSENT;
use harm_engine::machine::{Landmark, Machine, Op};
use rustc_hash::FxHashMap;

use crate::{
    by_round::{ByRound, Seen},
    exact::nodes::{ByNode, Node},
    explore::{Graph, Model},
    weight::Weight,
};

pub(super) struct Reader {
    pub by_round: ByRound,
    /// Most nodes hold no reading, and this spares them a search.
    holds_one: ByNode<bool>,
    held: FxHashMap<Node, Held>,
}

/// What the state of one node says.
struct Held {
    /// `None` if rounds are counted apart from the state.
    round: Option<usize>,
    is_last: bool,
    values: Box<[i64]>,
}

impl Reader {
    /// `None` if nothing is read each round. No round's mean is given as a fraction.
    pub fn of<W: Weight>(model: &Model<'_>, graph: &Graph<W>, horizon: usize) -> Option<Self> {
        let readings = model.code.readings.as_ref().filter(|_| !W::IS_EXACT)?;
        let holds_one = ByNode::from_fn(graph, |node| {
            model.code.ops[graph.place(node).at] == Op::Landmark(Landmark::Reading)
        });

        let mut machine = Machine::new(&model.code);
        let mut held = FxHashMap::default();
        for node in graph.nodes().filter(|node| holds_one[*node]) {
            model.unpack(graph.states.get(node), &mut machine);
            let round = machine.get(readings.round);
            held.insert(
                node,
                Held {
                    round: (round != ABSENT).then_some(round as usize),
                    is_last: machine.get(readings.is_last) != 0,
                    values: readings
                        .each
                        .iter()
                        .map(|own| machine.get(own.value))
                        .collect(),
                },
            );
        }
        Some(Self {
            by_round: ByRound::new(readings, horizon),
            holds_one,
            held,
        })
    }

    /// Notes a node's visits in one round. If its state holds the round, that counts instead.
    #[inline]
    pub fn note(&mut self, round: usize, node: Node, visits: f64) {
        if !self.holds_one[node] || visits == 0.0 {
            return;
        }
        let held = &self.held[&node];
        for (measure, &value) in held.values.iter().enumerate() {
            let seen = Seen {
                measure,
                round: held.round.unwrap_or(round),
                is_last: held.is_last,
                value,
            };
            self.by_round.add(seen, visits);
        }
    }

    /// For a loop that was not followed round by round. Either its states hold the round, or it can
    /// never begin one.
    pub fn note_all<W: Weight>(&mut self, graph: &Graph<W>, visits: &ByNode<W>) {
        for node in graph.nodes() {
            self.note(0, node, visits[node].float());
        }
    }
}
