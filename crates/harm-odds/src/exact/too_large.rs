//! Says what made a problem too large to solve.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::BuildHasher,
};

use harm_dsl::ir::Draft;
use harm_engine::machine::{Machine, Op};
use rustc_hash::FxBuildHasher;

use crate::{
    Solving, Unsolved,
    explore::{Graph, Model},
    weight::Weight,
};

/// At most this many of the states are looked at, and no more than fill about this many bytes.
const SAMPLE: usize = 20_000;
const SAMPLE_BYTES: usize = 1_000_000;

pub(super) fn too_large<W: Weight>(
    model: &Model<'_>,
    graph: &Graph<W>,
    options: &Solving,
) -> Unsolved {
    let (code, mut machine) = (&model.code, Machine::new(&model.code));
    let mut values: BTreeMap<String, BTreeSet<u64>> = BTreeMap::new();
    let step = graph
        .len()
        .div_ceil(SAMPLE)
        .max(graph.states.size() / SAMPLE_BYTES)
        .max(1);
    for node in (0..graph.len() as u32)
        .step_by(step)
        .filter(|node| !graph.place(*node).is_fault)
    {
        model.unpack(graph.states.get(node), &mut machine);
        let mut note = |name: String, value: &[i64]| {
            values
                .entry(name)
                .or_default()
                .insert(FxBuildHasher.hash_one(value))
        };
        model
            .features(&machine)
            .into_iter()
            .for_each(|feature| _ = note(feature.name, &[feature.value]));
        for (list, id) in code
            .sheets
            .iter()
            .flat_map(|sheet| model.program.lists.iter().zip(sheet.lists..))
        {
            if model.shape(machine.at).live.lists.contains(&id) {
                note(list.name.clone(), &machine.lists[id as usize]);
            }
        }
    }
    let mut varied: Vec<(usize, String)> = values
        .into_iter()
        .map(|(name, values)| (values.len(), name))
        .filter(|(count, _)| *count > 1)
        .collect();
    varied.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let named: Vec<String> = varied
        .iter()
        .take(6)
        .map(|(count, name)| format!("{name} ({count} values)"))
        .collect();
    let states = graph.len();
    let cause = match (&named[..], varied.len().saturating_sub(named.len())) {
        ([], _) => "a roll or a loop in it has too many results".into(),
        (_, 0) => format!("its {states} states so far differ in {}", named.join(", ")),
        (_, more) => format!(
            "its {states} states so far differ in {} and {more} more",
            named.join(", ")
        ),
    };
    let (what, help) = match W::IS_EXACT {
        true => (
            "to solve in fractions",
            "solve it without `--fractions`, estimate it with `harm sim`, or raise the limit with `--memory`",
        ),
        false => (
            "to solve exactly",
            "estimate it with `harm sim`, measure less, or raise the limit with `--memory`",
        ),
    };
    let first_roll = code
        .ops
        .iter()
        .position(|op| matches!(op, Op::Roll { .. }))
        .and_then(|at| code.sites[at].line);
    let span = code
        .last_loop
        .map(|last| last.span)
        .or(first_roll)
        .or(model.script.statements.last().map(|last| last.span))
        .unwrap_or_default();
    let message = format!(
        "this is too large {what} within the memory limit of {} MB, and the work that goes with it: {cause}",
        options.megabytes
    );
    Unsolved::TooLarge(
        Draft::new(span, message)
            .help(help)
            .into_error(&model.script.sources),
    )
}
