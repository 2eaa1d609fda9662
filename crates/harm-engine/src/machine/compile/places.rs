//! Reading and writing places: locals, globals, slots, members and cells.

use harm_dsl::ir::{BinOp, ListRef, Node, Place, Scan};

use super::{compiler::Compiler, facts::Operand, sheets::SlotsAt};
use crate::machine::{
    code::Binding,
    op::{ListReg, Op, Reg},
};

/// A place, once its member or its row has been worked out.
enum Located {
    Reg(Reg),
    /// A member that only play can pick, of the family at this register.
    Member {
        first: Reg,
        len: u16,
        index: Operand,
    },
    Cell {
        list: ListRef,
        row: Operand,
        column: u16,
    },
    /// One of the seated cells.
    Seated {
        cells: ListReg,
        start: Operand,
        offset: u16,
    },
}

impl<'a> Compiler<'a> {
    pub fn read(&mut self, place: &'a Place) -> Operand {
        match self.locate(place) {
            Located::Reg(reg) => self.copy(reg),
            Located::Member { first, len, index } => {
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
            Located::Seated {
                cells,
                start,
                offset,
            } => self.read_seated(cells, start, offset),
        }
    }

    pub fn write(&mut self, place: &'a Place, value: &'a Node) {
        let located = self.locate(place);
        let value = self.value(value);
        match located {
            Located::Reg(reg) => self.assign(reg, value),
            Located::Member { first, len, index } => {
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
            Located::Seated {
                cells,
                start,
                offset,
            } => {
                let row = self.reg(start);
                let from = self.reg(value);
                self.emit(Op::Put {
                    list: cells,
                    row,
                    column: offset,
                    from,
                });
            }
        }
    }

    /// The seated cells are a list of one column, so a "column" can reach any way along it.
    fn read_seated(&mut self, cells: ListReg, start: Operand, offset: u16) -> Operand {
        let row = self.reg(start);
        self.produce(|to| Op::Get {
            to,
            list: cells,
            row,
            column: offset,
        })
    }

    /// One value from the `len` slots that start at `first`.
    pub fn scan(&mut self, scan: Scan, first: usize, len: u16) -> Operand {
        let first = match self.slots(first) {
            SlotsAt::Registers(first) => first,
            SlotsAt::Seated {
                cells,
                seat,
                offset,
            } => {
                let copies: Vec<Reg> = (0..len).map(|_| self.code.add_variable()).collect();
                for (copy, offset) in copies.iter().zip(offset..) {
                    let member = self.read_seated(cells, seat, offset);
                    self.assign(*copy, member);
                }
                copies[0]
            }
        };
        self.produce(|to| Op::Scan {
            scan,
            to,
            first,
            len,
        })
    }

    fn locate_member(&mut self, first: usize, len: usize, index: Operand) -> Located {
        match (self.slots(first), self.known(index)) {
            (SlotsAt::Registers(first), Operand::Const(member)) => {
                Located::Reg((i64::from(first) + member) as Reg)
            }
            (SlotsAt::Registers(first), Operand::Reg(_)) => Located::Member {
                first,
                len: len as u16,
                index,
            },
            (
                SlotsAt::Seated {
                    cells,
                    seat,
                    offset,
                },
                _,
            ) => Located::Seated {
                cells,
                start: self.math(BinOp::Add, seat, index, self.site.span),
                offset,
            },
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
            Place::Slot(slot) => self.locate_member(*slot, 1, Operand::Const(0)),
            Place::Member { first, len, index } => {
                let index = self.value(index);
                self.locate_member(*first, *len, index)
            }
            Place::Cell { list, row, column } => Located::Cell {
                list: *list,
                row: self.value(row),
                column: *column as u16,
            },
        }
    }
}
