//! What `help` says of each thing that a ruleset names.

use harm_engine::{
    EventOutline, FieldOutline, Game, Kind, Outline, Owner, Parameter, PlayedBy, QuestionOutline,
    Side, Value, ValueOutline,
};

use super::complete::shared_names;

/// A name or a form of words, and what it means.
pub struct Definition {
    pub term: String,
    pub meaning: String,
}

impl Definition {
    pub fn new(term: &str, meaning: &str) -> Self {
        Self {
            term: term.into(),
            meaning: meaning.into(),
        }
    }

    /// One whose meaning is what kind of thing it is, and then the ruleset's own words about it.
    fn described(term: &str, what: &str, about: Option<&str>) -> Self {
        Self::new(term, &described(what, about))
    }
}

/// Everything with a name but the events.
pub fn definitions(game: &Game, outline: &Outline) -> Vec<Definition> {
    let shared = shared_names(game);
    let article = |name| {
        if shared.contains(name) {
            "a shared"
        } else {
            "a"
        }
    };
    let mut all = vec![];
    for field in &outline.fields {
        let definition = define_field(field, article(&field.name));
        if let Some(family) = &field.family {
            let meaning = format!("has {}, {}", field.name, definition.meaning);
            all.push(Definition::new(family, &meaning));
        }
        all.push(definition);
    }
    for list in &outline.lists {
        let what = format!(
            "{} list whose entries have {}",
            article(&list.name),
            names(&list.fields)
        );
        all.push(Definition::described(
            &list.name,
            &what,
            list.about.as_deref(),
        ));
    }
    all.extend(outline.values.iter().map(define_value));
    for setting in &outline.settings {
        let what = format!("a setting, now {}", setting.value);
        let about = setting.about.as_deref().or(setting.ruling.as_deref());
        all.push(Definition::described(&setting.name, &what, about));
    }
    all.extend(outline.questions.iter().map(define_question));
    all.extend(game.sides().iter().map(|side| define_side(side, game)));
    all
}

pub fn define_parameter(parameter: &Parameter) -> Definition {
    let kind = kind_in_words(&parameter.kind);
    let what = match &parameter.default {
        Some(default) => format!("{kind}; {default} unless given"),
        None if parameter.required => kind,
        None => format!("{kind}; may be left out"),
    };
    Definition::described(&parameter.name, &what, parameter.about.as_deref())
}

/// How an event is typed, as "hit AMOUNT …".
pub fn usage(event: &EventOutline) -> String {
    let mut words = vec![event.name.clone()];
    for parameter in &event.parameters {
        if parameter.required {
            words.push(parameter.name.to_uppercase());
        }
    }
    if event.parameters.iter().any(|parameter| !parameter.required) {
        words.push("…".into());
    }
    words.join(" ")
}

pub fn described(what: &str, about: Option<&str>) -> String {
    match about {
        Some(about) => format!("{what}. {about}"),
        None => what.into(),
    }
}

fn define_side(side: &Side, game: &Game) -> Definition {
    let members = game
        .characters()
        .filter(|(who, _)| side.members.contains(who));
    let mut names: Vec<&str> = members.map(|(_, name)| name).collect();
    if names.is_empty() {
        names.push("no one");
    }
    let what = match side.played_by {
        PlayedBy::Gm => "a side that the GM plays",
        _ => "a side",
    };
    Definition::new(&side.name, &format!("{what}, with {}", names.join(", ")))
}

/// `article` is "a" or "a shared".
fn define_field(field: &FieldOutline, article: &str) -> Definition {
    let role = if field.is_stat { "stat" } else { "track" };
    let what = format!("{article} {role}, {}", kind_in_words(&field.kind));
    Definition::described(&field.name, &what, field.about.as_deref())
}

fn define_value(value: &ValueOutline) -> Definition {
    let call = if value.parameters.is_empty() {
        value.name.clone()
    } else {
        format!("{}({})", value.name, names(&value.parameters))
    };
    let what = format!("a value, shown by `measure {call}`");
    Definition::described(&value.name, &what, value.about.as_deref())
}

fn define_question(question: &QuestionOutline) -> Definition {
    let kind = match question.owner {
        None => "a roll",
        Some(Owner::Gm) => "the GM's choice",
        Some(Owner::Chance) => "picked at random",
        Some(_) => "the player's choice",
    };
    let options = if question.options.is_empty() {
        "…".into()
    } else {
        question.options.join("|")
    };
    let name = &question.name;
    let what = format!("{kind}, which a line can answer with `{name}={options}`");
    Definition::described(name, &what, question.about.as_deref())
}

fn names(parameters: &[Parameter]) -> String {
    let names: Vec<&str> = parameters
        .iter()
        .map(|parameter| parameter.name.as_str())
        .collect();
    names.join(", ")
}

fn kind_in_words(kind: &Kind) -> String {
    match kind {
        Kind::Number { min, max, .. } => match (min, max) {
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("a number from {min}"),
            (None, Some(max)) => format!("a number up to {max}"),
            (None, None) => "a number".into(),
        },
        Kind::Flag => "true or false".into(),
        Kind::Text => format!("text, as in {}", Value::from("some words").literal()),
        Kind::Duration => "a length of time, as in 2h".into(),
        Kind::Time => "clock time or story time, as in 2h".into(),
        Kind::Character => "a character, by name".into(),
        Kind::Dice => "dice, as in 1d8+3".into(),
        Kind::OneOf { options, .. } => format!("one of {}", options.join(", ")),
        Kind::SeveralOf { options, .. } => format!("any of [{}]", options.join(", ")),
        _ => "a number".into(),
    }
}
