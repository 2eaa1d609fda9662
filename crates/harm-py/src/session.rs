//! A game that is kept between calls.

use std::sync::{Mutex, PoisonError};

use harm_dsl::internals::with_typed_values;
use harm_host::{Failure, internals::Lent};
use pyo3::prelude::*;

use crate::{disk_if, failures};

/// Python's threads take turns at it.
#[pyclass(frozen, module = "harm._native")]
pub(crate) struct Session(Mutex<harm_host::Session>);

#[pymethods]
impl Session {
    #[new]
    #[pyo3(signature = (request, *, reads_disk))]
    fn new(py: Python<'_>, request: &str, reads_disk: bool) -> PyResult<Self> {
        let lent = Lent {
            disk: disk_if(reads_disk),
            warnings: None,
        };
        match py.detach(|| harm_host::internals::open(request, lent)) {
            Ok(session) => Ok(Self(Mutex::new(session))),
            Err(failure) => Err(failures::exception(py, &failure)),
        }
    }

    fn call(&self, py: Python<'_>, name: &str, request: &str) -> PyResult<String> {
        self.in_turn(py, |session| {
            with_typed_values(|| session.call(name, request))
        })
    }

    /// A save must be spelt as every other host spells it.
    fn save(&self, py: Python<'_>) -> PyResult<String> {
        self.in_turn(py, |session| session.call("save", ""))
    }
}

impl Session {
    fn in_turn(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut harm_host::Session) -> Result<String, Failure> + Send,
    ) -> PyResult<String> {
        // A call that panics leaves the game as it was, so a poisoned lock is still good.
        py.detach(|| work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
            .map_err(|failure| failures::exception(py, &failure))
    }
}
