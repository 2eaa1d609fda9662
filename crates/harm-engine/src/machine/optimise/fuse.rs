//! Turns a few dice, and the arithmetic and tests that follow from them alone, into one op.

use std::collections::BTreeSet;

use super::{
    super::{Machine, Pause, code::Draws, liveness},
    Code, LARGEST, Op, Reg,
};

const LONGEST: usize = 60;
const MOST_WAYS: u64 = 2_048;
const ALL_WAYS: usize = 200_000;

impl Code {
    /// A copy that draws the same dice and stops at the same ops, and is quicker about it. It is only
    /// fit to be run, with dice: nothing that looks into code knows what its fused ops set.
    pub fn fused(&self) -> Self {
        let (mut fused, mut patched) = (self.clone(), self.clone());
        if self.ops.len() * self.image.len() > LARGEST {
            return fused;
        }
        let (live, mut start, mut ways) = (liveness(self, |_| true), 0, 0);
        let is_live = |at: usize, reg: &Reg| live[&at].regs.binary_search(reg).is_ok();
        while start < self.ops.len() && ways < ALL_WAYS {
            let (end, sizes) = self.free_run(start, |reg| is_live(start, &reg));
            let run = &self.ops[start..end];
            let targets = run.iter().filter_map(|op| op.jumps_to());
            let exits: BTreeSet<usize> = targets.chain([end]).filter(|exit| *exit >= end).collect();
            let set = run.iter().filter_map(|op| op.sets());
            let outputs: BTreeSet<Reg> = set
                .filter(|reg| exits.iter().any(|exit| is_live(*exit, reg)))
                .collect();
            if run.len() > 1 && outputs.len() <= 2 {
                // With nothing to hand on, the first die's register will do: nothing reads it.
                let ends = [outputs.first(), outputs.last()];
                let outputs = ends.map(|output| output.copied().or(run[0].sets()).unwrap_or(0));
                exits.iter().for_each(|exit| patched.ops[*exit] = Op::Halt);
                if let Some(draws) = patched.draws(start, sizes, outputs) {
                    ways += draws.ways.len();
                    fused.ops[start] = Op::Draws {
                        draws: fused.draws.len() as u32,
                    };
                    fused.draws.push(draws);
                }
                exits
                    .iter()
                    .for_each(|exit| patched.ops[*exit] = self.ops[*exit]);
            }
            start = end.max(start + 1);
        }
        fused
    }

    /// The end of the ops from a draw at `start` that touch no state, and the size of each draw among them.
    fn free_run(&self, start: usize, is_state: impl Fn(Reg) -> bool) -> (usize, Vec<u64>) {
        let (mut sizes, mut has_jumped) = (vec![], false);
        let is_free = |op: &&Op| {
            let mut touches = op.sets().is_some_and(&is_state);
            self.reads(**op, |reg| touches |= is_state(reg));
            let size = match **op {
                _ if touches => return false,
                Op::Die { sides, .. } => sides.into(),
                Op::Uniform { count, .. } if self.is_constant[count as usize] => {
                    self.image[count as usize] as u64
                }
                _ if sizes.is_empty() => return false,
                Op::Again { .. } | Op::Round { .. } => return false,
                op => {
                    has_jumped |= op.jumps_to().is_some();
                    return op.is_arithmetic() || op.jumps_to().is_some();
                }
            };
            let fits = !has_jumped
                && (1..=MOST_WAYS).contains(&size.saturating_mul(sizes.iter().product()));
            sizes.extend(fits.then_some(size));
            fits
        };
        (
            start
                + self.ops[start..]
                    .iter()
                    .take(LONGEST)
                    .take_while(is_free)
                    .count(),
            sizes,
        )
    }

    /// Runs from `start` to a halt on every way that the draws can fall. `None` if one meets a fault.
    fn draws(&self, start: usize, sizes: Vec<u64>, outputs: [Reg; 2]) -> Option<Draws> {
        let (all, mut machine) = (sizes.iter().product(), Machine::new(self));
        let follow = |way: u64| {
            machine.start(self, start, 0);
            let mut span = all;
            for size in &sizes {
                let Pause::Driver(op) = machine.run(self, None) else {
                    return None;
                };
                span /= size;
                machine.resume(
                    self,
                    (way / span % size) as i64 + i64::from(matches!(op, Op::Die { .. })),
                );
            }
            (machine.run(self, None) == Pause::Halt)
                .then(|| (machine.at, outputs.map(|reg| machine.memory[reg as usize])))
        };
        Some(Draws {
            ways: (0..all).map(follow).collect::<Option<_>>()?,
            sizes,
            outputs,
        })
    }
}
