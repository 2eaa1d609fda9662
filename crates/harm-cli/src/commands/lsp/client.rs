//! Writes to the editor, from any thread.

use std::{
    io,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;

pub fn respond(id: RequestId, result: impl Serialize) {
    send(Response::new_ok(id, result).into());
}

pub fn refuse(id: RequestId, code: ErrorCode, why: &str) {
    send(Response::new_err(id, code as i32, why.into()).into());
}

pub fn tell(method: &str, params: impl Serialize) {
    send(Notification::new(method.into(), params).into());
}

/// Nothing waits for the response.
pub fn ask(method: &str, params: impl Serialize) {
    static NEXT_ID: AtomicI32 = AtomicI32::new(0);
    send(Request::new(NEXT_ID.fetch_add(1, Relaxed).into(), method.into(), params).into());
}

/// If the editor has gone, the main thread finds that out when it next reads.
fn send(message: Message) {
    _ = message.write(&mut io::stdout().lock());
}
