//! A game that a host keeps between calls.

mod actions;
mod edits;
mod history;
mod options;
mod queries;
mod references;
mod values;

use harm_engine::{Error, Game, Problem, Save, Source};

use crate::{
    Failure,
    files::Files,
    loading::Loading,
    request::{Request, look_up},
};
use history::History;
use options::Options;

/// A [`Game`] behind JSON, with its history for `undo`.
#[derive(Debug)]
pub struct Session {
    game: Game,
    files: Files,
    options: Options,
    /// What was in the save that did not fit the ruleset.
    misfits: Vec<Problem>,
    history: History,
}

type Method = fn(&mut Session, Request) -> Result<String, Failure>;

const METHODS: &[(&str, Method)] = &[
    ("add_character", Session::add_character),
    ("add_side", Session::add_side),
    ("remove_character", Session::remove_character),
    ("set", Session::set),
    ("set_shared", Session::set_shared),
    ("reset", Session::reset),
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
    ("character", Session::character),
    ("roster", Session::roster),
    ("sides", Session::sides),
    ("shared", Session::shared),
    ("changes", Session::changes),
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
        Self::from_request(Request::read(request)?)
    }

    pub(crate) fn from_request(mut request: Request) -> Result<Self, Failure> {
        let options = Options::default().changed_by(&mut request)?;
        let seed = request.seed()?;
        let save: Option<String> = request.optional("save")?;
        // A scenario has settings of its own.
        let gives_settings = request.has("settings") || request.has("scenario");
        let mut loading = Loading::from_request(request)?;

        let (mut game, misfits) = match (seed, save) {
            (Some(seed), None) => {
                let mut game = Game::new(&loading.ruleset()?, seed);
                game.set_tracing(true);
                (game, vec![])
            }
            (None, Some(text)) => {
                let source = Source::new("save", &text);
                loading.files.add("save", text);
                let save = Save::read(&source).map_err(|error| loading.failure(&error))?;
                let ruleset = if gives_settings {
                    loading.ruleset()?
                } else {
                    loading.ruleset_as_saved(&save.settings())?
                };
                Game::resume(&ruleset, &save).map_err(|error| loading.failure(&error))?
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
            history: History::default(),
        })
    }

    /// Makes the call of this name on the game. The request and the reply are JSON.
    ///
    /// Should a fault in harm make it panic, the game is left as it was, and can take more calls.
    pub fn call(&mut self, name: &str, request: &str) -> Result<String, Failure> {
        let method = look_up("call on a game", name, METHODS)?;
        method(self, Request::read(request)?)
    }

    fn failure(&self, error: &Error) -> Failure {
        Failure::of(error, &self.files)
    }
}
