//! Says what made a problem too large to solve: the tracks and lists in which its states differ.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    hash::BuildHasher,
};

use harm_dsl::ir::{Draft, Span};
use harm_engine::machine::{Machine, Op};
use rustc_hash::FxBuildHasher;

use crate::{
    budget::Spent,
    explore::{Graph, Model},
    options::Solving,
    unsolved::Unsolved,
    weight::Weight,
};

/// At most this many of the states are looked at, and no more than fill about this many bytes.
const SAMPLE_STATES: usize = 20_000;
const SAMPLE_BYTES: usize = 1_000_000;
/// The message names no more than this many of the things that vary.
const MOST_NAMED: usize = 6;

/// `graph` is what had been explored when the budget ran out.
pub(super) fn too_large<W: Weight>(
    model: &Model<'_>,
    graph: &Graph<W>,
    options: &Solving,
    spent: Spent,
) -> Unsolved {
    let (limit, flag) = match spent {
        Spent::Memory => (
            format!("memory limit of {} MB", options.megabytes),
            "--memory",
        ),
        Spent::Work => (format!("work limit of {}", options.billions()), "--work"),
        Spent::Cancelled => return Unsolved::cancelled(),
    };
    let manner = if W::IS_EXACT {
        "in fractions"
    } else {
        "exactly"
    };
    let remedies = if W::IS_EXACT {
        "solve it without `--fractions`, estimate it with `harm sim`"
    } else {
        "estimate it with `harm sim`, measure less"
    };
    let message = format!(
        "this is too large to solve {manner} within the {limit}: {}",
        cause(model, graph),
    );
    let error = Draft::new(line_to_blame(model), message)
        .help(format!("{remedies}, or raise the limit with `{flag}`"))
        .into_error(&model.script.sources);
    Unsolved::TooLarge(error)
}

fn cause<W: Weight>(model: &Model<'_>, graph: &Graph<W>) -> String {
    let varied = ValuesSeen::in_a_sample(model, graph).most_varied_first();
    if varied.is_empty() {
        return "a roll or a loop in it has too many results".into();
    }

    let named: Vec<String> = varied
        .iter()
        .take(MOST_NAMED)
        .map(|Varied { name, values }| format!("{name} ({values} values)"))
        .collect();
    let states = graph.len();
    let mut cause = format!("its {states} states so far differ in {}", named.join(", "));
    if varied.len() > MOST_NAMED {
        cause += &format!(" and {} more", varied.len() - MOST_NAMED);
    }
    cause
}

/// The last loop, or else the first line that rolls, or else the last line.
fn line_to_blame(model: &Model<'_>) -> Span {
    let code = &model.code;
    if let Some(last_loop) = code.last_loop {
        return last_loop.span;
    }
    if let Some(first_roll) = code.ops.iter().position(|op| matches!(op, Op::Roll { .. }))
        && let Some(line) = code.sites[first_roll].line
    {
        return line;
    }
    let last_line = model.script.statements.last();
    last_line.map(|last| last.span).unwrap_or_default()
}

/// For each thing that a state holds, by its name, a hash of each value that it was seen to have.
#[derive(Default)]
struct ValuesSeen(BTreeMap<String, BTreeSet<u64>>);

/// Something that was seen with more than one value.
struct Varied {
    name: String,
    values: usize,
}

impl ValuesSeen {
    /// Looks at evenly spaced states.
    fn in_a_sample<W: Weight>(model: &Model<'_>, graph: &Graph<W>) -> Self {
        let step_for_count = graph.len().div_ceil(SAMPLE_STATES);
        let step_for_bytes = graph.states.size() / SAMPLE_BYTES;
        let step = step_for_count.max(step_for_bytes).max(1);

        let mut seen = Self::default();
        let mut machine = Machine::new(&model.code);
        for node in graph.nodes().step_by(step) {
            if !graph.place(node).is_fault {
                model.unpack(graph.states.get(node), &mut machine);
                seen.note_state(model, &machine);
            }
        }
        seen
    }

    fn note_state(&mut self, model: &Model<'_>, machine: &Machine) {
        for feature in model.features(machine) {
            self.note(feature.name, &[feature.value]);
        }

        let live_lists = &model.shape(machine.at).live.lists;
        for sheet in model.code.sheets.iter().chain(&model.code.table) {
            for (list, id) in model.program.lists.iter().zip(sheet.lists..) {
                if live_lists.contains(&id) {
                    self.note(list.name.clone(), &machine.lists[id as usize]);
                }
            }
        }
    }

    fn note(&mut self, name: String, value: &[i64]) {
        let hash = FxBuildHasher.hash_one(value);
        self.0.entry(name).or_default().insert(hash);
    }

    fn most_varied_first(self) -> Vec<Varied> {
        let mut varied = vec![];
        for (name, hashes) in self.0 {
            let values = hashes.len();
            if values > 1 {
                varied.push(Varied { name, values });
            }
        }
        varied.sort_by_key(|varied| Reverse(varied.values));
        varied
    }
}
