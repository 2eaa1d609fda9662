//! Turns a few dice, and the arithmetic and tests that follow from them alone, into one op.
//!
//! A [`Stretch`] that starts with small dice is run beforehand on every way that they can fall. Its
//! first op then becomes a `Draws`, which draws the same dice in the same order, and looks up what
//! the stretch would have set and where it would have left. The other ops stay where they are, so
//! every op keeps its number, and a jump into the middle still works.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::machine::{
    breakpoints::Breakpoints,
    code::{Code, Draws, Way, add_entry},
    liveness::{Live, liveness},
    op::{Op, Reg},
    run::{Machine, Pause},
    stretch::Stretch,
};

/// Fusing holds what is live at every op, so it is skipped past this many ops times registers.
const LARGEST_CODE: usize = 10_000_000;
const MOST_OPS: usize = 60;
/// The ways that one fused op may have.
const MOST_WAYS: u64 = 2_048;
/// No more ops are fused once they have this many ways in all.
const ALL_WAYS: usize = 200_000;

impl Code {
    /// A copy that draws the same dice and stops at the same ops, and is quicker about it. It is
    /// only fit to be run, with dice: nothing that looks into code knows what its fused ops set.
    pub fn fused(&self) -> Self {
        let mut fused = self.clone();
        if self.ops.len() * self.image.len() > LARGEST_CODE {
            return fused;
        }
        let live = liveness(self, |_| true);
        let mut breakpoints = Breakpoints::new(self);
        let mut ways = 0;
        let mut at = 0;
        while at < self.ops.len() && ways < ALL_WAYS {
            let Some((stretch, sizes)) = dice_stretch(self, at, &live[&at]) else {
                at += 1;
                continue;
            };
            if let Some(outputs) = outputs(self, &stretch, &live)
                && let Some(draws) = breakpoints
                    .halting_at(&stretch.exits, |code| work_out(code, at, sizes, outputs))
            {
                ways += draws.ways.len();
                let draws = add_entry(&mut fused.draws, draws);
                fused.ops[at] = Op::Draws { draws };
            }
            at = stretch.end;
        }
        fused
    }
}

/// The stretch from a draw at `start`, and how many results each of its draws has. They all come
/// before its first jump, so every way through makes the same draws.
fn dice_stretch(code: &Code, start: usize, state: &Live) -> Option<(Stretch, Vec<u64>)> {
    draw_size(code, code.ops[start])?;
    let mut sizes = vec![];
    let mut has_jumped = false;
    let admits = |op: Op| {
        let Some(size) = draw_size(code, op) else {
            let jumps = op.jumps_to().is_some();
            has_jumped |= jumps;
            return jumps || op.is_arithmetic();
        };
        let ways = size.saturating_mul(sizes.iter().product());
        let fits = !has_jumped && (1..=MOST_WAYS).contains(&ways);
        if fits {
            sizes.push(size);
        }
        fits
    };
    let stretch = Stretch::find(code, start, state, MOST_OPS, admits)?;
    Some((stretch, sizes))
}

/// How many results the op has, if it is one draw of a size that is known.
fn draw_size(code: &Code, op: Op) -> Option<u64> {
    match op {
        Op::Die { sides, .. } => Some(sides.into()),
        Op::Uniform { count, .. } => code.constant_in(count).map(|count| count as u64),
        _ => None,
    }
}

/// The two registers that the fused op sets. `None` if the stretch hands on more than that.
fn outputs(code: &Code, stretch: &Stretch, live: &FxHashMap<usize, Live>) -> Option<[Reg; 2]> {
    let mut outputs = BTreeSet::new();
    for exit in &stretch.exits {
        outputs.extend(stretch.outputs(code, &live[exit]));
    }
    match Vec::from_iter(outputs)[..] {
        // With nothing to hand on, the first die's register will do: nothing reads it.
        [] => code.ops[stretch.start].sets().map(|die| [die, die]),
        [only] => Some([only, only]),
        [first, second] => Some([first, second]),
        _ => None,
    }
}

/// Runs from `start` to a halt on every way that the draws can fall. `None` if one meets a fault.
fn work_out(code: &Code, start: usize, sizes: Vec<u64>, outputs: [Reg; 2]) -> Option<Draws> {
    let count: u64 = sizes.iter().product();
    let mut machine = Machine::new(code);
    let mut ways = vec![];
    for way in 0..count {
        machine.start(code, start, 0);
        // The way's number has a digit for each draw, the first draw's being the highest.
        let mut digit_weight = count;
        for size in &sizes {
            digit_weight /= size;
            let drawn = (way / digit_weight % size) as i64;
            match machine.run(code, None) {
                Pause::Driver(Op::Die { .. }) => machine.resume(code, drawn + 1),
                Pause::Driver(_) => machine.resume(code, drawn),
                Pause::Halt | Pause::Fault(_) => return None,
            }
        }
        if machine.run(code, None) != Pause::Halt {
            return None;
        }
        ways.push(Way {
            exit: machine.at,
            values: outputs.map(|reg| machine.get(reg)),
        });
    }
    Some(Draws {
        sizes,
        outputs,
        ways,
    })
}
