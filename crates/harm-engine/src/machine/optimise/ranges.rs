//! The least and the most that each register can hold at each op.
//!
//! This is abstract interpretation over intervals. The code is "run" from first op to last with an
//! interval in each register. A test narrows its two registers on each way out, and where ways
//! meet, each register gets the hull of what arrives. Sweeps go on until nothing grows at the head
//! of a loop. A counter would grow for ever, so after a few sweeps an end that still moves is
//! *widened* to no end at all.

use harm_dsl::ir::{BinOp, Die, Explosion, Faces, Group, RollNumbers, Scan};

use super::interval::{Interval, Sides, Split};
use crate::machine::{
    code::{Code, Grid, RollAt},
    liveness::Liveness,
    op::{Op, Reg, Test, family},
    throw::Throw,
};

const SWEEPS_BEFORE_WIDENING: usize = 8;
const MOST_SWEEPS: usize = 40;

/// What each register can hold at one op.
#[derive(Clone)]
pub(super) struct State(Vec<Interval>);

impl State {
    fn at_start(code: &Code) -> Self {
        let start = |reg: Reg| {
            code.constant_in(reg)
                .map_or(Interval::ANY, Interval::exactly)
        };
        Self((0..code.image.len() as Reg).map(start).collect())
    }

    pub fn of(&self, reg: Reg) -> Interval {
        self.0[reg as usize]
    }

    fn set(&mut self, reg: Reg, range: Interval) {
        self.0[reg as usize] = range;
    }

    pub fn split(&self, test: Test) -> Split {
        let sides = Sides {
            a: self.of(test.a),
            b: self.of(test.b),
        };
        sides.split(test.comparison)
    }

    fn suppose(&mut self, test: Test, sides: Sides) {
        self.set(test.a, sides.a);
        self.set(test.b, sides.b);
    }

    /// What `op` may set its register to.
    pub fn result(&self, code: &Code, op: Op) -> Interval {
        let math = |op: BinOp, a: Reg, b: Reg| Interval::math(op, self.of(a), self.of(b));
        match op {
            Op::Move { from, .. } => self.of(from),
            Op::Add { a, b, .. } => math(BinOp::Add, a, b),
            Op::Sub { a, b, .. } => math(BinOp::Sub, a, b),
            Op::Min { a, b, .. } => math(BinOp::Min, a, b),
            Op::Max { a, b, .. } => math(BinOp::Max, a, b),
            Op::Math { op, a, b, .. } => math(op, a, b),
            Op::Shift { a, bits, .. } => {
                Interval::new(self.of(a).low >> bits, self.of(a).high >> bits)
            }
            Op::Load { first, len, .. } => self.any_member(first, len),
            Op::Scan {
                scan, first, len, ..
            } => match scan {
                Scan::Highest | Scan::Lowest => self.any_member(first, len),
                Scan::WithHighest | Scan::WithLowest => Interval::new(0, i64::from(len) - 1),
                Scan::Sum => Interval::ANY,
            },
            Op::Lookup { table, index, .. } => {
                looked_up(&code.tables[table as usize], self.of(index))
            }
            // A grid was made to cover the ranges of its registers.
            Op::Grid {
                grid, row, column, ..
            } => any_cell(
                &code.grids[usize::from(grid)],
                self.of(row),
                self.of(column),
            ),
            Op::Die { sides, .. } => Interval::new(1, sides.into()),
            Op::Uniform { count, .. } => Interval::new(0, self.of(count).high.max(1) - 1),
            Op::Roll { roll, .. } | Op::Given { roll, .. } => {
                self.rolled(&code.rolls[roll as usize])
            }
            Op::Rows { .. } => Interval::new(0, i64::MAX),
            _ => Interval::ANY,
        }
    }

    fn any_member(&self, first: Reg, len: u16) -> Interval {
        Interval::hull_of(family(first, len).map(|member| self.of(member)))
    }

    fn rolled(&self, here: &RollAt) -> Interval {
        let count = self.of(here.numbers.count);
        let sides = self.of(here.numbers.sides);
        let Some(style) = &here.roll.style else {
            return held_total(here, count, sides).unwrap_or(Interval::ANY);
        };
        let has_a_top = style.explosion == Explosion::Never && matches!(style.die, Die::Numbered);
        if !has_a_top || count.low < 0 || sides.high < 1 {
            Interval::ANY
        } else if style.successes.is_some() {
            Interval::new(0, count.high)
        } else {
            let fewest_kept = style.selection.map_or(count.low, |_| 0);
            Interval::new(fewest_kept, count.high.saturating_mul(sides.high))
        }
    }
}

/// The total of a `Dice` value, if it is known before play, and is of ordinary dice.
fn held_total(here: &RollAt, copies: Interval, dice: Interval) -> Option<Interval> {
    let numbers = RollNumbers {
        count: copies.only()?,
        sides: dice.only()?,
        ..RollNumbers::default()
    };
    let throw = Throw::new(&here.roll, numbers, here.result);
    throw
        .groups()
        .try_fold(Interval::exactly(0), |total, group| {
            let sides = group.faces.sides();
            let is_ordinary = group == Group::plain(group.count, Faces::Numbered(sides));
            let own = Interval::new(group.count, group.count.saturating_mul(sides));
            (is_ordinary && group.count >= 0).then(|| Interval::math(BinOp::Add, total, own))
        })
}

fn any_cell(grid: &Grid, rows: Interval, columns: Interval) -> Interval {
    let cells = rows.within(grid.rows()).flat_map(|row| {
        let columns = columns.within(grid.columns());
        columns.map(move |column| grid.get(row, column))
    });
    Interval::hull_of(cells.map(Interval::exactly))
}

/// A look-up outside its table gives 0.
fn looked_up(table: &[i64], index: Interval) -> Interval {
    let may_miss = index.low < 0 || index.high >= table.len() as i64;
    let entries = index
        .within(0..=table.len() as i64 - 1)
        .map(|index| table[index as usize]);
    let values = entries.chain(may_miss.then_some(0));
    Interval::hull_of(values.map(Interval::exactly))
}

/// That a register holds this value at every marker, where nothing else is known.
#[derive(Clone, Copy)]
pub(super) struct Supposition {
    pub reg: Reg,
    pub value: i64,
}

/// The settled ranges of some code. They are stored only where jumps land.
pub(super) struct Ranges<'a> {
    code: &'a Code,
    /// By op.
    landings: Vec<Landing>,
    supposition: Option<Supposition>,
}

/// Only the registers that can still be read are kept. The rest hold whatever an earlier path left.
#[derive(Clone, Default)]
struct Landing {
    live: Vec<Reg>,
    /// Beside `live`. `None` until a jump has been found to land here.
    ranges: Option<Vec<Interval>>,
}

/// What becomes of an end that a new arrival goes past.
#[derive(Clone, Copy, PartialEq)]
enum Growth {
    Exact,
    Widened,
}

impl<'a> Ranges<'a> {
    /// `None` if they do not settle.
    pub fn of(code: &'a Code, liveness: &Liveness<'_>) -> Option<Self> {
        Self::settle(code, liveness, None, SWEEPS_BEFORE_WIDENING)
    }

    /// The ranges within each line, supposing that it begins so. Counters are of no interest there, and
    /// are widened at once.
    pub fn supposing(
        code: &'a Code,
        liveness: &Liveness<'_>,
        supposition: Supposition,
    ) -> Option<Self> {
        Self::settle(code, liveness, Some(supposition), 0)
    }

    fn settle(
        code: &'a Code,
        liveness: &Liveness<'_>,
        supposition: Option<Supposition>,
        exact_sweeps: usize,
    ) -> Option<Self> {
        let mut landings = vec![Landing::default(); code.ops.len()];
        let at_targets = liveness.before(|at| liveness.is_jump_target(at));
        for (target, live) in at_targets {
            landings[target].live = live.regs;
        }

        let mut ranges = Self {
            code,
            landings,
            supposition,
        };
        for sweep in 0..MOST_SWEEPS {
            let growth = if sweep < exact_sweeps {
                Growth::Exact
            } else {
                Growth::Widened
            };
            if !ranges.sweep(growth, &mut |_, _| {}) {
                return Some(ranges);
            }
        }
        None
    }

    /// Shows `visit` the ranges before each op that play can reach, in order.
    pub fn visit(mut self, visit: &mut dyn FnMut(usize, &State)) {
        self.sweep(Growth::Exact, visit);
    }

    /// True if anything grew at the head of a loop.
    fn sweep(&mut self, at_loop_heads: Growth, visit: &mut dyn FnMut(usize, &State)) -> bool {
        let code = self.code;
        let start = State::at_start(code);
        let mut state = start.clone();
        let mut is_reached = true;
        let mut grew = false;
        for (at, &op) in code.ops.iter().enumerate() {
            let landing = &mut self.landings[at];
            if landing.ranges.is_some() {
                if is_reached {
                    landing.arrive(&state, Growth::Exact);
                }
                landing.restore(&mut state);
                is_reached = true;
            }
            if is_reached {
                visit(at, &state);
            }
            if op.is_marker()
                && let Some(Supposition { reg, value }) = self.supposition
            {
                state.0.copy_from_slice(&start.0);
                state.set(reg, Interval::exactly(value));
            } else if !is_reached {
                continue;
            }

            is_reached = op.falls_through();
            if let Some(to) = op.sets() {
                state.set(to, state.result(code, op));
            } else if let Some(test) = op.test() {
                is_reached = self.branch(test, &mut state);
            } else if let Some(target) = op.jumps_to() {
                if target <= at {
                    grew |= self.landings[target].arrive(&state, at_loop_heads);
                } else {
                    self.landings[target].arrive(&state, Growth::Exact);
                }
            } else if let Op::Store {
                first, len, from, ..
            } = op
            {
                // Any member may be the one that is set, and any may stay as it was.
                let value = state.of(from);
                for member in family(first, len) {
                    state.set(member, state.of(member).hull(value));
                }
            }
        }
        grew
    }

    /// Takes both ways out of a test. True if play can go on to the next op.
    fn branch(&mut self, test: Test, state: &mut State) -> bool {
        let split = state.split(test);
        if let Some(sides) = split.if_true {
            state.suppose(test, sides);
            self.landings[test.target].arrive(state, Growth::Exact);
        }
        if let Some(sides) = split.if_false {
            state.suppose(test, sides);
        }
        split.if_false.is_some()
    }
}

impl Landing {
    /// Takes in one more way to get here. True if any range grew.
    fn arrive(&mut self, state: &State, growth: Growth) -> bool {
        let arriving = self.live.iter().map(|reg| state.of(*reg));
        let Some(ranges) = &mut self.ranges else {
            self.ranges = Some(arriving.collect());
            return true;
        };
        let mut grew = false;
        for (known, new) in ranges.iter_mut().zip(arriving) {
            let grown = match growth {
                Growth::Exact => new,
                Growth::Widened => Interval::ANY,
            };
            if new.low < known.low {
                known.low = grown.low;
                grew = true;
            }
            if new.high > known.high {
                known.high = grown.high;
                grew = true;
            }
        }
        grew
    }

    fn restore(&self, state: &mut State) {
        for (reg, range) in self.live.iter().zip(self.ranges.iter().flatten()) {
            state.set(*reg, *range);
        }
    }
}
