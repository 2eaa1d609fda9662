#![doc = include_str!("../README.md")]

mod boundary;
mod json;
#[cfg(test)]
mod tests;

use std::{
    ffi::{CString, c_char},
    ptr,
};

use boundary::{Failed, guarded, text};
use harm_host::Session;
pub use json::{harm_json_get, harm_json_quote};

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
            Ok(harm_host::call(
                text("name", name)?,
                text("request", request)?,
            )?)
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
                return Err(Failed::request("`game` is NULL"));
            }
            game.write(ptr::null_mut());
            let session = Session::open(text("request", request)?)?;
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
            let (name, request) = (text("name", name)?, text("request", request)?);
            let game = game
                .as_mut()
                .ok_or_else(|| Failed::request("`game` is NULL"))?;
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
