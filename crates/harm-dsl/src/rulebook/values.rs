//! Says what a short value means, in place of its name.
//!
//! `is_fresh(wound)` is a programmer's way to speak. Its formula, with the arguments put in, is
//! a test that a reader can apply. That is done only where it must mean the same: no argument is
//! left to chance, and no name in the formula can be taken for one in an argument.

use super::{
    Book,
    trees::{as_call, change_all, divides, holds_any, size},
};
use crate::{
    builtins::Kind,
    declare::Value,
    model::Name,
    syntax::{Expr, Form, Word},
    text::fold,
};

/// The size of the largest formula that is said in place of its name.
const LONGEST_SPELT_OUT: usize = 12;

/// Whether a formula can stand in the middle of a sentence, in place of its name.
pub(super) fn is_short(formula: &Expr) -> bool {
    size(formula) <= LONGEST_SPELT_OUT && !matches!(formula.form, Form::If { .. })
}

impl Book<'_> {
    /// What a call of a value comes to, if that is short.
    pub(super) fn spelt_out(&self, call: &Expr) -> Option<Expr> {
        let formula = self.formula_of_call(call)?;
        is_short(&formula).then_some(formula)
    }

    /// The formula of the value that is called, with the arguments in place of its parameters.
    pub(super) fn formula_of_call(&self, call: &Expr) -> Option<Expr> {
        let Form::Call(name, arguments) = &call.form else {
            return None;
        };
        let value = self.declared_value(name)?;
        let takes = value.takes();
        let are_all_given = takes.len() == arguments.len()
            && takes
                .iter()
                .all(|own| !own.value.optional && !own.value.takes_several());
        if !are_all_given {
            return None;
        }

        let mut formula = value.formula().parsed(&self.model.limits).ok()?.clone();
        let parameters: Vec<String> = takes.iter().map(|own| fold(own.name())).collect();
        let is_in_use = |key: &str| {
            parameters.iter().any(|own| own == key) || arguments.iter().any(|own| own.mentions(key))
        };
        let calls_a_value = |part: &Expr| {
            as_call(part).is_some_and(|(name, _)| self.declared_value(name).is_some())
        };
        let hides_a_name =
            |part: &Expr| item_named_by(part).is_some_and(|item| is_in_use(&item.key));
        // Calls within calls could double the words at each level.
        if arguments
            .iter()
            .chain([&formula])
            .any(|own| holds_any(own, &calls_a_value))
            || holds_any(&formula, &hides_a_name)
            || self.is_chancy(call)
            || divides(call)
            || divides(&formula)
        {
            return None;
        }

        change_all(&mut formula, &mut |part| {
            let local = part.name().filter(|name| self.locals.contains(&name.span));
            let position =
                local.and_then(|name| parameters.iter().position(|own| *own == name.key));
            if let Some(position) = position {
                *part = arguments[position].clone();
            }
        });
        Some(formula)
    }

    fn declared_value(&self, name: &Word) -> Option<&Value> {
        let Name::Value(id) = self.model.name(&name.key)? else {
            return None;
        };
        Some(&self.ruleset.values.get(id.position())?.value)
    }

    /// Whether working it out might roll dice or change something, so that it must be done just once.
    pub(super) fn is_chancy(&self, expr: &Expr) -> bool {
        self.has_effects(expr)
            || holds_any(expr, &|part| match &part.form {
                Form::Roll(..) | Form::Dice(_) => true,
                Form::Call(..) => {
                    matches!(self.kind_of_call(part), Some(Kind::Pick | Kind::Dice(_)))
                }
                Form::Name(name) => name.key == "random",
                Form::Member(_, member) => member
                    .name()
                    .is_some_and(|name| self.rolled_columns.contains(&name.key)),
                // A table can give one value, and a row's column can be picked by an option.
                Form::Index(owner, _) => match self.meaning_on_any_sheet(owner) {
                    Some(Name::Table(set)) => {
                        let mut columns = self.model.tables[set].columns.iter();
                        columns.any(|column| column.is_rolled)
                    }
                    Some(_) => false,
                    None => !self.rolled_columns.is_empty(),
                },
                _ => false,
            })
    }

    /// Whether working it out might change something.
    pub(super) fn has_effects(&self, expr: &Expr) -> bool {
        holds_any(expr, &|part| {
            as_call(part).is_some_and(|(name, _)| self.procedure_called(name).is_some())
                || matches!(self.kind_of_call(part), Some(Kind::AfterArmour))
        })
    }
}

/// The `x` of `x in things where …`, or of what may be `count(x in things)`.
fn item_named_by(expr: &Expr) -> Option<&Word> {
    match &expr.form {
        Form::Each(each) => Some(&each.name),
        _ => match &as_call(expr)?.1.first()?.form {
            Form::In(item, _) => item.name(),
            _ => None,
        },
    }
}
