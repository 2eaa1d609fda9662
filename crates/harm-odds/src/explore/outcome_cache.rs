//! The outcomes of each roll and each passage, worked out when they are first needed and then kept.
//!
//! Whether something is kept never changes what it is, so threads may each have a cache of their
//! own, and may empty it, with no effect on any figure.

use std::sync::Arc;

use harm_dsl::ir::RollNumbers;
use harm_engine::machine::{Breakpoints, Machine, Op, Shortcut};
use rustc_hash::FxHashMap;

use super::{
    crossing::Crossing, model::Model, outcomes::Outcomes, passage::Passage, throws::outcomes_of,
};
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// A passage with more ways than this is followed roll by roll. A stretch is crossed only once or a
/// few times, and the rest of a line once for each value of what it reads.
const MOST_WAYS_IN_A_STRETCH: usize = 1_000_000;
const MOST_WAYS_IN_A_LINE: usize = 20_000;
/// Few states agree on a long list, so a line that reads more numbers than this is not looked up.
const MOST_VALUES_READ: usize = 64;
/// Lines' outcomes are forgotten when they take more than one part in this many of the memory.
const SHARES_OF_MEMORY: usize = 16;
/// The memory of an entry in a table of outcomes, besides its key's numbers and the outcomes.
const ENTRY_BYTES: usize = 200;

/// The outcomes of the rest of a line, of a stretch or of a roll: the longest that there is.
pub(super) struct OutcomeCache<'a, W> {
    model: &'a Model<'a>,
    lines: Passages<W>,
    dice: Dice<'a, W>,
}

/// Those of stretches and rolls.
struct Dice<'a, W> {
    stretches: Passages<W>,
    /// Made for the first stretch.
    breakpoints: Option<Breakpoints>,
    rolls: Rolls<'a, W>,
}

struct Rolls<'a, W> {
    model: &'a Model<'a>,
    known: FxHashMap<RollKey, Arc<Outcomes<W>>>,
    /// The op of the roll that is being counted. It stays set if the budget runs out on the way.
    counting: Option<usize>,
    bytes: usize,
}

/// A roll or a pick, with the numbers that it was met with.
#[derive(PartialEq, Eq, Hash)]
struct RollKey {
    at: usize,
    numbers: RollNumbers<i64>,
}

/// The passages of one kind that have been met.
struct Passages<W> {
    /// By op. `None` where no passage starts.
    known: FxHashMap<usize, Option<KnownPassage<W>>>,
    /// What the latest passage saved of the machine at its start.
    start: Vec<i64>,
    bytes: usize,
}

struct KnownPassage<W> {
    passage: Arc<Passage>,
    /// By what it saves of the machine at its start. `None` if it must be followed roll by roll.
    outcomes: FxHashMap<Vec<i64>, Option<Arc<Outcomes<W>>>>,
}

impl<'a, W: Weight> OutcomeCache<'a, W> {
    pub fn new(model: &'a Model<'a>) -> Self {
        let rolls = Rolls {
            model,
            known: FxHashMap::default(),
            counting: None,
            bytes: 0,
        };
        let dice = Dice {
            stretches: Passages::new(),
            breakpoints: None,
            rolls,
        };
        Self {
            model,
            lines: Passages::new(),
            dice,
        }
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.lines.bytes + self.dice.size()
    }

    pub fn too_wide_a_roll(&self) -> Option<usize> {
        self.dice.rolls.counting
    }

    /// Those of the rest of the line, from the roll at which the machine stands, if they are kept.
    #[inline]
    pub fn of_line(
        &mut self,
        machine: &mut Machine,
        budget: &mut Budget,
    ) -> Result<Option<Arc<Outcomes<W>>>, Spent> {
        let Self { model, lines, dice } = self;
        if !model.shortcuts.takes(Shortcut::LineOutcomes) {
            return Ok(None);
        }
        if lines.bytes > budget.bytes / SHARES_OF_MEMORY {
            *lines = Passages::new();
        }
        let bytes = lines.bytes;
        let find = |at| Passage::of_rest_of_line(model, at);
        lines.outcomes(machine, find, |passage, start, machine| {
            let crossing = Crossing {
                model,
                code: &model.code,
                passage,
                most_ways: MOST_WAYS_IN_A_LINE,
            };
            budget.beside(bytes, |left| {
                crossing.outcomes(start, machine, left, |machine, left| {
                    dice.outcomes(machine, left)
                })
            })
        })
    }

    /// Those of the stretch at which the machine stands, or else of the roll alone.
    #[inline]
    pub fn of_dice(
        &mut self,
        machine: &mut Machine,
        budget: &mut Budget,
    ) -> Result<Arc<Outcomes<W>>, Spent> {
        self.dice.outcomes(machine, budget)
    }
}

impl<W: Weight> Dice<'_, W> {
    fn size(&self) -> usize {
        let copy_of_code = match self.breakpoints {
            Some(_) => self.rolls.model.code.bytes(),
            None => 0,
        };
        self.stretches.bytes + self.rolls.bytes + copy_of_code
    }

    #[inline]
    fn outcomes(
        &mut self,
        machine: &mut Machine,
        budget: &mut Budget,
    ) -> Result<Arc<Outcomes<W>>, Spent> {
        let Self {
            stretches,
            breakpoints,
            rolls,
        } = self;
        let model = rolls.model;
        let Some(stretch) = &model.shape(machine.at).stretch else {
            return rolls.outcomes(machine, budget);
        };
        let bytes = stretches.bytes + model.code.bytes();
        let find = |_| Passage::of_stretch(model, stretch);
        let outcomes = stretches.outcomes(machine, find, |passage, start, machine| {
            budget.beside(bytes, |left| {
                let breakpoints = breakpoints.get_or_insert_with(|| Breakpoints::new(&model.code));
                breakpoints.halting_at(&stretch.exits, |code| {
                    let crossing = Crossing {
                        model,
                        code,
                        passage,
                        most_ways: MOST_WAYS_IN_A_STRETCH,
                    };
                    crossing.outcomes(start, machine, left, |machine, left| {
                        rolls.outcomes(machine, left)
                    })
                })
            })
        })?;
        match outcomes {
            Some(outcomes) => Ok(outcomes),
            None => rolls.outcomes(machine, budget),
        }
    }
}

impl<W: Weight> Passages<W> {
    fn new() -> Self {
        Self {
            known: FxHashMap::default(),
            start: vec![],
            bytes: 0,
        }
    }

    /// Those of the passage at which the machine stands. `find` is asked for that passage the first
    /// time that its op is met, and `cross` for its outcomes the first time that they are needed.
    #[inline]
    fn outcomes(
        &mut self,
        machine: &mut Machine,
        find: impl FnOnce(usize) -> Option<Passage>,
        cross: impl FnOnce(&Arc<Passage>, &[i64], &mut Machine) -> Result<Option<Outcomes<W>>, Spent>,
    ) -> Result<Option<Arc<Outcomes<W>>>, Spent> {
        let known = self.known.entry(machine.at).or_insert_with(|| {
            let passage = Arc::new(find(machine.at)?);
            self.bytes += ENTRY_BYTES + passage.size();
            let outcomes = FxHashMap::default();
            Some(KnownPassage { passage, outcomes })
        });
        let Some(KnownPassage { passage, outcomes }) = known else {
            return Ok(None);
        };

        self.start.clear();
        passage.save(machine, &mut self.start);
        if self.start.len() > MOST_VALUES_READ {
            return Ok(None);
        }
        if let Some(known) = outcomes.get(&self.start[..]) {
            return Ok(known.clone());
        }

        let crossed = cross(passage, &self.start, machine)?.map(Arc::new);
        self.bytes += ENTRY_BYTES + size_of_val(&self.start[..]);
        self.bytes += crossed.as_deref().map_or(0, Outcomes::size);
        outcomes.insert(self.start.clone(), crossed.clone());
        Ok(crossed)
    }
}

impl<W: Weight> Rolls<'_, W> {
    #[inline]
    fn outcomes(
        &mut self,
        machine: &Machine,
        budget: &mut Budget,
    ) -> Result<Arc<Outcomes<W>>, Spent> {
        let code = &self.model.code;
        let op = code.ops[machine.at];
        let numbers = match op {
            Op::Roll { roll, .. } => code.rolls[roll as usize]
                .numbers
                .map(|reg| machine.get(reg)),
            Op::Die { sides, .. } => RollNumbers {
                count: sides.into(),
                ..RollNumbers::default()
            },
            Op::Uniform { count, .. } => RollNumbers {
                count: machine.get(count),
                ..RollNumbers::default()
            },
            _ => RollNumbers::default(),
        };
        let key = RollKey {
            at: machine.at,
            numbers,
        };
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }

        self.counting = Some(machine.at);
        let outcomes = budget.beside(self.bytes, |left| match op {
            Op::Roll { roll, .. } => outcomes_of(&machine.throw(code, roll), self.model, left),
            Op::Die { .. } => Outcomes::uniform(1, numbers.count, left),
            _ => Outcomes::uniform(0, numbers.count, left),
        })?;
        self.counting = None;
        self.bytes += outcomes.size();
        let outcomes = Arc::new(outcomes);
        self.known.insert(key, outcomes.clone());
        Ok(outcomes)
    }
}
