//! Exact odds: explore every state, pick best play if asked, and see where the chance goes.
//!
//! [`deepen`] explores a graph of states, further each time, until it is deep enough. Each graph
//! is [`solved`] in these steps:
//!
//! 1. [`best`] picks an option at each choice, and [`advice`] puts that into words.
//! 2. With its choices made, it is a Markov [`chain`], and [`flow`] pushes chance through that.
//!
//! Both work through the graph's [`components`] in order, and solve each cycle as a [`linear`]
//! system.

mod advice;
mod apart;
mod best;
mod chain;
mod components;
mod costs;
mod deepen;
mod endings;
mod flow;
#[cfg(feature = "fractions")]
mod fractions;
mod likeliest;
mod linear;
mod nodes;
mod objective;
mod plain;
mod solved;
mod stroll;
mod too_large;

pub(crate) use apart::solve;
pub(crate) use likeliest::likeliest_way;
pub(crate) use stroll::stroll;
