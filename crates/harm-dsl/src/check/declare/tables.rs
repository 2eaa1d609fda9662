//! Tables, and the other sets of options: those of families and of `OneOf([…])`.

use super::{
    super::{Checker, all, items::prose},
    Spec,
    specs::COLUMNS,
};
use crate::{
    error::{Checked, Draft},
    ir::{Member, Name, OptionSet, Span},
    ron::{Entry, Item, Shape},
    syntax::{Snippet, Word},
};

pub(in crate::check) struct Table<'a> {
    pub span: Span,
    /// The declaration that holds `columns` or `gives`.
    pub item: &'a Item,
    /// Empty if the rows are only a list of names.
    pub rows: &'a [Entry],
    pub columns: Vec<Spec<'a>>,
    /// For coverage: the part that is its first row.
    pub first_part: Option<usize>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_table(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        let (kind, rows) = match item.shape {
            Shape::List(_) => ("rows", item),
            _ => {
                self.layout(item, &[("Table", &["rows", "ranges", "columns", "gives"])])?;
                if item.field("columns").is_some() || item.field("ranges").is_some() {
                    self.one_field(item, &["gives", "columns"])?;
                }
                self.one_field(item, &["rows", "ranges"])?
            }
        };
        let set = if kind == "ranges" {
            self.ranged_set(&name, item)?
        } else {
            self.new_set(&name, rows)?
        };
        self.keep_table(set, &name, item, rows);
        if item.field("gives").or(item.field("columns")).is_some() {
            let first = self.program.parts.len();
            for member in self.program.sets[set].members.clone() {
                self.afford(member.span)?;
                self.part(
                    "table row",
                    format!("{}: {}", name.text, member.name),
                    item,
                    member.span,
                );
            }
            self.declared
                .tables
                .entry(set)
                .and_modify(|table| table.first_part = Some(first));
        }
        self.claim(&name, Name::Table(set))
    }

    pub(super) fn keep_table(&mut self, set: usize, name: &Word, item: &'a Item, rows: &'a Item) {
        let rows = if let Shape::Map(rows) = &rows.shape {
            &rows[..]
        } else {
            &[]
        };
        self.declared.tables.insert(
            set,
            Table {
                span: name.span,
                item,
                rows,
                columns: vec![],
                first_part: None,
            },
        );
    }

    fn ranged_set(&mut self, name: &Word, item: &'a Item) -> Checked<usize> {
        let member = |row: &Entry| Member {
            name: row.name().into(),
            about: prose(&row.value, "about"),
            span: row.key.span,
        };
        let members = self.entries(item, "ranges")?.iter().map(member).collect();
        self.add_set(
            OptionSet {
                name: name.text.clone(),
                members,
                ranged: true,
                ..OptionSet::default()
            },
            item,
        )
    }

    /// A set from a list of names, or from names with rows.
    pub(super) fn new_set(&mut self, name: &Word, options: &'a Item) -> Checked<usize> {
        let named: Vec<(Option<&Snippet>, &Item)> = match &options.shape {
            Shape::Map(rows) => rows
                .iter()
                .map(|row| (Some(&row.key), &row.value))
                .collect(),
            Shape::List(names) => names.iter().map(|name| (name.snippet(), name)).collect(),
            _ => {
                return self.fail(
                    Draft::new(options.head(), "this should be a list of names")
                        .help("write them like `[\"light\", \"heavy\"]`"),
                );
            }
        };
        let (mut members, mut positions) = (vec![], Vec::<(i64, i64)>::new());
        let mut declare = |(at, (text, row)): (usize, (Option<&Snippet>, &'a Item))| {
            let aliases = row
                .field("also")
                .map_or(&[][..], Item::each)
                .iter()
                .map(|alias| (alias.snippet(), alias));
            for (text, item) in [(text, row)].into_iter().chain(aliases) {
                let Some(text) = text else {
                    return self.word(item).map(drop);
                };
                let word = self.new_name(text)?;
                self.charge(positions.len() / 256);
                let key = self.intern(&word.text);
                if positions.iter().any(|(known, _)| *known == key) {
                    return self.fail(
                        Draft::new(word.span, format!("`{}` is listed twice", word.text))
                            .help("keep one of them, or rename one"),
                    );
                }
                positions.push((key, at as i64));
                self.edit().symbols.entry(word.key).or_insert(word.text);
            }
            members.extend(text.map(|text| Member {
                name: text.text.trim().into(),
                about: prose(row, "about"),
                span: text.span,
            }));
            Ok(())
        };
        all(named.into_iter().enumerate().map(&mut declare))?;
        self.add_set(
            OptionSet {
                name: name.text.clone(),
                members,
                positions: positions.into(),
                ..OptionSet::default()
            },
            options,
        )
    }

    fn add_set(&mut self, set: OptionSet, item: &Item) -> Checked<usize> {
        if set.members.is_empty() {
            return self.fail(
                Draft::new(item.head(), format!("`{}` has nothing in it", set.name))
                    .help("give it at least one entry"),
            );
        }
        self.edit().sets.push(set);
        Ok(self.program.sets.len() - 1)
    }

    /// Types each table's columns, once every set that they might name is known.
    pub(super) fn declare_columns(&mut self) -> Checked<()> {
        let sets: Vec<usize> = self.declared.tables.keys().copied().collect();
        all(sets.into_iter().map(|set| self.declare_columns_of(set))).map(drop)
    }

    fn declare_columns_of(&mut self, set: usize) -> Checked<()> {
        let Table {
            span, item, rows, ..
        } = self.declared.tables[&set];
        let name = Word::new(&self.program.sets[set].name, span);
        let columns = match item.field("gives") {
            Some(gives) => vec![(Word::new("value", span), self.spec(&name, gives, COLUMNS)?)],
            None => self.specs(item, "columns", COLUMNS)?,
        };
        if let Some((column, _)) = columns
            .iter()
            .find(|(column, _)| ["about", "also", "ruling"].contains(&column.key.as_str()))
        {
            return self.fail(
                Draft::new(
                    column.span,
                    format!("every row can have `{}` already", column.text),
                )
                .help("take this column out, or rename it"),
            );
        }
        if rows.is_empty() && !columns.is_empty() {
            return self.fail(
                Draft::new(span, format!("the rows of `{}` have no values", name.text))
                    .help("write them between curly brackets, each as `\"name\": value`"),
            );
        }
        let gives = item.field("gives").is_some();
        let known: Vec<&str> = columns
            .iter()
            .map(|(column, _)| column.text.as_str())
            .chain(["also"])
            .collect();
        let check_row = |row: &Entry| match row.value.shape {
            _ if gives => Ok(()),
            Shape::Record(None, _) => {
                self.only_fields(&row.value, format!("a row of `{}`", name.text), &known)
            }
            _ => {
                let help = "write `(column: value, …)`, or `()` for none. A table of single values says their type, as in `gives: Number`";
                self.fail(
                    Draft::new(row.value.head(), "a row goes between round brackets").help(help),
                )
            }
        };
        all(rows.iter().map(check_row))?;
        let set_ = &mut self.edit().sets[set];
        set_.rolled = columns
            .iter()
            .map(|(_, spec)| spec.item.field("roll").is_some())
            .collect();
        (set_.gives, set_.columns) = (
            gives,
            columns
                .iter()
                .map(|(column, spec)| (column.text.clone(), spec.ty))
                .collect(),
        );
        self.declared
            .tables
            .entry(set)
            .and_modify(|table| table.columns = columns.iter().map(|(_, spec)| *spec).collect());
        Ok(())
    }
}
