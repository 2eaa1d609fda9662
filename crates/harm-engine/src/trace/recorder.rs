//! Keeps a trace while the machine runs, and leaves out what is not worth telling.
//!
//! Most of a long trace may be dropped, as when a window opens every second and does nothing. So it
//! is recorded as plain numbers, and only what is left at the end of a run is put into words.

use std::ops::Range;

use harm_dsl::ir::{PartId, Point, Program, Roster, TiVec, Whose};

use super::{
    choices,
    points::RecordedPoint,
    rolls,
    step::{Fact, Step},
    waits,
};
use crate::{
    character::Holder,
    machine::{Code, Fault, Machine, Op, Says, Speller},
    time::Time,
};

/// After a fault, a run with more records than this is cut down to the line that met it.
const MOST_RECORDS_AFTER_FAULT: usize = 10_000;

/// The `trace_length` limit counts steps, but a few vast ones could fill the memory too. So it also
/// counts one step for this many recorded numbers, and one for this many bytes of words.
const NUMBERS_IN_A_STEP: usize = 16;
const BYTES_IN_A_STEP: usize = 200;

/// The trace of one action.
#[derive(Default)]
pub(crate) struct Recorder {
    steps: Vec<Step>,
    /// About how much `steps` holds.
    bytes: usize,
    /// What the run in hand has recorded, which is not in words yet.
    records: Vec<Record>,
    numbers: Vec<i64>,
    /// Among the steps, the start of a `refused` line for several whose refusal is still to come.
    several_refused: Option<usize>,
    pub reached: ReachedParts,
}

/// One stop at a trace op.
struct Record {
    /// Where the op is in the code.
    at: usize,
    /// Whose sheet was in hand.
    holder: Option<Holder>,
    /// Its share of the recorder's numbers.
    numbers: Range<usize>,
}

/// The trace passed its limit, with the step of the op at `at`.
pub(crate) struct TraceTooLong {
    pub at: usize,
}

/// The parts of a ruleset that play has reached.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReachedParts(TiVec<PartId, bool>);

impl ReachedParts {
    pub fn contains(&self, part: PartId) -> bool {
        self.0.get(part) == Some(&true)
    }

    fn insert(&mut self, program: &Program, part: PartId) {
        self.0.resize(program.parts.len(), false);
        self.0[part] = true;
    }
}

/// Recording, while the machine runs.
impl Recorder {
    /// Records the trace op that the machine stands at.
    pub fn record(
        &mut self,
        program: &Program,
        code: &Code,
        machine: &Machine,
        trace: u32,
        holder: Option<Holder>,
    ) -> Result<(), Fault> {
        if let Some(part) = machine.part_reached(code, trace) {
            self.reached.insert(program, part);
        }
        let point = point_at(code, machine.at);
        if let Some(Point::Reached(_)) = point {
            return Ok(());
        }

        while let Some(last) = self.records.last()
            && led_to_nothing(point_at(code, last.at), point)
        {
            self.numbers.truncate(last.numbers.start);
            self.records.pop();
        }

        let start = self.numbers.len();
        self.copy_numbers(code, machine, trace);
        self.records.push(Record {
            at: machine.at,
            holder: if point.is_some_and(|point| is_about_something_shared(program, point)) {
                Some(Holder::Table)
            } else {
                holder
            },
            numbers: start..self.numbers.len(),
        });

        let in_hand = usize::max(self.records.len(), self.numbers.len() / NUMBERS_IN_A_STEP);
        if self.steps.len() + in_hand > program.limits.trace_length {
            return Err(Fault::TraceLength);
        }
        Ok(())
    }

    /// Copies the registers that a trace op names, and then a roll's dice or a choice's offers.
    fn copy_numbers(&mut self, code: &Code, machine: &Machine, trace: u32) {
        let trace = &code.traces[trace as usize];
        for register in &trace.values {
            self.numbers.push(machine.get(*register));
        }
        match &trace.says {
            Says::Rolled(roll) => {
                let numbers = code.rolls[*roll as usize].numbers.into_array();
                self.numbers.extend(numbers.map(|reg| machine.get(reg)));
                self.numbers.extend(&machine.faces);
            }
            Says::Chosen { offers, .. } => self.numbers.extend(machine.list(*offers)),
            Says::Point(_) | Says::Refused(_) | Says::Due { .. } => {}
        }
    }

    /// For after a fault. If the run has recorded a great deal, keeps only the end of its last line.
    pub fn cut_to_last_line(&mut self, code: &Code) {
        if self.records.len() <= MOST_RECORDS_AFTER_FAULT {
            return;
        }
        let starts_line = |record: &Record| {
            matches!(
                point_at(code, record.at),
                Some(Point::Event(_) | Point::Wait(_) | Point::Begins(_))
            )
        };
        let last_line = self.records.iter().rposition(starts_line).unwrap_or(0);
        let earliest = self.records.len() - MOST_RECORDS_AFTER_FAULT;
        self.records.drain(..last_line.max(earliest));
    }
}

/// Making steps, between runs.
impl Recorder {
    /// Puts what a run has recorded into words.
    pub fn explain(
        &mut self,
        code: &Code,
        speller: Speller,
        roster: &Roster,
    ) -> Result<(), TraceTooLong> {
        let records = std::mem::take(&mut self.records);
        let all_numbers = std::mem::take(&mut self.numbers);
        for record in records {
            let site = code.sites[record.at];
            let character = match record.holder {
                Some(Holder::Character(who)) => Some(who.in_cast()),
                _ => None,
            };
            let numbers = &all_numbers[record.numbers];
            let recorded = RecordedPoint {
                numbers,
                speller,
                who: character
                    .map(|who| roster.name(who))
                    .filter(|name| !name.is_empty()),
                side: character.and_then(|who| roster.side_of(who)),
            };
            let Some(mut step) = step_at(code, record.at, &recorded) else {
                continue;
            };
            if let Some(Point::SeveralRefused(..)) = point_at(code, record.at) {
                self.drop_idle_moment();
                self.several_refused = Some(self.steps.len());
            }
            step.who = recorded.who.map(String::from);
            step.shared = record.holder == Some(Holder::Table);
            step.at = Some(speller.sources.locate(site.span));

            self.bytes += bytes_in_words(&step) + size_of_val(numbers);
            if self.bytes / BYTES_IN_A_STEP > speller.program.limits.trace_length {
                return Err(TraceTooLong { at: record.at });
            }
            self.push(step);
        }
        Ok(())
    }

    /// Notes the start of a host's wait. A line's wait has trace ops of its own.
    pub fn start_wait(&mut self, program: &Program, length: Time) {
        self.push(waits::wait_begins(program, length));
    }

    /// Notes how far a host's wait has come, once for all who have a deadline at that moment.
    pub fn pass_time(&mut self, program: &Program, elapsed: Time) {
        let step = waits::time_passed(program, elapsed);
        let is_about_time =
            |step: &&Step| matches!(step.fact, Fact::Time { .. } | Fact::Wait { .. });
        let latest = self.steps.iter().rfind(is_about_time);
        if latest.is_none_or(|latest| latest.fact != step.fact) {
            self.push(step);
        }
    }

    /// The steps up to a question. A window at their end is kept, since it is the one that asks.
    pub fn take_steps(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.steps)
    }

    /// The steps of an action that is over.
    pub fn finish(mut self) -> Vec<Step> {
        self.drop_idle_moment();
        self.steps
    }

    fn push(&mut self, step: Step) {
        match step.fact {
            Fact::Window { .. } => self.drop_idle_window(),
            Fact::Time { .. } => self.drop_idle_moment(),
            Fact::Refused { .. } => self.drop_refused_changes(),
            _ if step.starts_line() => self.drop_idle_moment(),
            _ => {}
        }
        self.steps.push(step);
    }

    /// Drops a window that has opened and done nothing.
    fn drop_idle_window(&mut self) {
        self.steps
            .pop_if(|last| matches!(last.fact, Fact::Window { .. }));
    }

    /// Drops a moment of a wait at which nothing has happened.
    fn drop_idle_moment(&mut self) {
        self.drop_idle_window();
        self.steps
            .pop_if(|last| matches!(last.fact, Fact::Time { .. }));
    }

    /// A refused event changes nothing, so only its line and what it asked on the way are left.
    fn drop_refused_changes(&mut self) {
        let line = self
            .several_refused
            .take()
            .or_else(|| self.steps.iter().rposition(Step::starts_line));
        let mut since = self.steps.split_off(line.map_or(0, |line| line + 1));
        since.retain(|step| matches!(step.fact, Fact::Roll { .. } | Fact::Choice { .. }));
        self.steps.append(&mut since);
    }
}

/// What the op at `at` tells, if it is a trace op.
fn says_at(code: &Code, at: usize) -> Option<&Says> {
    let Op::Trace { trace } = code.ops[at] else {
        return None;
    };
    Some(&code.traces[trace as usize].says)
}

fn point_at(code: &Code, at: usize) -> Option<&Point> {
    match says_at(code, at)? {
        Says::Point(point) => Some(point),
        _ => None,
    }
}

fn is_about_something_shared(program: &Program, point: &Point) -> bool {
    match *point {
        Point::Changed(field) => program.fields[field].whose == Whose::Table,
        Point::CellChanged(list, _) | Point::Added(list) | Point::Removed(list) => {
            program.lists[list].whose == Whose::Table
        }
        _ => false,
    }
}

/// Whether `next` shows that `last` was a window that did nothing, or a moment with nothing in it.
fn led_to_nothing(last: Option<&Point>, next: Option<&Point>) -> bool {
    match last {
        Some(Point::Opened(..)) => matches!(next, Some(Point::Opened(..) | Point::Time(_))),
        Some(Point::Time(_)) => matches!(next, Some(Point::Time(_))),
        _ => false,
    }
}

/// The step for the trace op at `at`, from the numbers that were recorded there.
fn step_at(code: &Code, at: usize, recorded: &RecordedPoint) -> Option<Step> {
    let RecordedPoint {
        numbers,
        speller,
        side,
        ..
    } = *recorded;
    match says_at(code, at)? {
        Says::Point(point) => recorded.step(point),
        Says::Due { .. } => None,
        Says::Refused(stop) => {
            let reason = speller.fill(&stop.text, numbers.iter().copied());
            let text = format!("Refused: {reason}");
            Some(Step::new(Fact::Refused { reason }, text))
        }
        Says::Rolled(roll) => rolls::rolled(speller.program, code, *roll, numbers),
        Says::Chosen { ask, .. } => {
            let ask = &code.asks[*ask as usize].ask;
            let owner = speller
                .program
                .owner_of(ask.question, side.is_some_and(|side| side.is_gm));
            choices::chosen(ask, owner, numbers, speller)
        }
    }
}

/// About how much of a step is text.
fn bytes_in_words(step: &Step) -> usize {
    let name = step.who.as_ref().map_or(0, String::len);
    let options = match &step.fact {
        Fact::Choice { offered, .. } => offered.iter().map(|offer| offer.to_string().len()).sum(),
        _ => 0,
    };
    step.text.len() + name + options
}
