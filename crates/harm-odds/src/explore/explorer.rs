//! Fills a graph, stage by stage and round by round.
//!
//! The search is breadth first. Workers expand a batch of nodes side by side, and their edges are
//! then added in the order of the nodes. So every node has the same number, and every sum is taken
//! in the same order, however many threads there are.

use std::collections::BTreeMap;

use harm_engine::machine::Op;

use super::{
    expand::{Expander, Interrupt},
    graph::{Graph, Kind, Remainder, RunOut},
    last_rounds::last_rounds,
    markers,
    model::Model,
    packing::CodePlace,
    stages::Passes,
    states::Node,
    worker::Worker,
};
use crate::{
    budget::{Budget, Spent},
    threads,
    weight::Weight,
};

/// Nodes for one worker at a time. Fewer are not worth a thread.
const NODES_FOR_A_WORKER: usize = 512;
/// The work of adding an edge to the graph.
const EDGE_WORK: u64 = 30;

/// How far play has come. Nodes are expanded in this order, so that each is first met in the
/// earliest round that it can be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    stage: usize,
    round: i64,
}

struct Explorer<'a, W> {
    graph: &'a mut Graph<W>,
    model: &'a Model<'a>,
    budget: &'a mut Budget,
    /// The nodes that have been met and not yet expanded.
    waiting: BTreeMap<Moment, Vec<Node>>,
}

impl<W: Weight> Graph<W> {
    /// Explores from the start, going at most `most_laps` times round loops with no count. If the
    /// budget runs out, what was found so far tells why.
    pub fn explore(
        &mut self,
        model: &Model<'_>,
        most_laps: u32,
        budget: &mut Budget,
    ) -> Result<(), Interrupt> {
        let mut workers: Vec<Worker<W>> = (0..threads::count())
            .map(|_| Worker::new(model, *budget))
            .collect();
        let mut explorer = Explorer {
            graph: self,
            model,
            budget,
            waiting: BTreeMap::new(),
        };
        explorer.run(&mut workers, most_laps)
    }
}

impl<W: Weight> Explorer<'_, W> {
    fn run(&mut self, workers: &mut [Worker<W>], most_laps: u32) -> Result<(), Interrupt> {
        let start = Moment { stage: 0, round: 0 };
        self.meet(workers[0].expander.state(), start, 0);
        while let Some((now, mut nodes)) = self.waiting.pop_first() {
            let count = self.graph.stages[now.stage].count();
            let is_past_count = count.is_some_and(|count| now.round > count);
            if !is_past_count {
                self.cut_off(&mut nodes, most_laps);
                for batch in nodes.chunks(NODES_FOR_A_WORKER * workers.len()) {
                    self.expand(batch, now, workers)?;
                }
            }
            let next = self.waiting.first_key_value();
            if next.is_none_or(|(next, _)| next.stage > now.stage) {
                self.run_out(now.stage, &mut workers[0].expander)?;
            }
        }
        Ok(())
    }

    /// Takes out of `nodes` those that lie too many laps deep.
    fn cut_off(&mut self, nodes: &mut Vec<Node>, most_laps: u32) {
        let Graph { laps, kinds, .. } = self.graph;
        for node in nodes.extract_if(.., |node| laps[*node as usize] > most_laps) {
            kinds[node as usize] = Kind::Cut;
        }
    }

    /// Finds the edges of some nodes. Each worker takes a share of them, and of the memory that is
    /// left.
    fn expand(
        &mut self,
        nodes: &[Node],
        now: Moment,
        workers: &mut [Worker<W>],
    ) -> Result<(), Interrupt> {
        let shares: Vec<&[Node]> = nodes.chunks(NODES_FOR_A_WORKER).collect();
        let (busy, idle) = workers.split_at_mut(shares.len());
        let idle_bytes: usize = idle.iter().map(Worker::size).sum();
        let mut allowance = self.budget.less(self.graph.size() + idle_bytes)?;
        allowance.bytes /= busy.len();

        let states = &self.graph.states;
        threads::each(busy, |position, worker| {
            let share = shares[position].iter().map(|node| states.get(*node));
            worker.expand_all(share, allowance);
        });

        self.graph.long_list_bytes = self.model.long_lists().size();
        for (worker, share) in busy.iter_mut().zip(shares) {
            self.graph.reached.extend(worker.expander.reached.drain());
            if let Some(interrupt) = worker.interrupt.take() {
                return Err(interrupt);
            }
            let expanding = allowance.work.abs_diff(worker.expander.budget.work);
            let linking = EDGE_WORK * worker.edges.len() as u64;
            self.budget.spend(expanding + linking)?;
            self.link(worker, share, now);
            self.graph.fits(self.budget)?;
        }
        Ok(())
    }

    /// Moves the edges that a worker found for `nodes` into the graph.
    fn link(&mut self, worker: &mut Worker<W>, nodes: &[Node], now: Moment) {
        self.graph.make_room_for_edges(worker.edges.len());
        let mut edges = worker.edges.drain(..);
        let mut state_start = 0;
        for (&node, expanded) in nodes.iter().zip(&worker.expanded) {
            if expanded.remainder > 0.0 {
                self.graph.remainders.push(Remainder {
                    node,
                    chance: expanded.remainder,
                });
            }
            let laps = self.graph.laps[node as usize];
            self.graph.start_edges(node, expanded.edges);
            for edge in edges.by_ref().take(expanded.edges) {
                let target = self.meet(&worker.bytes[state_start..edge.end], now, laps);
                self.graph.add_edge(target, edge.chance);
                state_start = edge.end;
            }
        }
    }

    /// Once a loop with a count is explored, goes on from wherever that count can run out.
    fn run_out(&mut self, stage: usize, expander: &mut Expander<'_, W>) -> Result<(), Spent> {
        let Some(Passes {
            op: pass,
            count: Some(count),
        }) = self.graph.stages[stage].passes
        else {
            return Ok(());
        };
        let after_loop = self.model.code.ops[pass].jumps_to().unwrap_or(pass);
        let now = Moment {
            stage,
            round: count,
        };
        for node in last_rounds(self.graph, &self.graph.stages[stage], count, self.budget)? {
            let state = expander.run_out(self.graph.states.get(node), after_loop);
            let after = self.meet(state, now, self.graph.laps[node as usize]);
            self.graph.run_outs.push(RunOut { head: node, after });
            self.graph.fits(self.budget)?;
        }
        Ok(())
    }

    /// The state's node. `now` and `laps` are those of the node that leads to it.
    #[inline]
    fn meet(&mut self, state: &[u8], now: Moment, laps: u32) -> Node {
        let (node, is_new) = self.graph.states.number(state);
        if is_new {
            self.add_node(node, CodePlace::of(state), now, laps);
        }
        node
    }

    /// Adds a node to the graph and, if play goes on from it, puts it in line.
    fn add_node(&mut self, node: Node, place: CodePlace, now: Moment, laps: u32) {
        let stages = &self.graph.stages;
        let stage = stages.partition_point(|stage| stage.ops.end <= place.at);
        let op = self.model.code.ops[place.at];
        let kind = match op {
            _ if place.is_fault => Kind::Fault,
            Op::Halt => Kind::End,
            Op::Pass { .. } => Kind::Round,
            Op::Ask { .. } if self.model.chooser(place.at).is_some() => Kind::Choice,
            _ => Kind::Chance,
        };
        let is_lap = match kind {
            Kind::Round => stages[stage].count().is_none(),
            Kind::Chance => markers::starts_lap(op),
            _ => false,
        };
        self.graph
            .add_node(kind, laps.saturating_add(is_lap.into()));
        if matches!(kind, Kind::Fault | Kind::End) {
            return;
        }

        let rounds_so_far = if stage == now.stage { now.round } else { 0 };
        let round = rounds_so_far + i64::from(kind == Kind::Round);
        self.waiting
            .entry(Moment { stage, round })
            .or_default()
            .push(node);
        self.graph.stages[stage].nodes.push(node);
    }
}
