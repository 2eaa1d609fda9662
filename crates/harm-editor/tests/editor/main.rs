//! The answers that an editor gets.

mod completion;
mod files;
mod hover;
mod names;
mod repository;
