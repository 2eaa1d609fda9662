//! A game that a host keeps between calls.

use std::collections::VecDeque;

use harm_engine::{
    Call, CharacterId, Error, Game, Named, Outcome, Problem, Question, Save, Source, Step, Undo,
    Value, transcript,
};
use serde::Serialize;

use crate::{
    Failure,
    files::Files,
    loading::Loading,
    request::{Request, look_up, reply, wrong},
};

/// A [`Game`] behind JSON, with its history for `undo`.
#[derive(Debug)]
pub struct Session {
    game: Game,
    files: Files,
    options: Options,
    misfits: Vec<Problem>,
    /// How to take back each thing that was done, oldest first.
    history: VecDeque<Undo>,
}

/// What the host has asked for. Where it has not said, a resumed game goes on as it was saved.
#[derive(Clone, Copy, Debug, Default)]
struct Options {
    trace: Option<bool>,
    ask_rolls: Option<bool>,
    ask_choices: Option<bool>,
    undo_depth: usize,
}

impl Options {
    fn changed(self, request: &mut Request) -> Result<Self, Failure> {
        Ok(Self {
            trace: request.optional("trace")?.or(self.trace),
            ask_rolls: request.optional("ask_rolls")?.or(self.ask_rolls),
            ask_choices: request.optional("ask_choices")?.or(self.ask_choices),
            undo_depth: request.optional("undo_depth")?.unwrap_or(self.undo_depth),
        })
    }
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Ended<'a> {
    Done {
        results: Named,
        trace: &'a [Step],
        lines: Vec<String>,
    },
    Refused {
        reason: String,
    },
    Asked {
        question: Box<Question>,
    },
}

type Method = fn(&mut Session, Request) -> Result<String, Failure>;

const METHODS: &[(&str, Method)] = &[
    ("add_character", Session::add_character),
    ("apply", Session::apply),
    ("wait", Session::wait),
    ("play", Session::play),
    ("answer", Session::answer),
    ("choose", Session::choose),
    ("roll", |session, request| session.act(request, Game::roll)),
    ("cancel", Session::cancel),
    ("undo", Session::undo),
    ("set_options", Session::set_options),
    ("question", |session, request| {
        session.read(request, |game| Ok(game.question()))
    }),
    ("characters", |session, request| {
        session.read(request, |game| {
            Ok(Vec::from_iter(game.characters().map(|(_, name)| name)))
        })
    }),
    ("outline", |session, request| {
        session.read(request, |game| Ok(game.ruleset().outline()))
    }),
    ("sheet", |session, request| {
        session.read_of(request, Game::sheet)
    }),
    ("legal_events", |session, request| {
        session.read_of(request, Game::legal_events)
    }),
    ("save", |session, request| {
        session.read(request, |game| Ok(game.save().to_string()))
    }),
    ("misfits", |session, request| {
        session.read(request, |_| Ok(session.files.located(&session.misfits)))
    }),
    ("refusal", Session::refusal),
    ("value", Session::value),
];

impl Session {
    /// Starts a game, or resumes one from a save. The request is JSON.
    pub fn open(request: &str) -> Result<Self, Failure> {
        let mut request = Request::read(request)?;
        let options = Options::default().changed(&mut request)?;
        let (seed, save) = (request.seed()?, request.optional::<String>("save")?);
        let mut loading = Loading::finish(request)?;
        let ruleset = loading.ruleset()?;
        let (game, misfits) = match (seed, save) {
            (Some(seed), None) => {
                let mut game = Game::new(&ruleset, seed);
                game.set_tracing(true);
                (game, vec![])
            }
            (None, Some(save)) => {
                let resumed = Save::read(&Source::new("save", &save))
                    .and_then(|save| Game::resume(&ruleset, &save));
                loading.files.add("save", save);
                resumed.map_err(|error| loading.failure(&error))?
            }
            _ => {
                return Err(Failure::request(
                    "a game needs `seed` or `save`, and not both".into(),
                    None,
                ));
            }
        };
        let mut session = Self {
            game,
            files: loading.files,
            options,
            misfits,
            history: VecDeque::new(),
        };
        session.follow_options();
        Ok(session)
    }

    /// Makes the call of this name on the game. The request and the reply are JSON.
    ///
    /// Should a fault in harm make it panic, the game is left as it was, and can take more calls.
    pub fn call(&mut self, name: &str, request: &str) -> Result<String, Failure> {
        look_up("call on a game", name, METHODS)?(self, Request::read(request)?)
    }

    fn add_character(&mut self, mut request: Request) -> Result<String, Failure> {
        let (name, values) = (
            request.optional::<String>("name")?.unwrap_or_default(),
            request.named("values")?,
        );
        request.finish()?;
        let values: Vec<(&str, Value)> = values
            .iter()
            .map(|(name, value)| (name.as_str(), value.clone()))
            .collect();
        let (replied, undo) = self.game.undoable(|game| {
            let added = game
                .add_character(&name, &values)
                .and_then(|who| game.sheet(who));
            reply(&added.map_err(|error| Failure::of(&error, &self.files))?)
        });
        if replied.is_ok() {
            self.remember(undo);
        }
        replied
    }

    fn apply(&mut self, mut request: Request) -> Result<String, Failure> {
        let (who, call) = (self.who(&mut request)?, self.event(&mut request)?);
        self.act(request, |game| game.apply(who, &call))
    }

    fn wait(&mut self, mut request: Request) -> Result<String, Failure> {
        match request.optional::<String>("unit")? {
            Some(unit) => {
                let count = request.required("length")?;
                self.act(request, |game| game.pass(count, &unit))
            }
            None => {
                let length: Value = request.required("length")?;
                self.act(request, |game| game.wait(length))
            }
        }
    }

    fn play(&mut self, mut request: Request) -> Result<String, Failure> {
        let lines: String = request.required("lines")?;
        // The engine's name for them, so that a problem in them gets its offsets.
        self.files.add("line", lines.clone());
        self.act(request, |game| game.play(&lines))
    }

    fn answer(&mut self, mut request: Request) -> Result<String, Failure> {
        let value: Value = request.required("value")?;
        self.act(request, |game| game.answer(value))
    }

    fn choose(&mut self, mut request: Request) -> Result<String, Failure> {
        let position = request.required("position")?;
        self.act(request, |game| game.choose(position))
    }

    fn cancel(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        self.game.cancel();
        reply(&())
    }

    fn undo(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        if self.options.undo_depth == 0 {
            let help = "set `undo_depth` to the number of steps to keep";
            return Err(Failure::request(
                "this game keeps no history".into(),
                Some(help.into()),
            ));
        }
        if self.game.question().is_some() {
            self.game.cancel();
            return reply(&true);
        }
        let Some(latest) = self.history.pop_back() else {
            return reply(&false);
        };
        self.game.undo(&latest);
        reply(&true)
    }

    fn set_options(&mut self, mut request: Request) -> Result<String, Failure> {
        let options = self.options.changed(&mut request)?;
        request.finish()?;
        self.options = options;
        self.follow_options();
        self.forget_oldest();
        reply(&())
    }

    fn refusal(&mut self, mut request: Request) -> Result<String, Failure> {
        let call = self.event(&mut request)?;
        self.read_of(request, |game, who| game.refusal(who, &call))
    }

    fn value(&mut self, mut request: Request) -> Result<String, Failure> {
        let expression: String = request.required("expression")?;
        self.files.add("expression", expression.clone());
        self.read_of(request, |game, who| game.value(who, &expression))
    }

    fn act(
        &mut self,
        request: Request,
        action: impl FnOnce(&mut Game) -> Result<Outcome<'_>, Error>,
    ) -> Result<String, Failure> {
        request.finish()?;
        let mut is_done = false;
        // The reply is made inside too, so that nothing is kept that the host was not told of.
        let (replied, undo) = self.game.undoable(|game| {
            match action(game).map_err(|error| Failure::of(&error, &self.files))? {
                Outcome::Done(report) => {
                    is_done = true;
                    let trace = report.trace();
                    reply(&Ended::Done {
                        results: report.results(),
                        trace,
                        lines: transcript(trace),
                    })
                }
                Outcome::Refused(reason) => reply(&Ended::Refused { reason }),
                Outcome::Asked(question) => reply(&Ended::Asked { question }),
            }
        });
        if is_done {
            self.remember(undo);
        }
        replied
    }

    fn read<'a, T: Serialize>(
        &'a self,
        request: Request,
        read: impl FnOnce(&'a Game) -> Result<T, Error>,
    ) -> Result<String, Failure> {
        request.finish()?;
        reply(&read(&self.game).map_err(|error| self.failure(&error))?)
    }

    fn read_of<'a, T: Serialize>(
        &'a self,
        mut request: Request,
        read: impl FnOnce(&'a Game, CharacterId) -> Result<T, Error>,
    ) -> Result<String, Failure> {
        let who = self.who(&mut request)?;
        self.read(request, |game| read(game, who))
    }

    fn who(&self, request: &mut Request) -> Result<CharacterId, Failure> {
        let mut all = self.game.characters();
        match (
            request.optional::<String>("character")?,
            all.next(),
            all.next(),
        ) {
            (Some(name), ..) => self
                .game
                .character(&name)
                .map_err(|error| self.failure(&error)),
            (None, Some((only, _)), None) => Ok(only),
            (None, None, _) => Err(Failure::request(
                "this game has no character".into(),
                Some("add one first".into()),
            )),
            (None, ..) => Err(wrong(
                "character",
                &"it can be left out only while the game has one character",
            )),
        }
    }

    fn event(&self, request: &mut Request) -> Result<Call, Failure> {
        let (event, arguments) = (
            request.required::<String>("event")?,
            request.named("arguments")?,
        );
        Call::new(self.game.ruleset(), &event)
            .and_then(|call| {
                arguments
                    .into_iter()
                    .try_fold(call, |call, (name, value)| call.with(&name, value))
            })
            .map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &Error) -> Failure {
        Failure::of(error, &self.files)
    }

    fn remember(&mut self, undo: Undo) {
        self.history.push_back(undo);
        self.forget_oldest();
    }

    fn forget_oldest(&mut self) {
        self.history
            .drain(..self.history.len().saturating_sub(self.options.undo_depth));
    }

    fn follow_options(&mut self) {
        self.options.trace.inspect(|on| self.game.set_tracing(*on));
        self.options
            .ask_rolls
            .inspect(|on| self.game.set_asking_rolls(*on));
        self.options
            .ask_choices
            .inspect(|on| self.game.set_asking_choices(*on));
    }
}
