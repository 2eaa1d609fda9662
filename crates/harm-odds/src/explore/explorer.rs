//! Fills a graph, stage by stage and round by round.
//!
//! The search is breadth first, and takes all the nodes that wait at one op together. Those mostly
//! lead to one other op, so nodes that are used together lie together in memory.
//!
//! Workers expand a batch of nodes side by side, and their edges are then added in the order of the
//! nodes. So every node has the same number, and every sum is taken in the same order, however many
//! threads there are.

use std::collections::BTreeMap;

use harm_engine::machine::{Live, Op, Shortcut};

use super::{
    expand::Expander,
    forgetting::Revision,
    graph::{Graph, Kind, Remainder, RunOut},
    interrupt::Interrupt,
    last_rounds::last_rounds,
    markers,
    model::Model,
    packing::CodePlace,
    stages::Passes,
    states::Node,
    worker::{Chances, Target, Worker},
};
use crate::{
    budget::{Budget, Spent},
    threads,
    weight::Weight,
};

/// How many nodes a worker is given at a time. Fewer than the least are not worth a thread.
const LEAST_FOR_A_WORKER: usize = 64;
const MOST_FOR_A_WORKER: usize = 2_048;
/// The work of a batch, however few its nodes.
const BATCH_WORK: u64 = 600;

/// How far play has come. Nodes are expanded in this order, so that each is first met in the
/// earliest round and lap that it can be.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    stage: usize,
    round: i64,
    laps: u32,
    at: usize,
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
            .map(|_| Worker::new(model, budget.clone()))
            .collect();
        let mut explorer = Explorer {
            graph: self,
            model,
            budget,
            waiting: BTreeMap::new(),
        };
        let explored = explorer.run(&mut workers, most_laps);
        self.stop_growing();
        explored
    }
}

impl<W: Weight> Explorer<'_, W> {
    fn run(&mut self, workers: &mut [Worker<W>], most_laps: u32) -> Result<(), Interrupt> {
        self.meet(workers[0].expander.state(), Moment::default());
        while let Some((now, nodes)) = self.waiting.pop_first() {
            let count = self.graph.stages[now.stage].count();
            let is_past_count = count.is_some_and(|count| now.round > count);
            if !is_past_count && now.laps > most_laps {
                for node in nodes {
                    self.graph.kinds[node as usize] = Kind::Cut;
                }
            } else if !is_past_count {
                for batch in nodes.chunks(MOST_FOR_A_WORKER * workers.len()) {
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

    /// Finds the edges of some nodes. Each worker takes a share of them, and of the memory that is
    /// left.
    fn expand(
        &mut self,
        nodes: &[Node],
        now: Moment,
        workers: &mut [Worker<W>],
    ) -> Result<(), Interrupt> {
        let share = nodes.len().div_ceil(workers.len()).max(LEAST_FOR_A_WORKER);
        let shares: Vec<&[Node]> = nodes.chunks(share).collect();
        let (busy, idle) = workers.split_at_mut(shares.len());
        let idle_bytes: usize = idle.iter().map(Worker::size).sum();
        let mut allowance = self.budget.less(self.graph.size() + idle_bytes)?;
        allowance.bytes /= busy.len();

        let unread = self.unread_after_round(now);
        let count = self.graph.stages[now.stage].count();
        let rounds_left = count.map(|count| count - now.round);
        threads::each(busy, |position, worker| {
            worker.expander.unread_after_round.clone_from(&unread);
            worker.expander.rounds_left = rounds_left;
            worker.expand_all(self.graph, shares[position], allowance.clone());
        });

        self.graph.long_list_bytes = self.model.long_lists().size();
        for (worker, share) in busy.iter_mut().zip(shares) {
            self.graph.reached.extend(worker.expander.reached.drain());
            self.graph.forks.take_from(&mut worker.expander.forks);
            let paid = self
                .budget
                .spend(worker.expander.budget.work_since(&allowance));
            if let Some(interrupt) = worker.interrupt.take() {
                self.graph.forks.too_wide = worker.expander.too_wide_a_roll();
                return Err(interrupt);
            }
            paid?;
            self.link(worker, share, now);
            self.graph.fits(self.budget)?;
        }
        if workers
            .iter()
            .map(|worker| worker.expander.ways_followed)
            .sum::<usize>()
            > self.model.forgetting.most_ways
        {
            return Err(Interrupt::Revise(Revision::ManyWays));
        }
        self.budget.note_states(self.graph.len());
        Ok(self.budget.spend(BATCH_WORK)?)
    }

    /// A node that is first met in a loop's last round is met in no other. So the heads that it leads
    /// to begin no round for it, and need hold only what is read after the loop. Those are the most
    /// varied of all the loop's states.
    fn unread_after_round(&self, now: Moment) -> Option<Live> {
        let passes = self.graph.stages[now.stage].passes?;
        if passes.count != Some(now.round) || !self.model.shortcuts.takes(Shortcut::LastRound) {
            return None;
        }
        let after_loop = self.model.code.ops[passes.op].jumps_to()?;
        Some(
            self.model
                .shape(passes.op)
                .live
                .without(&self.model.shape(after_loop).live),
        )
    }

    /// Copies into the graph what a worker found for `nodes`.
    fn link(&mut self, worker: &Worker<W>, nodes: &[Node], now: Moment) {
        let new_nodes: Vec<Node> = (0..worker.new_states.len() as u32)
            .map(|number| self.meet(worker.new_states.get(number), now))
            .collect();
        let mut targets = &worker.targets[..];
        for (&node, expanded) in nodes.iter().zip(&worker.expanded) {
            if expanded.remainder > 0.0 {
                self.graph.remainders.push(Remainder {
                    node,
                    chance: expanded.remainder,
                });
            }
            let chances = match &expanded.chances {
                Chances::Known(row) => *row,
                Chances::New(range) => self
                    .graph
                    .chances
                    .find_or_add(&worker.new_chances[range.clone()]),
            };
            let (own, later) = targets.split_at(chances.len as usize);
            let own = own.iter().map(|target| match *target {
                Target::Known(node) => node,
                Target::New(number) => new_nodes[number as usize],
            });
            self.graph.add_edges(node, own, chances);
            targets = later;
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

        for node in last_rounds(self.graph, &self.graph.stages[stage], count, self.budget)? {
            let state = expander.run_out(self.graph.states.get(node), after_loop);
            let now = Moment {
                stage,
                round: count,
                laps: self.graph.laps[node as usize],
                at: pass,
            };
            let after = self.meet(state, now);
            self.graph.run_outs.push(RunOut { head: node, after });
            self.graph.fits(self.budget)?;
        }
        Ok(())
    }

    /// The state's node. `now` is the moment of the node that leads to it.
    #[inline]
    fn meet(&mut self, state: &[u8], now: Moment) -> Node {
        let (node, is_new) = self.graph.number(state.into());
        if is_new {
            self.add_node(node, CodePlace::of(state), now);
        }
        node
    }

    /// Adds a node to the graph and, if play goes on from it, puts it in line.
    fn add_node(&mut self, node: Node, place: CodePlace, now: Moment) {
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
        let laps = now.laps.saturating_add(is_lap.into());
        self.graph.add_node(kind, laps);
        if matches!(kind, Kind::Fault | Kind::End) {
            return;
        }

        let rounds_so_far = if stage == now.stage { now.round } else { 0 };
        let round = rounds_so_far + i64::from(kind == Kind::Round);
        self.waiting
            .entry(Moment {
                stage,
                round,
                laps,
                at: place.at,
            })
            .or_default()
            .push(node);
        self.graph.stages[stage].nodes.push(node);
    }
}
