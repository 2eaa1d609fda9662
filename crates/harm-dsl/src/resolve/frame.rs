//! The locals of the definition or the line in hand, and what it is allowed to do.
//!
//! An extra parameter's name may be one that a house rule has a use of its own for. So in the file
//! that declares it, the name means that parameter, or its default where there is none. In any
//! other file, it means the parameter only if it means nothing else.

use std::collections::BTreeSet;

use super::{
    Resolver,
    scope::{OwnName, Scope},
};
use crate::{
    error::{Checked, Draft},
    model::{
        Definition, Depth, Expr, ExprKind, FieldId, Hidden, Local, LocalId, Meaning,
        NamedCharacter, Origin, Presence, Role, Sheet, Type, Whose,
    },
    source::Span,
    syntax::{self, Word},
};

/// What may be done at some place. Each allows all that the one before it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    /// Only reading: a value, a range or a condition.
    #[default]
    Reads,
    /// Rolling too: a window's length, or a scenario's expression.
    Rolls,
    /// Changing the sheet and asking too: a rule's steps.
    Acts,
}

#[derive(Debug, Default)]
pub(super) struct Frame {
    /// What is being resolved, if it is something that other places use.
    pub definition: Option<Definition>,
    pub mode: Mode,
    /// The locals that have names here. A later one hides an earlier.
    pub visible: Vec<LocalId>,
    pub depth: Depth,
    /// The name that dice take here.
    pub dice_name: Option<Word>,
    /// Whether this is a `{…}` in a note or a reason.
    pub is_in_words: bool,
    /// The latest place at which a table, a list or a family could be named, for "did you mean".
    pub collection_at: Option<Span>,
    /// Unknown names are passed over: they might belong to an event that would use this.
    pub is_lenient: bool,
    /// Among the consequences of a mark, the tracks that they have marked in turn.
    pub marks: Option<BTreeSet<FieldId>>,
    /// Once the steps in hand have had a `stop`, the first local that was made after it.
    pub first_after_stop: Option<LocalId>,
    /// Whether this is for the table, and so has no sheet in hand.
    pub whose: Whose,
    /// Whether anything so far has needed the sheet in hand.
    pub needs_self: bool,
    /// The characters who stand before a dot in what is being resolved.
    pub named_characters: Vec<(Span, NamedCharacter)>,
}

impl Frame {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            ..Self::default()
        }
    }
}

impl<S: Scope> Resolver<'_, S> {
    pub(super) fn local(&self, local: LocalId) -> &Local {
        &self.index.locals[local]
    }

    /// A new local that nothing can name yet.
    pub(super) fn hidden_local(&mut self, name: Word, ty: Option<Type>, origin: Origin) -> LocalId {
        self.index.locals.push_and_get_key(Local {
            name,
            ty,
            origin,
            presence: Presence::Always,
            depth: self.frame.depth,
        })
    }

    /// A new local that nothing will name, to hold a value that is read more than once.
    pub(super) fn copy_local(&mut self, ty: Type, span: Span) -> LocalId {
        self.hidden_local(Word::new("", span), Some(ty), Origin::Given)
    }

    /// A new local that the language names, for what is resolved after it.
    pub(super) fn give_local(&mut self, name: &Word, ty: impl Into<Option<Type>>) -> LocalId {
        let local = self.hidden_local(name.clone(), ty.into(), Origin::Given);
        self.frame.visible.push(local);
        local
    }

    /// A new parameter or `let`.
    pub(super) fn declare_local(
        &mut self,
        name: &Word,
        ty: Option<Type>,
        origin: Origin,
    ) -> LocalId {
        let local = self.hidden_local(name.clone(), ty, origin);
        self.frame.visible.push(local);
        self.mention(name.span, Meaning::Local(local), Role::Declares);
        local
    }

    /// The local of `let name = value`. It has no type if its value was wrong, and no value if even
    /// that could not be read.
    pub(super) fn declare_let(
        &mut self,
        name: &Word,
        value: Option<&syntax::Expr>,
        ty: Option<Type>,
    ) -> LocalId {
        let hides = match (self.find_local(name), self.scope.own_name(name)) {
            (Some(local), _) => Some(Hidden::Local(local)),
            (None, Some(OwnName::Variable(variable, _))) => Some(Hidden::Variable(variable)),
            (None, _) => None,
        };
        let origin = Origin::Let {
            builds_on_name: value.is_some_and(|value| value.mentions(&name.key)),
            hides,
        };
        self.declare_local(name, ty, origin)
    }

    /// The local that `word` means.
    pub(super) fn find_local(&self, word: &Word) -> Option<LocalId> {
        let newest_first = self.frame.visible.iter().rev().copied();
        let mut named = newest_first.filter(|local| self.local(*local).name.key == word.key);
        if let Some(OwnName::Extra(..)) = self.scope.own_name(word) {
            return named.find(|local| {
                let declared = self.local(*local).declared();
                declared.is_some_and(|declared| declared.source == word.span.source)
            });
        }
        named.find(|local| !(self.local(*local).is_extra() && self.is_rulesets_name(word)))
    }

    /// The local that `word` means, noted as used.
    pub(super) fn use_local(&mut self, word: &Word) -> Option<LocalId> {
        let local = self.find_local(word)?;
        self.mention(word.span, Meaning::Local(local), Role::Uses);
        Some(local)
    }

    /// Whether something in the ruleset has this name, be it only an option.
    pub(super) fn is_rulesets_name(&self, word: &Word) -> bool {
        let model = self.model();
        model.names.contains_key(&word.key) || model.symbols.contains_key(&word.key)
    }

    /// Whether this name means something here that would hide one of the ruleset's.
    pub(super) fn hides_rulesets_name(&self, word: &Word) -> bool {
        self.find_local(word).is_some() || self.scope.own_name(word).is_some()
    }

    /// An entry on another's sheet knows that sheet by a local, which must then stay as it is.
    pub(super) fn check_holds_no_entries(&mut self, character: LocalId, span: Span) -> Checked<()> {
        let mut visible = self.frame.visible.iter().map(|local| self.local(*local));
        let is_theirs = |local: &&Local| matches!(local.ty, Some(Type::Entry(_, Sheet::Held(owner))) if owner == character);
        let Some(entry) = visible.find(is_theirs) else {
            return Ok(());
        };
        let name = &self.local(character).name.text;
        let message = format!(
            "`{name}` cannot change while `{}` is on their sheet",
            entry.name.text
        );
        self.fail(Draft::new(span, message).help("name the other character with a new `let`"))
    }

    /// Resolves something whose names end with it.
    pub(super) fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer_count = self.frame.visible.len();
        self.frame.depth.blocks += 1;
        let resolved = resolve(self);
        self.frame.depth.blocks -= 1;
        self.frame.visible.truncate(outer_count);
        resolved
    }

    /// Resolves something that sees just these locals.
    pub(super) fn seeing<T>(
        &mut self,
        locals: Vec<LocalId>,
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.frame.visible, locals);
        let resolved = resolve(self);
        self.frame.visible = outer;
        resolved
    }

    /// Resolves the body of a loop.
    pub(super) fn in_loop<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.depth.loops += 1;
        let resolved = resolve(self);
        self.frame.depth.loops -= 1;
        resolved
    }

    pub(super) fn in_mode<T>(&mut self, mode: Mode, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.mode, mode);
        let resolved = resolve(self);
        self.frame.mode = outer;
        resolved
    }

    /// Resolves something that sees no locals from around it.
    pub(super) fn in_frame<T>(&mut self, frame: Frame, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let resolved = resolve(self);
        self.frame = outer;
        resolved
    }
}

/// Reads a local that holds a copy of `value`.
pub(super) fn read_copy(copy: LocalId, value: &Expr) -> Expr {
    match value.known {
        Some(known) => Expr::literal(known, value.ty, value.span),
        None => Expr::new(ExprKind::Local(copy), value.ty, value.span),
    }
}
