//! Forward jumps, and the labels that they wait on.

use harm_dsl::ir::BinOp;

use super::{
    compiler::{Compiler, Label},
    facts::{Facts, Operand},
};
use crate::machine::op::{Op, Reg};

/// A jump's target until its label is placed.
pub(super) const UNPLACED: u32 = 0;

impl Compiler<'_> {
    /// Writes a jump whose target is filled in when the label is placed. `facts` hold if it is
    /// taken.
    pub fn jump_with(&mut self, label: &mut Label, op: Op, facts: Option<Facts>) {
        if self.facts.is_none() {
            return;
        }
        label.jumps.push(self.code.ops.len());
        label.facts = Facts::meet(label.facts.take(), facts);
        self.emit(op);
    }

    pub fn jump(&mut self, label: &mut Label) {
        self.jump_with(label, Op::Jump { target: UNPLACED }, self.facts.clone());
    }

    /// Jumps if `left comparison right` holds.
    pub fn jump_if(&mut self, comparison: BinOp, left: Operand, right: Operand, label: &mut Label) {
        let left = self.known(left);
        let right = self.known(right);
        if let Some(holds) = settled(comparison, left, right) {
            if holds {
                self.jump(label);
            }
            return;
        }

        let a = self.reg(left);
        let b = self.reg(right);
        let op = conditional_jump(comparison, a, b);
        // On the way where a register equals a constant, it is that constant.
        let learn_equal = |facts: &mut Option<Facts>| {
            if let Some(facts) = facts
                && right.is_constant()
            {
                facts.learn(a, right);
            }
        };
        let mut if_taken = self.facts.clone();
        if comparison == BinOp::Eq {
            learn_equal(&mut if_taken);
        }
        self.jump_with(label, op, if_taken);
        if comparison == BinOp::Ne {
            learn_equal(&mut self.facts);
        }
    }

    /// The label's jumps land on the next op.
    pub fn place(&mut self, label: Label) {
        let here = self.code.ops.len() as u32;
        for jump in label.jumps {
            if let Some(target) = self.code.ops[jump].target_mut() {
                *target = here;
            }
        }
        self.facts = Facts::meet(self.facts.take(), label.facts);
    }
}

/// Whether the comparison holds, if that is known before play.
fn settled(comparison: BinOp, left: Operand, right: Operand) -> Option<bool> {
    let truth = match (left, right) {
        (Operand::Const(a), Operand::Const(b)) => comparison.apply(a, b)?,
        // Every number compares with itself as 0 does.
        _ if left == right => comparison.apply(0, 0)?,
        _ => return None,
    };
    Some(truth != 0)
}

fn conditional_jump(comparison: BinOp, a: Reg, b: Reg) -> Op {
    let target = UNPLACED;
    match comparison {
        BinOp::Eq => Op::JumpEq { a, b, target },
        BinOp::Lt => Op::JumpLt { a, b, target },
        BinOp::Le => Op::JumpLe { a, b, target },
        BinOp::Gt => Op::JumpLt { a: b, b: a, target },
        BinOp::Ge => Op::JumpLe { a: b, b: a, target },
        _ => Op::JumpNe { a, b, target },
    }
}
