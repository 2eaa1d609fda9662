//! The least and the most that a total can come to, by interval arithmetic.
//!
//! These are for warning of a total that has no result, so an end is left unknown unless the
//! dice and the declared ranges can really take it there.

use super::super::{Checker, Job, declare::Range, frame::Binding};
use crate::ir::{BinOp, Node, Place, Reading, Type};

/// An end is `None` if it is not known, and the smallest or largest number if it is known to be open.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::check) struct Ends {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

impl Ends {
    pub fn between(least: i64, most: i64) -> Self {
        Self {
            least: Some(least),
            most: Some(most),
        }
    }

    /// Those of `self op other`.
    pub fn with(self, op: BinOp, other: Ends) -> Ends {
        let apply = |a: Option<i64>, b: Option<i64>| at_an_end(op, a?, b?);
        let is_positive = |ends: Ends| ends.least.is_some_and(|least| least > 0);
        let is_natural = |ends: Ends| ends.least.is_some_and(|least| least >= 0);
        let is_fixed = |ends: Ends| ends.least == ends.most && is_positive(ends);
        let alike = Ends {
            least: apply(self.least, other.least),
            most: apply(self.most, other.most),
        };
        let crossed = Ends {
            least: apply(self.least, other.most),
            most: apply(self.most, other.least),
        };
        match op {
            BinOp::Add | BinOp::Min | BinOp::Max => alike,
            BinOp::Sub => crossed,
            BinOp::Mul
                if is_fixed(self) || is_fixed(other) || is_natural(self) && is_natural(other) =>
            {
                alike
            }
            BinOp::Div | BinOp::DivUp if is_fixed(other) => alike,
            _ => Ends::default(),
        }
    }

    /// Those of a declared range. An end that is left out is open.
    pub fn of_range(range: &Range) -> Self {
        let end = |end: &Option<Node>, open| end.as_ref().map_or(Some(open), Node::constant);
        Self {
            least: end(&range.min, i64::MIN),
            most: end(&range.max, i64::MAX),
        }
    }
}

/// `a op b`, where an open end stays open.
fn at_an_end(op: BinOp, a: i64, b: i64) -> Option<i64> {
    let is_open = |end| end == i64::MIN || end == i64::MAX;
    match op {
        BinOp::Min | BinOp::Max => op.apply(a, b),
        BinOp::Mul if a == 0 || b == 0 => Some(0),
        _ if is_open(a) => Some(a),
        BinOp::Sub if is_open(b) => Some(!b),
        _ if is_open(b) => Some(b),
        _ => op.apply(a, b),
    }
}

/// A value larger than this, with all that it uses written out, is not looked into.
const PLAIN_VALUE: usize = 100;

impl Checker<'_> {
    pub(super) fn ends_of(&self, node: &Node) -> Ends {
        self.ends_among(node, &self.frame.bindings)
    }

    fn ends_among(&self, node: &Node, names: &[Binding]) -> Ends {
        match node {
            Node::Const(value) => Ends::between(*value, *value),
            Node::Math(first, terms) => {
                let mut ends = self.ends_among(first, names);
                for (op, term, _) in terms {
                    ends = ends.with(*op, self.ends_among(term, names));
                }
                ends
            }
            Node::Roll {
                roll, count, sides, ..
            } if roll.reading == Reading::Sum => {
                let die = match &roll.faces {
                    Some(faces) => Ends {
                        least: faces.iter().min().copied(),
                        most: faces.iter().max().copied(),
                    },
                    None if roll.explodes => Ends::between(1, i64::MAX),
                    None => Ends {
                        least: Some(1),
                        most: sides.constant(),
                    },
                };
                count.constant().map_or(Ends::default(), |count| {
                    die.with(BinOp::Mul, Ends::between(count, count))
                })
            }
            // An arm's condition may hold what it reads to less than its range, so only plain numbers count.
            Node::If(arms, otherwise) => {
                let values = arms.iter().map(|(_, value)| value).chain([&**otherwise]);
                let values: Vec<i64> = values
                    .map(Node::constant)
                    .collect::<Option<_>>()
                    .unwrap_or_default();
                Ends {
                    least: values.iter().min().copied(),
                    most: values.iter().max().copied(),
                }
            }
            Node::Lookup(_, values) => Ends {
                least: values.iter().min().copied(),
                most: values.iter().max().copied(),
            },
            Node::Call(routine, _)
                if self.program.routines[*routine].summary.size <= PLAIN_VALUE =>
            {
                self.ends_among(&self.program.routines[*routine].body, &[])
            }
            Node::Read(Place::Local(local)) => {
                let binding = names.iter().find(|binding| binding.local == *local);
                binding.map_or(Ends::default(), |binding| binding.ends)
            }
            Node::Read(Place::Slot(slot) | Place::Member { first: slot, .. }) => {
                let field = self
                    .program
                    .fields
                    .iter()
                    .rposition(|field| field.first <= *slot);
                field.map_or(Ends::default(), |field| self.ends_of_field(field))
            }
            _ => Ends::default(),
        }
    }

    /// A field's range is known once its starting value has been checked.
    fn ends_of_field(&self, at: usize) -> Ends {
        let field = &self.program.fields[at];
        if field.ty != Type::Number || !self.program.jobs.contains_key(&Job::Start(at)) {
            return Ends::default();
        }
        let end = |end: Option<usize>, open| {
            end.map_or(Some(open), |end| self.program.routines[end].body.constant())
        };
        Ends {
            least: end(field.min, i64::MIN),
            most: end(field.max, i64::MAX),
        }
    }
}
