//! Pushes chance through the graph, from the start to every way that play can end.

use super::{
    components::Search,
    linear::{Direction, System},
};
use crate::{
    explore::{Graph, Kind, Stage},
    weight::{Budget, Spent, Weight},
};

/// A graph, with an option picked at each choice.
pub(super) struct Chain<'a, W> {
    pub graph: &'a Graph<W>,
    /// By node. Empty if there are no choices.
    pub policy: &'a [u32],
}

impl<'a, W: Weight> Chain<'a, W> {
    #[inline]
    pub fn edges(&self, node: u32) -> (&'a [u32], &'a [W]) {
        let (to, chances) = self.graph.edges(node);
        match self
            .policy
            .get(node as usize)
            .filter(|_| self.graph.kinds[node as usize] == Kind::Choice)
        {
            Some(&taken) => (&to[taken as usize..][..1], &chances[..1]),
            None => (to, chances),
        }
    }

    /// The component's system, if it is a cycle. `places` is only room to work in.
    pub fn cycle(&self, nodes: &[u32], places: &mut [u32]) -> Option<System<W>> {
        if matches!(nodes, [only] if !self.edges(*only).0.contains(only)) {
            return None;
        }
        nodes
            .iter()
            .enumerate()
            .for_each(|(at, node)| places[*node as usize] = at as u32);
        let place = |node: u32| {
            Some(places[node as usize]).filter(|at| nodes.get(*at as usize) == Some(&node))
        };
        Some(System::new(
            nodes,
            place,
            |node| self.edges(node),
            self.graph.shortcuts,
        ))
    }
}

/// Where the chance went.
pub(super) struct Flow<W> {
    /// Each node's expected visits. For one where play ends, that is its chance.
    pub visits: Vec<W>,
    pub never_ends: W,
    /// Of the last loop, if its rounds are counted here.
    pub rounds: Option<Rounds<W>>,
    /// The most by which iterating may have missed any chance.
    pub error: f64,
}

pub(super) struct Rounds<W> {
    /// The expected number begun, with none for play that never ends.
    pub mean: W,
    /// The chance that `until` stops the loop after 0, 1, 2… rounds, as far as was followed.
    pub stopped: Vec<f64>,
    /// With a count, the chance that it runs out. With none, the chance of more rounds than those, or of no end.
    pub rest: f64,
}

/// Nodes in the order that chance passes through them.
#[derive(Default)]
struct Plan<W> {
    nodes: Vec<u32>,
    /// Each cycle: where its nodes lie in `nodes`.
    cycles: Vec<(std::ops::Range<usize>, System<W>)>,
}

struct Pusher<'a, W> {
    chain: &'a Chain<'a, W>,
    search: Search,
    places: Vec<u32>,
    budget: &'a mut Budget,
    error: f64,
}

/// `last_loop` is the op of the `Round` that is reported, and `horizon` how far to follow it if it
/// has no count.
pub(super) fn flow<W: Weight>(
    chain: &Chain<'_, W>,
    last_loop: Option<usize>,
    horizon: usize,
    budget: &mut Budget,
) -> Result<Flow<W>, Spent> {
    let (graph, mut never_ends, mut rounds) = (chain.graph, W::zero(), None);
    let mut visits = vec![W::zero(); graph.len()];
    visits[0] = W::whole(1);
    let mut pusher = Pusher {
        chain,
        search: Search::new(graph.len()),
        places: vec![0; graph.len()],
        budget,
        error: 0.0,
    };
    for stage in &graph.stages {
        let is_last = stage.round.is_some_and(|(op, _)| Some(op) == last_loop);
        let own = match stage.round {
            Some((_, Some(count))) => {
                Some(pusher.round_by_round(stage, count, &mut visits, &mut never_ends)?)
            }
            _ if is_last => {
                Some(pusher.until_stopped(stage, horizon, &mut visits, &mut never_ends)?)
            }
            _ => {
                let mut plan = pusher.plan(&stage.nodes, |_| true);
                pusher.push(&mut plan, &mut visits, &mut never_ends)?;
                None
            }
        };
        rounds = own.filter(|_| is_last).or(rounds);
    }
    Ok(Flow {
        visits,
        never_ends,
        rounds,
        error: pusher.error,
    })
}

impl<W: Weight> Pusher<'_, W> {
    fn plan(&mut self, nodes: &[u32], wanted: impl Fn(Kind) -> bool) -> Plan<W> {
        let (chain, mut plan) = (
            self.chain,
            Plan {
                nodes: vec![],
                cycles: vec![],
            },
        );
        let is_wanted = |node: &u32| {
            Some(chain.graph.kinds[*node as usize])
                .is_some_and(|kind| kind != Kind::Cut && wanted(kind))
        };
        let nodes: Vec<u32> = nodes.iter().copied().filter(is_wanted).collect();
        for component in self
            .search
            .components(&nodes, |node| chain.edges(node).0)
            .iter()
        {
            let range = plan.nodes.len()..plan.nodes.len() + component.len();
            plan.cycles.extend(
                chain
                    .cycle(component, &mut self.places)
                    .map(|system| (range, system)),
            );
            plan.nodes.extend(component);
        }
        plan
    }

    #[inline]
    fn spread(&mut self, node: u32, chance: &W, visits: &mut [W]) -> Result<(), Spent> {
        if chance.is_zero() {
            return Ok(());
        }
        let (to, chances) = self.chain.edges(node);
        to.iter()
            .zip(chances)
            .for_each(|(to, own)| visits[*to as usize].add(&chance.times(own)));
        self.budget.spend(2 * (to.len() as u64 + 1) * chance.cost())
    }

    /// Turns the chance that enters the plan's nodes into their visits, and passes it on.
    fn push(
        &mut self,
        plan: &mut Plan<W>,
        visits: &mut [W],
        never_ends: &mut W,
    ) -> Result<(), Spent> {
        let mut done = 0;
        for cycle in plan.cycles.iter_mut().map(Some).chain([None]) {
            let until = cycle
                .as_ref()
                .map_or(plan.nodes.len(), |(range, _)| range.start);
            for &node in &plan.nodes[done..until] {
                self.spread(node, &visits[node as usize].clone(), visits)?;
            }
            let Some((range, system)) = cycle else { break };
            let nodes = &plan.nodes[range.clone()];
            let entering: Vec<W> = nodes
                .iter()
                .map(|node| visits[*node as usize].clone())
                .collect();
            done = range.end;
            if system.is_closed() || entering.iter().all(W::is_zero) {
                entering.iter().for_each(|chance| never_ends.add(chance));
                continue;
            }
            let solved = system.solve(Direction::Visits, entering, self.budget)?;
            self.error = self.error.max(system.error);
            nodes
                .iter()
                .zip(&solved)
                .try_for_each(|(node, chance)| self.spread(*node, chance, visits))?;
            nodes
                .iter()
                .zip(solved)
                .for_each(|(node, chance)| visits[*node as usize] = chance);
        }
        self.budget.spend(plan.nodes.len() as u64)
    }

    /// Solves a loop with no count all at once, and follows its first rounds one at a time for the report.
    fn until_stopped(
        &mut self,
        stage: &Stage,
        horizon: usize,
        visits: &mut [W],
        never_ends: &mut W,
    ) -> Result<Rounds<W>, Spent> {
        let mut trapped = never_ends.clone();
        let early =
            self.round_by_round(stage, horizon as i64, &mut visits.to_vec(), &mut trapped)?;
        let mut plan = self.plan(&stage.nodes, |_| true);
        self.push(&mut plan, visits, never_ends)?;
        let leaving = if never_ends.is_zero() {
            None
        } else {
            Some(self.chances_of_leaving(&mut plan)?)
        };
        let mut mean = W::zero();
        for node in stage.nodes.iter().map(|node| *node as usize) {
            match (self.chain.graph.kinds[node], &leaving) {
                (Kind::Round, None) => mean.add(&visits[node]),
                (Kind::Round, Some(leaving)) => mean.add(&visits[node].times(&leaving[node])),
                _ => {}
            }
        }
        Ok(Rounds {
            mean,
            stopped: early.stopped,
            rest: early.rest + trapped.float(),
        })
    }

    /// For each node, the chance that play which is there ever leaves the plan's nodes. It is worked out backwards.
    fn chances_of_leaving(&mut self, plan: &mut Plan<W>) -> Result<Vec<W>, Spent> {
        let chain = self.chain;
        let mut leaving = vec![W::whole(1); chain.graph.len()];
        let onward = |node: u32, leaving: &[W]| {
            let (to, chances) = chain.edges(node);
            let mut sum = W::zero();
            to.iter()
                .zip(chances)
                .for_each(|(to, chance)| sum.add(&chance.times(&leaving[*to as usize])));
            sum
        };
        let mut done = plan.nodes.len();
        for cycle in plan.cycles.iter_mut().rev().map(Some).chain([None]) {
            let from = cycle.as_ref().map_or(0, |(range, _)| range.end);
            for &node in plan.nodes[from..done].iter().rev() {
                leaving[node as usize] = onward(node, &leaving);
            }
            let Some((range, system)) = cycle else { break };
            done = range.start;
            let nodes = &plan.nodes[range.clone()];
            for node in nodes {
                leaving[*node as usize] = W::zero();
            }
            if !system.is_closed() {
                let at_once = nodes.iter().map(|node| onward(*node, &leaving)).collect();
                for (node, chance) in
                    nodes
                        .iter()
                        .zip(system.solve(Direction::Values, at_once, self.budget)?)
                {
                    leaving[*node as usize] = chance;
                }
            }
        }
        Ok(leaving)
    }

    /// Plays a loop's rounds one at a time, on transitions that were found only once.
    fn round_by_round(
        &mut self,
        stage: &Stage,
        count: i64,
        visits: &mut [W],
        never_ends: &mut W,
    ) -> Result<Rounds<W>, Spent> {
        let graph = self.chain.graph;
        let heads: Vec<u32> = stage
            .nodes
            .iter()
            .copied()
            .filter(|node| graph.kinds[*node as usize] == Kind::Round)
            .collect();
        let mut plan = self.plan(&stage.nodes, |kind| kind != Kind::Round);
        let mut is_inside = vec![false; graph.len()];
        stage
            .nodes
            .iter()
            .for_each(|node| is_inside[*node as usize] = true);
        let leaving = |node: &u32| {
            let (to, chances) = self.chain.edges(*node);
            to.iter()
                .zip(chances)
                .filter(|(to, _)| !is_inside[**to as usize])
                .map(|(_, chance)| chance.float())
                .sum::<f64>()
        };
        let (heads_leave, others_leave): (Vec<f64>, Vec<f64>) = (
            heads.iter().map(leaving).collect(),
            plan.nodes.iter().map(leaving).collect(),
        );
        let mut totals = vec![
            W::zero();
            if graph.remainders.is_empty() {
                0
            } else {
                graph.len()
            }
        ];
        let (mut rounds, mut begun) = (
            Rounds {
                mean: W::zero(),
                stopped: vec![],
                rest: 0.0,
            },
            vec![],
        );
        let mut take = |node: &u32, visits: &mut [W]| {
            let chance = std::mem::replace(&mut visits[*node as usize], W::zero());
            totals
                .get_mut(*node as usize)
                .into_iter()
                .for_each(|total| total.add(&chance));
            chance
        };
        loop {
            heads
                .iter()
                .zip(&begun)
                .try_for_each(|(node, chance)| self.spread(*node, chance, visits))?;
            self.push(&mut plan, visits, never_ends)?;
            let others = plan
                .nodes
                .iter()
                .zip(&others_leave)
                .map(|(node, leaves)| take(node, visits).float() * leaves);
            rounds.stopped.push(
                others
                    .chain(
                        begun
                            .iter()
                            .zip(&heads_leave)
                            .map(|(chance, leaves)| chance.float() * leaves),
                    )
                    .sum(),
            );
            rounds.rest = heads
                .iter()
                .map(|node| visits[*node as usize].float())
                .sum();
            self.budget.spend(50 + 4 * stage.nodes.len() as u64)?;
            self.budget.holds(rounds.stopped.len() * 100)?;
            let is_over = if W::IS_EXACT {
                heads.iter().all(|node| visits[*node as usize].is_zero())
            } else {
                rounds.rest < 1e-290
            };
            if rounds.stopped.len() as i64 > count || is_over {
                break;
            }
            begun = heads.iter().map(|node| take(node, visits)).collect();
            begun.iter().for_each(|chance| rounds.mean.add(chance));
        }
        for (node, after) in graph
            .run_outs
            .iter()
            .filter(|(node, _)| is_inside[*node as usize])
        {
            let chance = std::mem::replace(&mut visits[*node as usize], W::zero());
            visits[*after as usize].add(&chance);
        }
        heads
            .iter()
            .chain(&plan.nodes)
            .filter(|_| !totals.is_empty())
            .for_each(|node| visits[*node as usize] = totals[*node as usize].clone());
        if !never_ends.is_zero() {
            let stopped: f64 = (0..)
                .zip(&rounds.stopped)
                .map(|(round, chance)| f64::from(round) * chance)
                .sum();
            rounds.mean = W::from_float(stopped + count as f64 * rounds.rest);
        }
        Ok(rounds)
    }
}
