//! Pushes chance through a loop with no count, and finds how long it lasts.
//!
//! The loop is solved all at once, which gives the mean number of rounds. Beside that, the
//! [curve](super::curve) follows its first rounds one by one.
//!
//! The spread of the rounds takes more. For the percentiles, the curve goes on past the horizon. For
//! the standard deviation, the loop is solved a second time, unless the curve holds all the chance.
//! Neither is charged to the budget, so that a spread never costs anyone the rest of the report.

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
pub(super) struct Wanted<'a> {
    /// The curve is followed at least this far.
    pub horizon: usize,
    /// Whether `rounds` is measured.
    pub spread: bool,
    pub reader: Option<&'a mut Reader>,
}

pub(super) fn solve<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    wanted: Wanted<'_>,
    chances: &mut Chances<W>,
) -> Result<Rounds<W>, Spent> {
    let chain = pusher.chain;
    let copy = chances.clone();
    let before = pusher.budget.clone();
    let mut curve_budget = before.clone();
    let follow = || -> Result<Curve<W>, Spent> {
        let pusher = &mut Pusher::new(chain, &mut curve_budget);
        let mut curve = Curve::new(pusher, stage, copy)?;
        curve.follow(pusher, wanted.reader, |curve| {
            curve.stopped.len() > wanted.horizon
        })?;
        Ok(curve)
    };
    let solve = || -> Result<(Plan<W>, W), Spent> {
        let mut plan = pusher.plan(&stage.nodes)?;
        let mean = mean_rounds(pusher, stage, &mut plan, chances)?;
        Ok((plan, mean))
    };
    let (curve, solved) = both(stage, follow, solve);

    let mut curve = curve?;
    let (mut plan, mean) = solved?;
    // What both held at once must have fitted.
    pusher.budget.holds(before.bytes - curve_budget.bytes)?;
    let curve_work = curve_budget.work_since(&before);
    pusher.budget.spend(curve_work)?;

    let never_ends = chances.never_ends.float();
    let within_horizon = curve.stopped.len();
    let rest = curve.rest.max(never_ends);
    let mut tail = Tail::Unknown;
    if wanted.spread {
        let work = WORK_FOR_PERCENTILES + TIMES_THE_CURVE * curve_work;
        let spare = &*pusher.budget;
        let may_be_long = !(chain.graph.shortcuts.takes(Shortcut::ShortTails)
            && holds_all_the_chance(&curve, mean.float()));
        let go_on = || {
            spare.clone().lend(work, |budget| {
                reach_percentiles(&mut Pusher::new(chain, budget), &mut curve, never_ends)
            })
        };
        let solve_again = || match never_ends {
            0.0 => long_tail(
                &mut Pusher::new(chain, &mut spare.clone()),
                stage,
                &mut plan,
                &chances.visits,
                mean.float(),
            ),
            _ => Tail::Unknown,
        };
        tail = if may_be_long {
            both(stage, go_on, solve_again).1
        } else {
            Tail::Negligible
        };
    }
    Ok(Rounds {
        count: None,
        mean,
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

fn reach_percentiles<W: Weight>(pusher: &mut Pusher<'_, W>, curve: &mut Curve<W>, never_ends: f64) {
    let enough = if never_ends > 0.0 {
        ALL_THAT_ENDS
    } else {
        PAST_THE_LAST_PERCENTILE
    };
    let is_far_enough =
        |curve: &Curve<W>| curve.rest - never_ends < enough || curve.stopped.len() > MOST_ROUNDS;
    // If the work runs out, the later percentiles stay unknown.
    _ = curve.follow(pusher, None, is_far_enough);
}

fn holds_all_the_chance<W: Weight>(curve: &Curve<W>, mean: f64) -> bool {
    curve.rest < NEGLIGIBLE_CHANCE && mean - curve.mean_so_far() <= NEGLIGIBLE_SHARE * mean
}

/// Starts play afresh at each head, as often as it was visited. Play of N rounds is then played from
/// its first round, from its second and so on, which makes N (N + 1) / 2 rounds in all.
fn long_tail<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    plan: &mut Plan<W>,
    visits: &ByNode<W>,
    mean: f64,
) -> Tail {
    if mean == 0.0 {
        return Tail::Negligible;
    }
    let graph = pusher.chain.graph;
    let mut again = Chances {
        visits: ByNode::filled(graph, W::zero()),
        never_ends: W::zero(),
    };
    // They are scaled to add up to 1, as the chances that the plan is made for do.
    for head in heads(graph, &stage.nodes) {
        again.visits[head] = W::from_float(visits[head].float() / mean);
    }
    match mean_rounds(pusher, stage, plan, &mut again) {
        Ok(rounds) => Tail::Long {
            mean_square: mean * (2.0 * rounds.float() - 1.0),
        },
        Err(_) => Tail::Unknown,
    }
}

/// Pushes the chances through the whole loop, and gives the mean number of rounds begun.
fn mean_rounds<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    plan: &mut Plan<W>,
    chances: &mut Chances<W>,
) -> Result<W, Spent> {
    pusher.push(plan, chances)?;

    // Each visit to a head begins a round, which counts only if play goes on to leave the loop.
    let heads = heads(pusher.chain.graph, &stage.nodes);
    let mut mean = W::zero();
    if chances.never_ends.is_zero() {
        for head in heads {
            mean.add(&chances.visits[head]);
        }
    } else {
        let leaving = pusher.chances_of_leaving(plan)?;
        for head in heads {
            mean.add(&chances.visits[head].times(&leaving[head]));
        }
    }
    Ok(mean)
}
