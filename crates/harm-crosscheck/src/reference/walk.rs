//! The odds, by following every roll.
//!
//! All the chance starts at the first step. A sweep moves it on from each step in order, so that
//! only what goes round a loop is left for the next sweep. What is still going round when nothing
//! has come out for many sweeps is taken never to end. No equations are solved, so this owes
//! nothing to the solver's methods.

use std::mem;

use rustc_hash::FxHashMap;

use super::{
    odds::Odds,
    position::Position,
    steps::Steps,
    tree::{Forest, GiveUp, State, Tree},
};

/// Less chance than this is as good as none.
const TRICKLE: f64 = 1e-14;
/// No generated scenario that ends goes round this often with nothing coming out.
const QUIET_SWEEPS: usize = 100;
const MOST_SWEEPS: usize = 3_000;

/// Each choice takes its first option.
pub fn walk(steps: &Steps<'_>) -> Result<Odds, GiveUp> {
    let mut walker = Walker::new(steps);
    let mut quiet_sweeps = 0;
    for _ in 0..MOST_SWEEPS {
        walker.sweep()?;
        if walker.come_out < TRICKLE {
            quiet_sweeps += 1;
        } else {
            quiet_sweeps = 0;
        }

        let going_round: f64 = walker.waiting.iter().flat_map(Waiting::values).sum();
        if going_round < TRICKLE || quiet_sweeps == QUIET_SWEEPS {
            return Ok(Odds {
                never_ends: going_round,
                reached: walker.forest.reached,
                ..walker.odds
            });
        }
    }
    Err(GiveUp::TooLarge)
}

/// The chance of each state that waits at one step.
type Waiting = FxHashMap<State, f64>;

struct Walker<'a> {
    forest: Forest<'a>,
    /// For each step, and then for the end of play.
    waiting: Vec<Waiting>,
    odds: Odds,
    /// The chance that has ended or failed in this sweep.
    come_out: f64,
}

impl<'a> Walker<'a> {
    fn new(steps: &'a Steps<'a>) -> Self {
        let mut walker = Self {
            forest: Forest::new(steps, &[]),
            waiting: vec![Waiting::default(); steps.end() + 1],
            odds: Odds::default(),
            come_out: 0.0,
        };
        walker.add_waiting(State::default(), 1.0);
        walker
    }

    fn sweep(&mut self) -> Result<(), GiveUp> {
        self.come_out = 0.0;
        let end = self.waiting.len() - 1;
        for step in 0..end {
            for (state, chance) in mem::take(&mut self.waiting[step]) {
                let tree = self.forest.tree(state)?;
                self.spread(&tree, state.position, chance)?;
            }
        }

        for (state, chance) in mem::take(&mut self.waiting[end]) {
            let measured = &self.forest.world(state.world).measured;
            let stopped_at = state.position.stopped_at;
            self.odds.add_ending(measured, stopped_at, chance);
            self.come_out += chance;
        }
        Ok(())
    }

    /// Shares this chance among the leaves of a tree of the step that is taken `from` here.
    fn spread(&mut self, tree: &Tree, from: Position, chance: f64) -> Result<(), GiveUp> {
        match tree {
            Tree::Done(advance, world) => {
                let state = State {
                    position: from.after(*advance),
                    world: *world,
                };
                self.add_waiting(state, chance);
            }
            Tree::Failed(failure) => {
                self.odds.add_failure(*failure, chance);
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
        self.forest.count_visit()
    }

    fn add_waiting(&mut self, state: State, chance: f64) {
        let waiting = &mut self.waiting[state.position.step];
        *waiting.entry(state).or_default() += chance;
    }
}
