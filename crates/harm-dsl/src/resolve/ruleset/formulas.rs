//! Fields that hold one expression.

use super::RulesetResolver;
use crate::{
    declare::{Code, Formula, Syntax},
    error::Checked,
    model::{Expr, Type},
    resolve::frame::Mode,
    syntax,
    text::reflow,
};

/// The steps that each byte of code costs, at each place where it is resolved.
const COST_OF_A_BYTE: usize = 2;

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn parsed<T: Syntax>(&mut self, code: &'d Code<T>) -> Checked<&'d T> {
        self.budget.charge(COST_OF_A_BYTE * code.text.text.len());
        code.parsed(&self.scope.model.limits).report(self.problems)
    }

    pub(super) fn syntax_of(&mut self, formula: &'d Formula) -> Checked<&'d syntax::Expr> {
        let length = formula.words().map_or(0, |words| words.text.len());
        self.budget.charge(COST_OF_A_BYTE * length);
        let parsed = formula.parsed(&self.scope.model.limits);
        parsed.report(self.problems)
    }

    /// Where text is wanted, what stands in quotes is just that text.
    pub(super) fn formula(&mut self, formula: &'d Formula, wanted: Type) -> Checked<Expr> {
        if wanted == Type::Text
            && let Some(words) = formula.quoted()
        {
            self.index.prose.push(words.span);
            return self.text(&reflow(&words.text), formula.span());
        }
        let expr = self.syntax_of(formula)?;
        self.expect(expr, wanted)
    }

    pub(super) fn formula_if_any(
        &mut self,
        formula: Option<&'d Formula>,
        wanted: Type,
    ) -> Checked<Option<Expr>> {
        formula
            .map(|formula| self.formula(formula, wanted))
            .transpose()
    }

    /// A formula of any type, as a value that can be kept and shown.
    pub(super) fn plain_formula(&mut self, formula: &'d Formula) -> Checked<Expr> {
        let expr = self.syntax_of(formula)?;
        self.plain_value(expr)
    }

    /// A condition that may do no more than `mode` allows.
    pub(super) fn condition(
        &mut self,
        mode: Mode,
        formula: Option<&'d Formula>,
    ) -> Checked<Option<Expr>> {
        self.in_mode(mode, |this| this.formula_if_any(formula, Type::Flag))
    }

    /// A number that only reads the sheet, even among steps.
    pub(super) fn passive_number(&mut self, formula: Option<&'d Formula>) -> Checked<Option<Expr>> {
        self.in_mode(Mode::Reads, |this| {
            this.formula_if_any(formula, Type::Number)
        })
    }
}
