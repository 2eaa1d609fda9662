//! Characters: as values, before a dot, and as things to go through.
//!
//! The character before a dot may be any expression, as in `target.guard.hp`. It is worked out
//! once, into a local, ahead of the smallest expression, step or line that holds the dot. All that
//! reads the sheet then knows it by that local.
//!
//! `self`, `nobody`, `everyone`, `allies` and `enemies` are hidden by any other meaning.

use super::aggregates::unnamed;
use crate::{
    error::{Checked, Reported},
    model::{
        CastId, Company, Expr, ExprKind, FieldId, ListId, NOBODY, Name, NamedCharacter, Origin,
        PickAmong, Presence, Sheet, Type, Whose,
    },
    resolve::{
        Resolver,
        scope::{OwnName, Scope},
    },
    source::Span,
    syntax::{self, Form, Word},
};

/// The built-ins that give one of the things that they are given.
const PICKERS: [&str; 5] = ["pick", "first", "last", "with_highest", "with_lowest"];

impl<S: Scope> Resolver<'_, S> {
    /// A character's own name, `self` or `nobody`.
    pub(super) fn character_word(&mut self, word: &Word) -> Option<Checked<Expr>> {
        let literal = |raw| Expr::literal(raw, Type::Character, word.span);
        if let Some(who) = self.scope.character(&word.key) {
            return Some(Ok(literal(who.raw())));
        }
        match word.key.as_str() {
            "nobody" => Some(Ok(literal(NOBODY))),
            "self" => Some(S::sheet(self, None, word.span).map(|sheet| match sheet {
                Sheet::Of(who) => literal(who.raw()),
                _ => Expr::new(ExprKind::Myself, Type::Character, word.span),
            })),
            _ => None,
        }
    }

    /// The character that a text names.
    pub(super) fn character_spelt(&mut self, key: i64, span: Span) -> Checked<Expr> {
        let name = self.spelling(key);
        match self.scope.character(&name) {
            Some(who) => Ok(Expr::literal(who.raw(), Type::Character, span)),
            None => Err(self.unknown_character(&name, span)),
        }
    }

    /// The sheet of a field or a list. `owner` is the character named before it, if any.
    pub(in crate::resolve) fn sheet_for(
        &mut self,
        whose: Whose,
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<Sheet> {
        match whose {
            Whose::Character => S::sheet(self, owner, span),
            Whose::Table => Ok(Sheet::InHand),
        }
    }

    pub(in crate::resolve) fn sheet_of_field(
        &mut self,
        field: FieldId,
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<Sheet> {
        self.sheet_for(self.model().fields[field].whose, owner, span)
    }

    pub(in crate::resolve) fn sheet_of_list(
        &mut self,
        list: ListId,
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<Sheet> {
        self.sheet_for(self.model().lists[list].whose, owner, span)
    }

    /// The sheet of the character that stands before a dot, if `written` is one.
    pub(in crate::resolve) fn character_in(&mut self, written: &syntax::Expr) -> Option<Sheet> {
        let mut named = self.frame.named_characters.iter();
        if let Some((_, known)) = named.find(|(span, _)| *span == written.span) {
            return Some(Sheet::Held(known.local));
        }
        if let Some(who) = self.named_in_cast(written) {
            return Some(Sheet::Of(who));
        }
        if !self.may_be_a_character(written) {
            return None;
        }
        let value = self.expr(written, None).ok()?;
        (value.ty == Type::Character).then(|| self.sheet_of(value, written.span))
    }

    /// The character whose own name `written` is. Only a `let` or a local that could itself stand
    /// before a dot hides that.
    pub(in crate::resolve) fn named_in_cast(&self, written: &syntax::Expr) -> Option<CastId> {
        match &written.form {
            Form::Name(word) => {
                let is_hidden = match (self.find_local(word), self.scope.own_name(word)) {
                    (Some(local), _) => matches!(
                        self.local(local).ty,
                        Some(Type::Entry(..) | Type::Option(_) | Type::Character)
                    ),
                    (None, own) => matches!(own, Some(OwnName::Variable(_, Type::Character))),
                };
                self.scope.character(&word.key).filter(|_| !is_hidden)
            }
            Form::Text(name) if !name.is_empty() => self.scope.character(name),
            _ => None,
        }
    }

    /// Whether `written` is worth resolving to see if it is a character, going by its last name.
    fn may_be_a_character(&mut self, written: &syntax::Expr) -> bool {
        match &written.form {
            Form::Name(word) if !self.has_a_meaning(word) => {
                matches!(word.key.as_str(), "self" | "nobody")
            }
            Form::Name(word) if self.hides_rulesets_name(word) => {
                self.type_of_name(word) == Some(Type::Character)
            }
            Form::Name(word) => self.is_declared_as_a_character(word),
            Form::Call(name, _) => {
                PICKERS.contains(&name.key.as_str())
                    || self.scope.action_giving_a_value(name).is_some()
                    || self.is_declared_as_a_character(name)
            }
            Form::Member(_, member) => match &member.form {
                Form::Name(word) => {
                    self.is_a_part_that_holds_one(word) || self.is_declared_as_a_character(word)
                }
                _ => self.may_be_a_character(member),
            },
            Form::Index(whole, _) => match self.spread_named(whole) {
                Some(whole) => matches!(self.type_of_parts(whole), Ok(Type::Character)),
                None => self.may_be_a_character(whole),
            },
            Form::If { otherwise, .. } => {
                self.named_in_cast(otherwise).is_some() || self.may_be_a_character(otherwise)
            }
            _ => false,
        }
    }

    fn is_declared_as_a_character(&mut self, word: &Word) -> bool {
        // Before a dot, an option's name is a row, and may well stand in the value of that name.
        let is_an_option = self.model().symbols.contains_key(&word.key);
        let is_a_value = matches!(self.model().name(&word.key), Some(Name::Value(_)));
        !(is_an_option && is_a_value) && self.type_of_declared(word) == Some(Type::Character)
    }

    /// Whether some list's entries, or the results of events, have a character of this name.
    fn is_a_part_that_holds_one(&self, word: &Word) -> bool {
        let model = self.model();
        let mut cells = model.lists.iter().flat_map(|list| &list.cells);
        let result = model
            .result(&word.key)
            .map(|result| model.results[result].ty);
        result == Some(Type::Character)
            || cells.any(|cell| cell.key == word.key && cell.ty == Type::Character)
    }

    /// The sheet of `character`, which is written at `span`.
    pub(super) fn sheet_of(&mut self, character: Expr, span: Span) -> Sheet {
        if let Some(who) = character.known.and_then(CastId::from_raw) {
            return Sheet::Of(who);
        }
        match character.kind {
            ExprKind::Myself => Sheet::InHand,
            ExprKind::Local(local) if self.local(local).presence == Presence::Always => {
                Sheet::Held(local)
            }
            _ => {
                // No expression can spell this name, which is there for messages.
                let name = Word::new(&self.written(span), span);
                let local = self.hidden_local(name, Some(Type::Character), Origin::Given);
                let named = NamedCharacter {
                    local,
                    value: character,
                };
                self.frame.named_characters.push((span, named));
                Sheet::Held(local)
            }
        }
    }

    /// Resolves something, and has `wrap` put it after the characters that stand before its dots.
    pub(in crate::resolve) fn with_named_characters<T>(
        &mut self,
        resolve: impl FnOnce(&mut Self) -> Checked<T>,
        wrap: impl FnOnce(Vec<NamedCharacter>, T) -> T,
    ) -> Checked<T> {
        let outer_count = self.frame.named_characters.len();
        let resolved = resolve(self);
        if self.frame.named_characters.len() <= outer_count {
            return resolved;
        }
        let named = self.frame.named_characters.drain(outer_count..);
        let named = named.map(|(_, named)| named).collect();
        Ok(wrap(named, resolved?))
    }

    /// Whether `written` is a side, or one of the words for several characters.
    pub(in crate::resolve) fn is_a_company(&self, written: &syntax::Expr) -> bool {
        let is_relative = |word: &Word| matches!(word.key.as_str(), "allies" | "enemies");
        match &written.form {
            Form::Name(word) if self.hides_rulesets_name(word) => false,
            Form::Name(word) if self.scope.side(&word.key).is_some() => {
                !self.is_something_to_go_through(word)
            }
            Form::Name(word) => {
                (word.key == "everyone" || is_relative(word))
                    && self.model().name(&word.key).is_none()
                    && self.scope.character(&word.key).is_none()
            }
            Form::Text(name) => self.scope.side(name).is_some(),
            Form::Member(_, member) => member.name().is_some_and(|word| {
                let mut cells = self.model().lists.iter().flat_map(|list| &list.cells);
                let mut tables = self.model().tables.iter();
                is_relative(word)
                    && self.model().name(&word.key).is_none()
                    && self.model().result(&word.key).is_none()
                    && cells.all(|cell| cell.key != word.key)
                    && tables.all(|table| table.column(&word.key).is_none())
            }),
            _ => false,
        }
    }

    pub(in crate::resolve) fn is_something_to_go_through(&self, word: &Word) -> bool {
        match self.model().name(&word.key) {
            Some(Name::Table(_) | Name::List(_)) => true,
            Some(Name::Field(field)) => self.model().fields[field].family.is_some(),
            _ => false,
        }
    }

    /// `written` has passed [`is_a_company`](Self::is_a_company).
    pub(super) fn company(&mut self, written: &syntax::Expr) -> Checked<Company> {
        let (name, owner) = match &written.form {
            Form::Member(base, member) => {
                (&member.name().ok_or(Reported)?.key, Some(self.owner(base)?))
            }
            Form::Name(word) => (&word.key, None),
            Form::Text(name) => (name, None),
            _ => return Err(Reported),
        };
        if let Some(side) = self.scope.side(name).filter(|_| owner.is_none()) {
            return Ok(Company::Side(side));
        }
        match name.as_str() {
            "allies" => S::sheet(self, owner, written.span).map(Company::AlliesOf),
            "enemies" => S::sheet(self, owner, written.span).map(Company::EnemiesOf),
            _ => Ok(Company::Everyone),
        }
    }

    /// The sheet of what stands before a dot, where that must be a character.
    pub(in crate::resolve) fn owner(&mut self, written: &syntax::Expr) -> Checked<Sheet> {
        if let Some(sheet) = self.character_in(written) {
            return Ok(sheet);
        }
        if let Some(word) = written.name().filter(|word| !self.has_a_meaning(word)) {
            return Err(self.unknown_character(&word.text, word.span));
        }
        let character = self.expect(written, Type::Character)?;
        Ok(self.sheet_of(character, written.span))
    }

    /// `pick(c in party where c.standing)`, or `pick(party)`. `None` if `argument` is one value.
    pub(super) fn pick_among(
        &mut self,
        word: &Word,
        argument: &syntax::Expr,
    ) -> Option<Checked<Expr>> {
        let written = match argument.each() {
            // With a name that means something, `pick(a in b)` is a test.
            Some(each)
                if matches!(argument.form, Form::In(..))
                    && self.has_a_meaning(&each.name)
                    && !self.is_a_company(&each.source) =>
            {
                return None;
            }
            Some(each) => each,
            None if self.is_a_company(argument) => unnamed(argument),
            None => return None,
        };
        Some(self.pick_of_each(word, &written, argument.span))
    }

    fn pick_of_each(&mut self, word: &Word, written: &syntax::Each, span: Span) -> Checked<Expr> {
        self.allow_nameless_chance(word)?;
        let things = self.things(&written.source)?;
        let (each, value) = self.each(written, things, |this, item| match &written.value {
            Some(value) => this.plain_value(value),
            None => this.read_local(item, span),
        })?;
        let ty = value.ty;
        let pick = PickAmong {
            each,
            value,
            word: word.span,
        };
        Ok(Expr::new(ExprKind::PickAmong(Box::new(pick)), ty, span))
    }
}

/// `value`, once the characters before its dots are known.
pub(super) fn after_naming(named: Vec<NamedCharacter>, value: Expr) -> Expr {
    if value.known.is_some() {
        return value;
    }
    let Expr { ty, span, .. } = value;
    Expr::new(ExprKind::Naming(named, Box::new(value)), ty, span)
}
