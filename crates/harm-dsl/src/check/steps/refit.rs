//! Fitting a saved sheet to a ruleset that may have changed. No rule fires.

use super::super::{Checker, Job, all, expr::Over, frame::Mode};
use crate::{
    error::Checked,
    ir::{ABSENT, BinOp, ListRef, Node, Place},
};

impl Checker<'_> {
    /// Takes each field slot's value, and holds it in its range. One that is absent starts afresh.
    pub(in crate::check) fn refit_fields(&mut self) -> Checked<Node> {
        let given: Vec<Node> = (0..self.program.field_slots)
            .map(|_| Node::local(self.temp()))
            .collect();
        let (mut writes, mut fits) = (vec![], vec![]);
        for field in self.starting_order()? {
            let (own, span) = (
                self.program.fields[field].clone(),
                self.declared.fields[field].item.head(),
            );
            for member in 0..own.len {
                let (place, given) = (own.place(member.into()), &given[own.first + member]);
                let is_given = given.clone().with(BinOp::Ne, ABSENT);
                writes.push(is_given.clone().then(place.write(given.clone())));
                let held = self.run(Job::Assign(field), vec![member.into(), place.read()], span)?;
                fits.push(is_given.either(
                    held,
                    place.write(self.run(Job::Start(field), vec![member.into()], span)?),
                ));
            }
        }
        Ok(Node::Block([writes, fits].concat()))
    }

    /// Gives each absent cell of a list its default, and then starts and stops the timers.
    pub(in crate::check) fn refit_lists(&mut self) -> Checked<Node> {
        let mut steps = all((0..self.program.lists.len()).map(|list| {
            let span = self.declared.lists[list].item.head();
            self.for_each_of(Over::List(list, None), span, |this, row| {
                this.scoped(|this| this.refit_row(list, row))
            })
        }))?;
        steps.push(self.in_mode(Mode::Rolls, |this| {
            this.run(Job::Timers, vec![], this.declared.top)
        })?);
        Ok(Node::Block(steps))
    }

    fn refit_row(&mut self, list: usize, row: usize) -> Checked<Node> {
        let mut steps = vec![];
        for (at, (field, column)) in self.program.lists[list]
            .fields
            .clone()
            .into_iter()
            .enumerate()
        {
            let (cell, local) = (
                Place::cell(ListRef::Sheet(list), Node::local(row), column),
                self.temp(),
            );
            if let Some(spec) = self.declared.lists[list].specs[at] {
                let default = spec
                    .default()
                    .map(|default| self.item(default, spec.ty))
                    .transpose()?;
                let start = self
                    .range(spec, true, None)?
                    .clamp(default.unwrap_or(Node::NOTHING));
                steps.push(cell.read().with(BinOp::Eq, ABSENT).then(cell.write(start)));
            }
            steps.push(Node::set(local, cell.read()));
            self.name_local(&field.name, local, Some(field.ty));
        }
        Ok(Node::Block(steps))
    }
}
