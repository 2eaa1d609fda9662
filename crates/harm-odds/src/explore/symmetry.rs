//! Finds members of a family that the code cannot tell apart.
//!
//! Each run of such neighbours is kept sorted, which turns a product of states into a choice with
//! repetition. That is safe if shuffling a run, and every index into it, changes no chance. So every
//! op that touches the family or an index must be one of these, and any other rules the family out:
//!
//! - A uniform pick of a member, or the family's sum, highest or lowest. None of them knows the order.
//! - A load or a store through an index, or a copy of an index. The shuffle moves the index with its member.
//! - A look-up by index. A run breaks wherever the table tells two neighbours apart.
//! - A use of one member by its name. That member is a run of its own.
//! - "The member with the highest", which on a tie is the first. Runs are unbroken, so after a shuffle
//!   that is a member of the same run with the same value. The two can trade places unseen only if no
//!   other index is live there, since that index might be one of them.
//!
//! A state is sorted only where no index is live.

use std::{collections::BTreeSet, ops::Range};

use harm_dsl::ir::Scan;
use harm_engine::machine::{Code, Live, Op, Reg, liveness};
use rustc_hash::FxHashMap;

/// Past this many ops, the search would cost more than it is likely to save.
const MOST_OPS: usize = 20_000;
/// The most memory that it takes for each live register at each op.
pub(super) const BYTES_FOR_EACH: usize = 32;

/// For each op in `states`, the runs of its live registers that may be sorted.
pub(super) fn find(
    code: &Code,
    states: &FxHashMap<usize, Live>,
) -> FxHashMap<usize, Vec<Range<usize>>> {
    let mut runs: FxHashMap<usize, Vec<Range<usize>>> = FxHashMap::default();
    let family = |op: &Op| match *op {
        Op::Load { first, len, .. }
        | Op::Store { first, len, .. }
        | Op::Scan { first, len, .. } => Some((first, Reg::from(len))),
        _ => None,
    };
    let families: BTreeSet<(Reg, Reg)> = code.ops.iter().filter_map(family).collect();
    if families.is_empty() || code.ops.len() > MOST_OPS {
        return runs;
    }
    let webs = Webs::of(code, states);
    // Making the characters sets members one by one, so only what comes after it is looked at.
    let merges = |range: Range<usize>| {
        code.ops[range]
            .iter()
            .any(|op| matches!(op, Op::Merge { .. } | Op::Round { .. }))
    };
    let heads = code.ops.iter().enumerate().filter_map(|(at, op)| {
        op.jumps_to()
            .filter(|head| *head <= at && merges(*head..at))
    });
    let Some(start) = heads.min() else {
        return runs;
    };
    for (first, len) in families {
        let Some((indexes, breaks)) = webs.classes(code, start, first..first + len) else {
            continue;
        };
        for (&at, live) in states.iter().filter(|(at, _)| **at >= start) {
            let Ok(place) = live.regs.binary_search(&first) else {
                continue;
            };
            let is_whole = live.regs.get(place + len as usize - 1) == Some(&(first + len - 1));
            if is_whole
                && !webs.live[&at]
                    .iter()
                    .any(|web| indexes.contains(&webs.root(*web)))
            {
                let ends: Vec<usize> = (0..=len as usize).filter(|end| breaks[*end]).collect();
                runs.entry(at).or_default().extend(
                    ends.windows(2)
                        .map(|run| place + run[0]..place + run[1])
                        .filter(|run| run.len() > 1),
                );
            }
        }
    }
    runs
}

/// Joins each setting of a register with the reads that it can reach, through moves too.
#[derive(Default)]
struct Webs {
    parent: Vec<usize>,
    /// The op, and the web that it sets. A value from before the first op has none.
    sets: Vec<(Option<usize>, usize)>,
    /// The op, the register, and its web there.
    reads: Vec<(usize, Reg, usize)>,
    /// The webs that are live where there are states.
    live: FxHashMap<usize, Vec<usize>>,
    /// Each op that picks the member with the highest or lowest, and the webs that are live there.
    tie_breaks: Vec<(usize, Vec<usize>)>,
}

fn breaks_ties(op: Op) -> bool {
    matches!(
        op,
        Op::Scan {
            scan: Scan::WithHighest | Scan::WithLowest,
            ..
        }
    )
}

impl Webs {
    fn of(code: &Code, states: &FxHashMap<usize, Live>) -> Self {
        let targets: BTreeSet<usize> = code.ops.iter().filter_map(|op| op.jumps_to()).collect();
        let live = liveness(code, |at| {
            targets.contains(&at) || breaks_ties(code.ops[at])
        });
        let mut webs = Self::default();
        let mut now: Vec<usize> = (0..code.image.len()).map(|_| webs.set_by(None)).collect();
        let mut at_targets: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (&target, live) in live.iter().filter(|(at, _)| targets.contains(at)) {
            at_targets.insert(target, live.regs.iter().map(|_| webs.blank()).collect());
        }
        let arrive = |webs: &mut Self, now: &[usize], target: usize| {
            live[&target]
                .regs
                .iter()
                .zip(&at_targets[&target])
                .for_each(|(reg, web)| webs.join(now[*reg as usize], *web));
        };
        for (at, &op) in code.ops.iter().enumerate() {
            if let Some(there) = at_targets.get(&at) {
                if at == 0 || code.ops[at - 1].falls_through() {
                    arrive(&mut webs, &now, at);
                }
                live[&at]
                    .regs
                    .iter()
                    .zip(there)
                    .for_each(|(reg, web)| now[*reg as usize] = *web);
            }
            webs.live.extend(
                states
                    .get(&at)
                    .map(|live| (at, live.regs.iter().map(|reg| now[*reg as usize]).collect())),
            );
            if breaks_ties(op) {
                webs.tie_breaks.push((
                    at,
                    live[&at]
                        .regs
                        .iter()
                        .map(|reg| now[*reg as usize])
                        .collect(),
                ));
            }
            code.reads(op, |reg| webs.reads.push((at, reg, now[reg as usize])));
            match (op, op.sets()) {
                (Op::Move { to, from }, _) => now[to as usize] = now[from as usize],
                (Op::Store { first, len, .. }, _) => {
                    (first as usize..).take(len.into()).for_each(|reg| {
                        let web = webs.set_by(Some(at));
                        webs.join(std::mem::replace(&mut now[reg], web), web);
                    })
                }
                (_, Some(to)) => now[to as usize] = webs.set_by(Some(at)),
                _ => {}
            }
            op.jumps_to()
                .into_iter()
                .for_each(|target| arrive(&mut webs, &now, target));
        }
        webs
    }

    fn blank(&mut self) -> usize {
        self.parent.push(self.parent.len());
        self.parent.len() - 1
    }

    fn set_by(&mut self, op: Option<usize>) -> usize {
        let web = self.blank();
        self.sets.push((op, web));
        web
    }

    fn root(&self, mut web: usize) -> usize {
        while self.parent[web] != web {
            web = self.parent[web];
        }
        web
    }

    fn join(&mut self, a: usize, b: usize) {
        let (first, second) = (self.root(a), self.root(b));
        for web in [a, b, first, second] {
            self.parent[web] = first.min(second);
        }
    }

    /// The webs that hold a member's index, and before which members a run breaks. `None` if the
    /// code from `start` on can tell any two members apart.
    fn classes(
        &self,
        code: &Code,
        start: usize,
        family: Range<Reg>,
    ) -> Option<(BTreeSet<usize>, Vec<bool>)> {
        let (len, constant) = (family.len(), |reg: Reg| {
            code.is_constant[reg as usize].then(|| code.image[reg as usize])
        });
        let indexes_it = |op: Op, reg: Reg| match op {
            Op::Load { first, index, .. } => first == family.start && index == reg,
            Op::Store {
                first, index, from, ..
            } => first == family.start && index == reg && from != reg,
            _ => false,
        };
        let picks_from_it = |op: Op| {
            breaks_ties(op) && matches!(op, Op::Scan { first, .. } if first == family.start)
        };
        let (reads, sets) = (
            || self.reads.iter().filter(|(at, ..)| *at >= start),
            || {
                self.sets
                    .iter()
                    .map(|(at, web)| (at.filter(|at| *at >= start), self.root(*web)))
            },
        );
        let mut indexes: BTreeSet<usize> = reads()
            .filter(|(at, reg, _)| indexes_it(code.ops[*at], *reg))
            .map(|(.., web)| self.root(*web))
            .collect();
        indexes.extend(
            sets()
                .filter(|(at, _)| at.is_some_and(|at| picks_from_it(code.ops[at])))
                .map(|(_, web)| web),
        );
        let is_fair = |op: Op| {
            picks_from_it(op)
                || matches!(op, Op::Uniform { count, .. } if constant(count) == Some(len as i64))
        };
        if !sets()
            .filter(|(_, web)| indexes.contains(web))
            .all(|(at, _)| at.is_some_and(|at| is_fair(code.ops[at])))
        {
            return None;
        }
        let mut own_tie_breaks = self
            .tie_breaks
            .iter()
            .filter(|(at, _)| *at >= start && picks_from_it(code.ops[*at]));
        if own_tie_breaks.any(|(_, live)| live.iter().any(|web| indexes.contains(&self.root(*web))))
        {
            return None;
        }
        let mut breaks = vec![false; len + 1];
        (breaks[0], breaks[len]) = (true, true);
        let mut single_out = |reg: Reg| {
            family
                .contains(&reg)
                .then(|| breaks[(reg - family.start) as usize..][..2].fill(true))
        };
        for &op in &code.ops[start..] {
            op.sets().map(&mut single_out);
            match op {
                Op::Load { index, .. } | Op::Store { index, .. } if family.contains(&index) => {
                    return None;
                }
                Op::Store {
                    first, index, from, ..
                } if first == family.start && index == from => return None,
                Op::Load { .. } | Op::Scan { .. } => {}
                _ => code.reads(op, |reg| _ = single_out(reg)),
            }
        }
        for &(at, reg, _) in reads().filter(|(.., web)| indexes.contains(&self.root(*web))) {
            match code.ops[at] {
                Op::Move { to, .. } if !family.contains(&to) => {}
                Op::Lookup { table, .. } if code.tables[table as usize].len() == len => {
                    let (table, compared) = (
                        &code.tables[table as usize],
                        self.only_compared_with(code, at),
                    );
                    let seen = |value: i64| {
                        compared
                            .as_ref()
                            .is_none_or(|compared| compared.contains(&value))
                            .then_some(value)
                    };
                    (1..len).for_each(|member| {
                        breaks[member] |= seen(table[member - 1]) != seen(table[member])
                    });
                }
                Op::Grid { grid, a, b, .. } => {
                    let (grid, is_row) = (&code.grids[usize::from(grid)], a == reg);
                    let other = if is_row { b } else { a };
                    let (rows, columns) = (grid.cells.len() / grid.width, grid.width);
                    let is_index = |(own, reg, web): &(usize, Reg, usize)| {
                        (*own, *reg) == (at, other) && indexes.contains(&self.root(*web))
                    };
                    if (
                        grid.low[usize::from(!is_row)],
                        if is_row { rows } else { columns },
                    ) != (0, len)
                        || reads().any(is_index)
                    {
                        return None;
                    }
                    let (own_step, other_step, others) = if is_row {
                        (columns, 1, columns)
                    } else {
                        (1, columns, rows)
                    };
                    let line = |member: usize| {
                        grid.cells[member * own_step..]
                            .iter()
                            .step_by(other_step)
                            .take(others)
                    };
                    (1..len).for_each(|member| breaks[member] |= line(member - 1).ne(line(member)));
                }
                Op::Stop { .. } => {}
                op if indexes_it(op, reg) => {}
                _ => return None,
            }
        }
        Some((indexes, breaks))
    }

    /// The constants that an op's result is tested against, if nothing else is done with it.
    fn only_compared_with(&self, code: &Code, op: usize) -> Option<Vec<i64>> {
        let web = self.root(self.sets.iter().find(|(at, _)| *at == Some(op))?.1);
        let other = |&(at, reg, _): &(usize, Reg, usize)| match code.ops[at] {
            Op::JumpEq { a, b, .. } | Op::JumpNe { a, b, .. }
                if a == reg && code.is_constant[b as usize] =>
            {
                Some(code.image[b as usize])
            }
            _ => None,
        };
        self.reads
            .iter()
            .filter(|(.., own)| self.root(*own) == web)
            .map(other)
            .collect()
    }
}
