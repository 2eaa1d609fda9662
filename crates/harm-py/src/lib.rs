//! The module `harm._native`: `harm-host`'s JSON calls, and the `harm` command. The rest of the package is
//! Python, in `python/harm`, and `_native.pyi` there says what each function here takes.

#![cfg(feature = "python")]

mod calls;
mod failures;
mod session;

use std::ffi::OsString;

use harm_host::internals::Disk;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{calls::call, command, session::Session};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

#[pyfunction]
fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| harm_cli::main(words))
}

/// Files are read just as the command reads them.
fn disk_if(reads_disk: bool) -> Option<Disk> {
    reads_disk.then_some(harm_cli::read_beside)
}
