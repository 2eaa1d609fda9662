//! The calls that read a game and leave it as it is.

use harm_engine::Error;
use serde::Serialize;

use super::Session;
use crate::{
    Failure, problems,
    request::{Request, reply},
};

impl Session {
    pub(super) fn question(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        reply(&self.game.question())
    }

    pub(super) fn characters(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        let names: Vec<_> = self.game.characters().map(|(_, name)| name).collect();
        reply(&names)
    }

    pub(super) fn outline(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        reply(&self.game.ruleset().outline())
    }

    pub(super) fn sheet(&mut self, mut request: Request) -> Result<String, Failure> {
        let who = self.take_character(&mut request)?;
        request.finish()?;
        self.reply_with(self.game.sheet(who))
    }

    pub(super) fn legal_events(&mut self, mut request: Request) -> Result<String, Failure> {
        let who = self.take_character(&mut request)?;
        request.finish()?;
        self.reply_with(self.game.legal_events(who))
    }

    pub(super) fn save(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        reply(&self.game.save().to_string())
    }

    pub(super) fn misfits(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        reply(&problems::to_json(&self.misfits, &self.files))
    }

    pub(super) fn refusal(&mut self, mut request: Request) -> Result<String, Failure> {
        let call = self.take_event(&mut request)?;
        let who = self.take_character(&mut request)?;
        request.finish()?;
        self.reply_with(self.game.refusal(who, &call))
    }

    pub(super) fn value(&mut self, mut request: Request) -> Result<String, Failure> {
        let expression: String = request.required("expression")?;
        // The engine's name for it, so that a problem in it gets its offsets.
        self.files.add("expression", expression.clone());
        let who = self.take_character(&mut request)?;
        request.finish()?;
        self.reply_with(self.game.value(who, &expression))
    }

    fn reply_with(&self, result: Result<impl Serialize, Error>) -> Result<String, Failure> {
        reply(&result.map_err(|error| self.failure(&error))?)
    }
}
