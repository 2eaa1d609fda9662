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
//! [`Ruleset::bundled`] gives a published system by name. The engine does no input or output, and never calls its host.

mod action;
mod call;
mod character;
mod game;
mod globals;
mod plain;
mod playthrough;
mod question;
mod reading;
mod runners;
mod save;
mod sheet;
mod sitting;
mod trace;
mod undo;

/// The compiler and the machine, as `harm-odds` drives them. Not for other crates: they change
/// between releases.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod machine;

pub use call::{Argument, Call, ParameterId};
pub use game::{CharacterId, Game, Outcome, Report};
pub use harm_dsl::Difference;
/// How names are compared and written, for `harm-cli`. Not for other crates.
#[doc(hidden)]
pub use harm_dsl::ir::{fold, spelt, suggest};
pub use harm_dsl::{
    DrawnAs, Error, EventOutline, FieldOutline, Kind, Limits, ListOutline, LoadOptions, Loader,
    Location, Outline, Owner, Parameter, Part, Problem, QuestionOutline, Ruleset, Scenario,
    SettingOutline, Severity, Source, Value, ValueOutline, Written, printable,
};
pub use playthrough::Playthrough;
pub use question::{Asking, Offer, Question};
pub use reading::Reading;
pub use save::Save;
pub use sheet::{FieldState, LevelState, ListState, Sheet, TimerState};
pub use trace::{Fact, Named, Step, transcript};
#[doc(hidden)]
pub use undo::Undo;
