//! The JSON that hosts rely on.

#![allow(clippy::unwrap_used)]

mod balance;
mod calls;
mod dialects;
mod editor;
mod encounters;
mod questions;
mod sessions;
mod watching;

use harm_host::Failure;
use serde_json::Value;

/// The reply, or the failure, as a host would parse it.
fn parsed(reply: Result<String, Failure>) -> Value {
    let text = reply.unwrap_or_else(|failure| failure.to_json());
    serde_json::from_str(&text).unwrap()
}

fn call(name: &str, request: Value) -> Value {
    parsed(harm_host::call(name, &request.to_string()))
}

#[track_caller]
fn assert_fails(name: &str, request: Value, kind: &str, words: &str) {
    let failure = call(name, request);
    assert_eq!(failure["kind"], kind, "{failure}");
    let message = failure["message"].as_str().unwrap();
    assert!(message.contains(words), "{failure}");
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    let error = (figure.as_f64().unwrap() - expected).abs();
    assert!(error < 1e-12, "{figure} is not {expected}");
}

/// The part of `text` that a problem's `utf16` offsets mark.
fn marked(text: &str, problem: &Value) -> String {
    let [start, end]: [usize; 2] = serde_json::from_value(problem["at"]["utf16"].clone()).unwrap();
    let units: Vec<u16> = text.encode_utf16().collect();
    String::from_utf16_lossy(&units[start..end])
}
