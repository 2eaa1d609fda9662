//! Loops, and what can still be known inside one.
//!
//! A loop's body is written once, before its jump back is. So all that a pass may change is
//! forgotten at the head, and the facts that are left hold on every pass.

use harm_dsl::ir::{Node, Place, ROUNDS, Span, Storage};
use rustc_hash::FxHashSet;

use super::{
    compiler::{Compiler, Label, OpenLoop},
    passing::Times,
    touched::Written,
};
use crate::machine::op::{Op, Reg};

/// Finding this many changed registers takes as much effort as visiting a node.
const REGISTERS_FOR_A_NODE: usize = 8;

impl<'a> Compiler<'a> {
    /// Compiles `body` as a loop. `whole` is every node that a pass may run.
    pub fn in_loop(&mut self, whole: &'a Node, span: Span, body: impl FnOnce(&mut Self)) {
        self.in_loop_run(Times::Any, whole, span, body);
    }

    /// The same, where something is known of how many times the body is run.
    pub fn in_loop_run(
        &mut self,
        times: Times,
        whole: &'a Node,
        span: Span,
        body: impl FnOnce(&mut Self),
    ) {
        let changed = self.changed_by(whole);
        self.code.effort += changed.len() / REGISTERS_FOR_A_NODE;
        self.forget(|reg| changed.contains(&reg));

        let outer = std::mem::replace(&mut self.site.span, span);
        self.loops.push(OpenLoop {
            head: self.code.ops.len() as u32,
            exit: Label::default(),
        });
        let outer_times = std::mem::replace(&mut self.times, times);
        body(self);
        self.times = outer_times;
        self.again();
        self.site.span = outer;
        if let Some(closed) = self.loops.pop() {
            self.place(closed.exit);
        }
    }

    /// Goes back to the head of the innermost loop.
    pub fn again(&mut self) {
        if let Some(innermost) = self.loops.last() {
            self.emit(Op::Again {
                target: innermost.head,
                in_event: self.site.in_event,
            });
        }
    }

    pub fn leave_loop(&mut self) {
        if let Some(mut innermost) = self.loops.pop() {
            self.jump(&mut innermost.exit);
            self.loops.push(innermost);
        }
    }

    /// Every register from outside `whole` that running it may change.
    fn changed_by(&self, whole: &'a Node) -> FxHashSet<Reg> {
        // Events, answers and rounds set these, with no node that says so.
        let mut changed = FxHashSet::default();
        changed.extend(self.results.iter().copied());
        changed.extend(self.answers.iter().map(|answers| answers.used));
        changed.extend(self.tally);
        changed.extend(self.inquiry.as_ref().map(|inquiry| inquiry.reg));
        for global in ROUNDS..=ROUNDS + self.program.results.len() {
            changed.extend(self.globals.get(&global).copied());
        }

        // A line's observers run wherever their question is asked, and write the line's own locals.
        let mut observers: Vec<&Node> = self
            .answers
            .iter()
            .flat_map(|own| &own.answers.observers)
            .collect();
        while let Some(node) = observers.pop() {
            if let Node::Write(Place::Local(local), _) = node {
                changed.insert(self.line_locals[*local]);
            }
            node.children(&mut |child| observers.push(child));
        }

        let mut waiting = vec![whole];
        while let Some(node) = waiting.pop() {
            match node {
                Node::Write(Place::Local(local), _) => changed.extend([self.locals[*local]]),
                Node::Write(Place::Global(global), _) => changed.extend(self.globals.get(global)),
                Node::Turns(turns) => changed.extend([self.locals[turns.local]]),
                _ => {}
            }
            node.children(&mut |child| waiting.push(child));
        }

        for Written { who, storage } in self.written_by(whole) {
            let sheet = who.map_or(self.code.table, |who| self.sheets.get(&who).copied());
            if let (Some(sheet), Storage::Slot(slot)) = (sheet, storage) {
                changed.insert(sheet.slots + slot as Reg);
            }
        }
        changed
    }
}
