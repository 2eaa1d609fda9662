#![doc = include_str!("../README.md")]

mod document;
mod hover;
mod odds;
mod problems;
mod references;
mod rename;

pub use document::Document;
#[doc(inline)]
pub use harm_dsl::internals::{Completion, Completions, Heading, Language, Sort, Symbol, Token};
pub use hover::Hover;
pub use odds::MeasureOdds;
pub use references::Reference;
