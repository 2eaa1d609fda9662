//! Saves: a whole game as readable data, keyed by names so that it outlasts changes to the rules.

mod characters;
mod format;
mod resume;
mod write;

use std::fmt;

use harm_dsl::{Error, Source};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use format::{FORMAT, Saved};

/// A whole game at one moment: every sheet and timer, the dice, and any question that is waiting.
///
/// [`Game::save`](crate::Game::save) makes one and [`Game::resume`](crate::Game::resume) opens it.
/// `to_string` gives its JSON and [`Save::read`] reads that back. With serde it can also be part of
/// a host's own save, in any format that describes itself.
///
/// ```
/// use harm_engine::{Game, Ruleset, Save, Source};
///
/// # let text = r#"Ruleset(format: 1, name: "Bruises", tracks: { "hurt": Number }, events: { "hit": Event(then: "hurt += 1") })"#;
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
        // U+2028 and U+2029 belong to the names that hold them, unless an editor has ended the lines with them.
        Self::parse(&source.with_separators(), source)
            .or_else(|error| Self::parse(source.text(), source).map_err(|_| error))
    }

    /// `json` matches the text of `source` character for character, though not byte for byte.
    fn parse(json: &str, source: &Source) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(expecting = "a save, which starts `{\"format\": 1,`")]
        struct Header {
            format: Option<u64>,
            ruleset: Option<IgnoredAny>,
        }
        let unreadable = |error: serde_json::Error| {
            let (text, place) = (
                error.to_string(),
                format!(" at line {} column {}", error.line(), error.column()),
            );
            let why = if error.is_eof() {
                "it is cut short"
            } else {
                text.strip_suffix(&place).unwrap_or(&text)
            };
            let why = why
                .replace("u64", "a whole number")
                .replace("i64", "a whole number");
            let line: usize = json
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            let before = json[..json.floor_char_boundary(line + error.column().saturating_sub(1))]
                .chars()
                .count();
            let offset = source.text().chars().take(before).map(char::len_utf8).sum();
            Error::placed(source, offset, format!("this save is damaged: {why}"), MEND)
        };
        // A newer format may differ in any way but this one.
        match serde_json::from_str(json).map_err(unreadable)? {
            Header {
                format: Some(format),
                ..
            } if format > FORMAT => Err(Error::placed(
                source,
                0,
                format::unknown(format),
                "use a newer release of harm",
            )),
            Header {
                format: None,
                ruleset: None,
            } => Err(Error::placed(
                source,
                0,
                "this is not a save".into(),
                "a save starts `{\"format\": 1,`",
            )),
            _ => serde_json::from_str(json).map_err(unreadable),
        }
    }

    /// The name of the game that it was saved under.
    pub fn ruleset_name(&self) -> &str {
        &self.0.ruleset
    }

    /// The same save with a note of the host's own, such as where its ruleset and settings came
    /// from. The engine never reads notes, and a resumed game does not keep them.
    pub fn with_note(mut self, name: &str, text: &str) -> Self {
        self.0.notes.insert(name.into(), text.into());
        self
    }

    /// The host's note of this name.
    pub fn note(&self, name: &str) -> Option<&str> {
        self.0.notes.get(name).map(String::as_str)
    }
}

/// Its JSON, indented.
impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = serde_json::to_string_pretty(self).map_err(|_| fmt::Error)?;
        // JSON lets these stand bare in a string, where an editor may take them for line ends and replace them.
        f.write_str(
            &json
                .replace('\u{85}', "\\u0085")
                .replace('\u{2028}', "\\u2028")
                .replace('\u{2029}', "\\u2029"),
        )
    }
}

const MEND: &str = "mend it by hand, or go back to an earlier copy";

fn damaged(why: impl fmt::Display) -> Error {
    Error::plain(format!("this save is damaged: {why}"), Some(MEND.into()))
}
