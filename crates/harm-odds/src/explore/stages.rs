//! The stretches of code that are explored and solved one after another.

use std::ops::Range;

use harm_engine::machine::{Code, Op};

use super::{Graph, Kind};
use crate::weight::{Budget, Spent, Weight};

/// A stretch of the code. Chance only ever flows on to later stages.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub ops: Range<usize>,
    /// If it is a loop whose rounds are counted here: its `Round` op, and its count if it has one.
    pub round: Option<(usize, Option<i64>)>,
    pub nodes: Vec<u32>,
}

pub(super) fn stages(code: &Code) -> Vec<Stage> {
    let (mut stages, mut from) = (vec![], 0);
    for (at, op) in code.ops.iter().enumerate() {
        let Op::Round { index, target } = *op else {
            continue;
        };
        let start = code.ops[..at]
            .iter()
            .rposition(|op| *op == Op::Merge { forced: true })
            .unwrap_or(at);
        let closes =
            |op: &Op| matches!(op, Op::Again { target, .. } if *target as usize == start + 1);
        let next_loop = code.ops[at + 1..target as usize]
            .iter()
            .position(|op| matches!(op, Op::Round { .. }));
        let within = &code.ops[at..next_loop.map_or(target as usize, |next| at + next)];
        // With no way back, its body always stops play, and holds no states worth counting.
        let end = at + 1 + within.iter().rposition(closes).unwrap_or(0);
        stages.push(Stage {
            ops: from..start,
            round: None,
            nodes: vec![],
        });
        stages.push(Stage {
            ops: start..end,
            round: Some((at, code.rounds[index as usize].0)),
            nodes: vec![],
        });
        from = end;
    }
    stages.push(Stage {
        ops: from..code.ops.len(),
        round: None,
        nodes: vec![],
    });
    stages
}

impl Stage {
    /// For a loop with a count: the `Round` nodes at which play can stand when the count runs out.
    ///
    /// Most are reached only in earlier rounds, and exploring on from all of them would multiply the
    /// states of every later stage. So the set that play can be in is followed round by round, until the
    /// count runs out or the set stops changing.
    pub(super) fn last_rounds<W: Weight>(
        &self,
        graph: &Graph<W>,
        count: i64,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, Spent> {
        const OUTSIDE: i64 = i64::MAX;
        let mut last_met = vec![OUTSIDE; graph.len()];
        for node in &self.nodes {
            last_met[*node as usize] = -1;
        }
        // Play enters at the stage's first op, so the nodes there are where the first round is reached from.
        let mut waiting: Vec<u32> = self
            .nodes
            .iter()
            .copied()
            .filter(|node| graph.place(*node).at == self.ops.start)
            .collect();
        let mut heads = vec![];
        for round in 0..=count.max(0) {
            let before = std::mem::take(&mut heads);
            while let Some(node) = waiting.pop() {
                let next = graph.edges(node).0;
                budget.spend(next.len() as u64 + 1)?;
                for &to in next {
                    if last_met[to as usize] < round {
                        last_met[to as usize] = round;
                        if graph.kinds[to as usize] == Kind::Round {
                            &mut heads
                        } else {
                            &mut waiting
                        }
                        .push(to);
                    }
                }
            }
            heads.sort_unstable();
            if heads == before {
                break;
            }
            waiting.clone_from(&heads);
        }
        Ok(heads)
    }
}
