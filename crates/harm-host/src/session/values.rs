//! A request's arguments, starting values and answers, any of which may be a character.
//!
//! Where a character is wanted, `null` is nobody and an object is a reference. Anywhere else `null` is
//! the same as leaving the value out, and an object is a mistake.

use harm_dsl::ir::{Program, Type, fold};
use harm_engine::{Call, Value, internals::name_of};
use serde_json::Value as Json;

use super::Session;
use crate::{
    Failure,
    request::{Request, wrong},
};

/// What a value is given for.
#[derive(Clone, Copy)]
enum Wanted {
    Character,
    Other,
}

impl Wanted {
    fn character_if(is_character: bool) -> Self {
        if is_character {
            Self::Character
        } else {
            Self::Other
        }
    }
}

impl Session {
    /// Takes a request's `event` and `arguments`.
    pub(super) fn take_event(&self, request: &mut Request) -> Result<Call, Failure> {
        let event: String = request.required("event")?;
        let arguments = request.object("arguments")?;

        let ruleset = self.game.ruleset();
        let failure = |error| self.failure(&error);
        let mut call = Call::new(ruleset, &event).map_err(failure)?;
        for (name, json) in arguments {
            let wanted = Wanted::character_if(call.takes_character(&name));
            if let Some(value) = self.read_value(&format!("arguments.{name}"), json, wanted)? {
                call = call.with(&name, value).map_err(failure)?;
            }
        }
        Ok(call)
    }

    /// Takes a request's `values`, which are for stats and tracks.
    pub(super) fn take_field_values(
        &self,
        request: &mut Request,
    ) -> Result<Vec<(String, Value)>, Failure> {
        let mut values = vec![];
        for (name, json) in request.object("values")? {
            let wanted =
                Wanted::character_if(holds_character(self.game.ruleset().program(), &name));
            if let Some(value) = self.read_value(&format!("values.{name}"), json, wanted)? {
                values.push((name, value));
            }
        }
        Ok(values)
    }

    /// Takes a request's `value`, which answers a question.
    pub(super) fn take_answer(&self, request: &mut Request) -> Result<Value, Failure> {
        self.read_character("value", request.required("value")?)
    }

    /// `None` if it counts as left out.
    fn read_value(
        &self,
        place: &str,
        json: Json,
        wanted: Wanted,
    ) -> Result<Option<Value>, Failure> {
        match wanted {
            Wanted::Character => self.read_character(place, json).map(Some),
            Wanted::Other => serde_json::from_value(json).map_err(|why| wrong(place, why)),
        }
    }

    /// Each reference becomes a name, which means the same character until the call is over.
    fn read_character(&self, place: &str, json: Json) -> Result<Value, Failure> {
        match json {
            Json::Object(_) => Ok(name_of(&self.game, self.referred_to(place, json)?).into()),
            Json::Array(items) => {
                let items = items.into_iter();
                let values = items.map(|item| self.read_character(place, item));
                values.collect::<Result<_, _>>().map(Value::List)
            }
            other => serde_json::from_value(other).map_err(|why| wrong(place, why)),
        }
    }
}

fn holds_character(program: &Program, field_name: &str) -> bool {
    program.field_members().any(|(field, member)| {
        field.ty == Type::Character && fold(&program.slot_name(field, member)) == fold(field_name)
    })
}
