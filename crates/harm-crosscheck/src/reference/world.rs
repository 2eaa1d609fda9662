//! Everything that play can change.

use std::collections::BTreeMap;

pub type Row = Vec<i64>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct World {
    pub sheets: Vec<Sheet>,
    /// The latest event's results and the top-level `let`s. `rounds` is kept apart, in a `Position`.
    pub globals: BTreeMap<usize, i64>,
    /// Those of the top-level statement in hand. Reading one that is not set is a fault of the front end's.
    pub locals: Vec<Option<i64>>,
    /// How many more passes each loop that is under way may make, by its first step.
    pub passes_left: BTreeMap<usize, i64>,
    /// The value of each measure so far.
    pub measured: Vec<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sheet {
    pub slots: Vec<i64>,
    pub lists: Vec<Vec<Row>>,
}
