//! Compiled code: its ops, the tables that they point into, and what each op reads and writes.

use std::{ops::RangeInclusive, slice, sync::Arc};

use harm_dsl::{
    Owner,
    ir::{Ask, DiceResult, ListId, Point, Roll, RollNumbers, RosterQuery, Span, Stop, WindowId},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    op::{Landmark, ListReg, Op, Reg, family},
    time_bound::TimeBound,
};

/// Ops for the machine, with all that they need. `{}` prints it as a listing.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// The last is always `Halt`.
    pub ops: Vec<Op>,
    /// By op.
    pub sites: Vec<Site>,

    /// Memory as it starts: the constants, and zero elsewhere.
    pub image: Vec<i64>,
    /// By register.
    pub is_constant: Vec<bool>,
    /// By list: the cells in one row.
    pub widths: Vec<usize>,

    pub tables: Vec<Arc<[i64]>>,
    pub grids: Vec<Grid>,
    pub draws: Vec<Draws>,
    /// Tables of keys, each key with its position.
    pub positions: Vec<Arc<[(i64, i64)]>>,
    pub queries: Vec<RosterQuery>,
    pub rolls: Vec<RollAt>,
    pub asks: Vec<AskAt>,
    pub stops: Vec<StopAt>,
    pub traces: Vec<TraceAt>,
    pub marked_loops: Vec<MarkedLoop>,
    pub last_loop: Option<LastLoop>,
    /// If any measure is read each round.
    pub readings: Option<Readings>,
    /// What may turn a measure true that tells its cause. An output of 1 stands for the first.
    pub causes: Vec<Arc<str>>,
    /// In marked code, by the span of a line's end: the time that can pass on the way to it.
    pub time_in_lines: FxHashMap<Span, TimeBound>,
    /// In marked code, the windows whose time left is read as a value.
    pub windows_read: FxHashSet<WindowId>,
    /// The ruleset's lists in which something may rest on the order of the rows.
    pub ordered_lists: FxHashSet<ListId>,

    // What a driver copies in before a run, and out after it.
    pub sheets: Vec<SheetAt>,
    /// Where the shared things lie, if the code uses any.
    pub table: Option<SheetAt>,
    /// `None` if each character's sheet has registers of its own.
    pub seating: Option<Seating>,
    pub globals: Vec<Binding>,
    pub inputs: Vec<Binding>,
    /// The node's value, or each measure's.
    pub outputs: Vec<Reg>,
    pub kept: Kept,

    pub most_dice: i64,
    pub most_rows: usize,
    pub event_steps: i64,
    /// The work of compiling it: the nodes visited and the ops written.
    pub effort: usize,
}

/// Where an op came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub span: Span,
    /// The scenario's line, if there is one.
    pub line: Option<Span>,
    pub who: InHand,
    /// Whether it is part of an event, and not of a wait.
    pub in_event: bool,
}

/// Whose sheet is in hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum InHand {
    /// Nothing has said, as on a scenario's `let` line.
    #[default]
    Unsaid,
    /// The character that the code knows by this number.
    Numbered(u32),
    /// The character in this register. Only code that explains itself is sure to keep it there.
    In(Reg),
    /// Nobody's: this is for the table.
    Table,
}

impl InHand {
    /// The character's number, in code where each has registers of its own.
    pub fn number(self) -> Option<usize> {
        match self {
            Self::Numbered(number) => Some(number as usize),
            Self::Unsaid | Self::In(_) | Self::Table => None,
        }
    }
}

/// How code finds sheets that have no registers of their own. See [`Seats`](super::Seats).
#[derive(Clone, Debug)]
pub struct Seating {
    /// The list of every seated slot, and then the lists of the seat in hand.
    pub lists: Vec<ListReg>,
    /// The cells that each seat takes, which is at least one.
    pub stride: usize,
    /// Whether a missing character gets a blank sheet, with no pause for the driver.
    pub fills_itself: bool,
}

impl Seating {
    #[inline]
    pub fn cells(&self) -> ListReg {
        self.lists[0]
    }

    #[inline]
    pub fn lists_in_hand(&self) -> &[ListReg] {
        &self.lists[1..]
    }
}

/// A table with a row for each value of one register, and a column for each value of another.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The value that picks the first row.
    pub first_row: i64,
    /// The value that picks the first column.
    pub first_column: i64,
    pub width: usize,
    pub cells: Vec<i64>,
}

impl Grid {
    /// The values that pick a row.
    pub fn rows(&self) -> RangeInclusive<i64> {
        self.first_row..=self.first_row + (self.cells.len() / self.width - 1) as i64
    }

    pub fn columns(&self) -> RangeInclusive<i64> {
        self.first_column..=self.first_column + (self.width - 1) as i64
    }
    #[inline]
    pub fn get(&self, row: i64, column: i64) -> i64 {
        let row = row.wrapping_sub(self.first_row) as usize;
        let column = column.wrapping_sub(self.first_column) as usize;
        let cell = row.wrapping_mul(self.width).wrapping_add(column);
        self.cells.get(cell).copied().unwrap_or(0)
    }
}

/// Several draws, with all that follows from them worked out beforehand.
#[derive(Clone, Debug)]
pub struct Draws {
    /// How many results each draw has.
    pub sizes: Vec<u64>,
    pub outputs: [Reg; 2],
    /// One for each way that they can fall, with the last draw moving fastest.
    pub ways: Vec<Way>,
}

/// What follows from one way that several draws can fall.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    /// The op to go on at.
    pub exit: usize,
    /// What the outputs are set to.
    pub values: [i64; 2],
}

/// A roll, with the registers that hold its numbers.
#[derive(Clone, Debug)]
pub struct RollAt {
    pub roll: Arc<Roll>,
    /// With `FacesIfRead` settled one way or the other.
    pub result: DiceResult,
    pub numbers: RollNumbers<Reg>,
    /// Where its faces are left, if a rule reads them.
    pub pool: Option<ListReg>,
}

/// A choice, with the registers that hold the names that it sees.
#[derive(Clone, Debug)]
pub struct AskAt {
    pub ask: Arc<Ask>,
    pub seen: Vec<Reg>,
    /// In a whole scenario, this is the GM for any choice that is asked of a side of theirs.
    pub owner: Owner,
}

/// A stop, with the registers that fill the gaps in its words.
#[derive(Clone, Debug)]
pub struct StopAt {
    pub stop: Arc<Stop>,
    pub values: Vec<Reg>,
}

/// A trace, with the registers that it tells of.
#[derive(Clone, Debug)]
pub struct TraceAt {
    pub says: Says,
    pub values: Vec<Reg>,
}

/// What a trace op tells.
#[derive(Clone, Debug)]
pub enum Says {
    Point(Arc<Point>),
    /// A refusal that the scenario allows.
    Refused(Arc<Stop>),
    /// The result of this roll.
    Rolled(u32),
    /// The row that was taken for this choice, from these offers.
    Chosen {
        ask: u32,
        offers: ListReg,
    },
    /// For a solver: the first entry whose timer in this column is up is about to act.
    Due {
        list: ListReg,
        column: usize,
    },
}

/// Where one character's sheet lies.
#[derive(Clone, Copy, Debug)]
pub struct SheetAt {
    pub who: usize,
    /// The first of its slots.
    pub slots: Reg,
    /// The first of its lists.
    pub lists: ListReg,
}

/// The register that holds one global, or one input.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// Its position among the globals, or among the inputs.
    pub index: usize,
    pub reg: Reg,
}

/// A loop whose passes the driver counts.
#[derive(Clone, Copy, Debug)]
pub struct MarkedLoop {
    /// The most passes, if it has a count.
    pub count: Option<i64>,
    pub span: Span,
}

/// A scenario's last outermost loop, whose rounds are reported.
#[derive(Clone, Copy, Debug)]
pub struct LastLoop {
    pub has_count: bool,
    pub has_until: bool,
    pub span: Span,
}

/// The registers that a driver reads at [`Landmark::Reading`].
#[derive(Clone, Debug)]
pub struct Readings {
    /// The passes so far, or absent if the driver counts them.
    pub round: Reg,
    /// Whether the loop stops here. Where the driver counts, it must see for itself that the count has run out.
    pub is_last: Reg,
    pub each: Vec<Reading>,
    /// The loop's count, if that is known before play.
    pub count: Option<i64>,
}

/// One measure that is read each round.
#[derive(Clone, Debug)]
pub struct Reading {
    pub measure: String,
    /// It is absent if the measure's `given` does not hold.
    pub value: Reg,
}

/// What must be right at `Halt`.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    pub regs: Vec<Reg>,
    pub lists: Vec<ListReg>,
}

/// Somewhere that the machine keeps a number, or a list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Register(Reg),
    List(ListReg),
}

/// How an op changes a list.
#[derive(Clone, Copy, Debug)]
pub(super) enum ListChange {
    /// Some of what it held is still there.
    Edits(ListReg),
    Replaces(ListReg),
}

impl ListChange {
    pub fn list(self) -> ListReg {
        let (Self::Edits(list) | Self::Replaces(list)) = self;
        list
    }
}

impl Code {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        const REGISTER_BYTES: usize = size_of::<i64>() + size_of::<bool>();
        self.ops.capacity() * size_of::<Op>()
            + self.sites.capacity() * size_of::<Site>()
            + self.image.capacity() * REGISTER_BYTES
    }

    /// The register's value, if it is a constant.
    #[inline]
    pub fn constant_in(&self, reg: Reg) -> Option<i64> {
        self.is_constant[reg as usize].then(|| self.image[reg as usize])
    }

    /// The registers that are not constants, in order.
    pub fn variables(&self) -> impl Iterator<Item = Reg> {
        (0..self.image.len() as Reg).filter(|reg| !self.is_constant[*reg as usize])
    }

    /// The ops that can be the next to run after this one.
    pub fn successors(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let op = self.ops[at];
        let next = op.falls_through().then_some(at + 1);
        next.into_iter().chain(op.jumps_to())
    }

    /// By op: whether a jump lands there.
    pub fn jump_targets(&self) -> Vec<bool> {
        let mut is_target = vec![false; self.ops.len()];
        for target in self.ops.iter().filter_map(|op| op.jumps_to()) {
            is_target[target] = true;
        }
        is_target
    }

    pub(super) fn add_variable(&mut self) -> Reg {
        self.image.push(0);
        self.is_constant.push(false);
        self.image.len() as Reg - 1
    }

    pub(super) fn add_constant(&mut self, value: i64) -> Reg {
        self.image.push(value);
        self.is_constant.push(true);
        self.image.len() as Reg - 1
    }

    /// A register that holds this constant, added if there is none. It searches every register.
    pub(super) fn find_or_add_constant(&mut self, value: i64) -> Reg {
        let mut registers = self.image.iter().zip(&self.is_constant);
        match registers.position(|(own, is_constant)| *is_constant && *own == value) {
            Some(reg) => reg as Reg,
            None => self.add_constant(value),
        }
    }

    /// Calls `read` on each register that `op` may read.
    pub fn reads(&self, mut op: Op, mut read: impl FnMut(Reg)) {
        for reg in op.operands_mut().into_iter().flatten() {
            read(*reg);
        }
        let mut read_all = |regs: &[Reg]| regs.iter().copied().for_each(&mut read);
        match op {
            Op::Load { first, len, .. } | Op::Scan { first, len, .. } => {
                family(first, len).for_each(read)
            }
            Op::CheckDice { roll } | Op::Roll { roll, .. } => {
                read_all(&self.rolls[roll as usize].numbers.into_array())
            }
            Op::Given { roll, total, .. } => {
                read_all(&self.rolls[roll as usize].numbers.into_array());
                read(total);
            }
            Op::Stop { stop } => read_all(&self.stops[stop as usize].values),
            Op::Trace { trace } => read_all(&self.traces[trace as usize].values),
            Op::Halt => read_all(&self.kept.regs),
            Op::Landmark(Landmark::Reading) if let Some(readings) = &self.readings => {
                read_all(&[readings.round, readings.is_last]);
                readings.each.iter().for_each(|reading| read(reading.value));
            }
            _ => {}
        }
    }

    /// Whether `op` may read a register that `is_wanted` picks.
    pub fn reads_any(&self, op: Op, is_wanted: impl Fn(Reg) -> bool) -> bool {
        let mut found = false;
        self.reads(op, |reg| found |= is_wanted(reg));
        found
    }

    /// Calls `note` on each register and list that `op` may read.
    pub fn inputs_of(&self, op: Op, mut note: impl FnMut(Storage)) {
        self.reads(op, |reg| note(Storage::Register(reg)));
        for list in self.lists_read(&op) {
            note(Storage::List(*list));
        }
    }

    /// Calls `note` on each that it may change.
    pub fn outputs_of(&self, op: Op, mut note: impl FnMut(Storage)) {
        if let Some(reg) = op.sets() {
            note(Storage::Register(reg));
        }
        if let Op::Store { first, len, .. } = op {
            family(first, len)
                .map(Storage::Register)
                .for_each(&mut note);
        }
        if let Some(change) = self.list_change(op) {
            note(Storage::List(change.list()));
        }
    }

    pub(super) fn lists_read<'a>(&'a self, op: &'a Op) -> &'a [ListReg] {
        match op {
            Op::Rows { list, .. } | Op::Get { list, .. } | Op::Find { list, .. } => {
                slice::from_ref(list)
            }
            Op::CopyList { from, .. } => slice::from_ref(from),
            Op::Given { faces, .. } => slice::from_ref(faces),
            Op::Ask { offers, .. } | Op::Offered { offers, .. } => slice::from_ref(offers),
            Op::Trace { trace } => match &self.traces[*trace as usize].says {
                Says::Chosen { offers: list, .. } | Says::Due { list, .. } => slice::from_ref(list),
                _ => &[],
            },
            Op::Seat { .. } | Op::Seats { .. } | Op::NextEnrolled { .. } => {
                self.seating.as_ref().map_or(&[], |seating| &seating.lists)
            }
            Op::Halt => &self.kept.lists,
            _ => &[],
        }
    }

    pub(super) fn list_change(&self, op: Op) -> Option<ListChange> {
        match op {
            Op::Put { list, .. }
            | Op::Push { list, .. }
            | Op::Tidy { list }
            | Op::Rank { list } => Some(ListChange::Edits(list)),
            Op::Empty { list } | Op::CopyList { to: list, .. } => Some(ListChange::Replaces(list)),
            Op::Roll { roll, .. } | Op::Given { roll, .. } => {
                self.rolls[roll as usize].pool.map(ListChange::Replaces)
            }
            _ => None,
        }
    }
}

/// Adds an entry to one of the code's tables, and gives the number by which an op points at it.
pub(super) fn add_entry<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}
