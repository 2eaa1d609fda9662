//! From a scenario's code to a graph of states and the chances between them.

mod compile;
mod expand;
mod features;
mod graph;
mod model;
mod outcomes;
mod packing;
mod stages;
mod states;
mod symmetry;

pub(crate) use compile::compile;
pub(crate) use expand::{Draw, Expander, Interrupt};
pub(crate) use graph::{Graph, Kind};
pub(crate) use model::{Model, literal};
pub(crate) use packing::Place;
pub(crate) use stages::Stage;
pub(crate) use states::States;
