//! What follows a dot or stands in square brackets: characters, entries, members and cells.

use super::names::Qualified;
use crate::{
    error::{Checked, Draft, Reported, all},
    model::{
        Argument, CellByOption, CellId, ColumnId, Definition, Expr, ExprKind, List, ListId,
        Meaning, NAME_CELL, Name, Role, SetId, Sheet, Type,
    },
    resolve::{Resolver, frame::Mode, scope::Scope},
    source::Span,
    syntax::{self, Form, Word},
    text::advise,
};

/// Every row can be asked for this, as if it were a column.
const ABOUT: &str = "about";

/// A table's row, and the character whose sheet its cells read, if one is named.
struct Row {
    set: SetId,
    value: Expr,
    owner: Option<Sheet>,
}

impl<S: Scope> Resolver<'_, S> {
    /// `base.member`
    pub(super) fn member(
        &mut self,
        base: &syntax::Expr,
        member: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let owner = match (self.character_in(base), member.name()) {
            (Some(owner), _) => owner,
            (None, Some(word)) => return self.part_of_value(base, word, span),
            (None, None) => self.owner(base)?,
        };
        match member.name() {
            Some(word) => self.name(word, Some(owner), None),
            None => self.call(member, Some(owner), None),
        }
    }

    /// The last character in a path such as `bo.weapon.damage`.
    fn character_in_path(&mut self, path: &syntax::Expr) -> Option<Sheet> {
        match &path.form {
            Form::Member(base, _) => self
                .character_in(base)
                .or_else(|| self.character_in_path(base)),
            Form::Index(base, _) => self.character_in_path(base),
            _ => None,
        }
    }

    /// A field of an entry, or a cell of a row.
    fn part_of_value(&mut self, base: &syntax::Expr, part: &Word, span: Span) -> Checked<Expr> {
        let bare = base.name().filter(|base| !self.hides_rulesets_name(base));
        if let Some(base) = bare
            && let Some(value) = S::dotted_name(self, base, part)
        {
            return value;
        }

        // In `sword.harm`, a bare option is read as a row of the table that has such a column.
        let model = self.model();
        let has_part =
            |set: &SetId| part.key == ABOUT || model.tables[*set].column(&part.key).is_some();
        let tables: Vec<SetId> = model.sets.keys().filter(has_part).collect();
        let has_row =
            |set: &SetId| bare.is_some_and(|row| model.sets[*set].position(&row.key).is_some());
        let home = tables.iter().copied().find(has_row);

        let owner = self.character_in_path(base);
        let value = self.expr(base, home.map(Type::Option))?;
        let set = match (value.ty, &tables[..]) {
            (Type::Character, _) => {
                let owner = self.sheet_of(value, base.span);
                return self.name(part, Some(owner), None);
            }
            (Type::Entry(list, _), _) => {
                let cell = self.cell_named(list, part)?;
                let ty = self.model().lists[list].cells[cell].ty;
                return Ok(Expr::new(ExprKind::Cell(Box::new(value), cell), ty, span));
            }
            (Type::Option(set), _) | (Type::Text, &[set]) => set,
            (ty, _) => return self.fail(self.has_no_such_part(base.span, ty, part)),
        };
        let row = Row {
            set,
            value: self.convert(value, Type::Option(set), base.span)?,
            owner,
        };
        let cell = self.cell_of_row(row, part)?;
        // Advice on rolling some dice quotes all that is written for them.
        Ok(match cell.ty {
            Type::Dice => Expr { span, ..cell },
            _ => cell,
        })
    }

    fn has_no_such_part(&self, base: Span, ty: Type, part: &Word) -> Draft {
        let base = self.written(base);
        let what = self.model().describe(ty);
        let message = format!("`{base}` is {what}, which has no `{}`", part.text);
        let help = match part.key.as_str() {
            "max" => format!("write `maximum({base})`"),
            _ => "a dot comes after a character, a list's entry or a table's row".into(),
        };
        Draft::new(part.span, message).help(help)
    }

    /// The field of a list's entries that has this name.
    pub(in crate::resolve) fn cell_named(&mut self, list: ListId, word: &Word) -> Checked<CellId> {
        let List { name, cells, .. } = &self.model().lists[list];
        let Some(cell) = cells.position(|cell| cell.key == word.key) else {
            let message = format!("an entry of `{}` has no `{}`", name.text, word.text);
            let help = advise(&word.text, cells.iter().map(|cell| &cell.name));
            return self
                .problems
                .fail(Draft::new(word.span, message).help(help));
        };
        self.mention(word.span, Meaning::Cell(list, cell), Role::Uses);
        Ok(cell)
    }

    fn cell_of_row(&mut self, row: Row, word: &Word) -> Checked<Expr> {
        let set = row.set;
        if word.key == ABOUT {
            self.mention(word.span, Meaning::Set(set), Role::Uses);
            return Ok(self.about_of_row(row));
        }
        let model = self.model();
        let table = &model.tables[set];
        self.budget.charge(table.columns.len() / 8);
        let Some(column) = table.column(&word.key) else {
            let columns = table.columns.iter().map(|column| column.name.text.as_str());
            let help = advise(&word.text, columns.chain([ABOUT]));
            let name = &model.sets[set].name;
            let message = format!("`{name}` has no column called `{}`", word.text);
            return self.fail(Draft::new(word.span, message).help(help));
        };
        self.mention(word.span, Meaning::Column(set, column), Role::Uses);
        self.read_column(row, column, word.span)
    }

    fn about_of_row(&mut self, row: Row) -> Expr {
        let members = self.model().sets[row.set].members.iter();
        let abouts: Vec<Option<String>> = members.map(|member| member.about.clone()).collect();
        let mut keys = vec![];
        for about in abouts {
            keys.push(self.intern(&about.unwrap_or_default()));
        }
        row.value.looked_up(keys.into(), Type::Text)
    }

    fn read_column(&mut self, row: Row, column: ColumnId, span: Span) -> Checked<Expr> {
        let is_rolled = self.model().tables[row.set].columns[column].is_rolled;
        if is_rolled && self.frame.mode < Mode::Rolls {
            return Err(self.cannot_roll(span));
        }
        let arguments = vec![Argument::Given(row.value)];
        self.use_definition(
            Definition::Column(row.set, column),
            arguments,
            row.owner,
            span,
        )
    }

    /// `base[index]`
    pub(super) fn index(
        &mut self,
        base: &syntax::Expr,
        index: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        self.frame.collection_at = Some(base.span);
        if let Some(whole) = self.spread_named(base) {
            let part = self.part_named(whole, index)?;
            return self.read_part(part, span);
        }
        if let Form::Index(table, option) = &base.form
            && let Some(Qualified {
                name: Name::Table(set),
                owner,
                ..
            }) = self.qualified(table)
            && self.model().tables[set].groups.is_some()
        {
            return self.look_up(set, owner, Some(option), index, table.span);
        }
        if let Some(Qualified { name, word, owner }) = self.qualified(base) {
            match name {
                Name::Field(field) if let Some(set) = self.model().fields[field].family => {
                    let member = self.expect(index, Type::Option(set))?;
                    return self.read_field(owner, field, Some(member), word.span);
                }
                Name::Table(set) => return self.look_up(set, owner, None, index, base.span),
                Name::List(list) => {
                    let name_type = self.model().lists[list].cells[NAME_CELL].ty;
                    let entry_name = self.expect(index, name_type)?;
                    let sheet = self.sheet_of_list(list, owner, word.span)?;
                    let kind = ExprKind::Entry(sheet, list, Box::new(entry_name));
                    let blamed = base.span.to(index.span);
                    return Ok(Expr::new(kind, Type::Entry(list, sheet), blamed));
                }
                _ => {}
            }
        }
        if self.is_dice(base) {
            return self.die(base, index);
        }
        self.index_of_value(base, index, span)
    }

    /// `table[index]` or `table[option][index]`: a row, or the one value that it gives.
    fn look_up(
        &mut self,
        set: SetId,
        owner: Option<Sheet>,
        option: Option<&syntax::Expr>,
        index: &syntax::Expr,
        table: Span,
    ) -> Checked<Expr> {
        let groups = self.model().tables[set].groups.as_ref();
        let option = match (groups.map(|groups| groups.options), option) {
            (Some(options), Some(option)) => Some(self.expect(option, Type::Option(options))?),
            (Some(options), None) => return self.fail(self.needs_an_option(options, table)),
            (None, _) => None,
        };
        let value = if self.model().tables[set].is_ranged() {
            let number = self.expect(index, Type::Number)?;
            let arguments = [number]
                .into_iter()
                .chain(option)
                .map(Argument::Given)
                .collect();
            self.use_definition(Definition::Row(set), arguments, owner, index.span)?
        } else {
            self.expect(index, Type::Option(set))?
        };
        if !self.model().tables[set].gives_one_value {
            return Ok(value);
        }
        self.read_column(Row { set, value, owner }, ColumnId::from(0), table)
    }

    fn needs_an_option(&self, options: SetId, table: Span) -> Draft {
        let options = &self.model().sets[options];
        let text = self.written(table);
        let message = format!("`{text}` has ranges for each of `{}`", options.name);
        let example = &options.members[0].name;
        Draft::new(table, message).help(format!(
            "give the option and then the number, as in `{text}[{example}][3]`"
        ))
    }

    /// An index into a row, or into dice that a `let` has kept.
    fn index_of_value(
        &mut self,
        base: &syntax::Expr,
        index: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let bare = base.name().filter(|name| !self.hides_rulesets_name(name));
        let model = self.model();
        let home = model.sets.keys().find(|set| {
            let has_columns = !model.tables[*set].columns.is_empty();
            has_columns && bare.is_some_and(|row| model.sets[*set].position(&row.key).is_some())
        });
        let owner = self.character_in_path(base);
        let value = self.expr(base, home.map(Type::Option))?;
        match value.ty {
            Type::Option(set) if !self.model().tables[set].columns.is_empty() => {
                self.cell_by_option(Row { set, value, owner }, index, span)
            }
            Type::Pool(_) => self.die(base, index),
            ty => {
                let help = "square brackets come after a family, a table, a row with columns, a \
                            list or a roll";
                Err(self.cannot_be_read(base.span, ty, help))
            }
        }
    }

    /// `row[kind]`, where the table has a column for each option that `kind` might be.
    fn cell_by_option(&mut self, row: Row, index: &syntax::Expr, span: Span) -> Checked<Expr> {
        if let Some(word) = index.name()
            && self.model().tables[row.set].column(&word.key).is_some()
            && !self.hides_rulesets_name(word)
        {
            return self.cell_of_row(row, word);
        }
        let option = self.plain_value(index)?;
        let Type::Option(options) = option.ty else {
            return self.fail(self.cannot_pick_column(index.span, option.ty));
        };

        let names = self.model().sets[options].names();
        let columns: Vec<Word> = names.map(|name| Word::new(name, index.span)).collect();
        let copy = self.copy_local(row.value.ty, span);
        let cells = all(columns.iter().map(|column| {
            let value = self.read_local(copy, span)?;
            self.cell_of_row(Row { value, ..row }, column)
        }))?;

        let ty = cells.first().ok_or(Reported)?.ty;
        if let Some(odd) = cells.iter().position(|cell| cell.ty != ty) {
            return self.fail(unlike_columns(&columns[0], &columns[odd]));
        }
        let cell = CellByOption {
            row: row.value,
            copy,
            option,
            cells,
        };
        Ok(Expr::new(ExprKind::CellByOption(Box::new(cell)), ty, span))
    }

    fn cannot_pick_column(&self, index: Span, ty: Type) -> Draft {
        let what = self.model().describe(ty);
        let message = format!(
            "`{}` is {what}, and cannot pick a column",
            self.written(index)
        );
        Draft::new(index, message).help("give a `OneOf` whose options are the names of the columns")
    }

    pub(super) fn cannot_be_read(&mut self, span: Span, ty: Type, help: &str) -> Reported {
        let text = self.written(span);
        let what = self.model().describe(ty);
        let message = format!("`{text}` is {what}, which cannot be read like this");
        self.problems.add(Draft::new(span, message).help(help))
    }
}

fn unlike_columns(one: &Word, other: &Word) -> Draft {
    let message = format!(
        "the columns `{}` and `{}` hold different kinds of thing",
        one.text, other.text
    );
    Draft::new(one.span, message).help("give every column that this might pick the same type")
}
