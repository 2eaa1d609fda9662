//! The way back from each id to its declaration, which naming leaves for the second pass.

use std::{collections::BTreeMap, rc::Rc};

use typed_index_collections::TiVec;

use crate::{
    declare::{self, Aim, Described, Entry, Formula},
    model::{
        ActionId, ArmourId, CellId, ChoiceId, ColumnId, FieldId, ListId, MoveId, PartId, RuleId,
        SetId, SettingId, Type, ValueId, WindowId,
    },
    source::Span,
    syntax,
};

/// Each table here runs beside the model's table of the same name.
#[derive(Default)]
pub(super) struct Written<'d> {
    pub settings: TiVec<SettingId, &'d Described<declare::Setting>>,
    /// Only the sets that are tables or families.
    pub tables: BTreeMap<SetId, Table<'d>>,
    pub fields: TiVec<FieldId, Field<'d>>,
    pub lists: TiVec<ListId, List<'d>>,
    pub values: TiVec<ValueId, &'d declare::Value>,
    pub actions: TiVec<ActionId, Action<'d>>,
    pub armour: TiVec<ArmourId, Armour<'d>>,
    pub rules: TiVec<RuleId, Rule<'d>>,
    pub windows: TiVec<WindowId, Window<'d>>,
    pub moves: TiVec<MoveId, &'d Described<declare::Move>>,
    pub choices: TiVec<ChoiceId, &'d Described<declare::Choice>>,
}

/// A type that has been resolved, with the default and the range that are written beside it.
#[derive(Clone, Copy)]
pub(super) struct Spec<'d> {
    pub ty: Type,
    pub default: Option<&'d Formula>,
    pub min: Option<&'d Formula>,
    pub max: Option<&'d Formula>,
    /// What to underline for its declaration.
    pub head: Span,
}

impl<'d> Spec<'d> {
    pub fn new(ty: Type, written: &'d declare::Spec, head: Span) -> Self {
        Self {
            ty,
            default: written.default.as_ref(),
            min: written.min.as_ref(),
            max: written.max.as_ref(),
            head,
        }
    }
}

pub(super) struct Table<'d> {
    /// Empty if the rows are only a list of names.
    pub rows: Rc<[&'d declare::RowEntry]>,
    /// Its `for_each`, with the entry of `ranges` for each option.
    pub groups: Option<(&'d declare::Name, &'d [declare::RowEntry])>,
    pub declared_columns: Option<declare::Columns<'d>>,
    pub columns: TiVec<ColumnId, &'d declare::Column>,
}

impl<'d> Table<'d> {
    pub fn new(
        rows: impl IntoIterator<Item = &'d declare::RowEntry>,
        declared_columns: Option<declare::Columns<'d>>,
    ) -> Self {
        Self {
            rows: rows.into_iter().collect(),
            groups: None,
            declared_columns,
            columns: TiVec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Field<'d> {
    pub declared: &'d declare::Field,
    pub spec: Spec<'d>,
}

pub(super) struct List<'d> {
    /// The name and the level that an entry gets unasked have none.
    pub cells: TiVec<CellId, Option<Spec<'d>>>,
    pub ladder: Option<&'d declare::Ladder>,
    /// The room at each of a ladder's levels, from the bottom up.
    pub rooms: Vec<&'d Formula>,
}

pub(super) type Parameters = [Entry<Described<declare::Parameter>>];

#[derive(Clone, Copy)]
pub(super) enum Action<'d> {
    Event(&'d Described<declare::Event>),
    Procedure(&'d declare::Procedure),
}

impl<'d> Action<'d> {
    pub fn takes(self) -> &'d Parameters {
        match self {
            Self::Event(event) => &event.value.takes,
            Self::Procedure(procedure) => &procedure.takes,
        }
    }

    pub fn guards(self) -> &'d declare::Guards {
        match self {
            Self::Event(event) => &event.value.refused_if,
            Self::Procedure(procedure) => &procedure.refused_if,
        }
    }

    pub fn steps(self) -> Option<&'d declare::Steps> {
        match self {
            Self::Event(event) => event.value.then.as_ref(),
            Self::Procedure(procedure) => procedure.then.as_ref(),
        }
    }

    pub fn passes(self) -> &'d [declare::Name] {
        match self {
            Self::Event(event) => &event.value.passes,
            Self::Procedure(_) => &[],
        }
    }

    pub fn begins(self) -> &'d [declare::Name] {
        match self {
            Self::Event(event) => &event.value.begins,
            Self::Procedure(_) => &[],
        }
    }

    pub fn gives(self) -> Option<&'d Formula> {
        match self {
            Self::Event(_) => None,
            Self::Procedure(procedure) => procedure.gives.as_ref(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Armour<'d> {
    pub declared: &'d declare::Armour,
    pub protects: Rc<[Selector]>,
    pub part: PartId,
}

/// A track, a family, one member, or `NAME in FAMILY where …`.
pub(super) struct Selector {
    pub field: FieldId,
    pub members: Selected,
}

pub(super) enum Selected {
    All,
    Only(usize),
    Each(Box<syntax::Each>),
}

#[derive(Clone)]
pub(super) struct Rule<'d> {
    pub declared: &'d declare::Rule,
    /// The value that it watches, unless it has `on_squeezing` or watches none.
    pub watched: Option<&'d Formula>,
    /// The tracks in its `on_marking` or its `on_squeezing`.
    pub tracks: Rc<[Selector]>,
    /// Its `for_each`, or what its `on_adding` calls the new entry.
    pub each: Option<Rc<syntax::Each>>,
}

#[derive(Clone)]
pub(super) struct Window<'d> {
    pub declared: &'d declare::Window,
    pub each: Option<Rc<syntax::Each>>,
    pub length: &'d syntax::Expr,
    pub aim: Option<Aim<&'d Formula>>,
}
