//! `add` and `remove`.

use crate::{
    error::{Checked, Draft},
    model::{Definition, ListId, LocalId, Presence, Role, Sheet, StepKind, ThingsKind, Type},
    resolve::{expr::Callee, ruleset::RulesetResolver},
    source::Span,
    syntax::{self, Word},
};

impl RulesetResolver<'_, '_> {
    /// `name` is what a `let` calls the new entry.
    pub(super) fn add(&mut self, call: &syntax::Call, name: Option<&Word>) -> Checked<StepKind> {
        let list = self.list_named(&call.name, Role::Uses);
        let owner = self.owner_of_call(call)?;
        let sheet = list.and_then(|list| self.sheet_of_list(list, owner, call.name.span));
        let arguments = list.and_then(|list| {
            let named: Vec<_> = call.named.iter().collect();
            let params = self.model().lists[list].params_of_an_entry();
            let arguments =
                self.arguments(&Callee::new(&call.name, &params), &call.bare, &named)?;
            self.require(Definition::Entries(list), call.name.span)?;
            Ok(arguments)
        });
        let entry =
            name.map(|name| self.name_new_entry(name, list.ok(), sheet.unwrap_or(Sheet::InHand)));
        Ok(StepKind::Add {
            sheet: sheet?,
            list: list?,
            arguments: arguments?,
            name: call.name.span,
            entry,
        })
    }

    fn name_new_entry(&mut self, name: &Word, list: Option<ListId>, sheet: Sheet) -> LocalId {
        let ty = list.map(|list| Type::Entry(list, sheet));
        let local = self.declare_let(name, None, ty);
        if list.is_some_and(|list| self.model().lists[list].is_a_ladder()) {
            self.index.locals[local].presence = Presence::IfAdded;
        }
        local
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
