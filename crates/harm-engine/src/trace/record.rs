//! Keeps a trace as plain numbers while the machine runs, since most of a long one may be dropped.

use std::ops::Range;

use harm_dsl::ir::{Point, Program};

use super::{Fact, Step, words};
use crate::machine::{Code, Fault, Machine, Says, Speller};

#[derive(Default)]
pub(crate) struct Recorder {
    steps: Vec<Step>,
    /// Not yet put into words: each op, and where its numbers are.
    raw: Vec<(usize, Range<usize>)>,
    numbers: Vec<i64>,
    /// About how much the steps so far hold.
    bytes: usize,
    /// For each of the ruleset's parts, whether play has reached it.
    pub reached: Vec<bool>,
}

/// After a fault, a trace longer than this is cut down to the line that met it.
const WORTH_KEEPING: usize = 10_000;

/// What one step may hold, on average.
const STEP_BYTES: usize = 200;

fn point(code: &Code, at: usize) -> Option<&Point> {
    match code.ops[at] {
        crate::machine::Op::Trace { trace }
            if let Says::Point(point) = &code.traces[trace as usize].0 =>
        {
            Some(point)
        }
        _ => None,
    }
}

impl Recorder {
    pub fn record(
        &mut self,
        program: &Program,
        code: &Code,
        machine: &Machine,
        trace: u32,
    ) -> Result<(), Fault> {
        let (says, regs) = &code.traces[trace as usize];
        let values = || regs.iter().map(|reg| machine.memory[*reg as usize]);
        let here = point(code, machine.at);
        if let Some(part) = machine.part_reached(code, trace) {
            self.reached.resize(program.parts.len(), false);
            self.reached[part] = true;
        }
        // A window that opens and does nothing is not worth a line, and nor is its moment.
        while let Some((last, numbers)) = self.raw.last()
            && matches!(
                (point(code, *last), here),
                (
                    Some(Point::Opened(..)),
                    Some(Point::Opened(..) | Point::Time(_))
                ) | (Some(Point::Time(_)), Some(Point::Time(_)))
            )
        {
            self.numbers.truncate(numbers.start);
            self.raw.pop();
        }
        if let Some(Point::Reached(_)) = here {
            return Ok(());
        }
        let start = self.numbers.len();
        self.numbers.extend(values());
        match says {
            Says::Rolled(roll) => {
                let throw = machine.throw(code, *roll);
                self.numbers.extend(
                    [throw.count, throw.sides, throw.threshold]
                        .iter()
                        .chain(&machine.faces),
                );
            }
            Says::Chosen(_, offers) => self.numbers.extend(&machine.lists[*offers as usize]),
            _ => {}
        }
        self.raw.push((machine.at, start..self.numbers.len()));
        let length = self.steps.len() + self.raw.len().max(self.numbers.len() / 16);
        if length > program.limits.trace_length {
            Err(Fault::TraceLength)
        } else {
            Ok(())
        }
    }

    /// Puts what has been recorded from this code into words. The error is the op at which they grew too many.
    pub fn explain<'a>(
        &mut self,
        code: &Code,
        speller: Speller<'_>,
        name_of: &dyn Fn(usize) -> &'a str,
        after_fault: bool,
    ) -> Result<(), usize> {
        let (raw, numbers) = (
            std::mem::take(&mut self.raw),
            std::mem::take(&mut self.numbers),
        );
        let starts_line = |(at, _): &(usize, Range<usize>)| {
            matches!(point(code, *at), Some(Point::Event(_) | Point::Wait(_)))
        };
        let last_line = || {
            raw.iter()
                .rposition(starts_line)
                .unwrap_or(0)
                .max(raw.len() - WORTH_KEEPING)
        };
        for (at, range) in &raw[if after_fault && raw.len() > WORTH_KEEPING {
            last_line()
        } else {
            0
        }..]
        {
            let who = code.sites[*at]
                .who
                .map(|who| name_of(who as usize))
                .filter(|name| !name.is_empty());
            let Some(step) = words::step(code, *at, &numbers[range.clone()], speller, who) else {
                continue;
            };
            let offered = if let Fact::Choice { offered, .. } = &step.fact {
                &offered[..]
            } else {
                &[]
            };
            let names = offered
                .iter()
                .map(|offer| offer.to_string().len())
                .sum::<usize>();
            self.bytes += step.text.len() + who.map_or(0, str::len) + names + 8 * range.len();
            if self.bytes / STEP_BYTES > speller.program.limits.trace_length {
                return Err(*at);
            }
            self.push(step);
        }
        Ok(())
    }

    pub fn mark_wait(&mut self, program: &Program, clock: usize, time: i64, starts: bool) {
        let (fact, text) = words::time(program, clock, time, starts);
        let is_repeated = self
            .steps
            .iter()
            .rev()
            .find(|step| matches!(step.fact, Fact::Time { .. } | Fact::Wait { .. }))
            .is_some_and(|last| !starts && last.fact == fact);
        if !is_repeated {
            self.push(Step {
                fact,
                who: None,
                text,
                at: None,
                answer: None,
            });
        }
    }

    fn push(&mut self, step: Step) {
        match step.fact {
            Fact::Window { .. } => self.drop_idle(false),
            Fact::Time { .. } => self.drop_idle(true),
            // A refused event changes nothing, so only what was asked on the way is left.
            Fact::Refused { .. } => {
                let start = self
                    .steps
                    .iter()
                    .rposition(Step::starts_line)
                    .map_or(0, |line| line + 1);
                let undone = self.steps.split_off(start);
                self.steps.extend(
                    undone.into_iter().filter(|step| {
                        matches!(step.fact, Fact::Roll { .. } | Fact::Choice { .. })
                    }),
                );
            }
            _ if step.starts_line() => self.drop_idle(true),
            _ => {}
        }
        self.steps.push(step);
    }

    fn drop_idle(&mut self, with_time: bool) {
        self.steps
            .pop_if(|last| matches!(last.fact, Fact::Window { .. }));
        self.steps
            .pop_if(|last| with_time && matches!(last.fact, Fact::Time { .. }));
    }

    /// With `finished`, nothing more will follow the last step.
    pub fn into_steps(mut self, finished: bool) -> Vec<Step> {
        if finished {
            self.drop_idle(true);
        }
        self.steps
    }
}
