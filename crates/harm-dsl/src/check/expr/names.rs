//! What a name means: bare, after a dot, or before an index.

use super::super::{
    Checker, Job, Typed,
    declare::Action,
    frame::{Binding, Message, Presence},
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{ABSENT, BinOp, ListRef, Name, Node, OptionSet, Place, ROUNDS, Span, Type, fold},
    syntax::{Expr, Form, Word},
    text::{nearest, suggest},
};

impl Checker<'_> {
    /// One of the ruleset's names, noted as used.
    pub(in crate::check) fn declared_name(&mut self, word: &Word) -> Option<Name> {
        let (name, _) = *self.program.names.get(&word.key)?;
        if self.script.is_none() {
            self.used.insert(("names", word.key.clone()));
        }
        Some(name)
    }

    pub(in crate::check) fn is_local(&self, word: &Word) -> bool {
        self.binding(word).is_some()
            || self.own_extra(word).is_some()
            || self.global(word).is_some()
    }

    /// The type of a bare name, where that is known without checking anything more.
    pub(in crate::check) fn bound_type(&mut self, word: &Word) -> Option<Type> {
        if let Some(binding) = self.binding(word) {
            return binding.ty.map(|ty| self.plain_type(ty));
        }
        match self.program.names.get(&word.key).map(|(name, _)| *name) {
            _ if let Some(extra) = self.own_extra(word) => {
                self.expr(&extra.default, None).ok().map(|value| value.ty)
            }
            _ if let Some(global) = self.global(word) => global.ok().map(|global| global.ty),
            Some(Name::Field(field) | Name::Member(field, _)) => {
                Some(self.program.fields[field].ty)
            }
            Some(Name::Setting(at)) => self
                .routine(Job::Setting(at), word.span)
                .ok()
                .map(|id| self.program.routines[id].ty),
            Some(Name::Value(at)) => self
                .routine(Job::Value(at), word.span)
                .ok()
                .map(|id| self.program.routines[id].ty),
            _ => None,
        }
    }

    /// `who` is set for `who.name`, which can only be on that character's sheet.
    pub(super) fn name(
        &mut self,
        word: &Word,
        who: Option<usize>,
        hint: Option<Type>,
    ) -> Checked<Typed> {
        let set = match hint {
            Some(Type::Option(set) | Type::Several(set)) => Some(set),
            _ => None,
        };
        if let Some((set, at)) =
            set.and_then(|set| Some((set, self.program.sets[set].position(&word.key)?)))
        {
            return Ok(Typed::new(at, Type::Option(set)));
        }
        let symbol = self
            .program
            .symbols
            .get(&word.key)
            .cloned()
            .filter(|_| who.is_none());
        let prefers_symbol = symbol.is_some()
            && hint == Some(Type::Text)
            && !matches!(self.bound_type(word), Some(Type::Text | Type::Option(_)));
        if who.is_none() && !prefers_symbol {
            if let Some(binding) = self.local_named(word) {
                return read_local(&binding, word);
            }
            if let Some(extra) = self.own_extra(word) {
                return self.expr(&extra.default, None);
            }
            if let Some(global) = self.global(word) {
                self.watch_global(word);
                return global;
            }
        }
        match (
            self.declared_name(word).filter(|_| !prefers_symbol),
            symbol,
            set,
        ) {
            (Some(name), ..) => self.declared_value(name, word, who),
            (_, _, Some(set)) if word.key == "random" => {
                let count = self.program.sets[set].members.len();
                Ok(Typed::new(
                    self.uniform(count.into(), word)?,
                    Type::Option(set),
                ))
            }
            _ if word.key == "rounds" && self.script.is_some() && who.is_none() => {
                Ok(Typed::new(Place::Global(ROUNDS).read(), Type::Number))
            }
            (_, Some(symbol), _) => {
                // An option of just one set keeps that set's order and columns.
                let sets = self.program.sets.iter().enumerate();
                let homes: Vec<_> = sets
                    .filter_map(|(at, set)| Some((at, set.position(&word.key)?)))
                    .collect();
                match homes[..] {
                    [(set, at)] if hint != Some(Type::Text) => {
                        Ok(Typed::new(at, Type::Option(set)))
                    }
                    _ => Ok(Typed::new(self.intern(&symbol), Type::Text)),
                }
            }
            _ => Err(self.unknown(word, hint)),
        }
    }

    fn declared_value(&mut self, name: Name, word: &Word, who: Option<usize>) -> Checked<Typed> {
        let (field, member) = match name {
            Name::Setting(at) => return self.call(Job::Setting(at), vec![], word.span),
            Name::Value(at) => return self.value_call(at, word, &[], who),
            Name::Member(field, member) => (field, member),
            Name::Field(field) if self.program.fields[field].family.is_none() => (field, 0),
            Name::Field(_) | Name::Table(_) | Name::List(_) => {
                let text = &word.text;
                let (what, help) = match name {
                    Name::Field(field) if self.program.fields[field].ty == Type::Flag => (
                        "a family",
                        format!(
                            "pick a member with `{text}[…]`, or use `any({text})` or `all({text})`"
                        ),
                    ),
                    Name::Field(_) => (
                        "a family",
                        format!(
                            "pick a member with `{text}[…]`, or use `sum({text})` or `highest({text})`"
                        ),
                    ),
                    Name::Table(_) => ("a table", format!("look a row up with `{text}[…]`")),
                    _ => (
                        "a list",
                        format!(
                            "pick an entry with `{text}[name]`, or use `count({text})` or `name in {text}`"
                        ),
                    ),
                };
                return self.fail(
                    Draft::new(word.span, format!("`{text}` is {what}, not one value")).help(help),
                );
            }
        };
        let field = &self.program.fields[field];
        let (read, ty) = (field.place(member.into()).read(), field.ty);
        Ok(Typed::new(self.on_sheet(who, read, word.span)?, ty))
    }

    pub(in crate::check) fn unknown(&mut self, word: &Word, hint: Option<Type>) -> Reported {
        if self.frame.lenient {
            return Reported;
        }
        let locals = self
            .frame
            .bindings
            .iter()
            .map(|binding| binding.name.as_str());
        let lets = self
            .script
            .iter()
            .flat_map(|script| script.scope.lets.iter().map(|(name, _)| name.as_str()));
        let declared = self
            .program
            .names
            .keys()
            .chain(self.program.symbols.keys())
            .map(String::as_str);
        let mut known: Vec<&str> = locals
            .chain(lets)
            .chain(declared)
            .chain(["true", "false"])
            .collect();
        self.charge(known.len());
        known.sort_unstable();
        let near = nearest(&word.text, &known);
        let draft = match (hint, near) {
            (Some(Type::Option(set) | Type::Several(set)), _)
                if near.is_none()
                    || nearest(
                        &word.text,
                        &self.program.sets[set].names().collect::<Vec<_>>(),
                    )
                    .is_some() =>
            {
                self.not_an_option(&word.text, set, word.span)
            }
            _ => {
                let text = &word.text;
                let help = match word.key.as_str() {
                    "random" => "`random` stands where an option is expected. For a number, roll dice".into(),
                    "last" => "name a result of the latest event, as in `last.total`".into(),
                    "yes" | "no" | "on" | "off" => "write `true` or `false`".into(),
                    key if self.script.as_ref().is_some_and(|script| script.scope.character(key).is_some()) => format!("say what of theirs you mean, as in `{text}.NAME`"),
                    key if self.program.event(key).is_some() => format!("`{text}` is an event, which has no value"),
                    key if let Some(field) = self.program.fields.iter().find(|field| field.labels.iter().any(|label| fold(label) == key)) => format!("a label is only shown on the sheet. Compare `{}` with a number, or make it a `OneOf`", field.name),
                    "otherwise" => "a row for everything else has an open range, such as `7 or more`".into(),
                    key if self.program.clock(key).is_some() => format!("a unit of time follows a number: `1 {text}`"),
                    _ if let Some(owner) = self.owner_of_parameter(word) => format!("it is a parameter of `{owner}`, and is not seen here. An event or a procedure can add it to its own `takes`, and a window can name it with `let`. A rule sees it with `on_event: \"{owner}\"`, or with `during: \"{owner}\"` beside `on_marking`"),
                    _ if hint == Some(Type::Text) && self.script.is_some() => format!("text goes in quotes: \"{text}\""),
                    _ if let Some(near) = near => format!("did you mean `{near}`?"),
                    _ if hint == Some(Type::Text) => format!("text goes in single quotes: '{text}'"),
                    _ if self.script.is_some() => "`harm doc` lists a ruleset's names, and `let` makes one of your own".into(),
                    _ => "declare it under `settings`, `stats`, `tracks` or `values`, add it to the event's `takes`, or name it with `let`".into(),
                };
                Draft::new(word.span, format!("nothing is called `{text}`"))
                    .label("not in this ruleset")
                    .help(help)
            }
        };
        self.problems.add(draft)
    }

    fn owner_of_parameter(&self, word: &Word) -> Option<&str> {
        let takes_it =
            |action: &&Action| action.params.iter().any(|(name, _)| name.key == word.key);
        self.declared
            .actions
            .iter()
            .find(takes_it)
            .map(|action| action.name.text.as_str())
    }

    /// `name` or `who.name`, where that is one of the ruleset's names and no local hides it.
    pub(in crate::check) fn qualified<'e>(
        &mut self,
        expr: &'e Expr,
    ) -> Option<(Name, &'e Word, Option<usize>)> {
        let (word, who) = match &expr.form {
            Form::Name(word) if !self.is_local(word) => (word, None),
            Form::Member(base, member) => (member.name()?, Some(self.character_in(base)?)),
            _ => return None,
        };
        Some((self.declared_name(word)?, word, who))
    }

    pub(super) fn member(&mut self, base: &Expr, member: &Expr) -> Checked<Typed> {
        let word = match (&member.form, self.character_in(base)) {
            (Form::Name(word), who @ Some(_)) => return self.name(word, who, None),
            (Form::Call(word, arguments), who @ Some(_)) => {
                return self.function_call(member, word, arguments, who, None);
            }
            (Form::Name(word), None) => word,
            _ => return Err(self.no_character(base)),
        };
        let unbound = base.name().filter(|base| !self.is_local(base));
        if unbound.is_some_and(|base| base.key == "last") && self.script.is_some() {
            return self.last_result(word);
        }
        if unbound.is_some_and(|base| {
            !self.program.names.contains_key(&base.key)
                && !self.program.symbols.contains_key(&base.key)
        }) && self.script.is_some()
        {
            return Err(self.no_character(base));
        }
        // `sword.harm`: a bare option is read as a row of the table that has such a column.
        let has_column = |set: &usize| {
            self.program.sets[*set]
                .columns
                .iter()
                .any(|(name, _)| fold(name) == word.key)
                || word.key == "about"
        };
        let with_column: Vec<usize> = (0..self.program.sets.len()).filter(has_column).collect();
        let hint = with_column.iter().find(|set| {
            unbound.is_some_and(|base| self.program.sets[**set].position(&base.key).is_some())
        });
        let value = self.expr(base, hint.map(|set| Type::Option(*set)))?;
        match (value.ty, &with_column[..]) {
            (Type::Entry(list, who), _) => {
                let at = self.list_field(list, word)?;
                let (field, column) = &self.program.lists[list].fields[at];
                let (column, ty) = (*column, field.ty);
                let read = |row| Place::cell(ListRef::Sheet(list), row, column).read();
                Ok(Typed::new(
                    self.on_sheet_at(who, value.node, word.span, read)?,
                    ty,
                ))
            }
            (Type::Option(set), _) => {
                self.cell(self.character_at_root(base), set, value.node, word)
            }
            (Type::Text, &[set]) => {
                let row = self.convert(value, Type::Option(set), base.span)?;
                self.cell(self.character_at_root(base), set, row, word)
            }
            (ty, _) => {
                let message = format!(
                    "`{}` is {}, which has no `{}`",
                    self.written(base.span),
                    self.program.describe(ty),
                    word.text
                );
                let help = if word.key == "max" {
                    format!("write `maximum({})`", self.written(base.span))
                } else {
                    "a dot comes after a list's entry or a table's row".into()
                };
                self.fail(Draft::new(word.span, message).help(help))
            }
        }
    }

    pub(in crate::check) fn list_field(&mut self, list: usize, word: &Word) -> Checked<usize> {
        let list = &self.program.lists[list];
        list.fields
            .iter()
            .position(|(field, _)| fold(&field.name) == word.key)
            .ok_or_else(|| {
                let help = suggest(&word.text, list.fields.iter().map(|(field, _)| &field.name));
                self.problems.add(
                    Draft::new(
                        word.span,
                        format!("an entry of `{}` has no `{}`", list.name, word.text),
                    )
                    .help(help),
                )
            })
    }

    /// Calls a routine that may read the sheet.
    pub(super) fn call_on(
        &mut self,
        who: Option<usize>,
        job: Job,
        arguments: Vec<Node>,
        span: Span,
    ) -> Checked<Typed> {
        let Typed { node, ty } = self.call(job, arguments, span)?;
        let reads = matches!(node, Node::Call(id, _) if !self.program.routines[id].summary.reads.is_empty());
        let node = match node {
            Node::Call(id, arguments) if reads => {
                let mut steps = vec![];
                let arguments = arguments
                    .into_iter()
                    .map(|argument| self.beforehand(who, argument, &mut steps));
                let call = Node::Call(id, arguments.collect());
                self.on_sheet(who, call, span)?.after(steps)
            }
            node => node,
        };
        match ty {
            Type::Entry(list, None) => {
                Ok(Typed::new(node, Type::Entry(list, self.owner(who, span)?)))
            }
            ty => Ok(Typed { node, ty }),
        }
    }

    pub(super) fn index(&mut self, base: &Expr, index: &Expr) -> Checked<Typed> {
        match self.qualified(base) {
            Some((Name::Field(field), word, who))
                if let Some(set) = self.program.fields[field].family =>
            {
                let member = self.expect(index, Type::Option(set))?;
                let mut steps = vec![];
                let member = self.beforehand(who, member, &mut steps);
                let (read, ty) = (
                    self.program.fields[field].place(member).read(),
                    self.program.fields[field].ty,
                );
                Ok(Typed::new(
                    self.on_sheet(who, read, word.span)?.after(steps),
                    ty,
                ))
            }
            Some((Name::Table(set), _, who)) => {
                let row = if self.program.sets[set].ranged {
                    let number = self.expect(index, Type::Number)?;
                    self.call_on(who, Job::Row(set), vec![number], index.span)?
                        .node
                } else {
                    self.expect(index, Type::Option(set))?
                };
                if self.program.sets[set].gives {
                    self.read_column(who, set, 0, row, base.span)
                } else {
                    Ok(Typed::new(row, Type::Option(set)))
                }
            }
            Some((Name::List(list), word, who)) => {
                let (ty, row) = (self.program.lists[list].fields[0].0.ty, self.temp());
                let key = self.expect(index, ty)?;
                let mut steps = vec![];
                let key = self.beforehand(who, key, &mut steps);
                let find = self.once(key, |_, key| {
                    let message = Message::new(format!("`{}` has no entry `", word.text))
                        .value(Typed::new(key.clone(), ty))
                        .text("`");
                    let missing = message.fault(
                        base.span.to(index.span),
                        format!("test `… in {}` first", word.text),
                    );
                    let find = Node::set(row, Node::Find(ListRef::Sheet(list), Box::new(key)));
                    Ok(Node::Block(vec![
                        find,
                        Node::local(row).with(BinOp::Lt, 0).then(missing),
                        Node::local(row),
                    ]))
                })?;
                let find = self.on_sheet(who, find, word.span)?.after(steps);
                Ok(Typed::new(
                    find,
                    Type::Entry(list, self.owner(who, word.span)?),
                ))
            }
            _ if self.is_dice(base) => self.nth_die(base, index),
            _ => {
                let name = base.name().filter(|name| !self.is_local(name));
                let is_home = |set: &OptionSet| {
                    !set.columns.is_empty()
                        && name.is_some_and(|name| set.position(&name.key).is_some())
                };
                let home = self.program.sets.iter().position(is_home);
                match self.expr(base, home.map(Type::Option))? {
                    Typed {
                        node,
                        ty: Type::Option(set),
                    } if !self.program.sets[set].columns.is_empty() => {
                        self.cell_by_option(self.character_at_root(base), set, node, index)
                    }
                    Typed {
                        ty: Type::Pool(_), ..
                    } => self.nth_die(base, index),
                    Typed { ty, .. } => {
                        let help = "square brackets come after a family, a table, a row with columns, a list or a roll";
                        Err(self.cannot_be_read(base, ty, help))
                    }
                }
            }
        }
    }
}

/// Reads a local, and stops play if it has no value.
fn read_local(binding: &Binding, word: &Word) -> Checked<Typed> {
    let ty = binding.ty.ok_or(Reported)?;
    let value = Node::local(binding.local);
    let text = &word.text;
    let missing = match binding.presence {
        Presence::Always => return Ok(Typed::new(value, ty)),
        Presence::IfGiven => Message::new(format!("`{text}` was not given"))
            .fault(word.span, format!("test `given({text})` first")),
        Presence::IfChosen => Message::new(format!("nothing was chosen, so `{text}` has no value"))
            .fault(
                word.span,
                format!("test `given({text})` first, or move this step into the option's `then`"),
            ),
    };
    Ok(Typed::new(
        Node::Block(vec![
            value.clone().with(BinOp::Eq, ABSENT).then(missing),
            value,
        ]),
        ty,
    ))
}
