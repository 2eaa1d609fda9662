//! A scenario's lines: events as transactions, answers to rolls and choices, and `repeat`.

use std::sync::Arc;

use harm_dsl::ir::{
    ABSENT, Answers, Ask, Attempt, BinOp, EventCall, ListRef, Node, Piece, Point, ROUNDS, Reading,
    Repeat, Roll, Span, Stop, StopKind, Storage, Template,
};

use super::{
    super::{
        ListId, Op, Reg, Says, Shortcut,
        code::{LastLoop, RollAt},
    },
    Compiler, Label, Operand, Purpose,
};

impl<'a> Compiler<'a> {
    pub(super) fn line<T>(
        &mut self,
        answers: &'a [Answers],
        span: Span,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.site;
        (self.site.span, self.site.line) = (span, Some(span));
        if !answers.is_empty() {
            self.line_locals.clone_from(&self.locals);
        }
        for answers in answers {
            let asked = self.temp();
            self.assign(asked, Operand::Const(0));
            self.answers.push((answers, asked));
        }
        let value = body(self);
        self.answers.clear();
        self.site = outer;
        value
    }

    /// Works out the line's next answer to `question`, and hands it to `take`.
    fn answer(
        &mut self,
        question: Option<usize>,
        mut take: impl FnMut(&mut Self, Operand, Span),
    ) -> Option<()> {
        let &(answers, asked) = self
            .answers
            .iter()
            .find(|(answers, _)| Some(answers.question) == question)?;
        let (outer, mut end) = (
            std::mem::replace(&mut self.locals, self.line_locals.clone()),
            Label::default(),
        );
        for (at, (node, span)) in answers.given.iter().enumerate() {
            let mut later = Label::default();
            if at + 1 < answers.given.len() {
                self.jump_if(
                    BinOp::Ne,
                    Operand::Reg(asked),
                    Operand::Const(at as i64),
                    true,
                    &mut later,
                );
                self.assign(asked, Operand::Const(at as i64 + 1));
            }
            let value = self.value(node);
            take(self, value, *span);
            self.jump(&mut end);
            self.place(later);
        }
        self.place(end);
        self.locals = outer;
        Some(())
    }

    pub(super) fn roll(&mut self, roll: &Arc<Roll>, numbers: [Operand; 3]) -> Operand {
        let reading = match roll.reading {
            Reading::Kept(pool) if self.program.pools[pool] => Reading::Faces(pool),
            Reading::Kept(_) => Reading::Sum,
            reading => reading,
        };
        let fixed = match (self.known(numbers[0]), self.known(numbers[1])) {
            (Operand::Const(count), Operand::Const(sides))
                if (0..=self.code.most_dice).contains(&count)
                    && sides > i64::from(roll.explodes) =>
            {
                Some((count, sides))
            }
            _ => None,
        };
        let pool = if let Reading::Faces(pool) = reading {
            Some(self.list(ListRef::Pool(pool)))
        } else {
            None
        };
        let (at, to, numbers) = (
            self.code.rolls.len() as u32,
            self.temp(),
            numbers.map(|number| self.reg(number)),
        );
        self.code.rolls.push(RollAt {
            roll: roll.clone(),
            reading,
            numbers,
            pool,
        });
        if fixed.is_none() {
            self.emit_at(roll.span, Op::CheckDice { roll: at });
        }
        let faces = self.list(ListRef::Given);
        let answered = self.answer(roll.question, |this, total, span| {
            let total = this.reg(total);
            this.emit_at(
                span,
                Op::Given {
                    to,
                    roll: at,
                    total,
                    faces,
                },
            );
        });
        let is_plain = self.purpose == Purpose::Sample
            && reading == Reading::Sum
            && roll.faces.is_none()
            && !roll.explodes;
        match (answered, fixed) {
            (Some(()), _) => {}
            (None, Some((1, sides))) if is_plain && let Ok(sides) = u32::try_from(sides) => {
                self.emit_at(roll.span, Op::Die { to, sides })
            }
            (None, _) => self.emit_at(roll.span, Op::Roll { to, roll: at }),
        }
        self.trace(Says::Rolled(at), roll.span, vec![to]);
        Operand::Reg(to)
    }

    pub(super) fn ask(&mut self, asked: &Arc<Ask>) -> Operand {
        let (ask, to, offers) = (
            self.code.asks.len() as u32,
            self.temp(),
            self.list(ListRef::Offers),
        );
        self.code.asks.push(asked.clone());
        let seen = asked
            .seen
            .iter()
            .map(|(_, local, _)| self.reg(Operand::Reg(self.locals[*local])))
            .collect();
        self.code.seen.push(seen);
        let answered = self.answer(Some(asked.question), |this, row, span| {
            this.assign(to, row);
            let row = this.reg(row);
            this.emit_at(span, Op::Offered { row, ask, offers });
        });
        if answered.is_none() {
            self.emit_at(asked.span, Op::Ask { to, ask, offers });
        }
        self.trace(Says::Chosen(ask, offers), asked.span, vec![to]);
        Operand::Reg(to)
    }

    pub(super) fn event(&mut self, call: &'a EventCall) {
        let (event, arguments) = (
            &self.program.events[call.event],
            self.values(&call.arguments),
        );
        let summary = &self.program.routines[event.routine].summary;
        let shown = arguments
            .iter()
            .map(|argument| self.reg(*argument))
            .collect();
        self.trace(
            Says::Point(Arc::new(Point::Event(call.event))),
            call.span,
            shown,
        );
        let restore: Vec<Op> = summary
            .writes
            .iter()
            .filter(|_| call.attempt != Attempt::Must)
            .map(|storage| self.back_up(*storage))
            .collect();
        for at in 0..self.program.results.len() {
            let result = self.result(at);
            self.assign(result, Operand::Const(ABSENT));
        }
        let start = self.code.ops.len();
        self.emit(Op::Refuel);
        (self.refusal, self.site.in_event) =
            ((call.attempt != Attempt::Must).then(Label::default), true);
        self.call(event.routine, &arguments);
        self.site.in_event = false;
        if self.code.ops.len() > start
            && !self.code.ops[start..]
                .iter()
                .any(|op| matches!(op, Op::Again { .. }))
        {
            self.code.ops[start] = Op::Jump {
                target: start as u32 + 1,
            };
        }
        for at in 0..self.program.results.len() {
            let (result, global) = (self.result(at), self.global(ROUNDS + 1 + at));
            self.assign(global, Operand::Reg(result));
        }
        let Some(refused) = self.refusal.take() else {
            return;
        };
        if call.attempt == Attempt::Refused {
            let text = Template(vec![Piece::Text(format!(
                "`{}` should have been refused, and was accepted",
                event.name
            ))]);
            self.stop(
                &Arc::new(Stop {
                    kind: StopKind::Failure,
                    text,
                    help: None,
                    span: call.span,
                }),
                vec![],
            );
        }
        let mut end = Label::default();
        self.jump(&mut end);
        self.place(refused);
        for op in restore {
            match op {
                Op::Move { to, from } => self.assign(to, Operand::Reg(from)),
                op => self.emit(op),
            }
        }
        self.place(end);
    }

    /// Copies part of the sheet, and gives the op that puts it back.
    fn back_up(&mut self, storage: Storage) -> Op {
        let sheet = self.sheet();
        match storage {
            Storage::Slot(slot) => {
                let (slot, copy) = (sheet.slots + slot as Reg, self.temp());
                self.assign(copy, Operand::Reg(slot));
                Op::Move {
                    to: slot,
                    from: copy,
                }
            }
            Storage::List(list) => {
                // No pool has so high a number, so these never meet a roll's own.
                let (own, copy) = (
                    sheet.lists + list as ListId,
                    self.list(ListRef::Pool(usize::MAX - list)),
                );
                self.code.widths[copy as usize] = self.program.lists[list].width;
                self.emit(Op::CopyList {
                    to: copy,
                    from: own,
                });
                Op::CopyList {
                    to: own,
                    from: copy,
                }
            }
        }
    }

    pub(super) fn repeat(&mut self, whole: &'a Node, repeat: &'a Repeat) {
        let count = repeat.count.as_ref().map(|count| self.value(count));
        let driver_counts = match (self.purpose, count.map(|count| self.known(count))) {
            _ if !repeat.outermost => None,
            (Purpose::Solve { .. } | Purpose::Cover, None) => Some(None),
            (Purpose::Solve { counted: true }, Some(Operand::Const(count)))
                if self.shortcuts.takes(Shortcut::CountedRounds) =>
            {
                Some(Some(count))
            }
            _ => None,
        };
        let passes = if repeat.outermost {
            self.global(ROUNDS)
        } else {
            self.temp()
        };
        let is_last = self.last_loop == Some(repeat.span);
        let (own_tally, hands_over) = (
            self.tally.filter(|_| repeat.outermost),
            driver_counts.is_some() && is_last,
        );
        let stopped_at = self.stopped_at.filter(|_| is_last);
        self.assign(passes, Operand::Const(0));
        own_tally.into_iter().for_each(|tally| {
            self.assign(tally, Operand::Const(if hands_over { ABSENT } else { 0 }))
        });
        if is_last {
            self.code.last_loop = Some(LastLoop {
                has_count: count.is_some(),
                has_until: repeat.until.constant() != Some(0),
                span: repeat.span,
            });
        }
        if driver_counts.is_some() {
            self.emit(Op::Merge { forced: true });
        }
        self.facts
            .iter_mut()
            .for_each(|facts| facts.forget(|reg| reg == passes));
        let (mut stopped, mut end) = (Label::default(), Label::default());
        self.in_loop(whole, repeat.span, |this| {
            this.test(&repeat.until, true, &mut stopped);
            match (driver_counts, count) {
                (Some(most), _) => {
                    let round = Op::Round {
                        index: this.code.rounds.len() as u32,
                        target: 0,
                    };
                    this.code.rounds.push((most, repeat.span));
                    this.jump_with(
                        &mut end,
                        round,
                        this.facts.clone().filter(|_| most.is_some()),
                    );
                }
                (None, Some(count)) => {
                    this.jump_if(BinOp::Ge, Operand::Reg(passes), count, true, &mut end)
                }
                (None, None) if this.stopped_at.is_some() => this.emit(Op::Merge { forced: true }),
                (None, None) => {}
            }
            let next = this.math(
                BinOp::Add,
                Operand::Reg(passes),
                Operand::Const(1),
                repeat.span,
            );
            this.assign(passes, next);
            own_tally
                .into_iter()
                .filter(|_| !hands_over)
                .for_each(|tally| this.assign(tally, next));
            this.release(this.temps_used);
            this.step(&repeat.body);
        });
        self.place(stopped);
        if let Some(stopped_at) = stopped_at {
            self.assign(
                stopped_at,
                if hands_over {
                    Operand::Const(ABSENT)
                } else {
                    Operand::Reg(passes)
                },
            );
        }
        self.place(end);
    }
}
