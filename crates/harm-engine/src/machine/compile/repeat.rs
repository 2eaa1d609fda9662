//! A scenario's `repeat`: its `until`, its count, and its markers.
//!
//! A loop usually counts its own passes in a register. In marked code, an outermost loop can leave
//! that to the driver, and pauses at the start of each pass. Unless a line reads `rounds`, the
//! register is then dead, and the machine is in the same state whichever pass it is on.

use harm_dsl::ir::{ABSENT, BinOp, Node, ROUNDS, Repeat, Span};

use super::{
    compiler::{Compiler, Label},
    facts::Operand,
    jumps::UNPLACED,
    purpose::Purpose,
    readings::Standing,
};
use crate::machine::{
    code::{LastLoop, MarkedLoop, add_entry},
    op::{Landmark, Op, Reg},
    shortcuts::Shortcut,
};

/// Who counts a loop's passes, and the most that there may be.
#[derive(Clone, Copy)]
enum Counter {
    Code(Option<Operand>),
    Driver(Option<i64>),
}

impl<'a> Compiler<'a> {
    /// `whole` is the node that holds `repeat`.
    pub fn repeat(&mut self, whole: &'a Node, repeat: &'a Repeat) {
        let count = repeat.count.as_ref().map(|count| self.value(count));
        let count = count.map(|count| match self.known(count) {
            constant @ Operand::Const(_) => constant,
            Operand::Reg(_) => count,
        });
        let counter = self.counter(repeat, count);
        let is_marked = matches!(counter, Counter::Driver(_));
        let is_last = self.last_loop == Some(repeat.span);
        // The rounds that are reported are the last loop's. Absent stands for the driver's count.
        let driver_reports = is_marked && is_last;
        if is_last {
            self.code.last_loop = Some(LastLoop {
                has_count: count.is_some(),
                has_until: repeat.until.constant() != Some(0),
                span: repeat.span,
            });
        }

        let passes = if repeat.outermost {
            self.global(ROUNDS)
        } else {
            self.temp()
        };
        self.assign(passes, Operand::Const(0));
        let tally = self.tally.filter(|_| repeat.outermost);
        if let Some(tally) = tally {
            self.assign(
                tally,
                Operand::Const(if driver_reports { ABSENT } else { 0 }),
            );
        }
        self.review_untold_change();
        if is_marked {
            self.emit(Op::Landmark(Landmark::LoopEntry));
        }
        self.forget(|reg| reg == passes);

        let mut stopped = Label::default();
        let mut ran_out = Label::default();
        let times = match counter {
            Counter::Driver(_) => self.times,
            Counter::Code(count) => self
                .times
                .within(match count.map(|count| self.known(count)) {
                    Some(Operand::Const(count)) => Some(count),
                    _ => None,
                }),
        };
        self.in_loop_run(times, whole, repeat.span, |this| {
            if is_last && this.reads_each_round() {
                let stops = this.read_between_passes(&repeat.until, count, counter, passes);
                this.test_value(stops, true, &mut stopped);
            } else {
                this.test(&repeat.until, true, &mut stopped);
            }
            this.start_pass(counter, passes, repeat.span, &mut ran_out);
            let next = this.math(
                BinOp::Add,
                Operand::Reg(passes),
                Operand::Const(1),
                repeat.span,
            );
            this.assign(passes, next);
            if !driver_reports && let Some(tally) = tally {
                this.assign(tally, next);
            }
            this.review_untold_change();
            // The body's lines start with only constants known, as every other line does.
            this.release(this.temps_used);
            this.step(&repeat.body);
        });

        self.place(stopped);
        if is_last && let Some(stopped_at) = self.stopped_at {
            let rounds = if driver_reports {
                Operand::Const(ABSENT)
            } else {
                Operand::Reg(passes)
            };
            self.assign(stopped_at, rounds);
        }
        self.place(ran_out);
    }

    /// Takes the readings, and gives whether `until` holds.
    fn read_between_passes(
        &mut self,
        until: &'a Node,
        count: Option<Operand>,
        counter: Counter,
        passes: Reg,
    ) -> Operand {
        let stops = self.truth(until);
        let span = self.site.span;
        let passes = Operand::Reg(passes);
        let (round, has_run_out) = match counter {
            Counter::Driver(_) => (Operand::Const(ABSENT), Operand::FALSE),
            Counter::Code(None) => (passes, Operand::FALSE),
            Counter::Code(Some(count)) => (passes, self.math(BinOp::Ge, passes, count, span)),
        };
        let standing = Standing {
            round,
            is_last: self.math(BinOp::Max, stops, has_run_out, span),
            count: match count {
                Some(Operand::Const(count)) => Some(count),
                _ => None,
            },
        };
        self.take_readings(standing);
        stops
    }

    fn counter(&self, repeat: &Repeat, count: Option<Operand>) -> Counter {
        if !repeat.outermost || repeat.is_in_for || !self.purpose.is_marked() {
            return Counter::Code(count);
        }
        let marks_fixed_counts = self.purpose == Purpose::Solve { counted: true }
            && self.shortcuts.takes(Shortcut::CountedRounds);
        match count {
            None => Counter::Driver(None),
            Some(Operand::Const(count)) if marks_fixed_counts => Counter::Driver(Some(count)),
            Some(_) => Counter::Code(count),
        }
    }

    /// Leaves by `ran_out` if the count allows no more passes.
    fn start_pass(&mut self, counter: Counter, passes: Reg, span: Span, ran_out: &mut Label) {
        match counter {
            Counter::Driver(count) => {
                let marked_loop =
                    add_entry(&mut self.code.marked_loops, MarkedLoop { count, span });
                // With no count, the jump is never taken.
                let if_taken = self.facts.clone().filter(|_| count.is_some());
                let pass = Op::Pass {
                    marked_loop,
                    target: UNPLACED,
                };
                self.jump_with(ran_out, pass, if_taken);
            }
            Counter::Code(Some(count)) => {
                self.jump_if(BinOp::Ge, Operand::Reg(passes), count, ran_out)
            }
            Counter::Code(None) => {
                let is_whole_scenario = self.stopped_at.is_some();
                if is_whole_scenario {
                    self.emit(Op::Landmark(Landmark::OpenEndedPass));
                }
            }
        }
    }
}
