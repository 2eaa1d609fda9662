//! A ruleset described for people and for user interfaces.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    Value,
    ir::{Bounds, Param, Program, Type, fold},
    ron::{Entry, Item, Shape},
    text::reflow,
};

/// What a ruleset has, with names and types and no behaviour.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// The game's name.
    pub name: String,
    /// What it is like.
    pub about: Option<String>,
    /// Whose game it is.
    pub credit: Option<String>,
    /// Its settings.
    pub settings: Vec<SettingOutline>,
    /// Its stats and tracks, with each member of a family apart.
    pub fields: Vec<FieldOutline>,
    /// Its lists and ladders of slots.
    pub lists: Vec<ListOutline>,
    /// Its named values and functions.
    pub values: Vec<ValueOutline>,
    /// Its events.
    pub events: Vec<EventOutline>,
    /// Its rolls and choices.
    pub questions: Vec<QuestionOutline>,
    /// The names that can follow `last.`.
    pub results: Vec<String>,
    /// Its units of story time.
    pub story_time: Vec<String>,
}

/// The values that something can take. An end is given where it is known before play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Kind {
    #[non_exhaustive]
    Number {
        min: Option<i64>,
        max: Option<i64>,
    },
    Flag,
    Text,
    Duration,
    #[non_exhaustive]
    OneOf {
        options: Vec<String>,
    },
    #[non_exhaustive]
    SeveralOf {
        options: Vec<String>,
    },
    /// An entry of this list.
    #[non_exhaustive]
    Entry {
        list: String,
    },
}

/// A setting.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SettingOutline {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub about: Option<String>,
    /// What was decided, where the game is silent or unclear.
    pub ruling: Option<String>,
    /// What it can be.
    pub kind: Kind,
    /// What it is.
    pub value: Value,
}

/// How a number is drawn on a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DrawnAs {
    /// As its value.
    Plain,
    /// As a row of boxes.
    Boxes,
    /// As a circle of segments.
    Clock,
}

/// A stat or track.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FieldOutline {
    /// Its name, as a `character` line or an expression would spell it.
    pub name: String,
    /// The family that it is a member of.
    pub family: Option<String>,
    /// What it is for.
    pub about: Option<String>,
    /// Whether it is a stat, and not a track.
    pub is_stat: bool,
    /// What it can be.
    pub kind: Kind,
}

/// A list, or a ladder of slots.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ListOutline {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub about: Option<String>,
    /// The fields of an entry. The first names it.
    pub fields: Vec<Parameter>,
}

/// Something that an event or a function takes, or a field of a list's entries.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub about: Option<String>,
    /// What it can be.
    pub kind: Kind,
    /// Whether it must be given.
    pub required: bool,
    /// The expression that stands in when it is not.
    pub default: Option<String>,
    /// What each of its options means, for those that say.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub about_options: BTreeMap<String, String>,
}

/// A named value, or a function.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValueOutline {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub about: Option<String>,
    /// What it takes.
    pub parameters: Vec<Parameter>,
    /// What it gives.
    pub kind: Kind,
}

/// An event.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EventOutline {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub about: Option<String>,
    /// What it takes, in the order that bare values fill.
    pub parameters: Vec<Parameter>,
}

/// Who makes a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Owner {
    /// The character's player.
    Player,
    /// The game master.
    Gm,
}

/// A roll or a choice.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct QuestionOutline {
    /// Its name.
    pub name: String,
    /// What it asks.
    pub about: Option<String>,
    /// Whose choice it is. A roll has no owner.
    pub owner: Option<Owner>,
    /// The named options that it can ever offer.
    pub options: Vec<String>,
}

impl Outline {
    pub(crate) fn of(program: &Program) -> Self {
        let kind = |ty: Type, Bounds { min, max }: Bounds| {
            let options = |set: usize| program.sets[set].names().map(String::from).collect();
            match ty {
                Type::Number | Type::Pool(_) => Kind::Number { min, max },
                Type::Flag => Kind::Flag,
                Type::Text => Kind::Text,
                Type::Duration => Kind::Duration,
                Type::Option(set) => Kind::OneOf {
                    options: options(set),
                },
                Type::Several(set) => Kind::SeveralOf {
                    options: options(set),
                },
                Type::Entry(list, _) => Kind::Entry {
                    list: program.lists[list].name.clone(),
                },
            }
        };
        let parameter = |param: &Param| Parameter {
            name: param.name.clone(),
            about: param.about.clone(),
            kind: kind(param.ty, param.bounds),
            required: !param.optional && param.default.is_none(),
            default: param.default.clone(),
            about_options: match param.ty {
                Type::Option(set) | Type::Several(set) => (program.sets[set].members.iter())
                    .filter_map(|member| Some((member.name.clone(), member.about.clone()?)))
                    .collect(),
                _ => BTreeMap::new(),
            },
        };
        let fixed = |routine: Option<usize>| program.routines[routine?].body.constant();
        let spelt = |key: i64| program.decode(Type::Text, key, &|_| None).to_string();
        Self {
            name: program.name.clone(),
            about: program.about.clone(),
            credit: program.credit.clone(),
            settings: Vec::from_iter(program.settings.iter().map(|setting| SettingOutline {
                name: setting.name.clone(),
                about: setting.about.clone(),
                ruling: setting.ruling.clone(),
                kind: kind(setting.ty, setting.bounds),
                value: program.decode(setting.ty, setting.value, &|_| None),
            })),
            fields: Vec::from_iter(program.field_members().map(|(field, member)| FieldOutline {
                name: program.slot_name(field, member),
                family: field.family.map(|_| field.name.clone()),
                about: field.about.clone(),
                is_stat: field.is_stat,
                kind: kind(
                    field.ty,
                    Bounds {
                        min: fixed(field.min),
                        max: fixed(field.max),
                    },
                ),
            })),
            lists: Vec::from_iter(program.lists.iter().map(|list| {
                ListOutline {
                    name: list.name.clone(),
                    about: list.about.clone(),
                    fields: list
                        .fields
                        .iter()
                        .map(|(field, _)| parameter(field))
                        .collect(),
                }
            })),
            values: Vec::from_iter(program.values.iter().map(|value| ValueOutline {
                name: value.name.clone(),
                about: value.about.clone(),
                parameters: value.params.iter().map(parameter).collect(),
                kind: kind(program.routines[value.routine].ty, Bounds::default()),
            })),
            events: Vec::from_iter(program.events.iter().map(|event| EventOutline {
                name: event.name.clone(),
                about: event.about.clone(),
                parameters: event.params.iter().map(parameter).collect(),
            })),
            questions: Vec::from_iter(program.questions.iter().map(|question| {
                QuestionOutline {
                    name: question.name.clone(),
                    about: question.about.clone(),
                    owner: question.owner,
                    options: question
                        .names
                        .iter()
                        .filter(|(alias, name)| alias == name)
                        .map(|(_, name)| spelt(*name))
                        .collect(),
                }
            })),
            results: program
                .results
                .iter()
                .map(|(name, _)| name.clone())
                .collect(),
            story_time: program.story_time.clone(),
        }
    }
}

/// Part of a ruleset's text, without its layout or comments.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Written {
    /// A number, a flag, a bare word or quoted text. Lines lose their indent.
    Plain(String),
    /// `[…]`
    List(Vec<Written>),
    /// `{"name": …}`
    Names(Vec<(String, Written)>),
    /// `Kind(field: …)`, with field names in lower case. The kind may be empty, and the value
    /// in `Kind(value)` is a field with an empty name.
    Record(String, Vec<(String, Written)>),
}

impl Written {
    pub(crate) fn of(item: &Item) -> Self {
        let kind = item
            .kind()
            .map(|kind| kind.text.clone())
            .unwrap_or_default();
        match &item.shape {
            Shape::Number(number) => Self::Plain(number.to_string()),
            Shape::Flag(flag) => Self::Plain(flag.to_string()),
            Shape::Text(text) | Shape::Word(text) => Self::Plain(
                text.text
                    .lines()
                    .map(str::trim)
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
            Shape::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Shape::Map(entries) => Self::Names(
                entries
                    .iter()
                    .map(|entry| (reflow(entry.name()), Self::of(&entry.value)))
                    .collect(),
            ),
            Shape::Record(_, fields) => Self::Record(
                kind,
                fields
                    .iter()
                    .map(|field: &Entry| (field.folded(), Self::of(&field.value)))
                    .collect(),
            ),
            Shape::Wrapped(_, inner) => Self::Record(kind, vec![(String::new(), Self::of(inner))]),
        }
    }

    /// Its names or fields, each with its value.
    pub fn entries(&self) -> &[(String, Written)] {
        match self {
            Self::Names(entries) | Self::Record(_, entries) => entries,
            _ => &[],
        }
    }

    /// The value of one of its names or fields.
    pub fn get(&self, name: &str) -> Option<&Written> {
        self.entries()
            .iter()
            .find(|(own, _)| fold(own) == fold(name))
            .map(|(_, value)| value)
    }
}

/// On one line, much as in RON but with no quotes.
impl std::fmt::Display for Written {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let entry = |(name, value): &(String, Written)| {
            if name.is_empty() {
                value.to_string()
            } else {
                format!("{name}: {value}")
            }
        };
        let entries = self
            .entries()
            .iter()
            .map(entry)
            .collect::<Vec<_>>()
            .join(", ");
        match self {
            Self::Plain(text) => f.write_str(&text.replace('\n', " ⏎ ")),
            Self::List(items) => write!(
                f,
                "[{}]",
                items
                    .iter()
                    .map(Self::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Self::Names(_) => write!(f, "{{{entries}}}"),
            Self::Record(kind, _) => write!(f, "{kind}({entries})"),
        }
    }
}
