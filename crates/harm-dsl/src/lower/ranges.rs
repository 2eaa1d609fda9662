//! Holding a value within a range, or stopping play if it lies outside.

use super::{Lowerer, message::Message};
use crate::{
    ir::{BinOp, Node},
    model::{self, Type},
    source::Span,
};

/// An end that is `None` is open.
pub(super) struct Range {
    pub min: Option<Node>,
    pub max: Option<Node>,
}

impl Range {
    pub fn between(min: impl Into<Node>, max: impl Into<Node>) -> Self {
        Self {
            min: Some(min.into()),
            max: Some(max.into()),
        }
    }

    /// `value`, held within the range. If the ends have crossed, the lower one wins.
    pub fn clamp(&self, value: impl Into<Node>) -> Node {
        let mut value = value.into();
        if let Some(max) = &self.max {
            value = value.with(BinOp::Min, max.clone());
        }
        if let Some(min) = &self.min {
            value = value.with(BinOp::Max, min.clone());
        }
        value
    }

    /// Stops play if `value`, which is cheap to read, is out of range.
    pub fn check(&self, value: Node, ty: Type, name: &str, span: Span) -> Node {
        let must_be = || Message::new(format!("`{name}` must be "));
        let message = match (self.min.clone(), self.max.clone()) {
            (Some(min), Some(max)) => must_be().value(min, ty).text(" to ").value(max, ty),
            (Some(min), None) => must_be().value(min, ty).text(" or more"),
            (None, Some(max)) => must_be().value(max, ty).text(" or less"),
            (None, None) => return Node::NOTHING,
        };

        let mut is_outside = vec![];
        if let Some(min) = &self.min {
            is_outside.push(value.clone().with(BinOp::Lt, min.clone()));
        }
        if let Some(max) = &self.max {
            is_outside.push(value.clone().with(BinOp::Gt, max.clone()));
        }
        let message = message.text(", and is ").value(value, ty);
        let help = "`min(…)` and `max(…)` can hold a value within its range";
        Node::Any(is_outside).then(message.fault(span, help))
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn range(&mut self, range: &'a model::Range) -> Range {
        Range {
            min: range.min.as_ref().map(|min| self.expr(min)),
            max: range.max.as_ref().map(|max| self.expr(max)),
        }
    }
}
