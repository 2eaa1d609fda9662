//! Holding a value that is known before play to a range that is too.

use std::fmt::Display;

use crate::{
    error::{Checked, Draft},
    model::{Bounds, Expr, Type},
    resolve::{Resolver, scope::Scope},
    source::Span,
};

impl<S: Scope> Resolver<'_, S> {
    /// `what` names the value in the message, and `span` is blamed.
    pub(in crate::resolve) fn check_within(
        &mut self,
        value: &Expr,
        bounds: Bounds,
        what: impl Display,
        span: Span,
    ) -> Checked<()> {
        let Some(known) = value.known.filter(|known| !bounds.holds(*known)) else {
            return Ok(());
        };
        let allowed = self.bounds_in_words(bounds, value.ty);
        let found = self.show(value.ty, known);
        let help = if known < 0 && bounds.min == Some(0) {
            "numbers are 0 or more, unless the ruleset gives a lower `min` or `min: Unlimited`"
                .into()
        } else {
            format!("give a value that is {allowed}")
        };
        let draft = Draft::new(span, format!("{what} must be {allowed}, and is {found}"));
        self.fail(draft.label("out of range").help(help))
    }

    fn bounds_in_words(&self, bounds: Bounds, ty: Type) -> String {
        let min = bounds.min.map(|min| self.show(ty, min));
        let max = bounds.max.map(|max| self.show(ty, max));
        match (min, max) {
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("{min} or more"),
            (None, Some(max)) => format!("{max} or less"),
            (None, None) => "anything".into(),
        }
    }
}
