//! Events as transactions, and the stops that end one early.
//!
//! An event that must be accepted needs no undoing: a refusal ends play. On a `try` or `refused`
//! line, all that the event may write is copied first, and a refusal jumps to ops that put it back.
//! A refusal that comes before any change skips those. If every refusal does, the copies are never
//! read, and pruning removes them.

use std::sync::Arc;

use harm_dsl::ir::{
    ABSENT, Attempt, EventCall, EventId, Node, Piece, Point, RoutineId, Span, Stop, StopKind,
    Storage, Template,
};

use super::{
    compiler::{Compiler, Label, ScratchList},
    facts::Operand,
    touched::Written,
};
use crate::machine::{
    code::{Says, StopAt, add_entry},
    op::{ListReg, Op, Reg, SeatsAction},
};

/// A part of the sheet, and where it was copied to.
enum Backup {
    Slot { slot: Reg, copy: Reg },
    List { list: ListReg, copy: ListReg },
}

/// The ways out of an event whose line allows a refusal.
#[derive(Default)]
pub(super) struct Refusals {
    backups: Vec<Backup>,
    before_any_change: Label,
    after_changes: Label,
}

impl<'a> Compiler<'a> {
    /// `whole` is the node that holds `call`.
    pub fn event(&mut self, whole: &Node, call: &'a EventCall) {
        let arguments = self.values(&call.arguments);
        let shown = arguments.iter().map(|value| self.reg(*value)).collect();
        let point = Arc::new(Point::Event(call.event));
        self.explain(Says::Point(point), call.span, shown);

        if call.attempt == Attempt::Must {
            return self.play_event(call.event, &arguments);
        }
        let backups = self.back_up(whole);
        self.allowing_refusal(backups, |this| {
            this.play_event(call.event, &arguments);
            if call.attempt == Attempt::Refused {
                this.fail_for_accepting(call.event, call.span);
            }
        });
    }

    /// Some of the events may be accepted before one is refused, so their results are undone too.
    pub fn several_refused(&mut self, events: &'a Node, event: EventId, span: Span) {
        let mut backups = self.back_up(events);
        for result in self.program.results.keys() {
            let latest = self.latest_result(result);
            backups.push(self.back_up_register(latest));
        }
        self.allowing_refusal(backups, |this| {
            this.step(events);
            this.fail_for_accepting(event, span);
        });
    }

    fn allowing_refusal(&mut self, backups: Vec<Backup>, play: impl FnOnce(&mut Self)) {
        self.checkpoint(SeatsAction::Checkpoint);
        self.refusal = Some(Refusals {
            backups,
            ..Refusals::default()
        });
        play(self);
        let refusals = self.refusal.take().unwrap_or_default();
        self.checkpoint(SeatsAction::Commit);

        let mut end = Label::default();
        self.jump(&mut end);
        self.place(refusals.after_changes);
        self.restore(refusals.backups);
        self.place(refusals.before_any_change);
        self.checkpoint(SeatsAction::Rollback);
        self.place(end);
    }

    /// The machine copies seated sheets for itself.
    fn checkpoint(&mut self, action: SeatsAction) {
        if self.code.seating.is_some() {
            self.act_on_seats(
                action,
                self.seat.unwrap_or(Operand::Const(-1)),
                Operand::NOTHING,
            );
        }
    }

    fn play_event(&mut self, event: EventId, arguments: &[Operand]) {
        let event = &self.program.events[event];
        self.named_steps(&event.name, |this| {
            this.play_routine(event.routine, arguments)
        });
    }

    /// The way through an event that is accepted, up to where its results become the latest.
    fn play_routine(&mut self, routine: RoutineId, arguments: &[Operand]) {
        let results = self.program.results.keys();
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

    fn fail_for_accepting(&mut self, event: EventId, span: Span) {
        let name = &self.program.events[event].name;
        let words = format!("`{name}` should have been refused, and was accepted");
        let stop = Stop {
            kind: StopKind::Failure,
            text: Template(vec![Piece::Text(words)]),
            help: None,
            span,
        };
        self.stop(&Arc::new(stop), vec![]);
    }

    /// Copies every register and list of a sheet that `node` may write. The settling slots need no
    /// copy, since each settling starts by setting them to 0.
    fn back_up(&mut self, node: &Node) -> Vec<Backup> {
        let mut backups = vec![];
        if let Some(inquiry) = &self.inquiry {
            backups.push(self.back_up_register(inquiry.reg));
        }
        for Written { who, storage } in self.written_by(node) {
            let sheet = match who {
                Some(who) => self.sheet_of(who),
                None => self.table(),
            };
            match storage {
                Storage::Slot(slot) if self.program.settling_slots.contains(&slot) => {}
                Storage::Slot(slot) => {
                    backups.push(self.back_up_register(sheet.slots + slot as Reg))
                }
                Storage::List(id) => {
                    let list = sheet.lists + id.position() as ListReg;
                    let copy =
                        self.scratch_list(ScratchList::Backup(list), self.program.lists[id].width);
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

    fn back_up_register(&mut self, slot: Reg) -> Backup {
        let copy = self.temp();
        self.assign(copy, Operand::Reg(slot));
        Backup::Slot { slot, copy }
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

    fn is_known_unchanged(&self, backup: &Backup) -> bool {
        match *backup {
            Backup::Slot { slot, copy } => {
                self.known(Operand::Reg(copy)) == self.known(Operand::Reg(slot))
            }
            Backup::List { .. } => false,
        }
    }

    /// Ends play, unless this is a refusal that the line allows.
    pub fn stop(&mut self, stop: &Arc<Stop>, values: Vec<Reg>) {
        if let Some(mut no_value) = self.no_value.take() {
            self.jump(&mut no_value);
            self.no_value = Some(no_value);
            return;
        }
        let span = stop.span;
        if stop.kind == StopKind::Refusal
            && let Some(mut refusals) = self.refusal.take()
        {
            self.explain(Says::Refused(stop.clone()), span, values);
            if refusals
                .backups
                .iter()
                .all(|backup| self.is_known_unchanged(backup))
            {
                self.jump(&mut refusals.before_any_change);
            } else {
                self.jump(&mut refusals.after_changes);
            }
            self.refusal = Some(refusals);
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
