//! Where play can stand when a loop's count runs out.
//!
//! Most of a loop's states are reached only in earlier rounds, and exploring on from all of them
//! would multiply the states of every later stage. So the set that play can be in is followed round
//! by round, until the count runs out or the set stops changing.

use super::{
    graph::{Graph, Kind},
    stages::Stage,
    states::Node,
};
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// Before every round, so that the node is visited when it is first met.
const NOT_YET: i64 = -1;
/// After every round, so that a node of another stage is never visited.
const OUTSIDE: i64 = i64::MAX;

/// The stage's `Round` nodes at which play can stand after `count` rounds, in order.
pub(super) fn last_rounds<W: Weight>(
    graph: &Graph<W>,
    stage: &Stage,
    count: i64,
    budget: &mut Budget,
) -> Result<Vec<Node>, Spent> {
    // By node: the last round in which it was visited.
    let mut last_met = vec![OUTSIDE; graph.len()];
    let mut waiting = vec![];
    for &node in &stage.nodes {
        last_met[node as usize] = NOT_YET;
        // Play enters at the stage's first op, so the first round is reached from the nodes there.
        if graph.place(node).at == stage.ops.start {
            waiting.push(node);
        }
    }

    let mut round_starts = vec![];
    for round in 0..=count.max(0) {
        let previous = std::mem::take(&mut round_starts);
        while let Some(node) = waiting.pop() {
            let targets = graph.next(node);
            budget.spend(targets.len() as u64 + 1)?;
            for &target in targets {
                if last_met[target as usize] >= round {
                    continue;
                }
                last_met[target as usize] = round;
                if graph.kind(target) == Kind::Round {
                    round_starts.push(target);
                } else {
                    waiting.push(target);
                }
            }
        }
        round_starts.sort_unstable();
        if round_starts == previous {
            break;
        }
        waiting.clone_from(&round_starts);
    }
    Ok(round_starts)
}
