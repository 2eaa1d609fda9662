#![doc = include_str!("../README.md")]

mod calls;
mod failure;
mod files;
mod loading;
mod problems;
mod request;
mod session;

pub use calls::call;
pub use failure::Failure;
pub use session::Session;
