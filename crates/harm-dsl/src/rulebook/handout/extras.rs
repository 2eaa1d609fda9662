//! Extra parameters, whose names a house rule may have uses of its own for.
//!
//! In its own file an extra's name means the parameter, or where there is none to be had, its
//! default. So in the teller's scope it is kept apart from every other name.

use super::{Teller, scope::Binding};
use crate::{
    model::{Meaning, Type},
    ron::ExtraDefault,
    syntax::{Expr, Word},
    text::fold,
};

/// No designer's name has a space in it.
fn apart(name: &str) -> String {
    format!("extra {name}")
}

impl Teller<'_> {
    /// How the local of this name is told.
    pub(super) fn binding(&self, local: &Word) -> Option<&Binding> {
        let is_extra = matches!(
            self.book.mentions.get(&local.span),
            Some(Meaning::Local(id)) if self.book.model.index.locals[*id].is_extra()
        );
        if is_extra {
            self.scope.binding(&apart(&local.key))
        } else {
            self.scope.binding(&local.key)
        }
    }

    /// Brings a parameter into scope, by the word that declares it.
    pub(super) fn bring_in(&mut self, parameter: &Word) {
        let mut extras = self.book.model.declarations.extras.iter();
        if extras.any(|extra| extra.name.span == parameter.span) {
            let wishes = [parameter.text.clone()];
            self.scope.call(&apart(&parameter.text), &wishes);
        } else {
            self.scope.call(&parameter.text, &[]);
        }
    }

    /// Puts its default in place of each extra that an event goes without.
    pub(super) fn do_without_extras(&mut self, event: &str) {
        let model = self.book.model;
        let Some(action) = model.action(&fold(event)) else {
            return;
        };
        let action = &model.actions[action];
        for param in action
            .withdrawn
            .iter()
            .map(|position| &action.params[*position])
        {
            if let Some(default) = self.default_of_extra(&param.key) {
                let binding = Binding::StandsFor(default, self.scope.now);
                self.scope.bind(&apart(&param.key), binding);
            }
        }
    }

    /// The default of the extra that a name is, where the model found no other meaning for it.
    pub(super) fn missing_extra(&self, name: &Word) -> Option<Expr> {
        let has_a_meaning = self.book.mentions.contains_key(&name.span)
            || self.book.model.symbols.contains_key(&name.key);
        self.default_of_extra(&name.key).filter(|_| !has_a_meaning)
    }

    fn default_of_extra(&self, key: &str) -> Option<Expr> {
        let mut extras = self.book.model.declarations.extras.iter();
        match extras.find(|extra| extra.name.key == key)?.default {
            ExtraDefault::Number(number) => self.constant(Type::Number, number),
            ExtraDefault::Flag(flag) => self.constant(Type::Flag, flag.into()),
        }
    }
}
