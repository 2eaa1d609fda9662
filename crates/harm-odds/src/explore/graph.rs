//! Every state that a scenario can reach, found loop by loop and round by round.

use std::{collections::BTreeMap, ops::Range};

use harm_engine::machine::{Op, Shortcuts};
use rustc_hash::FxHashSet;

use super::{Expander, Interrupt, Model, Place, Stage, States, stages::stages};
use crate::{
    threads,
    weight::{Budget, Spent, Weight, make_room},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// Its edges are chances.
    Chance,
    /// Its edges are the options, in order.
    Choice,
    /// As `Chance`, at the start of a round.
    Round,
    End,
    Fault,
    /// It lies past the depth that was explored.
    Cut,
}

pub(crate) struct Graph<W> {
    pub shortcuts: Shortcuts,
    pub states: States,
    pub kinds: Vec<Kind>,
    edges_of: Vec<Range<usize>>,
    to: Vec<u32>,
    chances: Vec<W>,
    pub stages: Vec<Stage>,
    /// For a round of a loop with a count: where play goes on if the count has run out.
    pub run_outs: Vec<(u32, u32)>,
    /// Nodes at which exploding dice were cut off, with the chance of it.
    pub remainders: Vec<(u32, f64)>,
    /// In code that is compiled for coverage, the parts that exploring has been through.
    pub reached: FxHashSet<usize>,
    /// How many times play had gone round a loop with no count when it first reached each node.
    laps: Vec<u32>,
    chance_bytes: usize,
    long_list_bytes: usize,
}

/// A worker, and the edges that it has found for a run of nodes.
struct Share<'a, W> {
    expander: Expander<'a, W>,
    bytes: Vec<u8>,
    /// Each edge's end in `bytes`, and its chance.
    edges: Vec<(usize, W)>,
    /// Each node's count of edges, and its remainder.
    nodes: Vec<(usize, f64)>,
    stopped: Option<Interrupt>,
}

/// Nodes for one worker at a time. Fewer are not worth a thread.
const SHARE: usize = 512;
/// What solving will need for each node and each edge, besides the graph itself.
const NODE_BYTES: usize = 180;
const EDGE_BYTES: usize = 16;

impl<W: Weight> Graph<W> {
    pub fn new(model: &Model<'_>) -> Self {
        Self {
            shortcuts: model.shortcuts,
            states: States::default(),
            kinds: vec![],
            edges_of: vec![],
            to: vec![],
            chances: vec![],
            stages: stages(&model.code),
            run_outs: vec![],
            remainders: vec![],
            reached: FxHashSet::default(),
            laps: vec![],
            chance_bytes: 0,
            long_list_bytes: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    #[inline]
    pub fn edges(&self, node: u32) -> (&[u32], &[W]) {
        let range = self.edges_of[node as usize].clone();
        (&self.to[range.clone()], &self.chances[range])
    }

    pub fn nodes_of(&self, kind: Kind) -> impl Iterator<Item = u32> {
        (0..)
            .zip(&self.kinds)
            .filter_map(move |(node, own)| (*own == kind).then_some(node))
    }

    /// The nodes that are more than halfway to a cut, if there is one.
    pub fn far_nodes(&self) -> impl Iterator<Item = u32> {
        let half = self
            .nodes_of(Kind::Cut)
            .next()
            .map_or(u32::MAX, |cut| self.laps[cut as usize] / 2);
        (0..)
            .zip(&self.laps)
            .filter_map(move |(node, laps)| (*laps > half).then_some(node))
    }

    pub fn place(&self, node: u32) -> Place {
        Place::of(self.states.get(node))
    }

    pub fn size(&self) -> usize {
        self.states.size()
            + self.len() * NODE_BYTES
            + self.to.capacity() * (4 + size_of::<W>() + EDGE_BYTES)
            + self.chance_bytes
            + self.long_list_bytes
    }

    /// Explores from the start, which is node 0, going at most `most_laps` times round loops with
    /// no count. If the budget runs out, what was found so far tells why.
    pub fn explore(
        &mut self,
        model: &Model<'_>,
        most_laps: u32,
        budget: &mut Budget,
    ) -> Result<(), Interrupt> {
        let share = || Share {
            expander: Expander::new(model, *budget),
            bytes: vec![],
            edges: vec![],
            nodes: vec![],
            stopped: None,
        };
        let mut shares: Vec<Share<W>> = (0..threads::count()).map(|_| share()).collect();
        // By stage and then by round, so that each node is first met in the earliest round that it can be.
        let mut waiting: BTreeMap<(usize, i64), Vec<u32>> = BTreeMap::new();
        self.meet(model, shares[0].expander.state(), (0, 0), 0, &mut waiting);
        while let Some(((stage, round), mut nodes)) = waiting.pop_first() {
            let count = self.stages[stage].round.and_then(|(_, count)| count);
            if count.is_some_and(|count| round > count) {
                nodes.clear();
            }
            for node in nodes.extract_if(.., |node| self.laps[*node as usize] > most_laps) {
                self.kinds[node as usize] = Kind::Cut;
            }
            for batch in nodes.chunks(SHARE * shares.len()) {
                self.expand(
                    model,
                    batch,
                    (stage, round),
                    &mut shares,
                    &mut waiting,
                    budget,
                )?;
            }
            if waiting
                .first_key_value()
                .is_none_or(|((next, _), _)| *next > stage)
            {
                self.run_out(model, stage, &mut shares[0].expander, &mut waiting, budget)?;
            }
        }
        Ok(())
    }

    /// Finds the edges of some nodes, with each worker taking a share of them and of the memory that is left.
    fn expand(
        &mut self,
        model: &Model<'_>,
        nodes: &[u32],
        when: (usize, i64),
        shares: &mut [Share<W>],
        waiting: &mut BTreeMap<(usize, i64), Vec<u32>>,
        budget: &mut Budget,
    ) -> Result<(), Interrupt> {
        let (busy, idle) = shares.split_at_mut(nodes.len().div_ceil(SHARE));
        let left = budget.less(self.size() + idle.iter().map(Share::size).sum::<usize>())?;
        let each = Budget {
            bytes: left.bytes / busy.len(),
            ..left
        };
        let states = &self.states;
        threads::each(busy, |at, share| {
            share.fill(
                nodes
                    .iter()
                    .skip(at * SHARE)
                    .take(SHARE)
                    .map(|node| states.get(*node)),
                each,
            )
        });
        self.long_list_bytes = model.long_lists().size();
        for (share, nodes) in busy.iter_mut().zip(nodes.chunks(SHARE)) {
            self.reached.extend(share.expander.reached.drain());
            share.stopped.take().map_or(Ok(()), Err)?;
            budget.spend(
                each.work.abs_diff(share.expander.budget.work) + 30 * share.edges.len() as u64,
            )?;
            self.link(model, share, nodes, when, waiting);
            self.fits(budget)?;
        }
        Ok(())
    }

    /// Once a loop with a count is explored, goes on from wherever that count can run out.
    fn run_out(
        &mut self,
        model: &Model<'_>,
        stage: usize,
        expander: &mut Expander<'_, W>,
        waiting: &mut BTreeMap<(usize, i64), Vec<u32>>,
        budget: &mut Budget,
    ) -> Result<(), Spent> {
        let Some((op, Some(count))) = self.stages[stage].round else {
            return Ok(());
        };
        let target = model.code.ops[op].jumps_to().unwrap_or(op);
        for node in self.stages[stage].last_rounds(self, count, budget)? {
            let state = expander.run_out(self.states.get(node), target);
            let after = self.meet(
                model,
                state,
                (stage, count),
                self.laps[node as usize],
                waiting,
            );
            self.run_outs.push((node, after));
            self.fits(budget)?;
        }
        Ok(())
    }

    fn fits(&self, budget: &Budget) -> Result<(), Spent> {
        // Nodes are numbered in 32 bits.
        if self.len() > u32::MAX as usize / 2 {
            Err(Spent)
        } else {
            budget.holds(self.size())
        }
    }

    fn link(
        &mut self,
        model: &Model<'_>,
        share: &mut Share<W>,
        nodes: &[u32],
        when: (usize, i64),
        waiting: &mut BTreeMap<(usize, i64), Vec<u32>>,
    ) {
        make_room(&mut self.to, share.edges.len());
        make_room(&mut self.chances, share.edges.len());
        let (mut edges, mut from) = (share.edges.drain(..), 0);
        for (&node, &(count, remainder)) in nodes.iter().zip(&share.nodes) {
            self.edges_of[node as usize] = self.to.len()..self.to.len() + count;
            self.remainders
                .extend((remainder > 0.0).then_some((node, remainder)));
            for (end, chance) in edges.by_ref().take(count) {
                let next = self.meet(
                    model,
                    &share.bytes[std::mem::replace(&mut from, end)..end],
                    when,
                    self.laps[node as usize],
                    waiting,
                );
                self.chance_bytes += if W::IS_EXACT { 64 } else { 0 };
                self.to.push(next);
                self.chances.push(chance);
            }
        }
    }

    /// The state's node, which is put in line if it is new.
    #[inline]
    fn meet(
        &mut self,
        model: &Model<'_>,
        state: &[u8],
        (from, round): (usize, i64),
        laps: u32,
        waiting: &mut BTreeMap<(usize, i64), Vec<u32>>,
    ) -> u32 {
        let (node, is_new) = self.states.number(state);
        if !is_new {
            return node;
        }
        let Place { at, is_fault } = Place::of(state);
        let stage = self.stages.partition_point(|stage| stage.ops.end <= at);
        let has_count = matches!(self.stages[stage].round, Some((_, Some(_))));
        let (kind, is_lap) = match model.code.ops[at] {
            _ if is_fault => (Kind::Fault, false),
            Op::Halt => (Kind::End, false),
            Op::Round { .. } => (Kind::Round, !has_count),
            Op::Ask { .. } if model.chooser(at).is_some() => (Kind::Choice, false),
            op => (Kind::Chance, op == Op::Merge { forced: true }),
        };
        self.kinds.push(kind);
        self.edges_of.push(0..0);
        self.laps.push(laps.saturating_add(is_lap.into()));
        if !matches!(kind, Kind::Fault | Kind::End) {
            let round = if stage == from { round } else { 0 } + i64::from(kind == Kind::Round);
            waiting.entry((stage, round)).or_default().push(node);
            self.stages[stage].nodes.push(node);
        }
        node
    }
}

impl<W: Weight> Share<'_, W> {
    fn size(&self) -> usize {
        self.bytes.capacity()
            + self.edges.capacity() * size_of::<(usize, W)>()
            + self.expander.size()
    }

    fn fill<'s>(&mut self, mut states: impl Iterator<Item = &'s [u8]>, budget: Budget) {
        self.bytes.clear();
        self.nodes.clear();
        self.expander.budget = budget;
        let expand = |state| {
            self.expander.expand(state)?;
            // What is found is held here, and may be held again in the graph, where each edge may bring a node.
            let edges = self.edges.len() + self.expander.next.len();
            let bytes = self.bytes.len() + self.expander.found.size();
            budget.holds(3 * bytes + edges * (NODE_BYTES / 2) + self.expander.size())?;
            self.nodes
                .push((self.expander.next.len(), self.expander.remainder));
            for (found, chance) in self.expander.next.drain(..) {
                self.bytes.extend_from_slice(self.expander.found.get(found));
                self.edges.push((self.bytes.len(), chance));
            }
            Ok(())
        };
        self.stopped = states.try_for_each(expand).err();
    }
}
