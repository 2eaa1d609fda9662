//! The walk over nodes: which construct goes where, and the simple ones themselves.

use std::sync::Arc;

use harm_dsl::ir::{BinOp, ListRef, Node, RollNumbers, RoutineId, Span};

use super::{compiler::Compiler, facts::Operand};
use crate::machine::{
    code::{InHand, add_entry},
    op::{NOT_FOUND, Op, Reg},
};

impl<'a> Compiler<'a> {
    /// A node whose value is not needed.
    pub fn step(&mut self, node: &'a Node) {
        let mark = self.temps_used;
        match node {
            Node::Block(nodes) => self.steps(nodes),
            Node::If(arms, otherwise) => self.branch(arms, otherwise, Self::step),
            Node::Named(name, steps) => self.named_steps(name, |this| this.step(steps)),
            Node::Line(body, answers, span) => {
                self.in_line(answers, *span, |this| {
                    this.line_body(body, *span, |this| this.step(body))
                });
                self.release(mark);
                self.end_line(*span);
            }
            _ => {
                self.value(node);
                self.retire(mark);
            }
        }
    }

    pub fn steps(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            self.step(node);
        }
    }

    /// The operand is a constant, or a temporary that nothing sets again.
    pub fn value(&mut self, node: &'a Node) -> Operand {
        self.code.effort += 1;
        if self.facts.is_none() || self.code.ops.len() > self.most_ops {
            return Operand::NOTHING;
        }
        match node {
            Node::Const(value) => Operand::Const(*value),
            Node::Read(place) => self.read(place),
            Node::Math(first, terms) => self.chain(first, terms),
            Node::All(_) | Node::Any(_) | Node::Not(_) => self.truth(node),
            Node::If(arms, otherwise) => {
                let to = self.temp();
                self.branch(arms, otherwise, |this, body| {
                    let value = this.value(body);
                    this.assign(to, value);
                });
                Operand::Reg(to)
            }
            Node::Block(nodes) => self.block(nodes),
            Node::Call(routine, arguments) => {
                let arguments = self.values(arguments);
                self.call(*routine, &arguments)
            }
            Node::Lookup(index, table) => {
                let index = self.value(index);
                self.look_up(index, table)
            }
            Node::Position(key, table) => self.position(key, table),
            Node::Scan { scan, first, len } => self.scan(*scan, *first, *len as u16),
            Node::Rows(list) | Node::Find(list, _) => {
                if let ListRef::Sheet(list) = list {
                    self.code.ordered_lists.insert(*list);
                }
                self.count_or_search(node)
            }
            Node::InAnyOrder(inner) => self.count_or_search(inner),
            Node::Uniform(count, span) => {
                let count = self.value_reg(count);
                self.produce_at(*span, |to| Op::Uniform { to, count })
            }
            Node::Roll(roll, numbers) => {
                let numbers = RollNumbers::as_ref(numbers).map(|number| self.value(number));
                self.roll(roll, numbers)
            }
            Node::BestOfPool(best) => self.best_of_pool(best),
            Node::Ask(ask) => self.ask(ask),
            Node::As(who, inner) => self.as_character(*who, inner),
            Node::On(who, inner) => {
                let who = self.value(who);
                self.on_character(who, inner)
            }
            Node::AtTable(inner) => {
                self.with_in_hand(InHand::Table, None, |this| this.value(inner))
            }
            Node::Who => self.who(),
            Node::Roster(query, of) => {
                let of = self.value(of);
                self.ask_roster(*query, of)
            }
            Node::Apart {
                local,
                among,
                inner,
            } => self.apart(*local, *among, inner),
            Node::Line(body, answers, span) => self.in_line(answers, *span, |this| {
                this.line_body(body, *span, |this| this.value(body))
            }),
            Node::Named(name, steps) => self.named_steps(name, |this| this.value(steps)),
            Node::Write(..)
            | Node::Loop(..)
            | Node::Break
            | Node::Continue
            | Node::Push(..)
            | Node::Empty(_)
            | Node::Tidy(_)
            | Node::Rank
            | Node::Stop(..)
            | Node::Trace(..)
            | Node::TimeHint(_)
            | Node::Event(_)
            | Node::Refused(..)
            | Node::Turns(_)
            | Node::SideBySide(_)
            | Node::Enrol
            | Node::Unenrol
            | Node::Remake
            | Node::Repeat(_) => {
                self.effect(node);
                Operand::NOTHING
            }
        }
    }

    fn count_or_search(&mut self, node: &'a Node) -> Operand {
        match node {
            Node::Rows(list) => {
                let list = self.list(*list);
                self.produce(|to| Op::Rows { to, list })
            }
            Node::Find(list, key) => {
                let key = self.value_reg(key);
                let list = self.list(*list);
                self.produce(|to| Op::Find { to, list, key })
            }
            _ => self.value(node),
        }
    }

    /// A node that has no value.
    fn effect(&mut self, node: &'a Node) {
        match node {
            Node::Write(place, value) => self.write(place, value),
            Node::Loop(body, span) => self.in_loop(node, *span, |this| this.step(body)),
            Node::Break => self.leave_loop(),
            Node::Continue => self.again(),
            Node::Push(list, cells, span) => {
                let cells = self.value_regs(cells);
                let list = self.list(*list);
                for from in cells {
                    self.emit_at(*span, Op::Push { list, from });
                }
            }
            Node::Empty(list) => {
                let list = self.list(*list);
                self.emit(Op::Empty { list });
            }
            Node::Tidy(list) => {
                let list = self.list(*list);
                self.emit(Op::Tidy { list });
            }
            Node::Rank => {
                let list = self.list(ListRef::Offers);
                self.emit(Op::Rank { list });
            }
            Node::Stop(stop, values) => {
                let values = self.value_regs(values);
                self.stop(stop, values);
            }
            Node::Trace(point, span, values) => self.trace_point(point, *span, values),
            Node::TimeHint(hint) => self.note_time(hint),
            Node::Event(call) => self.event(node, call),
            Node::Refused(events, event, span) => self.several_refused(events, *event, *span),
            Node::Turns(turns) => self.turns(node, turns),
            Node::SideBySide(both) => self.side_by_side(both),
            Node::Enrol => self.enrol(),
            Node::Unenrol => self.unenrol(),
            Node::Remake => self.remake(),
            Node::Repeat(repeat) => self.repeat(node, repeat),
            _ => {}
        }
    }

    pub fn values(&mut self, nodes: &'a [Node]) -> Vec<Operand> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    /// A register for an op that is emitted straight away.
    fn value_reg(&mut self, node: &'a Node) -> Reg {
        let value = self.value(node);
        self.reg(value)
    }

    /// All are worked out before any is given a register, since a later one may change what is
    /// known.
    pub fn value_regs(&mut self, nodes: &'a [Node]) -> Vec<Reg> {
        let values = self.values(nodes);
        values.into_iter().map(|value| self.reg(value)).collect()
    }

    fn chain(&mut self, first: &'a Node, terms: &'a [(BinOp, Node, Span)]) -> Operand {
        let mut left = self.value(first);
        for (op, term, span) in terms {
            let right = self.value(term);
            left = self.math(*op, left, right, *span);
        }
        left
    }

    fn block(&mut self, nodes: &'a [Node]) -> Operand {
        let Some((last, steps)) = nodes.split_last() else {
            return Operand::NOTHING;
        };
        self.steps(steps);
        self.value(last)
    }

    /// Writes the routine's body out in place.
    pub fn call(&mut self, routine: RoutineId, arguments: &[Operand]) -> Operand {
        let result = self.temp();
        self.in_routine(routine, arguments, |this, body| {
            let value = this.value(body);
            this.assign(result, value);
        });
        Operand::Reg(result)
    }

    /// Has `compile` write the routine's body, with the arguments in its locals.
    pub fn in_routine(
        &mut self,
        routine: RoutineId,
        arguments: &[Operand],
        compile: impl FnOnce(&mut Self, &'a Node),
    ) {
        let routine = &self.program.routines[routine];
        let mark = self.temps_used;
        let locals = self.temps(routine.locals);
        for (local, argument) in locals.iter().zip(arguments) {
            self.assign(*local, *argument);
        }

        let outer = std::mem::replace(&mut self.locals, locals);
        compile(self, &routine.body);
        self.locals = outer;
        self.retire(mark);
    }

    pub fn look_up(&mut self, index: Operand, table: &Arc<[i64]>) -> Operand {
        if let Operand::Const(index) = self.known(index) {
            return Operand::Const(table.get(index as usize).copied().unwrap_or(0));
        }
        if table.iter().all(|value| *value == table[0]) {
            return Operand::Const(table[0]);
        }
        let index = self.reg(index);
        let table = add_entry(&mut self.code.tables, table.clone());
        self.produce(|to| Op::Lookup { to, table, index })
    }

    fn position(&mut self, key: &'a Node, table: &Arc<[(i64, i64)]>) -> Operand {
        let key = self.value(key);
        if let Operand::Const(key) = self.known(key) {
            let found = table.iter().find(|(known, _)| *known == key);
            return Operand::Const(found.map_or(NOT_FOUND, |(_, position)| *position));
        }
        let key = self.reg(key);
        let table = add_entry(&mut self.code.positions, table.clone());
        self.produce(|to| Op::Position { to, table, key })
    }
}
