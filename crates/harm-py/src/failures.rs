//! A host's failure as a Python exception.

use harm_dsl::Problem;
use harm_host::Failure;
use pyo3::prelude::*;

pub(crate) fn exception(py: Python<'_>, failure: &Failure) -> PyErr {
    let (error, note) = failure.parts();
    let mut shown = drawn(error.problems());
    if let Some(note) = note {
        shown = format!("{shown}\n{note}");
    }
    let made = py
        .import("harm._errors")
        .and_then(|errors| errors.call_method1("of_failure", (shown, failure.to_json())));
    match made {
        Ok(exception) => PyErr::from_value(exception),
        Err(error) => error,
    }
}

/// As the command shows them, but with no sign before the first, where Python puts the name of the exception.
pub(crate) fn drawn(problems: &[Problem]) -> String {
    let text = harm_cli::drawn(problems);
    text.trim().trim_start_matches(['×', '⚠', ' ']).into()
}
