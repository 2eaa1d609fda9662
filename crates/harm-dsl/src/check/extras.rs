//! Extra parameters, whose names a house rule may have a use of its own for.
//!
//! In the file that declares one, its name means that parameter, or its default where there is no
//! such parameter. In any other file, the name means the parameter only if it means nothing else.

use super::{Checker, frame::Binding};
use crate::{ron::ExtraParameter, syntax::Word};

impl<'a> Checker<'a> {
    /// The parameter, `let` or other local that `word` means.
    pub(super) fn binding(&self, word: &Word) -> Option<&Binding> {
        let mut named = self
            .frame
            .bindings
            .iter()
            .rev()
            .filter(|binding| binding.key == word.key);
        if self.own_extra(word).is_some() {
            return named.find(|binding| {
                binding
                    .declared
                    .is_some_and(|declared| declared.source == word.span.source)
            });
        }
        let is_taken = || {
            self.program.names.contains_key(&word.key)
                || self.program.symbols.contains_key(&word.key)
        };
        named.find(|binding| !(self.is_extra(binding) && is_taken()))
    }

    /// The extra parameter of this name in the file where `word` is written.
    pub(super) fn own_extra(&self, word: &Word) -> Option<&'a ExtraParameter> {
        self.charge(self.declared.extras.len() / 32);
        let is_own = |name: &Word| name.key == word.key && name.span.source == word.span.source;
        self.declared
            .extras
            .iter()
            .find(|extra| is_own(&extra.name))
    }

    pub(super) fn is_extra(&self, binding: &Binding) -> bool {
        self.declared
            .extras
            .iter()
            .any(|extra| Some(extra.name.span) == binding.declared)
    }

    /// Whether an event goes without this parameter: it is an extra whose name a roll or a choice has,
    /// or one that nothing reads any more. Every event's steps must have been checked.
    pub(super) fn is_withdrawn(&self, parameter: &Word) -> bool {
        self.own_extra(parameter)
            .is_some_and(|extra| extra.name.span == parameter.span)
            && (self.program.question(&parameter.key).is_some()
                || !self.used_locals.contains(&parameter.span))
    }
}
