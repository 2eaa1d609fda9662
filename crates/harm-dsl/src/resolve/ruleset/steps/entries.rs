//! `add` and `remove`.

use crate::{
    error::{Checked, Draft},
    model::{Definition, Role, StepKind, ThingsKind, Type},
    resolve::{expr::Callee, ruleset::RulesetResolver},
    source::Span,
    syntax,
};

impl RulesetResolver<'_, '_> {
    pub(super) fn add(&mut self, call: &syntax::Call) -> Checked<StepKind> {
        let list = self.list_named(&call.name, Role::Uses)?;

        // An entry needs its name, and on a ladder its level. Any other field starts empty.
        let mut params = self.model().lists[list].cells.raw.clone();
        let specs = &self.scope.written.lists[list].cells;
        for (param, spec) in params.iter_mut().zip(specs).skip(1) {
            param.optional = spec.is_some();
        }

        let named: Vec<_> = call.named.iter().collect();
        let arguments = self.arguments(&Callee::new(&call.name, &params), &call.bare, &named)?;
        self.require(Definition::Entries(list), call.name.span)?;
        Ok(StepKind::Add {
            list,
            arguments,
            name: call.name.span,
        })
    }

    pub(super) fn remove(&mut self, entries: &syntax::Expr) -> Checked<StepKind> {
        if let Some(written) = entries.each() {
            let things = self.things(&written.source)?;
            let ThingsKind::Entries(_, list) = things.kind else {
                return self.fail(not_entries(entries.span));
            };
            let (each, ()) = self.each(&written, things, |_, _| Ok(()))?;
            return Ok(StepKind::RemoveEach {
                list,
                each: Box::new(each),
                written: entries.span,
            });
        }

        let entry = self.expr(entries, None)?;
        match entry.ty {
            Type::Entry(list, _) => Ok(StepKind::Remove {
                list,
                entry: Box::new(entry),
                written: entries.span,
            }),
            _ => self.fail(not_entries(entries.span)),
        }
    }
}

fn not_entries(span: Span) -> Draft {
    let help = "write `remove wound`, `remove wounds[name]` or `remove wound in wounds where …`. \
                For a track, use `clear`";
    Draft::new(span, "only a list's entries can be removed").help(help)
}
