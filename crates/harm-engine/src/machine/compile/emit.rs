//! Registers, labels and single ops, with what is known kept up to date.

use harm_dsl::ir::{BinOp, ListRef, OFFER_WIDTH, Span};

use super::{
    super::{ListId, Op, Reg, SheetAt, Site},
    Compiler, Facts, Operand,
};

/// A place further on, which jumps are waiting to learn.
#[derive(Default)]
pub(super) struct Label {
    jumps: Vec<usize>,
    facts: Option<Facts>,
}

impl Compiler<'_> {
    pub(super) fn fresh(&mut self, value: i64) -> Reg {
        self.code.image.push(value);
        self.code.is_constant.push(false);
        self.code.image.len() as Reg - 1
    }

    pub(super) fn temp(&mut self) -> Reg {
        if self.temps_used == self.temps.len() {
            let reg = self.fresh(0);
            self.temps.push(reg);
        }
        self.temps_used += 1;
        self.temps[self.temps_used - 1]
    }

    pub(super) fn temps(&mut self, count: usize) -> Vec<Reg> {
        (0..count).map(|_| self.temp()).collect()
    }

    /// Nothing will read the temporaries taken since `mark` by their own names.
    pub(super) fn retire(&mut self, mark: usize) {
        let gone = &self.temps[mark..self.temps_used];
        self.facts
            .iter_mut()
            .for_each(|facts| facts.keep(|reg, _| gone.binary_search(&reg).is_err()));
    }

    /// Frees the temporaries taken since `mark`, between lines. Only constants stay known, so
    /// that no copy of a value has to outlive its line.
    pub(super) fn release(&mut self, mark: usize) {
        self.retire(mark);
        self.facts
            .iter_mut()
            .for_each(|facts| facts.keep(|_, value| matches!(value, Operand::Const(_))));
        self.temps_used = mark;
    }

    pub(super) fn global(&mut self, global: usize) -> Reg {
        let reg = self
            .globals
            .get(&global)
            .copied()
            .unwrap_or_else(|| self.fresh(0));
        *self.globals.entry(global).or_insert(reg)
    }

    pub(super) fn sheet(&mut self) -> SheetAt {
        let who = self.site.who.unwrap_or(0) as usize;
        self.sheets.get(&who).copied().unwrap_or_else(|| {
            let sheet = SheetAt {
                who,
                slots: self.code.image.len() as Reg,
                lists: self.code.widths.len() as ListId,
            };
            (0..self.program.slots).for_each(|_| _ = self.fresh(0));
            self.code
                .widths
                .extend(self.program.lists.iter().map(|list| list.width));
            self.code.sheets.push(sheet);
            self.sheets.insert(who, sheet);
            sheet
        })
    }

    pub(super) fn new_list(&mut self, width: usize) -> ListId {
        self.code.widths.push(width);
        self.code.widths.len() as ListId - 1
    }

    pub(super) fn list(&mut self, list: ListRef) -> ListId {
        if let ListRef::Sheet(list) = list {
            return self.sheet().lists + list as ListId;
        }
        let id = self.scratch.get(&list).copied().unwrap_or_else(|| {
            self.new_list(if list == ListRef::Offers {
                OFFER_WIDTH
            } else {
                1
            })
        });
        *self.scratch.entry(list).or_insert(id)
    }

    pub(super) fn known(&self, operand: Operand) -> Operand {
        self.facts
            .as_ref()
            .map_or(operand, |facts| facts.resolve(operand))
    }

    pub(super) fn reg(&mut self, operand: Operand) -> Reg {
        match self.known(operand) {
            Operand::Reg(reg) => reg,
            Operand::Const(value) => self.constants.get(&value).copied().unwrap_or_else(|| {
                let reg = self.fresh(value);
                self.code.is_constant[reg as usize] = true;
                self.constants.insert(value, reg);
                reg
            }),
        }
    }

    pub(super) fn emit(&mut self, op: Op) {
        let Some(facts) = &mut self.facts else { return };
        match (op, op.sets()) {
            (Op::Store { first, len, .. }, _) => {
                facts.forget(|reg| (first..first + Reg::from(len)).contains(&reg))
            }
            (_, Some(to)) => facts.forget(|reg| reg == to),
            _ => {}
        }
        self.code.ops.push(op);
        self.code.sites.push(self.site);
        if !op.falls_through() {
            self.facts = None;
        }
    }

    pub(super) fn emit_at(&mut self, span: Span, op: Op) {
        let site = self.site;
        self.site = Site { span, ..site };
        self.emit(op);
        self.site = site;
    }

    /// Emits an op that sets a new temporary.
    pub(super) fn produce(&mut self, span: Span, op: impl FnOnce(Reg) -> Op) -> Operand {
        let to = self.temp();
        self.emit_at(span, op(to));
        Operand::Reg(to)
    }

    pub(super) fn assign(&mut self, to: Reg, value: Operand) {
        let value = self.known(value);
        if value != Operand::Reg(to) {
            let from = self.reg(value);
            self.emit(Op::Move { to, from });
            self.facts
                .iter_mut()
                .for_each(|facts| facts.learn(to, value));
        }
    }

    /// The value that `reg` has now, safe from later changes to it.
    pub(super) fn copy(&mut self, reg: Reg) -> Operand {
        match self.known(Operand::Reg(reg)) {
            value @ Operand::Const(_) => value,
            value => {
                let to = self.temp();
                self.assign(to, value);
                Operand::Reg(to)
            }
        }
    }

    pub(super) fn math(&mut self, op: BinOp, left: Operand, right: Operand, span: Span) -> Operand {
        match (op, self.known(left), self.known(right)) {
            (_, Operand::Const(a), Operand::Const(b)) if let Some(value) = op.apply(a, b) => {
                Operand::Const(value)
            }
            (BinOp::Add | BinOp::Sub, _, Operand::Const(0))
            | (BinOp::Mul | BinOp::Div | BinOp::DivUp, _, Operand::Const(1)) => left,
            (BinOp::Add, Operand::Const(0), _) | (BinOp::Min, Operand::Const(i64::MAX), _) => right,
            (BinOp::Div, _, Operand::Const(by @ 2..)) if by.count_ones() == 1 => {
                let a = self.reg(left);
                self.produce(span, |to| Op::Shift {
                    to,
                    a,
                    bits: by.trailing_zeros(),
                })
            }
            (_, first, second) => {
                let (a, b) = (self.reg(left), self.reg(right));
                let fails = matches!((first, second), (Operand::Const(_), Operand::Const(_)));
                self.produce(span, |to| match op {
                    BinOp::Add if !fails => Op::Add { to, a, b },
                    BinOp::Sub if !fails => Op::Sub { to, a, b },
                    BinOp::Min => Op::Min { to, a, b },
                    BinOp::Max => Op::Max { to, a, b },
                    _ => Op::Math { op, to, a, b },
                })
            }
        }
    }

    /// Emits a jump whose target is filled in when the label is placed.
    pub(super) fn jump_with(&mut self, label: &mut Label, op: Op, facts: Option<Facts>) {
        if self.facts.is_some() {
            label.jumps.push(self.code.ops.len());
            label.facts = Facts::meet(label.facts.take(), facts);
            self.emit(op);
        }
    }

    pub(super) fn jump(&mut self, label: &mut Label) {
        self.jump_with(label, Op::Jump { target: 0 }, self.facts.clone());
    }

    /// Jumps if `left op right` is `when`.
    pub(super) fn jump_if(
        &mut self,
        op: BinOp,
        left: Operand,
        right: Operand,
        when: bool,
        label: &mut Label,
    ) {
        let (left, right) = (self.known(left), self.known(right));
        let fixed = match (left, right) {
            (Operand::Const(a), Operand::Const(b)) => op.apply(a, b),
            _ if left == right => op.apply(0, 0),
            _ => None,
        };
        if let Some(holds) = fixed {
            return if (holds != 0) == when {
                self.jump(label)
            };
        }
        let (a, b, target) = (self.reg(left), self.reg(right), 0);
        let op = match (op, when) {
            (BinOp::Eq, true) | (BinOp::Ne, false) => Op::JumpEq { a, b, target },
            (BinOp::Lt, true) | (BinOp::Ge, false) => Op::JumpLt { a, b, target },
            (BinOp::Le, true) | (BinOp::Gt, false) => Op::JumpLe { a, b, target },
            (BinOp::Gt, true) | (BinOp::Le, false) => Op::JumpLt { a: b, b: a, target },
            (BinOp::Ge, true) | (BinOp::Lt, false) => Op::JumpLe { a: b, b: a, target },
            _ => Op::JumpNe { a, b, target },
        };
        let learn = |facts: &mut Option<Facts>| {
            if let (Some(facts), Operand::Const(_)) = (facts, right) {
                facts.learn(a, right);
            }
        };
        let mut taken = self.facts.clone();
        if let Op::JumpEq { .. } = op {
            learn(&mut taken);
        }
        self.jump_with(label, op, taken);
        if let Op::JumpNe { .. } = op {
            learn(&mut self.facts);
        }
    }

    pub(super) fn place(&mut self, label: Label) {
        let here = self.code.ops.len() as u32;
        for jump in label.jumps {
            self.code.ops[jump]
                .target()
                .into_iter()
                .for_each(|target| *target = here);
        }
        self.facts = Facts::meet(self.facts.take(), label.facts);
    }
}
