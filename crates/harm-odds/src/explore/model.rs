//! A scenario's code, with what is known of it before any state is explored.

use std::sync::{Mutex, MutexGuard, PoisonError};

use harm_dsl::{
    Owner, Scenario,
    ir::{CastId, Program, Script},
};
use harm_engine::machine::{Code, Live, Machine, Moot, Op, Shortcut, Shortcuts, Speller};
use rustc_hash::FxHashMap;

use super::{
    columns::{Coarse, coarse_columns},
    compile::too_much_code,
    passage,
    rows::SortedLists,
    shapes::{NeedsBytes, Shape, Shapes},
    states::States,
    timers::Timers,
};
use crate::{budget::Budget, unsolved::Unsolved};

/// An exploding die stops once going on is less likely than this. Its last top face then stands as
/// it is, so that no chance is lost and the odds of reaching any smaller total are exact.
const NEGLIGIBLE: f64 = 1e-18;
/// So many ways take about as long to follow as the search for what is moot.
const WAYS_IN_A_QUICK_TRY: usize = 100_000;

/// Those of `shortcuts` under which each state and each draw is one that a single playing meets.
pub(crate) fn literal(shortcuts: Shortcuts) -> Shortcuts {
    true_to_the_sheets(shortcuts)
        .without(Shortcut::AlikeMembers)
        .without(Shortcut::Stretches)
        .without(Shortcut::LineOutcomes)
        .without(Shortcut::LateRolls)
        .without(Shortcut::Gathering)
}

/// Those under which each track, list and timer that a state holds has its true value.
pub(crate) fn true_to_the_sheets(shortcuts: Shortcuts) -> Shortcuts {
    shortcuts
        .without(Shortcut::Moot)
        .without(Shortcut::FarTimers)
        .without(Shortcut::SpentLengths)
        .without(Shortcut::SortedRows)
}

/// Why exploring must start again, with a model that has learnt from it.
#[derive(Clone, Copy)]
pub(crate) enum Revision {
    /// The problem is large enough to repay the search for what is moot.
    ManyWays,
    /// Play came to this guard, and so needs something that was forgotten on trust.
    Guard(Op),
}

pub(crate) struct Model<'a> {
    pub program: &'a Program,
    pub script: &'a Script,
    pub code: Code,
    pub shortcuts: Shortcuts,
    /// Whose choices branch. The others take their first option.
    pub choosers: Vec<Owner>,
    /// Where exploding dice are cut off.
    pub negligible: f64,
    /// By list.
    pub(super) coarse_columns: Vec<Vec<Coarse>>,
    pub(super) timers: Timers,
    pub(super) sorted_lists: SortedLists,
    long_lists: Mutex<States>,
    shapes: Shapes,
    /// By op, if there are any.
    resting_places: Vec<bool>,
    /// With more ways to follow than this, the model is worth [revising](Revision::ManyWays).
    pub(super) most_ways: usize,
    /// By the op that ends a line.
    moot: FxHashMap<usize, Vec<Moot>>,
}

impl<'a> Model<'a> {
    /// The memory that it holds is taken out of `budget`.
    pub fn new(
        scenario: &'a Scenario,
        mut code: Code,
        choosers: Vec<Owner>,
        shortcuts: Shortcuts,
        budget: &mut Budget,
    ) -> Result<Self, Unsolved> {
        let program = scenario.ruleset().program();
        // Advice tells a situation by what is on the sheets, so under best play that must be true.
        let shortcuts = if choosers.is_empty() {
            shortcuts
        } else {
            true_to_the_sheets(shortcuts)
        };
        let timers = Timers::of(program, &mut code, shortcuts);
        let coarse_columns = if shortcuts.takes(Shortcut::UnreadColumns) {
            coarse_columns(program, &code)
        } else {
            vec![vec![]; code.widths.len()]
        };
        let sorted_lists = if shortcuts.takes(Shortcut::SortedRows) {
            SortedLists::of(program, &code, &coarse_columns)
        } else {
            SortedLists::default()
        };
        let mut model = Self {
            program,
            script: scenario.script(),
            code,
            shortcuts,
            choosers,
            negligible: NEGLIGIBLE,
            coarse_columns,
            timers,
            sorted_lists,
            long_lists: Mutex::default(),
            shapes: Shapes::default(),
            resting_places: vec![],
            most_ways: usize::MAX,
            moot: FxHashMap::default(),
        };
        let choices: Vec<usize> = (0..model.code.ops.len())
            .filter(|at| model.chooser(*at).is_some())
            .collect();
        model.shapes = Shapes::of(&model.code, &choices, shortcuts, budget)
            .map_err(|NeedsBytes(needed)| too_much_code(scenario, needed))?;
        model.find_resting_places();
        if shortcuts.takes(Shortcut::Moot) {
            if shortcuts.takes(Shortcut::QuickTry) {
                model.most_ways = WAYS_IN_A_QUICK_TRY;
            } else {
                model.find_moot(budget);
            }
        }
        Ok(model)
    }

    fn find_resting_places(&mut self) {
        if self.shortcuts.takes(Shortcut::LineOutcomes) {
            self.resting_places = passage::resting_places(self);
        }
    }

    fn find_moot(&mut self, budget: &Budget) {
        self.moot = self.code.find_moot(self.program, budget.bytes);
        self.most_ways = usize::MAX;
        self.find_resting_places();
    }

    /// Readies the model for exploring to start again.
    pub fn revise(&mut self, why: Revision, budget: &Budget) {
        match why {
            Revision::ManyWays => self.find_moot(budget),
            Revision::Guard(guard) => self.heed(guard),
        }
    }

    /// What a state holds at this op, which must be one where states stand.
    #[inline]
    pub fn shape(&self, at: usize) -> &Shape {
        self.shapes.at(at)
    }

    /// What is live at this op, if a state may stand there or a passage may end there.
    pub(super) fn live_at(&self, at: usize) -> Option<&Live> {
        self.shapes.live_at(at)
    }

    /// Makes a machine that stands at the end of a line as plain as it can be, with no change in what
    /// can follow. No more than `rounds_left` rounds of its loop come after this one.
    #[inline]
    pub(super) fn simplify(&self, machine: &mut Machine, rounds_left: Option<i64>) {
        self.timers.simplify(machine, rounds_left);
        self.sorted_lists.sort(machine);
    }

    /// What may have become moot in the line that ends at this op.
    #[inline]
    pub(super) fn moot_at(&self, at: usize) -> &[Moot] {
        self.moot.get(&at).map_or(&[], Vec::as_slice)
    }

    /// Whether ways that have forked stop as states at this op, which ends a line.
    #[inline]
    pub(super) fn is_resting_place(&self, at: usize) -> bool {
        self.resting_places.get(at) == Some(&true)
    }

    fn heed(&mut self, guard: Op) {
        self.timers.keep_length(guard);
        self.sorted_lists.keep_order(&self.code, guard);
        for (at, op) in (0..).zip(&mut self.code.ops) {
            if *op == guard {
                *op = Op::Jump { target: at + 1 };
            }
        }
    }

    /// Who makes the choice at this op, if it is one that branches.
    pub fn chooser(&self, at: usize) -> Option<Owner> {
        let Op::Ask { ask, .. } = self.code.ops[at] else {
            return None;
        };
        let owner = self.code.asks[ask as usize].owner;
        self.choosers.contains(&owner).then_some(owner)
    }

    /// The most steps that one way from a state may take, by the ruleset's limits.
    pub(super) fn most_steps(&self) -> i64 {
        i64::try_from(self.program.limits.scenario_steps).unwrap_or(i64::MAX)
    }

    /// The same, or fewer if the budget could not pay for them.
    #[inline]
    pub(super) fn fuel(&self, budget: &Budget) -> i64 {
        let affordable = i64::try_from(budget.work_left()).unwrap_or(i64::MAX);
        self.most_steps().min(affordable)
    }

    /// Each long list that any state holds, packed. All the workers share them.
    pub fn long_lists(&self) -> MutexGuard<'_, States> {
        self.long_lists
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends `spell` what turns this scenario's numbers into words.
    pub fn spelling<T>(&self, spell: impl FnOnce(Speller<'_>) -> T) -> T {
        spell(Speller {
            program: self.program,
            sources: &self.script.sources,
            spell: &|key| self.script.spelling(key),
        })
    }

    pub fn character_name(&self, who: usize) -> &str {
        self.script.roster.name(CastId::at(who))
    }
}
