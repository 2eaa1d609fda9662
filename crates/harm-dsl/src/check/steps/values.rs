//! Settings, table cells and named values.

use super::super::{Checker, Typed, all, declare::Spec, frame::Mode};
use crate::{
    error::{Checked, Draft},
    ir::{Node, Point, Type},
    ron::Entry,
    syntax::Word,
    text::fold,
};

impl<'a> Checker<'a> {
    pub(in crate::check) fn setting(&mut self, at: usize) -> Checked<Typed> {
        let item = self.declared.settings[at];
        let name = Word::new(&self.program.settings[at].name, item.head());
        let default = item.field("default").unwrap_or(item);
        let Typed { mut node, ty } = match item.field("options") {
            Some(_) => {
                let ty = Type::Option(self.options_of(&name, item)?);
                Typed::new(self.item(default, ty)?, ty)
            }
            None => self.item_of_any_type(default)?,
        };
        let bounds = self
            .range(
                Spec { ty, item },
                item.field("default").is_some(),
                Some(&node),
            )?
            .bounds();
        let mut span = default.span;
        for (_, value) in self
            .declared
            .changes
            .iter()
            .filter(|(changed, _)| changed.key == fold(&name.text))
        {
            (node, span) = (self.expect(value, ty)?, value.span);
            self.within(&node, bounds, ty, &format!("`{}`", name.text), span)?;
        }
        let Some(value) = node.constant() else {
            return self.fail(
                Draft::new(
                    span,
                    format!(
                        "`{}` is a setting, so it must be known before play",
                        name.text
                    ),
                )
                .help("what depends on the sheet goes under `values`"),
            );
        };
        let setting = &mut self.edit().settings[at];
        (setting.ty, setting.value, setting.bounds) = (ty, value, bounds);
        Ok(Typed { node, ty })
    }

    pub(in crate::check) fn column(&mut self, set: usize, column: usize) -> Checked<Typed> {
        let row = Node::local(self.temp());
        let table = &self.declared.tables[&set];
        let (spec, rows, first_part, span) = (
            table.columns[column],
            table.rows,
            table.first_part,
            table.span,
        );
        let (name, gives) = (
            self.program.sets[set].columns[column].0.clone(),
            self.program.sets[set].gives,
        );
        if let Some(roll) = spec.item.field("roll") {
            let roll = self.quoted(roll).and_then(|roll| self.new_name(roll))?;
            (self.frame.mode, self.frame.roll) = (Mode::Rolls, Some(roll));
        }
        let cell = |row: &'a Entry| {
            self.charge(1 + row.value.fields().len() / 8);
            let own = row
                .value
                .fields()
                .iter()
                .find(|cell| cell.folded() == fold(&name))
                .map(|cell| &cell.value);
            match (
                if gives {
                    Some(&row.value)
                } else {
                    own.or(spec.default())
                },
                spec.ty,
            ) {
                (Some(item), ty) => self.item(item, ty),
                (None, Type::Flag | Type::Text | Type::Several(_)) => Ok(Node::NOTHING),
                (None, _) => {
                    let draft =
                        Draft::new(row.key.span, format!("`{}` has no `{name}`", row.name()));
                    self.fail(draft.help(format!(
                        "add `{name}: …` to this row, or give the column a `default`"
                    )))
                }
            }
        };
        let cells = all(rows.iter().map(cell))?;
        let reached = first_part.map_or(Node::NOTHING, |first| {
            Node::trace(Point::Reached(first), span, vec![row.clone()])
        });
        Ok(Typed::new(
            Node::Block(vec![reached, row.select(cells)]),
            spec.ty,
        ))
    }

    pub(in crate::check) fn row(&mut self, set: usize) -> Checked<Typed> {
        let number = Typed::new(Node::local(self.temp()), Type::Number);
        let table = &self.declared.tables[&set];
        let (rows, name) = (
            table.rows,
            Word::new(&self.program.sets[set].name, table.span),
        );
        let node = self.bands(&name, &number, Default::default(), rows, |_, at, _| {
            Ok(at.into())
        })?;
        Ok(Typed::new(node, Type::Option(set)))
    }

    pub(in crate::check) fn function(&mut self, at: usize) -> Checked<Typed> {
        let value = self.declared.values[at].clone();
        let (prologue, _) = self.take_params(&value.params, false)?;
        let expr = self.parsed(value.item.field("is").unwrap_or(value.item), None)?;
        let Typed { node, ty } = self.expr(&expr, None)?;
        Ok(Typed::new(
            if value.params.is_empty() {
                node
            } else {
                Node::Block(vec![prologue, node])
            },
            ty,
        ))
    }
}
