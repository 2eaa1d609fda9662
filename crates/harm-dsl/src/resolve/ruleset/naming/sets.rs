//! Tables, and the other sets of options: those of families and of `OneOf([…])`.

use std::collections::BTreeSet;

use super::groups::rows_of_groups;
use crate::{
    declare::{self, At, Columns, Described, Keys, Options, Row, RowEntry},
    error::{Checked, Draft, all},
    model::{Column, Meaning, Member, Name, OptionSet, PartKind, Role, Rows, SetId, Table},
    resolve::ruleset::{RulesetResolver, written},
    source::Span,
    syntax::{Snippet, Word},
    text::{advise, fold, key},
};

/// The fields that any row may have, besides its cells.
const FIELDS_OF_ANY_ROW: [&str; 3] = ["also", "about", "ruling"];

/// An option, as it is listed.
struct Listed<'d> {
    name: &'d Snippet,
    aliases: &'d [declare::Name],
    about: Option<String>,
}

impl<'d> Listed<'d> {
    fn bare(name: &'d declare::Name) -> Self {
        Self {
            name: &name.0,
            aliases: &[],
            about: None,
        }
    }

    fn row(row: &'d RowEntry) -> Self {
        Self {
            name: &row.key.text,
            aliases: row.value.aliases(),
            about: row.value.about(),
        }
    }

    fn into_member(self) -> Member {
        Member {
            name: self.name.text.trim().into(),
            about: self.about,
            span: self.name.span,
        }
    }
}

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn name_table(
        &mut self,
        name: Word,
        declared: &'d Described<declare::Table>,
    ) -> Checked<()> {
        let columns = self.sound(declared.value.columns(declared.head))?;
        let set = match self.sound(declared.value.keys(declared.head))? {
            Keys::Names(rows) => self.set_of_rows(&name, rows, columns)?,
            Keys::Ranges(rows) => {
                let members = rows.iter().map(|row| Listed::row(row).into_member());
                let table = written::Table::new(rows, columns);
                self.set_of_ranges(&name, members.collect(), table, declared.head)?
            }
            Keys::RangesForEach(options, groups) => {
                let members = rows_of_groups(groups).map(|(option, row)| Member {
                    name: format!("{option}, {}", row.key.text.text.trim()),
                    ..Listed::row(row).into_member()
                });
                let table = written::Table {
                    groups: Some((options, groups)),
                    ..written::Table::new(rows_of_groups(groups).map(|(_, row)| row), columns)
                };
                self.set_of_ranges(&name, members.collect(), table, declared.head)?
            }
        };

        // Only a row that holds values can be reached by play.
        if columns.is_some() {
            let first_part = self.model().parts.next_key();
            self.edit().tables[set].first_part = Some(first_part);
            for member in self.model().sets[set].members.clone() {
                self.afford(member.span)?;
                let title = format!("{}: {}", name.text, member.name);
                self.part(PartKind::TableRow, title, declared, member.span);
            }
        }
        self.claim(&name, Name::Table(set))
    }

    /// The rows of a table, or the members of a family.
    pub(super) fn set_of_rows(
        &mut self,
        name: &Word,
        rows: &'d At<declare::Rows>,
        columns: Option<Columns<'d>>,
    ) -> Checked<SetId> {
        let listed = match &rows.value {
            declare::Rows::Names(names) => names.iter().map(Listed::bare).collect(),
            declare::Rows::Filled(rows) => rows.iter().map(Listed::row).collect(),
            declare::Rows::Other => {
                let draft = Draft::new(rows.head, "this should be a list of names");
                return self.fail(draft.help("write them like `[\"light\", \"heavy\"]`"));
            }
        };
        let set = self.set_of_names(name, listed, rows.head)?;
        let table = written::Table::new(rows.value.filled(), columns);
        self.scope.written.tables.insert(set, table);
        Ok(set)
    }

    /// A number picks each row, so their keys are no names.
    fn set_of_ranges(
        &mut self,
        name: &Word,
        members: Vec<Member>,
        table: written::Table<'d>,
        head: Span,
    ) -> Checked<SetId> {
        let set = self.add_set(name, members, vec![], head)?;
        self.edit().tables[set].rows = Rows::ByRange(vec![]);
        self.scope.written.tables.insert(set, table);
        Ok(set)
    }

    fn set_of_names(&mut self, name: &Word, listed: Vec<Listed<'d>>, head: Span) -> Checked<SetId> {
        let mut positions = vec![];
        all(listed.iter().enumerate().map(|(position, option)| {
            let aliases = option.aliases.iter().map(|alias| &alias.0);
            for alias in aliases.clone() {
                self.mention(alias.span, Meaning::Alias, Role::Declares);
            }
            for spelling in [option.name].into_iter().chain(aliases) {
                let key = self.new_option(spelling, &positions)?;
                positions.push((key, position as i64));
            }
            Ok(())
        }))?;
        let members = listed.into_iter().map(Listed::into_member).collect();
        self.add_set(name, members, positions, head)
    }

    /// The key of an option's name or alias, which must differ from all that its set has so far.
    fn new_option(&mut self, spelling: &Snippet, known: &[(i64, i64)]) -> Checked<i64> {
        let word = self.new_name(spelling)?;
        let key = self.intern(&word.text);
        self.budget.charge(known.len() / 256);
        if known.iter().any(|(other, _)| *other == key) {
            let draft = Draft::new(word.span, format!("`{}` is listed twice", word.text));
            return self.fail(draft.help("keep one of them, or rename one"));
        }
        self.add_symbol(&word);
        Ok(key)
    }

    /// Lets an option's name stand on its own in an expression.
    pub(in crate::resolve::ruleset) fn add_symbol(&mut self, option: &Word) {
        let symbols = &mut self.edit().symbols;
        if !symbols.contains_key(&option.key) {
            symbols.insert(option.key.clone(), option.text.clone());
        }
    }

    fn add_set(
        &mut self,
        name: &Word,
        members: Vec<Member>,
        positions: Vec<(i64, i64)>,
        head: Span,
    ) -> Checked<SetId> {
        if members.is_empty() {
            let draft = Draft::new(head, format!("`{}` has nothing in it", name.text));
            return self.fail(draft.help("give it at least one entry"));
        }
        let model = self.edit();
        model.tables.push(Table {
            span: name.span,
            ..Table::default()
        });
        Ok(model.sets.push_and_get_key(OptionSet {
            name: name.text.clone(),
            keys: members.iter().map(|member| key(&member.name)).collect(),
            members,
            positions: positions.into(),
        }))
    }

    /// The set that an `options` field lists or names. One that it lists takes `name`.
    pub(in crate::resolve::ruleset) fn options(
        &mut self,
        name: &Word,
        options: &'d At<Options>,
    ) -> Checked<SetId> {
        if let Some(set) = self.scope.listed_options.get(&options.span) {
            return Ok(*set);
        }
        match &options.value {
            Options::Listed(names) => {
                self.set_of_names(name, names.iter().map(Listed::bare).collect(), options.head)
            }
            Options::Borrowed(owner) => self.set_named(&owner.word()),
        }
    }

    /// The options of a table, of a family, or of a stat that lists its own.
    pub(super) fn set_named(&mut self, name: &Word) -> Checked<SetId> {
        let Some(set) = self.find_set(name) else {
            return self.fail(self.no_set(name));
        };
        self.mention(name.span, Meaning::Set(set), Role::Uses);
        Ok(set)
    }

    pub(super) fn find_set(&self, name: &Word) -> Option<SetId> {
        if let Some(Name::Table(set)) = self.model().name(&name.key) {
            return Some(set);
        }
        let mut field_sets = self.scope.field_sets.iter();
        let (_, set) = field_sets.find(|(field, _)| *field == name.key)?;
        Some(*set)
    }

    fn no_set(&self, name: &Word) -> Draft {
        let tables = self.scope.written.tables.keys();
        let known = tables.chain(self.scope.field_sets.iter().map(|(_, set)| set));
        let known: BTreeSet<&SetId> = known.collect();
        let known: Vec<&String> = known
            .into_iter()
            .map(|set| &self.model().sets[*set].name)
            .collect();
        let help = if known.is_empty() {
            "list the options in square brackets, or declare them under `tables`".into()
        } else {
            advise(&name.text, known)
        };
        let message = format!("no table or family is called `{}`", name.text);
        Draft::new(name.span, message).help(help)
    }

    /// Types each table's columns, once every set that they might name is known.
    pub(super) fn name_columns(&mut self) -> Checked<()> {
        let sets: Vec<SetId> = self.scope.written.tables.keys().copied().collect();
        all(sets.into_iter().map(|set| self.name_columns_of(set))).map(drop)
    }

    fn name_columns_of(&mut self, set: SetId) -> Checked<()> {
        if let Some((for_each, groups)) = self.scope.written.tables[&set].groups {
            self.name_groups(set, for_each, groups)?;
        }
        let rows = self.scope.written.tables[&set].rows.clone();
        let declared = self.scope.written.tables[&set].declared_columns;
        let span = self.model().tables[set].span;
        let table = Word::new(&self.model().sets[set].name, span);

        match declared {
            Some(Columns::Gives(column)) => {
                self.edit().tables[set].gives_one_value = true;
                self.name_column(set, Word::new("value", span), &table, column)?;
            }
            Some(Columns::Named(columns)) => {
                all(columns.iter().map(|column| {
                    let name = self.new_name(&column.key)?;
                    self.name_column(set, name.clone(), &name, &column.value)
                }))?;
            }
            None => {}
        }

        if rows.is_empty() && !self.model().tables[set].columns.is_empty() {
            let message = format!("the rows of `{}` have no values", table.text);
            let help = "write them between curly brackets, each as `\"name\": value`";
            return self.fail(Draft::new(span, message).help(help));
        }
        if !self.model().tables[set].gives_one_value {
            all(rows.iter().map(|row| self.check_row(set, &row.value)))?;
        }
        Ok(())
    }

    /// Any options that the column lists are called `options_name`.
    fn name_column(
        &mut self,
        set: SetId,
        name: Word,
        options_name: &Word,
        declared: &'d Described<declare::Column>,
    ) -> Checked<()> {
        let ty = self
            .spec(options_name, &declared.value.spec, declared.head)?
            .ty;
        if FIELDS_OF_ANY_ROW.contains(&name.key.as_str()) {
            let message = format!("every row can have `{}` already", name.text);
            let help = "take this column out, or rename it";
            return self.fail(Draft::new(name.span, message).help(help));
        }

        self.edit().tables[set].columns.push(Column {
            name,
            ty,
            is_rolled: declared.roll.is_some(),
            cells: vec![],
        });
        if let Some(table) = self.scope.written.tables.get_mut(&set) {
            table.columns.push(&declared.value);
        }
        Ok(())
    }

    /// Checks that a row has cells, and none but the table's columns.
    fn check_row(&mut self, set: SetId, row: &Described<Row>) -> Checked<()> {
        let Row::Cells(cells) = &row.value else {
            let help = "write `(column: value, …)`, or `()` for none. A table of single values \
                        says their type, as in `gives: Number`";
            let draft = Draft::new(row.head, "a row goes between round brackets");
            return self.fail(draft.help(help));
        };
        let column_count = self.model().tables[set].columns.len();
        self.budget
            .charge(cells.by_column.len() * column_count / 16);
        self.afford(row.head)?;

        all(cells.by_column.iter().map(|cell| {
            let table = &self.model().tables[set];
            if let Some(column) = table.column(&fold(&cell.key.text)) {
                self.mention(cell.key.span, Meaning::Column(set, column), Role::Refers);
                return Ok(());
            }
            let columns = table.columns.iter().map(|column| column.name.text.as_str());
            let help = advise(cell.name(), columns.chain(FIELDS_OF_ANY_ROW));
            let table = &self.model().sets[set].name;
            let message = format!("a row of `{table}` has no field called `{}`", cell.name());
            self.fail(Draft::new(cell.key.span, message).help(help))
        }))
        .map(drop)
    }
}
