//! What the compiler knows of registers at one point in the code.
//!
//! This is constant and copy propagation, done while the code is written. Facts are learnt at moves
//! and tests, and forgotten when a register is set. Where two ways meet, only what both know stays.

use crate::machine::op::Reg;

/// Every jump copies the facts, so with no bound a large scenario would compile in square time.
const MOST_FACTS: usize = 400;

/// A value in the code being written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Const(i64),
    Reg(Reg),
}

impl Operand {
    /// What a node gives if it is only a step.
    pub const NOTHING: Self = Self::Const(0);
    pub const FALSE: Self = Self::Const(0);
    pub const TRUE: Self = Self::Const(1);

    pub fn is_constant(self) -> bool {
        matches!(self, Self::Const(_))
    }
}

/// A register holds a constant, or the same as another register.
#[derive(Clone, Copy, Debug)]
struct Fact {
    reg: Reg,
    value: Operand,
}

#[derive(Clone, Debug)]
pub(super) struct Facts {
    /// Sorted by register.
    known: Vec<Fact>,
    most: usize,
}

impl Facts {
    pub fn new() -> Self {
        Self {
            known: vec![],
            most: MOST_FACTS,
        }
    }

    pub fn never_learning() -> Self {
        Self {
            known: vec![],
            most: 0,
        }
    }

    /// Unless it never learns, it can hold this many more.
    pub fn make_room(&mut self, more: usize) {
        if self.most > 0 {
            self.most += more;
        }
    }

    fn find(&self, reg: Reg) -> Result<usize, usize> {
        self.known.binary_search_by_key(&reg, |fact| fact.reg)
    }

    /// The constant or the original that the operand is known to equal, or else itself.
    pub fn resolve(&self, operand: Operand) -> Operand {
        if let Operand::Reg(reg) = operand
            && let Ok(at) = self.find(reg)
        {
            return self.known[at].value;
        }
        operand
    }

    pub fn learn(&mut self, reg: Reg, value: Operand) {
        if value == Operand::Reg(reg) {
            return;
        }
        match self.find(reg) {
            Ok(at) => self.known[at].value = value,
            Err(at) if self.known.len() < self.most => self.known.insert(at, Fact { reg, value }),
            Err(_) => {}
        }
    }

    /// The registers that `changed` picks out may now hold anything.
    pub fn forget(&mut self, changed: impl Fn(Reg) -> bool) {
        self.keep(|reg, value| {
            let is_stale_copy = matches!(value, Operand::Reg(original) if changed(original));
            !is_stale_copy && !changed(reg)
        });
    }

    pub fn keep(&mut self, wanted: impl Fn(Reg, Operand) -> bool) {
        self.known.retain(|fact| wanted(fact.reg, fact.value));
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
