//! Where states stand in the code, and what a state holds at each of those ops.
//!
//! The fewer things that tell states apart, the fewer states there are. So a state holds only what
//! is live, with alike members sorted and `rounds` capped.

use std::ops::Range;

use harm_engine::machine::{Code, ListReg, Live, Liveness, Op, Shortcut, Shortcuts, Stretch};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{markers, rounds, symmetry};
use crate::budget::Budget;

/// The memory of a shape with nothing live.
const SHAPE_BYTES: usize = 200;
/// The memory for each live register of a shape, and for the same where its stretch ends.
const LIVE_BYTES: usize = 16;
const MOST_OPS_IN_A_STRETCH: usize = 200;
const NO_SHAPE: u32 = u32::MAX;

/// What a state holds at one op.
#[derive(Default)]
pub(crate) struct Shape {
    pub live: Live,
    /// Runs of `live.regs` whose order does not matter.
    pub(super) alike: Vec<Range<usize>>,
    pub(super) cap: Option<Cap>,
    /// If a roll here starts a stretch that reads no state but its own dice.
    pub(super) stretch: Option<Stretch>,
}

/// A live register whose values from `most` up all behave the same.
#[derive(Clone, Copy)]
pub(super) struct Cap {
    /// Its position in `live.regs`.
    pub position: usize,
    pub most: i64,
}

/// The shapes would need this many bytes, which is more than the budget.
pub(super) struct NeedsBytes(pub usize);

#[derive(Default)]
pub(super) struct Shapes {
    shapes: Vec<Shape>,
    /// By op: its place in `shapes`, or `NO_SHAPE`.
    numbers: Vec<u32>,
    /// What is live where a stretch ends.
    at_exits: FxHashMap<usize, Live>,
}

impl Shapes {
    /// `choices` are the ops at which a choice branches. The memory that the shapes and the code
    /// hold is taken out of `budget`.
    pub fn of(
        code: &Code,
        choices: &[usize],
        shortcuts: Shortcuts,
        budget: &mut Budget,
    ) -> Result<Self, NeedsBytes> {
        let holds_states = where_states_stand(code, choices);
        let state_ops: Vec<usize> = (0..code.ops.len()).filter(|at| holds_states[*at]).collect();
        let liveness = Liveness::of(code);
        let forgets = shortcuts.takes(Shortcut::Forgetting);
        let most_live = if forgets {
            liveness.most_live()
        } else {
            code.image.len()
        };
        let spare = reserve(code, state_ops.len(), most_live, budget)?;

        let mut live = if forgets {
            liveness.before(|at| holds_states[at])
        } else {
            state_ops.iter().map(|at| (*at, everything(code))).collect()
        };
        // Best play is described by the members' own names, so they must not be shuffled.
        let sorts_members = shortcuts.takes(Shortcut::AlikeMembers)
            && choices.is_empty()
            && spare.holds(symmetry::bytes(code, most_live)).is_ok();
        let mut alike = if sorts_members {
            symmetry::find(code, &liveness, &live)
        } else {
            FxHashMap::default()
        };
        let mut stretches = if shortcuts.takes(Shortcut::Stretches) {
            stretches(code, &live)
        } else {
            FxHashMap::default()
        };
        let exits: FxHashSet<usize> = stretches
            .values()
            .flat_map(|stretch| stretch.exits.iter().copied())
            .collect();
        let at_exits = liveness.before(|at| exits.contains(&at));
        let rounds = rounds::register(code).filter(|_| shortcuts.takes(Shortcut::RoundsCap));
        let most_rounds = rounds.and_then(|reg| rounds::cap(code, reg));
        let cap = |live: &Live| {
            let position = live.regs.binary_search(&rounds?).ok()?;
            Some(Cap {
                position,
                most: most_rounds?,
            })
        };

        let mut shapes = vec![];
        let mut numbers = vec![NO_SHAPE; code.ops.len()];
        for at in state_ops {
            let live = live.remove(&at).unwrap_or_default();
            numbers[at] = shapes.len() as u32;
            shapes.push(Shape {
                alike: alike.remove(&at).unwrap_or_default(),
                cap: cap(&live),
                stretch: stretches.remove(&at),
                live,
            });
        }
        Ok(Self {
            shapes,
            numbers,
            at_exits,
        })
    }

    #[inline]
    pub fn at(&self, at: usize) -> &Shape {
        &self.shapes[self.numbers[at] as usize]
    }

    pub fn live_at(&self, at: usize) -> Option<&Live> {
        let shape = self.shapes.get(self.numbers[at] as usize);
        shape.map(|shape| &shape.live).or(self.at_exits.get(&at))
    }
}

/// By op: whether a state may stand there.
fn where_states_stand(code: &Code, choices: &[usize]) -> Vec<bool> {
    let mut holds_states = vec![false; code.ops.len()];
    holds_states[0] = true;
    let mut line_has_rolled = false;
    for (at, &op) in code.ops.iter().enumerate() {
        holds_states[at] |=
            op.is_chance() || markers::always_holds_state(op) || markers::is_review(op);
        line_has_rolled |= op.is_chance();
        if markers::ends_line(op) {
            holds_states[at] |=
                std::mem::take(&mut line_has_rolled) || markers::comes_before_a_wait(code, at);
        }
        if let Op::Pass { target, .. } = op {
            holds_states[target as usize] = true;
        }
    }
    // Each option of a choice leads straight to a state of its own.
    for &at in choices {
        holds_states[at] = true;
        holds_states[at + 1] = true;
    }
    holds_states
}

/// Takes what will be held out of `budget`, and gives what is spare while the shapes are worked
/// out.
fn reserve(
    code: &Code,
    shapes: usize,
    most_live: usize,
    budget: &mut Budget,
) -> Result<Budget, NeedsBytes> {
    let shape_bytes = shapes.saturating_mul(SHAPE_BYTES + most_live * LIVE_BYTES);
    let held = shape_bytes.saturating_add(code.bytes());
    let needed = held.saturating_add(Liveness::bytes(code));
    let spare = budget.less(needed).map_err(|_| NeedsBytes(needed))?;
    budget.bytes -= held;
    Ok(spare)
}

/// Every list, and every register that is not a constant.
fn everything(code: &Code) -> Live {
    Live {
        regs: code.variables().collect(),
        lists: (0..code.widths.len() as ListReg).collect(),
    }
}

/// By op, the stretch of each roll that starts one. `states` is what a state holds, by op.
fn stretches(code: &Code, states: &FxHashMap<usize, Live>) -> FxHashMap<usize, Stretch> {
    let mut found = FxHashMap::default();
    for (&at, state) in states {
        let roll = code.ops[at];
        if !roll.is_chance() {
            continue;
        }
        // How many dice there are, and of what size, may rest on the state. Nothing else may.
        let mut dice = vec![];
        code.inputs_of(roll, |storage| dice.push(storage));
        let apart_from_dice = state.filter(|storage| !dice.contains(&storage));
        if let Some(stretch) =
            Stretch::find(code, at, &apart_from_dice, MOST_OPS_IN_A_STRETCH, |_| true)
        {
            found.insert(at, stretch);
        }
    }
    found
}
