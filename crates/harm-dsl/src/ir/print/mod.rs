//! The core as text, for debugging and for snapshot tests.
//!
//! A listing depends on what a program does, and not on the order in which its tables were filled.
//! Whatever has a name is shown by it. Routines, locals and pools have none, so they are numbered
//! by first appearance. Two programs that were lowered alike therefore print alike.

mod declarations;
mod names;
mod nodes;

use super::{Program, RoutineId, Script, Statement};
use names::Names;
pub use nodes::Spans;
use nodes::{Printer, braced};

/// A ruleset's declarations, and then all of its routines.
pub fn program(program: &Program, spans: Spans) -> String {
    let mut printer = Printer::new(Names::new(program, None), spans);
    program_lines(&mut printer).join("\n") + "\n"
}

/// A scenario's statements, measures and targets. Routines have the numbers that [`program`] gives
/// them.
pub fn script(program: &Program, script: &Script, spans: Spans) -> String {
    let mut printer = Printer::new(Names::new(program, Some(script)), spans);
    // Printing the program is what numbers its routines and pools.
    program_lines(&mut printer);

    let mut lines = vec![];
    for line in &script.statements {
        lines.push(statement(&mut printer, line));
    }
    for measure in &script.measures {
        let ty = printer.names.ty(measure.ty);
        let value = statement(&mut printer, &measure.value);
        lines.push(format!("measure {}: {ty} = {value}", measure.name));
        if let Some(in_loop) = &measure.each_round {
            lines.push(format!("each round {}", statement(&mut printer, in_loop)));
        }
    }
    for target in &script.targets {
        let name = &script.measures[target.measure].name;
        let at = printer.span(target.span);
        lines.push(format!("target {name} {}..{}{at}", target.low, target.high));
    }
    if let Some(span) = script.snapshot {
        lines.push(format!("snapshot{}", printer.span(span)));
    }
    lines.join("\n") + "\n"
}

fn statement(printer: &mut Printer<'_>, statement: &Statement) -> String {
    let mut text = printer.body(&statement.node) + &printer.span(statement.span);
    if let Some(addition) = &statement.change {
        text += &format!(" adds {}", printer.names.change(addition));
    }
    if let Some(earlier) = statement.repeats {
        text += &format!(" repeats an earlier line{}", printer.span(earlier));
    }
    text
}

fn program_lines(printer: &mut Printer<'_>) -> Vec<String> {
    let mut lines = declarations::lines(printer);
    lines.extend(waiting_routines(printer));

    // What is left is called only by scenarios. Nothing orders these, so their own text does.
    let program = printer.names.program;
    let mut unreached: Vec<RoutineId> = program
        .routines
        .keys()
        .filter(|routine| !printer.names.has_met(*routine))
        .collect();
    unreached.sort_by_cached_key(|routine| {
        let mut trial = printer.clone();
        trial.names.routine(*routine);
        waiting_routines(&mut trial)
    });
    for routine in unreached {
        printer.names.routine(routine);
        lines.extend(waiting_routines(printer));
    }
    lines
}

/// Each routine that has been mentioned and not yet printed, and then those that they mention.
fn waiting_routines(printer: &mut Printer<'_>) -> Vec<String> {
    let mut lines = vec![];
    while let Some(id) = printer.names.next_waiting_routine() {
        let routine = &printer.names.program.routines[id];
        let name = printer.names.routine(id);
        let ty = printer.names.ty(routine.ty);
        let body = braced(printer.body(&routine.body));
        lines.push(format!("\n{name}: {ty} {body}"));
    }
    lines
}
