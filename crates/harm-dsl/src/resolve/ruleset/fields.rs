//! The ranges and starting values of stats and tracks, and which characters have them.

use super::RulesetResolver;
use crate::{
    declare::Formula,
    error::{Checked, Draft, all},
    model::{Definition, Expr, ExprKind, FieldId, Floor, Share, Type},
};

impl RulesetResolver<'_, '_> {
    /// Lets a family's own expressions call the member in hand `this`.
    pub(super) fn name_this(&mut self, field: FieldId) {
        let this = self.model().fields[field].this;
        self.frame.visible.extend(this);
    }

    pub(super) fn define_min(&mut self, field: FieldId) -> Checked<()> {
        self.name_this(field);
        let spec = self.scope.written.fields[field].spec;
        let min = self.lower_end(spec, Floor::Zero)?;
        self.check_reads_no_timer(&min)?;
        self.note_reads(&min);
        self.edit().fields[field].range.min = min;
        Ok(())
    }

    pub(super) fn define_max(&mut self, field: FieldId) -> Checked<()> {
        let written = self.scope.written.fields[field];
        let total = self.formula_if_any(written.declared.max_total(), Type::Number)?;
        self.name_this(field);
        let own = self.end(written.spec, written.spec.max)?;
        let max = match total {
            Some(total) => {
                let span = total.span;
                let share = Box::new(Share { field, total, own });
                Some(Expr::new(ExprKind::Share(share), Type::Number, span))
            }
            None => own,
        };
        self.check_reads_no_timer(&max)?;
        self.note_reads(&max);
        self.edit().fields[field].range.max = max;
        Ok(())
    }

    pub(super) fn define_presence(&mut self, field: FieldId) -> Checked<()> {
        if let Some(listing) = self.model().presence_follows(field) {
            let theirs = Definition::Presence(listing);
            self.require(theirs, self.model().fields[field].head)?;
            let reads = self.model().reads.get(&theirs).cloned();
            self.add_reads(&reads.unwrap_or_default());
        }

        self.name_this(field);
        let written = &self.scope.written.fields[field].declared.only_if;
        let only_if = self.formula_if_any(written.as_ref(), Type::Flag)?;
        self.check_reads_no_timer(&only_if)?;
        self.note_reads(&only_if);
        self.edit().fields[field].only_if = only_if;
        Ok(())
    }

    pub(super) fn define_start(&mut self, field: FieldId) -> Checked<()> {
        let spec = self.scope.written.fields[field].spec;
        let ends = [Definition::Min(field), Definition::Max(field)];
        all(ends.map(|end| self.require(end, spec.head)))?;

        self.name_this(field);
        let start = self.formula_if_any(spec.default, spec.ty)?;
        let bounds = self.model().fields[field].range.bounds();
        self.check_not_empty(spec, bounds)?;

        // A range that comes from settings can be narrowed without touching where the track starts.
        let is_plain = |end: Option<&Formula>| end.is_none_or(|end| end.number().is_some());
        if is_plain(spec.min) && is_plain(spec.max) {
            self.check_default(spec, start.as_ref(), bounds)?;
        }

        // The starting value is held within the range, and so reads what that does.
        let model = self.model();
        let reads = model.reads_of(start.iter().chain(model.fields[field].range.ends()));
        self.add_reads(&reads);
        self.edit().fields[field].start = start;
        Ok(())
    }

    /// Sorts the fields so that each comes after those that its starting value reads. Among those
    /// that are ready, the one that is declared first goes first.
    pub(super) fn order_starting_values(&mut self) -> Checked<()> {
        let mut waiting: Vec<FieldId> = self.model().fields.keys().collect();
        while let Some(&first) = waiting.first() {
            let model = self.model();
            let head = model.fields[first].head;
            let is_ready = |field: &FieldId| {
                let reads = model.reads.get(&Definition::Start(*field));
                let mut others = reads.into_iter().flat_map(|reads| &reads.fields);
                others.all(|other| other == field || waiting.binary_search(other).is_err())
            };

            let Some(ready) = waiting.iter().position(is_ready) else {
                let name = &model.fields[first].name.text;
                let message =
                    format!("where `{name}` starts rests on a cycle of starting values and ranges");
                let help = "one of them must be worked out without the others";
                return self.fail(Draft::new(head, message).help(help));
            };
            self.budget.charge((ready + 1) * waiting.len() / 64);
            self.afford(head)?;

            let field = waiting.remove(ready);
            self.edit().starting_order.push(field);
        }
        Ok(())
    }
}
