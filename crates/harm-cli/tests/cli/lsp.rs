//! `harm lsp`, with messages that no well-behaved editor would send. `tests/neovim` drives it as one does.

use std::{
    io::{BufReader, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

const FIGHT: &str = "untitled:fight";
const METHODS: [&str; 10] = [
    "completion",
    "hover",
    "definition",
    "references",
    "prepareRename",
    "rename",
    "codeAction",
    "documentSymbol",
    "semanticTokens/full",
    "inlayHint",
];

struct Server {
    child: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    last_id: i32,
}

impl Server {
    fn spawn() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_harm"));
        let mut child = command
            .args(["lsp", "--stdio"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap())
                .try_for_each(|message| sender.send(message).ok())
        });
        Self {
            input: child.stdin.take().unwrap(),
            child,
            messages,
            last_id: 0,
        }
    }

    fn with(text: &str) -> Self {
        let mut server = Self::spawn();
        server
            .ask("initialize", json!({ "capabilities": {} }))
            .unwrap();
        server.tell("textDocument/didOpen", json!({ "textDocument": { "uri": FIGHT, "languageId": "harm", "version": 1, "text": text } }));
        server
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(&mut self.input)
            .unwrap();
    }

    fn send(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        Message::from(Request::new(self.last_id.into(), method.into(), params))
            .write(&mut self.input)
            .unwrap();
    }

    fn next<T>(&self, pick: impl FnMut(Message) -> Option<T>) -> T {
        let mut messages = std::iter::repeat_with(|| {
            self.messages
                .recv_timeout(Duration::from_secs(60))
                .expect("the server is silent")
        });
        messages.find_map(pick).unwrap()
    }

    fn next_response(&self) -> Response {
        self.next(|message| {
            if let Message::Response(response) = message {
                Some(response)
            } else {
                None
            }
        })
    }

    fn next_diagnostics(&self) -> Value {
        self.next(|message| {
            if let Message::Notification(note) = message {
                Some(note.params["diagnostics"].clone())
            } else {
                None
            }
        })
    }

    /// The result, or the code of the error.
    fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        self.send(method, params);
        self.next_response()
            .response_result
            .map_err(|error| error.code)
    }
}

/// Parameters that will do for any request about a place.
fn at(uri: &str, line: u32, character: u32) -> Value {
    let position = json!({ "line": line, "character": character });
    json!({
        "textDocument": { "uri": uri },
        "position": position,
        "range": { "start": { "line": 0, "character": 0 }, "end": position },
        "context": { "includeDeclaration": true, "diagnostics": [] },
        "newName": "other",
    })
}

#[test]
fn it_keeps_to_the_protocols_order() {
    let mut server = Server::spawn();
    assert_eq!(
        server.ask("textDocument/hover", at(FIGHT, 0, 0)),
        Err(-32002)
    );
    assert_eq!(
        server.ask("initialize", json!({})).unwrap()["serverInfo"]["name"],
        "harm"
    );
    assert_eq!(server.ask("workspace/symbol", json!({})), Err(-32601));
    assert_eq!(server.ask("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(
        server.ask("textDocument/hover", at(FIGHT, 0, 0)),
        Err(-32600)
    );
    server.tell("exit", Value::Null);
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

#[test]
fn no_message_stops_it() {
    let mut server = Server::with("use fortuna\nharm \"🗡\nlet x = ((((1d6");
    write!(server.input, "Content-Length: 5\r\n\r\n{{oops").unwrap();
    server.tell("textDocument/didChange", json!({ "textDocument": 7 }));
    server.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": "untitled:never-opened" } }),
    );
    server.tell("$/cancelRequest", json!({ "id": [] }));

    for method in METHODS.map(|name| format!("textDocument/{name}")) {
        assert_eq!(server.ask(&method, json!({})), Err(-32602), "{method}");
        assert_eq!(
            server.ask(&method, at("untitled:never-opened", 0, 0)),
            Ok(Value::Null),
            "{method}"
        );
        // Past the file's end, past a line's end, and in the middle of the dagger.
        for (line, character) in [(u32::MAX, u32::MAX), (1, 500), (1, 7)] {
            let answer = server.ask(&method, at(FIGHT, line, character));
            assert!(
                matches!(answer, Ok(_) | Err(-32803)),
                "{method}: {answer:?}"
            );
        }
    }
}

#[test]
fn positions_count_utf16_units_whatever_ends_a_line() {
    for (start, line_end) in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\u{feff}", "\r\n")] {
        let mut server = Server::with(&format!(
            "{start}use fortuna{line_end}expect \"🗡é🗡\" != \"\" and clok > clock{line_end}"
        ));
        let range = json!({ "start": { "line": 1, "character": 25 }, "end": { "line": 1, "character": 29 } });
        assert_eq!(server.next_diagnostics()[0]["range"], range);
        let hover = server.ask("textDocument/hover", at(FIGHT, 1, 32)).unwrap();
        assert_eq!(hover["range"]["start"]["character"], 32);
        assert_eq!(
            server.ask("textDocument/hover", at(FIGHT, 1, 31)),
            Ok(Value::Null)
        );
    }
    let server = Server::with("\u{feff}use fortun");
    assert_eq!(
        server.next_diagnostics()[0]["range"]["start"]["character"],
        5
    );
}

#[test]
fn odds_that_take_long_hold_nothing_up_and_end_at_an_edit() {
    let long = "let sum = 0\nrepeat 15000 { sum += 1d100 * 1d100 }\nmeasure sum";
    let mut server = Server::with(long);
    server.send("textDocument/inlayHint", at(FIGHT, 9, 0));
    assert!(
        server
            .ask("textDocument/hover", at(FIGHT, 2, 9))
            .unwrap()
            .to_string()
            .contains("a number")
    );

    let file = json!({ "uri": FIGHT, "version": 2 });
    server.tell(
        "textDocument/didChange",
        json!({ "textDocument": file, "contentChanges": [{ "text": "measure 1d4" }] }),
    );
    assert_eq!(
        server.next_response().response_result.unwrap_err().code,
        -32801
    );
    assert_eq!(
        server
            .ask("textDocument/inlayHint", at(FIGHT, 9, 0))
            .unwrap()[0]["label"],
        "mean 2.5000"
    );
}
