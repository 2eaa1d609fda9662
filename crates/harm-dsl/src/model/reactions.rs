//! Rules and windows, which act by themselves.

use super::{
    ActionId, CellId, ClockId, EventId, Expr, FieldId, FieldRef, ListId, LocalId, PartId, RuleId,
    SetId, Sheet, Steps, Type, types::Whose,
};
use crate::{
    declare::{Aim, Watch},
    source::Span,
    syntax::Word,
};

#[derive(Debug)]
pub(crate) struct Rule {
    pub part: PartId,
    /// What to underline for its declaration.
    pub head: Span,
    pub whose: Whose,
    pub trigger: Trigger,
}

impl Rule {
    pub fn watching(&self) -> Option<&Watching> {
        match &self.trigger {
            Trigger::Watch(watching) => Some(watching),
            _ => None,
        }
    }

    pub fn watcher(&self) -> Option<&Watcher> {
        self.watching()?.body.as_deref()
    }

    /// Whether marking this field sets it off: during this action, or with none, at any time.
    pub fn follows_marking(&self, field: FieldId, action: Option<ActionId>) -> bool {
        let Trigger::Marking(marking) = &self.trigger else {
            return false;
        };
        let is_its_time = match action {
            Some(action) => self.is_during(action),
            None => marking.during.is_none(),
        };
        is_its_time && marking.tracks.contains(&field)
    }

    pub fn is_during(&self, action: ActionId) -> bool {
        let Trigger::Marking(OnMarking {
            during: Some(during),
            ..
        }) = &self.trigger
        else {
            return false;
        };
        during.actions.contains(&action)
    }
}

/// What sets a rule off. Only a watching rule has its steps here. The others' are with the track,
/// the list or the event that they follow.
#[derive(Debug)]
pub(crate) enum Trigger {
    Watch(Watching),
    Marking(OnMarking),
    Adding(ListId),
    After(Vec<ActionId>),
}

#[derive(Debug)]
pub(crate) struct Watching {
    pub watch: Watch,
    pub for_each: Option<ForEach>,
    pub body: Option<Box<Watcher>>,
}

#[derive(Debug)]
pub(crate) struct Watcher {
    pub filter: Option<Expr>,
    pub watched: Expr,
    /// The value that it had at the last look.
    pub before: LocalId,
    /// For `on_squeezing`, how far the value has risen since.
    pub excess: Option<LocalId>,
    pub response: Response,
}

#[derive(Debug)]
pub(crate) struct OnMarking {
    pub tracks: Vec<FieldId>,
    pub span: Span,
    pub during: Option<During>,
}

/// The events and procedures whose own marks alone set a rule off.
#[derive(Debug)]
pub(crate) struct During {
    pub actions: Vec<ActionId>,
    pub span: Span,
    /// Whether any of them marks one of the rule's tracks.
    pub is_reached: bool,
}

/// What a rule does once it is set off.
#[derive(Debug)]
pub(crate) struct Response {
    pub rule: RuleId,
    pub condition: Option<Expr>,
    pub steps: Steps,
}

/// An `on_marking` rule, for one track.
#[derive(Debug)]
pub(crate) struct MarkingRule {
    pub rule: RuleId,
    pub field: FieldId,
    /// One for each entry of its `on_marking` that names the track. The first that applies acts.
    pub cases: Vec<(Members, Response)>,
}

/// Which members of a family a rule or armour applies to.
#[derive(Debug)]
pub(crate) enum Members {
    All,
    Only(usize),
    /// `NAME in FAMILY where …`
    Named(LocalId, Option<Expr>),
}

/// An `on_adding` rule.
#[derive(Debug)]
pub(crate) struct AddingRule {
    /// What it calls the new entry, if anything.
    pub entry: Option<LocalId>,
    pub filter: Option<Expr>,
    pub response: Response,
}

/// What a rule or a window applies to separately.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ForEach {
    pub item: LocalId,
    pub of: Instances,
    /// The family that it names, if it does.
    pub family: Option<FieldId>,
    /// Where the list or the set is named.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Instances {
    Options(SetId),
    Entries(ListId),
}

impl Instances {
    pub fn item_type(self) -> Type {
        match self {
            Self::Options(set) => Type::Option(set),
            Self::Entries(list) => Type::Entry(list, Sheet::InHand),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Window {
    pub name: Word,
    pub part: PartId,
    pub for_each: Option<ForEach>,
    pub whose: Whose,
    pub restarts_on: Vec<Cause>,
    pub is_once: bool,
    pub length: Option<TimerLength>,
    pub timing: Option<Timing>,
    pub opening: Option<Opening>,
}

impl Window {
    pub fn instances(&self) -> Option<Instances> {
        self.for_each.map(|for_each| for_each.of)
    }

    /// The clock that all its timers count on, if there is one.
    pub fn clock(&self) -> Option<ClockId> {
        self.length.as_ref()?.clock
    }
}

/// What restarts a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Any member of it changes or is marked.
    Field(FieldId),
    Member(FieldId, usize),
    /// A field of the window's own entry changes.
    Cell(ListId, CellId),
    Event(EventId),
    AnyEvent,
}

/// How long a window's timer runs.
#[derive(Debug)]
pub(crate) struct TimerLength {
    /// Seconds or a count on `clock`; or if there is none, a `Time`.
    pub value: Expr,
    pub clock: Option<ClockId>,
    /// The unit of story time that it is written in, if that is tied to the real clock.
    pub written_in: Option<ClockId>,
    pub span: Span,
}

/// When a window's timer runs.
#[derive(Debug)]
pub(crate) struct Timing {
    /// The `where` of its `for_each`.
    pub filter: Option<Expr>,
    pub condition: Option<Expr>,
    pub paused_while: Option<Expr>,
    pub aim: Option<Aim<FieldRef>>,
}

/// What a window does when its time is up.
#[derive(Debug)]
pub(crate) struct Opening {
    /// How much it heals or marks. `None` stands for 1.
    pub amount: Option<Expr>,
    pub steps: Option<Steps>,
}
