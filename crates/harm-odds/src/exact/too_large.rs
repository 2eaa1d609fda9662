//! Says what made a problem too large to solve.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::ir::Draft;
use harm_engine::machine::{Machine, Op};

use crate::{
    Solving, Unsolved,
    explore::{Graph, Model},
    weight::Weight,
};

/// How many of the states are looked at.
const SAMPLE: usize = 20_000;

pub(super) fn too_large<W: Weight>(model: &Model<'_>, graph: &Graph<W>, options: &Solving) -> Unsolved {
    let (code, mut machine) = (&model.code, Machine::new(&model.code));
    let mut values: BTreeMap<String, BTreeSet<Vec<i64>>> = BTreeMap::new();
    for node in
        (0..graph.len() as u32).step_by(graph.len().div_ceil(SAMPLE).max(1)).filter(|node| !graph.place(*node).is_fault)
    {
        model.unpack(graph.states.get(node), &mut machine);
        let mut note = |name: String, value: Vec<i64>| values.entry(name).or_default().insert(value);
        model.features(&machine).into_iter().for_each(|feature| _ = note(feature.name, vec![feature.value]));
        for (list, id) in code.sheets.iter().flat_map(|sheet| model.program.lists.iter().zip(sheet.lists..)) {
            if model.shape(machine.at).live.lists.contains(&id) {
                note(list.name.clone(), machine.lists[id as usize].clone());
            }
        }
    }
    let mut varied: Vec<(usize, String)> =
        values.into_iter().map(|(name, values)| (values.len(), name)).filter(|(count, _)| *count > 1).collect();
    varied.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let named: Vec<String> = varied.iter().take(6).map(|(count, name)| format!("{name} ({count} values)")).collect();
    let states = graph.len();
    let cause = match (&named[..], varied.len().saturating_sub(named.len())) {
        ([], _) => "a roll or a loop in it has too many results".into(),
        (_, 0) => format!("its {states} states so far differ in {}", named.join(", ")),
        (_, more) => format!("its {states} states so far differ in {} and {more} more", named.join(", ")),
    };
    let (what, help) = match W::IS_EXACT {
        true => (
            "to solve in fractions",
            "solve it without `--fractions`, estimate it with `harm sim`, or raise the limit with `--memory`",
        ),
        false => ("to solve exactly", "estimate it with `harm sim`, measure less, or raise the limit with `--memory`"),
    };
    let first_roll = code.ops.iter().position(|op| matches!(op, Op::Roll { .. })).and_then(|at| code.sites[at].line);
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
    Unsolved::TooLarge(Draft::new(span, message).help(help).into_error(&model.script.sources))
}
