//! The measures that are read each round, at the head of a scenario's last loop.

use harm_dsl::ir::{Measure, Statement};

use super::{compiler::Compiler, facts::Operand};
use crate::machine::{
    code::{Reading, Readings},
    op::{Landmark, Op, Reg},
};

/// How a loop stands when it is read. These fill the [`Readings`] of the same names.
pub(super) struct Standing {
    pub round: Operand,
    pub is_last: Operand,
    pub count: Option<i64>,
}

impl<'a> Compiler<'a> {
    pub fn reads_each_round(&self) -> bool {
        self.measures
            .iter()
            .any(|measure| measure.each_round.is_some())
    }

    /// Works each of them out, and has the machine pause for the driver to see.
    pub fn take_readings(&mut self, standing: Standing) {
        let mut each = vec![];
        for Measure {
            name, each_round, ..
        } in self.measures
        {
            if let Some(statement) = each_round {
                each.push(Reading {
                    measure: name.clone(),
                    value: self.reading_of(statement),
                });
            }
        }
        self.code.readings = Some(Readings {
            round: self.in_own_register(standing.round),
            is_last: self.in_own_register(standing.is_last),
            each,
            count: standing.count,
        });
        self.emit(Op::Landmark(Landmark::Reading));
    }

    fn reading_of(&mut self, statement: &'a Statement) -> Reg {
        let locals = self.temps(statement.locals);
        let outer = std::mem::replace(&mut self.locals, locals);
        let value = self.value(&statement.node);
        self.locals = outer;
        self.in_own_register(value)
    }
}
