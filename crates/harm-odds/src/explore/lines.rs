//! A scenario's code, cut at its markers into lines, and which lines depend on which.
//!
//! A line depends on each line that may set a register which it reads, wherever that stands, and on
//! each line with a jump that can skip it or repeat it.

use std::ops::Range;

use harm_engine::machine::{Code, Live, Liveness, Op, Storage};
use rustc_hash::{FxHashMap, FxHashSet};

/// Past this many dependences of one line on another's jumps, the code is taken to be all one.
const MOST_CONTROLS: usize = 1_000_000;

/// The memory for a line, and for each thing that is live at its borders.
const LINE_BYTES: usize = 500;
const LIVE_BYTES: usize = 16;

/// What can depend on others: a line by its position, or past those a register or a list that is
/// handed from line to line.
pub(super) type Item = usize;

pub(super) struct Lines {
    /// By line. The closing `Halt` is in none of them.
    pub ops: Vec<Range<usize>>,
    /// By item: those whose values it takes.
    pub sources: Vec<Vec<Item>>,
    /// By item: the lines that say whether it is run, and how often.
    pub controls: Vec<Vec<Item>>,
    carriers: FxHashMap<Storage, Item>,
}

impl Lines {
    /// The most memory that finding them takes, with the code itself.
    pub fn bytes(code: &Code) -> usize {
        let markers = code.ops.iter().filter(|op| op.is_marker()).count();
        let most_live = Liveness::of(code).most_live();
        code.bytes() + Liveness::bytes(code) + markers * (LINE_BYTES + most_live * LIVE_BYTES)
    }
    pub fn of(code: &Code) -> Option<Self> {
        let ops = cut_at_markers(code);
        let mut lines = Self {
            sources: vec![vec![]; ops.len()],
            controls: vec![vec![]; ops.len()],
            ops,
            carriers: FxHashMap::default(),
        };

        // By line: the ops at which play can enter it, and those that it can leave for.
        let mut entries: Vec<Vec<usize>> = lines.ops.iter().map(|ops| vec![ops.start]).collect();
        let mut exits: Vec<Vec<usize>> = lines.ops.iter().map(|ops| vec![ops.end]).collect();
        let mut controls = 0;
        for (line, own) in lines.ops.iter().enumerate() {
            let mut reach = line..line + 1;
            for target in code.ops[own.clone()].iter().filter_map(|op| op.jumps_to()) {
                if own.contains(&target) {
                    continue;
                }
                let landing = lines
                    .ops
                    .partition_point(|ops| ops.end <= target)
                    .min(lines.ops.len() - 1);
                // A jump ahead to the very start of a line skips none of it.
                let is_spared = landing > line && lines.ops[landing].start == target;
                reach = reach.start.min(landing)..reach.end.max(landing + usize::from(!is_spared));
                entries[landing].push(target);
                exits[line].push(target);
            }
            controls += reach.len();
            if controls > MOST_CONTROLS {
                return None;
            }
            for controlled in reach.filter(|other| *other != line) {
                lines.controls[controlled].push(line);
            }
        }

        let borders: FxHashSet<usize> = entries.iter().chain(&exits).flatten().copied().collect();
        let live = Liveness::of(code).before(|at| borders.contains(&at));
        for line in 0..lines.ops.len() {
            let live_at = |ops: &[usize]| ops.iter().map(|at| &live[at]).collect::<Vec<&Live>>();
            lines.connect(code, line, &live_at(&entries[line]), &live_at(&exits[line]));
        }
        Some(lines)
    }

    /// Temporaries are used again by line after line, so only what is live at a border counts.
    fn connect(&mut self, code: &Code, line: Item, entering: &[&Live], leaving: &[&Live]) {
        let mut read = FxHashSet::default();
        let mut changed = FxHashSet::default();
        for &op in &code.ops[self.ops[line].clone()] {
            code.inputs_of(op, |storage| _ = read.insert(storage));
            code.outputs_of(op, |storage| _ = changed.insert(storage));
        }
        for storage in read {
            if entering.iter().any(|live| live.holds(storage)) {
                let carrier = self.carrier(storage);
                self.sources[line].push(carrier);
            }
        }
        for storage in changed {
            if leaving.iter().any(|live| live.holds(storage)) {
                let carrier = self.carrier(storage);
                self.sources[carrier].push(line);
            }
        }
    }

    pub fn carrier(&mut self, storage: Storage) -> Item {
        *self.carriers.entry(storage).or_insert_with(|| {
            self.sources.push(vec![]);
            self.controls.push(vec![]);
            self.sources.len() - 1
        })
    }

    /// Each item that this one depends on directly.
    pub fn dependences(&self, item: Item) -> impl Iterator<Item = Item> {
        self.sources[item]
            .iter()
            .chain(&self.controls[item])
            .copied()
    }

    /// The lines that hold an op which `is_wanted` picks.
    pub fn with(&self, code: &Code, is_wanted: impl Fn(Op) -> bool) -> Vec<Item> {
        let has_one = |line: &Item| {
            code.ops[self.ops[*line].clone()]
                .iter()
                .any(|op| is_wanted(*op))
        };
        (0..self.ops.len()).filter(has_one).collect()
    }
}

fn cut_at_markers(code: &Code) -> Vec<Range<usize>> {
    let halt = code.ops.len() - 1;
    let mut lines = vec![];
    let mut start = 0;
    for (at, op) in code.ops[..halt].iter().enumerate() {
        if op.is_marker() || at + 1 == halt {
            lines.push(start..at + 1);
            start = at + 1;
        }
    }
    lines
}
