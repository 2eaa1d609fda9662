//! A scenario's code, with what is known of it before any state is explored.

use std::sync::{Mutex, MutexGuard, PoisonError};

use harm_dsl::{
    Owner, Scenario,
    ir::{CastId, KEY, PRESENT, Program, Script},
};
use harm_engine::machine::{Code, Live, Moot, Op, Shortcut, Shortcuts, Speller};
use rustc_hash::FxHashMap;

use super::{
    compile::too_much_code,
    passage,
    shapes::{NeedsBytes, Shape, Shapes},
    states::States,
};
use crate::{budget::Budget, unsolved::Unsolved};

/// An exploding die stops once going on is less likely than this. Its last top face then stands as
/// it is, so that no chance is lost and the odds of reaching any smaller total are exact.
const NEGLIGIBLE: f64 = 1e-18;

/// Those of `shortcuts` under which each state and each draw is one that a single playing meets.
pub(crate) fn literal(shortcuts: Shortcuts) -> Shortcuts {
    shortcuts
        .without(Shortcut::AlikeMembers)
        .without(Shortcut::Stretches)
        .without(Shortcut::LineOutcomes)
        .without(Shortcut::LateRolls)
        .without(Shortcut::Moot)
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
    /// By list: the columns that nothing reads, such as a note of where a wound is.
    pub(super) unread_columns: Vec<Vec<usize>>,
    long_lists: Mutex<States>,
    shapes: Shapes,
    /// By op, if there are any.
    resting_places: Vec<bool>,
    /// By the op that ends a line.
    moot: FxHashMap<usize, Vec<Moot>>,
}

impl<'a> Model<'a> {
    /// The memory that it holds is taken out of `budget`.
    pub fn new(
        scenario: &'a Scenario,
        code: Code,
        choosers: Vec<Owner>,
        shortcuts: Shortcuts,
        budget: &mut Budget,
    ) -> Result<Self, Unsolved> {
        let program = scenario.ruleset().program();
        let unread_columns = if shortcuts.takes(Shortcut::UnreadColumns) {
            unread_columns(program, &code)
        } else {
            vec![vec![]; code.widths.len()]
        };
        let mut model = Self {
            program,
            script: scenario.script(),
            code,
            shortcuts,
            choosers,
            negligible: NEGLIGIBLE,
            unread_columns,
            long_lists: Mutex::default(),
            shapes: Shapes::default(),
            resting_places: vec![],
            moot: FxHashMap::default(),
        };
        let choices: Vec<usize> = (0..model.code.ops.len())
            .filter(|at| model.chooser(*at).is_some())
            .collect();
        model.shapes = Shapes::of(&model.code, &choices, shortcuts, budget)
            .map_err(|NeedsBytes(needed)| too_much_code(scenario, needed))?;
        // Advice tells a situation by what is on the sheets, so for best play none of it may be blanked.
        if shortcuts.takes(Shortcut::Moot) && choices.is_empty() {
            model.moot = model.code.find_moot(program, budget.bytes);
        }
        if shortcuts.takes(Shortcut::LineOutcomes) {
            model.resting_places = passage::resting_places(&model);
        }
        Ok(model)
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

/// Only a sheet's lists have any. Tidying reads whether a row is present, so that column never is.
fn unread_columns(program: &Program, code: &Code) -> Vec<Vec<usize>> {
    let mut unread = vec![vec![]; code.widths.len()];
    for sheet in code.sheets.iter().chain(&code.table) {
        for (list, declared) in (sheet.lists as usize..).zip(&program.lists) {
            unread[list] = (0..declared.width)
                .filter(|column| *column != PRESENT)
                .collect();
        }
    }
    for op in &code.ops {
        let (list, column) = match *op {
            Op::Get { list, column, .. } => (list, usize::from(column)),
            Op::Find { list, .. } => (list, KEY),
            _ => continue,
        };
        unread[list as usize].retain(|own| *own != column);
    }
    unread
}
