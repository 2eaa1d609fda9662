//! What can be told of a cycle from its edges alone. Each answer is a search backwards from the ways out.

use std::collections::VecDeque;

use super::{Side, iterate::Aim};
use crate::{
    explore::{Graph, Kind},
    weight::{Budget, Spent},
};

/// A component in which play can go round. Its nodes are known by their places in `nodes`.
pub(super) struct Cycle<'a> {
    graph: &'a Graph<f64>,
    /// In order.
    nodes: &'a [u32],
    /// For each place, where its run of `sources` starts.
    starts: Vec<usize>,
    /// The places that have an edge to each place, once for each edge.
    sources: Vec<u32>,
}

impl<'a> Cycle<'a> {
    /// `None` if the component is one node that does not lead to itself.
    pub fn of(graph: &'a Graph<f64>, nodes: &'a [u32]) -> Option<Self> {
        if matches!(nodes, [only] if !graph.edges(*only).0.contains(only)) {
            return None;
        }
        let inside = |node: &u32| {
            graph
                .edges(*node)
                .0
                .iter()
                .filter_map(|to| nodes.binary_search(to).ok())
        };
        // A counting sort: each start is first the end of its run, and moves down as the run is filled.
        let mut starts = vec![0; nodes.len() + 1];
        for to in nodes.iter().flat_map(inside) {
            starts[to] += 1;
        }
        for place in 1..starts.len() {
            starts[place] += starts[place - 1];
        }
        let mut sources = vec![0; starts[nodes.len()]];
        for (from, node) in (0..).zip(nodes) {
            for to in inside(node) {
                starts[to] -= 1;
                sources[starts[to]] = from;
            }
        }
        Some(Self {
            graph,
            nodes,
            starts,
            sources,
        })
    }

    fn sources(&self, place: usize) -> impl Iterator<Item = usize> {
        self.sources[self.starts[place]..self.starts[place + 1]]
            .iter()
            .map(|from| *from as usize)
    }

    fn next(&self, place: usize) -> &'a [u32] {
        self.graph.edges(self.nodes[place]).0
    }

    fn place_of(&self, node: u32) -> Option<usize> {
        self.nodes.binary_search(&node).ok()
    }

    fn is_choice(&self, place: usize) -> bool {
        self.graph.kinds[self.nodes[place] as usize] == Kind::Choice
    }

    /// Strikes places from `kept` until each that is left can keep to good edges: a roll needs all its
    /// edges to be good, and a choice needs one. An edge to a place that is struck is not good.
    fn keep_to(&self, kept: &mut [bool], is_good: impl Fn(usize, u32) -> bool) {
        let mut waiting: Vec<usize> = (0..kept.len()).collect();
        while let Some(place) = waiting.pop() {
            let holds =
                |to: &u32| is_good(place, *to) && self.place_of(*to).is_none_or(|to| kept[to]);
            let mut next = self.next(place).iter();
            if kept[place]
                && !(if self.is_choice(place) {
                    next.any(holds)
                } else {
                    next.all(holds)
                })
            {
                kept[place] = false;
                waiting.extend(self.sources(place));
            }
        }
    }

    /// The nodes among which options that `ties` could keep play for ever.
    pub fn where_play_can_stay(&self, ties: impl Fn(u32, u32) -> bool) -> Vec<u32> {
        let mut stays = vec![true; self.nodes.len()];
        self.keep_to(&mut stays, |place, to| {
            self.place_of(to).is_some() && (!self.is_choice(place) || ties(self.nodes[place], to))
        });
        self.nodes
            .iter()
            .zip(stays)
            .filter_map(|(node, stays)| stays.then_some(*node))
            .collect()
    }

    /// The nodes from which no choices make sure of leaving for a node that `is_safe`.
    ///
    /// A node is sure if it can keep among sure nodes, and can get from there to a safe way out. Each
    /// of those two tests can undo the other, so they take turns until nothing changes.
    pub fn where_an_end_is_in_doubt(
        &self,
        is_safe: impl Fn(u32) -> bool,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, Spent> {
        let is_way_out = |to: &u32| self.place_of(*to).is_none() && is_safe(*to);
        let mut is_sure = vec![true; self.nodes.len()];
        loop {
            budget.spend(40 * (self.nodes.len() + self.sources.len()) as u64)?;
            self.keep_to(&mut is_sure, |_, to| {
                self.place_of(to).is_some() || is_safe(to)
            });
            let mut gets_out = vec![false; self.nodes.len()];
            let mut waiting: Vec<usize> = (0..self.nodes.len())
                .filter(|place| self.next(*place).iter().any(is_way_out))
                .collect();
            while let Some(place) = waiting.pop() {
                if is_sure[place] && !std::mem::replace(&mut gets_out[place], true) {
                    waiting.extend(self.sources(place));
                }
            }
            if gets_out == is_sure {
                return Ok(self
                    .nodes
                    .iter()
                    .zip(is_sure)
                    .filter_map(|(node, is_sure)| (!is_sure).then_some(*node))
                    .collect());
            }
            is_sure = gets_out;
        }
    }

    /// Changes as few choices as it must for every node to have a way out.
    ///
    /// Where each side could wait on the other for ever, it is the player who gives way. A harsh GM
    /// does so only where no choice of the player's would do.
    pub fn lead_out(&self, aim: &Aim<'_>, policy: &mut [u32]) {
        let mut gets_out = vec![false; self.nodes.len()];
        let mut waiting: Vec<usize> = (0..self.nodes.len()).collect();
        // Choices that have a way out, but would have to be made to take it: each as its place and that option.
        let mut player_could = VecDeque::new();
        let mut gm_could = VecDeque::new();
        loop {
            let Some(place) = waiting.pop() else {
                let Some((place, option)) =
                    player_could.pop_front().or_else(|| gm_could.pop_front())
                else {
                    return;
                };
                if !std::mem::replace(&mut gets_out[place], true) {
                    policy[self.nodes[place] as usize] = option;
                    waiting.extend(self.sources(place));
                }
                continue;
            };
            if gets_out[place] {
                continue;
            }
            let node = self.nodes[place];
            let next = self.next(place);
            let leads_out = |to: &u32| self.place_of(*to).is_none_or(|to| gets_out[to]);
            let mut allowed = (0..).zip(next).filter(|(_, to)| (aim.allows)(node, **to));
            let way_out = allowed
                .clone()
                .find(|(_, to)| leads_out(to))
                .map(|(option, _)| (place, option));
            gets_out[place] = match (aim.chooser)(node) {
                None => next.iter().any(leads_out),
                Some(Side::For) => {
                    player_could.extend(way_out);
                    leads_out(&next[policy[node as usize] as usize])
                }
                Some(Side::Against) => {
                    gm_could.extend(way_out);
                    allowed.all(|(_, to)| leads_out(to))
                }
            };
            if gets_out[place] {
                waiting.extend(self.sources(place));
            }
        }
    }
}
