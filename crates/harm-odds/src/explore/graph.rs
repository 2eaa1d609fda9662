//! Every state that a scenario can reach, found loop by loop and round by round.

use std::{collections::BTreeMap, ops::Range};

use harm_engine::machine::{Code, Op, Shortcuts};
use rustc_hash::FxHashSet;

use super::{Expander, Interrupt, Model, Place, States};
use crate::{
    threads,
    weight::{Budget, Weight},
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

/// A stretch of the code. Chance only ever flows on to later stages.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub ops: Range<usize>,
    /// If it is a loop whose rounds are counted here: its `Round` op, and its count if it has one.
    pub round: Option<(usize, Option<i64>)>,
    pub nodes: Vec<u32>,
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
const NODE_BYTES: usize = 130;
const EDGE_BYTES: usize = 12;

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
        (0..).zip(&self.kinds).filter_map(move |(node, own)| (*own == kind).then_some(node))
    }

    pub fn place(&self, node: u32) -> Place {
        Place::of(self.states.get(node))
    }

    pub fn size(&self) -> usize {
        self.states.size()
            + self.len() * NODE_BYTES
            + self.to.len() * (4 + size_of::<W>() + EDGE_BYTES)
            + self.chance_bytes
    }

    /// Explores from the start, which is node 0, going at most `most_laps` times round loops with
    /// no count. If the budget runs out, what was found so far tells why.
    pub fn explore(&mut self, model: &Model<'_>, most_laps: u32, budget: &mut Budget) -> Result<(), Interrupt> {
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
            if let Some((op, Some(count))) = self.stages[stage].round {
                let target = model.code.ops[op].jumps_to().unwrap_or(op);
                for &node in nodes.iter().filter(|node| self.kinds[**node as usize] == Kind::Round).collect::<Vec<_>>()
                {
                    let state = shares[0].expander.run_out(self.states.get(node), target);
                    let after = self.meet(model, state, (stage, round), self.laps[node as usize], &mut waiting);
                    self.run_outs.push((node, after));
                }
                nodes.retain(|_| round <= count);
            }
            nodes
                .extract_if(.., |node| self.laps[*node as usize] > most_laps)
                .for_each(|node| self.kinds[node as usize] = Kind::Cut);
            for batch in nodes.chunks(SHARE * shares.len()) {
                let (busy, states, left) = (&mut shares[..batch.len().div_ceil(SHARE)], &self.states, *budget);
                threads::each(busy, |at, share| {
                    share.fill(batch.iter().skip(at * SHARE).take(SHARE).map(|node| states.get(*node)), left)
                });
                for (share, nodes) in busy.iter_mut().zip(batch.chunks(SHARE)) {
                    self.reached.extend(share.expander.reached.drain());
                    share.stopped.take().map_or(Ok(()), Err)?;
                    budget.spend(left.work.abs_diff(share.expander.budget.work) + 30 * share.edges.len() as u64)?;
                    self.link(model, share, nodes, (stage, round), &mut waiting);
                    budget.holds(self.size().saturating_mul(if self.len() > u32::MAX as usize / 2 {
                        usize::MAX
                    } else {
                        1
                    }))?;
                }
            }
        }
        Ok(())
    }

    fn link(
        &mut self,
        model: &Model<'_>,
        share: &mut Share<W>,
        nodes: &[u32],
        when: (usize, i64),
        waiting: &mut BTreeMap<(usize, i64), Vec<u32>>,
    ) {
        let (mut edges, mut from) = (share.edges.drain(..), 0);
        for (&node, &(count, remainder)) in nodes.iter().zip(&share.nodes) {
            self.edges_of[node as usize] = self.to.len()..self.to.len() + count;
            self.remainders.extend((remainder > 0.0).then_some((node, remainder)));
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
    fn fill<'s>(&mut self, mut states: impl Iterator<Item = &'s [u8]>, budget: Budget) {
        self.bytes.clear();
        self.nodes.clear();
        self.expander.budget.work = budget.work;
        let expand = |state| {
            self.expander.expand(state)?;
            self.nodes.push((self.expander.next.len(), self.expander.remainder));
            for (found, chance) in self.expander.next.drain(..) {
                self.bytes.extend_from_slice(self.expander.found.get(found));
                self.edges.push((self.bytes.len(), chance));
            }
            Ok(budget.holds((self.bytes.len() + self.edges.len() * size_of::<(usize, W)>()) * 2 * threads::count())?)
        };
        self.stopped = states.try_for_each(expand).err();
    }
}

fn stages(code: &Code) -> Vec<Stage> {
    let (mut stages, mut from) = (vec![], 0);
    for (at, op) in code.ops.iter().enumerate() {
        let Op::Round { index, target } = *op else { continue };
        let start = code.ops[..at].iter().rposition(|op| *op == Op::Merge { forced: true }).unwrap_or(at);
        let closes = |op: &Op| matches!(op, Op::Again { target, .. } if *target as usize == start + 1);
        let next_loop = code.ops[at + 1..target as usize].iter().position(|op| matches!(op, Op::Round { .. }));
        let within = &code.ops[at..next_loop.map_or(target as usize, |next| at + next)];
        // With no way back, its body always stops play, and holds no states worth counting.
        let end = at + 1 + within.iter().rposition(closes).unwrap_or(0);
        stages.push(Stage { ops: from..start, round: None, nodes: vec![] });
        stages.push(Stage { ops: start..end, round: Some((at, code.rounds[index as usize].0)), nodes: vec![] });
        from = end;
    }
    stages.push(Stage { ops: from..code.ops.len(), round: None, nodes: vec![] });
    stages
}
