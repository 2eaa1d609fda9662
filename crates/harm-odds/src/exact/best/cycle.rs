//! What can be told of a cycle from its edges alone, with no arithmetic and so no rounding.
//!
//! Each answer is a fixed point, found with a work list: when something is learnt of a node, the
//! nodes that lead to it are looked at again. Here a node is known by its *index* in the cycle.

use std::collections::VecDeque;

use super::{
    aim::{Aim, Side},
    sources::Sources,
};
use crate::{
    budget::{Budget, Spent},
    exact::{chain::Policy, costs::work, nodes::Node},
    explore::{Graph, Kind},
};

/// A component in which play can go round.
pub(super) struct Cycle<'a> {
    graph: &'a Graph<f64>,
    /// Sorted.
    nodes: &'a [Node],
    sources: &'a Sources,
}

/// An option that would lead a choice out of the cycle, if it were taken.
struct WayOut {
    index: usize,
    option: u32,
}

impl<'a> Cycle<'a> {
    pub fn new(graph: &'a Graph<f64>, nodes: &'a [Node], sources: &'a Sources) -> Self {
        Self {
            graph,
            nodes,
            sources,
        }
    }

    /// The nodes among which play could stay for ever, taking only options that `ties` accepts.
    pub fn where_play_can_stay(&self, ties: impl Fn(Node, Node) -> bool) -> Vec<Node> {
        let mut stays = vec![true; self.nodes.len()];
        self.keep_to(&mut stays, |node, to| {
            self.contains(to) && (!self.is_choice(node) || ties(node, to))
        });
        self.nodes_where(|index| stays[index])
    }

    /// The nodes from which no choices make sure of leaving for a node that `is_safe`.
    ///
    /// This is almost-sure reachability. A node is sure if it can keep among sure nodes, and can
    /// get from there to a safe way out. Each of those two tests can undo the other, so they take
    /// turns until nothing changes.
    pub fn where_an_end_is_in_doubt(
        &self,
        is_safe: impl Fn(Node) -> bool,
        budget: &mut Budget,
    ) -> Result<Vec<Node>, Spent> {
        let work = work::searching_a_cycle(self.nodes.len(), self.edge_count());
        let mut is_sure = vec![true; self.nodes.len()];
        loop {
            budget.spend(work)?;
            self.keep_to(&mut is_sure, |_, to| self.contains(to) || is_safe(to));
            let gets_out = self.can_get_to(&is_sure, |to| !self.contains(to) && is_safe(to));
            if gets_out == is_sure {
                return Ok(self.nodes_where(|index| !is_sure[index]));
            }
            is_sure = gets_out;
        }
    }

    /// Changes as few choices as it must for every node to have a way out.
    ///
    /// Where each side could wait on the other for ever, it is the player who gives way. A harsh GM
    /// does so only where no choice of the player's would do.
    pub fn lead_out(&self, aim: &Aim<'_>, policy: &mut Policy) {
        let mut gets_out = vec![false; self.nodes.len()];
        let mut waiting: Vec<usize> = (0..self.nodes.len()).collect();
        let mut player_could = VecDeque::new();
        let mut gm_could = VecDeque::new();
        loop {
            // Find every node that gets out with the choices as they stand.
            while let Some(index) = waiting.pop() {
                if gets_out[index] {
                    continue;
                }
                let node = self.nodes[index];
                let leads_out = |to: Node| self.index_of(to).is_none_or(|to| gets_out[to]);
                match (aim.chooser)(node) {
                    Some(Side::For) => player_could.extend(self.way_out(index, aim, leads_out)),
                    Some(Side::Against) => gm_could.extend(self.way_out(index, aim, leads_out)),
                    None => {}
                }
                if self.gets_out_unchanged(node, aim, policy, leads_out) {
                    gets_out[index] = true;
                    waiting.extend(self.sources(index));
                }
            }

            // Change one choice, and see what follows from that.
            let Some(way) = player_could.pop_front().or_else(|| gm_could.pop_front()) else {
                return;
            };
            if !gets_out[way.index] {
                gets_out[way.index] = true;
                policy[self.nodes[way.index]] = way.option;
                waiting.extend(self.sources(way.index));
            }
        }
    }

    /// The first option of the choice at `index` that is allowed, and that `leads_out`.
    fn way_out(
        &self,
        index: usize,
        aim: &Aim<'_>,
        leads_out: impl Fn(Node) -> bool,
    ) -> Option<WayOut> {
        let node = self.nodes[index];
        let mut options = self.graph.next(node).iter();
        let option = options.position(|&to| (aim.allows)(node, to) && leads_out(to))? as u32;
        Some(WayOut { index, option })
    }

    /// A roll needs one edge that `leads_out`, and the player needs the option that is taken to. A
    /// harsh GM may yet take any that is allowed, so all those must.
    fn gets_out_unchanged(
        &self,
        node: Node,
        aim: &Aim<'_>,
        policy: &Policy,
        leads_out: impl Fn(Node) -> bool,
    ) -> bool {
        let next = self.graph.next(node);
        match (aim.chooser)(node) {
            None => next.iter().any(|&to| leads_out(to)),
            Some(Side::For) => leads_out(next[policy[node] as usize]),
            Some(Side::Against) => {
                let mut allowed = next.iter().filter(|&&to| (aim.allows)(node, to));
                allowed.all(|&to| leads_out(to))
            }
        }
    }

    /// Strikes nodes from `kept` until each that is left can keep to good edges. A roll needs all
    /// its edges to be good, and a choice needs one. An edge to a node that is struck is not good.
    fn keep_to(&self, kept: &mut [bool], is_good: impl Fn(Node, Node) -> bool) {
        let mut waiting: Vec<usize> = (0..kept.len()).collect();
        while let Some(index) = waiting.pop() {
            if !kept[index] {
                continue;
            }
            let node = self.nodes[index];
            let is_struck = |to: Node| self.index_of(to).is_some_and(|to| !kept[to]);
            let holds = |&to: &Node| is_good(node, to) && !is_struck(to);

            let mut next = self.graph.next(node).iter();
            let can_keep = if self.is_choice(node) {
                next.any(holds)
            } else {
                next.all(holds)
            };
            if !can_keep {
                kept[index] = false;
                waiting.extend(self.sources(index));
            }
        }
    }

    /// Which of the nodes that are `kept` can get, through others that are, to one that `is_goal`.
    fn can_get_to(&self, kept: &[bool], is_goal: impl Fn(Node) -> bool) -> Vec<bool> {
        let mut waiting = vec![];
        for (index, &node) in self.nodes.iter().enumerate() {
            if self.graph.next(node).iter().any(|&to| is_goal(to)) {
                waiting.push(index);
            }
        }

        let mut gets_there = vec![false; self.nodes.len()];
        while let Some(index) = waiting.pop() {
            if kept[index] && !gets_there[index] {
                gets_there[index] = true;
                waiting.extend(self.sources(index));
            }
        }
        gets_there
    }

    /// The indices that lead to this one, once for each edge.
    fn sources(&self, index: usize) -> impl Iterator<Item = usize> {
        let sources = self.sources.of_node(self.nodes[index]);
        sources.iter().map(|from| *from as usize)
    }

    fn edge_count(&self) -> usize {
        let nodes = self.nodes.iter();
        nodes.map(|node| self.sources.of_node(*node).len()).sum()
    }

    fn nodes_where(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Node> {
        let indices = (0..self.nodes.len()).filter(|index| is_wanted(*index));
        indices.map(|index| self.nodes[index]).collect()
    }

    fn index_of(&self, node: Node) -> Option<usize> {
        self.nodes.binary_search(&node).ok()
    }

    fn contains(&self, node: Node) -> bool {
        self.index_of(node).is_some()
    }

    fn is_choice(&self, node: Node) -> bool {
        self.graph.kind(node) == Kind::Choice
    }
}
