//! The positions of a program's parts, each in its own table.

pub type SetId = usize;
pub type FieldId = usize;
pub type ListId = usize;
pub type ValueId = usize;
pub type EventId = usize;
pub type WindowId = usize;
pub type ClockId = usize;
pub type QuestionId = usize;
pub type ResultId = usize;
pub type PartId = usize;
pub type PoolId = usize;
pub type RoutineId = usize;
