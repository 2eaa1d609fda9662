//! The register that holds `rounds`, and how far it is worth counting.
//!
//! If `rounds` is only counted up and compared with constants, all its values past the largest of
//! them are as one. That makes `measure rounds <= 5` finite.

use harm_dsl::ir::ROUNDS;
use harm_engine::machine::{Code, Op, Reg};

pub(super) fn register(code: &Code) -> Option<Reg> {
    let found = code.globals.iter().find(|global| global.index == ROUNDS);
    found.map(|global| global.reg)
}

/// Every value of `rounds` from this one up behaves the same. `None` if there is no such value.
pub(super) fn cap(code: &Code, rounds: Reg) -> Option<i64> {
    let mut cap = 0;
    for &op in &code.ops {
        if !code.reads_any(op, |reg| reg == rounds) || counts_up(code, op, rounds) {
            continue;
        }
        let [a, b] = compared(op)?;
        let constant = code.constant_in(if a == rounds { b } else { a })?;
        cap = constant.saturating_add(1).max(cap);
    }
    Some(cap)
}

fn counts_up(code: &Code, op: Op, rounds: Reg) -> bool {
    matches!(op, Op::Add { to, b, .. } if to == rounds && code.constant_in(b) == Some(1))
}

/// The two registers that the op compares, if that is all that it does with them.
fn compared(op: Op) -> Option<[Reg; 2]> {
    match op {
        Op::Math { op, a, b, .. } if op.compares() => Some([a, b]),
        _ => op.test().map(|test| [test.a, test.b]),
    }
}
