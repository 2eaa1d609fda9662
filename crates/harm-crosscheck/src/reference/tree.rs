//! Every way that one step can go from one world.
//!
//! The step is played with a list of decisions. When it needs one more than the list has, it is
//! played again from its start with each that it could be given.

use std::{collections::BTreeSet, rc::Rc};

use harm_dsl::Owner;
use rustc_hash::FxHashMap;

use super::{
    interpreter::{Failure, Fork, Halt, Interpreter},
    steps::{Advance, Position, Steps},
    world::World,
};

/// A run of exploding dice that is less likely than this is followed no further.
const NEGLIGIBLE: f64 = 1e-13;
/// The nodes that may be worked out for one case.
const MOST_EFFORT: usize = 2_000_000;

/// A world, by the order in which it was first met.
pub type WorldId = usize;

pub enum Tree {
    Done(Advance, WorldId),
    Failed(Failure),
    Negligible,
    Chance(Vec<Tree>),
    Choice(Owner, Vec<Tree>),
}

/// Why the reference has no answer.
#[derive(Debug)]
pub enum GiveUp {
    TooLarge,
    Meaningless(String),
}

/// Grows each tree once, and keeps it.
pub struct Forest<'a> {
    steps: &'a Steps<'a>,
    /// Whose choices branch. The others take their first option.
    choosers: &'a [Owner],
    reads_rounds: Vec<bool>,
    own_locals: Vec<Vec<usize>>,
    worlds: Vec<Rc<World>>,
    ids: FxHashMap<Rc<World>, WorldId>,
    trees: FxHashMap<Root, Rc<Tree>>,
    effort: usize,
    /// The parts of the ruleset that any way has been through.
    pub reached: BTreeSet<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Root {
    step: usize,
    /// 0 if the step does not read it.
    rounds: i64,
    world: WorldId,
}

impl<'a> Forest<'a> {
    pub const FIRST_WORLD: WorldId = 0;

    pub fn new(steps: &'a Steps<'a>, choosers: &'a [Owner]) -> Self {
        let mut forest = Self {
            steps,
            choosers,
            reads_rounds: (0..steps.count())
                .map(|step| steps.reads_rounds(step))
                .collect(),
            own_locals: (0..steps.count())
                .map(|step| steps.own_locals(step))
                .collect(),
            worlds: vec![],
            ids: FxHashMap::default(),
            trees: FxHashMap::default(),
            effort: 0,
            reached: BTreeSet::new(),
        };
        forest.id_of(steps.first_world());
        forest
    }

    pub fn world(&self, id: WorldId) -> &World {
        &self.worlds[id]
    }

    pub fn spend(&mut self, effort: usize) -> Result<(), GiveUp> {
        self.effort += effort;
        if self.effort > MOST_EFFORT {
            Err(GiveUp::TooLarge)
        } else {
            Ok(())
        }
    }

    pub fn tree(&mut self, position: Position, world: WorldId) -> Result<Rc<Tree>, GiveUp> {
        let rounds = if self.reads_rounds[position.step] {
            position.rounds
        } else {
            0
        };
        let root = Root {
            step: position.step,
            rounds,
            world,
        };
        if let Some(known) = self.trees.get(&root) {
            return Ok(known.clone());
        }
        let tree = Rc::new(self.grow(root, &mut vec![], 1.0)?);
        self.trees.insert(root, tree.clone());
        Ok(tree)
    }

    fn id_of(&mut self, world: World) -> WorldId {
        let world = Rc::new(world);
        *self.ids.entry(world.clone()).or_insert_with(|| {
            self.worlds.push(world);
            self.worlds.len() - 1
        })
    }

    /// The ways on from these decisions, which have this chance.
    fn grow(&mut self, root: Root, decisions: &mut Vec<u64>, chance: f64) -> Result<Tree, GiveUp> {
        if chance < NEGLIGIBLE {
            return Ok(Tree::Negligible);
        }
        let choosers = self.choosers;
        let mut made = decisions.iter().copied();
        let mut decide = |fork| match fork {
            Fork::Choice(owner, _) if !choosers.contains(&owner) => Some(0),
            _ => made.next(),
        };
        let world = self.world(root.world).clone();
        let mut interpreter = Interpreter::new(self.steps.program, world, root.rounds, &mut decide);
        let taken = self.steps.take(root.step, &mut interpreter);
        let Interpreter {
            mut world,
            reached,
            effort,
            ..
        } = interpreter;
        self.reached.extend(reached);
        self.spend(effort + 30)?;
        match taken {
            Ok(advance) => {
                for local in &self.own_locals[root.step] {
                    world.locals[*local] = None;
                }
                Ok(Tree::Done(advance, self.id_of(world)))
            }
            Err(Halt::Failed(failure)) => Ok(Tree::Failed(failure)),
            Err(Halt::Undecided(Fork::Chance(ways))) => self
                .branches(root, decisions, ways, chance / ways as f64)
                .map(Tree::Chance),
            Err(Halt::Undecided(Fork::Choice(owner, ways))) => self
                .branches(root, decisions, ways, chance)
                .map(|options| Tree::Choice(owner, options)),
            Err(Halt::Meaningless(why)) => Err(GiveUp::Meaningless(why)),
            Err(Halt::Break | Halt::Continue) => Err(GiveUp::Meaningless(
                "it leaves a loop that it is not in".into(),
            )),
        }
    }

    fn branches(
        &mut self,
        root: Root,
        decisions: &mut Vec<u64>,
        ways: u64,
        chance: f64,
    ) -> Result<Vec<Tree>, GiveUp> {
        let mut branches = vec![];
        for way in 0..ways {
            decisions.push(way);
            branches.push(self.grow(root, decisions, chance)?);
            decisions.pop();
        }
        Ok(branches)
    }
}
