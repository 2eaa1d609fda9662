//! Enough JSON for a C program that has no library for it.

use std::{
    ffi::c_char,
    panic::{UnwindSafe, catch_unwind},
    ptr,
};

use serde_json::Value;

use crate::boundary::{from_c_string, into_c_string};

/// Gives text as a JSON string, with its quotes, to be put in a request. Gives NULL if it is NULL
/// or not UTF-8.
///
/// # Safety
///
/// `string` is a string or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_json_quote(string: *const c_char) -> *mut c_char {
    if string.is_null() {
        return ptr::null_mut();
    }
    // SAFETY: the caller vouches for it.
    let Ok(text) = (unsafe { from_c_string("string", string) }) else {
        return ptr::null_mut();
    };
    string_or_null(|| Some(Value::from(text).to_string()))
}

/// Gives the part of a reply that a JSON pointer names, such as `"/question/options/0/value"`, or
/// `""` for all of it. A string comes as its text, with no quotes, and anything else as JSON. Gives
/// NULL if there is no such part, or it is `null`, or it is text that holds a zero byte.
///
/// # Safety
///
/// `json` and `pointer` are strings or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_json_get(json: *const c_char, pointer: *const c_char) -> *mut c_char {
    // SAFETY: the caller vouches for it.
    let json = unsafe { from_c_string("json", json) };
    // SAFETY: the caller vouches for it.
    let pointer = unsafe { from_c_string("pointer", pointer) };
    string_or_null(|| part_of(json.ok()?, pointer.ok()?))
}

fn part_of(json: &str, pointer: &str) -> Option<String> {
    let mut whole: Value = serde_json::from_str(json).ok()?;
    match whole.pointer_mut(pointer)?.take() {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}

/// These functions have no status, so a panic, which must not unwind into C, gives NULL too.
fn string_or_null(work: impl FnOnce() -> Option<String> + UnwindSafe) -> *mut c_char {
    match catch_unwind(work) {
        Ok(Some(text)) => into_c_string(text),
        Ok(None) | Err(_) => ptr::null_mut(),
    }
}
