//! Enough JSON for a C program that has no library for it.

use std::{ffi::c_char, panic::catch_unwind};

use serde_json::Value;

use crate::boundary::{handed_over, text};

/// Gives text as a JSON string, with its quotes, to be put in a request. Gives NULL if it is NULL
/// or not UTF-8.
///
/// # Safety
///
/// `string` is a string or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_json_quote(string: *const c_char) -> *mut c_char {
    // SAFETY: the caller vouches for it.
    let string = unsafe { text("string", string) }
        .ok()
        .filter(|_| !string.is_null());
    handed_over(catch_unwind(|| Some(Value::from(string?).to_string())).unwrap_or_default())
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
    // SAFETY: the caller vouches for both.
    let (json, pointer) = unsafe { (text("json", json).ok(), text("pointer", pointer).ok()) };
    let get = || match serde_json::from_str::<Value>(json?)
        .ok()?
        .pointer_mut(pointer?)?
        .take()
    {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    };
    handed_over(catch_unwind(get).unwrap_or_default())
}
