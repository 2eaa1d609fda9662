//! Expressions, steps and scenario lines, from text to a tree. Nothing here knows a ruleset.
//!
//! A [`Parser`] reads one [`Snippet`]. A text of many statements goes through all of these stages,
//! and a field that holds one expression goes through the second and the last.
//!
//! | Stage | Files |
//! |---|---|
//! | Cut the text into clauses and braces | `clauses`, `quotes` |
//! | Hold each clause to the limits | `size` |
//! | Build blocks, and pick a grammar rule by each clause's first word | `blocks`, `steps`, `lines` |
//! | Run `grammar.pest`, and build the tree or an error | `parser`, `expr`, `literals`, `dice`, `arguments`, `slips` |

mod arguments;
mod ast;
mod blocks;
mod clauses;
mod dice;
mod expr;
mod fields;
mod lexemes;
mod lines;
mod literals;
mod parser;
mod parts;
mod quotes;
mod sentence;
mod size;
mod slips;
mod snippet;
mod steps;

pub use ast::Attempt;
pub(crate) use ast::*;
pub(crate) use clauses::{Breaks, skim};
pub(crate) use lexemes::{Lexeme, LexemeKind, WORDS_OF_EXPRESSIONS, lexemes};
pub(crate) use parser::Parser;
pub(crate) use sentence::{Fragment, fragments};
pub(crate) use snippet::Snippet;
pub(crate) use steps::VERBS;
