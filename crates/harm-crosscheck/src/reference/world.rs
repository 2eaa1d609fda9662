//! Everything that play can change.

use std::collections::BTreeMap;

use super::position::StepId;

/// The cells of one entry of a list.
pub type Row = Vec<i64>;

/// Each local's value, once it is set. Reading one that is not is a fault of the front end's.
pub type Locals = Vec<Option<i64>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct World {
    /// One for each character, in the scenario's order.
    pub sheets: Vec<Sheet>,
    /// The latest event's results and the top-level `let`s. `rounds` is kept in a `Position`.
    pub globals: BTreeMap<usize, i64>,
    /// Those of the top-level statement in hand.
    pub locals: Locals,
    /// How many more passes each loop that is under way may make, by its first step.
    pub passes_left: BTreeMap<StepId, i64>,
    /// The value of each measure so far.
    pub measured: Vec<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sheet {
    pub slots: Vec<i64>,
    pub lists: Vec<Vec<Row>>,
}
