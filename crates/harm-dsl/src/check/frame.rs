//! The local names of the routine or line in hand, and what it is allowed to do.

use std::sync::Arc;

use super::{Checker, Typed, steps::Ends};
use crate::{
    error::Checked,
    ir::{Node, Piece, Span, Stop, StopKind, Template, Type},
    syntax::Word,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) enum Mode {
    /// Only reads: a value, a bound or a condition.
    #[default]
    Reads,
    /// May also roll: a window's length, or a scenario's expression.
    Rolls,
    /// May also change the sheet and ask: a rule's steps.
    Acts,
}

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub name: String,
    pub key: String,
    pub local: usize,
    /// `None` if its definition was wrong.
    pub ty: Option<Type>,
    pub presence: Presence,
    /// Only parameters and `let`s can be changed.
    pub changeable: bool,
    /// Where it is declared, if it is a parameter or a `let`.
    pub declared: Option<Span>,
    pub level: Level,
    /// Whether it starts from the ruleset's own name that it hides.
    pub stands_in: bool,
    /// The latest `let` in an inner block that hid it.
    pub hidden_by: Option<Word>,
    pub ends: Ends,
}

/// When a name has a value. At other times its local is absent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Presence {
    Always,
    /// An optional parameter.
    IfGiven,
    /// A choice among members or rows, none of which could stand for "nothing".
    IfChosen,
}

/// How many things of each kind a place lies inside.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Level {
    pub blocks: usize,
    pub loops: usize,
    /// Moves, choices, armour and rules, which see the names around the place that uses them.
    pub declarations: usize,
}

#[derive(Debug, Default)]
pub(super) struct Marking {
    pub field: usize,
    /// Whether its rules are done, and its overflow is being checked.
    pub overflows: bool,
    /// For each member, the local that holds the marks that have come back round to it.
    pub waiting: Vec<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Frame {
    pub mode: Mode,
    pub bindings: Vec<Binding>,
    pub level: Level,
    /// The name that dice take here.
    pub roll: Option<Word>,
    /// Unknown names are passed over: they might belong to an event that would use this.
    pub lenient: bool,
    /// The event or procedure whose steps these are.
    pub action: Option<usize>,
    /// Its names, where it makes the mark that is being checked.
    pub at_the_mark: Vec<Binding>,
    /// The marks whose consequences are being checked, outermost first.
    pub markings: Vec<Marking>,
    /// The local that says whether the steps in hand have met a `stop`, if they have one.
    pub stopped: Option<usize>,
    next: usize,
    pub locals: usize,
}

impl Frame {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            ..Self::default()
        }
    }

    pub fn find(&self, key: &str) -> Option<&Binding> {
        self.bindings
            .iter()
            .rev()
            .find(|binding| binding.key == key)
    }
}

impl Checker<'_> {
    /// A new local with no name.
    pub(super) fn temp(&mut self) -> usize {
        self.frame.next += 1;
        self.frame.locals = self.frame.locals.max(self.frame.next);
        self.frame.next - 1
    }

    pub(super) fn name_local(&mut self, name: &str, local: usize, ty: Option<Type>) {
        let key = crate::text::fold(name);
        self.frame.bindings.push(Binding {
            name: name.into(),
            key,
            local,
            ty,
            presence: Presence::Always,
            changeable: false,
            declared: None,
            level: self.frame.level,
            stands_in: false,
            hidden_by: None,
            ends: Ends::default(),
        });
    }

    /// The local of this name, noted as used.
    pub(super) fn local_named(&mut self, word: &Word) -> Option<Binding> {
        let binding = self.binding(word)?.clone();
        self.used_locals.extend(binding.declared);
        self.watch_local(word, &binding);
        Some(binding)
    }

    /// A new local with a name.
    pub(super) fn bind(&mut self, name: &str, ty: Type) -> usize {
        let local = self.temp();
        self.name_local(name, local, Some(ty));
        local
    }

    /// Checks something whose names end with it.
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let names = self.frame.bindings.len();
        self.frame.level.blocks += 1;
        let checked = check(self);
        self.frame.level.blocks -= 1;
        self.frame.bindings.truncate(names);
        checked
    }

    /// Checks the body of a loop.
    pub(super) fn in_loop<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.level.loops += 1;
        let checked = check(self);
        self.frame.level.loops -= 1;
        checked
    }

    /// Checks a move, a choice, armour or a rule, among the names of the place that uses it.
    pub(super) fn in_declaration<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.level.declarations += 1;
        let checked = self.scoped(check);
        self.frame.level.declarations -= 1;
        checked
    }

    /// Checks whole lines of a scenario. Their locals are used again, so a long block needs few.
    pub(super) fn line_scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let next = self.frame.next;
        let checked = self.scoped(check);
        self.frame.next = next;
        checked
    }

    pub(super) fn in_mode<T>(&mut self, mode: Mode, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.mode, mode);
        let checked = check(self);
        self.frame.mode = outer;
        checked
    }

    /// Works out `value` once, and hands `then` a way to read it as often as it likes.
    pub(super) fn once(
        &mut self,
        value: Node,
        then: impl FnOnce(&mut Self, Node) -> Checked<Node>,
    ) -> Checked<Node> {
        if value.constant().is_some() {
            return then(self, value);
        }
        let local = self.temp();
        Ok(Node::Block(vec![
            Node::set(local, value),
            then(self, Node::local(local))?,
        ]))
    }
}

/// Builds a message whose gaps are filled in play.
#[derive(Default)]
pub(super) struct Message {
    pub template: Template,
    pub values: Vec<Node>,
}

impl Message {
    pub fn new(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.template.0.push(Piece::Text(text.into()));
        self
    }

    pub fn value(mut self, value: Typed) -> Self {
        self.template.0.push(Piece::Value(value.ty));
        self.values.push(value.node);
        self
    }

    pub fn stop(self, kind: StopKind, span: Span, help: Option<String>) -> Node {
        Node::Stop(
            Arc::new(Stop {
                kind,
                text: self.template,
                help,
                span,
            }),
            self.values,
        )
    }

    pub fn fault(self, span: Span, help: impl Into<String>) -> Node {
        self.stop(StopKind::Fault, span, Some(help.into()))
    }
}
