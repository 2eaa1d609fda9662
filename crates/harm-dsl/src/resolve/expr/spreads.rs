//! Reading a parameter that takes several values.

use crate::{
    error::{Checked, Draft, Reported},
    model::{Expr, ExprKind, LocalId, PartRef, Parts, Type},
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Word},
};

impl<S: Scope> Resolver<'_, S> {
    /// The parameter that `expr` names, if it takes several values. It is noted as used.
    pub(super) fn spread_named(&mut self, expr: &syntax::Expr) -> Option<LocalId> {
        let word = expr.name()?;
        self.find_local(word)
            .filter(|local| self.index.spreads.contains_key(local))?;
        self.use_local(word)
    }

    /// The type of each part.
    pub(super) fn type_of_parts(&self, whole: LocalId) -> Checked<Type> {
        self.local(self.index.spreads[&whole].locals[0])
            .ty
            .ok_or(Reported)
    }

    /// The type of each thing that going through it gives.
    pub(super) fn type_of_items(&self, whole: LocalId) -> Checked<Type> {
        match self.index.spreads[&whole].over {
            Parts::Options(set) => Ok(Type::Option(set)),
            Parts::Places(_) => self.type_of_parts(whole),
        }
    }

    pub(super) fn part_named(&mut self, whole: LocalId, index: &syntax::Expr) -> Checked<PartRef> {
        let index = match self.index.spreads[&whole].over {
            Parts::Options(set) => self.expect(index, Type::Option(set))?,
            Parts::Places(most) => {
                let place = self.expect(index, Type::Number)?;
                if place
                    .known
                    .is_some_and(|place| !(1..=most as i64).contains(&place))
                {
                    let message = format!("the places in this list run from 1 to {most}");
                    return self.fail(Draft::new(index.span, message).help("give one of those"));
                }
                place
            }
        };
        Ok(PartRef { whole, index })
    }

    pub(super) fn read_part(&self, part: PartRef, span: Span) -> Checked<Expr> {
        let ty = self.type_of_parts(part.whole)?;
        Ok(Expr::new(ExprKind::Part(Box::new(part)), ty, span))
    }

    /// An error, if `word` names such a parameter where one value is needed.
    pub(super) fn check_is_one_value(&mut self, local: LocalId, word: &Word) -> Checked<()> {
        if !self.index.spreads.contains_key(&local) {
            return Ok(());
        }
        let text = &word.text;
        let help = format!(
            "pick one with `{text}[…]`, or go through them, as in `count({text})` or `for one in {text}`"
        );
        self.fail(
            Draft::new(word.span, format!("`{text}` holds several values, not one")).help(help),
        )
    }
}
