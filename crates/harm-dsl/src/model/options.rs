//! Sets of named options: a table's rows, a family's members, and the options of a `OneOf`.

use std::sync::Arc;

use crate::{source::Span, text::key};

/// The bits of a number that can hold the counts of a set's options.
const BITS_FOR_COUNTS: usize = 62;
const MOST_BITS_FOR_ONE_COUNT: usize = 4;

#[derive(Clone, Debug)]
pub struct OptionSet {
    pub name: String,
    pub members: Vec<Member>,
    /// The key of each member's own name.
    pub keys: Arc<[i64]>,
    /// The key of each name and alias, with its member's position.
    pub positions: Arc<[(i64, i64)]>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub about: Option<String>,
    pub span: Span,
}

impl OptionSet {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.position_of(key(name))
    }

    pub fn position_of(&self, key: i64) -> Option<usize> {
        let (_, position) = self.positions.iter().find(|(known, _)| *known == key)?;
        Some(*position as usize)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| member.name.as_str())
    }

    /// One more than the most copies of one option that a `Several` of this set can hold.
    pub fn base(&self) -> i64 {
        let bits_each = BITS_FOR_COUNTS / self.members.len().max(1);
        1 << bits_each.min(MOST_BITS_FOR_ONE_COUNT)
    }

    /// What one copy of an option adds to a `Several`.
    pub fn weight(&self, position: usize) -> i64 {
        self.base().pow(position as u32)
    }

    /// `head` if the family's members go by their own names, and otherwise `wounds[head]`.
    pub(crate) fn name_in_family(&self, member: usize, family: &str, is_named: bool) -> String {
        let member = &self.members[member].name;
        if is_named {
            member.clone()
        } else {
            format!("{family}[{member}]")
        }
    }
}
