//! Reading a table's cells: by a column's name, or by an option that names the column.

use super::super::{Checker, Job, Typed, all, frame::Mode};
use crate::{
    error::{Checked, Draft},
    ir::{Node, Span, Type, fold},
    syntax::{Expr, Word},
    text::suggest,
};

impl Checker<'_> {
    pub(super) fn read_column(
        &mut self,
        who: Option<usize>,
        set: usize,
        column: usize,
        row: Node,
        span: Span,
    ) -> Checked<Typed> {
        if self.program.sets[set].rolled[column] && self.frame.mode < Mode::Rolls {
            return Err(self.cannot_roll(span));
        }
        self.call_on(who, Job::Column(set, column), vec![row], span)
    }

    pub(super) fn cell(
        &mut self,
        who: Option<usize>,
        set: usize,
        row: Node,
        word: &Word,
    ) -> Checked<Typed> {
        if self.declared.tables.contains_key(&set) {
            self.used
                .insert(("names", fold(&self.program.sets[set].name)));
        }
        let table = &self.program.sets[set];
        self.charge(table.columns.len() / 8);
        if word.key == "about" {
            let abouts: Vec<String> = table
                .members
                .iter()
                .map(|member| member.about.clone().unwrap_or_default())
                .collect();
            return Ok(Typed::new(
                row.lookup(abouts.iter().map(|about| self.intern(about)).collect()),
                Type::Text,
            ));
        }
        let Some(column) = table
            .columns
            .iter()
            .position(|(name, _)| fold(name) == word.key)
        else {
            let help = suggest(
                &word.text,
                table
                    .columns
                    .iter()
                    .map(|(name, _)| name.as_str())
                    .chain(["about"]),
            );
            return self.fail(
                Draft::new(
                    word.span,
                    format!("`{}` has no column called `{}`", table.name, word.text),
                )
                .help(help),
            );
        };
        self.read_column(who, set, column, row, word.span)
    }

    /// `row[kind]`, where the table has a column for each option that `kind` might be.
    pub(super) fn cell_by_option(
        &mut self,
        who: Option<usize>,
        set: usize,
        row: Node,
        index: &Expr,
    ) -> Checked<Typed> {
        let is_column = |word: &&Word| {
            self.program.sets[set]
                .columns
                .iter()
                .any(|(name, _)| fold(name) == word.key)
        };
        if let Some(word) = index
            .name()
            .filter(is_column)
            .filter(|word| !self.is_local(word))
        {
            return self.cell(who, set, row, word);
        }
        let Typed { node: option, ty } = self.plain_value(index)?;
        let Type::Option(options) = ty else {
            let message = format!(
                "`{}` is {}, and cannot pick a column",
                self.written(index.span),
                self.program.describe(ty)
            );
            return self.fail(
                Draft::new(index.span, message)
                    .help("give a `OneOf` whose options are the names of the columns"),
            );
        };
        let names: Vec<Word> = self.program.sets[options]
            .names()
            .map(|name| Word::new(name, index.span))
            .collect();
        let (local, at) = (self.temp(), self.temp());
        let cells = all(names
            .iter()
            .map(|name| self.cell(who, set, Node::local(local), name)))?;
        let ty = cells[0].ty;
        if let Some((_, other)) = cells.iter().zip(&names).find(|(cell, _)| cell.ty != ty) {
            let message = format!(
                "the columns `{}` and `{}` hold different kinds of thing",
                names[0].text, other.text
            );
            return self.fail(
                Draft::new(index.span, message)
                    .help("give every column that this might pick the same type"),
            );
        }
        let cell = Node::local(at).select(cells.into_iter().map(|cell| cell.node).collect());
        Ok(Typed::new(
            Node::Block(vec![Node::set(local, row), Node::set(at, option), cell]),
            ty,
        ))
    }
}
