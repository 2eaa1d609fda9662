//! The calls that read a game and leave it as it is.

use harm_engine::{Error, PlayedBy};
use serde::Serialize;

use super::{Session, references::Reference};
use crate::{
    Failure,
    offsets::with_offsets,
    request::{Request, reply},
};

#[derive(Serialize)]
struct SideReply {
    name: String,
    played_by: PlayedBy,
    members: Vec<Reference>,
}

/// What a step did, for a host that draws the sheets.
#[derive(Serialize)]
struct ChangesReply {
    /// Those whose sheets it changed, and then those who joined.
    characters: Vec<Reference>,
    shared: bool,
    left: Vec<Reference>,
}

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

    pub(super) fn character(&mut self, mut request: Request) -> Result<String, Failure> {
        let who = self.take_character(&mut request)?;
        request.finish()?;
        reply(&Reference::to(&self.game, who))
    }

    pub(super) fn roster(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        let everyone = self.game.characters().map(|(who, _)| who);
        reply(&Reference::to_each(&self.game, everyone))
    }

    pub(super) fn sides(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        let sides = self.game.sides().into_iter().map(|side| SideReply {
            name: side.name,
            played_by: side.played_by,
            members: Reference::to_each(&self.game, side.members),
        });
        reply(&Vec::from_iter(sides))
    }

    pub(super) fn shared(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        reply(&self.game.shared())
    }

    pub(super) fn changes(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        let game = &self.game;
        reply(&self.history.latest().map(|step| ChangesReply {
            characters: Reference::to_each(game, step.changed_characters(game)),
            shared: step.has_changed_table(game),
            left: Reference::to_each(game, step.removed_characters(game)),
        }))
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
        reply(&with_offsets(&self.misfits, &self.files))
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
