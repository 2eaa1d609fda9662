//! Gives out registers and lists, for temporaries, constants and globals.

use harm_dsl::ir::{ListRef, OFFER_WIDTH, ResultId};

use super::{
    compiler::{Compiler, ScratchList},
    facts::Operand,
};
use crate::machine::{
    code::add_entry,
    op::{ListReg, Reg},
};

impl Compiler<'_> {
    /// A register that nothing else uses until the line ends.
    pub fn temp(&mut self) -> Reg {
        if self.temps_used == self.temps.len() {
            self.temps.push(self.code.add_variable());
        }
        let temp = self.temps[self.temps_used];
        self.temps_used += 1;
        temp
    }

    pub fn temps(&mut self, count: usize) -> Vec<Reg> {
        (0..count).map(|_| self.temp()).collect()
    }

    /// Nothing will read the temporaries taken since `mark` by their own names, so what is known of
    /// them can go.
    pub fn retire(&mut self, mark: usize) {
        let retired = &self.temps[mark..self.temps_used];
        if let Some(facts) = &mut self.facts {
            facts.keep(|reg, _| retired.binary_search(&reg).is_err());
        }
    }

    /// Frees the temporaries taken since `mark`, in the middle of a line.
    pub fn reuse_temps(&mut self, mark: usize) {
        let freed = &self.temps[mark..self.temps_used];
        if let Some(facts) = &mut self.facts {
            facts.forget(|reg| freed.binary_search(&reg).is_ok());
        }
        self.temps_used = mark;
    }

    /// Frees the temporaries taken since `mark`, between lines. Only constants stay known, so
    /// that no copy of a value has to outlive its line.
    pub fn release(&mut self, mark: usize) {
        self.retire(mark);
        if let Some(facts) = &mut self.facts {
            facts.keep(|_, value| value.is_constant());
        }
        self.temps_used = mark;
    }

    /// The constant or the original that the operand is known to equal, or else itself.
    pub fn known(&self, operand: Operand) -> Operand {
        match &self.facts {
            Some(facts) => facts.resolve(operand),
            None => operand,
        }
    }

    /// A register that holds the operand, for an op that is emitted before anything else is set.
    pub fn reg(&mut self, operand: Operand) -> Reg {
        match self.known(operand) {
            Operand::Reg(reg) => reg,
            Operand::Const(value) => *self
                .constants
                .entry(value)
                .or_insert_with(|| self.code.add_constant(value)),
        }
    }

    /// A new register that holds the value, for a driver to read.
    pub fn in_own_register(&mut self, value: Operand) -> Reg {
        let reg = self.code.add_variable();
        self.assign(reg, value);
        reg
    }

    pub fn global(&mut self, global: usize) -> Reg {
        *self
            .globals
            .entry(global)
            .or_insert_with(|| self.code.add_variable())
    }

    /// A result of the event in hand.
    pub fn result(&mut self, result: ResultId) -> Reg {
        while self.results.next_key() <= result {
            self.results.push(self.code.add_variable());
        }
        self.results[result]
    }

    /// A result of the latest event that was accepted.
    pub fn latest_result(&mut self, result: ResultId) -> Reg {
        self.global(self.program.global_of_result(result))
    }

    pub fn list(&mut self, list: ListRef) -> ListReg {
        match list {
            ListRef::Sheet(list) => self.list_on_sheet(list),
            ListRef::Offers => self.scratch_list(ScratchList::Core(list), OFFER_WIDTH),
            ListRef::Pool(_) | ListRef::Given => self.scratch_list(ScratchList::Core(list), 1),
        }
    }

    pub fn scratch_list(&mut self, list: ScratchList, width: usize) -> ListReg {
        *self
            .scratch_lists
            .entry(list)
            .or_insert_with(|| add_entry(&mut self.code.widths, width))
    }
}
