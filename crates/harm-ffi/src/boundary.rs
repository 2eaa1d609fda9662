//! Text into and out of C, and errors and panics as values.

use std::{
    ffi::{CStr, CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use harm_host::Failure;
use serde_json::json;

use crate::HarmStatus;

/// A status, and the JSON of its failure.
pub(crate) struct Failed(HarmStatus, String);

impl Failed {
    pub(crate) fn request(message: &str) -> Self {
        Self::new(HarmStatus::Failed, "request", message)
    }

    fn panic(why: &str) -> Self {
        Self::new(
            HarmStatus::Panicked,
            "panic",
            &format!("harm has a fault of its own: {why}"),
        )
    }

    fn new(status: HarmStatus, kind: &str, message: &str) -> Self {
        Self(
            status,
            json!({ "kind": kind, "message": message, "problems": [], "missing_files": [] })
                .to_string(),
        )
    }
}

impl From<Failure> for Failed {
    fn from(failure: Failure) -> Self {
        Self(HarmStatus::Failed, failure.to_json())
    }
}

/// Does the work, and hands over its reply or its failure.
///
/// # Safety
///
/// `reply` is null or can be written to.
pub(crate) unsafe fn guarded(
    reply: *mut *mut c_char,
    work: impl FnOnce() -> Result<String, Failed>,
) -> HarmStatus {
    // A session puts its game back as a panic passes through it, and nothing else outlives a call.
    let caught = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let why = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Failed::panic(why.unwrap_or("it gave no reason")))
    });
    let (status, json) = caught.map_or_else(
        |Failed(status, json)| (status, json),
        |json| (HarmStatus::Ok, json),
    );
    if !reply.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { reply.write(handed_over(Some(json))) };
    }
    status
}

/// The argument called `name`. NULL is empty text.
///
/// # Safety
///
/// `string` is null, or ends in a zero byte and outlives `'a`.
pub(crate) unsafe fn text<'a>(name: &str, string: *const c_char) -> Result<&'a str, Failed> {
    // SAFETY: the caller vouches for it.
    let string = if string.is_null() {
        c""
    } else {
        unsafe { CStr::from_ptr(string) }
    };
    string.to_str().map_err(|why| {
        Failed::request(&format!(
            "`{name}` is not UTF-8 after {} bytes",
            why.valid_up_to()
        ))
    })
}

/// Null if there is no text, or it holds a zero byte, which JSON never does.
pub(crate) fn handed_over(text: Option<String>) -> *mut c_char {
    text.and_then(|text| CString::new(text).ok())
        .map_or(ptr::null_mut(), CString::into_raw)
}
