//! Trace ops, which are written only where the code's purpose needs them.

use std::sync::Arc;

use harm_dsl::ir::{Node, Point, Span};

use super::{compiler::Compiler, purpose::Purpose};
use crate::machine::{
    code::{Says, TraceAt, add_entry},
    op::{Op, Reg},
};

impl<'a> Compiler<'a> {
    /// A trace node. Its values are not even worked out unless they will be told.
    pub fn trace_point(&mut self, point: &Arc<Point>, span: Span, values: &'a [Node]) {
        self.review_change(point);
        let values = match (self.purpose, &**point) {
            (Purpose::Explain, _) => self.value_regs(values),
            // Its value says which part is reached.
            (Purpose::Cover, Point::Reached(_)) => self.value_regs(values),
            (Purpose::Cover, _) if point.part().is_some() => vec![],
            _ => return,
        };
        self.emit_trace(Says::Point(point.clone()), span, values);
    }

    /// Tells of something, if the code is to explain itself.
    pub fn explain(&mut self, says: Says, span: Span, values: Vec<Reg>) {
        if self.purpose == Purpose::Explain {
            self.emit_trace(says, span, values);
        }
    }

    pub fn emit_trace(&mut self, says: Says, span: Span, values: Vec<Reg>) {
        let trace = add_entry(&mut self.code.traces, TraceAt { says, values });
        self.emit_at(span, Op::Trace { trace });
    }
}
