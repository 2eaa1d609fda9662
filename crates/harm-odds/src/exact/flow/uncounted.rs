//! Pushes chance through a loop with no count, and finds how long it lasts.
//!
//! The loop is solved all at once. Beside that, its first rounds are played one at a time on a copy
//! of the chances, to tell how likely it is to stop in each. That *curve* is all that they are for.
//!
//! Twenty rounds into a fight, hardly any of the chance that is left has everyone still standing,
//! and yet such states are most of the graph. So in a large loop, the curve leaves out the heads
//! whose chance is too faint to show beside the rest, and then all that only those lead to.

use harm_engine::machine::Shortcut;

use super::{
    push::{Chances, Pusher},
    round::{Round, VANISHING, heads},
};
use crate::{
    budget::{Budget, Spent},
    exact::{
        chain::Chain,
        costs::{bytes, work},
        nodes::{ByNode, Node},
    },
    explore::Stage,
    rounds::Rounds,
    threads,
    weight::Weight,
};

/// A loop with fewer nodes than this is not worth a second thread, nor leaving anything out.
const LARGE: usize = 2_000;
/// All that is left out in a round is less than this share of the chance still in the loop, which
/// is less than rounding loses.
const FAINT: f64 = 1e-16;
const ROUNDS_BETWEEN_DROPS: usize = 2;

struct Curve {
    /// The chance of stopping after 0, 1, 2… rounds.
    stopped: Vec<f64>,
    /// The chance of more rounds than those, or of no end.
    rest: f64,
}

pub(super) fn solve<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    horizon: usize,
    chances: &mut Chances<W>,
) -> Result<Rounds<W>, Spent> {
    let chain = pusher.chain;
    let copy = chances.clone();
    let before = pusher.budget.clone();
    let mut curve_budget = before.clone();
    let follow = || follow_curve(chain, stage, horizon, copy, &mut curve_budget);
    let mut solve = || mean_rounds(pusher, stage, chances);
    let (curve, mean) = if stage.nodes.len() < LARGE {
        (follow(), solve())
    } else {
        threads::both(follow, solve)
    };

    let Curve { stopped, rest } = curve?;
    let mean = mean?;
    // What both held at once must have fitted.
    pusher.budget.holds(before.bytes - curve_budget.bytes)?;
    pusher.budget.spend(curve_budget.work_since(&before))?;
    Ok(Rounds {
        count: None,
        mean,
        stopped,
        rest: rest.max(chances.never_ends.float()),
    })
}

/// Pushes the chances through the whole loop, and gives the mean number of rounds begun.
fn mean_rounds<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    chances: &mut Chances<W>,
) -> Result<W, Spent> {
    let mut plan = pusher.plan(&stage.nodes)?;
    pusher.push(&mut plan, chances)?;

    // Each visit to a head begins a round, which counts only if play goes on to leave the loop.
    let heads = heads(pusher.chain.graph, &stage.nodes);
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
    Ok(mean)
}

fn follow_curve<W: Weight>(
    chain: Chain<'_, W>,
    stage: &Stage,
    horizon: usize,
    mut chances: Chances<W>,
    budget: &mut Budget,
) -> Result<Curve, Spent> {
    let drops_faint =
        stage.nodes.len() >= LARGE && chain.graph.shortcuts.takes(Shortcut::FaintChances);
    let mut pusher = Pusher::new(chain, budget);
    let mut round = Round::of(&mut pusher, &stage.nodes, &mut chances.visits)?;
    let mut most_in_play = 0;
    let mut stopped = vec![];
    loop {
        stopped.push(round.play(&mut pusher, &mut chances, |_, _| {})?);
        pusher.budget.holds(stopped.len() * bytes::ROUND)?;
        let waiting: f64 = round.waiting(&chances.visits).map(W::float).sum();
        if stopped.len() > horizon || waiting < VANISHING {
            let rest = waiting + chances.never_ends.float();
            return Ok(Curve { stopped, rest });
        }
        if !drops_faint || stopped.len() % ROUNDS_BETWEEN_DROPS != 0 {
            continue;
        }

        let faint = FAINT * waiting / round.heads.len() as f64;
        let mut in_play = vec![];
        for &head in &round.heads {
            let chance = &mut chances.visits[head];
            if chance.float() > faint {
                in_play.push(head);
            } else {
                *chance = W::zero();
            }
        }
        // Narrowing costs a few rounds' work, so it waits until a good part may go.
        most_in_play = most_in_play.max(in_play.len());
        if in_play.len() < most_in_play / 4 {
            most_in_play = in_play.len();
            let nodes = all_that_follows(&mut pusher, &round, in_play)?;
            if nodes.len() < round.size() / 2 {
                round = Round::of(&mut pusher, &nodes, &mut chances.visits)?;
            }
        }
    }
}

/// These heads, and the round's nodes that play can come to from them, in order.
fn all_that_follows<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    round: &Round<W>,
    heads: Vec<Node>,
) -> Result<Vec<Node>, Spent> {
    let chain = pusher.chain;
    let mut is_met = ByNode::filled(chain.graph, false);
    for &head in &heads {
        is_met[head] = true;
    }
    let mut waiting = heads;
    while let Some(node) = waiting.pop() {
        let next = chain.next(node);
        pusher.budget.spend(work::ordering(next.len()))?;
        for &to in next {
            if round.is_inside[to] && !is_met[to] {
                is_met[to] = true;
                waiting.push(to);
            }
        }
    }
    Ok(chain.graph.nodes().filter(|node| is_met[*node]).collect())
}
