//! Makes code that will run many times shorter. No pass changes a result or the dice drawn.

mod fuse;
mod ranges;
mod tabulate;

use super::{Code, Op, Reg, Shortcut, Shortcuts, live};

/// Past this many live registers at each op in all, only dead code is removed.
const LARGEST: usize = 10_000_000;
/// What the other passes keep for each of those.
const BYTES_FOR_EACH: usize = 24;

impl Code {
    /// With `faithful`, every roll, choice and fault stays, even if nothing reads its result. Besides
    /// [`liveness_bytes`](Self::liveness_bytes), it uses no more memory than `most_bytes`.
    pub fn optimise(&mut self, faithful: bool, shortcuts: Shortcuts, most_bytes: usize) {
        let prune = |code: &mut Code| {
            if shortcuts.takes(Shortcut::Pruning) {
                live::prune(code, faithful);
            }
        };
        prune(self);
        let largest = LARGEST.min(most_bytes / BYTES_FOR_EACH);
        // The first test is the cheaper, and nearly always settles it.
        if self.ops.len().saturating_mul(self.image.len()) <= largest
            || self.ops.len().saturating_mul(self.most_live() + 50) <= largest
        {
            let narrow: (Shortcut, fn(&mut Code)) = (Shortcut::Narrowing, ranges::narrow);
            for (shortcut, pass) in [narrow, (Shortcut::Tabulating, tabulate::tabulate), narrow] {
                if shortcuts.takes(shortcut) {
                    pass(self);
                    prune(self);
                }
            }
        }
        self.drop_needless_refuels();
        prune(self);
    }

    /// An event whose loops have all gone has no steps to count.
    fn drop_needless_refuels(&mut self) {
        let mut has_loop = false;
        for at in (0..self.ops.len()).rev() {
            match self.ops[at] {
                Op::Again { in_event: true, .. } => has_loop = true,
                Op::Refuel if !std::mem::take(&mut has_loop) => self.ops[at] = nothing(at),
                _ => {}
            }
        }
    }

    fn constant(&mut self, value: i64) -> Reg {
        let known = self
            .image
            .iter()
            .zip(&self.is_constant)
            .position(|(own, is_constant)| *is_constant && *own == value);
        known.unwrap_or_else(|| {
            self.image.push(value);
            self.is_constant.push(true);
            self.image.len() - 1
        }) as Reg
    }
}

/// An op for this place that does nothing, and that pruning removes.
fn nothing(at: usize) -> Op {
    Op::Jump {
        target: at as u32 + 1,
    }
}
