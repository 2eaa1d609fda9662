//! `expect` lines, taken apart so that a failure can show the values that were compared.

use super::ScenarioResolver;
use crate::{
    error::{Checked, all},
    model::{Check, Expectation, Expr, LineKind, Operand, Type},
    syntax::{self, Form},
};

impl ScenarioResolver<'_, '_> {
    pub(super) fn expectation(&mut self, condition: &syntax::Expr) -> Checked<LineKind> {
        Ok(LineKind::Expect(Box::new(Expectation {
            check: self.check(condition)?,
            words: self.written(condition.span),
            span: condition.span,
        })))
    }

    fn check(&mut self, condition: &syntax::Expr) -> Checked<Check> {
        match &condition.form {
            Form::Compare(op, left, right) => {
                let comparison = self.comparison(*op, left, right)?;
                let left = Box::new(self.operand(comparison.left, left));
                let right = Box::new(self.operand(comparison.right, right));
                Ok(Check::Compare {
                    left,
                    op: *op,
                    right,
                })
            }
            Form::And(parts) => all(parts.iter().map(|part| self.check(part))).map(Check::All),
            Form::Or(parts) => all(parts.iter().map(|part| self.check(part))).map(Check::Any),
            Form::Not(inner) => Ok(Check::Not(Box::new(self.check(inner)?))),
            _ => {
                let value = self.expect(condition, Type::Flag)?;
                Ok(Check::Holds(self.operand(value, condition)))
            }
        }
    }

    fn operand(&self, value: Expr, written: &syntax::Expr) -> Operand {
        let can_be_shown = !matches!(value.ty, Type::Entry(..));
        let is_shown = can_be_shown && !self.speaks_for_itself(&value, written);
        Operand {
            value,
            shown_as: is_shown.then(|| self.written(written.span)),
        }
    }

    /// Whether a reader can tell its value from its words, as with `3` or an option's name.
    fn speaks_for_itself(&self, value: &Expr, written: &syntax::Expr) -> bool {
        value.known.is_some()
            && match &written.form {
                Form::Math(..) | Form::Call(..) => false,
                Form::Name(name) => {
                    matches!(value.ty, Type::Option(_)) || self.model().name(&name.key).is_none()
                }
                _ => true,
            }
    }
}
