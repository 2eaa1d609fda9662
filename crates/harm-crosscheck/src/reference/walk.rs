//! The odds, by following every roll.
//!
//! All the chance starts at the first step. A sweep moves it on from each step in order, so that
//! only what goes round a loop is left for the next sweep. What is still going round when nothing
//! has come out for many sweeps is taken never to end.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{
    interpreter::Failure,
    steps::{Position, Steps},
    tree::{Forest, GiveUp, Tree, WorldId},
};

/// Less chance than this is as good as none.
const TRICKLE: f64 = 1e-14;
/// No generated scenario that ends goes round this often with nothing coming out.
const QUIET_SWEEPS: usize = 100;
const MOST_SWEEPS: usize = 3_000;

#[derive(Debug, Default)]
pub struct Odds {
    /// For each measure, the chance that play ends with each raw value.
    pub measures: Vec<BTreeMap<i64, f64>>,
    /// The chance that play ends, and that the last loop's `until` stopped it after so many rounds.
    pub stopped_at: BTreeMap<i64, f64>,
    pub failures: FxHashMap<Failure, f64>,
    pub never_ends: f64,
    pub reached: BTreeSet<usize>,
}

impl Odds {
    /// Counts one way that play ends.
    pub fn add(&mut self, measured: &[i64], stopped_at: Option<i64>, chance: f64) {
        self.measures.resize(measured.len(), BTreeMap::new());
        for (chances, value) in self.measures.iter_mut().zip(measured) {
            *chances.entry(*value).or_default() += chance;
        }
        if let Some(rounds) = stopped_at {
            *self.stopped_at.entry(rounds).or_default() += chance;
        }
    }
}

/// The chance that waits at one step.
type Waiting = FxHashMap<(Position, WorldId), f64>;

struct Walker<'a> {
    forest: Forest<'a>,
    waiting: Vec<Waiting>,
    odds: Odds,
    /// The chance that has ended or failed in this sweep.
    come_out: f64,
}

/// Each choice takes its first option.
pub fn walk(steps: &Steps<'_>) -> Result<Odds, GiveUp> {
    let waiting = vec![Waiting::default(); steps.count() + 1];
    let mut walker = Walker {
        forest: Forest::new(steps, &[]),
        waiting,
        odds: Odds::default(),
        come_out: 0.0,
    };
    walker.waiting[0].insert((Position::default(), Forest::FIRST_WORLD), 1.0);
    let mut quiet = 0;
    for _ in 0..MOST_SWEEPS {
        walker.sweep()?;
        quiet = if walker.come_out < TRICKLE {
            quiet + 1
        } else {
            0
        };
        let going_round: f64 = walker.waiting.iter().flat_map(Waiting::values).sum();
        if going_round < TRICKLE || quiet == QUIET_SWEEPS {
            return Ok(Odds {
                never_ends: going_round,
                reached: walker.forest.reached,
                ..walker.odds
            });
        }
    }
    Err(GiveUp::TooLarge)
}

impl Walker<'_> {
    fn sweep(&mut self) -> Result<(), GiveUp> {
        self.come_out = 0.0;
        let end = self.waiting.len() - 1;
        for step in 0..end {
            for ((position, world), chance) in std::mem::take(&mut self.waiting[step]) {
                let tree = self.forest.tree(position, world)?;
                self.spread(&tree, position, chance)?;
            }
        }
        for ((position, world), chance) in std::mem::take(&mut self.waiting[end]) {
            self.odds.add(
                &self.forest.world(world).measured,
                position.stopped_at,
                chance,
            );
            self.come_out += chance;
        }
        Ok(())
    }

    fn spread(&mut self, tree: &Tree, from: Position, chance: f64) -> Result<(), GiveUp> {
        match tree {
            Tree::Done(advance, world) => {
                let position = from.after(*advance);
                *self.waiting[position.step]
                    .entry((position, *world))
                    .or_default() += chance;
            }
            Tree::Failed(failure) => {
                *self.odds.failures.entry(*failure).or_default() += chance;
                self.come_out += chance;
            }
            Tree::Negligible => {}
            Tree::Chance(ways) => {
                for way in ways {
                    self.spread(way, from, chance / ways.len() as f64)?;
                }
            }
            Tree::Choice(_, options) => self.spread(&options[0], from, chance)?,
        }
        self.forest.spend(2)
    }
}
