//! One round of a loop whose rounds are counted here, and not in the state.
//!
//! A round does the same to a state whichever round it is, so the graph holds each state once. The
//! nodes at which a round begins are the loop's *heads*, and the rest are its *body*. To play one
//! round, the chance that waits at the heads is pushed through the body. Some of it leaves the
//! loop, and the rest comes to the heads again.

use std::{collections::BTreeMap, mem};

use super::push::{Chances, Plan, Pusher};
use crate::{
    budget::Spent,
    exact::{
        costs::work,
        nodes::{ByNode, Node},
    },
    explore::{Graph, Kind},
    weight::Weight,
};

/// Rounds are not followed for less chance than this, which is near the least that a float holds.
pub(super) const VANISHING: f64 = 1e-290;

pub(super) struct Round<W> {
    pub heads: Vec<Node>,
    body: Plan<W>,
    pub is_inside: ByNode<bool>,
    /// The nodes outside the loop that it leads to. Their chance is gathered here after each round,
    /// so that the next round's can be told from it.
    exits: Vec<Exit<W>>,
    /// The chance that was taken from each head, to begin the round with.
    begun: Vec<W>,
}

struct Exit<W> {
    node: Node,
    gathered: W,
}

impl<W: Weight> Round<W> {
    /// `nodes` are the loop's, or a part of them that leads to no other.
    pub fn of(
        pusher: &mut Pusher<'_, W>,
        nodes: &[Node],
        visits: &mut ByNode<W>,
    ) -> Result<Self, Spent> {
        let chain = pusher.chain;
        let graph = chain.graph;
        let heads: Vec<Node> = heads(graph, nodes).collect();
        let body = pusher.plan(&body_in_order_of_code(graph, nodes))?;

        let mut is_inside = ByNode::filled(graph, false);
        for &node in nodes {
            is_inside[node] = true;
        }
        let mut is_listed = is_inside.clone();
        let mut exits = vec![];
        for &node in nodes.iter().flat_map(|node| chain.next(*node)) {
            if !mem::replace(&mut is_listed[node], true) {
                let gathered = mem::replace(&mut visits[node], W::zero());
                exits.push(Exit { node, gathered });
            }
        }
        Ok(Self {
            exits,
            heads,
            body,
            is_inside,
            begun: vec![],
        })
    }

    /// How many nodes it has.
    pub fn size(&self) -> usize {
        self.heads.len() + self.body.nodes.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.heads.iter().chain(&self.body.nodes).copied()
    }

    /// The chance that waits at each head.
    pub fn waiting<'a>(&'a self, visits: &'a ByNode<W>) -> impl Iterator<Item = &'a W> {
        self.heads.iter().map(|head| &visits[*head])
    }

    /// Pushes the chance that waits at the heads through the body, and gives the chance that left
    /// the loop. The body is left empty again, and `note` is shown the visits in the round of each node and each exit.
    ///
    /// The first time, no chance has come to a head yet. So that begins no round, and only brings
    /// the chance that enters the loop as far as the heads.
    pub fn play(
        &mut self,
        pusher: &mut Pusher<'_, W>,
        chances: &mut Chances<W>,
        mut note: impl FnMut(Node, W),
    ) -> Result<f64, Spent> {
        let take = |head: &Node| mem::replace(&mut chances.visits[*head], W::zero());
        self.begun.extend(self.heads.iter().map(take));
        for (&head, chance) in self.heads.iter().zip(self.begun.drain(..)) {
            pusher.spread(head, &chance, &mut chances.visits)?;
            note(head, chance);
        }

        pusher.push(&mut self.body, chances)?;
        let mut stopped = 0.0;
        for Exit { node, gathered } in &mut self.exits {
            let left = mem::replace(&mut chances.visits[*node], W::zero());
            stopped += left.float();
            gathered.add(&left);
            note(*node, left);
        }
        for &node in &self.body.nodes {
            note(node, mem::replace(&mut chances.visits[node], W::zero()));
        }
        pusher
            .budget
            .spend(work::round(self.size() + self.exits.len()))?;
        Ok(stopped)
    }

    /// Gives the nodes that follow the loop all the chance that has left it.
    pub fn finish(self, visits: &mut ByNode<W>) {
        for Exit { node, gathered } in self.exits {
            visits[node].add(&gathered);
        }
    }
}

pub(super) fn heads<W: Weight>(graph: &Graph<W>, nodes: &[Node]) -> impl Iterator<Item = Node> {
    nodes
        .iter()
        .copied()
        .filter(|node| graph.kind(*node) == Kind::Round)
}

/// Unless the body has loops of its own, this is the order in which chance passes through it.
fn body_in_order_of_code<W: Weight>(graph: &Graph<W>, nodes: &[Node]) -> Vec<Node> {
    let mut by_op: BTreeMap<usize, Vec<Node>> = BTreeMap::new();
    for &node in nodes {
        if graph.kind(node) != Kind::Round {
            by_op.entry(graph.place(node).at).or_default().push(node);
        }
    }
    by_op.into_values().flatten().collect()
}
