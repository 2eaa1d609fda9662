//! The words for characters, and for what is read on another's sheet.

use super::{
    Book,
    expr::{Phrase, Reach, Sense},
    markdown::term,
};
use crate::{
    model::{Meaning, Name, Type},
    syntax::{Expr, Form, Word},
};

pub(super) const HOW_CHARACTERS_WORK: &str = "“This character” is the one whose event or rule it \
    is, and a name with no owner before it is on their sheet. Their allies are the others on their \
    side, and their enemies are all the rest. What is done to another character meets that one’s \
    own armour and rules, and if any part of an event is not allowed, none of it happens.";

impl Book<'_> {
    /// Whether a name has none of the meanings that would hide one of the language's own words.
    fn is_left_to_the_language(&self, name: &Word) -> bool {
        !self.mentions.contains_key(&name.span)
            && self.model.name(&name.key).is_none()
            && !self.model.symbols.contains_key(&name.key)
    }

    /// `self`, `nobody`, `everyone`, `allies` or `enemies`.
    pub(super) fn character_word(&self, name: &Word) -> Option<&'static str> {
        let words = match name.key.as_str() {
            "self" => "this character",
            "nobody" => "nobody",
            "everyone" => "all the characters",
            "allies" => "this character’s allies",
            "enemies" => "this character’s enemies",
            _ => return None,
        };
        self.is_left_to_the_language(name).then_some(words)
    }

    /// Whether it stands for several characters, as `everyone` and `target.allies` do.
    pub(super) fn is_a_company(&self, things: &Expr) -> bool {
        last_name(things).is_some_and(|name| {
            matches!(name.key.as_str(), "everyone" | "allies" | "enemies")
                && self.is_left_to_the_language(name)
        })
    }

    /// Which of the ruleset's names this is, bare or after a character and a dot.
    pub(super) fn meaning_on_any_sheet(&self, expr: &Expr) -> Option<Name> {
        match &expr.form {
            Form::Name(name) => self.meaning(name),
            Form::Member(_, member) => match self.mentions.get(&member.name()?.span)? {
                Meaning::Declared(name) => Some(*name),
                _ => None,
            },
            _ => None,
        }
    }

    /// The type of a stat, a track or a value, on whoever's sheet.
    pub(super) fn type_on_sheet(&self, expr: &Expr) -> Option<Type> {
        match self.meaning_on_any_sheet(expr)? {
            Name::Field(field) | Name::Member(field, _) => Some(self.model.fields[field].ty),
            Name::Value(value) => self.model.values[value].ty(),
            Name::Setting(_) | Name::Table(_) | Name::List(_) => None,
        }
    }

    /// `target.modifier(luck)`: a call that is worked out on the sheet of `owner`.
    pub(super) fn call_on(&self, owner: &Expr, name: &Word, arguments: &[Expr]) -> Phrase {
        let owner = self.within(owner, Reach::Word);
        let call = self.call(name, arguments);
        if self.procedure_called(name).is_some() {
            Reach::Phrase.of(format!("the result when {owner} follows {}", call.words))
        } else if matches!(self.model.name(&name.key), Some(Name::Value(_))) {
            call.reach.of(format!("{owner}’s {}", call.words))
        } else {
            Reach::Clause.of(format!("{}, on {owner}’s sheet", call.words))
        }
    }

    /// `not target.locked(part)`, if that is a value whose opposite has plain words.
    pub(super) fn failed_test_on(&self, owner: &Expr, member: &Expr) -> Option<Phrase> {
        let Form::Call(name, arguments) = &member.form else {
            return None;
        };
        if !matches!(self.model.name(&name.key), Some(Name::Value(_))) {
            return None;
        }
        let test = self.test(name, arguments, Sense::Fails)?;
        let owner = self.within(owner, Reach::Word);
        Some(test.reach.of(format!("{owner}’s {}", test.words)))
    }

    /// `has(tail)`, or `has(target.tail)`.
    pub(super) fn has(&self, track: &Expr, sense: Sense) -> Phrase {
        let verb = sense.either("has", "has no");
        Reach::Test.of(match &track.form {
            Form::Member(owner, member) if let Some(name) = member.name() => {
                let owner = self.within(owner, Reach::Word);
                format!("{owner} {verb} {}", term(&name.text))
            }
            _ => format!("the character {verb} {}", self.expr(track)),
        })
    }
}

/// The `hp` of `hp`, or of `target.hp`.
fn last_name(expr: &Expr) -> Option<&Word> {
    match &expr.form {
        Form::Member(_, member) => member.name(),
        _ => expr.name(),
    }
}

/// Whether a track is written after a character, as `target.hp` and `target.hurt[part]` are.
pub(super) fn has_an_owner(track: &Expr) -> bool {
    match &track.form {
        Form::Index(family, _) => has_an_owner(family),
        form => matches!(form, Form::Member(..)),
    }
}
