//! What is on a sheet: stats, tracks, families of them, lists and ladders of slots.

use serde::Deserialize;

use super::{
    At, Column, Described, Formula, Many, Name, Named, Quoted, Rows, Spec, Steps, TypeName,
    mistakes::clash,
    specs::{Defaulted, EntryField, Listed, Ranged},
};
use crate::{error::Draft, source::Span};

/// One entry of `stats`, `tracks` or `shared`.
#[derive(Debug, Deserialize)]
#[serde(from = "Kind")]
pub(crate) enum OnSheet {
    Field(Box<Field>),
    List(Box<List>),
}

/// A stat or a track, or a family of them.
#[derive(Debug)]
pub(crate) struct Field {
    pub spec: Spec,
    pub family: Family,
    /// Which characters have it, if not all do.
    pub only_if: Option<Formula>,
    pub overflow: Option<Formula>,
    /// What it has for being declared as a `Track`, if it is.
    pub track: Option<Track>,
}

#[derive(Debug)]
pub(crate) struct List {
    pub fields: Named<Described<EntryField>>,
    pub named_by: Option<Name>,
    /// What it has for being declared as `Slots`, if it is.
    pub ladder: Option<Ladder>,
}

#[derive(Deserialize)]
enum Kind {
    Number(MaybeFamily<Ranged>),
    Flag(MaybeFamily<Overflowing<Defaulted>>),
    Text(MaybeFamily<Defaulted>),
    Duration(MaybeFamily<Ranged>),
    Time(MaybeFamily<Defaulted>),
    Dice(MaybeFamily<Defaulted>),
    Character(MaybeFamily<Defaulted>),
    OneOf(MaybeFamily<Overflowing<Listed>>),
    SeveralOf(MaybeFamily<Listed>),
    Track(MaybeFamily<TrackFields>),
    List {
        #[serde(default)]
        fields: Named<Described<EntryField>>,
        named_by: Option<Name>,
    },
    Slots(Slots),
}

#[derive(Deserialize)]
struct MaybeFamily<T> {
    #[serde(rename = "<itself>")]
    own: T,
    members: Option<At<Rows>>,
    columns: Option<Named<Described<Column>>>,
    for_each: Option<At<Name>>,
    only_if: Option<Formula>,
}

/// The fields that make one stat or track into several.
#[derive(Debug)]
pub(crate) struct Family {
    pub members: Option<At<Rows>>,
    pub columns: Option<Named<Described<Column>>>,
    /// A table or another family, whose members it has too.
    pub for_each: Option<At<Name>>,
}

#[derive(Deserialize)]
struct Overflowing<T> {
    #[serde(rename = "<itself>")]
    own: T,
    overflow: Option<Formula>,
}

#[derive(Deserialize)]
struct TrackFields {
    max: Option<Formula>,
    max_total: Option<Formula>,
    min: Option<Formula>,
    start: Option<Formula>,
    #[serde(default)]
    counts: Counts,
    marking: Option<Formula>,
    overflow: Option<Formula>,
    labels: Option<Many<Quoted>>,
    drawn_as: Option<Drawing>,
}

#[derive(Debug)]
pub(crate) struct Track {
    pub counts: Counts,
    /// The length of one row of boxes that a family's members share.
    pub max_total: Option<Formula>,
    /// Its value after a mark, in place of adding.
    pub marking: Option<Formula>,
    pub labels: Option<Many<Quoted>>,
    pub drawn_as: Option<Drawing>,
}

/// Which way marks move a track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename = "<keyword>")]
pub(crate) enum Counts {
    #[default]
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename = "<keyword>")]
pub(crate) enum Drawing {
    Boxes,
    Clock,
    Number,
}

#[derive(Deserialize)]
struct Slots {
    #[serde(rename = "<itself>")]
    ladder: Ladder,
    #[serde(default)]
    fields: Named<Described<EntryField>>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Ladder {
    /// The room at each level.
    pub slots: At<Named<Formula>>,
    /// A table that names the levels, if they are not numbers.
    pub levels: Option<Name>,
    #[serde(default)]
    pub when_full: WhenFull,
    pub repeated: Option<Many<Described<Case>>>,
    pub on_moving_up: Option<Steps>,
    pub past_the_top: Steps,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename = "<keyword>")]
pub(crate) enum WhenFull {
    #[default]
    MoveUp,
    PastTheTop,
}

/// What a harm does to an entry of the same name.
#[derive(Debug, Deserialize)]
pub(crate) struct Case {
    pub old: Option<At<Many<Formula>>>,
    pub new: Option<At<Many<Formula>>>,
    #[serde(rename = "if")]
    pub condition: Option<Formula>,
    pub becomes: Becomes,
}

/// The model has the same cases, with the level resolved.
#[derive(Debug, Deserialize)]
pub(crate) enum Becomes<Level = Formula> {
    Unchanged,
    PastTheTop,
    #[serde(rename = "<other>")]
    Level(Level),
}

impl Field {
    pub fn counts(&self) -> Counts {
        self.track.as_ref().map_or(Counts::Up, |track| track.counts)
    }

    pub fn max_total(&self) -> Option<&Formula> {
        self.track.as_ref()?.max_total.as_ref()
    }

    pub fn has_max(&self) -> bool {
        let max = self.spec.max.as_ref();
        max.is_some_and(|max| !max.is_unlimited()) || self.max_total().is_some()
    }

    /// Whether its fields go together. `head` is where it is.
    pub fn check(&self, head: Span, kind: &str) -> Result<(), Draft> {
        self.family.check(head, kind)?;
        let Some(total) = self.max_total() else {
            return Ok(());
        };
        if self.family.members.is_none() && self.family.for_each.is_none() {
            let help = "list the kinds that share the row, as in `members: [\"bruised\", \"cut\"]`. \
                        For one track, write `max`";
            return Err(Draft::new(total.head(), "`max_total` is for a family").help(help));
        }
        if self.counts() == Counts::Down || self.spec.min.is_some() {
            let message = "members that share a row count their marks up from 0";
            return Err(Draft::new(total.head(), message).help("take `counts` and `min` out"));
        }
        Ok(())
    }
}

impl Family {
    fn check(&self, head: Span, kind: &str) -> Result<(), Draft> {
        match (&self.members, &self.for_each) {
            (Some(_), Some(for_each)) => Err(clash("members", "for_each", for_each.head)),
            (None, _) if self.columns.is_some() => {
                Err(Draft::new(head, format!("this `{kind}` needs `members`"))
                    .help("add it, as in `members: { \"head\": (size: 1) }`"))
            }
            _ => Ok(()),
        }
    }
}

impl<T> MaybeFamily<T> {
    /// `read` gives the field as it would be on its own.
    fn field(self, read: impl FnOnce(T) -> Single) -> OnSheet {
        let single = read(self.own);
        OnSheet::Field(Box::new(Field {
            spec: single.spec,
            only_if: self.only_if,
            overflow: single.overflow,
            track: single.track,
            family: Family {
                members: self.members,
                columns: self.columns,
                for_each: self.for_each,
            },
        }))
    }
}

/// A [`Field`], less its family.
struct Single {
    spec: Spec,
    overflow: Option<Formula>,
    track: Option<Track>,
}

impl Single {
    fn new(spec: Spec, overflow: Option<Formula>) -> Self {
        Self {
            spec,
            overflow,
            track: None,
        }
    }

    fn track(fields: TrackFields) -> Self {
        Self {
            spec: Spec {
                ty: TypeName::Number,
                default: fields.start,
                min: fields.min,
                max: fields.max,
            },
            overflow: fields.overflow,
            track: Some(Track {
                counts: fields.counts,
                max_total: fields.max_total,
                marking: fields.marking,
                labels: fields.labels,
                drawn_as: fields.drawn_as,
            }),
        }
    }
}

impl From<Kind> for OnSheet {
    fn from(kind: Kind) -> Self {
        let plain = |spec| Single::new(spec, None);
        match kind {
            Kind::Number(it) => it.field(|own| plain(own.spec(TypeName::Number))),
            Kind::Text(it) => it.field(|own| plain(own.spec(TypeName::Text))),
            Kind::Duration(it) => it.field(|own| plain(own.spec(TypeName::Duration))),
            Kind::Time(it) => it.field(|own| plain(own.spec(TypeName::Time))),
            Kind::Dice(it) => it.field(|own| plain(own.spec(TypeName::Dice))),
            Kind::Character(it) => it.field(|own| plain(own.spec(TypeName::Character))),
            Kind::SeveralOf(it) => it.field(|own| plain(own.spec(TypeName::SeveralOf))),
            Kind::Flag(it) => it.field(|it| Single::new(it.own.spec(TypeName::Flag), it.overflow)),
            Kind::OneOf(it) => {
                it.field(|it| Single::new(it.own.spec(TypeName::OneOf), it.overflow))
            }
            Kind::Track(it) => it.field(Single::track),
            Kind::List { fields, named_by } => Self::List(Box::new(List {
                fields,
                named_by,
                ladder: None,
            })),
            Kind::Slots(slots) => Self::List(Box::new(List {
                fields: slots.fields,
                named_by: None,
                ladder: Some(slots.ladder),
            })),
        }
    }
}
