//! Says what made a problem too large to solve.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::ir::{Draft, Storage, Timer};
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
        model
            .features(machine.at)
            .into_iter()
            .for_each(|feature| _ = note(feature.name, vec![machine.memory[feature.reg as usize]]));
        let live = &model.shape(machine.at).live;
        for sheet in &code.sheets {
            let lists = model.program.lists.iter().enumerate().map(|(at, list)| (list.name.clone(), Storage::List(at)));
            let timers = model.program.windows.iter().filter_map(|window| match window.timer {
                Timer::Slots { first, .. } => Some((format!("the timer of {}", window.name), Storage::Slot(first))),
                Timer::Column { .. } => None,
            });
            for (name, storage) in lists.chain(timers) {
                match storage {
                    Storage::List(at) if live.lists.contains(&(sheet.lists + at as u32)) => {
                        _ = note(name, machine.lists[sheet.lists as usize + at].clone())
                    }
                    Storage::Slot(at) if live.regs.contains(&(sheet.slots + at as u32)) => {
                        _ = note(name, vec![machine.memory[sheet.slots as usize + at]])
                    }
                    _ => {}
                }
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
