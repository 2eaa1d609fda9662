#![doc = include_str!("../README.md")]

mod calls;
mod dialects;
mod failure;
mod files;
#[doc(hidden)]
pub mod internals;
mod loading;
mod offsets;
mod paths;
mod request;
mod session;
mod watch;

pub use calls::{call, call_watched};
pub use failure::Failure;
pub use session::Session;
