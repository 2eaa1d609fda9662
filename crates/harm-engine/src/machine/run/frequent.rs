//! The inner loop: the ops that most of play is made of.
//!
//! Nearly all of a long run's time is spent here. The loop calls nothing that is not inlined, and
//! never allocates, so the op in hand and the memory stay in the processor's registers. Measure any
//! change with `cargo bench -p harm-engine`.

use std::ops::{Index, IndexMut};

use harm_dsl::ir::{BinOp, Scan};

use super::state::Machine;
use crate::machine::{
    code::{Code, Draws, Way},
    fault::Fault,
    generator::Generator,
    op::{ListReg, Op, Reg},
};

/// The steps that a loop's pass counts for besides its ops, so that every kind of step takes much
/// the same time.
const PASS_STEPS: usize = 6;

impl Machine {
    /// Runs frequent ops, and stops at the first that is not one of them. If it gave that op back,
    /// every op's fields would be read before its kind was looked at.
    #[inline(never)]
    pub(super) fn run_frequent<const COUNTS_STEPS: bool>(
        &mut self,
        code: &Code,
        mut dice: Option<&mut Generator>,
    ) -> Result<(), Fault> {
        let ops = &code.ops[..];
        let mut regs = Registers(&mut self.memory);
        let mut at = self.at;
        let mut steps_taken = 0;
        let stopped = loop {
            steps_taken += 1;
            match ops[at] {
                Op::Move { to, from } => regs[to] = regs[from],
                Op::Add { to, a, b } => match BinOp::Add.apply(regs[a], regs[b]) {
                    Some(sum) => regs[to] = sum,
                    None => break Err(math_fault(regs[b])),
                },
                Op::Sub { to, a, b } => match BinOp::Sub.apply(regs[a], regs[b]) {
                    Some(difference) => regs[to] = difference,
                    None => break Err(math_fault(regs[b])),
                },
                Op::Min { to, a, b } => regs[to] = regs[a].min(regs[b]),
                Op::Max { to, a, b } => regs[to] = regs[a].max(regs[b]),
                Op::Shift { to, a, bits } => regs[to] = regs[a] >> bits,
                Op::Math { op, to, a, b } => match op.apply(regs[a], regs[b]) {
                    Some(value) => regs[to] = value,
                    None => break Err(math_fault(regs[b])),
                },

                Op::Jump { target } => {
                    at = target as usize;
                    continue;
                }
                Op::JumpEq { a, b, target } => {
                    if regs[a] == regs[b] {
                        at = target as usize;
                        continue;
                    }
                }
                Op::JumpNe { a, b, target } => {
                    if regs[a] != regs[b] {
                        at = target as usize;
                        continue;
                    }
                }
                Op::JumpLt { a, b, target } => {
                    if regs[a] < regs[b] {
                        at = target as usize;
                        continue;
                    }
                }
                Op::JumpLe { a, b, target } => {
                    if regs[a] <= regs[b] {
                        at = target as usize;
                        continue;
                    }
                }
                Op::Again { target, in_event } => {
                    // A pass is charged for all the ops of its loop, whichever of them it ran.
                    let steps = (at + PASS_STEPS - target as usize) as i64;
                    self.fuel -= steps;
                    self.event_fuel -= if in_event { steps } else { 0 };
                    if self.fuel < 0 || self.event_fuel < 0 {
                        break Err(if self.fuel < 0 {
                            Fault::Steps
                        } else {
                            Fault::EventSteps
                        });
                    }
                    at = target as usize;
                    continue;
                }
                Op::Refuel => self.event_fuel = code.event_steps,

                Op::Load {
                    to, first, index, ..
                } => regs[to] = *regs.member(first, index),
                Op::Store {
                    first, index, from, ..
                } => *regs.member(first, index) = regs[from],
                Op::Lookup { to, table, index } => {
                    let entry = code.tables[table as usize].get(regs[index] as usize);
                    regs[to] = entry.copied().unwrap_or(0);
                }
                Op::Grid {
                    to,
                    grid,
                    row,
                    column,
                } => {
                    regs[to] = code.grids[usize::from(grid)].get(regs[row], regs[column]);
                }
                Op::Scan {
                    scan,
                    to,
                    first,
                    len,
                } => {
                    let Some(value) = scan_family(scan, regs.family(first, len)) else {
                        break Err(Fault::Overflow);
                    };
                    regs[to] = value;
                    self.fuel -= i64::from(len);
                    steps_taken += u64::from(len);
                }

                Op::Draws { draws } if let Some(dice) = &mut dice => {
                    let draws = &code.draws[draws as usize];
                    let way = draw(draws, dice);
                    regs[draws.outputs[0]] = way.values[0];
                    regs[draws.outputs[1]] = way.values[1];
                    at = way.exit;
                    continue;
                }
                Op::Die { to, sides } if let Some(dice) = &mut dice => {
                    regs[to] = dice.below(sides.into()) as i64 + 1;
                }
                Op::Uniform { to, count } if let Some(dice) = &mut dice => {
                    regs[to] = dice.below(regs[count] as u64) as i64;
                }

                Op::Rows { to, list } => {
                    // Dividing 32 bits is much quicker than dividing 64.
                    let cells = self.lists[list as usize].len() as u32;
                    regs[to] = (cells / code.widths[list as usize] as u32).into();
                }
                Op::Get {
                    to,
                    list,
                    row,
                    column,
                } => {
                    let cell = cell_at(code, list, regs[row], column);
                    regs[to] = self.lists[list as usize].get(cell).copied().unwrap_or(0);
                }
                Op::Put {
                    list,
                    row,
                    column,
                    from,
                } => {
                    let cell = cell_at(code, list, regs[row], column);
                    if let Some(cell) = self.lists[list as usize].get_mut(cell) {
                        *cell = regs[from];
                    }
                }
                Op::Push { list, .. } => {
                    // A row is several pushes, which are taken together. A list has no more rows
                    // than cells, and one with room needs no allocator. Any other push is a rare
                    // op.
                    let cells = &mut self.lists[list as usize];
                    let first = at;
                    while let Op::Push { list: own, from } = ops[at]
                        && own == list
                        && cells.len() < cells.capacity()
                        && cells.len() < code.most_rows
                    {
                        cells.push(regs[from]);
                        at += 1;
                    }
                    if at > first {
                        continue;
                    }
                    break Ok(());
                }
                Op::Empty { list } => self.lists[list as usize].clear(),
                Op::Tidy { list } if self.lists[list as usize].is_empty() => {}
                _ => break Ok(()),
            }
            at += 1;
        };
        self.at = at;
        if COUNTS_STEPS {
            self.steps_taken += steps_taken;
        }
        stopped
    }
}

/// The machine's memory, indexed by register.
struct Registers<'a>(&'a mut [i64]);

impl Registers<'_> {
    /// The member of the family at `first` whose position is in the register `index`.
    #[inline(always)]
    fn member(&mut self, first: Reg, index: Reg) -> &mut i64 {
        let member = first as usize + self[index] as usize;
        &mut self.0[member]
    }

    #[inline(always)]
    fn family(&self, first: Reg, len: u16) -> &[i64] {
        &self.0[first as usize..][..len as usize]
    }
}

impl Index<Reg> for Registers<'_> {
    type Output = i64;

    #[inline(always)]
    fn index(&self, reg: Reg) -> &i64 {
        &self.0[reg as usize]
    }
}

impl IndexMut<Reg> for Registers<'_> {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut i64 {
        &mut self.0[reg as usize]
    }
}

/// Why an operator failed, from its right-hand side.
#[inline(always)]
fn math_fault(right: i64) -> Fault {
    if right == 0 {
        Fault::DivisionByZero
    } else {
        Fault::Overflow
    }
}

/// A row that is not in the list gives a cell that is not in it either.
#[inline(always)]
fn cell_at(code: &Code, list: ListReg, row: i64, column: u16) -> usize {
    let row_start = (row as usize).wrapping_mul(code.widths[list as usize]);
    row_start.wrapping_add(column as usize)
}

/// Draws each die in turn, just as the ops that were fused would have.
#[inline(always)]
fn draw(draws: &Draws, dice: &mut Generator) -> Way {
    let mut way = 0;
    for &size in &draws.sizes {
        way = way * size + dice.below(size);
    }
    draws.ways[way as usize]
}

/// `None` on overflow.
#[inline]
fn scan_family(scan: Scan, values: &[i64]) -> Option<i64> {
    match scan {
        Scan::Sum => values
            .iter()
            .try_fold(0, |sum, value| BinOp::Add.apply(sum, *value)),
        Scan::Highest => values.iter().max().copied(),
        Scan::Lowest => values.iter().min().copied(),
        Scan::WithHighest => Some(first_best(values, i64::gt)),
        Scan::WithLowest => Some(first_best(values, i64::lt)),
    }
}

/// The position of the first value that no other beats.
#[inline]
fn first_best(values: &[i64], beats: impl Fn(&i64, &i64) -> bool) -> i64 {
    let mut best = values[0];
    let mut position = 0;
    for (at, value) in values.iter().enumerate() {
        if beats(value, &best) {
            best = *value;
            position = at;
        }
    }
    position as i64
}
