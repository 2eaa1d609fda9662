//! Settings, the cells and ranges of tables, and named values.

use super::{RulesetResolver, written::Spec};
use crate::{
    declare::{self, Formula, Row, RowEntry, not_value},
    error::{Checked, Draft, all},
    model::{ColumnId, Expr, Floor, FunctionBody, Rows, SetId, SettingId, Sheet, Type, ValueId},
    resolve::frame::Mode,
    syntax::Word,
};

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn define_setting(&mut self, id: SettingId) -> Checked<()> {
        let declared = self.scope.written.settings[id];
        let name = Word::new(&self.model().settings[id].name, declared.head);
        let default = declared.default();

        let mut value = match declared.options() {
            Some(options) => {
                let set = self.options(&name, options)?;
                self.formula(default, Type::Option(set))?
            }
            None => {
                let written = self.syntax_of(default)?;
                if self.is_sum_with_dice(written) {
                    self.expect(written, Type::Dice)?
                } else {
                    self.plain_value(written)?
                }
            }
        };
        let ty = value.ty;

        let bounds = match &declared.value {
            declare::Setting::Plain(_) => Default::default(),
            declare::Setting::Setting { min, max, .. } => {
                let spec = Spec {
                    ty,
                    default: Some(default),
                    min: min.as_ref(),
                    max: max.as_ref(),
                    head: declared.head,
                };
                let bounds = self.range(spec, Floor::Zero)?.bounds();
                self.check_default(spec, Some(&value), bounds)?;
                bounds
            }
        };

        let mut span = default.span();
        let changes = self.scope.changes.iter();
        for change in changes.filter(|change| change.name.key == name.key) {
            span = change.value.span;
            let changed = self.expect(&change.value, ty)?;
            let earlier = std::mem::replace(&mut value, changed);
            self.edit().setting_values.push(earlier);
            self.check_within(&value, bounds, format_args!("`{}`", name.text), span)?;
        }

        let Some(known) = value.known.filter(|_| ty != Type::Character) else {
            let message = format!(
                "`{}` is a setting, so it must be known before play",
                name.text
            );
            let help = "what depends on the sheet goes under `values`";
            return self.fail(Draft::new(span, message).help(help));
        };
        self.edit().setting_values.push(value);
        let setting = &mut self.edit().settings[id];
        setting.ty = ty;
        setting.value = known;
        setting.bounds = bounds;
        Ok(())
    }

    pub(super) fn define_column(&mut self, set: SetId, column: ColumnId) -> Checked<()> {
        let table = &self.scope.written.tables[&set];
        let rows = table.rows.clone();
        let declared = table.columns[column];

        if let Some(roll) = &declared.roll {
            self.frame.dice_name = Some(self.new_name(roll)?);
            self.frame.mode = Mode::Rolls;
        }
        let default = declared.spec.default.as_ref();
        let cells = all(rows.iter().map(|row| self.cell(set, column, row, default)))?;

        self.check_cells(set, column, &cells)?;
        self.note_reads(&cells);
        self.edit().tables[set].columns[column].cells = cells;
        Ok(())
    }

    /// A column's `min` and `max` only check the cells that are known before play.
    fn check_cells(&mut self, set: SetId, id: ColumnId, cells: &[Expr]) -> Checked<()> {
        let column = &self.model().tables[set].columns[id];
        let what = format!("`{}`", column.name.text);
        let declared = &self.scope.written.tables[&set].columns[id].spec;
        let spec = Spec::new(column.ty, declared, column.name.span);
        let bounds = self.range(spec, Floor::Open)?.bounds();
        all(cells
            .iter()
            .map(|cell| self.check_within(cell, bounds, &what, cell.span)))
        .map(drop)
    }

    fn cell(
        &mut self,
        set: SetId,
        column: ColumnId,
        row: &'d RowEntry,
        default: Option<&'d Formula>,
    ) -> Checked<Expr> {
        let table = &self.model().tables[set];
        let name = &table.columns[column].name;
        let ty = table.columns[column].ty;

        let written = match &row.value.value {
            Row::Value(value) => Some(value),
            Row::Group(_) => return self.fail(not_value(row.value.head)),
            Row::Cells(_) if table.gives_one_value => return self.fail(not_value(row.value.head)),
            Row::Cells(cells) => {
                self.budget.charge(1 + cells.by_column.len() / 8);
                row.value.cell(&name.key).or(default)
            }
        };

        let key = &row.key.text;
        match (written, ty) {
            (Some(written), _) => self.formula(written, ty),
            (None, Type::Flag | Type::Text | Type::Several(_)) => {
                Ok(Expr::literal(0, ty, key.span))
            }
            (None, _) => {
                let name = &name.text;
                let message = format!("`{}` has no `{name}`", key.text.trim());
                let help = format!("add `{name}: …` to this row, or give the column a `default`");
                self.fail(Draft::new(key.span, message).help(help))
            }
        }
    }

    /// The bands of a table that has `ranges`.
    pub(super) fn define_ranges(&mut self, set: SetId) -> Checked<()> {
        let rows = self.scope.written.tables[&set].rows.clone();
        let bands = all(rows.iter().map(|row| self.band(&row.key, Type::Number)))?;

        self.note_reads(bands.iter().flat_map(|band| band.ends()));
        self.edit().tables[set].rows = Rows::ByRange(bands);
        Ok(())
    }

    pub(super) fn define_value(&mut self, id: ValueId) -> Checked<()> {
        let declared = self.scope.written.values[id];
        let params = self.model().values[id].params.clone();
        let parameters = self.parameters(&params, declared.takes(), Floor::Open)?;
        let formula = self.syntax_of(declared.formula())?;
        let mut value = self.expr(formula, None)?;
        // Whoever uses the value could not tell whose list the entry is on.
        if let Type::Entry(_, Sheet::Held(_)) = value.ty {
            value = self.plain(value);
        }

        let allowed = parameters.iter().map(|parameter| &parameter.allowed);
        let prologue =
            allowed.flat_map(|allowed| allowed.default.iter().chain(allowed.range.ends()));
        self.note_reads(prologue.chain([&value]));
        self.edit().values[id].body = Some(FunctionBody { parameters, value });
        Ok(())
    }
}
