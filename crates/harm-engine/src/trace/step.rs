//! One step of a trace, as a host gets it, and a whole trace as scenario lines.

use harm_dsl::{Location, Owner, Value};
use serde::Serialize;

use crate::named::Named;

/// How the line of a character who is on a side ends.
pub(super) const END_OF_SIDE: &str = " }";

/// One step of play.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What happened.
    #[serde(flatten)]
    pub fact: Fact,
    /// Whom it happened to, if to one character with a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    /// Whether it is the table's: a change to something shared, or the work of a shared rule or window.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// The step in words, which may change between releases.
    pub text: String,
    /// The rule or line that did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Location>,
    /// For a roll or a choice, the `name=value` that would answer it the same way.
    #[serde(skip)]
    pub(super) answer: Option<String>,
}

/// What happened in a [`Step`]. In JSON its `kind` is the variant's name in lower case.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fact {
    /// A character is made, with the values that were given.
    #[non_exhaustive]
    Character {
        values: Named,
        #[serde(skip_serializing_if = "Option::is_none")]
        side: Option<String>,
    },
    /// A sheet, or the shared things, are corrected with these values.
    #[non_exhaustive]
    Set { values: Named },
    /// A character is put back as they were made.
    Reset,
    /// A character leaves the game.
    #[non_exhaustive]
    Leave { name: String },
    /// An event begins, with the arguments that were given.
    #[non_exhaustive]
    Event { name: String, arguments: Named },
    /// A wait begins. With a unit of story time, its length is a count.
    #[non_exhaustive]
    Wait { length: Value, unit: Option<String> },
    /// A unit of story time begins.
    #[non_exhaustive]
    Begin { unit: String },
    /// A wait on the clock leaves this many of a window's timers standing, since they count story
    /// time that the ruleset does not tie to the clock.
    #[non_exhaustive]
    Standing { window: String, timers: i64 },
    /// A scenario names a value.
    #[non_exhaustive]
    Let { name: String, value: Value },
    /// A `measure` line is read, in a game that is under way.
    #[non_exhaustive]
    Measure { name: String, value: Value },
    /// The wait has come this far.
    #[non_exhaustive]
    Time {
        elapsed: Value,
        unit: Option<String>,
    },
    /// A rule fires.
    #[non_exhaustive]
    Rule { name: String },
    /// A window opens, perhaps for one member or entry.
    #[non_exhaustive]
    Window { name: String, of: Option<Value> },
    /// Armour changes an amount of harm. `by` is what it takes off, or divides or multiplies by.
    #[non_exhaustive]
    Armour {
        name: String,
        before: i64,
        by: i64,
        after: i64,
    },
    /// A move's total falls in a band.
    #[non_exhaustive]
    Band {
        name: String,
        band: String,
        total: Value,
    },
    /// Dice are rolled. A scenario's own have no name, and `faces` is empty if only a total was
    /// given.
    #[non_exhaustive]
    Roll {
        name: Option<String>,
        dice: String,
        faces: Vec<i64>,
        total: i64,
        /// The places in `faces`, from 0, of those that were rolled again.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        rerolled: Vec<usize>,
        /// The places of those that belong to a die which was dropped.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        dropped: Vec<usize>,
    },
    /// A choice is made.
    #[non_exhaustive]
    Choice {
        name: String,
        owner: Owner,
        offered: Vec<Value>,
        taken: Value,
    },
    /// Something on the sheet changes. It is named as an expression would name it.
    #[non_exhaustive]
    Change {
        name: String,
        before: Value,
        after: Value,
    },
    /// A list gains an entry.
    #[non_exhaustive]
    Added { list: String, entry: Named },
    /// A list loses an entry.
    #[non_exhaustive]
    Removed { list: String, name: Value },
    /// The event reports a result.
    #[non_exhaustive]
    Result { name: String, value: Value },
    /// The rules have something to tell the table: the step's text.
    Note,
    /// The event is refused, as its line allows, and changes nothing.
    #[non_exhaustive]
    Refused { reason: String },
}

impl Step {
    /// A step that is for nobody, comes from nowhere in the text, and answers nothing.
    pub(super) fn new(fact: Fact, text: String) -> Self {
        Self {
            fact,
            who: None,
            shared: false,
            text,
            at: None,
            answer: None,
        }
    }

    /// Whether it starts a line, as a character, an event or a wait does. Its text is then that line as a
    /// scenario would write it, and the steps after it belong to it.
    pub fn starts_line(&self) -> bool {
        matches!(
            self.fact,
            Fact::Character { .. }
                | Fact::Event { .. }
                | Fact::Wait { .. }
                | Fact::Begin { .. }
                | Fact::Let { .. }
                | Fact::Set { .. }
                | Fact::Reset
                | Fact::Leave { .. }
        )
    }
}

/// Scenario lines that play these steps again exactly, whatever the seed: every value is written
/// out, and every roll and choice is answered.
pub fn transcript(steps: &[Step]) -> Vec<String> {
    let mut lines: Vec<String> = vec![];
    // What follows the answers on the line in hand.
    let mut ending = "";
    for step in steps {
        if step.starts_line() {
            ending = if let Fact::Character { side: Some(_), .. } = step.fact {
                END_OF_SIDE
            } else {
                ""
            };
            lines.push(step.text.clone());
            continue;
        }
        let Some(line) = lines.last_mut() else {
            continue;
        };
        if let Fact::Refused { .. } = step.fact {
            line.insert_str(0, "refused ");
        } else if let Some(answer) = &step.answer {
            line.insert_str(line.len() - ending.len(), &format!(" {answer}"));
        }
    }
    lines
}
