//! Dice as plain data: how they are spelt, and how they are held in one number.
//!
//! Nothing here rolls. The engine does that, from a [`Group`].

mod group;
mod notation;
mod value;

pub use group::{Comparison, Explosion, FaceTest, Faces, Group, Keep, Reroll, Selection, Sign};
pub(crate) use notation::{Mistake, ONLY_NUMBERED_DICE_EXPLODE, read_group};
pub use value::Dice;
pub(crate) use value::{LIMITS_OF_A_VALUE, packing};
