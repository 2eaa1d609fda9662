//! The calls that change who is in a game, or correct a sheet. No rule fires for any of them.

use harm_engine::{Error, Game, PlayedBy, Value, internals};
use serde::Serialize;

use super::Session;
use crate::{
    Failure,
    request::{Request, reply},
};

impl Session {
    pub(super) fn add_side(&mut self, mut request: Request) -> Result<String, Failure> {
        let name: String = request.required("name")?;
        let played_by = request.optional("played_by")?.unwrap_or(PlayedBy::Players);
        self.edit(request, |game| game.add_side(&name, played_by))
    }

    pub(super) fn add_character(&mut self, mut request: Request) -> Result<String, Failure> {
        let name: String = request.optional("name")?.unwrap_or_default();
        let side: Option<String> = request.optional("side")?;
        let values = self.take_field_values(&mut request)?;
        self.edit(request, |game| {
            let who = match &side {
                Some(side) => game.add_character_to(side, &name, &borrowed(&values))?,
                None => game.add_character(&name, &borrowed(&values))?,
            };
            game.sheet(who)
        })
    }

    pub(super) fn remove_character(&mut self, mut request: Request) -> Result<String, Failure> {
        let who = self.take_character(&mut request)?;
        self.edit(request, |game| game.remove_character(who))
    }

    pub(super) fn set(&mut self, mut request: Request) -> Result<String, Failure> {
        let who = self.take_character(&mut request)?;
        let values = self.take_field_values(&mut request)?;
        self.edit(request, |game| {
            game.set(who, &borrowed(&values))?;
            game.sheet(who)
        })
    }

    pub(super) fn set_shared(&mut self, mut request: Request) -> Result<String, Failure> {
        let values = self.take_field_values(&mut request)?;
        self.edit(request, |game| {
            game.set_shared(&borrowed(&values))?;
            Ok(game.shared())
        })
    }

    pub(super) fn reset(&mut self, mut request: Request) -> Result<String, Failure> {
        let who = self.take_character(&mut request)?;
        self.edit(request, |game| {
            game.reset(who)?;
            game.sheet(who)
        })
    }

    /// Finishes the request, makes the change as one step of the history, and replies with what it gives.
    fn edit<T: Serialize>(
        &mut self,
        request: Request,
        change: impl FnOnce(&mut Game) -> Result<T, Error>,
    ) -> Result<String, Failure> {
        request.finish()?;
        let (replied, undo) = internals::undoable(&mut self.game, |game| {
            reply(&change(game).map_err(|error| Failure::of(&error, &self.files))?)
        });
        if replied.is_ok() {
            self.history.push(undo, self.options.undo_depth);
        }
        replied
    }
}

fn borrowed(values: &[(String, Value)]) -> Vec<(&str, Value)> {
    values
        .iter()
        .map(|(name, value)| (name.as_str(), value.clone()))
        .collect()
}
