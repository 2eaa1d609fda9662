//! What the compiler knows of registers at one point in the code.

use super::super::Reg;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Const(i64),
    Reg(Reg),
}

/// Registers known to hold a constant, or the same as another register.
#[derive(Clone, Debug)]
pub(super) struct Facts {
    /// Sorted by register.
    known: Vec<(Reg, Operand)>,
    most: usize,
}

impl Facts {
    /// Every jump copies the facts, so with no bound a large scenario would compile in square time.
    const MOST: usize = 400;

    pub fn new() -> Self {
        Self {
            known: vec![],
            most: Self::MOST,
        }
    }

    pub fn never_learning() -> Self {
        Self {
            known: vec![],
            most: 0,
        }
    }

    pub fn resolve(&self, operand: Operand) -> Operand {
        let Operand::Reg(reg) = operand else {
            return operand;
        };
        self.known
            .binary_search_by_key(&reg, |fact| fact.0)
            .map_or(operand, |at| self.known[at].1)
    }

    pub fn learn(&mut self, reg: Reg, value: Operand) {
        match self.known.binary_search_by_key(&reg, |fact| fact.0) {
            _ if value == Operand::Reg(reg) => {}
            Ok(at) => self.known[at].1 = value,
            Err(at) if self.known.len() < self.most => self.known.insert(at, (reg, value)),
            Err(_) => {}
        }
    }

    /// The registers that `changed` picks out may now hold anything.
    pub fn forget(&mut self, changed: impl Fn(Reg) -> bool) {
        self.known.retain(|&(reg, value)| {
            !changed(reg) && !matches!(value, Operand::Reg(other) if changed(other))
        });
    }

    pub fn keep(&mut self, wanted: impl Fn(Reg, Operand) -> bool) {
        self.known.retain(|&(reg, value)| wanted(reg, value));
    }

    /// What holds on both of two ways into one place. `None` is a way that is never taken.
    pub fn meet(a: Option<Facts>, b: Option<Facts>) -> Option<Facts> {
        match (a, b) {
            (Some(mut a), Some(b)) => {
                a.keep(|reg, value| b.resolve(Operand::Reg(reg)) == value);
                Some(a)
            }
            (a, b) => a.or(b),
        }
    }
}
