//! Best play. Ending comes before winning, so it is found in two passes.
//!
//! The first finds each node's [*risk*](risks): the least chance of no end that any way of playing
//! leaves. The second finds the [best mean](policy), using only options that keep to that risk.
//!
//! Each pass is backward induction. What is best at a node depends only on what the nodes after it
//! are worth, so the graph's components are solved from the last to the first. A node that is in no
//! cycle takes one look at its edges. A cycle takes [policy iteration](iterate).

mod aim;
mod cycle;
mod iterate;
mod layout;
mod policy;
mod rewards;
mod risks;
mod sources;

pub(super) use layout::Layout;
pub(super) use policy::Best;
pub(super) use rewards::Rewards;
