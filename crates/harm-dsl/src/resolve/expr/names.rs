//! What a bare name means.
//!
//! The first of these that has the name wins:
//! 1. an option of the set that is wanted here;
//! 2. a local, and then one of the scope's own names;
//! 3. one of the ruleset's settings, tables, stats, tracks and values;
//! 4. `random`, and then the scope's last resort;
//! 5. an option of any set;
//! 6. `forever`, which comes before that where a `Time` is wanted;
//! 7. a character, `self` or `nobody`. Where a character is wanted, these come before any name that
//!    holds no character, and a character's own name before the ruleset's.
//!
//! Where text is wanted, an option's name comes before anything of that name that is not text.

use crate::{
    error::{Checked, Draft, Reported},
    model::{
        Definition, Expr, ExprKind, FieldId, FieldRef, Length, LocalId, Meaning, Name, Role, Sheet,
        Type,
    },
    resolve::{
        Resolver,
        scope::{OwnName, Scope},
    },
    source::Span,
    syntax::{self, Form, Word},
    text::fold,
};

/// `name` or `who.name`, where that is one of the ruleset's names.
#[derive(Clone, Copy)]
pub(in crate::resolve) struct Qualified<'e> {
    pub name: Name,
    pub word: &'e Word,
    pub owner: Option<Sheet>,
}

impl<S: Scope> Resolver<'_, S> {
    /// `owner` is set for `who.name`, which can only be on that character's sheet.
    pub(super) fn name(
        &mut self,
        word: &Word,
        owner: Option<Sheet>,
        hint: Option<Type>,
    ) -> Checked<Expr> {
        let wanted_set = hint.and_then(Type::options);
        if let Some(set) = wanted_set
            && let Some(position) = self.model().sets[set].position(&word.key)
        {
            return Ok(Expr::option(set, position, word.span));
        }

        let is_bare = owner.is_none();
        if is_bare
            && hint == Some(Type::Character)
            && self.prefers_character(word)
            && let Some(character) = self.character_word(word)
        {
            return character;
        }
        let is_symbol = is_bare && self.model().symbols.contains_key(&word.key);
        let prefers_symbol = is_symbol
            && hint == Some(Type::Text)
            && !matches!(self.type_of_name(word), Some(Type::Text | Type::Option(_)));
        if is_bare && !prefers_symbol {
            if let Some(local) = self.use_local(word) {
                self.check_is_one_value(local, word)?;
                return self.read_local(local, word.span);
            }
            if let Some(own) = self.scope.own_name(word) {
                return self.read_own_name(own, word.span);
            }
        }
        if let Some(name) = self.use_name(word)
            && !prefers_symbol
        {
            return self.read_declared(name, word, owner);
        }

        if let Some(set) = wanted_set
            && word.key == "random"
        {
            self.allow_nameless_chance(word)?;
            return self.random_option(set, word.span);
        }
        if is_bare && let Some(value) = self.scope.name_of_last_resort(word) {
            return Ok(value);
        }
        let is_forever = is_bare && word.key == Length::FOREVER_WORD;
        if is_forever && (!is_symbol || hint == Some(Type::Time)) {
            return Ok(Expr::literal(Length::raw_forever(), Type::Time, word.span));
        }
        if is_symbol {
            return Ok(self.symbol(word, hint));
        }
        if is_bare && let Some(character) = self.character_word(word) {
            return character;
        }
        Err(self.unknown_name(word, hint))
    }

    fn prefers_character(&mut self, word: &Word) -> bool {
        let is_in_cast = self.scope.character(&word.key).is_some();
        (is_in_cast && !self.hides_rulesets_name(word))
            || self.type_of_name(word) != Some(Type::Character)
    }

    /// One of the ruleset's names, noted as used.
    pub(in crate::resolve) fn use_name(&mut self, word: &Word) -> Option<Name> {
        let name = self.model().name(&word.key)?;
        self.mention(word.span, Meaning::Declared(name), Role::Uses);
        Some(name)
    }

    /// What `expr` names, if it is one of the ruleset's names and nothing hides it.
    pub(in crate::resolve) fn qualified<'e>(
        &mut self,
        expr: &'e syntax::Expr,
    ) -> Option<Qualified<'e>> {
        let (word, owner) = match &expr.form {
            Form::Name(word) if !self.hides_rulesets_name(word) => (word, None),
            Form::Member(base, member) => {
                let word = member.name()?;
                self.model().name(&word.key)?;
                (word, Some(self.character_in(base)?))
            }
            _ => return None,
        };
        let name = self.use_name(word)?;
        Some(Qualified { name, word, owner })
    }

    /// The plain type of a bare name, unless it is only an option or means nothing.
    pub(in crate::resolve) fn type_of_name(&mut self, word: &Word) -> Option<Type> {
        if let Some(local) = self.find_local(word) {
            return Some(self.model().plain_type(self.local(local).ty?));
        }
        match self.scope.own_name(word) {
            Some(OwnName::Extra(_, ty) | OwnName::Variable(_, ty)) => return Some(ty),
            Some(OwnName::Broken) => return None,
            None => {}
        }
        self.type_of_declared(word)
    }

    /// The type of one of the ruleset's names, whatever may hide it here.
    pub(super) fn type_of_declared(&mut self, word: &Word) -> Option<Type> {
        match self.model().name(&word.key)? {
            Name::Field(field) | Name::Member(field, _) => Some(self.model().fields[field].ty),
            Name::Setting(setting) => {
                S::require(self, Definition::Setting(setting), word.span).ok()?;
                Some(self.model().settings[setting].ty)
            }
            Name::Value(value) => {
                S::require(self, Definition::Value(value), word.span).ok()?;
                self.model().values[value].ty()
            }
            Name::Table(_) | Name::List(_) => None,
        }
    }

    pub(in crate::resolve) fn read_local(&self, local: LocalId, span: Span) -> Checked<Expr> {
        let ty = self.local(local).ty.ok_or(Reported)?;
        Ok(Expr::new(ExprKind::Local(local), ty, span))
    }

    fn read_own_name(&mut self, name: OwnName, span: Span) -> Checked<Expr> {
        match name {
            OwnName::Extra(default, ty) => Ok(Expr::literal(default, ty, span)),
            OwnName::Variable(variable, ty) => {
                self.mention(span, Meaning::Variable(variable), Role::Uses);
                Ok(Expr::new(ExprKind::Variable(variable), ty, span))
            }
            OwnName::Broken => Err(Reported),
        }
    }

    fn read_declared(&mut self, name: Name, word: &Word, owner: Option<Sheet>) -> Checked<Expr> {
        let span = word.span;
        match name {
            Name::Setting(id) => {
                S::require(self, Definition::Setting(id), span)?;
                let setting = &self.model().settings[id];
                let value = Expr::new(ExprKind::Setting(id), setting.ty, span);
                Ok(value.known_as(Some(setting.value)))
            }
            Name::Value(value) => self.call_value(value, word, &[], owner),
            Name::Member(field, position) => {
                let member = self.member_at(field, position, span);
                self.read_field(owner, field, member, span)
            }
            Name::Field(field) if self.model().fields[field].family.is_none() => {
                self.read_field(owner, field, None, span)
            }
            Name::Field(family) => {
                let is_of_flags = self.model().fields[family].ty == Type::Flag;
                self.fail(family_is_no_value(word, is_of_flags))
            }
            Name::Table(_) => self.fail(table_is_no_value(word)),
            Name::List(_) => self.fail(list_is_no_value(word)),
        }
    }

    /// The member of a family at this position, as an option.
    pub(in crate::resolve) fn member_at(
        &self,
        field: FieldId,
        position: usize,
        span: Span,
    ) -> Option<Expr> {
        let set = self.model().fields[field].family?;
        Some(Expr::option(set, position, span))
    }

    pub(super) fn read_field(
        &mut self,
        owner: Option<Sheet>,
        field: FieldId,
        member: Option<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let sheet = self.sheet_of_field(field, owner, span)?;
        let place = FieldRef {
            field,
            member: member.map(Box::new),
            span,
        };
        let ty = self.model().fields[field].ty;
        Ok(Expr::new(ExprKind::Field(sheet, place), ty, span))
    }

    /// An option's name, where no set is wanted. An option of just one set keeps that set's order
    /// and columns, and any other is only text.
    fn symbol(&mut self, word: &Word, hint: Option<Type>) -> Expr {
        let sets = self.model().sets.iter_enumerated();
        let homes = sets.filter_map(|(id, set)| Some((id, set.position(&word.key)?)));
        let homes: Vec<_> = homes.collect();
        for (set, _) in &homes {
            if let Some(Name::Table(_)) = self.model().name(&fold(&self.model().sets[*set].name)) {
                self.mention(word.span, Meaning::Set(*set), Role::Uses);
            }
        }
        if let [(set, position)] = homes[..]
            && hint != Some(Type::Text)
        {
            return Expr::option(set, position, word.span);
        }
        let spelling = self.model().symbols[&word.key].clone();
        Expr::literal(self.intern(&spelling), Type::Text, word.span)
    }
}

fn not_one_value(word: &Word, what: &str) -> Draft {
    let message = format!("`{}` is {what}, not one value", word.text);
    Draft::new(word.span, message)
}

fn family_is_no_value(word: &Word, is_of_flags: bool) -> Draft {
    let text = &word.text;
    let whole = if is_of_flags {
        format!("`any({text})` or `all({text})`")
    } else {
        format!("`sum({text})` or `highest({text})`")
    };
    not_one_value(word, "a family").help(format!("pick a member with `{text}[…]`, or use {whole}"))
}

fn table_is_no_value(word: &Word) -> Draft {
    not_one_value(word, "a table").help(format!("look a row up with `{}[…]`", word.text))
}

fn list_is_no_value(word: &Word) -> Draft {
    let text = &word.text;
    let help =
        format!("pick an entry with `{text}[name]`, or use `count({text})` or `name in {text}`");
    not_one_value(word, "a list").help(help)
}
