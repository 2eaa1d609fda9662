//! Armour, as it stands between one `inflict` and its track.

use super::{Expr, LocalId, Marked, Members, PartId, Steps};
use crate::{declare::Effect, source::Span};

/// One armour.
#[derive(Debug)]
pub(crate) struct Layer {
    pub part: PartId,
    /// One for each entry of its `protects` that names the track. The first that applies acts.
    pub protections: Vec<Protection>,
}

#[derive(Debug)]
pub(crate) struct Protection {
    /// The harm that reaches this armour.
    pub incoming: LocalId,
    pub members: Members,
    pub condition: Option<Expr>,
    pub unless: Option<Expr>,
    /// The steps that come once it applies. All that follows sees their names.
    pub first: Option<Steps>,
    pub effect: Effect<Amount, Marked>,
    /// The first of the harm that always gets through.
    pub at_least: Option<Expr>,
    pub then: Option<Aftermath>,
}

/// A number in an armour's effect.
#[derive(Debug)]
pub(crate) struct Amount {
    pub value: Expr,
    /// The field that holds it, which is blamed if the arithmetic fails.
    pub span: Span,
}

/// The steps that follow once an armour has acted.
#[derive(Debug)]
pub(crate) struct Aftermath {
    pub incoming: LocalId,
    /// The harm that it kept out.
    pub stopped: LocalId,
    pub steps: Steps,
}
