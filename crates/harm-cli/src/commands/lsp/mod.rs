//! `harm lsp`: a language server. Its answers are those of `harm-editor`, put into the protocol's terms.
//!
//! The main thread only reads messages and notes edits, so that nothing can hold up typing. Each
//! request, and each check for problems, runs on another thread against the files as they then stood.

mod answers;
mod capabilities;
mod checker;
mod client;
mod positions;
mod requests;
mod sorts;
mod workspace;

use std::{
    io::{self, ErrorKind},
    sync::Arc,
};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::json;

use self::{capabilities::Support, checker::Checker, requests::Requests, workspace::Workspace};
use crate::failure::{Failure, warn};

/// Serve an editor, over the Language Server Protocol on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm lsp     Your editor runs this; docs/editors.md says how to set that up")]
pub struct Arguments {
    /// Editors may pass this. It is the only way that harm talks to them
    #[arg(long)]
    stdio: bool,
}

pub fn run() -> Result<(), Failure> {
    let mut server = None;
    let mut is_shut_down = false;
    loop {
        let message = match Message::read(&mut io::stdin().lock()) {
            Ok(Some(message)) => message,
            Ok(None) => return Ok(()),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                warn(&format!("a message could not be read: {error}"));
                continue;
            }
            Err(error) => {
                return Err(Failure::Unplaced(format!(
                    "cannot read from the editor: {error}"
                )));
            }
        };
        match (message, &mut server) {
            (Message::Notification(note), _) if note.method == "exit" => {
                // The protocol asks for status 1 if there was no `shutdown`.
                return Failure::of_status(u8::from(!is_shut_down));
            }
            (Message::Request(request), _) if is_shut_down => client::refuse(
                request.id,
                ErrorCode::InvalidRequest,
                "the server has shut down",
            ),
            (Message::Request(request), None) => server = Server::start(request)?,
            (Message::Request(request), Some(_)) if request.method == "shutdown" => {
                is_shut_down = true;
                client::respond(request.id, ());
            }
            (Message::Request(request), Some(server)) => {
                server.requests.take(request, &server.workspace)
            }
            (Message::Notification(note), Some(server)) => server.hear(&note),
            (Message::Notification(_), None) | (Message::Response(_), _) => {}
        }
    }
}

struct Server {
    support: Support,
    workspace: Arc<Workspace>,
    requests: Requests,
    checker: Checker,
}

impl Server {
    /// There is none unless the request is a sound `initialize`.
    fn start(request: Request) -> Result<Option<Self>, Failure> {
        if request.method != "initialize" {
            client::refuse(
                request.id,
                ErrorCode::ServerNotInitialized,
                "`initialize` must come first",
            );
            return Ok(None);
        }
        let support = Support::of(&request.params);
        let server = Self {
            support,
            workspace: Arc::new(Workspace::new(capabilities::folders(&request.params))),
            requests: Requests::new()?,
            checker: Checker::start(support)?,
        };
        let info = json!({ "name": "harm", "version": env!("CARGO_PKG_VERSION") });
        client::respond(
            request.id,
            json!({ "capabilities": capabilities::of_server(), "serverInfo": info }),
        );
        Ok(Some(server))
    }

    fn hear(&mut self, note: &Notification) {
        if let Some(opened) = params::<lsp::DidOpenTextDocumentNotification>(note) {
            let file = opened.text_document;
            self.change(&file.uri, |workspace| workspace.open(&file));
        } else if let Some(mut edit) = params::<lsp::DidChangeTextDocumentNotification>(note)
            && let Some(
                lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole),
            ) = edit.content_changes.pop()
        {
            let uri = &edit.text_document.text_document_identifier.uri;
            self.change(uri, |workspace| {
                workspace.edit(uri, edit.text_document.version, &whole.text)
            });
        } else if let Some(closed) = params::<lsp::DidCloseTextDocumentNotification>(note) {
            let uri = &closed.text_document.uri;
            self.change(uri, |workspace| workspace.close(uri));
        } else if let Some(on_disk) = params::<lsp::DidChangeWatchedFilesNotification>(note) {
            for event in on_disk.changes {
                self.change(&event.uri, |_| {});
            }
        } else if note.method == "$/cancelRequest" {
            self.requests.cancel(&note.params["id"]);
        } else if note.method == "initialized" && self.support.watches_files {
            client::ask("client/registerCapability", capabilities::watched_files());
        }
    }

    /// Requests that are under way keep the workspace as it was.
    fn change(&mut self, uri: &lsp::Uri, change: impl FnOnce(&mut Workspace)) {
        change(Arc::make_mut(&mut self.workspace));
        self.checker
            .note_change(uri.clone(), self.workspace.clone());
    }
}

/// What a notification says, if it is an `N` and is sound.
fn params<N: lsp::Notification>(note: &Notification) -> Option<N::Params> {
    (note.method == N::METHOD.as_str()).then(|| serde_json::from_value(note.params.clone()).ok())?
}
