//! Replaces a run of arithmetic on one or two small numbers by a table of its results.
//!
//! A run qualifies if play enters it only at its first op and leaves it only after its last, if at
//! most two of the registers that it takes can vary, and if it hands on at most one. It is then a
//! function of two numbers whose ranges are known. The table is filled by running the ops
//! themselves on every pair, so it cannot disagree with them, and a run that meets a fault on any
//! pair is left alone. Armour, bands and searches through a family's fixed columns all become one
//! look-up.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{
    interval::Interval,
    ranges::{Ranges, State},
};
use crate::machine::{
    breakpoints::Breakpoints,
    code::{Code, Grid, add_entry},
    liveness::{Live, Liveness},
    op::{Op, Reg},
    run::{Machine, Pause},
};

/// A shorter run is as quick as its look-up would be.
const FEWEST_OPS: usize = 3;
const MOST_OPS: usize = 150;
/// One picks the row, and one the column.
const MOST_INPUTS: usize = 2;
const MOST_CELLS: u64 = 2_048;
/// An op names its grid in 16 bits.
const MOST_TABLES: usize = u16::MAX as usize;
/// The steps that filling one cell may take.
const CELL_STEPS: i64 = 5_000;
/// The steps that filling all the tables of one piece of code may take.
const ALL_STEPS: i64 = 5_000_000;

/// Ops that are entered only at the first and left only after the last.
struct Run {
    start: usize,
    end: usize,
    /// Every register that they take from before.
    taken: Vec<Reg>,
    /// Those of `taken` that vary.
    inputs: Vec<Reg>,
    /// `None` if all that they do is check their inputs.
    output: Option<Reg>,
}

/// The first and the last of the ops that jump to one op.
#[derive(Clone, Copy)]
struct Sources {
    first: usize,
    last: usize,
}

pub(super) fn tabulate(code: &mut Code) {
    for (run, grid) in find_tables(code).into_iter().take(MOST_TABLES) {
        for at in run.start..run.end {
            code.ops[at] = Op::nothing(at);
        }
        if let Some(to) = run.output {
            code.ops[run.start] = look_up(code, to, &run.inputs, grid);
        }
    }
}

/// The runs to replace, in order, each with its results.
fn find_tables(code: &Code) -> Vec<(Run, Grid)> {
    let liveness = Liveness::of(code);
    let Some(ranges) = Ranges::of(code, &liveness) else {
        return vec![];
    };
    let finder = Finder {
        code,
        live: liveness.before(|_| true),
        sources: jump_sources(code),
    };
    drop(liveness);
    let mut filler = Filler {
        breakpoints: Breakpoints::new(code),
        steps_left: ALL_STEPS,
    };

    let mut found = vec![];
    let mut first_free = 0;
    ranges.visit(&mut |start, state| {
        if start >= first_free
            && let Some(run) = finder.longest_run(start, state)
            && let Some(grid) = filler.fill(&run, state)
        {
            first_free = run.end;
            found.push((run, grid));
        }
    });
    found
}

/// By op.
fn jump_sources(code: &Code) -> Vec<Option<Sources>> {
    let mut sources = vec![None; code.ops.len()];
    for (at, op) in code.ops.iter().enumerate() {
        if let Some(target) = op.jumps_to() {
            sources[target]
                .get_or_insert(Sources {
                    first: at,
                    last: at,
                })
                .last = at;
        }
    }
    sources
}

/// The cheapest op that sets `to` from the grid.
fn look_up(code: &mut Code, to: Reg, inputs: &[Reg], grid: Grid) -> Op {
    let (row, column) = match *inputs {
        [] => {
            let from = code.find_or_add_constant(grid.cells[0]);
            return Op::Move { to, from };
        }
        [index] if grid.first_row == 0 => {
            let table = add_entry(&mut code.tables, grid.cells.into());
            return Op::Lookup { to, table, index };
        }
        [row] => (row, code.find_or_add_constant(0)),
        [row, column, ..] => (row, column),
    };
    let grid = add_entry(&mut code.grids, grid) as u16;
    Op::Grid {
        to,
        grid,
        row,
        column,
    }
}

struct Finder<'a> {
    code: &'a Code,
    /// By op.
    live: FxHashMap<usize, Live>,
    sources: Vec<Option<Sources>>,
}

impl Finder<'_> {
    /// Grows a run from `start` one op at a time, and gives the longest that qualified on the way.
    fn longest_run(&self, start: usize, state: &State) -> Option<Run> {
        let mut taken = BTreeSet::new();
        let mut set = BTreeSet::new();
        // The run cannot end before this, or a jump would cross its edge.
        let mut least_end = 0;
        let mut longest = None;
        for (at, &op) in self.code.ops.iter().enumerate().skip(start).take(MOST_OPS) {
            if !can_be_in_run(op, start) {
                break;
            }
            if at > start
                && let Some(sources) = self.sources[at]
            {
                if sources.first < start {
                    break;
                }
                least_end = least_end.max(sources.last + 1);
            }
            least_end = least_end.max(op.jumps_to().unwrap_or(0));

            let live_at_start = &self.live[&start];
            let mut take = |reg: Reg| {
                if live_at_start.has(reg) {
                    taken.insert(reg);
                }
            };
            // A register that is only sometimes set keeps its old value otherwise, so it is taken
            // too.
            if let Some(reg) = op.sets() {
                take(reg);
                set.insert(reg);
            }
            self.code.reads(op, take);
            let Some(inputs) = small_inputs(&taken, state) else {
                break;
            };

            let end = at + 1;
            let mut outputs = set.iter().copied().filter(|reg| self.live[&end].has(*reg));
            let output = outputs.next();
            let is_worth_it = output.is_none() || end - start >= FEWEST_OPS;
            if end >= least_end && is_worth_it && outputs.next().is_none() {
                let taken = taken.iter().copied().collect();
                longest = Some(Run {
                    start,
                    end,
                    taken,
                    inputs,
                    output,
                });
            }
        }
        longest
    }
}

fn can_be_in_run(op: Op, start: usize) -> bool {
    match op {
        // Filling the table shows whether it is ever reached.
        Op::Stop { .. } => true,
        Op::Pass { .. } => false,
        _ => op.is_arithmetic() || op.jumps_to().is_some_and(|target| target >= start),
    }
}

/// Those of `taken` that vary. `None` if they are too many, or vary too much, for a table.
fn small_inputs(taken: &BTreeSet<Reg>, state: &State) -> Option<Vec<Reg>> {
    let varies = |reg: &Reg| state.of(*reg).only().is_none();
    let inputs: Vec<Reg> = taken.iter().copied().filter(varies).collect();
    let sizes = inputs.iter().map(|reg| state.of(*reg).size());
    let cells = sizes.fold(1, u64::saturating_mul);
    (inputs.len() <= MOST_INPUTS && cells <= MOST_CELLS).then_some(inputs)
}

struct Filler {
    breakpoints: Breakpoints,
    steps_left: i64,
}

impl Filler {
    /// `None` if the run can meet a fault, or if the steps run out.
    fn fill(&mut self, run: &Run, state: &State) -> Option<Grid> {
        let range_of = |input: usize| match run.inputs.get(input) {
            Some(reg) => state.of(*reg),
            None => Interval::exactly(0),
        };
        let rows = range_of(0);
        let columns = range_of(1);
        let cells = self.breakpoints.halting_at(&[run.end], |code| {
            let mut machine = Machine::new(code);
            let mut cells = vec![];
            for row in rows.low..=rows.high {
                for column in columns.low..=columns.high {
                    for reg in &run.taken {
                        machine.set(*reg, state.of(*reg).low);
                    }
                    for (reg, value) in run.inputs.iter().zip([row, column]) {
                        machine.set(*reg, value);
                    }
                    cells.push(run.play(code, &mut machine, &mut self.steps_left)?);
                }
            }
            Some(cells)
        })?;
        Some(Grid {
            first_row: rows.low,
            first_column: columns.low,
            width: columns.size() as usize,
            cells,
        })
    }
}

impl Run {
    /// Its output for what the machine holds, in code that halts at its end.
    fn play(&self, code: &Code, machine: &mut Machine, steps_left: &mut i64) -> Option<i64> {
        if *steps_left <= 0 {
            return None;
        }
        machine.start(code, self.start, CELL_STEPS);
        let pause = machine.run(code, None);
        let looping_steps = CELL_STEPS - machine.fuel;
        *steps_left -= looping_steps + (self.end - self.start) as i64;
        (pause == Pause::Halt).then(|| self.output.map_or(0, |reg| machine.get(reg)))
    }
}
