//! Replaces a run of arithmetic on one or two small numbers by a table of its results.
//!
//! The table is filled by running the ops themselves. Armour, bands and searches through a family's
//! fixed columns all become one look-up.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{
    super::{Grid, Live, Machine, Pause, liveness},
    Code, Op, Reg, nothing,
    ranges::{Range, Ranges},
};

const LONGEST: usize = 150;
const MOST_CELLS: u64 = 2_048;
/// The steps that one cell may take, and that all the tables of one piece of code may.
const CELL_STEPS: i64 = 5_000;
const ALL_STEPS: i64 = 5_000_000;

/// Ops that are entered only at the first and left only after the last.
struct Run {
    end: usize,
    /// Every register that they take from before, and those of them that vary.
    taken: Vec<Reg>,
    inputs: Vec<Reg>,
    output: Option<Reg>,
}

struct Finder<'a> {
    code: &'a Code,
    live: FxHashMap<usize, Live>,
    /// For each op, the first and the last op that jump to it.
    sources: Vec<(usize, usize)>,
    /// A copy of the code in which a run's end can be made a stop.
    patched: Code,
    steps: i64,
}

pub(super) fn tabulate(code: &mut Code) {
    let Some(ranges) = Ranges::of(code) else {
        return;
    };
    let mut sources = vec![(usize::MAX, 0); code.ops.len()];
    for (at, target) in code
        .ops
        .iter()
        .enumerate()
        .filter_map(|(at, op)| Some((at, op.jumps_to()?)))
    {
        sources[target] = (sources[target].0.min(at), at);
    }
    let mut finder = Finder {
        code,
        live: liveness(code, |_| true),
        sources,
        patched: code.clone(),
        steps: ALL_STEPS,
    };
    let mut found: Vec<(usize, Run, Grid)> = vec![];
    ranges.visit(code, &mut |start, state| {
        if found.last().is_none_or(|(_, last, _)| last.end <= start)
            && let Some(run) = finder.longest(start, state)
            && let Some(grid) = finder.fill(start, &run, state)
        {
            found.push((start, run, grid));
        }
    });
    for (start, run, grid) in found.into_iter().take(u16::MAX.into()) {
        (start..run.end).for_each(|at| code.ops[at] = nothing(at));
        let Some(to) = run.output else { continue };
        code.ops[start] = match run.inputs[..] {
            [index] if grid.low[0] == 0 => {
                code.tables.push(grid.cells.into());
                Op::Lookup {
                    to,
                    table: code.tables.len() as u32 - 1,
                    index,
                }
            }
            [a, ..] => {
                let b = run
                    .inputs
                    .get(1)
                    .copied()
                    .unwrap_or_else(|| code.constant(0));
                code.grids.push(grid);
                Op::Grid {
                    to,
                    grid: code.grids.len() as u16 - 1,
                    a,
                    b,
                }
            }
            [] => Op::Move {
                to,
                from: code.constant(grid.cells[0]),
            },
        };
    }
}

impl Finder<'_> {
    fn longest(&self, start: usize, state: &[Range]) -> Option<Run> {
        let is_live = |at: usize, reg: &Reg| self.live[&at].regs.binary_search(reg).is_ok();
        let (mut taken, mut set, mut reach, mut longest) =
            (BTreeSet::new(), BTreeSet::new(), 0, None);
        for (at, &op) in self.code.ops.iter().enumerate().skip(start).take(LONGEST) {
            let is_plain = match op {
                Op::Stop { .. } => true,
                Op::Round { .. } => false,
                _ => op.is_arithmetic() || op.jumps_to().is_some_and(|target| target >= start),
            };
            if !is_plain || at > start && self.sources[at].0 < start {
                break;
            }
            // A register that is only sometimes set keeps its old value otherwise, so it is taken too.
            let mut touch = |reg: Reg| taken.extend(is_live(start, &reg).then_some(reg));
            op.sets().into_iter().for_each(&mut touch);
            self.code.reads(op, touch);
            set.extend(op.sets());
            let inputs: Vec<Reg> = taken
                .iter()
                .copied()
                .filter(|reg| state[*reg as usize].only().is_none())
                .collect();
            let size = |reg: &Reg| {
                state[*reg as usize]
                    .high
                    .abs_diff(state[*reg as usize].low)
                    .saturating_add(1)
            };
            if inputs.len() > 2 || inputs.iter().map(size).fold(1, u64::saturating_mul) > MOST_CELLS
            {
                break;
            }
            let end = at + 1;
            reach = reach.max(op.jumps_to().unwrap_or(0)).max(if at > start {
                self.sources[at].1 + 1
            } else {
                0
            });
            let mut outputs = set.iter().copied().filter(|reg| is_live(end, reg));
            if let (output, None) = (outputs.next(), outputs.next())
                && reach <= end
                && (end - start > 2 || output.is_none())
            {
                longest = Some(Run {
                    end,
                    taken: taken.iter().copied().collect(),
                    inputs,
                    output,
                });
            }
        }
        longest
    }

    /// `None` if the run can meet a fault.
    fn fill(&mut self, start: usize, run: &Run, state: &[Range]) -> Option<Grid> {
        let input = |at: usize| {
            run.inputs
                .get(at)
                .map_or(Range { low: 0, high: 0 }, |reg| state[*reg as usize])
        };
        let (rows, columns) = (input(0), input(1));
        let (own, mut machine) = (
            std::mem::replace(&mut self.patched.ops[run.end], Op::Halt),
            Machine::new(self.code),
        );
        let cell = |(row, column): (i64, i64)| {
            run.taken
                .iter()
                .for_each(|reg| machine.memory[*reg as usize] = state[*reg as usize].low);
            run.inputs
                .iter()
                .zip([row, column])
                .for_each(|(reg, value)| machine.memory[*reg as usize] = value);
            machine.start(&self.patched, start, CELL_STEPS);
            let is_done = self.steps > 0 && machine.run(&self.patched, None) == Pause::Halt;
            self.steps -= CELL_STEPS - machine.fuel + (run.end - start) as i64;
            is_done.then(|| run.output.map_or(0, |reg| machine.memory[reg as usize]))
        };
        let places = (rows.low..=rows.high)
            .flat_map(|row| (columns.low..=columns.high).map(move |column| (row, column)));
        let cells: Option<Vec<i64>> = places.map(cell).collect();
        self.patched.ops[run.end] = own;
        Some(Grid {
            low: [rows.low, columns.low],
            width: columns.high.abs_diff(columns.low) as usize + 1,
            cells: cells?,
        })
    }
}
