//! Keeps only as much of each timer as can matter.
//!
//! - A leg that mends in nine days is as one that mends in twelve, if play ends within four. So a
//!   timer with more time left than can still pass is cut down to just more than that.
//! - An entry often holds the length of its timer, which is read once as the timer starts. That is
//!   hard to prove, since a timer may start again. So the length is forgotten on trust, and a guard
//!   in the code tells if it is read after all. Exploring then starts again, and keeps it.

use harm_dsl::ir::{ClockId, DUE, KEY, Length, ListId, Program, Timer, Window};
use harm_engine::machine::{
    Code, FORGOTTEN, ListReg, Machine, Op, Reg, SheetAt, Shortcut, Shortcuts, Storage,
};
use rustc_hash::FxHashSet;

use super::time_ahead::TimeAhead;

#[derive(Default)]
pub(super) struct Timers {
    /// Those that may be cut down, each with its clock. With none, it holds a `Time`.
    timers: Vec<(Kept, Option<ClockId>)>,
    lengths: Vec<SpentLength>,
    time_ahead: TimeAhead,
}

/// Where timers are kept.
enum Kept {
    Register(Reg),
    Column(Column),
}

#[derive(Clone, Copy)]
struct Column {
    list: ListReg,
    position: usize,
    width: usize,
}

/// One column of one of the ruleset's lists, on every sheet.
struct SpentLength {
    columns: Vec<Column>,
    /// Play stops at this op if it would read one that was forgotten.
    guard: Op,
}

impl Timers {
    /// It adds the guards to the code.
    pub fn of(program: &Program, code: &mut Code, shortcuts: Shortcuts) -> Self {
        let mut changed = FxHashSet::default();
        for &op in &code.ops {
            code.outputs_of(op, |storage| _ = changed.insert(storage));
        }

        let mut found = Self::default();
        if shortcuts.takes(Shortcut::SpentLengths) {
            for (list, position) in length_columns(program) {
                let mut columns = columns(program, code, list, position);
                columns.retain(|column| changed.contains(&Storage::List(column.list)));
                if !columns.is_empty() {
                    let lists: Vec<ListReg> = columns.iter().map(|column| column.list).collect();
                    let guard = code.guard_column(&lists, position);
                    found.lengths.push(SpentLength { columns, guard });
                }
            }
        }
        if shortcuts.takes(Shortcut::FarTimers) {
            for (id, window) in program.windows.iter_enumerated() {
                if !code.windows_read.contains(&id) {
                    let kept = timers_of(program, code, window).into_iter();
                    let in_use = kept.filter(|kept| changed.contains(&kept.storage()));
                    found.timers.extend(in_use.map(|kept| (kept, window.clock)));
                }
            }
        }
        if !found.timers.is_empty() {
            found.time_ahead = TimeAhead::of(code);
        }
        found
    }

    /// Simplifies a machine that stands at the end of a line. No more than `rounds_left` rounds of its
    /// loop follow this one.
    #[inline]
    pub fn simplify(&self, machine: &mut Machine, rounds_left: Option<i64>) {
        for column in self.lengths.iter().flat_map(|length| &length.columns) {
            column.cells(machine).for_each(|cell| *cell = FORGOTTEN);
        }
        if self.timers.is_empty() {
            return;
        }
        let ahead = self.time_ahead.on(machine.at, rounds_left);
        for (kept, clock) in &self.timers {
            let on_own_clock = clock.map(&ahead);
            let cut_down = |timer: &mut i64| {
                let cut = match on_own_clock {
                    Some(most) => most.and_then(|most| cut_down_count(*timer, most)),
                    None => cut_down_time(*timer, &ahead),
                };
                *timer = cut.unwrap_or(*timer);
            };
            match kept {
                Kept::Register(reg) => cut_down(&mut machine.memory[*reg as usize]),
                Kept::Column(column) => column.cells(machine).for_each(cut_down),
            }
        }
    }

    pub fn is_guard(&self, op: Op) -> bool {
        self.lengths.iter().any(|length| length.guard == op)
    }

    /// From now on, the length that this guard is for is kept.
    pub fn keep_length(&mut self, guard: Op) {
        self.lengths.retain(|length| length.guard != guard);
    }
}

/// For a timer that counts on one clock, on which at most `ahead` can pass.
#[inline]
fn cut_down_count(timer: i64, ahead: i64) -> Option<i64> {
    Some(timer.min(ahead.checked_add(1 + DUE)?))
}

/// For a timer that holds a `Time`. `None` if it is to stay as it is.
fn cut_down_time(timer: i64, ahead: impl Fn(ClockId) -> Option<i64>) -> Option<i64> {
    let length = Length::from_raw(timer.checked_sub(DUE).filter(|left| *left > 0)?);
    let too_far = ahead(length.clock)?.checked_add(1)?;
    if length.count < too_far || length == Length::FOREVER {
        return None;
    }
    Length::on(length.clock, too_far).raw()?.checked_add(DUE)
}

impl Kept {
    fn storage(&self) -> Storage {
        match self {
            Self::Register(reg) => Storage::Register(*reg),
            Self::Column(column) => Storage::List(column.list),
        }
    }
}

impl Column {
    #[inline]
    fn cells<'m>(&self, machine: &'m mut Machine) -> impl Iterator<Item = &'m mut i64> {
        machine.lists[self.list as usize]
            .iter_mut()
            .skip(self.position)
            .step_by(self.width)
    }
}

/// Each column of one of the ruleset's lists that some window takes a length from.
fn length_columns(program: &Program) -> Vec<(ListId, usize)> {
    let mut found = vec![];
    for window in &program.windows {
        if let Timer::Column { list, .. } = window.timer {
            found.extend(window.length_columns.iter().map(|column| (list, *column)));
        }
    }
    // A search by name reads that column too, with no guard.
    found.retain(|(_, column)| *column != KEY);
    found.sort_unstable();
    found.dedup();
    found
}

/// One for each sheet.
fn columns(program: &Program, code: &Code, list: ListId, position: usize) -> Vec<Column> {
    let on_sheet = |sheet: &SheetAt| Column {
        list: sheet.lists + list.position() as ListReg,
        position,
        width: program.lists[list].width,
    };
    code.sheets
        .iter()
        .chain(&code.table)
        .map(on_sheet)
        .collect()
}

fn timers_of(program: &Program, code: &Code, window: &Window) -> Vec<Kept> {
    match window.timer {
        Timer::Column { list, column } => columns(program, code, list, column)
            .into_iter()
            .map(Kept::Column)
            .collect(),
        Timer::Slots { first, set } => {
            let count = set.map_or(1, |set| program.sets[set].members.len());
            let on_sheet = |sheet: &SheetAt| (sheet.slots + first as Reg..).take(count);
            code.sheets
                .iter()
                .chain(&code.table)
                .flat_map(on_sheet)
                .map(Kept::Register)
                .collect()
        }
    }
}
