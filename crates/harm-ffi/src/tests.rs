//! The boundary itself. The C programs in `examples/embedding` play through it.

#![allow(clippy::undocumented_unsafe_blocks)]

use std::{
    ffi::{CStr, c_char, c_int, c_void},
    ptr::{null, null_mut},
};

use crate::{HarmStatus::*, *};

fn taken(string: *mut c_char) -> Option<String> {
    let text = (!string.is_null()).then(|| {
        unsafe { CStr::from_ptr(string) }
            .to_str()
            .unwrap()
            .to_owned()
    });
    unsafe { harm_string_free(string) };
    text
}

/// The status, and one part of the reply.
fn part(pointer: &CStr, call: impl FnOnce(*mut *mut c_char) -> HarmStatus) -> (HarmStatus, String) {
    let mut reply = null_mut();
    let status = call(&raw mut reply);
    let part = taken(unsafe { harm_json_get(reply, pointer.as_ptr()) });
    (status, part.unwrap_or(taken(reply).unwrap()))
}

fn open() -> *mut HarmGame {
    let mut game = null_mut();
    let request = cr#"{"ruleset": {"text": "Ruleset(format: 1, name: \"Calm\", events: {\"nod\": Event(then: Nothing)})"}, "seed": 7}"#;
    assert_eq!(
        unsafe { harm_game_open(request.as_ptr(), &raw mut game, null_mut()) },
        Ok
    );
    game
}

#[test]
fn null_and_bytes_that_are_not_text_are_failures() {
    let message = |call: &dyn Fn(*mut *mut c_char) -> HarmStatus| {
        let (status, message) = part(c"/message", call);
        assert_eq!(status, Failed);
        message
    };
    unsafe {
        assert!(
            message(&|reply| harm_call(null(), null(), reply))
                .starts_with("there is no call called ``")
        );
        assert_eq!(
            message(&|reply| harm_call(c"run".as_ptr(), c"{\xff".as_ptr(), reply)),
            "`request` is not UTF-8 after 1 bytes"
        );
        assert_eq!(
            message(&|reply| harm_game_open(null(), null_mut(), reply)),
            "`game` is NULL"
        );
        assert_eq!(
            message(&|reply| harm_game_call(null_mut(), c"save".as_ptr(), null(), reply)),
            "`game` is NULL"
        );
        harm_game_free(null_mut());
    }
}

#[test]
fn a_game_that_does_not_open_is_null() {
    let mut game = std::ptr::dangling_mut();
    let request = cr#"{"ruleset": "unheard_of", "seed": 7}"#;
    let message = part(c"/problems/0/message", |reply| unsafe {
        harm_game_open(request.as_ptr(), &raw mut game, reply)
    });
    assert_eq!(
        (message, game),
        (
            (Failed, "no bundled ruleset is called `unheard_of`".into()),
            null_mut()
        )
    );
}

#[test]
fn a_failure_and_a_panic_come_back_as_replies() {
    let game = open();
    let call = |name: &CStr, pointer| {
        part(pointer, |reply| unsafe {
            harm_game_call(game, name.as_ptr(), null(), reply)
        })
    };
    assert_eq!(call(c"apply", c"/kind"), (Failed, "request".into()));
    assert_eq!(call(c"characters", c""), (Ok, "[]".into()));
    let panicked = part(c"/message", |reply| unsafe {
        guarded(reply, || panic!("on purpose"))
    });
    assert_eq!(
        panicked,
        (Panicked, "harm has a fault of its own: on purpose".into())
    );
    unsafe { harm_game_free(game) };
}

#[test]
fn text_goes_into_json_and_comes_out_the_same() {
    let get = |json: &CStr, pointer: &CStr| {
        taken(unsafe { harm_json_get(json.as_ptr(), pointer.as_ptr()) })
    };
    assert_eq!(
        taken(unsafe { harm_json_quote(c"é \"a\"\\\n".as_ptr()) }).unwrap(),
        r#""é \"a\"\\\n""#
    );
    assert_eq!(
        get(cr#"{"a": ["é \"a\"\\\n"]}"#, c"/a/0").unwrap(),
        "é \"a\"\\\n"
    );
    assert_eq!(
        get(c"18446744073709551615", c"").unwrap(),
        "18446744073709551615"
    );
    assert_eq!(
        [
            get(c"{}", c"/a"),
            get(c"{", c""),
            get(c"null", c""),
            get(cr#""\u0000""#, c"")
        ],
        [None, None, None, None]
    );
    assert_eq!(
        [null(), c"\xff".as_ptr()].map(|text| taken(unsafe { harm_json_quote(text) })),
        [None, None]
    );
}

/// The line is one that a library under harm has panicked on. However it fails, the game goes on.
#[test]
fn a_game_outlasts_a_length_of_time_too_long_to_add_up() {
    let game = open();
    let call = |name: &CStr, request: &CStr| {
        part(c"", |reply| unsafe {
            harm_game_call(game, name.as_ptr(), request.as_ptr(), reply)
        })
    };
    assert_eq!(
        call(c"play", cr#"{"lines": "character Ada; let n = 2"}"#).0,
        Ok
    );
    let before = call(c"save", c"");
    assert_ne!(
        call(
            c"play",
            cr#"{"lines": "character Bo; wait 18446744073709551615s 0.5s 0.5s"}"#
        )
        .0,
        Ok
    );
    assert_eq!(call(c"save", c""), before);
    assert_eq!(call(c"play", cr#"{"lines": "nod; expect n == 2"}"#).0, Ok);
    unsafe { harm_game_free(game) };
}

#[test]
fn a_reference_from_a_reply_goes_into_a_request() {
    let game = open();
    let call = |name: &CStr, request: &str, pointer: &CStr| {
        let request = std::ffi::CString::new(request).unwrap();
        part(pointer, |reply| unsafe {
            harm_game_call(game, name.as_ptr(), request.as_ptr(), reply)
        })
    };
    call(c"add_character", r#"{"name": "Ada"}"#, c"");
    let (_, ada) = call(c"roster", "", c"/0");
    let of_ada = format!(r#"{{"character": {ada}}}"#);
    assert_eq!(call(c"sheet", &of_ada, c"/name"), (Ok, "Ada".into()));

    assert_eq!(call(c"remove_character", &of_ada, c"").0, Ok);
    call(c"add_character", r#"{"name": "Ada"}"#, c"");
    assert_eq!(call(c"sheet", &of_ada, c"/kind"), (Failed, "input".into()));
    unsafe { harm_game_free(game) };
}

#[test]
fn a_watcher_hears_progress_and_can_cancel() {
    /// Its context is the answer to give, and it leaves -1 there to show that it was called.
    unsafe extern "C" fn watch(progress: *const c_char, context: *mut c_void) -> c_int {
        assert!(taken(unsafe { harm_json_get(progress, c"/spent".as_ptr()) }).is_some());
        let answer = unsafe { &mut *context.cast::<c_int>() };
        std::mem::replace(answer, -1).max(0)
    }
    let watched = |watch: HarmWatch, mut answer: c_int| {
        let request = cr#"{"dice": ["3d6"]}"#;
        let context = (&raw mut answer).cast();
        let (status, kind) = part(c"/kind", |reply| unsafe {
            harm_call_watched(c"dice".as_ptr(), request.as_ptr(), watch, context, reply)
        });
        (status, kind == "cancelled", answer)
    };
    assert_eq!(watched(Some(watch), 0), (Ok, false, -1));
    assert_eq!(watched(Some(watch), 1), (Failed, true, -1));
    assert_eq!(watched(None, 1), (Ok, false, 1));
}

#[test]
fn a_chance_comes_out_of_a_reply_digit_for_digit() {
    for ways in 1..=1296 {
        let written = serde_json::to_string(&(f64::from(ways) / 7776.0)).unwrap();
        let reply = std::ffi::CString::new(format!("{{\"mean\": {written}}}")).unwrap();
        let got = taken(unsafe { harm_json_get(reply.as_ptr(), c"/mean".as_ptr()) });
        assert_eq!(got.unwrap(), written);
    }
}
