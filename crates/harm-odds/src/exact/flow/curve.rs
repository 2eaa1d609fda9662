//! How likely a loop with no count is to stop in each of its first rounds.
//!
//! They are played one at a time, on a copy of the chances.
//!
//! Twenty rounds into a fight, hardly any of the chance that is left has everyone still standing,
//! and yet such states are most of the graph. So in a large loop, the curve leaves out the heads
//! whose chance is too faint to show beside the rest, and then all that only those lead to.

use harm_engine::machine::Shortcut;

use super::{
    push::{Chances, Pusher},
    readings::Reader,
    round::{Round, VANISHING},
};
use crate::{
    budget::Spent,
    exact::{
        costs::{bytes, work},
        nodes::{ByNode, Node},
    },
    explore::Stage,
    weight::Weight,
};

/// A loop with fewer nodes than this is not worth a second thread, nor leaving anything out.
pub(super) const LARGE: usize = 2_000;
/// All that is left out in a round is less than this share of the chance still in the loop, which
/// is less than rounding loses.
const FAINT: f64 = 1e-16;
const ROUNDS_BETWEEN_DROPS: usize = 2;

pub(super) struct Curve<W> {
    /// The chance of stopping after 0, 1, 2… rounds, in play that counts.
    pub stopped: Vec<f64>,
    /// The chance of more rounds than those, or of no end.
    pub rest: f64,
    round: Round<W>,
    chances: Chances<W>,
    /// If only some plays count: the chance of that at each exit, and 0 inside the loop.
    counting: Option<ByNode<W>>,
    drops_faint: bool,
    /// The most heads that have had more than a faint chance, since `round` was last narrowed.
    most_in_play: usize,
}

impl<W: Weight> Curve<W> {
    /// Before any round.
    pub fn new(
        pusher: &mut Pusher<'_, W>,
        stage: &Stage,
        mut chances: Chances<W>,
        counting: Option<&ByNode<W>>,
    ) -> Result<Self, Spent> {
        let shortcuts = pusher.chain.graph.shortcuts;
        Ok(Self {
            stopped: vec![],
            rest: 1.0,
            round: Round::of(pusher, &stage.nodes, &mut chances.visits)?,
            chances,
            counting: counting.cloned(),
            drops_faint: stage.nodes.len() >= LARGE && shortcuts.takes(Shortcut::FaintChances),
            most_in_play: 0,
        })
    }

    /// Plays rounds until it has gone far enough, or no chance is left in the loop.
    pub fn follow(
        &mut self,
        pusher: &mut Pusher<'_, W>,
        mut reader: Option<&mut Reader>,
        is_far_enough: impl Fn(&Self) -> bool,
    ) -> Result<(), Spent> {
        while !is_far_enough(self) {
            let number = self.stopped.len();
            let mut counted = 0.0;
            let stopped = self.round.play(pusher, &mut self.chances, |node, visits| {
                if let Some(counting) = &self.counting {
                    counted += visits.times(&counting[node]).float();
                }
                if let Some(reader) = &mut reader {
                    reader.note(number, node, visits.float());
                }
            })?;
            let waiting: f64 = self.round.waiting(&self.chances.visits).map(W::float).sum();
            self.stopped.push(if self.counting.is_some() {
                counted
            } else {
                stopped
            });
            self.rest = waiting + self.chances.never_ends.float();
            pusher.budget.holds(self.stopped.len() * bytes::ROUND)?;
            if waiting < VANISHING {
                break;
            }
            if self.drops_faint && self.stopped.len().is_multiple_of(ROUNDS_BETWEEN_DROPS) {
                self.drop_faint_chances(pusher, waiting)?;
            }
        }
        Ok(())
    }

    /// The mean number of rounds, with 0 for play that is still going on.
    pub fn mean_so_far(&self) -> f64 {
        let by_round = self.stopped.iter().enumerate();
        by_round.map(|(round, chance)| round as f64 * chance).sum()
    }

    fn drop_faint_chances(
        &mut self,
        pusher: &mut Pusher<'_, W>,
        waiting: f64,
    ) -> Result<(), Spent> {
        let faint = FAINT * waiting / self.round.heads.len() as f64;
        let mut in_play = vec![];
        for &head in &self.round.heads {
            let chance = &mut self.chances.visits[head];
            if chance.float() > faint {
                in_play.push(head);
            } else {
                *chance = W::zero();
            }
        }
        // Narrowing costs a few rounds' work, so it waits until a good part may go.
        self.most_in_play = self.most_in_play.max(in_play.len());
        if in_play.len() < self.most_in_play / 4 {
            self.most_in_play = in_play.len();
            let nodes = all_that_follows(pusher, &self.round, in_play)?;
            if nodes.len() < self.round.size() / 2 {
                self.round = Round::of(pusher, &nodes, &mut self.chances.visits)?;
            }
        }
        Ok(())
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
