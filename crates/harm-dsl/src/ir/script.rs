//! A checked scenario.

use rustc_hash::FxHashMap;

use super::{Node, Program, Sources, Span, Texts, Type, fold, key};
use crate::{Error, Source};

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The ruleset's sources, and then the scenario's own.
    pub sources: Sources,
    pub texts: Texts,
    /// The lines and blocks that stand at the top level.
    pub statements: Vec<Statement>,
    pub measures: Vec<Measure>,
    pub targets: Vec<Target>,
    pub snapshot: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub node: Node,
    pub locals: usize,
    pub span: Span,
    /// What it brings into scope once it has been played.
    pub adds: Option<Addition>,
    /// An earlier line with the same words and meaning, whose code will do for this one.
    pub repeats: Option<Span>,
}

impl Statement {
    /// Whether it is the measure `rounds`, and nothing more.
    pub fn is_rounds(&self) -> bool {
        matches!(&self.node, Node::Line(value, ..) if matches!(**value, Node::Read(super::Place::Global(super::ROUNDS))))
    }
}

#[derive(Clone, Debug)]
pub enum Addition {
    /// The name is empty for a character that has none.
    Character(String),
    Let(String, Type),
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    pub ty: Type,
    pub value: Statement,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub measure: usize,
    pub low: f64,
    pub high: f64,
    pub span: Span,
}

/// The characters and `let`s that a line can name.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub characters: Vec<String>,
    pub lets: Vec<(String, Type)>,
    /// By key and not by name, since a game may have very many.
    character_at: FxHashMap<i64, usize>,
    let_at: FxHashMap<String, usize>,
    /// Each `let` that has changed its type, with the type that it had, oldest first.
    retyped: Vec<(usize, Type)>,
}

/// How far a [`Scope`] had come at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeMark {
    characters: usize,
    lets: usize,
    retyped: usize,
}

impl Scope {
    pub fn character(&self, name: &str) -> Option<usize> {
        self.character_at.get(&key(name)).copied()
    }

    pub fn binding(&self, name: &str) -> Option<usize> {
        self.let_at.get(&fold(name)).copied()
    }

    pub fn add(&mut self, addition: &Addition) {
        match addition {
            Addition::Character(name) => {
                self.character_at.insert(key(name), self.characters.len());
                self.characters.push(name.clone());
            }
            Addition::Let(name, ty) => match self.binding(name) {
                Some(at) if self.lets[at].1 == *ty => {}
                Some(at) => self
                    .retyped
                    .push((at, std::mem::replace(&mut self.lets[at].1, *ty))),
                None => {
                    self.let_at.insert(fold(name), self.lets.len());
                    self.lets.push((name.clone(), *ty));
                }
            },
        }
    }

    pub fn mark(&self) -> ScopeMark {
        ScopeMark {
            characters: self.characters.len(),
            lets: self.lets.len(),
            retyped: self.retyped.len(),
        }
    }

    /// Takes back all that was added since `mark`.
    pub fn rewind(&mut self, mark: ScopeMark) {
        for (at, ty) in self.retyped.drain(mark.retyped..).rev() {
            self.lets[at].1 = ty;
        }
        for name in self.characters.drain(mark.characters..) {
            self.character_at.remove(&key(&name));
        }
        for (name, _) in self.lets.drain(mark.lets..) {
            self.let_at.remove(&fold(&name));
        }
    }
}

impl Script {
    /// Checks more lines for a game that is under way. `scope` is left as it was.
    pub fn lines(program: &Program, scope: &mut Scope, source: Source) -> Result<Script, Error> {
        crate::check::more_lines(program, scope, source)
    }

    /// Checks one expression about character 0, as the script's only measure.
    pub fn reading(program: &Program, source: Source) -> Result<Script, Error> {
        crate::check::reading(program, source)
    }
}
