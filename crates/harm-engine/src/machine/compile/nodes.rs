//! Values, conditions, places, calls and loops.

use std::sync::Arc;

use harm_dsl::ir::{
    BinOp, ListRef, Node, Place, Point, ROUNDS, Span, Stop, StopKind, Storage, Summary,
};
use rustc_hash::FxHashSet;

use super::{
    super::{Op, Reg, Says, SheetAt},
    Compiler, Label, Operand, Purpose,
};

const NOTHING: Operand = Operand::Const(0);

impl<'a> Compiler<'a> {
    /// A node whose value is not needed.
    pub(super) fn step(&mut self, node: &'a Node) {
        match node {
            Node::Block(nodes) => nodes.iter().for_each(|node| self.step(node)),
            Node::If(arms, otherwise) => self.branch(arms, otherwise, None),
            Node::Line(body, answers, span) => {
                let mark = self.temps_used;
                self.line(answers, *span, |this| this.step(body));
                self.release(mark);
                if let Purpose::Solve { .. } | Purpose::Cover = self.purpose {
                    self.emit(Op::Merge { forced: false });
                }
            }
            _ => {
                let mark = self.temps_used;
                self.value(node);
                self.retire(mark);
            }
        }
    }

    /// The operand is a constant, or a temporary that nothing sets again.
    pub(super) fn value(&mut self, node: &'a Node) -> Operand {
        let span = self.site.span;
        self.code.effort += 1;
        match node {
            _ if self.facts.is_none() || self.code.ops.len() > self.most_ops => NOTHING,
            Node::Const(value) => Operand::Const(*value),
            Node::Read(place) => self.read(place),
            Node::Math(first, terms) => {
                terms
                    .iter()
                    .fold(self.value(first), |left, (op, term, span)| {
                        let right = self.value(term);
                        self.math(*op, left, right, *span)
                    })
            }
            Node::All(_) | Node::Any(_) | Node::Not(_) => self.truth(node),
            Node::If(arms, otherwise) => {
                let to = self.temp();
                self.branch(arms, otherwise, Some(to));
                Operand::Reg(to)
            }
            Node::Block(nodes) => nodes.split_last().map_or(NOTHING, |(last, steps)| {
                steps.iter().for_each(|node| self.step(node));
                self.value(last)
            }),
            Node::Call(routine, arguments) => {
                let arguments = self.values(arguments);
                self.call(*routine, &arguments)
            }
            Node::Lookup(index, table) => {
                let index = self.value(index);
                self.lookup(index, table)
            }
            Node::Position(key, table) => {
                let key = self.value(key);
                self.position(key, table)
            }
            Node::Scan { scan, first, len } => {
                let first = self.sheet().slots + *first as Reg;
                self.produce(span, |to| Op::Scan {
                    scan: *scan,
                    to,
                    first,
                    len: *len as u16,
                })
            }
            Node::Rows(list) => {
                let list = self.list(*list);
                self.produce(span, |to| Op::Rows { to, list })
            }
            Node::Find(list, key) => {
                let (key, list) = (self.operand(key), self.list(*list));
                self.produce(span, |to| Op::Find { to, list, key })
            }
            Node::Uniform(count, span) => {
                let count = self.operand(count);
                self.produce(*span, |to| Op::Uniform { to, count })
            }
            Node::Roll {
                roll,
                count,
                sides,
                threshold,
            } => {
                let numbers = [self.value(count), self.value(sides), self.value(threshold)];
                self.roll(roll, numbers)
            }
            Node::Ask(ask) => self.ask(ask),
            Node::As(who, node) => {
                let outer = self.site.who.replace(*who as u32);
                let value = self.value(node);
                self.site.who = outer;
                value
            }
            Node::Line(body, answers, span) => self.line(answers, *span, |this| this.value(body)),
            _ => {
                self.effect(node);
                NOTHING
            }
        }
    }

    fn effect(&mut self, node: &'a Node) {
        match node {
            Node::Write(place, value) => self.write(place, value),
            Node::Loop(body, span) => self.in_loop(node, *span, |this| this.step(body)),
            Node::Break => self.with_exit(Self::jump),
            Node::Continue => self.again(self.site.span),
            Node::Push(list, cells, span) => {
                let (cells, list) = (self.regs(cells), self.list(*list));
                cells
                    .into_iter()
                    .for_each(|from| self.emit_at(*span, Op::Push { list, from }));
            }
            Node::Empty(list) | Node::Tidy(list) => {
                let list = self.list(*list);
                self.emit(if let Node::Empty(_) = node {
                    Op::Empty { list }
                } else {
                    Op::Tidy { list }
                });
            }
            Node::Rank => {
                let list = self.list(ListRef::Offers);
                self.emit(Op::Rank { list });
            }
            Node::Stop(stop, values) => {
                let values = self.regs(values);
                self.stop(stop, values);
            }
            Node::Trace(point, span, values) if self.purpose == Purpose::Explain => {
                let values = self.regs(values);
                self.trace(Says::Point(point.clone()), *span, values);
            }
            Node::Trace(point, span, values)
                if self.purpose == Purpose::Cover && point.part().is_some() =>
            {
                let values = if let Point::Reached(_) = **point {
                    self.regs(values)
                } else {
                    vec![]
                };
                self.emit_trace(Says::Point(point.clone()), *span, values);
            }
            Node::Event(call) => self.event(call),
            Node::Repeat(repeat) => self.repeat(node, repeat),
            _ => {}
        }
    }

    pub(super) fn values(&mut self, nodes: &'a [Node]) -> Vec<Operand> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn regs(&mut self, nodes: &'a [Node]) -> Vec<Reg> {
        self.values(nodes)
            .into_iter()
            .map(|value| self.reg(value))
            .collect()
    }

    /// A register for an op that is emitted straight away.
    fn operand(&mut self, node: &'a Node) -> Reg {
        let value = self.value(node);
        self.reg(value)
    }

    pub(super) fn trace(&mut self, says: Says, span: Span, values: Vec<Reg>) {
        if self.purpose == Purpose::Explain {
            self.emit_trace(says, span, values);
        }
    }

    fn emit_trace(&mut self, says: Says, span: Span, values: Vec<Reg>) {
        self.code.traces.push((says, values));
        self.emit_at(
            span,
            Op::Trace {
                trace: self.code.traces.len() as u32 - 1,
            },
        );
    }

    pub(super) fn stop(&mut self, stop: &Arc<Stop>, values: Vec<Reg>) {
        match self.refusal.take_if(|_| stop.kind == StopKind::Refusal) {
            Some(mut allowed) => {
                self.trace(Says::Refused(stop.clone()), stop.span, values);
                self.jump(&mut allowed);
                self.refusal = Some(allowed);
            }
            None => {
                self.code.stops.push((stop.clone(), values));
                self.emit_at(
                    stop.span,
                    Op::Stop {
                        stop: self.code.stops.len() as u32 - 1,
                    },
                );
            }
        }
    }

    pub(super) fn call(&mut self, routine: usize, arguments: &[Operand]) -> Operand {
        let (routine, result) = (&self.program.routines[routine], self.temp());
        let (mark, locals) = (self.temps_used, self.temps(routine.locals));
        locals
            .iter()
            .zip(arguments)
            .for_each(|(local, argument)| self.assign(*local, *argument));
        let outer = std::mem::replace(&mut self.locals, locals);
        let value = self.value(&routine.body);
        self.assign(result, value);
        self.locals = outer;
        self.retire(mark);
        Operand::Reg(result)
    }

    fn lookup(&mut self, index: Operand, table: &Arc<[i64]>) -> Operand {
        match self.known(index) {
            Operand::Const(at) => Operand::Const(table.get(at as usize).copied().unwrap_or(0)),
            _ if table.iter().all(|value| *value == table[0]) => Operand::Const(table[0]),
            _ => {
                let (index, at) = (self.reg(index), self.code.tables.len() as u32);
                self.code.tables.push(table.clone());
                self.produce(self.site.span, |to| Op::Lookup {
                    to,
                    table: at,
                    index,
                })
            }
        }
    }

    fn position(&mut self, key: Operand, table: &Arc<[(i64, i64)]>) -> Operand {
        if let Operand::Const(key) = self.known(key) {
            return Operand::Const(
                table
                    .iter()
                    .find(|(known, _)| *known == key)
                    .map_or(-1, |(_, value)| *value),
            );
        }
        let (key, at) = (self.reg(key), self.code.positions.len() as u32);
        self.code.positions.push(table.clone());
        self.produce(self.site.span, |to| Op::Position { to, table: at, key })
    }

    pub(super) fn result(&mut self, at: usize) -> Reg {
        while self.results.len() <= at {
            let reg = self.fresh(0);
            self.results.push(reg);
        }
        self.results[at]
    }

    /// The register that a place is, or else the member or row that picks it in play.
    fn locate(&mut self, place: &'a Place) -> Result<Reg, Operand> {
        match place {
            Place::Local(local) => Ok(self.locals[*local]),
            Place::Global(global) => Ok(self.global(*global)),
            Place::Result(at) => Ok(self.result(*at)),
            Place::Input(at) => {
                let reg = self.fresh(0);
                self.code.inputs.push((*at, reg));
                Ok(reg)
            }
            Place::Slot(slot) => Ok(self.sheet().slots + *slot as Reg),
            Place::Member { first, index, .. } => {
                let index = self.value(index);
                match self.known(index) {
                    Operand::Const(at) => Ok(self.sheet().slots + (*first as i64 + at) as Reg),
                    _ => Err(index),
                }
            }
            Place::Cell { row, .. } => Err(self.value(row)),
        }
    }

    fn read(&mut self, place: &'a Place) -> Operand {
        match (self.locate(place), place) {
            (Ok(reg), _) => self.copy(reg),
            (Err(index), Place::Member { first, len, .. }) => {
                let (first, index) = (self.sheet().slots + *first as Reg, self.reg(index));
                self.produce(self.site.span, |to| Op::Load {
                    to,
                    first,
                    len: *len as u16,
                    index,
                })
            }
            (Err(row), Place::Cell { list, column, .. }) => {
                let (list, row) = (self.list(*list), self.reg(row));
                self.produce(self.site.span, |to| Op::Get {
                    to,
                    list,
                    row,
                    column: *column as u16,
                })
            }
            (Err(_), _) => NOTHING,
        }
    }

    fn write(&mut self, place: &'a Place, value: &'a Node) {
        let (located, value) = (self.locate(place), self.value(value));
        let op = match (located, place) {
            (Ok(reg), _) => return self.assign(reg, value),
            (Err(index), Place::Member { first, len, .. }) => Op::Store {
                first: self.sheet().slots + *first as Reg,
                len: *len as u16,
                index: self.reg(index),
                from: self.reg(value),
            },
            (Err(row), Place::Cell { list, column, .. }) => Op::Put {
                list: self.list(*list),
                row: self.reg(row),
                column: *column as u16,
                from: self.reg(value),
            },
            (Err(_), _) => return,
        };
        self.emit(op);
    }

    /// Jumps if the node's truth is `when`.
    pub(super) fn test(&mut self, node: &'a Node, when: bool, label: &mut Label) {
        match node {
            Node::Not(inner) => self.test(inner, !when, label),
            Node::Block(nodes) if let Some((last, steps)) = nodes.split_last() => {
                steps.iter().for_each(|node| self.step(node));
                self.test(last, when, label);
            }
            Node::Line(body, answers, span) => {
                self.line(answers, *span, |this| this.test(body, when, label))
            }
            Node::All(parts) | Node::Any(parts) => {
                // One part with this truth decides the whole.
                let deciding = matches!(node, Node::Any(_));
                if deciding == when {
                    return parts.iter().for_each(|part| self.test(part, when, label));
                }
                let Some((last, others)) = parts.split_last() else {
                    return self.jump(label);
                };
                let mut decided = Label::default();
                others
                    .iter()
                    .for_each(|part| self.test(part, deciding, &mut decided));
                self.test(last, when, label);
                self.place(decided);
            }
            Node::Math(left, terms)
                if let [(op, right, _)] = &terms[..]
                    && op.compares() =>
            {
                let (left, right) = (self.value(left), self.value(right));
                self.jump_if(*op, left, right, when, label);
            }
            _ => {
                let value = self.value(node);
                self.jump_if(BinOp::Ne, value, NOTHING, when, label);
            }
        }
    }

    fn truth(&mut self, node: &'a Node) -> Operand {
        let (to, mut no, mut end) = (self.temp(), Label::default(), Label::default());
        self.test(node, false, &mut no);
        self.assign(to, Operand::Const(1));
        self.jump(&mut end);
        self.place(no);
        self.assign(to, NOTHING);
        self.place(end);
        Operand::Reg(to)
    }

    fn branch(&mut self, arms: &'a [(Node, Node)], otherwise: &'a Node, to: Option<Reg>) {
        let run = |this: &mut Self, node: &'a Node| match to {
            Some(to) => {
                let value = this.value(node);
                this.assign(to, value);
            }
            None => this.step(node),
        };
        let mut end = Label::default();
        for (condition, body) in arms {
            let mut next = Label::default();
            self.test(condition, false, &mut next);
            run(self, body);
            self.jump(&mut end);
            self.place(next);
        }
        run(self, otherwise);
        self.place(end);
    }

    /// Compiles `body` as a loop. `whole` is every node that a pass may run.
    pub(super) fn in_loop(&mut self, whole: &'a Node, span: Span, body: impl FnOnce(&mut Self)) {
        let changed = self.changed_by(whole);
        self.code.effort += changed.len() / 8;
        self.facts
            .iter_mut()
            .for_each(|facts| facts.forget(|reg| changed.contains(&reg)));
        let outer = std::mem::replace(&mut self.site.span, span);
        self.loops
            .push((self.code.ops.len() as u32, Label::default()));
        body(self);
        self.again(span);
        self.site.span = outer;
        if let Some((_, exit)) = self.loops.pop() {
            self.place(exit);
        }
    }

    fn again(&mut self, span: Span) {
        if let Some(&(target, _)) = self.loops.last() {
            self.emit_at(
                span,
                Op::Again {
                    target,
                    in_event: self.site.in_event,
                },
            );
        }
    }

    fn with_exit(&mut self, jump: impl FnOnce(&mut Self, &mut Label)) {
        if let Some((head, mut exit)) = self.loops.pop() {
            jump(self, &mut exit);
            self.loops.push((head, exit));
        }
    }

    /// Every register from outside `node` that running it may change.
    fn changed_by(&self, node: &'a Node) -> FxHashSet<Reg> {
        let mut changed: FxHashSet<Reg> = self
            .results
            .iter()
            .copied()
            .chain(self.answers.iter().map(|(_, asked)| *asked))
            .chain(self.tally)
            .collect();
        changed.extend(
            (ROUNDS..=ROUNDS + self.program.results.len())
                .filter_map(|global| self.globals.get(&global)),
        );
        let mut characters = FxHashSet::from_iter([self.site.who.unwrap_or(0) as usize]);
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            match node {
                Node::Write(Place::Local(local), _) => _ = changed.insert(self.locals[*local]),
                Node::As(who, _) => _ = characters.insert(*who),
                _ => {}
            }
            node.children(&mut |child| waiting.push(child));
        }
        let sheets: Vec<&SheetAt> = characters
            .iter()
            .filter_map(|who| self.sheets.get(who))
            .collect();
        for storage in Summary::of(node, self.program).writes {
            if let Storage::Slot(slot) = storage {
                changed.extend(sheets.iter().map(|sheet| sheet.slots + slot as Reg));
            }
        }
        changed
    }
}
