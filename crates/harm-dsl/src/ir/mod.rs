//! The small core that every declaration and line is lowered to.
//!
//! Every value is an `i64`: a flag is 0 or 1, a duration is seconds, an option is its position in
//! its set, text is its [`key`], and a character is its number in the [`Roster`]. No routine calls
//! itself, so all calls can be written out.

mod build;
mod calls;
mod company;
mod compiled;
mod node;
pub mod print;
mod program;
mod questions;
mod script;
mod summary;
mod telling;

pub use company::{Crowd, SideBySide, Turns};
pub use compiled::Compiled;
pub use node::*;
pub use program::*;
pub use questions::*;
pub use script::*;
pub use summary::{Access, Storage, Summary, storage_at};
pub use telling::*;

pub use crate::{
    dice::{Comparison, Explosion, FaceTest, Faces, Group, Keep, Reroll, Selection, Sign},
    error::Draft,
    model::{
        Bounds, Cast, CastChange, CastId, CastMark, CellId, ClockId, Die, EventId, FieldId,
        LEVEL_CELL, Length, ListId, Member, NAME_CELL, NOBODY, OptionSet, Owner, Param, Part,
        PartId, PartKind, PartOf, Parts, PoolId, Question, QuestionId, REAL_TIME, ReportedValue,
        ResultId, RollNumbers, Roster, RosterQuery, RoutineId, Scan, SetId, Setting, SettingId,
        Sheet, Side, SideId, StoryUnit, Style, Target, Texts, Tie, Type, ValueId, Variable,
        VariableId, Whose, WindowId, length_type, unit_of,
    },
    operator::{ABSENT, BinOp},
    source::{Sources, Span},
    syntax::Attempt,
    text::{fold, key, listed, suggest},
};
pub use typed_index_collections::{TiSlice, TiVec};

/// A list's row starts with its key, and then whether it is still there. A removed row stays in
/// place until the event ends, so that rules can remove entries while going through them.
pub const KEY: usize = 0;
pub const PRESENT: usize = 1;

/// The rest of a row of [`ListRef::Offers`].
pub const OFFER_GROUP: usize = 2;
pub const OFFER_ITEM: usize = 3;
pub const OFFER_RANK: usize = 4;
pub const OFFER_LABEL: usize = 5;
pub const OFFER_WIDTH: usize = 6;

/// A timer holds the time left plus [`DUE`], or one of the other two.
pub const IDLE: i64 = 0;
pub const DUE: i64 = 1;
pub const SPENT: i64 = -1;

/// The global that holds `rounds`. The latest event's results follow it, and then the `let`s.
pub const ROUNDS: usize = 0;

/// A name as a scenario would write it: bare if it can be, and else in quotes.
pub fn spelt(name: &str) -> String {
    if crate::syntax::Parser::is_name(name) {
        name.into()
    } else {
        crate::Value::from(name).literal()
    }
}
