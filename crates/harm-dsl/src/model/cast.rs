//! The characters and `let`s that a scenario's next line can name.

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::{CastId, Type, VariableId};
use crate::text::{fold, key};

/// What a line brings into scope once it has been played.
#[derive(Clone, Debug)]
pub enum Addition {
    /// The name is empty for a character that has none.
    Character(String),
    Let(String, Type),
}

#[derive(Clone, Debug, Default)]
pub struct Cast {
    pub characters: TiVec<CastId, String>,
    pub lets: TiVec<VariableId, Variable>,
    /// By key and not by name, since a game may have very many.
    character_ids: FxHashMap<i64, CastId>,
    variable_ids: FxHashMap<String, VariableId>,
    /// Each `let` that has changed its type, oldest first.
    retyped: Vec<Retyped>,
}

/// A `let` at the top level.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug)]
struct Retyped {
    variable: VariableId,
    earlier: Type,
}

/// How far a [`Cast`] had come at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CastMark {
    characters: usize,
    lets: usize,
    retyped: usize,
}

impl Cast {
    pub fn character(&self, name: &str) -> Option<CastId> {
        self.character_ids.get(&key(name)).copied()
    }

    pub fn variable(&self, name: &str) -> Option<VariableId> {
        self.variable_ids.get(&fold(name)).copied()
    }

    pub fn add(&mut self, addition: &Addition) {
        match addition {
            Addition::Character(name) => {
                let id = self.characters.push_and_get_key(name.clone());
                self.character_ids.insert(key(name), id);
            }
            Addition::Let(name, ty) => self.add_let(name, *ty),
        }
    }

    fn add_let(&mut self, name: &str, ty: Type) {
        let Some(variable) = self.variable(name) else {
            self.variable_ids.insert(fold(name), self.lets.next_key());
            let name = name.into();
            self.lets.push(Variable { name, ty });
            return;
        };
        let earlier = std::mem::replace(&mut self.lets[variable].ty, ty);
        if earlier != ty {
            self.retyped.push(Retyped { variable, earlier });
        }
    }

    /// Whether adding this would change what some name means.
    pub(crate) fn is_changed_by(&self, addition: &Addition) -> bool {
        match addition {
            Addition::Character(_) => true,
            Addition::Let(name, ty) => {
                let known = self.variable(name);
                known.is_none_or(|variable| self.lets[variable].ty != *ty)
            }
        }
    }

    pub fn mark(&self) -> CastMark {
        CastMark {
            characters: self.characters.len(),
            lets: self.lets.len(),
            retyped: self.retyped.len(),
        }
    }

    /// Takes back all that was added since `mark`.
    pub fn rewind(&mut self, mark: CastMark) {
        for retyped in self.retyped.drain(mark.retyped..).rev() {
            self.lets[retyped.variable].ty = retyped.earlier;
        }
        for name in self.characters.raw.drain(mark.characters..) {
            self.character_ids.remove(&key(&name));
        }
        for variable in self.lets.raw.drain(mark.lets..) {
            self.variable_ids.remove(&fold(&variable.name));
        }
    }
}
