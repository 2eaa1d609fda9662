//! Every way that one step can go from one world.
//!
//! The step is played with a list of decisions. When it needs one more than the list has, it is
//! played again from its start with each that it could be given. That repeats much work, but the
//! interpreter never has to be paused or copied.

use std::{collections::BTreeSet, mem, rc::Rc};

use harm_dsl::{Owner, ir::PartId};
use rustc_hash::FxHashMap;

use super::{
    halt::{Failure, Fork, Halt},
    interpreter::Interpreter,
    position::{Advance, Position, StepId},
    steps::{Steps, Usage},
    world::World,
};

/// A run of exploding dice that is less likely than this is followed no further.
const NEGLIGIBLE: f64 = 1e-13;

/// The effort that one case may take. Working out one node of the core is 1.
const MOST_EFFORT: usize = 2_000_000;
/// The effort of copying a world and starting a step in it.
const START_EFFORT: usize = 30;
/// The effort of going through one fork or leaf of a tree that is already grown.
const VISIT_EFFORT: usize = 2;

/// A world, by the order in which it was first met. The default is the one that play starts in.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct WorldId(usize);

/// All that the rest of play depends on. The default is where play starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub position: Position,
    pub world: WorldId,
}

pub enum Tree {
    Done(Advance, WorldId),
    Failed(Failure),
    /// It is too unlikely to follow.
    Negligible,
    /// Each way has an equal chance.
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
    /// For each step.
    usage: Vec<Usage>,
    worlds: Vec<Rc<World>>,
    ids: FxHashMap<Rc<World>, WorldId>,
    trees: FxHashMap<Root, Rc<Tree>>,
    effort: usize,
    /// The parts of the ruleset that any way has been through.
    pub reached: BTreeSet<PartId>,
}

/// All that one step's tree depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Root {
    step: StepId,
    /// 0 if the step does not read it.
    rounds: i64,
    world: WorldId,
}

impl<'a> Forest<'a> {
    pub fn new(steps: &'a Steps<'a>, choosers: &'a [Owner]) -> Self {
        let mut forest = Self {
            steps,
            choosers,
            usage: (0..steps.end()).map(|step| steps.usage(step)).collect(),
            worlds: vec![],
            ids: FxHashMap::default(),
            trees: FxHashMap::default(),
            effort: 0,
            reached: BTreeSet::new(),
        };
        forest.id_of(World::new(steps.program));
        forest
    }

    pub fn world(&self, WorldId(index): WorldId) -> &World {
        &self.worlds[index]
    }

    /// The ways that the next step can go from this state.
    pub fn tree(&mut self, state: State) -> Result<Rc<Tree>, GiveUp> {
        let Position { step, rounds, .. } = state.position;
        let root = Root {
            step,
            rounds: if self.usage[step].reads_rounds {
                rounds
            } else {
                0
            },
            world: state.world,
        };
        if let Some(known) = self.trees.get(&root) {
            return Ok(known.clone());
        }

        let tree = Rc::new(self.grow(root, &mut vec![], 1.0)?);
        self.trees.insert(root, tree.clone());
        Ok(tree)
    }

    /// Counts the effort of going through one fork or leaf of a tree.
    pub fn count_visit(&mut self) -> Result<(), GiveUp> {
        self.spend(VISIT_EFFORT)
    }

    fn spend(&mut self, effort: usize) -> Result<(), GiveUp> {
        self.effort += effort;
        if self.effort > MOST_EFFORT {
            return Err(GiveUp::TooLarge);
        }
        Ok(())
    }

    fn id_of(&mut self, world: World) -> WorldId {
        let world = Rc::new(world);
        *self.ids.entry(world.clone()).or_insert_with(|| {
            self.worlds.push(world);
            WorldId(self.worlds.len() - 1)
        })
    }

    /// The ways on from these decisions, which have this chance.
    fn grow(&mut self, root: Root, decisions: &mut Vec<u64>, chance: f64) -> Result<Tree, GiveUp> {
        if chance < NEGLIGIBLE {
            return Ok(Tree::Negligible);
        }

        let mut world = self.world(root.world).clone();
        let taken = self.take_step(root, &mut world, decisions);
        self.spend(START_EFFORT)?;
        match taken {
            Ok(advance) => {
                self.usage[root.step].forget_its_own(&mut world);
                Ok(Tree::Done(advance, self.id_of(world)))
            }
            Err(Halt::Failed(failure)) => Ok(Tree::Failed(failure)),
            Err(Halt::Undecided(Fork::Chance { ways })) => {
                let branches = self.branches(root, decisions, ways, chance / ways as f64)?;
                Ok(Tree::Chance(branches))
            }
            Err(Halt::Undecided(Fork::Choice { owner, options })) => {
                let branches = self.branches(root, decisions, options, chance)?;
                Ok(Tree::Choice(owner, branches))
            }
            Err(Halt::Meaningless(why)) => Err(GiveUp::Meaningless(why)),
            Err(Halt::Break | Halt::Continue) => {
                let why = "it leaves a loop that it is not in";
                Err(GiveUp::Meaningless(why.into()))
            }
        }
    }

    /// Plays the root's step in `world`, as far as these decisions go.
    fn take_step(
        &mut self,
        root: Root,
        world: &mut World,
        decisions: &[u64],
    ) -> Result<Advance, Halt> {
        let choosers = self.choosers;
        let mut decisions = decisions.iter().copied();
        let mut decide = |fork| match fork {
            Fork::Choice { owner, .. } if !choosers.contains(&owner) => Some(0),
            _ => decisions.next(),
        };

        let program = self.steps.program;
        let mut interpreter = Interpreter::new(program, mem::take(world), &mut decide);
        interpreter.rounds = root.rounds;
        let taken = self.steps.take(root.step, &mut interpreter);

        *world = interpreter.world;
        self.reached.extend(interpreter.reached);
        self.effort += interpreter.effort;
        taken
    }

    /// A tree for each way that the next decision can go. Each has this chance.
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
