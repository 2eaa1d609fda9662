//! What one pass of best play wants, and who chooses where.

use crate::exact::nodes::Node;

/// Stands for an endless number of rounds, and for a fault, which is to be avoided at any cost.
pub(super) const VAST: f64 = 1e30;

/// A pass makes the sum of the rewards along the way as large as it can.
pub(super) struct Aim<'a> {
    /// What a visit to a node is worth by itself.
    pub reward: &'a dyn Fn(Node) -> f64,
    /// Who chooses at a node, if anyone does.
    pub chooser: &'a dyn Fn(Node) -> Option<Side>,
    /// Whether the choice at the first node may take the option that leads to the second.
    pub allows: &'a dyn Fn(Node, Node) -> bool,
    /// What going round for ever is worth. `None` if the choices must lead out.
    pub endless: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    /// The player, and a kind GM.
    For,
    /// A harsh GM.
    Against,
}

impl Side {
    /// Whether it would rather have `value` than `other`, by more than rounding.
    pub fn prefers(self, value: f64, other: f64) -> bool {
        const RELATIVE_ROUNDING: f64 = 1e-12;
        const ABSOLUTE_ROUNDING: f64 = 1e-300;

        let gain = match self {
            Self::For => value - other,
            Self::Against => other - value,
        };
        gain > RELATIVE_ROUNDING * value.abs().max(other.abs()) + ABSOLUTE_ROUNDING
    }
}
