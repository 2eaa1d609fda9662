//! A ruleset described for people and for user interfaces.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    declare::Quoted,
    model::{
        Action, Bounds, Field, List, Model, Owner, Param, Question, Section, SetId, Setting, Type,
        ValueId, Whose,
    },
    value::Value,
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
    /// Dice that are not yet rolled.
    Dice,
    /// A length of clock time such as `2h`, or of story time such as `2 scenes`.
    Time,
    /// One of the game's characters, by name; or nobody.
    Character,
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
    /// Whether the whole table has one, and not each character.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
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
    /// Whether the whole table has one, and not each character.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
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
    /// Whether it reads shared things and nothing of a character's own, and so is the table's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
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
    pub(crate) fn of(model: &Model) -> Self {
        let ruleset = &model.declarations.ruleset;
        let events = model.events.iter().map(|action| &model.actions[*action]);
        Self {
            name: ruleset.name.prose(),
            about: ruleset.about(),
            credit: ruleset.credit.as_ref().map(Quoted::prose),
            settings: model
                .settings
                .iter()
                .map(|own| setting(model, own))
                .collect(),
            fields: model
                .fields
                .iter()
                .flat_map(|own| members(model, own))
                .collect(),
            lists: model.lists.iter().map(|own| list(model, own)).collect(),
            values: model.values.keys().map(|id| value(model, id)).collect(),
            events: events.map(|own| event(model, own)).collect(),
            questions: model
                .questions
                .iter()
                .map(|own| question(model, own))
                .collect(),
            results: model.results.iter().map(|own| own.name.clone()).collect(),
            story_time: model
                .story_time
                .iter()
                .map(|unit| unit.name.clone())
                .collect(),
        }
    }
}

fn kind(model: &Model, ty: Type, Bounds { min, max }: Bounds) -> Kind {
    let options = |set: SetId| model.sets[set].names().map(String::from).collect();
    match ty {
        Type::Number | Type::Pool(_) => Kind::Number { min, max },
        Type::Flag => Kind::Flag,
        Type::Text => Kind::Text,
        Type::Duration => Kind::Duration,
        Type::Time => Kind::Time,
        Type::Dice => Kind::Dice,
        Type::Character => Kind::Character,
        Type::Option(set) => Kind::OneOf {
            options: options(set),
        },
        Type::Several(set) => Kind::SeveralOf {
            options: options(set),
        },
        Type::Entry(list, _) => Kind::Entry {
            list: model.lists[list].name.text.clone(),
        },
    }
}

fn parameter(model: &Model, param: &Param) -> Parameter {
    let mut about_options = BTreeMap::new();
    if let Some(set) = param.ty.options() {
        for option in &model.sets[set].members {
            if let Some(about) = &option.about {
                about_options.insert(option.name.clone(), about.clone());
            }
        }
    }
    Parameter {
        name: param.name.clone(),
        about: param.about.clone(),
        kind: kind(model, param.ty, param.bounds),
        required: param.is_required(),
        default: param.default.clone(),
        about_options,
    }
}

fn setting(model: &Model, setting: &Setting) -> SettingOutline {
    SettingOutline {
        name: setting.name.clone(),
        about: setting.about.clone(),
        ruling: setting.ruling.clone(),
        kind: kind(model, setting.ty, setting.bounds),
        value: model.decode(setting.ty, setting.value),
    }
}

fn members(model: &Model, field: &Field) -> impl Iterator<Item = FieldOutline> {
    (0..model.size_of(field)).map(|member| FieldOutline {
        name: model.member_name(field, member),
        family: field.family.map(|_| field.name.text.clone()),
        about: field.about.clone(),
        is_stat: field.section == Section::Stats,
        shared: field.whose == Whose::Table,
        kind: kind(model, field.ty, field.range.bounds()),
    })
}

fn list(model: &Model, list: &List) -> ListOutline {
    ListOutline {
        name: list.name.text.clone(),
        about: list.about.clone(),
        fields: list
            .cells
            .iter()
            .map(|cell| parameter(model, cell))
            .collect(),
        shared: list.whose == Whose::Table,
    }
}

fn value(model: &Model, id: ValueId) -> ValueOutline {
    let value = &model.values[id];
    ValueOutline {
        name: value.name.text.clone(),
        about: value.about.clone(),
        parameters: value
            .params
            .iter()
            .map(|own| parameter(model, own))
            .collect(),
        kind: kind(model, value.ty().unwrap_or(Type::Number), Bounds::default()),
        shared: model.whose_value(id) == Whose::Table,
    }
}

fn event(model: &Model, event: &Action) -> EventOutline {
    EventOutline {
        name: event.name.text.clone(),
        about: event.about.clone(),
        parameters: event
            .offered_params()
            .map(|own| parameter(model, own))
            .collect(),
    }
}

fn question(model: &Model, question: &Question) -> QuestionOutline {
    let options = question
        .option_keys()
        .map(|key| model.decode(Type::Text, key));
    QuestionOutline {
        name: question.name.clone(),
        about: question.about.clone(),
        owner: question.owner,
        options: options.map(|name| name.to_string()).collect(),
    }
}
