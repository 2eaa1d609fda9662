//! The machine's instructions.
//!
//! A new op needs an arm in `run` and `print`, and in the matches below that say what it reads and
//! sets. The compiler lists those. It cannot list the methods that end in `_ =>` or use `matches!`,
//! so read each of them too.
//!
//! Two terms recur. *Fused* code is for sampling: `optimise::fuse` has turned several dice, and
//! what follows from them alone, into one draw from a table. A *marked* loop is a scenario's
//! `repeat` whose passes the solver counts for itself, so that every pass shares its states.

use std::ops::Range;

use harm_dsl::ir::{BinOp, Scan};

/// The place of one number in the machine's memory. Sheets, locals and constants all live there.
pub type Reg = u32;
/// The place of one list among the machine's lists.
pub type ListReg = u32;

/// What `Position` and `Find` give when there is no such key.
pub(super) const NOT_FOUND: i64 = -1;

/// One instruction. `to` is the register that it sets, and `target` is the op that it jumps to. A
/// field such as `table`, `roll` or `stop` is a position in one of the code's tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Move {
        to: Reg,
        from: Reg,
    },
    Add {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Sub {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Min {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Max {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    /// Division by a power of two.
    Shift {
        to: Reg,
        a: Reg,
        bits: u32,
    },
    /// Any operator. The frequent ones have ops of their own, which saves a second dispatch.
    Math {
        op: BinOp,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Jump {
        target: u32,
    },
    JumpEq {
        a: Reg,
        b: Reg,
        target: u32,
    },
    JumpNe {
        a: Reg,
        b: Reg,
        target: u32,
    },
    JumpLt {
        a: Reg,
        b: Reg,
        target: u32,
    },
    JumpLe {
        a: Reg,
        b: Reg,
        target: u32,
    },
    /// The only jump that goes backwards, and so the only place where steps are checked.
    Again {
        target: u32,
        in_event: bool,
    },
    /// An event starts, with all its steps still to use.
    Refuel,
    /// Reads one member of a family, which is the `len` registers from `first`.
    Load {
        to: Reg,
        first: Reg,
        len: u16,
        index: Reg,
    },
    /// Sets one member of a family.
    Store {
        first: Reg,
        len: u16,
        index: Reg,
        from: Reg,
    },
    /// A table's entry, or 0 outside it.
    Lookup {
        to: Reg,
        table: u32,
        index: Reg,
    },
    Grid {
        to: Reg,
        grid: u16,
        row: Reg,
        column: Reg,
    },
    /// What a key is paired with, or -1.
    Position {
        to: Reg,
        table: u32,
        key: Reg,
    },
    /// A family's sum, highest or lowest.
    Scan {
        scan: Scan,
        to: Reg,
        first: Reg,
        len: u16,
    },
    /// How many rows a list has, removed ones included.
    Rows {
        to: Reg,
        list: ListReg,
    },
    /// Reads one cell of a list.
    Get {
        to: Reg,
        list: ListReg,
        row: Reg,
        column: u16,
    },
    /// Sets one cell of a list.
    Put {
        list: ListReg,
        row: Reg,
        column: u16,
        from: Reg,
    },
    /// The first row that is present and has this key, or -1.
    Find {
        to: Reg,
        list: ListReg,
        key: Reg,
    },
    /// Adds one cell of a new row.
    Push {
        list: ListReg,
        from: Reg,
    },
    Empty {
        list: ListReg,
    },
    /// Drops the removed rows.
    Tidy {
        list: ListReg,
    },
    /// Orders a choice's offers by rank, keeping the order of equals.
    Rank {
        list: ListReg,
    },
    CopyList {
        to: ListReg,
        from: ListReg,
    },
    /// Where a character's slots start among the seated cells. The driver seats one who is missing.
    Seat {
        to: Reg,
        who: Reg,
    },
    Seats {
        action: SeatsAction,
        a: Reg,
        b: Reg,
    },
    /// The first enrolled character after this one, or nobody.
    NextEnrolled {
        to: Reg,
        after: Reg,
    },
    /// The driver answers from its game's roster.
    Roster {
        to: Reg,
        query: u32,
        of: Reg,
    },
    /// Checks a count and a size that were not known beforehand.
    CheckDice {
        roll: u32,
    },
    Roll {
        to: Reg,
        roll: u32,
    },
    /// One plain die, when nobody needs to hear of it.
    Die {
        to: Reg,
        sides: u32,
    },
    /// A number from 0 up to, and not including, `count`.
    Uniform {
        to: Reg,
        count: Reg,
    },
    /// Several draws and what follows from them, in fused code.
    Draws {
        draws: u32,
    },
    /// A roll that a scenario answers: with `total`, or if that holds `ABSENT`, with `faces`.
    Given {
        to: Reg,
        roll: u32,
        total: Reg,
        faces: ListReg,
    },
    /// A choice. The driver gives the row of the offers that is taken.
    Ask {
        to: Reg,
        ask: u32,
        offers: ListReg,
    },
    /// Checks that a scenario's answer found a row of the offers.
    Offered {
        row: Reg,
        ask: u32,
        offers: ListReg,
    },
    /// A rule's own error or refusal, or a failed expectation.
    Stop {
        stop: u32,
    },
    Trace {
        trace: u32,
    },
    /// A place in a scenario. The machine only pauses there, and the driver gives it meaning.
    Landmark(Landmark),
    /// A pass of a marked loop begins. The code does not count these passes: the machine pauses,
    /// and the driver either resumes it or leaves the loop by `target`.
    Pass {
        marked_loop: u32,
        target: u32,
    },
    Halt,
}

/// Something that is done to the seated sheets. Each note says what its `a` and `b` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatsAction {
    /// Takes up the lists of the seat `a`, for the ops that follow.
    TakeLists,
    /// The character `a`.
    Enrol,
    Unenrol,
    /// The seat `a` becomes a copy of the seat `b`.
    Copy,
    /// From here on, each sheet is copied before it is used. `a` is the seat in hand, or -1.
    Checkpoint,
    /// Puts those copies back.
    Rollback,
    /// Drops them.
    Commit,
    /// Empties every seat.
    Clear,
}

/// How far a scenario has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// A line is done, and its temporaries are dead.
    LineEnd,
    /// A marked loop is about to begin. The next op is its head.
    LoopEntry,
    /// A loop that is not marked, and has no count, is about to make another pass.
    OpenEndedPass,
    /// In mid-line, a measure that reads several sheets is about to be looked at for its cause.
    Review,
    /// The last loop is before its first pass or after one, and the code's
    /// [`Readings`](super::Readings) hold what they should.
    Reading,
}

/// A conditional jump, which is taken if `a` compares so with `b`.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub comparison: Comparison,
    pub a: Reg,
    pub b: Reg,
    pub target: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
}

impl Op {
    /// An op for this place that does nothing, and that pruning removes.
    pub(super) fn nothing(at: usize) -> Self {
        Op::Jump {
            target: at as u32 + 1,
        }
    }

    /// The register that the op sets.
    pub fn sets(mut self) -> Option<Reg> {
        self.output_mut().copied()
    }

    pub(super) fn output_mut(&mut self) -> Option<&mut Reg> {
        match self {
            Op::Move { to, .. }
            | Op::Add { to, .. }
            | Op::Sub { to, .. }
            | Op::Min { to, .. }
            | Op::Max { to, .. }
            | Op::Shift { to, .. }
            | Op::Math { to, .. }
            | Op::Load { to, .. }
            | Op::Lookup { to, .. }
            | Op::Grid { to, .. }
            | Op::Position { to, .. }
            | Op::Scan { to, .. }
            | Op::Rows { to, .. }
            | Op::Get { to, .. }
            | Op::Find { to, .. }
            | Op::Seat { to, .. }
            | Op::NextEnrolled { to, .. }
            | Op::Roster { to, .. }
            | Op::Roll { to, .. }
            | Op::Die { to, .. }
            | Op::Uniform { to, .. }
            | Op::Given { to, .. }
            | Op::Ask { to, .. } => Some(to),
            Op::Jump { .. }
            | Op::JumpEq { .. }
            | Op::JumpNe { .. }
            | Op::JumpLt { .. }
            | Op::JumpLe { .. }
            | Op::Again { .. }
            | Op::Refuel
            | Op::Store { .. }
            | Op::Put { .. }
            | Op::Push { .. }
            | Op::Empty { .. }
            | Op::Tidy { .. }
            | Op::Rank { .. }
            | Op::Seats { .. }
            | Op::CopyList { .. }
            | Op::CheckDice { .. }
            | Op::Draws { .. }
            | Op::Offered { .. }
            | Op::Stop { .. }
            | Op::Trace { .. }
            | Op::Landmark(_)
            | Op::Pass { .. }
            | Op::Halt => None,
        }
    }

    /// The single registers that it names and reads.
    pub(super) fn operands_mut(&mut self) -> [Option<&mut Reg>; 2] {
        match self {
            Op::Add { a, b, .. }
            | Op::Sub { a, b, .. }
            | Op::Min { a, b, .. }
            | Op::Max { a, b, .. }
            | Op::Math { a, b, .. }
            | Op::JumpEq { a, b, .. }
            | Op::JumpNe { a, b, .. }
            | Op::JumpLt { a, b, .. }
            | Op::Seats { a, b, .. }
            | Op::JumpLe { a, b, .. } => [Some(a), Some(b)],
            Op::Grid { row, column, .. } => [Some(row), Some(column)],
            Op::Store { index, from, .. } => [Some(index), Some(from)],
            Op::Put { row, from, .. } => [Some(row), Some(from)],
            Op::Move { from, .. } | Op::Push { from, .. } => [Some(from), None],
            Op::Shift { a, .. } => [Some(a), None],
            Op::Lookup { index, .. } | Op::Load { index, .. } => [Some(index), None],
            Op::Position { key, .. } | Op::Find { key, .. } => [Some(key), None],
            Op::Get { row, .. } | Op::Offered { row, .. } => [Some(row), None],
            Op::Seat { who, .. }
            | Op::NextEnrolled { after: who, .. }
            | Op::Roster { of: who, .. } => [Some(who), None],
            Op::Uniform { count, .. } => [Some(count), None],
            Op::Jump { .. }
            | Op::Again { .. }
            | Op::Refuel
            | Op::Scan { .. }
            | Op::Rows { .. }
            | Op::Empty { .. }
            | Op::Tidy { .. }
            | Op::Rank { .. }
            | Op::CopyList { .. }
            | Op::CheckDice { .. }
            | Op::Roll { .. }
            | Op::Die { .. }
            | Op::Draws { .. }
            | Op::Given { .. }
            | Op::Ask { .. }
            | Op::Stop { .. }
            | Op::Trace { .. }
            | Op::Landmark(_)
            | Op::Pass { .. }
            | Op::Halt => [None, None],
        }
    }

    /// The registers of the family that it loads from, stores to or scans.
    #[inline]
    pub fn family(self) -> Option<Range<Reg>> {
        match self {
            Op::Load { first, len, .. }
            | Op::Store { first, len, .. }
            | Op::Scan { first, len, .. } => Some(family(first, len)),
            _ => None,
        }
    }

    pub fn jumps_to(mut self) -> Option<usize> {
        self.target_mut().map(|target| *target as usize)
    }

    pub(super) fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Op::Jump { target }
            | Op::JumpEq { target, .. }
            | Op::JumpNe { target, .. }
            | Op::JumpLt { target, .. }
            | Op::JumpLe { target, .. }
            | Op::Again { target, .. }
            | Op::Pass { target, .. } => Some(target),
            _ => None,
        }
    }

    /// What it tests, if it is a conditional jump.
    #[inline]
    pub fn test(self) -> Option<Test> {
        let test = |comparison, a, b, target: u32| Test {
            comparison,
            a,
            b,
            target: target as usize,
        };
        match self {
            Op::JumpEq { a, b, target } => Some(test(Comparison::Equal, a, b, target)),
            Op::JumpNe { a, b, target } => Some(test(Comparison::Unequal, a, b, target)),
            Op::JumpLt { a, b, target } => Some(test(Comparison::Less, a, b, target)),
            Op::JumpLe { a, b, target } => Some(test(Comparison::AtMost, a, b, target)),
            _ => None,
        }
    }

    /// Whether the op after it can be the next to run.
    pub fn falls_through(self) -> bool {
        !matches!(
            self,
            Op::Jump { .. } | Op::Again { .. } | Op::Stop { .. } | Op::Halt
        )
    }

    /// Whether it sets a register from single registers and tables alone.
    pub fn is_arithmetic(self) -> bool {
        matches!(
            self,
            Op::Move { .. }
                | Op::Add { .. }
                | Op::Sub { .. }
                | Op::Min { .. }
                | Op::Max { .. }
                | Op::Shift { .. }
                | Op::Math { .. }
                | Op::Lookup { .. }
                | Op::Grid { .. }
                | Op::Position { .. }
        )
    }

    /// Whether the op is a place where the solver branches. `Draws` is not one, because the solver
    /// is never given fused code.
    pub fn is_chance(self) -> bool {
        matches!(self, Op::Roll { .. } | Op::Die { .. } | Op::Uniform { .. })
    }

    /// Whether it only tells the driver how far a scenario has come.
    pub fn is_marker(self) -> bool {
        matches!(self, Op::Landmark(_) | Op::Pass { .. })
    }
}

/// The registers of a family.
#[inline]
pub(super) fn family(first: Reg, len: u16) -> Range<Reg> {
    first..first + Reg::from(len)
}
