//! Events as transactions, and the stops that end one early.
//!
//! An event that must be accepted needs no undoing: a refusal ends play. On a `try` or `refused`
//! line, all that the event may write is copied first, and a refusal jumps to ops that put it back.

use std::sync::Arc;

use harm_dsl::ir::{
    ABSENT, Attempt, EventCall, ListRef, Piece, Point, RoutineId, Stop, StopKind, Storage, Template,
};

use super::{
    compiler::{Compiler, Label, ScratchList},
    facts::Operand,
};
use crate::machine::{
    code::{Says, StopAt, add_entry},
    op::{ListReg, Op, Reg},
};

/// A part of the sheet, and where it was copied to.
enum Backup {
    Slot { slot: Reg, copy: Reg },
    List { list: ListReg, copy: ListReg },
}

impl<'a> Compiler<'a> {
    pub fn event(&mut self, call: &'a EventCall) {
        let routine = self.program.events[call.event].routine;
        let arguments = self.values(&call.arguments);
        let shown = arguments.iter().map(|value| self.reg(*value)).collect();
        let point = Arc::new(Point::Event(call.event));
        self.explain(Says::Point(point), call.span, shown);

        let may_be_refused = call.attempt != Attempt::Must;
        let backups = if may_be_refused {
            self.back_up(routine)
        } else {
            vec![]
        };
        self.refusal = may_be_refused.then(Label::default);
        self.play_event(routine, &arguments);
        let Some(refused) = self.refusal.take() else {
            return;
        };

        if call.attempt == Attempt::Refused {
            self.fail_for_accepting(call);
        }
        let mut end = Label::default();
        self.jump(&mut end);
        self.place(refused);
        self.restore(backups);
        self.place(end);
    }

    /// The way through an event that is accepted, up to where its results become the latest.
    fn play_event(&mut self, routine: RoutineId, arguments: &[Operand]) {
        let results = 0..self.program.results.len();
        for result in results.clone() {
            let reg = self.result(result);
            self.assign(reg, Operand::Const(ABSENT));
        }

        let start = self.code.ops.len();
        self.emit(Op::Refuel);
        self.site.in_event = true;
        self.call(routine, arguments);
        self.site.in_event = false;
        // An event with no loop has no steps to count.
        if let [refuel, body @ ..] = &mut self.code.ops[start..]
            && !body.iter().any(|op| matches!(op, Op::Again { .. }))
        {
            *refuel = Op::nothing(start);
        }

        for result in results {
            let reg = self.result(result);
            let latest = self.latest_result(result);
            self.assign(latest, Operand::Reg(reg));
        }
    }

    fn fail_for_accepting(&mut self, call: &EventCall) {
        let name = &self.program.events[call.event].name;
        let words = format!("`{name}` should have been refused, and was accepted");
        let stop = Stop {
            kind: StopKind::Failure,
            text: Template(vec![Piece::Text(words)]),
            help: None,
            span: call.span,
        };
        self.stop(&Arc::new(stop), vec![]);
    }

    /// Copies every part of the sheet that the routine may write.
    fn back_up(&mut self, routine: RoutineId) -> Vec<Backup> {
        let program = self.program;
        let mut backups = vec![];
        for storage in &program.routines[routine].summary.writes {
            match *storage {
                Storage::Slot(slot) => {
                    let slot = self.slot(slot);
                    let copy = self.temp();
                    self.assign(copy, Operand::Reg(slot));
                    backups.push(Backup::Slot { slot, copy });
                }
                Storage::List(id) => {
                    let list = self.list(ListRef::Sheet(id));
                    let copy = self.scratch_list(ScratchList::Backup(id), program.lists[id].width);
                    self.emit(Op::CopyList {
                        to: copy,
                        from: list,
                    });
                    backups.push(Backup::List { list, copy });
                }
            }
        }
        backups
    }

    fn restore(&mut self, backups: Vec<Backup>) {
        for backup in backups {
            match backup {
                Backup::Slot { slot, copy } => self.assign(slot, Operand::Reg(copy)),
                Backup::List { list, copy } => self.emit(Op::CopyList {
                    to: list,
                    from: copy,
                }),
            }
        }
    }

    /// Ends play, unless this is a refusal that the line allows.
    pub fn stop(&mut self, stop: &Arc<Stop>, values: Vec<Reg>) {
        let span = stop.span;
        if stop.kind == StopKind::Refusal
            && let Some(mut refused) = self.refusal.take()
        {
            self.explain(Says::Refused(stop.clone()), span, values);
            self.jump(&mut refused);
            self.refusal = Some(refused);
            return;
        }
        let here = StopAt {
            stop: stop.clone(),
            values,
        };
        let stop = add_entry(&mut self.code.stops, here);
        self.emit_at(span, Op::Stop { stop });
    }
}
