//! Pushes chance through a loop with a count, one round at a time.

use std::mem;

use super::{
    push::{Chances, Pusher},
    readings::Reader,
    round::{Round, VANISHING},
};
use crate::{
    budget::Spent,
    exact::{costs::bytes, nodes::ByNode},
    explore::{RunOut, Stage},
    rounds::{Rounds, Tail},
    weight::Weight,
};

/// Plays a loop's rounds until its count runs out, or no chance is left in it.
pub(super) fn play<W: Weight>(
    pusher: &mut Pusher<'_, W>,
    stage: &Stage,
    count: i64,
    chances: &mut Chances<W>,
    mut reader: Option<&mut Reader>,
) -> Result<Rounds<W>, Spent> {
    let graph = pusher.chain.graph;
    let mut round = Round::of(pusher, &stage.nodes, &mut chances.visits)?;
    let mut rounds = Rounds {
        count: Some(count),
        mean: W::zero(),
        stopped: vec![],
        rest: 0.0,
        later: vec![],
        tail: Tail::Negligible,
    };
    // Each node's visits in all rounds are needed only to weigh the remainders of exploding dice.
    let has_remainders = !graph.remainders.is_empty();
    let mut totals = has_remainders.then(|| ByNode::filled(graph, W::zero()));

    loop {
        let stopped = round.play(pusher, chances, |node, visits| {
            if let Some(reader) = &mut reader {
                reader.note(rounds.stopped.len(), node, visits.float());
            }
            if let Some(totals) = &mut totals {
                totals[node].add(&visits);
            }
        })?;
        rounds.stopped.push(stopped);
        rounds.rest = round.waiting(&chances.visits).map(W::float).sum();
        pusher.budget.holds(rounds.stopped.len() * bytes::ROUND)?;

        let has_run_out = rounds.stopped.len() as i64 > count;
        let is_empty = if W::IS_EXACT {
            round.waiting(&chances.visits).all(W::is_zero)
        } else {
            rounds.rest < VANISHING
        };
        if has_run_out || is_empty {
            break;
        }
        for chance in round.waiting(&chances.visits) {
            rounds.mean.add(chance);
        }
    }

    // The chance that still waits at the heads goes on to where play goes when the count runs out.
    for &RunOut { head, after } in &graph.run_outs {
        if round.is_inside[head] {
            let chance = mem::replace(&mut chances.visits[head], W::zero());
            chances.visits[after].add(&chance);
        }
    }
    if let Some(totals) = totals {
        for node in round.nodes() {
            chances.visits[node] = totals[node].clone();
        }
    }

    round.finish(&mut chances.visits);

    // Play that is trapped in the body began rounds too, and those must not count.
    if !chances.never_ends.is_zero() {
        let by_round = rounds.stopped.iter().enumerate();
        let if_stopped: f64 = by_round.map(|(round, chance)| round as f64 * chance).sum();
        rounds.mean = W::from_float(if_stopped + count as f64 * rounds.rest);
    }
    Ok(rounds)
}
