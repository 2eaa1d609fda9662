//! What a solver is told about timers, and above all the most time that can pass in each line.

use harm_dsl::ir::{ListRef, Span, TimeHint, Timer};

use super::{compiler::Compiler, facts::Operand, purpose::Purpose};
use crate::machine::{
    code::Says,
    op::{Landmark, Op},
    shortcuts::Shortcut,
};

/// How often the code in hand may be run for each time that a line's time is noted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Times {
    /// It is in no loop but one whose passes the driver counts.
    Once,
    AtMost(i64),
    Any,
}

impl Times {
    fn count(self) -> Option<i64> {
        match self {
            Self::Once => Some(1),
            Self::AtMost(count) => Some(count),
            Self::Any => None,
        }
    }

    /// For the body of a loop with this count, if that is known.
    pub fn within(self, count: Option<i64>) -> Self {
        let product = self
            .count()
            .zip(count)
            .and_then(|(outer, own)| outer.checked_mul(own.max(0)));
        product.map_or(Self::Any, Self::AtMost)
    }
}

impl<'a> Compiler<'a> {
    pub fn note_time(&mut self, hint: &'a TimeHint) {
        if !self.purpose.is_marked() {
            return;
        }
        match hint {
            TimeHint::TimeIsRead(window) => _ = self.code.windows_read.insert(*window),
            TimeHint::EntryIsDue(window) => {
                if let Timer::Column { list, column } = self.program.windows[*window].timer
                    && self.purpose == (Purpose::Solve { counted: true })
                    && self.shortcuts.takes(Shortcut::SortedRows)
                {
                    let list = self.list(ListRef::Sheet(list));
                    self.emit_trace(Says::Due { list, column }, self.site.span, vec![]);
                }
            }
            TimeHint::Passes(clock, length) => {
                let length = self.value(length);
                let most = match self.known(length) {
                    Operand::Const(length) => self
                        .times
                        .count()
                        .and_then(|times| length.checked_mul(times)),
                    Operand::Reg(_) => None,
                };
                self.time_in_line.add_on(*clock, most);
            }
        }
    }

    /// The time that passes in a loop is left for the end of the line that holds the whole loop.
    pub fn end_line(&mut self, span: Span) {
        if !self.purpose.is_marked() {
            return;
        }
        if self.times == Times::Once && !self.time_in_line.is_none() {
            let time = std::mem::take(&mut self.time_in_line);
            self.code
                .time_in_lines
                .entry(span)
                .or_default()
                .make_at_least(&time);
        }
        self.emit_at(span, Op::Landmark(Landmark::LineEnd));
    }
}
