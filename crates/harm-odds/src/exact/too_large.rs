//! Says which limit a problem met, and what made it so large: the things in which its states differ,
//! and the dice that it had to follow result by result.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    hash::BuildHasher,
};

use harm_dsl::{
    Scenario,
    ir::{Draft, Script, Span},
};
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
/// The message names no more than this many of the things that vary, and this many rolls.
const MOST_NAMED: usize = 6;
const MOST_ROLLS_NAMED: usize = 3;
/// A roll is named only if it had at least one in this many of the ways of the busiest.
const SHARES_OF_WAYS: u64 = 10;
/// A loop's count is named from this size up.
const MANY_ROUNDS: i64 = 1_000;

/// What is too large, and what else could be tried.
struct Refusal<'a> {
    manner: &'a str,
    cause: String,
    remedies: &'a str,
    line: Span,
}

/// `graph` is what had been explored when the budget ran out.
pub(super) fn too_large<W: Weight>(
    model: &Model<'_>,
    graph: &Graph<W>,
    options: &Solving,
    spent: Spent,
) -> Unsolved {
    let mut refusal = Refusal::new(cause(model, graph), line_to_blame(model, graph));
    if W::IS_EXACT {
        refusal.manner = "in fractions";
        refusal.remedies = "solve it without `--fractions`, estimate it with `harm sim`";
    }
    refusal.into_unsolved(model.script, options, spent)
}

/// For when the work runs out between one piece of a scenario and the next.
pub(super) fn too_many_pieces(scenario: &Scenario, options: &Solving, spent: Spent) -> Unsolved {
    let script = scenario.script();
    let cause = "it has too many characters, lines and measures to go through".into();
    Refusal::new(cause, last_line(script)).into_unsolved(script, options, spent)
}

impl Refusal<'_> {
    fn new(cause: String, line: Span) -> Self {
        Self {
            manner: "exactly",
            cause,
            remedies: "estimate it with `harm sim`, measure less",
            line,
        }
    }

    fn into_unsolved(self, script: &Script, options: &Solving, spent: Spent) -> Unsolved {
        let Self {
            manner,
            cause,
            remedies,
            line,
        } = self;
        let (limit, flag) = match spent {
            Spent::Memory => (
                format!("memory limit of {} MB", options.megabytes),
                "--memory",
            ),
            Spent::Work => (
                format!("work limit of {} billion steps", options.billions()),
                "--work",
            ),
            Spent::Cancelled => return Unsolved::cancelled(),
        };
        let message = format!("this is too large to solve {manner} within the {limit}: {cause}");
        let error = Draft::new(line, message)
            .help(format!("{remedies}, or raise the limit with `{flag}`"))
            .into_error(&script.sources);
        Unsolved::TooLarge(error)
    }
}

fn cause<W: Weight>(model: &Model<'_>, graph: &Graph<W>) -> String {
    if let Some(roll) = graph.forks.too_wide {
        return format!("{} has too many results", model.roll_in_words(roll));
    }
    let causes = [
        states_in_words(model, graph),
        rolls_in_words(model, graph),
        rounds_in_words(graph),
    ];
    let causes: Vec<String> = causes.into_iter().flatten().collect();
    if causes.is_empty() {
        return "a loop in it goes on too long".into();
    }
    causes.join("; ")
}

fn rounds_in_words<W: Weight>(graph: &Graph<W>) -> Option<String> {
    let counts = graph.stages.iter().filter_map(|stage| stage.passes?.count);
    let most = counts.max().filter(|count| *count >= MANY_ROUNDS)?;
    Some(format!("it has {most} rounds to follow one by one"))
}

fn states_in_words<W: Weight>(model: &Model<'_>, graph: &Graph<W>) -> Option<String> {
    let varied = ValuesSeen::in_a_sample(model, graph).most_varied_first();
    if varied.is_empty() {
        return None;
    }
    let named: Vec<String> = varied
        .iter()
        .take(MOST_NAMED)
        .map(|Varied { name, values }| format!("{name} ({values} values)"))
        .collect();
    let mut words = format!(
        "its {} states so far differ in {}",
        graph.len(),
        named.join(", ")
    );
    if varied.len() > MOST_NAMED {
        words += &format!(" and {} more", varied.len() - MOST_NAMED);
    }
    Some(words)
}

fn rolls_in_words<W: Weight>(model: &Model<'_>, graph: &Graph<W>) -> Option<String> {
    let busiest_first = graph.forks.busiest_first();
    let (_, busiest) = busiest_first.first()?;
    let mut dice_named = vec![];
    let mut named = vec![];
    for (at, fork) in &busiest_first {
        let dice = model.dice_in_words(*at);
        if fork.ways >= busiest.ways / SHARES_OF_WAYS
            && named.len() < MOST_ROLLS_NAMED
            && !dice_named.contains(&dice)
        {
            named.push(format!("{dice} ({} results)", fork.most_results));
            dice_named.push(dice);
        }
    }
    let subject = if named.len() == 1 {
        "roll is"
    } else {
        "rolls are"
    };
    Some(format!("its widest {subject} {}", named.join(", ")))
}

/// The line of a roll with too many results, or else the last loop, or else the first line that
/// rolls, or else the last line.
fn line_to_blame<W: Weight>(model: &Model<'_>, graph: &Graph<W>) -> Span {
    let code = &model.code;
    let line_of = |at: usize| code.sites[at].line;
    let first_roll = code.ops.iter().position(|op| matches!(op, Op::Roll { .. }));
    (graph.forks.too_wide.and_then(line_of))
        .or(code.last_loop.map(|last| last.span))
        .or(first_roll.and_then(line_of))
        .unwrap_or(last_line(model.script))
}

fn last_line(script: &Script) -> Span {
    script
        .statements
        .last()
        .map(|last| last.span)
        .unwrap_or_default()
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
        let mut off_the_sheets = BTreeMap::new();
        for node in graph.nodes().step_by(step) {
            if graph.place(node).is_fault {
                continue;
            }
            model.unpack(graph.states.get(node), &mut machine);
            seen.note_sheets(model, &machine);
            let at = machine.at;
            for (reg, name) in off_the_sheets
                .entry(at)
                .or_insert_with(|| model.held_off_the_sheets(at))
            {
                seen.note(name.clone(), &[machine.get(*reg)]);
            }
        }
        seen
    }

    fn note_sheets(&mut self, model: &Model<'_>, machine: &Machine) {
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
