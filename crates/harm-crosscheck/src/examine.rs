//! Makes every check on one case, and tells of the first that fails.

use std::fmt;

use crate::{
    case::Case,
    checks::{Check, Subject, Unmet},
    shrink::shrink,
};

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
    make_checks(case, &Check::each())
}

/// Makes these checks in order, up to the first that fails.
fn make_checks(case: &Case, checks: &[Check]) -> Result<Vec<Check>, Box<Disagreement>> {
    let disagreement = |check, detail| {
        Box::new(Disagreement {
            check,
            detail,
            case: case.clone(),
        })
    };
    let scenario = Subject::load(case).map_err(|detail| disagreement(Check::Loads, detail))?;
    let subject = Subject::new(case, &scenario);

    let mut too_large = vec![];
    for &check in checks {
        match check.make(&subject) {
            Ok(()) => {}
            Err(Unmet::TooLarge) => too_large.push(check),
            Err(Unmet::Differs(detail)) => return Err(disagreement(check, detail)),
        }
    }
    Ok(too_large)
}

impl Disagreement {
    /// The same check failing on as short a case as can be found.
    pub fn shrunk(self) -> Self {
        let check = self.check;
        let case = shrink(self.case, |case| how_it_fails(case, check).is_some());
        let detail = how_it_fails(&case, check).unwrap_or(self.detail);
        Self {
            check,
            detail,
            case,
        }
    }
}

/// What this one check sees, if it fails. A case that does not load fails only [`Check::Loads`].
fn how_it_fails(case: &Case, check: Check) -> Option<String> {
    match make_checks(case, &[check]) {
        Err(disagreement) if disagreement.check == check => Some(disagreement.detail),
        _ => None,
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seed = self.case.seed;
        writeln!(f, "seed {seed} fails {:?}: {}", self.check, self.detail)?;
        write!(f, "{}", self.case)
    }
}
