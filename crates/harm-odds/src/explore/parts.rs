//! Splits a scenario's code into parts that have nothing to do with one another.
//!
//! Six characters who never meet have as many states as the product of each one's. Yet a report
//! gives each measure's odds alone, and those rest only on the lines that the measure depends on.
//! The other lines matter only if they can stop play, which can be asked of them alone too.
//!
//! Every part keeps the lines that no die affects, and those that say how long a marked loop lasts.
//! The rest are grouped by who depends on whom.

use std::ops::Range;

use harm_engine::machine::{Code, Op, Shortcut, Shortcuts, Storage};

use super::{
    lines::{Item, Lines},
    markers,
};
use crate::budget::Budget;

pub(crate) struct Part {
    /// The ops that no other part has.
    own_ops: Vec<Range<usize>>,
    /// The positions of its measures.
    pub measures: Vec<usize>,
}

/// Two or more parts of some code. Each measure is in just one.
pub(crate) struct Parts {
    pub each: Vec<Part>,
    /// By op: whether every part has it.
    is_common: Vec<bool>,
}

impl Parts {
    /// `None` if the code is all one, or is too large to look into.
    pub fn of(code: &Code, shortcuts: Shortcuts, budget: &Budget) -> Option<Self> {
        if !shortcuts.takes(Shortcut::LinesApart) || budget.holds(Lines::bytes(code)).is_err() {
            return None;
        }
        let mut lines = Lines::of(code)?;
        let outputs: Vec<Item> = code
            .outputs
            .iter()
            .map(|reg| lines.carrier(Storage::Register(*reg)))
            .collect();
        let (when_stopped, measures) = outputs.split_last()?;
        let rolling = lines.with(code, Op::is_chance);
        let mut timing = lines.with(code, |op| {
            op.is_marker() && !markers::ends_line(op) && !markers::is_review(op)
        });
        timing.push(*when_stopped);

        let mut groups = Groups::new(&lines, &rolling, &timing);
        // Whatever reads the outcome of a common roll would have to go through all of that again.
        let mut parts = vec![groups.take(groups.readers_of_common_rolls())];
        for &line in &rolling {
            if groups.is_free[line] {
                parts.push(groups.take(vec![line]));
            }
        }
        // What is left rolls nothing, and so goes with the first part that does.
        let leftovers = groups.take((0..lines.sources.len()).collect());
        if !rolling
            .iter()
            .any(|line| parts[0].binary_search(line).is_ok())
            && parts.len() > 1
        {
            let first_that_rolls = parts.remove(1);
            parts[0].extend(first_that_rolls);
        }
        parts[0].extend(leftovers);
        (parts.len() > 1).then(|| Self::new(code, &lines, &parts, measures))
    }

    fn new(code: &Code, lines: &Lines, groups: &[Vec<Item>], measures: &[Item]) -> Self {
        let mut is_common = vec![true; code.ops.len()];
        let mut part_of = vec![0; lines.sources.len()];
        let mut each = vec![];
        for (position, items) in groups.iter().enumerate() {
            let own_ops: Vec<_> = items
                .iter()
                .filter_map(|item| lines.ops.get(*item))
                .cloned()
                .collect();
            for ops in &own_ops {
                is_common[ops.clone()].fill(false);
            }
            for &item in items {
                part_of[item] = position;
            }
            each.push(Part {
                own_ops,
                measures: vec![],
            });
        }
        for (position, &measure) in measures.iter().enumerate() {
            each[part_of[measure]].measures.push(position);
        }
        Self { each, is_common }
    }

    /// The code of one part, whose outputs are its own measures and the last.
    pub fn code_of(&self, part: &Part, whole: &Code) -> Code {
        let mut is_kept = self.is_common.clone();
        for ops in &part.own_ops {
            is_kept[ops.clone()].fill(true);
        }
        let mut code = whole.clone();
        code.retain(&is_kept);
        let measures = part
            .measures
            .iter()
            .map(|position| &whole.outputs[*position]);
        code.outputs = measures.chain(whole.outputs.last()).copied().collect();
        code.kept.regs.clone_from(&code.outputs);
        code.prune();
        code
    }
}

impl Part {
    pub fn ops(&self) -> impl Iterator<Item = usize> {
        self.own_ops.iter().cloned().flatten()
    }
}

/// Items, on their way into groups.
struct Groups<'a> {
    lines: &'a Lines,
    /// By item: those that depend on it.
    dependants: Vec<Vec<Item>>,
    /// By item: whether some die affects it, and yet every part needs it.
    is_common_chance: Vec<bool>,
    /// By item: whether it belongs in a group, and is in none yet.
    is_free: Vec<bool>,
}

impl<'a> Groups<'a> {
    fn new(lines: &'a Lines, rolling: &[Item], timing: &[Item]) -> Self {
        let items = lines.sources.len();
        let mut dependants = vec![vec![]; items];
        for item in 0..items {
            for source in lines.dependences(item) {
                dependants[source].push(item);
            }
        }
        let is_chance = reached(items, rolling, |item| dependants[item].iter().copied());
        let is_timing = reached(items, timing, |item| lines.dependences(item));
        Self {
            lines,
            is_common_chance: (0..items)
                .map(|item| is_chance[item] && is_timing[item])
                .collect(),
            is_free: (0..items)
                .map(|item| is_chance[item] && !is_timing[item])
                .collect(),
            dependants,
        }
    }

    fn readers_of_common_rolls(&self) -> Vec<Item> {
        let reads_one = |item: &Item| {
            self.lines.sources[*item]
                .iter()
                .any(|source| self.is_common_chance[*source])
        };
        (0..self.is_free.len()).filter(reads_one).collect()
    }

    /// Those of `waiting` that are free, and all the free items that they are joined to, in order.
    fn take(&mut self, mut waiting: Vec<Item>) -> Vec<Item> {
        let mut group = vec![];
        while let Some(item) = waiting.pop() {
            if std::mem::take(&mut self.is_free[item]) {
                group.push(item);
                waiting.extend(self.lines.dependences(item));
                waiting.extend(&self.dependants[item]);
            }
        }
        group.sort_unstable();
        group
    }
}

/// By item: whether following `next` from one of `starts` comes to it.
fn reached<I: Iterator<Item = Item>>(
    items: usize,
    starts: &[Item],
    next: impl Fn(Item) -> I,
) -> Vec<bool> {
    let mut is_reached = vec![false; items];
    let mut waiting = starts.to_vec();
    while let Some(item) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[item], true) {
            waiting.extend(next(item));
        }
    }
    is_reached
}
