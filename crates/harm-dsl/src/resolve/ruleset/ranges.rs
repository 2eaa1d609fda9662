//! The `min`, `max` and `default` of settings, stats, tracks, parameters and fields of entries.

use super::{RulesetResolver, written::Spec};
use crate::{
    declare::Formula,
    error::{Checked, Draft},
    model::{Allowed, Bounds, Expr, Floor, Range},
};

impl<'d> RulesetResolver<'_, 'd> {
    /// A default and a range, which must hold it.
    pub(super) fn allowed(&mut self, spec: Spec<'d>, floor: Floor) -> Checked<Allowed> {
        let default = self.formula_if_any(spec.default, spec.ty)?;
        let range = self.range(spec, floor)?;
        self.check_default(spec, default.as_ref(), range.bounds())?;
        Ok(Allowed { default, range })
    }

    pub(super) fn range(&mut self, spec: Spec<'d>, floor: Floor) -> Checked<Range> {
        let min = self.lower_end(spec, floor);
        let max = self.end(spec, spec.max);
        let range = Range {
            min: min?,
            max: max?,
        };
        self.check_not_empty(spec, range.bounds())?;
        Ok(range)
    }

    pub(super) fn lower_end(&mut self, spec: Spec<'d>, floor: Floor) -> Checked<Option<Expr>> {
        if spec.min.is_none() && spec.ty.is_counted() && floor == Floor::Zero {
            return Ok(Some(Expr::literal(0, spec.ty, spec.head)));
        }
        self.end(spec, spec.min)
    }

    /// One end as it is written, unless it is left out or `Unlimited`.
    pub(super) fn end(
        &mut self,
        spec: Spec<'d>,
        written: Option<&'d Formula>,
    ) -> Checked<Option<Expr>> {
        let Some(end) = written.filter(|end| !end.is_unlimited()) else {
            return Ok(None);
        };
        if !spec.ty.is_counted() {
            let message = "only a number or a length of time has a range";
            return self.fail(Draft::new(end.head(), message).help("take this out"));
        }
        self.formula(end, spec.ty).map(Some)
    }

    pub(super) fn check_not_empty(&mut self, spec: Spec<'d>, bounds: Bounds) -> Checked<()> {
        let Some((min, max)) = bounds.min.zip(bounds.max).filter(|(min, max)| min > max) else {
            return Ok(());
        };
        let message = format!(
            "this range is empty: it runs from {} to {}",
            self.show(spec.ty, min),
            self.show(spec.ty, max)
        );
        let span = spec.max.map_or(spec.head, Formula::head);
        let help = "`min` is 0 unless it is given, and `max` must not be below it";
        self.fail(Draft::new(span, message).help(help))
    }

    /// `value` is what the spec's default has been resolved to.
    pub(super) fn check_default(
        &mut self,
        spec: Spec<'d>,
        value: Option<&Expr>,
        bounds: Bounds,
    ) -> Checked<()> {
        let Some((written, value)) = spec.default.zip(value) else {
            return Ok(());
        };
        let what = "the value that it starts with";
        self.check_within(value, bounds, what, written.span())
    }
}
