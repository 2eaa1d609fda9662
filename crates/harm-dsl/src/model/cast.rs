//! The characters, sides and `let`s that a scenario's next line can name.

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::{CastId, Roster, SideId, Type, VariableId, roster::RosterMark};
use crate::text::fold;

/// How a line changes what later lines can name.
#[derive(Clone, Debug)]
pub enum CastChange {
    /// The name is empty for a character that has none.
    Join {
        name: String,
        side: Option<SideId>,
    },
    Leave(Vec<CastId>),
    Side {
        name: String,
        is_gm: bool,
    },
    Let(String, Type),
}

#[derive(Clone, Debug, Default)]
pub struct Cast {
    pub roster: Roster,
    pub lets: TiVec<VariableId, Variable>,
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
    roster: RosterMark,
    lets: usize,
    retyped: usize,
}

impl CastChange {
    /// A character who is on no side.
    pub fn joining(name: &str) -> Self {
        Self::Join {
            name: name.into(),
            side: None,
        }
    }
}

impl Cast {
    pub fn character(&self, name: &str) -> Option<CastId> {
        self.roster.character(name)
    }

    pub fn variable(&self, name: &str) -> Option<VariableId> {
        self.variable_ids.get(&fold(name)).copied()
    }

    pub fn apply(&mut self, change: &CastChange) {
        match change {
            CastChange::Join { name, side } => self.roster.join(name, *side),
            CastChange::Leave(leavers) => self.roster.leave(leavers),
            CastChange::Side { name, is_gm } => self.roster.add_side(name, *is_gm),
            CastChange::Let(name, ty) => self.add_let(name, *ty),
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

    /// Whether this would change what some name means.
    pub(crate) fn is_changed_by(&self, change: &CastChange) -> bool {
        let CastChange::Let(name, ty) = change else {
            return true;
        };
        let known = self.variable(name);
        known.is_none_or(|variable| self.lets[variable].ty != *ty)
    }

    pub fn mark(&self) -> CastMark {
        CastMark {
            roster: self.roster.mark(),
            lets: self.lets.len(),
            retyped: self.retyped.len(),
        }
    }

    /// Takes back every change since `mark`.
    pub fn rewind(&mut self, mark: CastMark) {
        self.roster.rewind(mark.roster);
        for retyped in self.retyped.drain(mark.retyped..).rev() {
            self.lets[retyped.variable].ty = retyped.earlier;
        }
        for variable in self.lets.raw.drain(mark.lets..) {
            self.variable_ids.remove(&fold(&variable.name));
        }
    }
}
