//! The machine: its state, and the loops that run ops until one needs the driver.

mod drive;
mod frequent;
mod rare;
mod rolls;
mod state;

pub use drive::Pause;
pub use state::Machine;
