//! Runs of code, from a roll on, that touch only a small part of the state.
//!
//! What comes of such a *passage* depends on that part alone. So it is worked out once for each
//! value of the part, and used in every state that agrees there. There are two kinds:
//!
//! - A *stretch* reads nothing but its own dice. An attack's twenty faces become a miss, a hit and
//!   a critical hit, before any state is branched on them.
//! - The *rest of a line* reads a sheet or two. What an attack does to a goblin with 3 hit points
//!   left is the same wherever the other nine characters stand.

use std::collections::BTreeSet;

use harm_engine::machine::{Code, Live, Machine, Moot, Op, Reg, Says, Storage, Stretch};
use rustc_hash::FxHashSet;

use super::{markers, model::Model};

/// The rest of a line is not looked into past this many ops, or this many rolls.
const MOST_OPS: usize = 2_000;
const MOST_ROLLS: usize = 32;
/// One who acts, and one who is acted on. With more, too few states agree on all of them.
const MOST_SHEETS: usize = 2;
/// For the same reason, it may read no more than this many things for each that it leaves alone.
const MOST_READ_FOR_ONE_UNTOUCHED: usize = 2;
/// The memory of a stop, besides what it lists.
const STOP_BYTES: usize = 64;

pub(super) struct Passage {
    /// Its rolls and its exits, in order.
    stops: Vec<Stop>,
    /// Whether a state can stand wherever it is left, so that no code need be run after it.
    pub ends_in_states: bool,
}

/// An op at which ways through a passage are merged.
struct Stop {
    at: usize,
    /// What is live here, of all that the passage touches.
    held: Live,
    /// What the passage may have made moot, if a line ends here.
    moot: Vec<Moot>,
}

/// All that some ops may read or change.
#[derive(Default)]
struct Touched(FxHashSet<Storage>);

impl Passage {
    pub fn of_stretch(model: &Model<'_>, stretch: &Stretch) -> Option<Self> {
        let ops = stretch.start..stretch.end;
        let touched = Touched::by(model, ops.clone());
        Self::new(model, &touched, ops, stretch.exits.iter().copied())
    }

    pub fn of_rest_of_line(model: &Model<'_>, start: usize) -> Option<Self> {
        let RestOfLine {
            ops,
            exits,
            touched,
        } = rest_of_line(model, start)?;
        let mut passage = Self::new(model, &touched, ops.into_iter(), exits.iter().copied())?;
        passage.ends_in_states = exits.iter().all(|at| model.is_resting_place(*at));
        Some(passage)
    }

    fn new(
        model: &Model<'_>,
        touched: &Touched,
        ops: impl Iterator<Item = usize>,
        exits: impl Iterator<Item = usize>,
    ) -> Option<Self> {
        let rolls = ops.filter(|at| model.code.ops[*at].is_chance());
        let mut stops = vec![];
        for at in rolls.chain(exits) {
            let held = touched.among(model.live_at(at)?);
            let is_own = |moot: &&Moot| held.has(moot.when) && touched.covers(&moot.things);
            let moot = model
                .forgetting
                .moot_at(at)
                .iter()
                .filter(is_own)
                .cloned()
                .collect();
            stops.push(Stop { at, held, moot });
        }
        stops.sort_by_key(|stop| stop.at);
        Some(Self {
            stops,
            ends_in_states: false,
        })
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        let size = |stop: &Stop| STOP_BYTES + size_of::<Reg>() * stop.held.each().count();
        self.stops.iter().map(size).sum()
    }

    /// Adds to `values` all that tells one way through the passage from another, where the machine
    /// stands: the position of the stop, its registers, and then each list's length and cells.
    /// What is moot there is first forgotten.
    #[inline]
    pub fn save(&self, machine: &mut Machine, values: &mut Vec<i64>) {
        let position = self.stops.partition_point(|stop| stop.at < machine.at);
        let Stop { held, moot, .. } = &self.stops[position];
        for moot in moot {
            moot.forget(machine);
        }
        values.push(position as i64);
        values.extend(held.regs.iter().map(|reg| machine.get(*reg)));
        for &list in &held.lists {
            let cells = machine.list(list);
            values.push(cells.len() as i64);
            values.extend(cells);
        }
    }

    /// Puts the machine where it stood when `values` were saved, and tells what it has set.
    #[inline]
    pub fn restore(&self, machine: &mut Machine, values: &[i64]) -> &Live {
        let Stop { at, held, .. } = &self.stops[values[0] as usize];
        machine.at = *at;
        let (regs, mut lists) = values[1..].split_at(held.regs.len());
        for (reg, value) in held.regs.iter().zip(regs) {
            machine.set(*reg, *value);
        }
        for &list in &held.lists {
            let (cells, rest) = lists[1..].split_at(lists[0] as usize);
            cells.clone_into(&mut machine.lists[list as usize]);
            lists = rest;
        }
        held
    }
}

/// By op: whether ways that have forked stop there as states.
///
/// Mostly they run on to the next roll, since more may be forgotten by then. But they stop before a
/// wait. They also stop at the end of a line whose last roll starts a passage, if more rolls may
/// follow, since an outcome that is looked up should need no running at all.
pub(super) fn resting_places(model: &Model<'_>) -> Vec<bool> {
    let ops = &model.code.ops;
    let last_roll = ops.iter().rposition(|op| op.is_chance());
    let last_loop_end = ops.iter().rposition(|op| {
        matches!(
            op,
            Op::Again {
                in_event: false,
                ..
            }
        )
    });
    let end = last_roll.max(last_loop_end).unwrap_or(0);

    let mut is_resting_place = vec![false; ops.len()];
    let mut latest_roll = None;
    for (at, &op) in ops[..end].iter().enumerate() {
        if op.is_chance() {
            latest_roll = Some(at);
        } else if markers::ends_line(op) {
            let ends_a_passage = latest_roll
                .take()
                .is_some_and(|roll| rest_of_line(model, roll).is_some());
            is_resting_place[at] = ends_a_passage || markers::comes_before_a_wait(&model.code, at);
        }
    }
    is_resting_place
}

/// The ops from a roll to the end of its line, or to a choice that branches.
struct RestOfLine {
    ops: BTreeSet<usize>,
    exits: BTreeSet<usize>,
    touched: Touched,
}

/// `None` if it touches too much of the state to be worth keeping.
fn rest_of_line(model: &Model<'_>, start: usize) -> Option<RestOfLine> {
    let mut ops = BTreeSet::new();
    let mut exits = BTreeSet::new();
    let mut waiting = vec![start];
    while let Some(at) = waiting.pop() {
        let op = model.code.ops[at];
        if op.is_marker() || op == Op::Halt || model.chooser(at).is_some() {
            exits.insert(at);
        } else if ops.len() > MOST_OPS || has_other_effects(&model.code, op) {
            return None;
        } else if ops.insert(at) {
            waiting.extend(model.code.successors(at));
        }
    }

    let mut touched = Touched::by(model, ops.iter().copied());
    for moot in exits.iter().flat_map(|at| model.forgetting.moot_at(*at)) {
        if touched.0.contains(&Storage::Register(moot.when)) {
            touched.0.extend(moot.things.each());
        }
    }
    let rolls = ops.iter().filter(|at| model.code.ops[**at].is_chance());
    let is_worth_keeping =
        rolls.count() <= MOST_ROLLS && touched.is_a_small_part(model, &model.shape(start).live);
    is_worth_keeping.then_some(RestOfLine {
        ops,
        exits,
        touched,
    })
}

/// Whether the op does something that no register or list would show.
fn has_other_effects(code: &Code, op: Op) -> bool {
    match op {
        Op::Trace { trace } => !matches!(code.traces[trace as usize].says, Says::Due { .. }),
        Op::Seat { .. } | Op::Seats { .. } | Op::NextEnrolled { .. } | Op::Roster { .. } => true,
        _ => false,
    }
}

/// A guess at how much some things vary from state to state, where a register's is 1.
fn variety(live: &Live) -> usize {
    const OF_A_LIST: usize = 8;
    live.regs.len() + OF_A_LIST * live.lists.len()
}

impl Touched {
    fn by(model: &Model<'_>, ops: impl Iterator<Item = usize>) -> Self {
        let code = &model.code;
        let mut touched = Self::default();
        for at in ops {
            code.inputs_of(code.ops[at], |storage| _ = touched.0.insert(storage));
            code.outputs_of(code.ops[at], |storage| _ = touched.0.insert(storage));
        }
        touched
    }

    fn covers(&self, things: &Live) -> bool {
        things.each().all(|storage| self.0.contains(&storage))
    }

    fn among(&self, live: &Live) -> Live {
        live.filter(|storage| self.0.contains(&storage))
    }

    fn is_a_small_part(&self, model: &Model<'_>, state: &Live) -> bool {
        let read = self.among(state);
        // Until play ends, the outputs hold the same in every state.
        let is_output = |storage| matches!(storage, Storage::Register(reg) if model.code.outputs.contains(&reg));
        let untouched =
            variety(&state.filter(|storage| !read.holds(storage) && !is_output(storage)));
        let sheets_read = model.code.sheets.iter().filter(|sheet| {
            let slots = sheet.slots..sheet.slots + model.program.slots as Reg;
            read.regs.iter().any(|reg| slots.contains(reg))
        });
        untouched > 0
            && variety(&read) <= MOST_READ_FOR_ONE_UNTOUCHED * untouched
            && sheets_read.count() <= MOST_SHEETS
    }
}
