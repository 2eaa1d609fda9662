//! Warns where one name hides another, so that steps do not read or change what they seem to.

use super::{Checker, frame::Binding};
use crate::{
    error::Draft,
    ir::{Name, Span},
    syntax::{Expr, Word},
};

impl Checker<'_> {
    /// Looks at a `let` just before it takes its name.
    ///
    /// Hiding a name from outside the block is harmless in itself. It misleads if the outer one is
    /// read again afterwards, or if each pass of a loop seems to build on the last.
    pub(super) fn watch_let(&mut self, name: &Word, value: &Expr) {
        let builds_on_it = value.mentions(&name.key);
        let here = self.frame.level;
        let Some(outer) = self.binding(name).cloned() else {
            if self.global(name).is_some() {
                self.hidden_globals.insert(name.key.clone(), name.clone());
                if builds_on_it && here.loops > 0 {
                    self.warn_of_let(name, None);
                }
            }
            return;
        };
        // A move's or a rule's own `let` may share a name with the event's by chance.
        let is_unrelated = outer.level.declarations < here.declarations && !builds_on_it;
        if !outer.changeable || outer.level.blocks == here.blocks || is_unrelated {
            return;
        }
        self.charge(self.lets.len() / 64);
        let is_let = self.script.is_some()
            || self
                .lets
                .iter()
                .any(|known| Some(known.span) == outer.declared);
        if builds_on_it && is_let && outer.level.loops < here.loops {
            self.warn_of_let(name, outer.declared);
        }
        if let Some(outer) = self
            .frame
            .bindings
            .iter_mut()
            .rfind(|binding| binding.local == outer.local)
        {
            outer.hidden_by = Some(name.clone());
        }
    }

    /// Looks at a use of a parameter or a `let`.
    pub(super) fn watch_local(&mut self, word: &Word, binding: &Binding) {
        if let Some(inner) = &binding.hidden_by {
            self.warn_of_let(inner, binding.declared);
        }
        let Some(declared) = binding.declared else {
            return;
        };
        let is_borrowed = binding.level.declarations < self.frame.level.declarations;
        if is_borrowed
            && !binding.stands_in
            && let Some(what) = self.hidden_by(binding)
        {
            let text = &word.text;
            let message =
                format!("here `{text}` is the parameter or `let` of that name, and not the {what}");
            let help = format!(
                "rename one of them. If it is meant to stand in for the {what}, start it from that: `default: \"{text}\"`, or `let {text} = {text}`"
            );
            self.problems.warn(
                Draft::new(word.span, message)
                    .help(help)
                    .also(declared, format!("this hides the {what}")),
            );
        }
    }

    /// Looks at a use of a `let` from the top level of a scenario.
    pub(super) fn watch_global(&mut self, word: &Word) {
        if let Some(inner) = self.hidden_globals.remove(&word.key) {
            self.warn_of_let(&inner, None);
        }
    }

    /// What the ruleset has of the same name, that could as well have been meant.
    fn hidden_by(&self, binding: &Binding) -> Option<&'static str> {
        let (name, _) = self
            .program
            .names
            .get(&binding.key)
            .filter(|_| !self.is_extra(binding))?;
        let field = match *name {
            Name::Setting(_) => return Some("setting"),
            Name::Value(at) if self.program.values[at].params.is_empty() => return Some("value"),
            Name::Field(field) if self.program.fields[field].family.is_none() => {
                &self.program.fields[field]
            }
            Name::Member(field, _) => &self.program.fields[field],
            _ => return None,
        };
        let is_alike = binding.ty.is_some_and(|ty| self.plain_type(ty) == field.ty);
        is_alike.then_some(if field.is_stat { "stat" } else { "track" })
    }

    fn warn_of_let(&mut self, inner: &Word, outer: Option<Span>) {
        let text = &inner.text;
        let help = match self.script {
            Some(_) => "a `let` ends with its block. Give this one another name, and keep a count on the sheet".into(),
            None => {
                format!("to change it, leave `let` out: `{text} = …` or `{text} += 1`. Otherwise, use another name")
            }
        };
        let message = format!(
            "this `let` makes a new `{text}`, and the one outside its block does not change"
        );
        let mut draft = Draft::new(inner.span, message).help(help);
        if let Some(outer) = outer {
            draft = draft.also(outer, "it hides this");
        }
        self.problems.warn(draft);
        // That it is never used would only be the same news again.
        self.used_locals.insert(inner.span);
    }
}
