//! Pushes chance through a loop with no count, and finds how long it lasts.
//!
//! The loop is solved all at once, which gives the mean number of rounds. Beside that, the
//! [curve](super::curve) follows its first rounds one by one.
//!
//! The spread of the rounds takes more. For the percentiles, the curve goes on past the horizon. For
//! the standard deviation, the loop is solved a second time, unless the curve holds all the chance.
//! Neither is charged to the budget, so that a spread never costs anyone the rest of the report.
//!
//! For `rounds given …` it is all done again, with each round weighed by the chance that play goes on
//! from there to meet the condition. So that too needs no count of rounds in the state.

use harm_engine::machine::Shortcut;

use super::{
    curve::{Curve, LARGE},
    push::{Chances, Plan, Pusher},
    readings::Reader,
    round::heads,
};
use crate::{
    budget::Spent,
    exact::nodes::ByNode,
    explore::Stage,
    rounds::{Rounds, Tail},
    threads,
    weight::Weight,
};

/// Past the horizon, the curve goes no further than this.
const MOST_ROUNDS: usize = 100_000;
/// There it may do this much work, and so many times what it did up to the horizon.
const WORK_FOR_PERCENTILES: u64 = 1_000_000_000;
const TIMES_THE_CURVE: u64 = 4;
/// With less chance than this still to stop, the 95th percentile is known.
const PAST_THE_LAST_PERCENTILE: f64 = 0.049;
/// If some play never ends, any percentile may be among the last that do.
const ALL_THAT_ENDS: f64 = 1e-9;
/// A tail is negligible if it has less chance than this, and less than this share of the mean.
const NEGLIGIBLE_CHANCE: f64 = 1e-16;
const NEGLIGIBLE_SHARE: f64 = 1e-11;

/// What is to be found, besides where the chance goes.
pub(super) struct Wanted<'a, W> {
    /// The curve is followed at least this far.
    pub horizon: usize,
    /// Whether `rounds` is measured.
    pub spread: bool,
    pub reader: Option<&'a mut Reader>,
    /// If only some plays count: for each node after the loop, the chance that play from there does.
    pub counting: Option<&'a ByNode<W>>,
}

/// The loop, solved all at once.
struct Solution<W> {
    plan: Plan<W>,
    /// For each node, the chance that play from there counts. `None` if it all does.
    counting: Option<ByNode<W>>,
    /// The chance of going through the loop and counting, if only some plays do.
    share: Option<f64>,
    /// The number of rounds begun, with none for play that does not count.
    mean: W,
}

pub(super) fn solve<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    wanted: Wanted<'_, W>,
    chances: &mut Chances<W>,
) -> Result<Rounds<W>, Spent> {
    let chain = pusher.chain;
    let copy = chances.clone();
    let before = pusher.budget.clone();
    let mut curve_budget = before.clone();
    let follow = || -> Result<Curve<W>, Spent> {
        let pusher = &mut Pusher::new(chain, &mut curve_budget);
        let mut curve = Curve::new(pusher, stage, copy, wanted.counting)?;
        curve.follow(pusher, wanted.reader, |curve| {
            curve.stopped.len() > wanted.horizon
        })?;
        Ok(curve)
    };
    let (curve, solution) = both(stage, follow, || {
        Solution::of(pusher, stage, chances, wanted.counting)
    });

    let mut curve = curve?;
    let mut solution = solution?;
    // What both held at once must have fitted.
    pusher.budget.holds(before.bytes - curve_budget.bytes)?;
    let curve_work = curve_budget.work_since(&before);
    pusher.budget.spend(curve_work)?;

    let within_horizon = curve.stopped.len();
    let rest = match solution.share {
        Some(share) => (share - curve.stopped.iter().sum::<f64>()).clamp(0.0, curve.rest),
        None => curve.rest.max(chances.never_ends.float()),
    };
    let mut tail = Tail::Unknown;
    if wanted.spread {
        let work = WORK_FOR_PERCENTILES + TIMES_THE_CURVE * curve_work;
        tail = find_spread(pusher, stage, &mut curve, &mut solution, chances, work);
    }
    Ok(Rounds {
        count: None,
        mean: solution.mean,
        later: curve.stopped.split_off(within_horizon),
        stopped: curve.stopped,
        rest,
        tail,
    })
}

/// Does two things side by side, if the loop is large enough to be worth it.
fn both<A: Send, B: Send>(
    stage: &Stage,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if stage.nodes.len() < LARGE {
        (first(), second())
    } else {
        threads::both(first, second)
    }
}

/// Takes the curve on as far as the last percentile, or as `work` allows, and sees what lies past it.
fn find_spread<W: Weight>(
    pusher: &Pusher<'_, W>,
    stage: &Stage,
    curve: &mut Curve<W>,
    solution: &mut Solution<W>,
    chances: &Chances<W>,
    work: u64,
) -> Tail {
    let chain = pusher.chain;
    let spare = &*pusher.budget;
    let never_ends = chances.never_ends.float();
    let share = solution.share.unwrap_or(1.0);
    let mean = solution.mean.float();
    let holds_it_all = curve.rest < NEGLIGIBLE_CHANCE * share
        && mean - curve.mean_so_far() <= NEGLIGIBLE_SHARE * mean;
    if share == 0.0 || (holds_it_all && chain.graph.shortcuts.takes(Shortcut::ShortTails)) {
        return Tail::Negligible;
    }

    let enough = share
        * if never_ends > 0.0 {
            ALL_THAT_ENDS
        } else {
            PAST_THE_LAST_PERCENTILE
        };
    let is_far_enough =
        |curve: &Curve<W>| curve.rest - never_ends < enough || curve.stopped.len() > MOST_ROUNDS;
    // If the work runs out, the later percentiles stay unknown.
    let go_on = || {
        _ = spare.clone().lend(work, |budget| {
            curve.follow(&mut Pusher::new(chain, budget), None, is_far_enough)
        })
    };
    let solve_again = || {
        let has_a_mean = never_ends == 0.0;
        has_a_mean.then(|| {
            solution.mean_square(
                &mut Pusher::new(chain, &mut spare.clone()),
                stage,
                &chances.visits,
            )
        })
    };
    match both(stage, go_on, solve_again) {
        ((), Some(Ok(mean_square))) => Tail::Long { mean_square },
        _ => Tail::Unknown,
    }
}

impl<W: Weight> Solution<W> {
    /// Pushes the chances through the whole loop.
    fn of(
        pusher: &mut Pusher<'_, W>,
        stage: &Stage,
        chances: &mut Chances<W>,
        after: Option<&ByNode<W>>,
    ) -> Result<Self, Spent> {
        let mut plan = pusher.plan(&stage.nodes)?;
        let mut counting = after
            .map(|after| pusher.pull(&mut plan, after.clone()))
            .transpose()?;
        let share = counting.as_ref().map(|counting| {
            let entering = stage
                .nodes
                .iter()
                .map(|node| chances.visits[*node].times(&counting[*node]).float());
            entering.sum()
        });
        pusher.push(&mut plan, chances)?;
        if counting.is_none() && !chances.never_ends.is_zero() {
            // Play counts if it ever leaves the loop.
            counting =
                Some(pusher.pull(&mut plan, ByNode::filled(pusher.chain.graph, W::whole(1)))?);
        }

        let mut solution = Self {
            plan,
            counting,
            share,
            mean: W::zero(),
        };
        solution.mean = solution.rounds_begun(pusher, stage, &chances.visits);
        Ok(solution)
    }

    /// Each visit to a head begins a round.
    fn rounds_begun(&self, pusher: &Pusher<'_, W>, stage: &Stage, visits: &ByNode<W>) -> W {
        let mut rounds = W::zero();
        for head in heads(pusher.chain.graph, &stage.nodes) {
            match &self.counting {
                Some(counting) => rounds.add(&visits[head].times(&counting[head])),
                None => rounds.add(&visits[head]),
            }
        }
        rounds
    }

    /// Starts play afresh at each head, as often as it was visited. Play of N rounds is then played from
    /// its first round, from its second and so on, which makes N (N + 1) / 2 rounds in all.
    fn mean_square(
        &mut self,
        pusher: &mut Pusher<'_, W>,
        stage: &Stage,
        visits: &ByNode<W>,
    ) -> Result<f64, Spent> {
        let graph = pusher.chain.graph;
        let mut again = Chances {
            visits: ByNode::filled(graph, W::zero()),
            never_ends: W::zero(),
        };
        for head in heads(graph, &stage.nodes) {
            again.visits[head] = visits[head].clone();
        }
        pusher.push(&mut self.plan, &mut again)?;
        Ok(2.0 * self.rounds_begun(pusher, stage, &again.visits).float() - self.mean.float())
    }
}
