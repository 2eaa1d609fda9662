//! What an editor says of each kind of thing: its type, its range and its `about`.

use super::{Sort, Symbol};
use crate::{
    builtins::BuiltIn,
    model::{
        Action, Bounds, Expr, ExprKind, Field, Function, List, Local, Model, Origin, Param,
        Section, SetId, Setting, Type, Whose,
    },
    text::{listed, reflow},
};

impl Sort {
    fn in_words(self) -> String {
        match self {
            Self::Unit => "unit of story time".into(),
            Self::Local | Self::Variable => "name for a value".into(),
            Self::BuiltIn => "built-in".into(),
            // The rest are called just what they are here.
            sort => format!("{sort:?}").to_lowercase(),
        }
    }
}

/// Its detail is its sort, and then whichever of `facts` there are.
fn symbol<const N: usize>(
    name: &str,
    sort: Sort,
    facts: [Option<String>; N],
    about: Option<String>,
) -> Symbol {
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    let mut detail = sort.in_words();
    if !facts.is_empty() {
        detail = format!("{detail}: {}", facts.join(", "));
    }
    Symbol {
        name: name.trim().into(),
        sort,
        detail,
        about,
    }
}

pub(super) fn bare(name: &str, sort: Sort, about: Option<String>) -> Symbol {
    symbol(name, sort, [], about)
}

pub(super) fn typed(model: &Model, name: &str, sort: Sort, ty: Type) -> Symbol {
    symbol(name, sort, [Some(model.describe(ty))], None)
}

pub(super) fn of_built_in(built_in: &BuiltIn) -> Symbol {
    let usage = Some(format!("`{}`", built_in.usage));
    symbol(
        built_in.name,
        Sort::BuiltIn,
        [usage],
        Some(built_in.about.into()),
    )
}

pub(super) fn of_option(name: &str, owner: &str, about: Option<String>) -> Symbol {
    Symbol {
        detail: format!("option of `{owner}`"),
        ..bare(name, Sort::Option, about)
    }
}

pub(super) fn removed(name: &str) -> Symbol {
    Symbol {
        detail: "removed by this house rule".into(),
        ..bare(name, Sort::Field, None)
    }
}

pub(super) fn of_setting(model: &Model, setting: &Setting) -> Symbol {
    let Setting {
        name,
        about,
        ty,
        value,
        bounds,
        ..
    } = setting;
    let default = format!("{} unless changed", model.decode(*ty, *value).literal());
    let facts = [Some(within(model, *ty, *bounds)), Some(default)];
    symbol(name, Sort::Setting, facts, about.clone())
}

pub(super) fn of_table(model: &Model, id: SetId) -> Symbol {
    let set = &model.sets[id];
    let table = &model.tables[id];
    let rows = format!("rows {}", listed(set.names(), "and"));
    let columns = match &table.columns.raw[..] {
        [] => None,
        [only] if table.gives_one_value => Some(format!("each giving {}", model.describe(only.ty))),
        columns => Some(format!(
            "with columns {}",
            listed(columns.iter().map(|column| &column.name.text), "and")
        )),
    };
    let mut declared = model.declarations.ruleset.tables.iter();
    let about = declared
        .find(|own| own.name() == set.name)
        .and_then(|own| own.value.about());
    symbol(&set.name, Sort::Table, [Some(rows), columns], about)
}

pub(super) fn of_field(model: &Model, field: &Field) -> Symbol {
    let members = field
        .family
        .map(|set| format!("for each of {}", listed(model.sets[set].names(), "and")));
    let shared = (field.whose == Whose::Table).then(|| "shared by everyone".into());
    let start = field
        .start
        .as_ref()
        .map(|start| format!("`{}` at the start", reflow(model.sources.text(start.span))));
    let facts = [Some(held_by(model, field)), start, members, shared];
    symbol(&field.name.text, sort_of(field), facts, field.about.clone())
}

pub(super) fn of_member(model: &Model, family: &Field, position: usize) -> Symbol {
    let own_about = family
        .family
        .and_then(|set| model.sets[set].members[position].about.clone());
    let facts = [
        Some(held_by(model, family)),
        Some(format!("in the family `{}`", family.name.text)),
    ];
    symbol(
        &model.member_name(family, position),
        sort_of(family),
        facts,
        own_about.or(family.about.clone()),
    )
}

fn sort_of(field: &Field) -> Sort {
    match field.section {
        Section::Stats => Sort::Stat,
        Section::Tracks | Section::Shared => Sort::Track,
    }
}

/// Its type and its range. An end that is not a plain number is given as it is written.
fn held_by(model: &Model, field: &Field) -> String {
    let end = |end: &Expr| {
        let written = reflow(model.sources.text(end.span));
        match (&end.kind, end.known) {
            (ExprKind::Share(_), _) => "the room that is left in its row".into(),
            (ExprKind::Setting(_), Some(known)) => {
                format!(
                    "`{written}` ({} unless changed)",
                    model.decode(field.ty, known)
                )
            }
            (_, Some(known)) => model.decode(field.ty, known).to_string(),
            (_, None) => format!("`{written}`"),
        }
    };
    with_range(
        model,
        field.ty,
        field.range.min.as_ref().map(end),
        field.range.max.as_ref().map(end),
    )
}

fn within(model: &Model, ty: Type, bounds: Bounds) -> String {
    let end = |raw| model.decode(ty, raw).to_string();
    with_range(model, ty, bounds.min.map(end), bounds.max.map(end))
}

fn with_range(model: &Model, ty: Type, min: Option<String>, max: Option<String>) -> String {
    let what = model.describe(ty);
    match (min, max) {
        _ if !ty.is_counted() => what,
        (Some(min), Some(max)) => format!("{what} from {min} to {max}"),
        (Some(min), None) => format!("{what} of {min} or more"),
        (None, Some(max)) => format!("{what} of {max} or less"),
        (None, None) => what,
    }
}

pub(super) fn of_list(list: &List) -> Symbol {
    let fields = format!(
        "each entry has {}",
        listed(list.cells.iter().map(|cell| &cell.name), "and")
    );
    symbol(
        &list.name.text,
        Sort::List,
        [Some(fields)],
        list.about.clone(),
    )
}

pub(super) fn of_param(model: &Model, param: &Param, sort: Sort) -> Symbol {
    let several = param.part_of.as_ref().map(|_| "several of them".into());
    let presence = match &param.default {
        Some(default) => Some(format!("`{default}` unless given")),
        None => param.optional.then(|| "optional".into()),
    };
    let facts = [
        Some(within(model, param.ty, param.bounds)),
        several,
        presence,
    ];
    symbol(param.declared_name(), sort, facts, param.about.clone())
}

fn takes(params: &[Param]) -> Option<String> {
    let names = Param::as_declared(params).map(|parts| parts[0].declared_name());
    (!params.is_empty()).then(|| format!("takes {}", listed(names, "and")))
}

pub(super) fn of_value(model: &Model, value: &Function) -> Symbol {
    let facts = [
        value.ty().map(|ty| model.describe(ty)),
        takes(&value.params),
    ];
    symbol(&value.name.text, Sort::Value, facts, value.about.clone())
}

pub(super) fn of_action(model: &Model, action: &Action) -> Symbol {
    let sort = if action.event.is_some() {
        Sort::Event
    } else {
        Sort::Procedure
    };
    let offered: Vec<Param> = action.offered_params().cloned().collect();
    let gives = action
        .ty()
        .map(|ty| format!("gives {}", model.describe(ty)));
    symbol(
        &action.name.text,
        sort,
        [takes(&offered), gives],
        action.about.clone(),
    )
}

pub(super) fn of_local(model: &Model, local: &Local) -> Symbol {
    let sort = match local.origin {
        Origin::Parameter { .. } => Sort::Parameter,
        Origin::Given | Origin::Let { .. } => Sort::Local,
    };
    symbol(
        &local.name.text,
        sort,
        [local.ty.map(|ty| model.describe(ty))],
        None,
    )
}
