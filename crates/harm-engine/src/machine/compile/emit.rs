//! Writes single ops, moves and arithmetic, with what is known kept up to date.

use harm_dsl::ir::{BinOp, Span};

use super::{compiler::Compiler, facts::Operand};
use crate::machine::op::{Op, Reg, family};

impl Compiler<'_> {
    /// Writes an op, unless no play can reach it.
    pub fn emit(&mut self, op: Op) {
        let Some(facts) = &mut self.facts else {
            return;
        };
        if let Some(to) = op.sets() {
            facts.forget(|reg| reg == to);
        } else if let Op::Store { first, len, .. } = op {
            facts.forget(|reg| family(first, len).contains(&reg));
        }
        self.code.ops.push(op);
        self.code.sites.push(self.site);
        if !op.falls_through() {
            self.facts = None;
        }
    }

    /// Writes an op whose faults are blamed on `span`.
    pub fn emit_at(&mut self, span: Span, op: Op) {
        let outer = std::mem::replace(&mut self.site.span, span);
        self.emit(op);
        self.site.span = outer;
    }

    /// Writes an op that sets a new temporary.
    pub fn produce(&mut self, op: impl FnOnce(Reg) -> Op) -> Operand {
        self.produce_at(self.site.span, op)
    }

    pub fn produce_at(&mut self, span: Span, op: impl FnOnce(Reg) -> Op) -> Operand {
        let to = self.temp();
        self.emit_at(span, op(to));
        Operand::Reg(to)
    }

    /// The registers that `changed` picks out may now hold anything.
    pub fn forget(&mut self, changed: impl Fn(Reg) -> bool) {
        if let Some(facts) = &mut self.facts {
            facts.forget(changed);
        }
    }

    pub fn assign(&mut self, to: Reg, value: Operand) {
        let value = self.known(value);
        if value == Operand::Reg(to) {
            return;
        }
        let from = self.reg(value);
        self.emit(Op::Move { to, from });
        if let Some(facts) = &mut self.facts {
            facts.learn(to, value);
        }
    }

    /// The value that `reg` has now, safe from later changes to it.
    pub fn copy(&mut self, reg: Reg) -> Operand {
        let value = self.known(Operand::Reg(reg));
        if value.is_constant() {
            return value;
        }
        let to = self.temp();
        self.assign(to, value);
        Operand::Reg(to)
    }

    /// `left op right`, with no op at all if what is known settles it.
    pub fn math(&mut self, op: BinOp, left: Operand, right: Operand, span: Span) -> Operand {
        use Operand::Const;
        if matches!(op, BinOp::Div | BinOp::DivUp | BinOp::Rem)
            && let Some(mut no_value) = self.no_value.take()
        {
            self.jump_if(BinOp::Eq, right, Const(0), &mut no_value);
            self.no_value = Some(no_value);
        }
        match (op, self.known(left), self.known(right)) {
            (_, Const(a), Const(b)) if let Some(value) = op.apply(a, b) => Const(value),
            (BinOp::Add | BinOp::Sub, _, Const(0)) => left,
            (BinOp::Mul | BinOp::Div | BinOp::DivUp, _, Const(1)) => left,
            (BinOp::Add, Const(0), _) => right,
            (BinOp::Min, Const(i64::MAX), _) => right,
            (BinOp::Div, _, Const(divisor @ 2..)) if divisor.count_ones() == 1 => {
                let a = self.reg(left);
                let bits = divisor.trailing_zeros();
                self.produce_at(span, |to| Op::Shift { to, a, bits })
            }
            (_, known_left, known_right) => {
                // Two constants come this far only if the op fails. Pruning may drop an unread
                // `Add` or `Sub`, but never a `Math` that can fail.
                let must_fail = known_left.is_constant() && known_right.is_constant();
                let a = self.reg(left);
                let b = self.reg(right);
                self.produce_at(span, |to| match op {
                    BinOp::Add if !must_fail => Op::Add { to, a, b },
                    BinOp::Sub if !must_fail => Op::Sub { to, a, b },
                    BinOp::Min => Op::Min { to, a, b },
                    BinOp::Max => Op::Max { to, a, b },
                    _ => Op::Math { op, to, a, b },
                })
            }
        }
    }
}
