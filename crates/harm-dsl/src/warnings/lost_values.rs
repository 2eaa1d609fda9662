//! Warns of a value that the rules work out and then quietly lose: one that a list's field cannot
//! hold, and a new length for a timer that is already running.

use rustc_hash::FxHashSet;

use crate::{
    error::{Draft, Problems},
    model::{
        Argument, Definition, Expr, ExprKind, FieldId, ListId, Model, Piece, Place, Sheet,
        StepKind, Type, WindowId,
    },
};

/// What the steps of the whole ruleset do.
#[derive(Default)]
struct Changes {
    assigned: FxHashSet<FieldId>,
    restarted: FxHashSet<WindowId>,
}

pub(super) fn warn(model: &Model, problems: &mut Problems) {
    let mut changes = Changes::default();
    model.pieces(&mut |piece| visit(piece, model, &mut changes, problems));

    for (id, window) in model.windows.iter_enumerated() {
        if let Some(length) = &window.length
            && let ExprKind::Field(sheet, place) = &length.value.kind
            && matches!(length.value.ty, Type::Duration | Type::Time)
            && changes.assigned.contains(&place.field)
            && window.restarts_on.is_empty()
            && !changes.restarted.contains(&id)
        {
            let name = &model.fields[place.field].name.text;
            let message = format!("a timer that is running does not notice when `{name}` changes");
            // `restarts_on` sees only the sheet that the timer is on.
            let is_on_own_sheet =
                *sheet == Sheet::InHand && model.fields[place.field].whose == window.whose;
            let remedy = if is_on_own_sheet {
                format!("`restarts_on: [\"{name}\"]`")
            } else {
                format!(
                    "a rule with `on_change`, whose step is `restart {}`",
                    window.name.text
                )
            };
            let help = format!(
                "`after` is worked out when the timer starts. To start it again at the new length, add \
                 {remedy}"
            );
            problems.warn(Draft::new(length.span, message).help(help));
        }
    }
}

fn visit(piece: Piece<'_>, model: &Model, changes: &mut Changes, problems: &mut Problems) {
    if let Piece::Step(step) = piece {
        match &step.kind {
            StepKind::Add {
                list, arguments, ..
            } => warn_of_cut_cells(model, *list, arguments, problems),
            StepKind::Assign(assignment) if let Place::Field(_, place) = &assignment.place => {
                changes.assigned.insert(place.field);
            }
            StepKind::Restart(restart) => {
                changes.restarted.insert(restart.window);
            }
            _ => {}
        }
    }
    piece.children(&mut |child| visit(child, model, changes, problems));
}

fn warn_of_cut_cells(model: &Model, list: ListId, arguments: &[Argument], problems: &mut Problems) {
    let list = &model.lists[list];
    let cells = list.body.iter().flat_map(|entries| &entries.cells);
    for ((cell, param), argument) in cells.zip(&list.cells).zip(arguments) {
        let (Some(allowed), Argument::Given(given)) = (&cell.declared, argument) else {
            continue;
        };
        let bounds = allowed.range.bounds();
        for value in written_values(model, given) {
            let (end, help) = match (bounds.min, bounds.max) {
                (Some(min), _) if value < min => (
                    min,
                    "a field's `min` is 0 unless given. For any number, give it `min: Unlimited`",
                ),
                (_, Some(max)) if value > max => (max, "raise the field's `max`"),
                _ => continue,
            };
            let [value, end] = [value, end].map(|raw| model.decode(param.ty, raw));
            let message = format!("this can be {value}, which `{}` keeps as {end}", param.name);
            problems.warn(
                Draft::new(given.span, message)
                    .help(help)
                    .also(param.span, "here is the field"),
            );
            break;
        }
    }
}

/// The values that are written for an expression, in it or in the column that it reads.
fn written_values(model: &Model, expr: &Expr) -> Vec<i64> {
    match expr.kind {
        ExprKind::Defined(_, Definition::Column(set, column), _) => {
            let cells = &model.tables[set].columns[column].cells;
            cells.iter().filter_map(|cell| cell.known).collect()
        }
        ExprKind::Naming(_, ref value) => written_values(model, value),
        _ => expr.known.into_iter().collect(),
    }
}
