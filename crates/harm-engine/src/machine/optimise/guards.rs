//! Lets a solver forget a column in the hope that nothing will read it again, and find out if it was
//! wrong.

use std::sync::Arc;

use harm_dsl::ir::{ABSENT, Stop, StopKind, Template};

use super::splice::{Insertion, splice};
use crate::machine::{
    code::{Code, StopAt, add_entry},
    op::{ListReg, Op},
};

/// What a forgotten cell holds.
pub const FORGOTTEN: i64 = ABSENT;

impl Code {
    /// Makes play stop before it would read a forgotten cell in this column of any of these lists.
    /// Gives the op at which it stops.
    pub fn guard_column(&mut self, lists: &[ListReg], guarded: usize) -> Op {
        let stop = Arc::new(Stop {
            kind: StopKind::Fault,
            text: Template(vec![]),
            help: None,
            span: Default::default(),
        });
        let values = vec![];
        let stop = Op::Stop {
            stop: add_entry(&mut self.stops, StopAt { stop, values }),
        };
        let cell = self.add_variable();
        let forgotten = self.find_or_add_constant(FORGOTTEN);

        let mut insertions = vec![];
        for (at, (&op, &site)) in self.ops.iter().zip(&self.sites).enumerate() {
            if let Op::Get {
                list, row, column, ..
            } = op
                && usize::from(column) == guarded
                && lists.contains(&list)
            {
                let mut guard = Insertion::before(at);
                guard.push(
                    Op::Get {
                        to: cell,
                        list,
                        row,
                        column,
                    },
                    site,
                );
                guard.push(
                    Op::JumpNe {
                        a: cell,
                        b: forgotten,
                        target: 3,
                    },
                    site,
                );
                guard.push(stop, site);
                insertions.push(guard);
            }
        }
        splice(self, insertions);
        stop
    }
}
