//! A lowered scenario.

use std::sync::Arc;

use super::{CastChange, CastId, Node, Place, ROUNDS, Sources, Span, Target, Texts, Type};
use crate::model::Roster;

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The ruleset's sources, and then the scenario's own.
    pub sources: Sources,
    pub texts: Texts,
    /// As it stands at the end of a whole scenario. Lines for a game that is under way have none.
    pub roster: Roster,
    /// The lines and blocks that stand at the top level.
    pub statements: Vec<Statement>,
    pub measures: Vec<Measure>,
    pub targets: Vec<Target>,
    pub snapshot: Option<Span>,
    /// Whether any line puts a character back as it was made.
    pub has_resets: bool,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub node: Node,
    /// How many locals it needs.
    pub locals: usize,
    pub span: Span,
    /// How it changes what can be named. Its own code sees the change.
    pub change: Option<CastChange>,
    /// An earlier line with the same words and meaning, whose code will do for this one.
    pub repeats: Option<Span>,
}

impl Script {
    /// Whether this is in the scenario, and not in a ruleset.
    pub fn is_own(&self, span: Span) -> bool {
        let measures = self.measures.iter().map(|measure| &measure.value);
        let mut lines = self.statements.iter().chain(measures);
        lines.any(|line| line.span.source == span.source)
    }
    /// The text of a key, or the name of a character who was ever in the scenario.
    pub fn spelling(&self, key: i64) -> Option<Arc<str>> {
        match CastId::from_raw(key) {
            Some(who) if who < self.roster.next_id() => Some(self.roster.name(who).into()),
            _ => self.texts.get(&key).cloned(),
        }
    }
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
    /// What it is at the end. That is absent in a play that its `given` leaves out.
    pub value: Statement,
    /// The words that follow its `given`.
    pub condition: Option<String>,
    /// The same as `value`, for before the last loop's first pass and after each. It rolls nothing.
    pub each_round: Option<Statement>,
    pub tells: Tells,
}

/// What the code of a whole scenario gives for a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tells {
    Value,
    /// For a flag that rolls nothing: in place of true, what last turned it true.
    Cause,
}

impl Measure {
    pub fn is_conditional(&self) -> bool {
        self.condition.is_some()
    }

    /// If it is `rounds given …`, the condition.
    pub fn rounds_given(&self) -> Option<&Node> {
        match self.conditional()? {
            (condition, Node::Read(Place::Global(ROUNDS))) if self.tells == Tells::Value => {
                Some(condition)
            }
            _ => None,
        }
    }

    /// Its value, whether or not its `given` holds.
    pub fn bare_value(&self) -> &Node {
        match (self.conditional(), &self.value.node) {
            (Some((_, value)), _) => value,
            (None, Node::Line(value, ..)) => value,
            (None, value) => value,
        }
    }

    /// If it has a `given`, the condition and the value.
    fn conditional(&self) -> Option<&(Node, Node)> {
        match &self.value.node {
            Node::Line(value, ..)
                if self.is_conditional()
                    && let Node::If(arms, _) = &**value =>
            {
                arms.first()
            }
            _ => None,
        }
    }
}
