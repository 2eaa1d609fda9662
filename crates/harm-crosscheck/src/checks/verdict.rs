//! How a check comes out, and the comparisons that checks are made of.

use std::{
    fmt::{Debug, Display},
    panic::{AssertUnwindSafe, catch_unwind},
};

use harm_dsl::Error;

use crate::reference::GiveUp;

/// Two figures may differ by this share: for rounding, and for the chance that the reference does
/// not follow.
const TOLERANCE: f64 = 1e-8;

pub type Checked<T = ()> = Result<T, Unmet>;

/// Why a check does not end in agreement.
pub enum Unmet {
    /// One side could not finish, so the check is passed over.
    TooLarge,
    /// What was seen.
    Differs(String),
}

impl From<&GiveUp> for Unmet {
    fn from(reason: &GiveUp) -> Self {
        match reason {
            GiveUp::TooLarge => Self::TooLarge,
            GiveUp::Meaningless(why) => Self::Differs(format!("the reference cannot go on: {why}")),
        }
    }
}

/// An error where there should be none.
impl From<Error> for Unmet {
    fn from(error: Error) -> Self {
        Self::Differs(error.to_string())
    }
}

/// A panic is a failure like any other, so that its case is shrunk and the run goes on.
pub fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| "it panics".into())
}

pub fn differs<T>(what: &str, found: impl Debug, wanted: impl Debug) -> Checked<T> {
    let detail = format!("{what} is {found:?}, and should be {wanted:?}");
    Err(Unmet::Differs(detail))
}

pub fn same<T: PartialEq + Debug>(what: &str, found: T, wanted: T) -> Checked {
    if found == wanted {
        Ok(())
    } else {
        differs(what, found, wanted)
    }
}

pub fn near(what: &str, found: f64, wanted: f64) -> Checked {
    if (found - wanted).abs() <= TOLERANCE * wanted.abs().max(1.0) {
        Ok(())
    } else {
        differs(what, found, wanted)
    }
}

/// Whether this error is the limit on steps. That makes a case too large, and not wrong.
pub fn ran_out_of_steps(error: &impl Display) -> bool {
    error.to_string().contains("`scenario_steps` limit")
}
