//! Warns of a `measure` that stands above a line which can change it.
//!
//! Measures are read at the end, wherever they are written. So one walk of the lines notes the last
//! that can write each thing, and each measure's reads are then looked up in that. "Can" goes by what
//! the rules that a line reaches may write: on the sheets of those whom it is played for, among the
//! shared things, and on anyone's sheet where a rule acts on another character.

mod whom;

use rustc_hash::{FxHashMap, FxHashSet};

use self::whom::{Loops, Whom};
use crate::{
    error::{Draft, Problems},
    ir::{
        ABSENT, Attempt, CastChange, Measure, Node, Place, Point, Program, ROUNDS, RoutineId,
        Script, Span, Statement, Storage, Summary,
    },
    model::{Roster, Whose},
};

/// Something that a line can change and a measure can read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Held {
    /// `rounds`, a result of the latest event, or a `let`.
    Global(usize),
    /// A part of a character's sheet, or a shared thing.
    Stored(Storage),
    /// Whether a character is in the game.
    Presence,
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
        roster: &script.roster,
        loops: Loops::default(),
        for_just: FxHashMap::default(),
        for_any_of: FxHashMap::default(),
        seen: FxHashSet::default(),
    };
    for statement in latest_first.take_while(|statement| is_later(statement.span)) {
        writers.add_statement(statement);
    }
    if writers.for_just.is_empty() {
        return;
    }

    for measure in &script.measures {
        let reads = reads_of(program, &measure.value.node).into_iter();
        let last = reads.filter_map(|(whom, held)| writers.last(whom, held));
        if let Some(later) = last.max().filter(|line| *line > measure.value.span) {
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

/// What is nobody's own counts as anyone's.
fn reads_of(program: &Program, measure: &Node) -> Vec<(Whom, Held)> {
    let mut found = vec![];
    for storage in Summary::of(measure, program).reads {
        if program.is_shared(storage) {
            found.push((Whom::Anyone, Held::Stored(storage)));
        }
    }
    add_reads(program, measure, &mut Loops::default(), &mut found);
    found
}

fn add_reads(program: &Program, node: &Node, loops: &mut Loops, found: &mut Vec<(Whom, Held)>) {
    loops.enter(node);
    if let Some((whom, inner)) = loops.sheet_taken_up(node) {
        let reads = Summary::of(inner, program).reads.into_iter();
        found.extend(reads.map(|storage| (whom, Held::Stored(storage))));
    }
    match node {
        Node::Read(Place::Global(global)) => found.push((Whom::Anyone, Held::Global(*global))),
        Node::Turns(turns) => found.push((Whom::among(turns.crowd), Held::Presence)),
        Node::Call(routine, _) => {
            let reads = program.routines[*routine].summary.others.reads.iter();
            found.extend(reads.map(|storage| (Whom::Anyone, Held::Stored(*storage))));
        }
        _ => {}
    }
    node.children(&mut |child| add_reads(program, child, loops, found));
}

/// Finds the last line that can change each thing. It is given the lines from the last to the
/// first.
struct LastWriters<'a> {
    program: &'a Program,
    roster: &'a Roster,
    loops: Loops,
    /// The last line that is known to be for this [`Whom`], and for no fewer.
    for_just: FxHashMap<(Whom, Held), Span>,
    /// The last line that is for this [`Whom`], or for some who lie within it.
    for_any_of: FxHashMap<(Whom, Held), Span>,
    /// The routines that a later line has run, each with whom it was run for.
    seen: FxHashSet<(RoutineId, Whom)>,
}

impl LastWriters<'_> {
    fn last(&self, whom: Whom, held: Held) -> Option<Span> {
        let wider = whom.and_wider(self.roster);
        let around = wider.filter_map(|wider| self.for_just.get(&(wider, held)));
        let within = self.for_any_of.get(&(whom, held));
        around.chain(within).max().copied()
    }

    fn add_statement(&mut self, statement: &Statement) {
        let line = statement.span;
        match &statement.change {
            // Its code looks over every sheet, and nearly always leaves each as it was.
            Some(CastChange::Leave(leavers)) => {
                for who in leavers {
                    self.note(Whom::One(*who), Held::Presence, line);
                }
            }
            _ => self.add(&statement.node, Whom::Anyone, line),
        }
    }

    fn add(&mut self, node: &Node, mut whom: Whom, line: Span) {
        let program = self.program;
        self.loops.enter(node);
        if let Some((named, _)) = self.loops.sheet_taken_up(node) {
            whom = named;
        }
        match node {
            Node::Write(Place::Global(global), _) => {
                self.note(Whom::Anyone, Held::Global(*global), line);
            }
            Node::Trace(point, _, slots) => self.add_told(point, slots, whom, line),
            Node::Call(routine, _) => self.add_routine(*routine, whom, line),
            Node::Event(call) if call.attempt != Attempt::Refused => {
                self.add_routine(program.events[call.event].routine, whom, line);
                for result in program.results.keys() {
                    let global = program.global_of_result(result);
                    self.note(Whom::Anyone, Held::Global(global), line);
                }
            }
            Node::Refused(..) => return,
            Node::Repeat(repeat) => {
                if repeat.outermost {
                    self.note(Whom::Anyone, Held::Global(ROUNDS), line);
                }
                if repeat.count.as_ref().and_then(Node::constant) == Some(0) {
                    return;
                }
            }
            _ => {}
        }
        node.children(&mut |child| self.add(child, whom, line));
    }

    /// The routine behind `set` can write any slot, so what the line tells a trace is the better guide.
    fn add_told(&mut self, point: &Point, slots: &[Node], whom: Whom, line: Span) {
        match point {
            Point::Created => self.note(whom, Held::Presence, line),
            Point::Corrected(lists) => {
                for (slot, value) in slots.iter().enumerate() {
                    if value.constant() != Some(ABSENT) {
                        self.note(whom, Held::Stored(Storage::Slot(slot)), line);
                    }
                }
                for list in lists {
                    self.note(whom, Held::Stored(Storage::List(*list)), line);
                }
            }
            _ => {}
        }
    }

    fn add_routine(&mut self, routine: RoutineId, whom: Whom, line: Span) {
        let program = self.program;
        let is_correction = [Whose::Character, Whose::Table]
            .into_iter()
            .any(|whose| program.routines_for(whose).correct == routine);
        if is_correction || !self.seen.insert((routine, whom)) {
            return;
        }
        let summary = &program.routines[routine].summary;
        for &storage in &summary.writes {
            let is_only_own =
                summary.own_writes.contains(&storage) && !summary.others.writes.contains(&storage);
            let whom = if is_only_own { whom } else { Whom::Anyone };
            self.note(whom, Held::Stored(storage), line);
        }
    }

    fn note(&mut self, whom: Whom, held: Held, line: Span) {
        self.for_just.entry((whom, held)).or_insert(line);
        for wider in whom.and_wider(self.roster) {
            self.for_any_of.entry((wider, held)).or_insert(line);
        }
    }
}
