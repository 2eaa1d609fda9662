//! The warnings about what a save holds that the rules have no place for.

use harm_dsl::{Error, Problem, Severity};

#[derive(Default)]
pub(super) struct Misfits(Vec<Problem>);

impl Misfits {
    pub fn add(&mut self, message: String) {
        // A problem can only be made as part of an error.
        for problem in Error::plain(message, None).problems() {
            let mut warning = problem.clone();
            warning.severity = Severity::Warning;
            self.0.push(warning);
        }
    }

    pub fn into_warnings(self) -> Vec<Problem> {
        self.0
    }
}

/// What a timer belongs to, as a misfit calls it.
#[derive(Clone, Copy)]
pub(super) enum TimerOwner<'a> {
    /// With the character's [`possessive`].
    Sheet(&'a str),
    /// With the entry's [`entry_title`].
    Entry(&'a str),
}

impl TimerOwner<'_> {
    pub fn timer_title(self, timer: &str) -> String {
        match self {
            Self::Sheet(whose) => format!("{whose}timer `{timer}`"),
            Self::Entry(entry) => format!("the timer `{timer}` of {entry}"),
        }
    }
}

/// "Ada's ", with its space, or nothing for a character that has no name.
pub(super) fn possessive(name: &str) -> String {
    if name.is_empty() {
        String::new()
    } else {
        format!("{name}'s ")
    }
}

/// As "\"Gash\" in Ada's `wounds`".
pub(super) fn entry_title(entry: &str, whose: &str, list: &str) -> String {
    format!("{entry} in {whose}`{list}`")
}
