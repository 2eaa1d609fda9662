//! The machine: its state, and the loops that run ops until one needs the driver.

mod drive;
mod frequent;
mod rare;
mod rolls;
mod seats;
mod state;

pub use drive::Pause;
pub use seats::Seats;
pub use state::Machine;
