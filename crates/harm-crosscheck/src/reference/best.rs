//! Best play, by searching the whole tree of a scenario whose loops all have counts.

use harm_dsl::Owner;
use harm_odds::Gm;
use rustc_hash::FxHashMap;

use super::{
    steps::{Position, Steps},
    tree::{Forest, GiveUp, Tree, WorldId},
};

struct Search<'a> {
    forest: Forest<'a>,
    end: usize,
    gm: Gm,
    known: FxHashMap<(Position, WorldId), f64>,
    can_fail: bool,
}

/// The least mean of the first measure that the player can be sure of. `None` if some way of playing meets an error.
pub fn best_mean(steps: &Steps<'_>, gm: Gm) -> Result<Option<f64>, GiveUp> {
    let choosers: &[Owner] = if gm == Gm::First {
        &[Owner::Player]
    } else {
        &[Owner::Player, Owner::Gm]
    };
    let forest = Forest::new(steps, choosers);
    let mut search = Search {
        forest,
        end: steps.count(),
        gm,
        known: FxHashMap::default(),
        can_fail: false,
    };
    let mean = search.from(Position::default(), Forest::FIRST_WORLD)?;
    Ok((!search.can_fail).then_some(mean))
}

impl Search<'_> {
    fn from(&mut self, position: Position, world: WorldId) -> Result<f64, GiveUp> {
        if position.step == self.end {
            return Ok(self.forest.world(world).measured[0] as f64);
        }
        if let Some(known) = self.known.get(&(position, world)) {
            return Ok(*known);
        }
        let tree = self.forest.tree(position, world)?;
        let mean = self.through(&tree, position)?;
        self.known.insert((position, world), mean);
        Ok(mean)
    }

    fn through(&mut self, tree: &Tree, position: Position) -> Result<f64, GiveUp> {
        self.forest.spend(2)?;
        let mut each = |ways: &[Tree]| {
            ways.iter()
                .map(|way| self.through(way, position))
                .collect::<Result<Vec<_>, _>>()
        };
        Ok(match tree {
            Tree::Chance(ways) => each(ways)?.iter().sum::<f64>() / ways.len() as f64,
            Tree::Choice(owner, options) => {
                let means = each(options)?.into_iter();
                if *owner == Owner::Gm && self.gm == Gm::Harsh {
                    means.fold(f64::MIN, f64::max)
                } else {
                    means.fold(f64::MAX, f64::min)
                }
            }
            Tree::Done(advance, world) => self.from(position.after(*advance), *world)?,
            Tree::Failed(_) => {
                self.can_fail = true;
                0.0
            }
            Tree::Negligible => 0.0,
        })
    }
}
