//! How JSON says which character it means.
//!
//! A name means whoever has it now, and is free again once they have left. A *reference*, which is
//! `{"id": 3, "name": "Ada"}`, means one character for good.

use harm_engine::{
    CharacterId, Game,
    internals::{character_numbered, fold, name_of, number_of},
};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Session;
use crate::{
    Failure,
    request::{Request, wrong},
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reference {
    id: usize,
    /// A reply always has it. In a request it is a check, which catches most references from another game.
    name: Option<String>,
}

impl Reference {
    pub fn to(game: &Game, who: CharacterId) -> Self {
        Self {
            id: number_of(who),
            name: Some(name_of(game, who).into()),
        }
    }

    pub fn to_each(game: &Game, characters: impl IntoIterator<Item = CharacterId>) -> Vec<Self> {
        let characters = characters.into_iter();
        characters.map(|who| Self::to(game, who)).collect()
    }
}

impl Session {
    /// Takes a request's `character`, which may be left out while there is only one.
    pub(super) fn take_character(&self, request: &mut Request) -> Result<CharacterId, Failure> {
        match request.optional("character")? {
            None => self.only_character(),
            Some(Json::String(name)) => {
                let found = self.game.character(&name);
                found.map_err(|error| self.failure(&error))
            }
            Some(reference @ Json::Object(_)) => self.referred_to("character", reference),
            Some(_) => Err(wrong(
                "character",
                "expected a name, or an object with an `id`",
            )),
        }
    }

    /// The character of a reference, which the request has at `place`.
    pub(super) fn referred_to(&self, place: &str, json: Json) -> Result<CharacterId, Failure> {
        let Reference { id, name } =
            serde_json::from_value(json).map_err(|why| wrong(place, why))?;
        let who = character_numbered(&self.game, id).map_err(|error| self.failure(&error))?;

        let own_name = name_of(&self.game, who);
        match name {
            Some(name) if fold(&name) != fold(own_name) => Err(Failure::input(format!(
                "in this game the id {id} belongs to `{own_name}`, and not to `{name}`"
            ))),
            _ => Ok(who),
        }
    }

    fn only_character(&self) -> Result<CharacterId, Failure> {
        let mut characters = self.game.characters();
        let Some((first, _)) = characters.next() else {
            return Err(Failure::request_with_help(
                "this game has no character",
                "add one first",
            ));
        };
        if characters.next().is_some() {
            let why = "it can be left out only while the game has one character";
            return Err(wrong("character", why));
        }
        Ok(first)
    }
}
