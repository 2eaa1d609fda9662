//! The calls that play a game, and `undo`.

use harm_engine::{Error, Game, Named, Outcome, Question, Step, Value, internals, transcript};
use serde::Serialize;

use super::Session;
use crate::{
    Failure,
    request::{Request, reply},
};

/// An [`Outcome`], as a host sees it.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum OutcomeReply<'a> {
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

impl Session {
    pub(super) fn apply(&mut self, mut request: Request) -> Result<String, Failure> {
        let who = self.take_character(&mut request)?;
        let call = self.take_event(&mut request)?;
        self.act(request, |game| game.apply(who, &call))
    }

    pub(super) fn wait(&mut self, mut request: Request) -> Result<String, Failure> {
        if let Some(unit) = request.optional::<String>("unit")? {
            let count = request.required("length")?;
            return self.act(request, |game| game.pass(count, &unit));
        }
        let length: Value = request.required("length")?;
        self.act(request, |game| game.wait(length))
    }

    pub(super) fn play(&mut self, mut request: Request) -> Result<String, Failure> {
        let lines: String = request.required("lines")?;
        // The engine's name for them, so that a problem in them gets its offsets.
        self.files.add("line", lines.clone());
        self.act(request, |game| game.play(&lines))
    }

    pub(super) fn answer(&mut self, mut request: Request) -> Result<String, Failure> {
        let value = self.take_answer(&mut request)?;
        self.act(request, |game| game.answer(value))
    }

    pub(super) fn choose(&mut self, mut request: Request) -> Result<String, Failure> {
        let position = request.required("position")?;
        self.act(request, |game| game.choose(position))
    }

    pub(super) fn roll(&mut self, request: Request) -> Result<String, Failure> {
        self.act(request, Game::roll)
    }

    pub(super) fn cancel(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        self.game.cancel();
        reply(&())
    }

    pub(super) fn undo(&mut self, request: Request) -> Result<String, Failure> {
        request.finish()?;
        if self.options.undo_depth == 0 {
            return Err(Failure::request_with_help(
                "this game keeps no history",
                "set `undo_depth` to the number of steps to keep",
            ));
        }

        if self.game.question().is_some() {
            self.game.cancel();
            return reply(&true);
        }
        let Some(latest) = self.history.pop() else {
            return reply(&false);
        };
        internals::undo_keeping_ids(&mut self.game, &latest);
        reply(&true)
    }

    pub(super) fn set_options(&mut self, mut request: Request) -> Result<String, Failure> {
        let options = self.options.changed_by(&mut request)?;
        request.finish()?;

        self.options = options;
        options.apply_to(&mut self.game);
        self.history.trim(options.undo_depth);
        reply(&())
    }

    /// Finishes the request, and replies with the action's outcome.
    fn act(
        &mut self,
        request: Request,
        action: impl FnOnce(&mut Game) -> Result<Outcome<'_>, Error>,
    ) -> Result<String, Failure> {
        request.finish()?;

        let mut is_done = false;
        // The reply is made inside too, so that nothing is kept that the host was not told of.
        let (replied, undo) = internals::undoable(&mut self.game, |game| {
            let outcome = action(game).map_err(|error| Failure::of(&error, &self.files))?;
            is_done = matches!(outcome, Outcome::Done(_));
            outcome_reply(outcome)
        });
        if is_done {
            self.history.push(undo, self.options.undo_depth);
        }
        replied
    }
}

fn outcome_reply(outcome: Outcome<'_>) -> Result<String, Failure> {
    match outcome {
        Outcome::Done(report) => reply(&OutcomeReply::Done {
            results: report.results(),
            trace: report.trace(),
            lines: transcript(report.trace()),
        }),
        Outcome::Refused(reason) => reply(&OutcomeReply::Refused { reason }),
        Outcome::Asked(question) => reply(&OutcomeReply::Asked { question }),
    }
}
