//! Writes small rulesets and scenarios, and checks that every way of playing and solving them agrees.
//!
//! A [`Case`] is written from the files in `grammar/`. Each [`Check`] sets one part of the product
//! against another, or against a reference that walks every roll. [`examine`] makes them all, and
//! [`Disagreement::shrunk`] cuts a case that fails down to what matters.

mod case;
mod checks;
mod grammar;
mod reference;
mod shrink;

use std::fmt;

pub use case::Case;
pub use checks::Check;
use checks::Verdict;

/// A case on which a check fails.
pub struct Disagreement {
    /// The check that fails.
    pub check: Check,
    /// What it saw.
    pub detail: String,
    /// The case.
    pub case: Case,
}

/// Makes every check. If all agree, it gives those for which the case was too large.
pub fn examine(case: &Case) -> Result<Vec<Check>, Box<Disagreement>> {
    let mut too_large = vec![];
    for (check, verdict) in checks::make(case, &Check::each()) {
        match verdict {
            Verdict::Agrees => {}
            Verdict::TooLarge => too_large.push(check),
            Verdict::Differs(detail) => {
                return Err(Box::new(Disagreement {
                    check,
                    detail,
                    case: case.clone(),
                }));
            }
        }
    }
    Ok(too_large)
}

impl Disagreement {
    /// The same check failing on as short a case as can be found.
    pub fn shrunk(self) -> Self {
        let check = self.check;
        let detail_of = |case: &Case| match checks::make(case, &[check]).pop() {
            Some((failed, Verdict::Differs(detail))) if failed == check => Some(detail),
            _ => None,
        };
        let case = shrink::shrink(self.case, |case| detail_of(case).is_some());
        Self {
            check,
            detail: detail_of(&case).unwrap_or(self.detail),
            case,
        }
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "seed {} fails {:?}: {}\n{}",
            self.case.seed, self.check, self.detail, self.case
        )
    }
}
