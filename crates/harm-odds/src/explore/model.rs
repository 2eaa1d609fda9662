//! A scenario's code, with what is known of it before any state is explored.

use std::sync::{Mutex, MutexGuard, PoisonError};

use harm_dsl::{
    Owner, Scenario,
    ir::{CastId, Program, Script},
};
use harm_engine::machine::{Code, Live, Op, Shortcut, Shortcuts, Speller};

use super::{
    columns::{Coarse, coarse_columns},
    compile::too_much_code,
    forgetting::{Forgetting, Revision, true_to_the_sheets},
    passage,
    shapes::{NeedsBytes, Shape, Shapes},
    states::States,
    timers::Timers,
};
use crate::{budget::Budget, unsolved::Unsolved};

/// An exploding die stops once going on is less likely than this. Its last top face then stands as
/// it is, so that no chance is lost and the odds of reaching any smaller total are exact.
const NEGLIGIBLE: f64 = 1e-18;

/// Those of `shortcuts` under which each state and each draw is one that a single playing meets.
pub(crate) fn literal(shortcuts: Shortcuts) -> Shortcuts {
    true_to_the_sheets(shortcuts)
        .without(Shortcut::AlikeMembers)
        .without(Shortcut::Stretches)
        .without(Shortcut::LineOutcomes)
        .without(Shortcut::LateRolls)
        .without(Shortcut::Gathering)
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
    pub(super) forgetting: Forgetting,
    long_lists: Mutex<States>,
    shapes: Shapes,
    /// By op, if there are any.
    resting_places: Vec<bool>,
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
        let forgetting =
            Forgetting::new(program, &code, timers, &coarse_columns, shortcuts, budget);
        let mut model = Self {
            program,
            script: scenario.script(),
            code,
            shortcuts,
            choosers,
            negligible: NEGLIGIBLE,
            coarse_columns,
            forgetting,
            long_lists: Mutex::default(),
            shapes: Shapes::default(),
            resting_places: vec![],
        };
        let choices: Vec<usize> = (0..model.code.ops.len())
            .filter(|at| model.chooser(*at).is_some())
            .collect();
        model.shapes = Shapes::of(&model.code, &choices, shortcuts, budget)
            .map_err(|NeedsBytes(needed)| too_much_code(scenario, needed))?;
        model.find_resting_places();
        Ok(model)
    }

    fn find_resting_places(&mut self) {
        if self.shortcuts.takes(Shortcut::LineOutcomes) {
            self.resting_places = passage::resting_places(self);
        }
    }

    /// Readies the model for exploring to start again.
    pub fn revise(&mut self, why: Revision, budget: &Budget) {
        self.forgetting
            .revise(why, self.program, &mut self.code, budget);
        self.find_resting_places();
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

    /// Whether ways that have forked stop as states at this op, which ends a line.
    #[inline]
    pub(super) fn is_resting_place(&self, at: usize) -> bool {
        self.resting_places.get(at) == Some(&true)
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
    pub fn most_steps(&self) -> i64 {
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
