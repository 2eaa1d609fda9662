//! Reading and writing places: locals, globals, slots, members and cells.

use harm_dsl::ir::{ListRef, Node, Place};

use super::{compiler::Compiler, facts::Operand};
use crate::machine::{
    code::Binding,
    op::{Op, Reg},
};

/// A place, once its member or its row has been worked out.
enum Located {
    Reg(Reg),
    /// A member that only play can pick, of the family at this slot.
    Member {
        first: usize,
        len: u16,
        index: Operand,
    },
    Cell {
        list: ListRef,
        row: Operand,
        column: u16,
    },
}

impl<'a> Compiler<'a> {
    pub fn read(&mut self, place: &'a Place) -> Operand {
        match self.locate(place) {
            Located::Reg(reg) => self.copy(reg),
            Located::Member { first, len, index } => {
                let first = self.slot(first);
                let index = self.reg(index);
                self.produce(|to| Op::Load {
                    to,
                    first,
                    len,
                    index,
                })
            }
            Located::Cell { list, row, column } => {
                let list = self.list(list);
                let row = self.reg(row);
                self.produce(|to| Op::Get {
                    to,
                    list,
                    row,
                    column,
                })
            }
        }
    }

    pub fn write(&mut self, place: &'a Place, value: &'a Node) {
        let located = self.locate(place);
        let value = self.value(value);
        match located {
            Located::Reg(reg) => self.assign(reg, value),
            Located::Member { first, len, index } => {
                let first = self.slot(first);
                let index = self.reg(index);
                let from = self.reg(value);
                self.emit(Op::Store {
                    first,
                    len,
                    index,
                    from,
                });
            }
            Located::Cell { list, row, column } => {
                let list = self.list(list);
                let row = self.reg(row);
                let from = self.reg(value);
                self.emit(Op::Put {
                    list,
                    row,
                    column,
                    from,
                });
            }
        }
    }

    fn locate(&mut self, place: &'a Place) -> Located {
        match place {
            Place::Local(local) => Located::Reg(self.locals[*local]),
            Place::Global(global) => Located::Reg(self.global(*global)),
            Place::Result(result) => Located::Reg(self.result(*result)),
            Place::Input(input) => {
                let reg = self.code.add_variable();
                self.code.inputs.push(Binding { index: *input, reg });
                Located::Reg(reg)
            }
            Place::Slot(slot) => Located::Reg(self.slot(*slot)),
            Place::Member { first, len, index } => {
                let index = self.value(index);
                match self.known(index) {
                    Operand::Const(member) => {
                        Located::Reg(self.slot((*first as i64 + member) as usize))
                    }
                    Operand::Reg(_) => Located::Member {
                        first: *first,
                        len: *len as u16,
                        index,
                    },
                }
            }
            Place::Cell { list, row, column } => Located::Cell {
                list: *list,
                row: self.value(row),
                column: *column as u16,
            },
        }
    }
}
