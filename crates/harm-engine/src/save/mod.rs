//! Saves: a whole game as readable data, keyed by names so that it outlasts changes to the rules.

mod damage;
mod format;
mod let_types;
mod name_map;
mod read;
mod resume;
mod timers;
mod write;

use std::fmt;

use format::Saved;
use harm_dsl::{Error, Ruleset, Source, ir::Program};
use resume::Resumed;
use serde::{Deserialize, Serialize};

use crate::{action::Waiting, named::Named, options::PlayOptions, state::State};

/// A whole game at one moment: every sheet and timer, the dice, and any question that is waiting.
///
/// [`Game::save`](crate::Game::save) makes one and [`Game::resume`](crate::Game::resume) opens it.
/// `to_string` gives its JSON and [`Save::read`] reads that back. With serde it can also be part of
/// a host's own save, in any format that describes itself.
///
/// ```
/// use harm_engine::{Game, Ruleset, Save, Source};
///
/// # let text = r#"Ruleset(format: 1, name: "Bruises", tracks: { "hurt": Number },
/// #     events: { "hit": Event(then: "hurt += 1") })"#;
/// # let rules = Ruleset::load(Source::new("bruises.ron", text), &Default::default())?;
/// let mut game = Game::new(&rules, 7);
/// game.play("character Ada hurt=2")?;
/// let text = game.save().to_string();
///
/// let (game, misfits) = Game::resume(&rules, &Save::read(&Source::new("ada.json", text))?)?;
/// assert!(misfits.is_empty());
/// assert_eq!(game.value(game.character("Ada")?, "hurt")?, 2.into());
/// # Ok::<(), harm_engine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Save(Saved);

impl Save {
    /// Reads a save's JSON. If it is damaged, the error says where.
    pub fn read(source: &Source) -> Result<Self, Error> {
        read::read(source).map(Self)
    }

    /// The name of the game that it was saved under.
    pub fn ruleset_name(&self) -> &str {
        &self.0.ruleset
    }

    /// The settings that its game had changed. Load the ruleset with these to go on as before;
    /// [`Game::resume`](crate::Game::resume) warns of any that differs.
    pub fn settings(&self) -> Named {
        let settings = self.0.settings.iter();
        settings
            .map(|(name, value)| (name.into(), value.clone()))
            .collect()
    }

    /// The same save with a note of the host's own, such as where its ruleset came
    /// from. The engine never reads notes, and a resumed game does not keep them.
    pub fn with_note(mut self, name: &str, text: &str) -> Self {
        self.0.notes.insert(name.into(), text.into());
        self
    }

    /// The host's note of this name.
    pub fn note(&self, name: &str) -> Option<&str> {
        self.0.notes.get(name).map(String::as_str)
    }

    pub(crate) fn write(
        program: &Program,
        state: &State,
        options: PlayOptions,
        waiting: Option<&Waiting>,
    ) -> Self {
        Self(write::write(program, state, options, waiting))
    }

    pub(crate) fn resume(&self, ruleset: &Ruleset) -> Result<Resumed, Error> {
        resume::resume(ruleset, &self.0)
    }
}

/// Its JSON, indented.
impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = serde_json::to_string_pretty(self).map_err(|_| fmt::Error)?;
        // JSON lets these stand bare in a string, where an editor may take them for line ends and
        // replace them.
        let escaped = json
            .replace('\u{85}', "\\u0085")
            .replace('\u{2028}', "\\u2028")
            .replace('\u{2029}', "\\u2029");
        f.write_str(&escaped)
    }
}
