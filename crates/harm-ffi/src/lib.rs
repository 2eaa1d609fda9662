#![doc = include_str!("../README.md")]

// cbindgen copies the doc comments of the public items, line for line, into `include/harm.h`.

mod boundary;
mod json;
#[cfg(test)]
mod tests;
mod watch;

use std::{
    ffi::{CString, c_char, c_void},
    ptr,
};

pub use boundary::HarmStatus;
use boundary::{CallError, from_c_string, guarded};
use harm_host::Session;
pub use json::{harm_json_get, harm_json_quote};
pub use watch::HarmWatch;
use watch::Watcher;

/// Some characters under one ruleset.
pub struct HarmGame {
    session: Session,
}

/// Makes a call that needs no game: `version`, `bundled`, `check`, `outline`, `rulebook`, `run`,
/// `odds` or `sim`. It sets `*reply`, however it went.
///
/// # Safety
///
/// `name` and `request` are strings, and `reply` can be written to. `request` may be NULL if it has
/// no fields, and `reply` if it is not wanted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_call(
    name: *const c_char,
    request: *const c_char,
    reply: *mut *mut c_char,
) -> HarmStatus {
    // SAFETY: the caller vouches for all three.
    unsafe {
        guarded(reply, || {
            let name = from_c_string("name", name)?;
            let request = from_c_string("request", request)?;
            Ok(harm_host::call(name, request)?)
        })
    }
}

/// The same as `harm_call`, but while it solves or samples, `watch` is called many times a second.
/// That may be on any thread, though on one at a time, and never after this has returned.
///
/// # Safety
///
/// `watch` is NULL, or can be called so with `context`. The rest are as for `harm_call`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_call_watched(
    name: *const c_char,
    request: *const c_char,
    watch: HarmWatch,
    context: *mut c_void,
    reply: *mut *mut c_char,
) -> HarmStatus {
    // SAFETY: the caller vouches for all five.
    unsafe {
        let watcher = Watcher::new(watch, context);
        guarded(reply, || {
            let name = from_c_string("name", name)?;
            let request = from_c_string("request", request)?;
            Ok(harm_host::call_watched(name, request, move |progress| {
                watcher.tell(progress)
            })?)
        })
    }
}

/// Starts a game from a `seed`, or resumes one from a `save`. It sets `*game` to a game that the
/// caller must free with `harm_game_free`, or else to NULL. It sets `*reply` to `null` or a failure.
///
/// # Safety
///
/// `request` is a string, and `game` and `reply` can be written to. `reply` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_game_open(
    request: *const c_char,
    game: *mut *mut HarmGame,
    reply: *mut *mut c_char,
) -> HarmStatus {
    // SAFETY: the caller vouches for all three, and `game` is only written to.
    unsafe {
        guarded(reply, || {
            if game.is_null() {
                return Err(null_game());
            }
            // It stays NULL if anything below fails.
            game.write(ptr::null_mut());
            let request = from_c_string("request", request)?;
            let session = Session::open(request)?;
            game.write(Box::into_raw(Box::new(HarmGame { session })));
            Ok("null".into())
        })
    }
}

/// Makes a call on a game, such as `add_character`, `apply`, `answer`, `wait`, `value` or `save`.
/// It sets `*reply`, however it went.
///
/// # Safety
///
/// `game` is from `harm_game_open`, has not been freed, and is in use by no other thread. The rest
/// are as for `harm_call`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_game_call(
    game: *mut HarmGame,
    name: *const c_char,
    request: *const c_char,
    reply: *mut *mut c_char,
) -> HarmStatus {
    // SAFETY: the caller vouches for all four.
    unsafe {
        guarded(reply, || {
            let name = from_c_string("name", name)?;
            let request = from_c_string("request", request)?;
            let game = game.as_mut().ok_or_else(null_game)?;
            Ok(game.session.call(name, request)?)
        })
    }
}

/// Frees a game.
///
/// # Safety
///
/// `game` is NULL, or is from `harm_game_open` and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_game_free(game: *mut HarmGame) {
    if !game.is_null() {
        // SAFETY: it came from `Box::into_raw`, and the caller has given it up.
        drop(unsafe { Box::from_raw(game) });
    }
}

/// Frees a string that this library gave. `free` will not do.
///
/// # Safety
///
/// `string` is NULL, or is from this library, has the length that it came with, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn harm_string_free(string: *mut c_char) {
    if !string.is_null() {
        // SAFETY: it came from `CString::into_raw`, and the caller has given it up.
        drop(unsafe { CString::from_raw(string) });
    }
}

fn null_game() -> CallError {
    CallError::bad_request("`game` is NULL")
}
