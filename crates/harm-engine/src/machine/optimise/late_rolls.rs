//! Puts off a roll that may never be read until the moment when it is.
//!
//! `blow attack=1d60` rolls its die at once, though perhaps one blow in ten looks at it. A solver
//! would follow all sixty results through the other nine too. Dice that read no state have the same
//! odds whenever they are rolled, so the roll is replaced by a note that it is *pending*, and each
//! op that reads it first rolls it if it still is. Narrowing then removes most of those tests.
//!
//! That changes the order in which dice are drawn, so it is only for a solver.

use std::{collections::BTreeSet, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};

use super::splice::{Insertion, splice};
use crate::machine::{
    code::Code,
    liveness::{Live, Liveness},
    op::{Op, Reg},
};

const MOST_OPS_IN_A_RECIPE: usize = 16;
/// A recipe is copied to each of its readers.
const MOST_READERS: usize = 32;
/// The search stops after it has looked at this many ops for each that the code has.
const VISITS_FOR_AN_OP: usize = 50;

/// Whether it matters what is known when a choice is made.
#[derive(Clone, Copy, PartialEq)]
pub enum Choices {
    /// Each takes its first option.
    Fixed,
    /// Whoever chooses may go by any die that has been rolled, so none is put off past a choice.
    Free,
}

/// Ops in a row that roll dice and make one number of them, from nothing but constants.
struct Recipe {
    ops: Range<usize>,
    output: Reg,
}

struct Search<'a> {
    code: &'a Code,
    choices: Choices,
    /// By op.
    live: FxHashMap<usize, Live>,
    /// By op: how many ops can be followed by it.
    ways_in: Vec<usize>,
    is_jump_target: Vec<bool>,
    visits_left: usize,
}

/// True if any roll was put off.
pub(super) fn put_off_rolls(code: &mut Code, choices: Choices) -> bool {
    let found = Search::new(code, choices).rolls_to_put_off();
    let mut insertions = vec![];
    for (recipe, readers) in &found {
        let pending = code.add_variable();
        let no = code.find_or_add_constant(0);
        let yes = code.find_or_add_constant(1);
        let rolling = recipe.with_its_own_registers(code);
        let site = code.sites[recipe.ops.start];

        for &reader in readers {
            let mut insertion = Insertion::before(reader);
            let past_it = rolling.len() as u32 + 2;
            insertion.push(
                Op::JumpEq {
                    a: pending,
                    b: no,
                    target: past_it,
                },
                site,
            );
            for (position, op) in rolling.iter().enumerate() {
                insertion.push(
                    *op,
                    code.sites[recipe.ops.start + position.min(recipe.ops.len() - 1)],
                );
            }
            insertion.push(
                Op::Move {
                    to: pending,
                    from: no,
                },
                site,
            );
            insertions.push(insertion);
        }

        // Until it is rolled, its register must not tell states apart.
        let mut note = Insertion::before(recipe.ops.start);
        note.push(
            Op::Move {
                to: pending,
                from: yes,
            },
            site,
        );
        note.push(
            Op::Move {
                to: recipe.output,
                from: no,
            },
            site,
        );
        insertions.push(note);
        for at in recipe.ops.clone() {
            code.ops[at] = Op::nothing(at);
        }
    }
    splice(code, insertions);
    !found.is_empty()
}

impl Recipe {
    /// Its ops and then a move to its output. Where they are copied to, the registers that they
    /// worked in may be in use.
    fn with_its_own_registers(&self, code: &mut Code) -> Vec<Op> {
        let mut renamed: FxHashMap<Reg, Reg> = FxHashMap::default();
        let mut ops = code.ops[self.ops.clone()].to_vec();
        for op in &mut ops {
            for operand in op.operands_mut().into_iter().flatten() {
                *operand = *renamed.get(operand).unwrap_or(operand);
            }
            if let Some(output) = op.output_mut() {
                *output = *renamed
                    .entry(*output)
                    .or_insert_with(|| code.add_variable());
            }
        }
        ops.push(Op::Move {
            to: self.output,
            from: renamed[&self.output],
        });
        ops
    }
}

impl<'a> Search<'a> {
    fn new(code: &'a Code, choices: Choices) -> Self {
        let mut ways_in = vec![0; code.ops.len()];
        for at in 0..code.ops.len() {
            for next in code.successors(at) {
                ways_in[next] += 1;
            }
        }
        Self {
            code,
            choices,
            live: Liveness::of(code).before(|_| true),
            ways_in,
            is_jump_target: code.jump_targets(),
            visits_left: code.ops.len() * VISITS_FOR_AN_OP,
        }
    }

    /// Each with the ops that read it.
    fn rolls_to_put_off(mut self) -> Vec<(Recipe, Vec<usize>)> {
        let mut found = vec![];
        let mut at = 0;
        while at < self.code.ops.len() {
            let Some(recipe) = self.recipe(at) else {
                at += 1;
                continue;
            };
            at = recipe.ops.end;
            if let Some(readers) = self.readers(&recipe) {
                found.push((recipe, readers));
            }
        }
        found
    }

    /// The longest that starts with a roll at `start`.
    fn recipe(&self, start: usize) -> Option<Recipe> {
        if !self.is_plain_roll(self.code.ops[start]) {
            return None;
        }
        let mut longest = None;
        let mut made = BTreeSet::new();
        for (at, &op) in (start..)
            .zip(&self.code.ops[start..])
            .take(MOST_OPS_IN_A_RECIPE)
        {
            // The other operators can fail, and must do so whether or not anything reads them.
            let is_safe = op.is_arithmetic() && !matches!(op, Op::Math { .. });
            let is_foreign = |reg| self.code.constant_in(reg).is_none() && !made.contains(&reg);
            let belongs =
                self.is_plain_roll(op) || (is_safe && !self.code.reads_any(op, is_foreign));
            if !belongs || (at > start && self.is_jump_target[at]) {
                break;
            }
            made.extend(op.sets());
            let mut outputs = made.iter().filter(|reg| self.live[&(at + 1)].has(**reg));
            if let (Some(&output), None) = (outputs.next(), outputs.next()) {
                longest = Some(Recipe {
                    ops: start..at + 1,
                    output,
                });
            }
        }
        longest
    }

    /// Whether the op rolls dice that are known before play, for their total.
    fn is_plain_roll(&self, op: Op) -> bool {
        let Op::Roll { roll, .. } = op else {
            return false;
        };
        self.code.rolls[roll as usize].pool.is_none()
            && !self
                .code
                .reads_any(op, |reg| self.code.constant_in(reg).is_none())
    }

    /// The ops that may read what the recipe makes. `None` if play is sure to come to one, so that
    /// nothing would be gained, or if one of them may instead read a number that was made elsewhere.
    fn readers(&mut self, recipe: &Recipe) -> Option<Vec<usize>> {
        let code = self.code;
        let output = recipe.output;
        let mut readers = vec![];
        // By op, the ways in by which the number comes.
        let mut ways_in: FxHashMap<usize, usize> = FxHashMap::default();
        let mut waiting = vec![recipe.ops.end];
        while let Some(at) = waiting.pop() {
            self.visits_left = self.visits_left.checked_sub(1)?;
            if !self.live[&at].has(output) {
                continue;
            }
            let ways = ways_in.entry(at).or_default();
            *ways += 1;
            if *ways > 1 {
                continue;
            }
            let op = code.ops[at];
            if op.family().is_some_and(|family| family.contains(&output)) {
                return None;
            }
            let may_see = self.choices == Choices::Free && matches!(op, Op::Ask { .. });
            if may_see || code.reads_any(op, |reg| reg == output) {
                readers.push(at);
            }
            if op.sets() != Some(output) {
                waiting.extend(code.successors(at));
            }
        }

        let is_only_source = ways_in.iter().all(|(at, ways)| *ways == self.ways_in[*at]);
        let is_worth_it = readers.len() <= MOST_READERS && self.may_go_unread(recipe, &readers);
        (is_only_source && is_worth_it).then_some(readers)
    }

    fn may_go_unread(&self, recipe: &Recipe, readers: &[usize]) -> bool {
        let mut seen: FxHashSet<usize> = readers.iter().copied().collect();
        let mut waiting = vec![recipe.ops.end];
        while let Some(at) = waiting.pop() {
            if !seen.insert(at) || matches!(self.code.ops[at], Op::Stop { .. }) {
                continue;
            }
            if !self.live[&at].has(recipe.output) {
                return true;
            }
            waiting.extend(self.code.successors(at));
        }
        false
    }
}
