//! The ways in which a run can stop short of its end.

use harm_dsl::Error;

use crate::{
    machine::Fault,
    question::{Answered, Question},
};

/// Why an action is not done.
pub(crate) enum Unfinished {
    /// The rules do not allow an event.
    Refused {
        reason: String,
        /// If the event is on a line, the error that this is in a scenario.
        on_line: Option<Error>,
    },
    /// The host must answer a question.
    Asked {
        question: Box<Question>,
        /// Every answer before it.
        answers: Vec<Answered>,
    },
    /// There is a question, and the action must be played again with a trace in order to put it.
    NeedsTrace,
    Failed(Error),
}

impl Unfinished {
    /// For a caller that can neither take a refusal nor ask.
    pub fn into_error(self) -> Error {
        match self {
            Self::Failed(error) => error,
            Self::Refused { reason, on_line } => {
                on_line.unwrap_or_else(|| Error::plain(reason, None))
            }
            Self::Asked { .. } | Self::NeedsTrace => {
                Error::plain("there is nobody here to answer a question", None)
            }
        }
    }
}

/// Why the machine cannot go on. It stands at the op that says more, from which the driver makes
/// an [`Unfinished`].
pub(super) enum Interruption {
    Fault(Fault),
    /// A roll or a choice has no answer yet.
    Question,
    /// The answer that was given does not fit the question.
    WrongAnswer(Error),
}

impl From<Fault> for Interruption {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}
