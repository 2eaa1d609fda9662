//! The answers that an editor gets.

#![allow(clippy::unwrap_used)]

mod completion;
mod files;
mod hover;
mod names;
mod repository;
