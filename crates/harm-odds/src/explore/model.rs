//! A scenario's code, with what is known of it before any state is explored.

use std::sync::Mutex;

use harm_dsl::{
    Owner, Scenario,
    ir::{BinOp, KEY, PRESENT, Program, ROUNDS, Script},
};
use harm_engine::machine::{Code, ListId, Live, Op, Reg, Shortcut, Shortcuts, Speller, liveness};
use rustc_hash::FxHashMap;

use super::{States, compile::too_much_code, symmetry};
use crate::{Unsolved, weight::Budget};

/// What a state holds at one op.
#[derive(Default)]
pub(crate) struct Shape {
    pub live: Live,
    /// Runs of `live.regs` whose order does not matter.
    pub alike: Vec<std::ops::Range<usize>>,
    /// Places in `live.regs` where every value from this one up behaves the same.
    pub caps: Vec<(usize, i64)>,
    /// If a roll here starts a stretch of code that reads no state: each way out of that, and what it sets for there.
    pub stretch: Vec<(usize, Vec<Reg>)>,
}

/// Those of `shortcuts` under which each state and each draw is one that a single playing meets.
pub(crate) fn literal(shortcuts: Shortcuts) -> Shortcuts {
    shortcuts
        .without(Shortcut::AlikeMembers)
        .without(Shortcut::Stretches)
}

pub(crate) struct Model<'a> {
    pub program: &'a Program,
    pub script: &'a Script,
    pub code: Code,
    pub shortcuts: Shortcuts,
    /// Whose choices branch. The others take their first option.
    pub choosers: Vec<Owner>,
    /// Where exploding dice are cut off.
    pub negligible: f64,
    /// For each list, the columns that nothing reads, such as a note of where a wound is.
    pub unread: Vec<Vec<usize>>,
    /// Each long list that any state holds, packed.
    pub(super) long_lists: Mutex<States>,
    shape_at: Vec<u32>,
    shapes: Vec<Shape>,
}

pub(super) fn is_chance(op: Op) -> bool {
    matches!(op, Op::Roll { .. } | Op::Die { .. } | Op::Uniform { .. })
}

impl<'a> Model<'a> {
    /// The memory that it holds is taken out of `budget`.
    pub fn new(
        scenario: &'a Scenario,
        code: Code,
        choosers: Vec<Owner>,
        shortcuts: Shortcuts,
        budget: &mut Budget,
    ) -> Result<Self, Unsolved> {
        let (program, script) = (scenario.ruleset().program(), scenario.script());
        let unread = match shortcuts.takes(Shortcut::UnreadColumns) {
            true => unread_columns(program, &code),
            false => vec![vec![]; code.widths.len()],
        };
        let mut model = Self {
            program,
            script,
            code,
            shortcuts,
            choosers,
            negligible: super::outcomes::NEGLIGIBLE,
            unread,
            long_lists: Mutex::default(),
            shape_at: vec![],
            shapes: vec![],
        };
        let (ops, mut holds_states) = (&model.code.ops, vec![false; model.code.ops.len()]);
        holds_states[0] = true;
        for (at, &op) in ops.iter().enumerate() {
            holds_states[at] |= is_chance(op)
                || matches!(op, Op::Merge { forced: true } | Op::Round { .. } | Op::Halt);
            match op {
                Op::Round { target, .. } => holds_states[target as usize] = true,
                Op::Ask { .. } if model.chooser(at).is_some() => {
                    holds_states[at..=at + 1].fill(true)
                }
                _ => {}
            }
        }
        let most_live = if shortcuts.takes(Shortcut::Forgetting) {
            model.code.most_live()
        } else {
            model.code.image.len()
        };
        // What is live where there are states, and where their stretches end.
        let held = holds_states
            .iter()
            .filter(|holds| **holds)
            .count()
            .saturating_mul(200 + most_live * 16);
        let held = held.saturating_add(model.code.bytes());
        let needed = held.saturating_add(model.code.liveness_bytes());
        let spare = budget
            .less(needed)
            .map_err(|_| too_much_code(scenario, needed))?;
        budget.bytes -= held;
        let mut live = liveness(&model.code, |at| holds_states[at]);
        if !shortcuts.takes(Shortcut::Forgetting) {
            let everything = everything(&model.code);
            for own in live.values_mut() {
                own.clone_from(&everything);
            }
        }
        // Best play is described by the members' own names, so they must not be shuffled.
        let has_choices = (0..ops.len()).any(|at| model.chooser(at).is_some());
        let has_room = spare
            .holds(
                ops.len()
                    .saturating_mul(most_live * symmetry::BYTES_FOR_EACH),
            )
            .is_ok();
        let mut alike = if shortcuts.takes(Shortcut::AlikeMembers) && !has_choices && has_room {
            symmetry::find(&model.code, &live)
        } else {
            FxHashMap::default()
        };
        let cap = rounds_cap(&model.code).filter(|_| shortcuts.takes(Shortcut::RoundsCap));
        let mut stretches: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for at in
            (0..ops.len()).filter(|at| shortcuts.takes(Shortcut::Stretches) && is_chance(ops[*at]))
        {
            stretches.insert(at, stretch(&model.code, at, &live[&at]));
        }
        let ends: rustc_hash::FxHashSet<usize> = stretches.values().flatten().copied().collect();
        let after = liveness(&model.code, |at| ends.contains(&at));
        let (mut shape_at, mut shapes) = (vec![0; ops.len()], vec![]);
        for at in (0..ops.len()).filter(|at| holds_states[*at]) {
            let live = live.remove(&at).unwrap_or_default();
            let place = |reg: Reg| live.regs.binary_search(&reg).ok();
            let exits = stretches.get(&at).map_or(&[][..], Vec::as_slice);
            let sets = |exit: usize| {
                after[&exit]
                    .regs
                    .iter()
                    .copied()
                    .filter(|reg| ops[at..exits[0]].iter().any(|op| op.sets() == Some(*reg)))
                    .collect()
            };
            shape_at[at] = shapes.len() as u32;
            shapes.push(Shape {
                alike: alike.remove(&at).unwrap_or_default(),
                caps: cap
                    .iter()
                    .filter_map(|(reg, cap)| Some((place(*reg)?, *cap)))
                    .collect(),
                stretch: exits.iter().map(|exit| (*exit, sets(*exit))).collect(),
                live,
            });
        }
        (model.shape_at, model.shapes) = (shape_at, shapes);
        Ok(model)
    }

    #[inline]
    pub fn shape(&self, at: usize) -> &Shape {
        &self.shapes[self.shape_at[at] as usize]
    }

    /// Who makes the choice at this op, if it is one that branches.
    pub fn chooser(&self, at: usize) -> Option<Owner> {
        let Op::Ask { ask, .. } = self.code.ops[at] else {
            return None;
        };
        self.program.questions[self.code.asks[ask as usize].question]
            .owner
            .filter(|owner| self.choosers.contains(owner))
    }

    pub fn spelling<T>(&self, spell: impl FnOnce(Speller<'_>) -> T) -> T {
        spell(Speller {
            program: self.program,
            sources: &self.script.sources,
            spell: &|key| self.script.texts.get(&key).cloned(),
        })
    }

    pub fn character_name(&self, who: usize) -> &str {
        let names = self
            .script
            .statements
            .iter()
            .filter_map(|statement| match &statement.adds {
                Some(harm_dsl::ir::Addition::Character(name)) => Some(name.as_str()),
                _ => None,
            });
        names.into_iter().nth(who).unwrap_or_default()
    }
}

pub(super) fn rounds(code: &Code) -> Option<Reg> {
    code.globals
        .iter()
        .find(|(global, _)| *global == ROUNDS)
        .map(|(_, reg)| *reg)
}

/// Every list, and every register that is not a constant.
fn everything(code: &Code) -> Live {
    Live {
        regs: (0..code.image.len() as Reg)
            .filter(|reg| !code.is_constant[*reg as usize])
            .collect(),
        lists: (0..code.widths.len() as ListId).collect(),
    }
}

fn unread_columns(program: &Program, code: &Code) -> Vec<Vec<usize>> {
    let mut unread = vec![vec![]; code.widths.len()];
    for list in code
        .sheets
        .iter()
        .flat_map(|sheet| (sheet.lists as usize..).take(program.lists.len()))
    {
        unread[list] = (0..code.widths[list])
            .filter(|column| *column != PRESENT)
            .collect();
    }
    for op in &code.ops {
        match *op {
            Op::Get { list, column, .. } => {
                unread[list as usize].retain(|own| *own != usize::from(column))
            }
            Op::Find { list, .. } => unread[list as usize].retain(|own| *own != KEY),
            _ => {}
        }
    }
    unread
}

/// If `rounds` is only counted up and compared with constants, all its values past the largest of
/// them are as one. That makes `measure rounds <= 5` finite.
fn rounds_cap(code: &Code) -> Option<(Reg, i64)> {
    let (reg, mut cap) = (rounds(code)?, 0);
    let constant =
        |other: Reg| code.is_constant[other as usize].then(|| code.image[other as usize]);
    for &op in &code.ops {
        let mut reads = false;
        code.reads(op, |read| reads |= read == reg);
        let (a, b) = match op {
            _ if !reads => continue,
            Op::Add { to, b, .. } if to == reg && constant(b) == Some(1) => continue,
            Op::JumpEq { a, b, .. }
            | Op::JumpNe { a, b, .. }
            | Op::JumpLt { a, b, .. }
            | Op::JumpLe { a, b, .. } => (a, b),
            Op::Math { op, a, b, .. } if BinOp::compares(op) => (a, b),
            _ => return None,
        };
        cap = constant(if a == reg { b } else { a })?
            .saturating_add(1)
            .max(cap);
    }
    Some((reg, cap))
}

/// The ways out, in order, of the longest run of ops from the roll at `start` that touches nothing in
/// `live`. Its outcomes are the same in every state, so they are worked out once.
fn stretch(code: &Code, start: usize, live: &Live) -> Vec<usize> {
    const LONGEST: usize = 200;
    let is_free = |op: &&Op| {
        let mut touches = op.sets().is_some_and(|reg| live.regs.contains(&reg));
        code.reads(**op, |reg| touches |= live.regs.contains(&reg));
        let is_plain = op.sets().is_some() && !matches!(op, Op::Ask { .. } | Op::Given { .. })
            || op.jumps_to().is_some() && !matches!(op, Op::Again { .. } | Op::Round { .. });
        is_plain && !touches && code.lists_read(op).is_empty() && code.list_written(**op).is_none()
    };
    let end = start
        + code.ops[start..]
            .iter()
            .take(LONGEST)
            .take_while(is_free)
            .count();
    let targets = code.ops[start..end].iter().filter_map(|op| op.jumps_to());
    let exits: std::collections::BTreeSet<usize> = targets
        .chain([end])
        .filter(|exit| *exit >= end && end > start + 1)
        .collect();
    exits.into_iter().collect()
}
