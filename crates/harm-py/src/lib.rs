//! The module `harm._native`: `harm-host`'s JSON calls, and the `harm` command. The rest of the package is
//! Python, in `python/harm`, and `_native.pyi` there says what each function here takes.

#![cfg(feature = "python")]

mod calls;
mod failures;
mod session;

use std::ffi::OsString;

use harm_host::internals::Disk;
use pyo3::{exceptions::PyOSError, prelude::*};

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{calls::call, command, read_file, session::Session};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

#[pyfunction]
fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| harm_cli::main(words))
}

#[pyfunction]
fn read_file(path: &str) -> PyResult<String> {
    match harm_cli::read_beside(path, "") {
        Ok(source) => Ok(source.with_separators()),
        Err(why) => Err(PyOSError::new_err(why)),
    }
}

/// Files are read just as the command reads them.
fn disk_if(reads_disk: bool) -> Option<Disk> {
    reads_disk.then_some(harm_cli::read_beside)
}
