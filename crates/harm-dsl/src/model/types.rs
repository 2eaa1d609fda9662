//! The types of values, and how a value of each is held in one whole number.
//!
//! A flag is 0 or 1, a duration is seconds, an option is its position in its set, text is its
//! [`key`](crate::text::key), and [`Dice`], a [`Length`] and the [`Roster`](super::Roster) say for
//! themselves how they and characters are held.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_index_collections::TiSlice;

use super::{CastId, Length, ListId, LocalId, OptionSet, PoolId, SetId, StoryUnit};
use crate::{Dice, Value, text::listed};

/// The spelling of each text, by its key.
pub type Texts = FxHashMap<i64, Arc<str>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Flag,
    Text,
    Duration,
    /// A length of clock time or of story time.
    Time,
    /// Dice that are not yet rolled.
    Dice,
    /// One of the game's characters, or nobody.
    Character,
    Option(SetId),
    /// A count of each of a set's options, as the digits of a number in the set's `base`.
    Several(SetId),
    /// A row of a list.
    Entry(ListId, Sheet),
    /// The sum of a roll whose faces can still be read.
    Pool(PoolId),
}

/// Whose sheet something is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// The sheet of whoever the rule is running for, or the question is put to.
    InHand,
    Of(CastId),
    /// That of the character in this local. Play stops if that is nobody.
    Held(LocalId),
}

/// Whether something belongs to each character, or once to the whole table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Whose {
    #[default]
    Character,
    Table,
}

impl Whose {
    pub fn shared_if(is_shared: bool) -> Self {
        if is_shared {
            Self::Table
        } else {
            Self::Character
        }
    }
}

impl Type {
    pub(crate) fn is_markable(self) -> bool {
        matches!(self, Self::Number | Self::Flag | Self::Option(_))
    }

    /// Whether it can be added to, and held within a range.
    pub(crate) fn is_counted(self) -> bool {
        matches!(self, Self::Number | Self::Duration)
    }

    pub(crate) fn is_ordered(self) -> bool {
        matches!(self, Self::Number | Self::Duration | Self::Option(_))
    }

    /// The sheet that an entry is on. Nothing else is on any but the one in hand.
    pub(crate) fn sheet_of_entry(self) -> Sheet {
        match self {
            Self::Entry(_, sheet) => sheet,
            _ => Sheet::InHand,
        }
    }

    /// The set that it takes one or several options from.
    pub(crate) fn options(self) -> Option<SetId> {
        match self {
            Self::Option(set) | Self::Several(set) => Some(set),
            _ => None,
        }
    }
}

/// The ends of a range, where they are known before play.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Bounds {
    pub fn holds(self, value: i64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }
}

/// The value that `raw` stands for. `spell` gives the text of a key, and the name of a character.
pub(crate) fn decode(
    ty: Type,
    raw: i64,
    sets: &TiSlice<SetId, OptionSet>,
    story_time: &[StoryUnit],
    spell: impl FnOnce(i64) -> Option<Arc<str>>,
) -> Value {
    match ty {
        Type::Number | Type::Pool(_) | Type::Entry(..) => Value::Number(raw),
        Type::Flag => Value::Flag(raw != 0),
        Type::Duration => Value::Duration(raw),
        Type::Time => Length::from_raw(raw).value(story_time),
        Type::Dice => Value::Dice(Dice::from_raw(raw)),
        Type::Text => Value::from(spell(raw).as_deref().unwrap_or_default()),
        Type::Character => spell(raw).map_or(Value::Nobody, |name| Value::from(&*name)),
        Type::Option(set) => {
            let member = sets[set].members.get(raw as usize);
            Value::from(member.map_or("", |member| &member.name))
        }
        Type::Several(set) => {
            let set = &sets[set];
            let mut taken = vec![];
            for (position, name) in set.names().enumerate() {
                let copies = raw / set.weight(position) % set.base();
                taken.extend(std::iter::repeat_n(Value::from(name), copies as usize));
            }
            Value::List(taken)
        }
    }
}

/// A type in words, to follow "is" or "needs".
pub(crate) fn describe<'a>(
    ty: Type,
    sets: &TiSlice<SetId, OptionSet>,
    name_of: impl FnOnce(ListId) -> &'a str,
) -> String {
    match ty {
        Type::Number | Type::Pool(_) => "a number".into(),
        Type::Flag => "true or false".into(),
        Type::Text => "text".into(),
        Type::Time => "clock time or story time".into(),
        Type::Dice => "dice".into(),
        Type::Character => "a character".into(),
        Type::Duration => "a length of time".into(),
        Type::Option(set) => format!("one of {}", listed(sets[set].names(), "or")),
        Type::Several(set) => format!("a list of any of {}", listed(sets[set].names(), "and")),
        Type::Entry(list, _) => format!("an entry of `{}`", name_of(list)),
    }
}
