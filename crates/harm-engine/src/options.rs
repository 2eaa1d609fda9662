//! Whether play explains itself, and which questions it puts to the host.

use serde::{Deserialize, Serialize};

/// The host's switches. A save holds them as they are here, so their serde names may not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    rename = "Manner",
    deny_unknown_fields,
    expecting = "whether it traces and asks"
)]
pub(crate) struct PlayOptions {
    pub traces: bool,
    /// If not, the game's own dice are rolled.
    pub asks_rolls: bool,
    /// If not, the first option is taken.
    pub asks_choices: bool,
}

/// Whether code has trace points in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tracing {
    Off,
    On,
}

impl PlayOptions {
    /// No trace, and no questions.
    pub const SILENT: Self = Self {
        traces: false,
        asks_rolls: false,
        asks_choices: false,
    };

    pub fn tracing(self) -> Tracing {
        if self.traces {
            Tracing::On
        } else {
            Tracing::Off
        }
    }

    /// The same options, with tracing on.
    pub fn traced(self) -> Self {
        Self {
            traces: true,
            ..self
        }
    }
}
