//! Rules and windows, which act by themselves.

use serde::Deserialize;

use super::{
    At, Code, Formula, Many, Name, Steps, Things, Time,
    mistakes::{Alternative, exactly_one},
};
use crate::{error::Draft, source::Span};

/// One entry of `escalation` or `healing`.
#[derive(Debug, Deserialize)]
pub(crate) enum Reaction {
    Rule(Box<Rule>),
    Window(Box<Window>),
}

#[derive(Debug, Deserialize)]
pub(crate) struct Rule {
    on_reaching: Option<Formula>,
    on_marking: Option<At<Many<Code<Things>>>>,
    on_adding: Option<At<Code<Things>>>,
    on_event: Option<At<Many<Name>>>,
    on_change: Option<Formula>,
    on_rising: Option<Formula>,
    on_falling: Option<Formula>,
    on_squeezing: Option<At<Code<Things>>>,
    pub during: Option<At<Many<Name>>>,
    pub for_each: Option<Code<Things>>,
    #[serde(rename = "if")]
    pub condition: Option<Formula>,
    pub then: Steps,
    /// Whether it acts once, for the table.
    #[serde(default)]
    pub shared: bool,
}

/// What sets a rule off.
#[derive(Clone, Copy)]
pub(crate) enum Trigger<'a> {
    Watch(Watch, &'a Formula),
    Marking(&'a At<Many<Code<Things>>>),
    Adding(&'a Code<Things>),
    /// A track has lost marks to a falling `max`.
    Squeezing(&'a Code<Things>),
    /// One of these events or procedures has done its steps.
    Action(&'a At<Many<Name>>),
}

/// What a rule watches a value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    Reaching,
    Change,
    Rising,
    Falling,
}

impl Rule {
    /// Its one trigger. `head` is where the rule is.
    pub fn trigger<'a>(&'a self, head: Span) -> Result<Trigger<'a>, Draft> {
        let watching = |field, watch, value: &'a Option<Formula>| Alternative {
            field,
            given: value
                .as_ref()
                .map(|value| (value.head(), Trigger::Watch(watch, value))),
        };
        let marking = self.on_marking.as_ref();
        let adding = self.on_adding.as_ref();
        let event = self.on_event.as_ref();
        let squeezing = self.on_squeezing.as_ref();
        let alternatives = [
            watching("on_reaching", Watch::Reaching, &self.on_reaching),
            Alternative {
                field: "on_marking",
                given: marking.map(|tracks| (tracks.head, Trigger::Marking(tracks))),
            },
            Alternative {
                field: "on_adding",
                given: adding.map(|list| (list.head, Trigger::Adding(list))),
            },
            Alternative {
                field: "on_event",
                given: event.map(|actions| (actions.head, Trigger::Action(actions))),
            },
            watching("on_change", Watch::Change, &self.on_change),
            watching("on_rising", Watch::Rising, &self.on_rising),
            watching("on_falling", Watch::Falling, &self.on_falling),
            Alternative {
                field: "on_squeezing",
                given: squeezing.map(|track| (track.head, Trigger::Squeezing(track))),
            },
        ];

        let has_none = alternatives.iter().all(|trigger| trigger.given.is_none());
        match exactly_one(head, alternatives) {
            Err(draft) if has_none && self.condition.is_some() => Err(draft.help(
                "`if` only holds a rule back. To fire when the condition turns true, write \
                 `on_reaching` in its place",
            )),
            trigger => trigger,
        }
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Window {
    pub after: At<Length>,
    #[serde(rename = "while")]
    pub condition: Option<Formula>,
    pub paused_while: Option<Formula>,
    heals: Option<Formula>,
    marks: Option<Formula>,
    pub by: Option<Formula>,
    pub then: Option<Steps>,
    #[serde(default)]
    pub once: bool,
    #[serde(default)]
    pub restarts_on: Many<Name>,
    pub for_each: Option<Code<Things>>,
    /// Whether it has one timer, for the table.
    #[serde(default)]
    pub shared: bool,
}

#[derive(Debug, Deserialize)]
pub(crate) enum Length {
    #[serde(rename = "<text>", alias = "<word>")]
    Time(Code<Time>),
    /// Anything else, which is a mistake.
    #[serde(rename = "<other>")]
    Other,
}

/// What a window does to a track. The model has the same cases, with the track resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Aim<Track> {
    Heals(Track),
    Marks(Track),
}

impl Window {
    /// The track that it heals or marks, unless it has only steps. `head` is where the window is.
    pub fn aim(&self, head: Span) -> Result<Option<Aim<&Formula>>, Draft> {
        if self.heals.is_none() && self.marks.is_none() && self.by.is_none() {
            return match self.then {
                Some(_) => Ok(None),
                None => Err(Draft::new(head, "this needs `heals`, `marks` or `then`")
                    .help("add one of them")),
            };
        }

        let heals = self.heals.as_ref();
        let marks = self.marks.as_ref();
        let alternatives = [
            Alternative {
                field: "heals",
                given: heals.map(|track| (track.head(), Aim::Heals(track))),
            },
            Alternative {
                field: "marks",
                given: marks.map(|track| (track.head(), Aim::Marks(track))),
            },
        ];
        exactly_one(head, alternatives).map(Some)
    }
}
