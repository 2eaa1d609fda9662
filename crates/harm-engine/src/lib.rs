//! Plays tabletop harm systems that are written as data.
//!
//! ```
//! use harm_engine::{Call, Game, Outcome, Ruleset};
//!
//! let rules = Ruleset::bundled("fortuna")?;
//! let mut game = Game::new(&rules, 7);
//! let ada = game.add_character("Ada", &[("armor", 1.into())])?;
//! let blow = Call::new(&rules, "harm")?.with("amount", 3)?;
//! assert!(matches!(game.apply(ada, &blow)?, Outcome::Done(_)));
//! assert_eq!(game.value(ada, "clock")?, 2.into());
//! # Ok::<(), harm_engine::Error>(())
//! ```
//!
//! The engine does no input or output, and never calls its host.

mod action;
mod call;
mod character;
mod game;
mod plain;
mod playthrough;
mod question;
mod reading;
mod runners;
mod save;
mod sheet;
mod sitting;
mod trace;

/// The compiler and the machine, as `harm-odds` drives them. Not for other crates: they change
/// between releases.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod machine;

pub use call::{Argument, Call, ParameterId};
pub use game::{CharacterId, Game, Outcome, Report};
/// How names are compared and written, for `harm-cli`. Not for other crates.
#[doc(hidden)]
pub use harm_dsl::ir::{fold, spelt, suggest};
pub use harm_dsl::{
    DrawnAs, Error, EventOutline, FieldOutline, Kind, Limits, ListOutline, LoadOptions, Loader, Location, Outline,
    Owner, Parameter, Part, Problem, QuestionOutline, Ruleset, Scenario, SettingOutline, Severity, Source, Value,
    ValueOutline, Written, printable,
};
pub use playthrough::Playthrough;
pub use question::{Asking, Offer, Question};
pub use reading::Reading;
pub use save::Save;
pub use sheet::{FieldState, LevelState, ListState, Sheet, TimerState};
pub use trace::{Fact, Named, Step, transcript};
