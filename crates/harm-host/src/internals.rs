//! What harm's Python binding needs beyond JSON. It may change in any release.

use std::{ops::ControlFlow, sync::mpsc::Sender};

use harm_dsl::{Problem, Source};

use crate::{Failure, Session, calls, request::Request};

/// Reads a path as it is written in a file, as a [`Loader`](harm_dsl::Loader) does.
pub type Disk = fn(path: &str, from: &str) -> Result<Source, String>;

/// What a binding lends to a call.
#[derive(Clone, Debug, Default)]
pub struct Lent {
    /// For any path that is not in the request's `files`.
    pub disk: Option<Disk>,
    /// Is sent the warnings of each scenario that is loaded.
    pub warnings: Option<Sender<Problem>>,
}

/// As [`call_watched`](crate::call_watched).
pub fn call(
    name: &str,
    request: &str,
    lent: Lent,
    listen: impl Fn(&str) -> ControlFlow<()> + Send + Sync + 'static,
) -> Result<String, Failure> {
    calls::call_lent(name, request, lent, listen)
}

/// As [`Session::open`].
pub fn open(request: &str, lent: Lent) -> Result<Session, Failure> {
    let mut request = Request::read(request)?;
    request.lent = lent;
    Session::from_request(request)
}
