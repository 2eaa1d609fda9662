//! Warns of a `measure` that stands above a line which can change it.
//!
//! Measures are read at the end, wherever they are written. So one walk of the lines notes the last
//! that can write each thing, and each measure's reads are then looked up in that. "Can" goes by what
//! the rules that a line reaches may write, on the sheet of the character that it is played for.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    error::{Draft, Problems},
    ir::{
        Attempt, Measure, Node, Place, Program, ROUNDS, RoutineId, Script, Span, Storage, Summary,
    },
};

/// Something that a line can change and a measure can read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Held {
    /// `rounds`, a result of the latest event, or a `let`.
    Global(usize),
    OnSheet {
        who: usize,
        storage: Storage,
    },
}

pub(super) fn warn(program: &Program, script: &Script, problems: &mut Problems) {
    let Some(first) = script.measures.first().map(|measure| measure.value.span) else {
        return;
    };
    // A line that a changed stat brings in has a source of its own, and is played first.
    let is_later = |line: Span| line.source == first.source && line > first;
    let latest_first = script.statements.iter().rev();

    let mut writers = LastWriters {
        program,
        lines: FxHashMap::default(),
        seen: FxHashSet::default(),
    };
    for statement in latest_first.take_while(|statement| is_later(statement.span)) {
        writers.add(&statement.node, 0, statement.span);
    }
    if writers.lines.is_empty() {
        return;
    }

    for measure in &script.measures {
        let mut read = vec![];
        add_reads(program, &measure.value.node, &mut read);
        let last = read.iter().filter_map(|held| writers.lines.get(held)).max();
        if let Some(&later) = last.filter(|line| **line > measure.value.span) {
            problems.warn(measured_late(measure, later, script));
        }
    }
}

fn measured_late(measure: &Measure, later: Span, script: &Script) -> Draft {
    let span = measure.value.span;
    let message = format!(
        "`{}` is measured at the end of the scenario, and not here",
        measure.name
    );
    let help = format!(
        "to keep the value that it has here, write `let earlier = {}` and `measure earlier`. If \
         the end is meant, move this line there",
        script.sources.text(span)
    );
    Draft::new(span, message)
        .label("a later line can change this")
        .help(help)
        .also(later, "this is the last line that can change it")
}

/// A scenario reads a sheet only inside a [`Node::As`], which says whose it is.
fn add_reads(program: &Program, node: &Node, found: &mut Vec<Held>) {
    match *node {
        Node::Read(Place::Global(global)) => found.push(Held::Global(global)),
        Node::As(who, ref inner) => {
            let reads = Summary::of(inner, program).reads.into_iter();
            found.extend(reads.map(|storage| Held::OnSheet { who, storage }));
        }
        _ => {}
    }
    node.children(&mut |child| add_reads(program, child, found));
}

/// Finds the last line that can change each thing. It is given the lines from the last to the
/// first.
struct LastWriters<'a> {
    program: &'a Program,
    lines: FxHashMap<Held, Span>,
    /// The routines that a later line has run, each with the character that it was run for.
    seen: FxHashSet<(RoutineId, usize)>,
}

impl LastWriters<'_> {
    fn add(&mut self, node: &Node, mut who: usize, line: Span) {
        let program = self.program;
        match node {
            Node::As(named, _) => who = *named,
            Node::Write(Place::Global(global), _) => self.note(Held::Global(*global), line),
            Node::Call(routine, _) => self.add_routine(*routine, who, line),
            Node::Event(call) if call.attempt != Attempt::Refused => {
                self.add_routine(program.events[call.event].routine, who, line);
                for result in program.results.keys() {
                    self.note(Held::Global(program.global_of_result(result)), line);
                }
            }
            Node::Repeat(repeat) => {
                if repeat.outermost {
                    self.note(Held::Global(ROUNDS), line);
                }
                if repeat.count.as_ref().and_then(Node::constant) == Some(0) {
                    return;
                }
            }
            _ => {}
        }
        node.children(&mut |child| self.add(child, who, line));
    }

    fn add_routine(&mut self, routine: RoutineId, who: usize, line: Span) {
        if self.seen.insert((routine, who)) {
            for &storage in &self.program.routines[routine].summary.writes {
                self.note(Held::OnSheet { who, storage }, line);
            }
        }
    }

    fn note(&mut self, held: Held, line: Span) {
        self.lines.entry(held).or_insert(line);
    }
}
