//! Pushes chance through a loop whose rounds are counted here, and not in the state.
//!
//! A round does the same to a state whichever round it is, so the graph holds each state once. The
//! nodes at which a round begins are the loop's *heads*, and the rest are its *body*. To play one
//! round, the chance that waits at the heads is pushed through the body. Some of it leaves the
//! loop, and the rest comes to the heads again.

use std::mem;

use super::push::{Chances, Plan, Pusher};
use crate::{
    budget::Spent,
    exact::{
        chain::Chain,
        costs::{bytes, work},
        nodes::{ByNode, Node},
    },
    explore::{Graph, Kind, RunOut, Stage},
    rounds::Rounds,
    weight::Weight,
};

/// Rounds are not followed for less chance than this, which is near the least that a float holds.
const VANISHING: f64 = 1e-290;

/// Plays a loop's rounds one at a time, until its count runs out or no chance is left in it.
pub(super) fn with_count<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    count: i64,
    chances: &mut Chances<W>,
) -> Result<Rounds<W>, Spent> {
    let mut the_loop = Loop::of(pusher, stage);
    let mut rounds = Rounds {
        count: Some(count),
        mean: W::zero(),
        stopped: vec![],
        rest: 0.0,
    };

    // No round is begun in the first pass, which only brings the chance that enters to the heads.
    let mut begun = vec![];
    loop {
        let stopped = the_loop.play_round(pusher, &begun, chances)?;
        rounds.stopped.push(stopped);
        rounds.rest = the_loop.waiting(&chances.visits).map(W::float).sum();
        pusher.budget.spend(work::round(stage.nodes.len()))?;
        pusher.budget.holds(rounds.stopped.len() * bytes::ROUND)?;

        let has_run_out = rounds.stopped.len() as i64 > count;
        let is_empty = if W::IS_EXACT {
            the_loop.waiting(&chances.visits).all(W::is_zero)
        } else {
            rounds.rest < VANISHING
        };
        if has_run_out || is_empty {
            break;
        }

        begun = the_loop.begin_round(&mut chances.visits);
        for chance in &begun {
            rounds.mean.add(chance);
        }
    }
    the_loop.finish(pusher.chain.graph, &mut chances.visits);

    // Play that is trapped in the body began rounds too, and those must not count.
    if !chances.never_ends.is_zero() {
        let by_round = rounds.stopped.iter().enumerate();
        let if_stopped: f64 = by_round.map(|(round, chance)| round as f64 * chance).sum();
        rounds.mean = W::from_float(if_stopped + count as f64 * rounds.rest);
    }
    Ok(rounds)
}

/// Solves a loop with no count all at once. Its first rounds are also played one at a time, on a
/// copy of the chances, to tell how likely it is to stop in each.
pub(super) fn with_no_count<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    horizon: usize,
    chances: &mut Chances<W>,
) -> Result<Rounds<W>, Spent> {
    let mut copy = chances.clone();
    let first_rounds = with_count(pusher, stage, horizon as i64, &mut copy)?;
    let rest = first_rounds.rest + copy.never_ends.float();
    drop(copy);

    let mut plan = pusher.plan(stage.nodes.iter().copied());
    pusher.push(&mut plan, chances)?;

    // Each visit to a head begins a round, which counts only if play goes on to leave the loop.
    let heads = heads(pusher.chain.graph, stage);
    let mut mean = W::zero();
    if chances.never_ends.is_zero() {
        for head in heads {
            mean.add(&chances.visits[head]);
        }
    } else {
        let leaving = pusher.chances_of_leaving(&mut plan)?;
        for head in heads {
            mean.add(&chances.visits[head].times(&leaving[head]));
        }
    }

    Ok(Rounds {
        count: None,
        mean,
        stopped: first_rounds.stopped,
        rest,
    })
}

fn heads<W: Weight>(graph: &Graph<W>, stage: &Stage) -> impl Iterator<Item = Node> {
    let nodes = stage.nodes.iter().copied();
    nodes.filter(|node| graph.kind(*node) == Kind::Round)
}

struct Loop<W> {
    heads: Vec<Node>,
    body: Plan<W>,
    is_inside: ByNode<bool>,
    /// For each head, its chance of leading straight out of the loop.
    head_exits: Vec<f64>,
    /// The same for each node of the body.
    body_exits: Vec<f64>,
    totals: Totals<W>,
}

impl<W: Weight> Loop<W> {
    fn of(pusher: &mut Pusher<'_, W>, stage: &Stage) -> Self {
        let graph = pusher.chain.graph;
        let heads: Vec<Node> = heads(graph, stage).collect();
        let nodes = stage.nodes.iter().copied();
        let body = pusher.plan(nodes.filter(|node| graph.kind(*node) != Kind::Round));

        let mut is_inside = ByNode::filled(graph, false);
        for &node in &stage.nodes {
            is_inside[node] = true;
        }
        let exit = |node: &Node| chance_of_exit(&pusher.chain, *node, &is_inside);
        Self {
            head_exits: heads.iter().map(exit).collect(),
            body_exits: body.nodes.iter().map(exit).collect(),
            heads,
            body,
            is_inside,
            totals: Totals::new(graph),
        }
    }

    /// The chance that waits at each head.
    fn waiting<'a>(&'a self, visits: &'a ByNode<W>) -> impl Iterator<Item = &'a W> {
        self.heads.iter().map(|head| &visits[*head])
    }

    /// Takes the chance that waits at each head.
    fn begin_round(&mut self, visits: &mut ByNode<W>) -> Vec<W> {
        let heads = self.heads.iter();
        heads.map(|head| self.totals.take(*head, visits)).collect()
    }

    /// Pushes what was `begun` at each head through the body, and leaves the body empty again.
    /// Gives the chance that left the loop.
    fn play_round(
        &mut self,
        pusher: &mut Pusher<'_, W>,
        begun: &[W],
        chances: &mut Chances<W>,
    ) -> Result<f64, Spent> {
        for (&head, chance) in self.heads.iter().zip(begun) {
            pusher.spread(head, chance, &mut chances.visits)?;
        }
        pusher.push(&mut self.body, chances)?;

        let mut stopped = 0.0;
        for (&node, exit) in self.body.nodes.iter().zip(&self.body_exits) {
            stopped += self.totals.take(node, &mut chances.visits).float() * exit;
        }
        for (chance, exit) in begun.iter().zip(&self.head_exits) {
            stopped += chance.float() * exit;
        }
        Ok(stopped)
    }

    /// Sends the chance that still waits at the heads on to where play goes when the count runs
    /// out, and gives the loop's nodes their visits in all rounds.
    fn finish(self, graph: &Graph<W>, visits: &mut ByNode<W>) {
        for &RunOut { head, after } in &graph.run_outs {
            if self.is_inside[head] {
                let chance = mem::replace(&mut visits[head], W::zero());
                visits[after].add(&chance);
            }
        }
        if let Totals(Some(totals)) = self.totals {
            for &node in self.heads.iter().chain(&self.body.nodes) {
                visits[node] = totals[node].clone();
            }
        }
    }
}

fn chance_of_exit<W: Weight>(chain: &Chain<'_, W>, node: Node, is_inside: &ByNode<bool>) -> f64 {
    let (next, chances) = chain.edges(node);
    let exits = next.iter().zip(chances).filter(|(to, _)| !is_inside[**to]);
    exits.map(|(_, chance)| chance.float()).sum()
}

/// Each node's visits in all rounds so far. They are needed only to weigh the remainders of
/// exploding dice, and are not kept if there are none.
struct Totals<W>(Option<ByNode<W>>);

impl<W: Weight> Totals<W> {
    fn new(graph: &Graph<W>) -> Self {
        if graph.remainders.is_empty() {
            Self(None)
        } else {
            Self(Some(ByNode::filled(graph, W::zero())))
        }
    }

    /// Takes the node's visits in this round out of `visits`, and counts them.
    #[inline]
    fn take(&mut self, node: Node, visits: &mut ByNode<W>) -> W {
        let taken = mem::replace(&mut visits[node], W::zero());
        if let Some(totals) = &mut self.0 {
            totals[node].add(&taken);
        }
        taken
    }
}
