//! A game that a host keeps between calls.

mod actions;
mod options;
mod queries;

use std::collections::VecDeque;

use harm_engine::{Call, CharacterId, Error, Game, Problem, Save, Source, internals::Undo};

use crate::{
    Failure,
    files::Files,
    loading::Loading,
    request::{Request, look_up, wrong},
};
use options::Options;

/// A [`Game`] behind JSON, with its history for `undo`.
#[derive(Debug)]
pub struct Session {
    game: Game,
    files: Files,
    options: Options,
    /// What was in the save that did not fit the ruleset.
    misfits: Vec<Problem>,
    /// How to take back each thing that was done, oldest first.
    history: VecDeque<Undo>,
}

type Method = fn(&mut Session, Request) -> Result<String, Failure>;

const METHODS: &[(&str, Method)] = &[
    ("add_character", Session::add_character),
    ("apply", Session::apply),
    ("wait", Session::wait),
    ("play", Session::play),
    ("answer", Session::answer),
    ("choose", Session::choose),
    ("roll", Session::roll),
    ("cancel", Session::cancel),
    ("undo", Session::undo),
    ("set_options", Session::set_options),
    ("question", Session::question),
    ("characters", Session::characters),
    ("outline", Session::outline),
    ("sheet", Session::sheet),
    ("legal_events", Session::legal_events),
    ("save", Session::save),
    ("misfits", Session::misfits),
    ("refusal", Session::refusal),
    ("value", Session::value),
];

impl Session {
    /// Starts a game, or resumes one from a save. The request is JSON.
    pub fn open(request: &str) -> Result<Self, Failure> {
        let mut request = Request::read(request)?;
        let options = Options::default().changed_by(&mut request)?;
        let seed = request.seed()?;
        let save: Option<String> = request.optional("save")?;
        let mut loading = Loading::from_request(request)?;
        let ruleset = loading.ruleset()?;

        let (mut game, misfits) = match (seed, save) {
            (Some(seed), None) => {
                let mut game = Game::new(&ruleset, seed);
                game.set_tracing(true);
                (game, vec![])
            }
            (None, Some(text)) => {
                let source = Source::new("save", &text);
                loading.files.add("save", text);
                Save::read(&source)
                    .and_then(|save| Game::resume(&ruleset, &save))
                    .map_err(|error| loading.failure(&error))?
            }
            _ => {
                return Err(Failure::request(
                    "a game needs `seed` or `save`, and not both",
                ));
            }
        };
        options.apply_to(&mut game);

        Ok(Self {
            game,
            files: loading.files,
            options,
            misfits,
            history: VecDeque::new(),
        })
    }

    /// Makes the call of this name on the game. The request and the reply are JSON.
    ///
    /// Should a fault in harm make it panic, the game is left as it was, and can take more calls.
    pub fn call(&mut self, name: &str, request: &str) -> Result<String, Failure> {
        let method = look_up("call on a game", name, METHODS)?;
        method(self, Request::read(request)?)
    }

    /// Takes a request's `character`, which may be left out while there is only one.
    fn take_character(&self, request: &mut Request) -> Result<CharacterId, Failure> {
        if let Some(name) = request.optional::<String>("character")? {
            let found = self.game.character(&name);
            return found.map_err(|error| self.failure(&error));
        }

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

    /// Takes a request's `event` and `arguments`.
    fn take_event(&self, request: &mut Request) -> Result<Call, Failure> {
        let event: String = request.required("event")?;
        let arguments = request.named("arguments")?;

        let failure = |error| self.failure(&error);
        let mut call = Call::new(self.game.ruleset(), &event).map_err(failure)?;
        for (name, value) in arguments {
            call = call.with(&name, value).map_err(failure)?;
        }
        Ok(call)
    }

    fn failure(&self, error: &Error) -> Failure {
        Failure::of(error, &self.files)
    }
}
