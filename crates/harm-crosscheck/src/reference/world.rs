//! Everything that play can change.

use std::collections::BTreeMap;

use harm_dsl::ir::{CastChange, PoolId, Program};

use super::{position::StepId, roster::Roster};

/// The cells of one entry of a list.
pub type Row = Vec<i64>;

/// Each local's value, once it is set. Reading one that is not is a fault of the front end's.
pub type Locals = Vec<Option<i64>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct World {
    pub roster: Roster,
    /// Those of the characters who are in the game.
    pub sheets: BTreeMap<i64, Sheet>,
    /// The same characters' sheets as they were made, if the scenario has a `reset`.
    pub sheets_as_made: BTreeMap<i64, Sheet>,
    /// It is laid out as a character's is, and only its shared parts are used.
    pub table: Sheet,
    /// The latest event's results and the top-level `let`s. `rounds` is kept in a `Position`.
    pub globals: BTreeMap<usize, i64>,
    /// Those of the top-level statement in hand.
    pub locals: Locals,
    /// The dice of rolls, and other working lists, such as the order of a `for`.
    pub pools: BTreeMap<PoolId, Vec<Row>>,
    /// How many more passes each loop that is under way may make, by its first step.
    pub passes_left: BTreeMap<StepId, i64>,
    /// The value of each measure so far.
    pub measured: Vec<i64>,
    /// If a cause is asked for and its measure is true: the key of what last turned it true. Otherwise 0.
    pub cause: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sheet {
    pub slots: Vec<i64>,
    pub lists: Vec<Vec<Row>>,
}

impl World {
    /// One with no characters.
    pub fn new(program: &Program) -> Self {
        Self {
            table: Sheet::blank(program),
            ..Self::default()
        }
    }

    /// One who joins gets a blank sheet, and one who leaves takes theirs away.
    pub fn change_cast(&mut self, change: &CastChange, program: &Program) {
        self.roster.apply(change);
        let everyone = self.roster.everyone();
        self.sheets.retain(|who, _| everyone.contains(who));
        self.sheets_as_made.retain(|who, _| everyone.contains(who));
        for who in everyone {
            let sheet = self.sheets.entry(who);
            sheet.or_insert_with(|| Sheet::blank(program));
        }
    }

    pub fn keep_newest_as_made(&mut self) {
        let who = self.roster.newest();
        self.sheets_as_made.insert(who, self.sheets[&who].clone());
    }
}

impl Sheet {
    fn blank(program: &Program) -> Self {
        Self {
            slots: vec![0; program.slots],
            lists: vec![vec![]; program.lists.len()],
        }
    }
}
