//! Text into and out of C, and errors and panics as values.

use std::{
    any::Any,
    ffi::{CStr, CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use harm_host::Failure;
use serde_json::json;

/// How a call went. Unless it is `HARM_STATUS_OK`, the reply is a failure:
/// `{"kind", "message", "problems", "missing_files"}`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HarmStatus {
    /// The call was answered. That includes an event that was refused, or that asks a question.
    Ok = 0,
    /// Something that was given is wrong. Nothing has changed.
    Failed = 1,
    /// A fault in harm itself. A game that met it is as it was before the call, and takes more calls.
    Panicked = 2,
}

/// A call that has no answer, as C is told of it.
pub(crate) struct CallError {
    status: HarmStatus,
    json: String,
}

impl CallError {
    /// For an argument that is wrong before `harm-host` has seen it.
    pub(crate) fn bad_request(message: &str) -> Self {
        Self {
            status: HarmStatus::Failed,
            json: failure_json("request", message),
        }
    }

    fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let why = if let Some(formatted) = payload.downcast_ref::<String>() {
            formatted
        } else if let Some(literal) = payload.downcast_ref::<&str>() {
            *literal
        } else {
            "it gave no reason"
        };
        Self {
            status: HarmStatus::Panicked,
            json: failure_json("panic", &format!("harm has a fault of its own: {why}")),
        }
    }
}

impl From<Failure> for CallError {
    fn from(failure: Failure) -> Self {
        Self {
            status: HarmStatus::Failed,
            json: failure.to_json(),
        }
    }
}

/// In the shape of a [`Failure`], so that C reads every failure one way.
fn failure_json(kind: &str, message: &str) -> String {
    json!({ "kind": kind, "message": message, "problems": [], "missing_files": [] }).to_string()
}

/// Does the work, and hands over its reply or its failure. A panic must not unwind into C, so it
/// becomes a failure too.
///
/// # Safety
///
/// `reply` is null or can be written to.
pub(crate) unsafe fn guarded(
    reply: *mut *mut c_char,
    work: impl FnOnce() -> Result<String, CallError>,
) -> HarmStatus {
    // A session puts its game back as a panic passes through it, and nothing else outlives a call.
    let result = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(payload) => Err(CallError::from_panic(payload)),
    };
    let (status, json) = match result {
        Ok(json) => (HarmStatus::Ok, json),
        Err(error) => (error.status, error.json),
    };

    if !reply.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { reply.write(into_c_string(json)) };
    }
    status
}

/// The text of the argument called `name`. NULL is empty text.
///
/// # Safety
///
/// `string` is null, or ends in a zero byte and outlives `'a`.
pub(crate) unsafe fn from_c_string<'a>(
    name: &str,
    string: *const c_char,
) -> Result<&'a str, CallError> {
    if string.is_null() {
        return Ok("");
    }
    // SAFETY: the caller vouches for it.
    let string = unsafe { CStr::from_ptr(string) };
    string.to_str().map_err(|error| {
        let good_bytes = error.valid_up_to();
        CallError::bad_request(&format!("`{name}` is not UTF-8 after {good_bytes} bytes"))
    })
}

/// A string that C now owns. Null if the text holds a zero byte, which JSON never does.
pub(crate) fn into_c_string(text: String) -> *mut c_char {
    match CString::new(text) {
        Ok(string) => string.into_raw(),
        Err(_) => ptr::null_mut(),
    }
}
