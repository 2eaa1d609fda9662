//! Register code. Sheets, locals and constants all live in one array of numbers.

use std::sync::Arc;

use harm_dsl::ir::{Ask, BinOp, Point, Reading, Roll, Scan, Span, Stop};

pub type Reg = u32;
pub type ListId = u32;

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
    /// The only jump that goes backwards, and so the only place where steps are counted.
    Again {
        target: u32,
        in_event: bool,
    },
    /// An event starts, with all its steps still to use.
    Refuel,
    Load {
        to: Reg,
        first: Reg,
        len: u16,
        index: Reg,
    },
    Store {
        first: Reg,
        len: u16,
        index: Reg,
        from: Reg,
    },
    Lookup {
        to: Reg,
        table: u32,
        index: Reg,
    },
    Grid {
        to: Reg,
        grid: u16,
        a: Reg,
        b: Reg,
    },
    Position {
        to: Reg,
        table: u32,
        key: Reg,
    },
    Scan {
        scan: Scan,
        to: Reg,
        first: Reg,
        len: u16,
    },
    Rows {
        to: Reg,
        list: ListId,
    },
    Get {
        to: Reg,
        list: ListId,
        row: Reg,
        column: u16,
    },
    Put {
        list: ListId,
        row: Reg,
        column: u16,
        from: Reg,
    },
    Find {
        to: Reg,
        list: ListId,
        key: Reg,
    },
    /// One cell of a new row.
    Push {
        list: ListId,
        from: Reg,
    },
    Empty {
        list: ListId,
    },
    Tidy {
        list: ListId,
    },
    Rank {
        list: ListId,
    },
    CopyList {
        to: ListId,
        from: ListId,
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
    Uniform {
        to: Reg,
        count: Reg,
    },
    /// Several draws and what follows from them, in [fused](Code::fused) code.
    Draws {
        draws: u32,
    },
    /// A roll that a scenario answers, with a total or with the faces in a list.
    Given {
        to: Reg,
        roll: u32,
        total: Reg,
        faces: ListId,
    },
    Ask {
        to: Reg,
        ask: u32,
        offers: ListId,
    },
    /// Checks that a scenario's answer found a row of the offers.
    Offered {
        row: Reg,
        ask: u32,
        offers: ListId,
    },
    Stop {
        stop: u32,
    },
    Trace {
        trace: u32,
    },
    /// Equal states are worth merging from here on. Before a loop with `Round`s, and at the head of
    /// any other loop with no count, they must be.
    Merge {
        forced: bool,
    },
    /// A pass of a loop whose rounds the driver counts. It jumps to `target` when they run out.
    Round {
        index: u32,
        target: u32,
    },
    Halt,
}

/// A table with a row for each value of one register, and a column for each value of another.
#[derive(Clone, Debug)]
pub struct Grid {
    pub low: [i64; 2],
    pub width: usize,
    pub cells: Vec<i64>,
}

impl Grid {
    #[inline]
    pub fn get(&self, a: i64, b: i64) -> i64 {
        let (row, column) = (
            a.wrapping_sub(self.low[0]) as usize,
            b.wrapping_sub(self.low[1]) as usize,
        );
        self.cells
            .get(row.wrapping_mul(self.width).wrapping_add(column))
            .copied()
            .unwrap_or(0)
    }
}

#[derive(Clone, Debug)]
pub struct Draws {
    pub sizes: Vec<u64>,
    pub outputs: [Reg; 2],
    /// For each way that they can fall, the last moving fastest: the op to go on at, and the outputs.
    pub ways: Vec<(usize, [i64; 2])>,
}

/// Where an op came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub span: Span,
    /// The scenario's line, if there is one.
    pub line: Option<Span>,
    pub who: Option<u32>,
    /// Whether it is part of an event, and not of a wait.
    pub in_event: bool,
}

#[derive(Clone, Debug)]
pub struct RollAt {
    pub roll: Arc<Roll>,
    /// With `Kept` settled one way or the other.
    pub reading: Reading,
    /// The count, the sides and the threshold.
    pub numbers: [Reg; 3],
    pub pool: Option<ListId>,
}

/// What a trace op tells.
#[derive(Clone, Debug)]
pub enum Says {
    Point(Arc<Point>),
    /// A refusal that the scenario allows.
    Refused(Arc<Stop>),
    /// The roll's result.
    Rolled(u32),
    /// The row that was taken.
    Chosen(u32, ListId),
}

/// Where one character's sheet lies.
#[derive(Clone, Copy, Debug)]
pub struct SheetAt {
    pub who: usize,
    pub slots: Reg,
    pub lists: ListId,
}

/// A scenario's last outermost loop, whose rounds are reported.
#[derive(Clone, Copy, Debug)]
pub struct LastLoop {
    pub has_count: bool,
    pub has_until: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub ops: Vec<Op>,
    pub sites: Vec<Site>,
    /// Memory as it starts: the constants, and zero elsewhere.
    pub image: Vec<i64>,
    pub is_constant: Vec<bool>,
    /// The cells in a row of each list.
    pub widths: Vec<usize>,
    pub tables: Vec<Arc<[i64]>>,
    pub grids: Vec<Grid>,
    pub draws: Vec<Draws>,
    pub positions: Vec<Arc<[(i64, i64)]>>,
    pub rolls: Vec<RollAt>,
    pub asks: Vec<Arc<Ask>>,
    /// Beside `asks`: where each of the names that it sees is held.
    pub seen: Vec<Vec<Reg>>,
    pub last_loop: Option<LastLoop>,
    pub stops: Vec<(Arc<Stop>, Vec<Reg>)>,
    pub traces: Vec<(Says, Vec<Reg>)>,
    /// The most passes of each `Round` loop, if it has a count, and its line.
    pub rounds: Vec<(Option<i64>, Span)>,
    pub sheets: Vec<SheetAt>,
    pub globals: Vec<(usize, Reg)>,
    pub inputs: Vec<(usize, Reg)>,
    /// The node's value, or each measure's.
    pub outputs: Vec<Reg>,
    /// What must be right at `Halt`.
    pub kept: (Vec<Reg>, Vec<ListId>),
    pub most_dice: i64,
    pub most_rows: usize,
    pub event_steps: i64,
    /// The work of compiling it: the nodes visited and the ops written.
    pub effort: usize,
}

impl Op {
    /// The register that it sets.
    pub fn output(&mut self) -> Option<&mut Reg> {
        use Op::*;
        match self {
            Move { to, .. }
            | Add { to, .. }
            | Sub { to, .. }
            | Min { to, .. }
            | Max { to, .. }
            | Shift { to, .. }
            | Math { to, .. } => Some(to),
            Load { to, .. }
            | Lookup { to, .. }
            | Grid { to, .. }
            | Position { to, .. }
            | Scan { to, .. }
            | Rows { to, .. }
            | Get { to, .. }
            | Find { to, .. } => Some(to),
            Roll { to, .. }
            | Die { to, .. }
            | Uniform { to, .. }
            | Given { to, .. }
            | Ask { to, .. } => Some(to),
            _ => None,
        }
    }

    /// The single registers that it names and reads.
    pub fn operands(&mut self) -> [Option<&mut Reg>; 2] {
        use Op::*;
        match self {
            Add { a, b, .. }
            | Sub { a, b, .. }
            | Min { a, b, .. }
            | Max { a, b, .. }
            | Math { a, b, .. } => [Some(a), Some(b)],
            JumpEq { a, b, .. }
            | JumpNe { a, b, .. }
            | JumpLt { a, b, .. }
            | JumpLe { a, b, .. } => [Some(a), Some(b)],
            Grid { a, b, .. }
            | Store {
                index: a, from: b, ..
            }
            | Put {
                row: a, from: b, ..
            } => [Some(a), Some(b)],
            Move { from: a, .. }
            | Shift { a, .. }
            | Lookup { index: a, .. }
            | Position { key: a, .. } => [Some(a), None],
            Load { index: a, .. }
            | Get { row: a, .. }
            | Find { key: a, .. }
            | Push { from: a, .. } => [Some(a), None],
            Uniform { count: a, .. } | Offered { row: a, .. } => [Some(a), None],
            _ => [None, None],
        }
    }

    pub fn sets(mut self) -> Option<Reg> {
        self.output().copied()
    }

    pub fn target(&mut self) -> Option<&mut u32> {
        use Op::*;
        match self {
            Jump { target } | Again { target, .. } | Round { target, .. } => Some(target),
            JumpEq { target, .. }
            | JumpNe { target, .. }
            | JumpLt { target, .. }
            | JumpLe { target, .. } => Some(target),
            _ => None,
        }
    }

    pub fn jumps_to(mut self) -> Option<usize> {
        self.target().map(|target| *target as usize)
    }

    /// Whether it sets a register from single registers and tables alone.
    pub fn is_arithmetic(self) -> bool {
        use Op::*;
        matches!(
            self,
            Move { .. }
                | Add { .. }
                | Sub { .. }
                | Min { .. }
                | Max { .. }
                | Shift { .. }
                | Math { .. }
        ) || matches!(self, Lookup { .. } | Grid { .. } | Position { .. })
    }

    pub fn falls_through(self) -> bool {
        !matches!(
            self,
            Op::Jump { .. } | Op::Again { .. } | Op::Stop { .. } | Op::Halt
        )
    }
}

impl Code {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.ops.capacity() * size_of::<Op>()
            + self.sites.capacity() * size_of::<Site>()
            + self.image.capacity() * 9
    }

    /// Calls `read` on each register that `op` may read.
    pub fn reads(&self, mut op: Op, mut read: impl FnMut(Reg)) {
        use Op::*;
        op.operands()
            .into_iter()
            .flatten()
            .for_each(|reg| read(*reg));
        let mut each = |regs: &[Reg]| regs.iter().for_each(|reg| read(*reg));
        match op {
            Load { first, len, .. } | Scan { first, len, .. } => {
                (first..first + Reg::from(len)).for_each(read)
            }
            CheckDice { roll } | Roll { roll, .. } => each(&self.rolls[roll as usize].numbers),
            Given { roll, total, .. } => self.rolls[roll as usize]
                .numbers
                .into_iter()
                .chain([total])
                .for_each(read),
            Stop { stop } => each(&self.stops[stop as usize].1),
            Trace { trace } => each(&self.traces[trace as usize].1),
            Halt => each(&self.kept.0),
            _ => {}
        }
    }

    /// The lists that `op` reads.
    pub fn lists_read<'a>(&'a self, op: &'a Op) -> &'a [ListId] {
        use Op::*;
        match op {
            Rows { list, .. }
            | Get { list, .. }
            | Find { list, .. }
            | CopyList { from: list, .. } => std::slice::from_ref(list),
            Given { faces: list, .. } | Ask { offers: list, .. } | Offered { offers: list, .. } => {
                std::slice::from_ref(list)
            }
            Trace { trace } if let Says::Chosen(_, list) = &self.traces[*trace as usize].0 => {
                std::slice::from_ref(list)
            }
            Halt => &self.kept.1,
            _ => &[],
        }
    }

    /// The list that `op` changes, and whether it replaces all of it.
    pub fn list_written(&self, op: Op) -> Option<(ListId, bool)> {
        use Op::*;
        match op {
            Put { list, .. } | Push { list, .. } | Tidy { list } | Rank { list } => {
                Some((list, false))
            }
            Empty { list } | CopyList { to: list, .. } => Some((list, true)),
            Roll { roll, .. } | Given { roll, .. } => {
                self.rolls[roll as usize].pool.map(|pool| (pool, true))
            }
            _ => None,
        }
    }
}
