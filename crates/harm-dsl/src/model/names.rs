//! Names: what each can stand for, and every place where one is written.

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::{
    ActionId, CellId, ChoiceId, ColumnId, FieldId, ListId, LocalId, MoveId, ResultId, SetId,
    SettingId, Spread, Type, ValueId, VariableId, WindowId,
};
use crate::{source::Span, syntax::Word};

/// One of the names that a ruleset's settings, tables, sheet and values share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Setting(SettingId),
    Table(SetId),
    Field(FieldId),
    /// The member of a family at this position.
    Member(FieldId, usize),
    List(ListId),
    Value(ValueId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declared {
    pub name: Name,
    pub span: Span,
}

/// A name that lasts only for some steps or lines.
#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub name: Word,
    /// `None` if its definition was wrong.
    pub ty: Option<Type>,
    pub origin: Origin,
    pub presence: Presence,
    pub depth: Depth,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// The language names it, as it does `amount` in a rule and the item of a `for`.
    Given,
    Parameter {
        /// Whether its default names what it hides, as in `"rest": Number(default: "rest")`.
        builds_on_name: bool,
        is_extra: bool,
    },
    Let {
        /// Whether its value names what it hides, as in `let total = total + 1`.
        builds_on_name: bool,
        hides: Option<Hidden>,
    },
}

/// What a `let` takes the name of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Hidden {
    Local(LocalId),
    Variable(VariableId),
}

/// When a local has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Always,
    /// An optional parameter.
    IfGiven,
    /// The outcome of a choice among members or rows, none of which could stand for "nothing".
    IfChosen,
    /// What was added to a ladder, where a harm may be ignored or go past the top.
    IfAdded,
}

/// How many things of each kind a place lies inside.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Depth {
    pub blocks: u32,
    pub loops: u32,
    /// Moves, choices, armour and rules, which see the names around the place that uses them.
    pub declarations: u32,
}

impl Local {
    /// Where the designer declared it, unless the language gives it.
    pub fn declared(&self) -> Option<Span> {
        match self.origin {
            Origin::Given => None,
            Origin::Parameter { .. } | Origin::Let { .. } => Some(self.name.span),
        }
    }

    /// Only a parameter or a `let` can be changed.
    pub fn is_read_only(&self) -> bool {
        matches!(self.origin, Origin::Given)
    }

    pub fn is_extra(&self) -> bool {
        matches!(self.origin, Origin::Parameter { is_extra: true, .. })
    }

    /// Whether, at this depth, it belongs to the user of a move, a choice, armour or a rule.
    pub fn is_borrowed_at(&self, depth: Depth) -> bool {
        self.depth.declarations < depth.declarations
    }
}

/// What a name stands for, where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    Declared(Name),
    Local(LocalId),
    Variable(VariableId),
    /// A set of options, by the name of the table or the field that lists them.
    Set(SetId),
    Column(SetId, ColumnId),
    Cell(ListId, CellId),
    Action(ActionId),
    Move(MoveId),
    Choice(ChoiceId),
    Window(WindowId),
    /// A parameter, or a field of an entry, where it is given a value. It is declared at this place.
    Parameter(Span),
    /// Another name for an option, where it is listed.
    Alias,
    /// Something that an event reports.
    Result(ResultId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The name of a parameter or a `let`, where it is made.
    Declares,
    Uses,
    /// The name of a local that is being given a new value.
    Changes,
    /// A name that only points at the thing, as in `restarts_on`, and so makes no use of it.
    Refers,
}

/// One place where a name is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    pub span: Span,
    pub meaning: Meaning,
    pub role: Role,
    pub depth: Depth,
}

/// The locals of a ruleset or a scenario, and its mentions of every name.
#[derive(Debug, Default)]
pub(crate) struct Index {
    pub locals: TiVec<LocalId, Local>,
    /// The locals that stand for several parameters. They have no type, and hold nothing.
    pub spreads: FxHashMap<LocalId, Spread>,
    /// The mentions in one definition are in the order of its steps.
    pub mentions: Vec<Mention>,
    /// The quoted texts that might have been code, and were taken as plain words.
    pub prose: Vec<Span>,
}

impl Index {
    /// Each local that something names, once for each time that it does.
    pub fn used_locals(&self) -> impl Iterator<Item = LocalId> {
        self.mentions
            .iter()
            .filter_map(|mention| match mention.meaning {
                Meaning::Local(local) if mention.role != Role::Declares => Some(local),
                _ => None,
            })
    }
}
