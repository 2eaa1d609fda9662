//! Plays tabletop harm systems that are written as data.
//!
//! ```
//! use harm_engine::{Call, Game, LoadOptions, Outcome, Ruleset, Source};
//!
//! let text = r#"Ruleset(format: 1, name: "Bruises", tracks: { "hurt": Track(max: 5) },
//!     events: { "hit": Event(takes: { "amount": Number }, then: "mark hurt amount") })"#;
//! let rules = Ruleset::load(Source::new("bruises.ron", text), &LoadOptions::new())?;
//! let mut game = Game::new(&rules, 7);
//! let ada = game.add_character("Ada", &[("hurt", 1.into())])?;
//! let blow = Call::new(&rules, "hit")?.with("amount", 3)?;
//! assert!(matches!(game.apply(ada, &blow)?, Outcome::Done(_)));
//! assert_eq!(game.value(ada, "hurt")?, 4.into());
//! # Ok::<(), harm_engine::Error>(())
//! ```
//!
//! [`Ruleset::bundled`] gives a published system by name. The engine does no input or output, and
//! never calls its host.

// A module imports only from the groups below its own, and from within its group in one direction.

// What takes a `Game`.
#[doc(hidden)]
pub mod internals;
mod numbering;
mod reading;
mod undo;

// The facades.
mod game;
mod outcome;
mod playthrough;
mod sides;

// What can be done to a game's state.
mod action;
mod expression;
mod fast_path;
mod save;

// Running code, and telling what it did.
mod driver;
mod question;
mod runner;
mod seating;
mod sheet;
mod trace;

// A game's state.
mod character;
mod globals;
mod state;
mod undo_log;

// Values, and their raw forms.
mod call;
mod host_input;
mod lists;
mod named;
mod offers;
mod options;
mod scripts;
mod spellings;
mod time;

// The compiler and the machine. It is as unstable as `internals`: `harm-odds` drives it.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod machine;

pub use call::{Argument, Call, ParameterId};
pub use character::CharacterId;
pub use game::Game;
pub use harm_dsl::Difference;
pub use harm_dsl::{
    Case, Dice, DrawnAs, Edit, Error, EventOutline, FieldOutline, Kind, Limits, ListOutline,
    LoadOptions, Loader, Location, Outline, Owner, Parameter, Part, Position, Problem,
    QuestionOutline, Ruleset, Scenario, SettingOutline, Severity, Source, Value, ValueOutline,
    Written, printable,
};
pub use named::Named;
pub use outcome::{Outcome, Report};
pub use playthrough::Playthrough;
pub use question::{Asking, Offer, Question};
pub use reading::Reading;
pub use save::Save;
pub use sheet::{FieldState, LevelState, ListState, Sheet, TimerState};
pub use sides::{PlayedBy, Side};
pub use trace::{Fact, Step, transcript};
