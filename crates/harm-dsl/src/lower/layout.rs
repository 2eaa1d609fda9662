//! Gives everything on a sheet its slot or its column, and lists what a program has.

use std::collections::BTreeMap;

use crate::{
    declare::{Counts, Quoted},
    ir::{self, KEY, PRESENT, Program, Timer},
    model::{
        Action, CellId, Expr, ExprKind, Field, FieldId, Instances, List, ListId, Model, Piece,
        RoutineId, RuleId, Section, Tie, Whose, Window,
    },
};

/// The slots through which one routine leaves word for another. They hold 0 between events.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    /// The clock time that the event in hand has taken, if any event can take some.
    pub time_taken: Option<usize>,
    /// For each field that an `on_squeezing` watches, the first of its members' counts of losses.
    pub squeezed: BTreeMap<FieldId, usize>,
    /// `None` if no rule reaches beyond its own sheet.
    pub settling: Option<SettlingSlots>,
}

/// What an event between characters keeps on the sheet of each that it touches.
#[derive(Clone)]
pub(super) struct SettlingSlots {
    pub is_touched: usize,
    /// Whether the character was out of play when first touched.
    pub was_out: usize,
    /// How many of its rules have fired.
    pub fired: usize,
    /// For each of a character's watching rules, the value that it had at the last look.
    pub latest: BTreeMap<RuleId, Latest>,
}

#[derive(Clone, Copy)]
pub(super) enum Latest {
    /// The first of a slot for each member.
    Slots(usize),
    /// Two columns of the list: the value, and whether the entry has been looked at.
    Columns {
        list: ListId,
        value: usize,
        is_seen: usize,
    },
}

/// A program with no routines yet. Wherever it should name one, it has a stand-in.
pub(super) fn lay_out(model: &Model) -> (Program, Scratch) {
    let ruleset = &model.declarations.ruleset;
    let mut program = Program {
        name: ruleset.name.prose(),
        origin: model.declarations.origin.clone(),
        about: ruleset.about(),
        credit: ruleset.credit.as_ref().map(Quoted::prose),
        sources: model.sources.clone(),
        limits: model.limits.clone(),
        texts: model.texts.clone(),
        sets: model.sets.clone(),
        settings: model.settings.clone(),
        story_time: model.story_time.clone(),
        questions: model.questions.clone(),
        results: model.results.clone(),
        parts: model.parts.clone(),
        lists: model.lists.iter().map(list).collect(),
        events: model
            .events
            .iter()
            .map(|id| event(&model.actions[*id]))
            .collect(),
        ..Program::default()
    };
    for (id, value) in model.values.iter_enumerated() {
        program.values.push(ir::Function {
            name: value.name.text.clone(),
            about: value.about.clone(),
            params: value.params.clone(),
            whose: model.whose_value(id),
            routine: RoutineId::default(),
        });
    }

    for field in &model.fields {
        add_field(&mut program, field, model.size_of(field));
    }
    program.field_slots = program.slots;
    for window in &model.windows {
        add_window(&mut program, window);
    }
    let scratch = lay_out_scratch(model, &mut program);
    (program, scratch)
}

fn lay_out_scratch(model: &Model, program: &mut Program) -> Scratch {
    let bodies = model.actions.iter().flat_map(|action| &action.body);
    let mut passes = bodies.flat_map(|body| &body.passes);
    let takes_time = passes.any(|passing| matches!(model.tie(passing.clock), Tie::Seconds(_)));
    let mut scratch = Scratch {
        time_taken: takes_time.then(|| take_slots(program, 1, Whose::Character)),
        squeezed: BTreeMap::new(),
        settling: None,
    };
    for (id, field) in model.fields.iter_enumerated() {
        if field.is_squeezing_watched {
            scratch
                .squeezed
                .insert(id, take_slots(program, model.size_of(field), field.whose));
        }
    }
    if model.is_between_characters() {
        let first = program.slots;
        scratch.settling = Some(lay_out_settling(model, program));
        program.settling_slots = first..program.slots;
    }
    scratch
}

fn lay_out_settling(model: &Model, program: &mut Program) -> SettlingSlots {
    let mut latest = BTreeMap::new();
    for (id, rule) in model.rules.iter_enumerated() {
        let Some(watching) = rule.watching().filter(|_| rule.whose == Whose::Character) else {
            continue;
        };
        let kept = match watching.for_each.map(|for_each| for_each.of) {
            None => Latest::Slots(take_slots(program, 1, Whose::Character)),
            Some(Instances::Options(set)) => Latest::Slots(take_slots(
                program,
                model.sets[set].members.len(),
                Whose::Character,
            )),
            Some(Instances::Entries(list)) => Latest::Columns {
                list,
                value: take_column(program, list),
                is_seen: take_column(program, list),
            },
        };
        latest.insert(id, kept);
    }
    SettlingSlots {
        is_touched: take_slots(program, 1, Whose::Character),
        was_out: take_slots(program, 1, Whose::Character),
        fired: take_slots(program, 1, Whose::Character),
        latest,
    }
}

/// The column that holds a field of an entry.
pub(super) fn column_of(cell: CellId) -> usize {
    match usize::from(cell) {
        0 => KEY,
        position => PRESENT + position,
    }
}

/// The first of `count` new slots.
fn take_slots(program: &mut Program, count: usize, whose: Whose) -> usize {
    let first = program.slots;
    program.slots += count;
    program.slot_owners.resize(program.slots, whose);
    first
}

fn take_column(program: &mut Program, list: ListId) -> usize {
    program.lists[list].width += 1;
    program.lists[list].width - 1
}

fn add_field(program: &mut Program, field: &Field, len: usize) {
    let first = take_slots(program, len, field.whose);
    program.fields.push(ir::Field {
        whose: field.whose,
        name: field.name.text.clone(),
        about: field.about.clone(),
        is_stat: field.section == Section::Stats,
        ty: field.ty,
        first,
        len,
        family: field.family,
        names_members: field.names_members,
        counts_down: field.counts == Counts::Down,
        labels: field.labels.clone(),
        drawn_as: field.drawn_as,
        min: None,
        max: None,
        max_total: None,
        presence: None,
    });
}

fn add_window(program: &mut Program, window: &Window) {
    let timer = match window.instances() {
        None => Timer::Slots {
            first: take_slots(program, 1, window.whose),
            set: None,
        },
        Some(Instances::Options(set)) => Timer::Slots {
            first: take_slots(program, program.sets[set].members.len(), window.whose),
            set: Some(set),
        },
        Some(Instances::Entries(list)) => Timer::Column {
            list,
            column: take_column(program, list),
        },
    };
    program.windows.push(ir::Window {
        whose: window.whose,
        name: window.name.text.clone(),
        clock: window.clock(),
        written_in: window.length.as_ref().and_then(|length| length.written_in),
        timer,
        length_columns: length_columns(window),
        part: window.part,
    });
}

fn length_columns(window: &Window) -> Vec<usize> {
    let mut columns = vec![];
    let mut waiting = Vec::from_iter(
        window
            .length
            .as_ref()
            .map(|length| Piece::Expr(&length.value)),
    );
    while let Some(piece) = waiting.pop() {
        if let Piece::Expr(Expr {
            kind: ExprKind::Cell(entry, cell),
            ..
        }) = piece
            && let ExprKind::Local(local) = entry.kind
            && window
                .for_each
                .is_some_and(|for_each| for_each.item == local)
        {
            columns.push(column_of(*cell));
        }
        piece.children(&mut |child| waiting.push(child));
    }
    columns
}

fn list(list: &List) -> ir::List {
    let fields = list
        .cells
        .iter_enumerated()
        .map(|(cell, param)| ir::ListField {
            param: param.clone(),
            column: column_of(cell),
        });
    let levels = list
        .levels
        .iter()
        .map(|&level| ir::Level { level, room: None });
    ir::List {
        whose: list.whose,
        name: list.name.text.clone(),
        about: list.about.clone(),
        fields: fields.collect(),
        width: column_of(list.cells.next_key()),
        levels: levels.collect(),
    }
}

fn event(action: &Action) -> ir::Event {
    ir::Event {
        name: action.name.text.clone(),
        about: action.about.clone(),
        params: action.offered_params().cloned().collect(),
        routine: RoutineId::default(),
        gate: RoutineId::default(),
        span: action.name.span,
    }
}
