//! The characters and `let`s that a scenario's next line can name.

use rustc_hash::FxHashMap;

use super::Type;
use crate::text::{fold, key};

/// What a line brings into scope once it has been played.
#[derive(Clone, Debug)]
pub enum Addition {
    /// The name is empty for a character that has none.
    Character(String),
    Let(String, Type),
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub characters: Vec<String>,
    pub lets: Vec<(String, Type)>,
    /// By key and not by name, since a game may have very many.
    character_at: FxHashMap<i64, usize>,
    let_at: FxHashMap<String, usize>,
    /// Each `let` that has changed its type, oldest first.
    retyped: Vec<Retyped>,
}

#[derive(Clone, Copy, Debug)]
struct Retyped {
    position: usize,
    earlier: Type,
}

/// How far a [`Scope`] had come at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeMark {
    characters: usize,
    lets: usize,
    retyped: usize,
}

impl Scope {
    /// The position of the character that has this name.
    pub fn character(&self, name: &str) -> Option<usize> {
        self.character_at.get(&key(name)).copied()
    }

    /// The position of the `let` that has this name.
    pub fn binding(&self, name: &str) -> Option<usize> {
        self.let_at.get(&fold(name)).copied()
    }

    pub fn add(&mut self, addition: &Addition) {
        match addition {
            Addition::Character(name) => {
                self.character_at.insert(key(name), self.characters.len());
                self.characters.push(name.clone());
            }
            Addition::Let(name, ty) => self.add_let(name, *ty),
        }
    }

    fn add_let(&mut self, name: &str, ty: Type) {
        let Some(position) = self.binding(name) else {
            self.let_at.insert(fold(name), self.lets.len());
            self.lets.push((name.into(), ty));
            return;
        };
        let (_, own_type) = &mut self.lets[position];
        let earlier = std::mem::replace(own_type, ty);
        if earlier != ty {
            self.retyped.push(Retyped { position, earlier });
        }
    }

    /// Whether adding this would change what some name means.
    pub(crate) fn is_changed_by(&self, addition: &Addition) -> bool {
        match addition {
            Addition::Character(_) => true,
            Addition::Let(name, ty) => self.type_of_let(name) != Some(*ty),
        }
    }

    pub(crate) fn type_of_let(&self, name: &str) -> Option<Type> {
        let (_, ty) = self.lets[self.binding(name)?];
        Some(ty)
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
        for retyped in self.retyped.drain(mark.retyped..).rev() {
            let (_, ty) = &mut self.lets[retyped.position];
            *ty = retyped.earlier;
        }
        for name in self.characters.drain(mark.characters..) {
            self.character_at.remove(&key(&name));
        }
        for (name, _) in self.lets.drain(mark.lets..) {
            self.let_at.remove(&fold(&name));
        }
    }
}
