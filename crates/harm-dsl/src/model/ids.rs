//! The position of each kind of thing in its own table.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            pub const fn at(position: usize) -> Self {
                Self(position as u32)
            }

            #[inline]
            pub const fn position(self) -> usize {
                self.0 as usize
            }
        }

        impl From<usize> for $name {
            #[inline]
            fn from(position: usize) -> Self {
                Self(position as u32)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(id: $name) -> Self {
                id.0 as usize
            }
        }
    )*};
}

ids! {
    /// A set of options: a table, a family's members, or the options of a `OneOf`.
    SetId,
    /// A stat or a track, or a family of them.
    FieldId,
    ListId,
    ValueId,
    EventId,
    WindowId,
    /// Real time is the first, and each unit of story time has one after it.
    ClockId,
    /// A roll or a choice.
    QuestionId,
    /// Something that events report.
    ResultId,
    /// Something that play can reach, for coverage.
    PartId,
    /// A place for the faces of one roll.
    PoolId,
    RoutineId,
}

ids! {
    SettingId,
    /// One of a table's columns.
    ColumnId,
    /// One of the fields of a list's entries.
    CellId,
    /// An event or a procedure.
    ActionId,
    ArmourId,
    RuleId,
    MoveId,
    ChoiceId,
    LocalId,
    /// One of a scenario's characters.
    CastId,
    SideId,
    /// A `let` at the top level of a scenario.
    VariableId,
}
