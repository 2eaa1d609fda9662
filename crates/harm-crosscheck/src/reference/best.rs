//! Best play, by searching the whole tree of a scenario whose loops all have counts.
//!
//! This is expectiminimax. A roll is worth the mean of its ways, and a choice is worth the option
//! that its owner likes best. The worth of each state is kept, since many ways lead to it.

use harm_dsl::Owner;
use harm_odds::Gm;
use rustc_hash::FxHashMap;

use super::{
    position::{Position, StepId},
    steps::Steps,
    tree::{Forest, GiveUp, State, Tree},
};

/// The least mean of the first measure that the player can be sure of. `None` if some way of
/// playing meets an error.
pub fn best_mean(steps: &Steps<'_>, gm: Gm) -> Result<Option<f64>, GiveUp> {
    let choosers: &[Owner] = match gm {
        Gm::First => &[Owner::Player],
        _ => &[Owner::Player, Owner::Gm],
    };
    let mut search = Search {
        forest: Forest::new(steps, choosers),
        end: steps.end(),
        gm,
        known: FxHashMap::default(),
        can_fail: false,
    };
    let mean = search.mean_from(State::default())?;
    Ok((!search.can_fail).then_some(mean))
}

struct Search<'a> {
    forest: Forest<'a>,
    end: StepId,
    gm: Gm,
    known: FxHashMap<State, f64>,
    can_fail: bool,
}

impl Search<'_> {
    fn mean_from(&mut self, state: State) -> Result<f64, GiveUp> {
        if state.position.step == self.end {
            return Ok(self.forest.world(state.world).measured[0] as f64);
        }
        if let Some(mean) = self.known.get(&state) {
            return Ok(*mean);
        }

        let tree = self.forest.tree(state)?;
        let mean = self.mean_through(&tree, state.position)?;
        self.known.insert(state, mean);
        Ok(mean)
    }

    /// `tree` is a part of the step that is taken at `position`.
    fn mean_through(&mut self, tree: &Tree, position: Position) -> Result<f64, GiveUp> {
        self.forest.count_visit()?;
        match tree {
            Tree::Chance(ways) => {
                let total: f64 = self.means_through(ways, position)?.iter().sum();
                Ok(total / ways.len() as f64)
            }
            Tree::Choice(owner, options) => {
                let means = self.means_through(options, position)?.into_iter();
                if *owner == Owner::Gm && self.gm == Gm::Harsh {
                    Ok(means.fold(f64::MIN, f64::max))
                } else {
                    Ok(means.fold(f64::MAX, f64::min))
                }
            }
            Tree::Done(advance, world) => self.mean_from(State {
                position: position.after(*advance),
                world: *world,
            }),
            Tree::Failed(_) => {
                self.can_fail = true;
                Ok(0.0)
            }
            Tree::Negligible => Ok(0.0),
        }
    }

    fn means_through(&mut self, trees: &[Tree], position: Position) -> Result<Vec<f64>, GiveUp> {
        trees
            .iter()
            .map(|tree| self.mean_through(tree, position))
            .collect()
    }
}
