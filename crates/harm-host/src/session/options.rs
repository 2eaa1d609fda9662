//! How a host wants its game played.

use harm_engine::Game;

use crate::{Failure, request::Request};

/// What the host has asked for. Where it has not said, a resumed game goes on as it was saved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    trace: Option<bool>,
    ask_rolls: Option<bool>,
    ask_choices: Option<bool>,
    pub undo_depth: usize,
}

impl Options {
    /// These options, with any that the request gives laid over them.
    pub fn changed_by(self, request: &mut Request) -> Result<Self, Failure> {
        Ok(Self {
            trace: request.optional("trace")?.or(self.trace),
            ask_rolls: request.optional("ask_rolls")?.or(self.ask_rolls),
            ask_choices: request.optional("ask_choices")?.or(self.ask_choices),
            undo_depth: request.optional("undo_depth")?.unwrap_or(self.undo_depth),
        })
    }

    pub fn apply_to(self, game: &mut Game) {
        if let Some(on) = self.trace {
            game.set_tracing(on);
        }
        if let Some(on) = self.ask_rolls {
            game.set_asking_rolls(on);
        }
        if let Some(on) = self.ask_choices {
            game.set_asking_choices(on);
        }
    }
}
