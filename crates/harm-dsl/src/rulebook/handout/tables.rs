//! What players look up: tables, and values that are worked out from the sheet.

use super::{
    Teller,
    page::{Block, Prose, Section, Table},
};
use crate::{
    declare::{self, Described, Entry, Value},
    model::{Meaning, Name, Type},
    rulebook::{
        about,
        expr::Reach,
        markdown::{capital, sentences},
        tables::{for_any, grids},
        trees::holds_any,
        values::is_short,
    },
    syntax::{Expr, Form},
    text::fold,
};

impl Teller<'_> {
    /// `None` for a table that holds only names, or whose rows have all been told as options.
    pub(super) fn table(&mut self, entry: &Entry<Described<declare::Table>>) -> Option<Section> {
        let Name::Table(set) = self.book.model.name(&fold(entry.name()))? else {
            return None;
        };
        let has_columns = !self.book.model.tables[set].columns.is_empty();
        let mut rows = self.book.model.sets[set].members.iter();
        let is_described = rows.any(|row| row.about.is_some());
        if !has_columns && (!is_described || self.tables_offered.contains(&set)) {
            return None;
        }

        let mut blocks = vec![];
        for (lead, grid) in grids(&entry.value) {
            blocks.push(Block::Paragraph(Prose::read(&lead)));
            blocks.push(Block::Table(Table::read(
                &grid.heads(),
                &self.book.rows(&grid),
            )));
            blocks.push(Block::Aside(Prose::read(&sentences(grid.notes()))));
        }
        Some(self.fresh_section(entry.name(), |_| (about(&entry.value), blocks)))
    }

    /// Whether players need a value. One that takes something is only a designer's shorthand, unless
    /// they have been sent to it, or it is described and is there for no rule's sake.
    pub(super) fn is_needed(&self, entry: &Entry<Described<Value>>) -> bool {
        let key = fold(entry.name());
        let meaning = self.book.model.name(&key).map(Meaning::Declared);
        let is_used = meaning.is_some_and(|own| self.uses.contains_key(&own));
        entry.value.takes().is_empty()
            || self.book.cited.borrow().contains(&key)
            || (!is_used && entry.value.about().is_some())
    }

    pub(super) fn value(&mut self, entry: &Entry<Described<Value>>) -> Section {
        let value = &entry.value;
        let model = self.book.model;
        let is_a_test = match model.name(&fold(entry.name())) {
            Some(Name::Value(id)) => model.values[id].ty() == Some(Type::Flag),
            _ => false,
        };
        let is_plain = |formula: &Expr| {
            is_short(formula) && !holds_any(formula, &|part| matches!(part.form, Form::If { .. }))
        };
        let is_brief =
            value.takes().is_empty() && self.parsed(value.formula()).is_some_and(is_plain);
        self.fresh_section(entry.name(), |teller| {
            for parameter in value.takes() {
                teller.scope.call(parameter.name(), &[]);
            }
            let formula = teller.formula(value.formula(), Reach::Clause);
            let verb = if is_a_test {
                "it applies when"
            } else {
                "it is"
            };
            let definition = capital(&match for_any(value.takes()).trim_start() {
                "" => format!("{verb} {formula}."),
                takes => format!("{takes}, {verb} {formula}."),
            });
            // The designer's words lead, and a long formula is there to settle doubts.
            match about(value) {
                about if about.is_empty() || is_brief => (sentences([about, definition]), vec![]),
                about => (about, vec![Block::Aside(Prose::read(&definition))]),
            }
        })
    }
}
