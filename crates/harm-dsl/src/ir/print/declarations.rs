//! The head of a program's listing: one line for each thing that it declares.

use super::{names::Names, nodes::Printer};
use crate::ir::{
    Bounds, Event, Field, Function, Level, List, ListId, ListRef, OptionSet, Param, Question,
    ReportedValue, Setting, SheetRoutines, Timer, Window,
};

pub(super) fn lines(printer: &mut Printer<'_>) -> Vec<String> {
    let program = printer.names.program;
    let mut lines = vec![format!("ruleset {:?}", program.name)];

    // The order of sets and of parts shows nowhere, so they are sorted.
    let mut sets: Vec<String> = program.sets.iter().map(set).collect();
    sets.sort();
    lines.extend(sets);
    lines.extend(program.settings.iter().map(|own| setting(printer, own)));
    lines.extend(program.fields.iter().map(|own| field(printer, own)));
    for (id, own) in program.lists.iter_enumerated() {
        lines.push(list(printer, id, own));
    }
    lines.extend(program.values.iter().map(|own| value(printer, own)));
    lines.extend(program.events.iter().map(|own| event(printer, own)));
    lines.extend(program.windows.iter().map(|own| window(printer, own)));
    lines.extend(program.questions.iter().map(|own| question(printer, own)));
    for ReportedValue { name, ty, .. } in &program.results {
        lines.push(format!("result {name}: {}", printer.names.ty(*ty)));
    }
    lines.extend(parts(printer));
    lines.extend(entry_points(printer));
    lines
}

fn set(set: &OptionSet) -> String {
    let members: Vec<&str> = set.names().collect();
    format!("set {} {members:?}", set.name)
}

fn setting(printer: &mut Printer<'_>, setting: &Setting) -> String {
    format!(
        "setting {}: {}{} = {}",
        setting.name,
        printer.names.ty(setting.ty),
        bounds(setting.bounds),
        printer.names.constant(setting.value)
    )
}

fn bounds(bounds: Bounds) -> String {
    let mut text = String::new();
    if let Some(min) = bounds.min {
        text += &format!(" min {min}");
    }
    if let Some(max) = bounds.max {
        text += &format!(" max {max}");
    }
    text
}

fn field(printer: &mut Printer<'_>, field: &Field) -> String {
    let kind = if field.is_stat { "stat" } else { "track" };
    let mut line = format!("{kind} {}: {}", field.name, printer.names.ty(field.ty));
    if let Some(set) = field.family {
        line += &format!(" for each {}", printer.names.set(set));
    }
    if field.counts_down {
        line += " counts down";
    }
    if !field.labels.is_empty() {
        line += &format!(" labels {:?}", field.labels);
    }
    if let Some(routine) = field.min {
        line += &format!(" min {}", printer.names.routine(routine));
    }
    if let Some(routine) = field.max {
        line += &format!(" max {}", printer.names.routine(routine));
    }
    line
}

fn parameters<'p>(printer: &mut Printer<'_>, params: impl Iterator<Item = &'p Param>) -> String {
    let mut shown = vec![];
    for param in params {
        let optional = if param.optional { "?" } else { "" };
        let ty = printer.names.ty(param.ty);
        let mut text = format!("{}{optional}: {ty}{}", param.name, bounds(param.bounds));
        if let Some(default) = &param.default {
            text += &format!(" = {default}");
        }
        shown.push(text);
    }
    shown.join(", ")
}

fn list(printer: &mut Printer<'_>, id: ListId, list: &List) -> String {
    let fields = parameters(printer, list.fields.iter().map(|field| &field.param));
    let columns: Vec<String> = (0..list.width)
        .map(|column| printer.names.column(ListRef::Sheet(id), column))
        .collect();
    let mut line = format!("list {}({fields}) row [{}]", list.name, columns.join(", "));
    for Level { level, room } in &list.levels {
        line += &format!(" level {level}");
        if let Some(routine) = room {
            line += &format!(" room {}", printer.names.routine(*routine));
        }
    }
    line
}

fn value(printer: &mut Printer<'_>, value: &Function) -> String {
    let params = parameters(printer, value.params.iter());
    let routine = printer.names.routine(value.routine);
    format!("value {}({params}) = {routine}", value.name)
}

fn event(printer: &mut Printer<'_>, event: &Event) -> String {
    let params = parameters(printer, event.params.iter());
    let routine = printer.names.routine(event.routine);
    let gate = printer.names.routine(event.gate);
    let at = printer.span(event.span);
    format!("event {}({params}) = {routine} gate {gate}{at}", event.name)
}

fn window(printer: &mut Printer<'_>, window: &Window) -> String {
    let names = &printer.names;
    let clock = window.clock.map_or("any clock", |clock| names.clock(clock));
    let mut line = format!("window {} on {clock}", window.name);
    match window.timer {
        Timer::Slots { set: None, .. } => {}
        Timer::Slots { set: Some(set), .. } => line += &format!(" for each {}", names.set(set)),
        Timer::Column { list, .. } => {
            line += &format!(" for each entry of {}", names.program.lists[list].name);
        }
    }
    line
}

fn question(printer: &mut Printer<'_>, question: &Question) -> String {
    let mut line = match question.owner {
        Some(owner) => format!("choice {} by {owner:?}", question.name),
        None => format!("roll {}", question.name),
    };
    if let Some(set) = question.several {
        line += &format!(" several of {}", printer.names.set(set));
    }
    line + &printer.span(question.span)
}

fn parts(printer: &Printer<'_>) -> Vec<String> {
    let mut lines = vec![];
    for (id, part) in printer.names.program.parts.iter_enumerated() {
        let name = printer.names.part(id);
        lines.push(format!("part {name}{}", printer.span(part.span)));
    }
    lines.sort();
    lines
}

/// The routines that the engine calls of its own accord.
fn entry_points(printer: &mut Printer<'_>) -> Vec<String> {
    let names = &mut printer.names;
    let program = names.program;
    let mut lines = sheet_routines(names, &program.character);
    if let Some(table) = &program.table {
        lines.extend(
            sheet_routines(names, table)
                .into_iter()
                .map(|line| format!("table's {line}")),
        );
    }
    lines
}

fn sheet_routines(names: &mut Names<'_>, routines: &SheetRoutines) -> Vec<String> {
    let mut lines = vec![
        format!("create = {}", names.routine(routines.create)),
        format!("refit fields = {}", names.routine(routines.refit_fields)),
        format!("refit lists = {}", names.routine(routines.refit_lists)),
        format!("open windows = {}", names.routine(routines.open_windows)),
    ];
    for (id, clock) in routines.clocks.iter_enumerated() {
        let next = names.routine(clock.next);
        let elapse = names.routine(clock.elapse);
        let name = names.clock(id);
        lines.push(format!("clock {name}: next {next} elapse {elapse}"));
    }
    lines
}
