//! The ways in which work is saved without changing any answer. Each can be switched off, so that
//! the generated tests can show that it changes none.

/// One way of saving work. Those up to `Fusing`, `CountedRounds` and `CountedPools` shape the code.
/// The rest are switches that the engine only carries for its drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// The compiler follows which registers hold constants and copies.
    Folding,
    /// Ops whose results nothing needs are removed.
    Pruning,
    /// Tests that the ranges of their registers settle are removed.
    Narrowing,
    /// Arithmetic on small numbers becomes a table.
    Tabulating,
    /// A jump goes past the tests that are settled on its way.
    Threading,

    /// For sampling, a small cast's sheets are registers, and code is written apart for each.
    Unrolling,
    /// Several dice are drawn in one op.
    Fusing,
    /// A state holds only the registers that can still be read.
    Forgetting,
    /// A roll that may never be read is put off until it is.
    LateRolls,
    /// A state leaves out what nothing can read, given what else is on the sheet.
    Moot,
    /// What is moot is looked for only once a problem proves large.
    QuickTry,
    /// Timers that cannot run out before play ends are as one.
    FarTimers,
    /// A state leaves out how long an entry's timer was, once that has started.
    SpentLengths,
    /// In each column of a list, the values that nothing tells apart are as one.
    UnreadColumns,
    /// A list's rows are kept sorted, if nothing rests on their order.
    SortedRows,
    /// A long list is stored once, for all the states that hold it.
    SharedLists,
    /// Members of a family that cannot be told apart are kept sorted.
    AlikeMembers,
    /// Values of `rounds` past every constant that it is compared with are as one.
    RoundsCap,
    /// A loop with a fixed count is marked, so that the driver counts its passes.
    CountedRounds,
    /// After a loop's last round, a state holds only what is read after the loop.
    LastRound,
    /// Dice that read no state are worked out once.
    Stretches,
    /// The rest of a line is worked out once for the sheets that it touches.
    LineOutcomes,
    /// A few rolls in a row are followed with no state between them.
    LateMerging,
    /// Ways from one state are merged before a wide roll, though no state stands there.
    Gathering,
    /// A small cycle is solved by elimination, and not by iterating.
    Eliminating,
    /// The rounds that are reported one by one leave out chances that are too faint to show.
    FaintChances,
    /// The spread of `rounds` comes from the rounds that were followed, if next to no chance is left.
    ShortTails,
    /// The best dice of a pool are found by counting faces, and not by listing every roll.
    CountedPools,
    /// Measures that roll dice of their own are solved one at a time.
    MeasuresApart,
    /// Lines that have nothing to do with one another are solved apart.
    LinesApart,
}

impl Shortcut {
    pub const EACH: [Self; 30] = [
        Self::Folding,
        Self::Pruning,
        Self::Narrowing,
        Self::Tabulating,
        Self::Threading,
        Self::Unrolling,
        Self::Fusing,
        Self::Forgetting,
        Self::LateRolls,
        Self::Moot,
        Self::QuickTry,
        Self::FarTimers,
        Self::SpentLengths,
        Self::UnreadColumns,
        Self::SortedRows,
        Self::SharedLists,
        Self::AlikeMembers,
        Self::RoundsCap,
        Self::CountedRounds,
        Self::LastRound,
        Self::Stretches,
        Self::LineOutcomes,
        Self::LateMerging,
        Self::Gathering,
        Self::Eliminating,
        Self::FaintChances,
        Self::ShortTails,
        Self::CountedPools,
        Self::MeasuresApart,
        Self::LinesApart,
    ];

    #[inline]
    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The shortcuts that are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcuts(u32);

impl Shortcuts {
    pub const ALL: Self = Self(u32::MAX);
    pub const NONE: Self = Self(0);

    pub fn with(self, shortcut: Shortcut) -> Self {
        Self(self.0 | shortcut.bit())
    }

    pub fn without(self, shortcut: Shortcut) -> Self {
        Self(self.0 & !shortcut.bit())
    }

    #[inline]
    pub fn takes(self, shortcut: Shortcut) -> bool {
        self.0 & shortcut.bit() != 0
    }
}
