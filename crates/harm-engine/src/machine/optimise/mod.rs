//! Makes code that will run many times shorter. No pass changes a result or the dice drawn.

mod fuse;
mod ranges;
mod tabulate;

use super::{Code, Op, Reg, Shortcut, Shortcuts, live};

/// Past this many registers for each op in all, only dead code is removed.
const LARGEST: usize = 3_000_000;

/// With `faithful`, every roll, choice and fault stays, even if nothing reads its result.
pub(super) fn optimise(code: &mut Code, faithful: bool, shortcuts: Shortcuts) {
    let prune = |code: &mut Code| {
        if shortcuts.takes(Shortcut::Pruning) {
            live::prune(code, faithful);
        }
    };
    prune(code);
    let narrow: (Shortcut, fn(&mut Code)) = (Shortcut::Narrowing, ranges::narrow);
    for (shortcut, pass) in [narrow, (Shortcut::Tabulating, tabulate::tabulate), narrow] {
        if shortcuts.takes(shortcut) && code.ops.len() * code.image.len() <= LARGEST {
            pass(code);
            prune(code);
        }
    }
    // An event whose loops have all gone has no steps to count.
    let mut has_loop = false;
    for at in (0..code.ops.len()).rev() {
        match code.ops[at] {
            Op::Again { in_event: true, .. } => has_loop = true,
            Op::Refuel if !std::mem::take(&mut has_loop) => code.ops[at] = nothing(at),
            _ => {}
        }
    }
    prune(code);
}

impl Code {
    fn constant(&mut self, value: i64) -> Reg {
        let known =
            self.image.iter().zip(&self.is_constant).position(|(own, is_constant)| *is_constant && *own == value);
        known.unwrap_or_else(|| {
            self.image.push(value);
            self.is_constant.push(true);
            self.image.len() - 1
        }) as Reg
    }
}

/// An op for this place that does nothing, and that pruning removes.
fn nothing(at: usize) -> Op {
    Op::Jump { target: at as u32 + 1 }
}
