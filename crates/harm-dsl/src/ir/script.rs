//! A lowered scenario.

use super::{Addition, Node, Place, ROUNDS, Sources, Span, Target, Texts, Type};

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The ruleset's sources, and then the scenario's own.
    pub sources: Sources,
    pub texts: Texts,
    /// The lines and blocks that stand at the top level.
    pub statements: Vec<Statement>,
    pub measures: Vec<Measure>,
    pub targets: Vec<Target>,
    pub snapshot: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub node: Node,
    /// How many locals it needs.
    pub locals: usize,
    pub span: Span,
    /// What it brings into scope once it has been played.
    pub adds: Option<Addition>,
    /// An earlier line with the same words and meaning, whose code will do for this one.
    pub repeats: Option<Span>,
}

impl Statement {
    /// Whether it is the measure `rounds`, and nothing more.
    pub fn is_rounds(&self) -> bool {
        match &self.node {
            Node::Line(value, ..) => matches!(**value, Node::Read(Place::Global(ROUNDS))),
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    pub ty: Type,
    pub value: Statement,
}
