//! From a scenario's code to a graph of states and the chances between them.

mod expand;
mod features;
mod graph;
mod model;
mod outcomes;
mod states;
mod symmetry;

pub(crate) use expand::{Draw, Expander, Interrupt};
pub(crate) use graph::{Graph, Kind, Stage};
pub(crate) use model::{Model, literal};
pub(crate) use states::{Place, States};
