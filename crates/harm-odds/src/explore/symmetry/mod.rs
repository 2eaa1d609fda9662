//! Finds members of a family that the code cannot tell apart.
//!
//! Each run of such neighbours is kept sorted, which turns a product of states into a choice with
//! repetition. That is safe if shuffling a run, and every index into it, changes no chance. So
//! every op that touches the family or an index must be one of these, and any other rules the
//! family out:
//!
//! - A uniform pick of a member, or the family's sum, highest or lowest. None of them knows the
//!   order.
//! - A load or a store through an index, or a copy of an index. The shuffle moves the index with
//!   its member.
//! - A look-up by index. A run breaks wherever the table tells two neighbours apart.
//! - A use of one member by its name. That member is a run of its own.
//! - "The member with the highest", which on a tie is the first. Runs are unbroken, so after a
//!   shuffle that is a member of the same run with the same value. The two can trade places unseen
//!   only if no other index is live there, since that index might be one of them.
//!
//! A state is sorted only where no index is live.
//!
//! `webs` finds which registers hold the same value, and `family` checks one family against the
//! list.

mod family;
mod webs;

use std::{collections::BTreeSet, ops::Range};

use harm_engine::machine::{Code, Live, Liveness, Reg};
use rustc_hash::FxHashMap;

use family::Family;
use webs::Webs;

/// Past this many ops, the search would cost more than it is likely to save.
const MOST_OPS: usize = 20_000;
/// The most memory that the search takes for each live register at each op.
const LIVE_BYTES: usize = 32;

/// The most memory that [`find`] takes, if no op has more than `most_live` live registers.
pub(super) fn bytes(code: &Code, most_live: usize) -> usize {
    code.ops.len().saturating_mul(most_live * LIVE_BYTES)
}

/// For each op in `states`, the runs of its live registers that may be sorted.
pub(super) fn find(
    code: &Code,
    liveness: &Liveness<'_>,
    states: &FxHashMap<usize, Live>,
) -> FxHashMap<usize, Vec<Range<usize>>> {
    let mut found: FxHashMap<usize, Vec<Range<usize>>> = FxHashMap::default();
    let families = families(code);
    if families.is_empty() || code.ops.len() > MOST_OPS {
        return found;
    }
    // Making the characters sets members one by one, so only what comes after it is looked at.
    let Some(start) = first_scenario_loop(code) else {
        return found;
    };

    let webs = Webs::of(code, liveness, states);
    for members in families {
        let Some(family) = Family::new(code, &webs, start, members.clone()) else {
            continue;
        };
        let Some(runs) = family.alike_runs() else {
            continue;
        };
        for (&at, live) in states {
            if at >= start
                && let Some(first) = position_of_whole(&members, live)
                && !family.has_index_among(&webs.live_at_states[&at])
            {
                let placed = runs.iter().map(|run| first + run.start..first + run.end);
                found.entry(at).or_default().extend(placed);
            }
        }
    }
    found
}

/// The registers of each family that the code indexes or scans, in order.
fn families(code: &Code) -> Vec<Range<Reg>> {
    let used = code.ops.iter().filter_map(|op| op.family());
    let distinct: BTreeSet<(Reg, Reg)> = used.map(|family| (family.start, family.end)).collect();
    distinct
        .into_iter()
        .map(|(start, end)| start..end)
        .collect()
}

/// The earliest head of a loop that has markers in it, and so is a scenario's and not a rule's.
fn first_scenario_loop(code: &Code) -> Option<usize> {
    let mut heads = vec![];
    for (at, op) in code.ops.iter().enumerate() {
        if let Some(head) = op.jumps_to()
            && head <= at
            && code.ops[head..at].iter().any(|op| op.is_marker())
        {
            heads.push(head);
        }
    }
    heads.into_iter().min()
}

/// Where the family starts among the live registers, if all of it is live.
fn position_of_whole(members: &Range<Reg>, live: &Live) -> Option<usize> {
    let first = live.regs.binary_search(&members.start).ok()?;
    let last = *live.regs.get(first + members.len() - 1)?;
    (last == members.end - 1).then_some(first)
}
