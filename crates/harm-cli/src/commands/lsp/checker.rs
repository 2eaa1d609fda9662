//! Keeps the problems of each open file up to date, on a thread of its own.
//!
//! A change to a file has it checked again, and then each open file that read it when last checked.
//! Edits that come while a check is running are taken together.

use std::{
    cell::RefCell,
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use gen_lsp_types::{self as lsp, Uri};
use harm_engine::Loader;

use super::{
    answers,
    capabilities::Support,
    client,
    requests::{FAULT, STACK_BYTES},
    workspace::{OpenFile, Workspace, is_same_file, name_of},
};
use crate::{failure::Failure, files::path_beside};

pub struct Checker(Sender<Change>);

struct Change {
    file: Uri,
    workspace: Arc<Workspace>,
}

impl Checker {
    pub fn start(support: Support) -> Result<Self, Failure> {
        let (sender, changes) = mpsc::channel();
        let checks = Checks {
            support,
            changes,
            waiting: vec![],
            files_read: HashMap::new(),
            needs_refresh: false,
        };
        let started = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(|| checks.run());
        started.map_err(|error| Failure::Unplaced(format!("cannot start a thread: {error}")))?;
        Ok(Self(sender))
    }

    /// `workspace` is as the change left it.
    pub fn note_change(&self, file: Uri, workspace: Arc<Workspace>) {
        _ = self.0.send(Change { file, workspace });
    }
}

struct Checks {
    support: Support,
    changes: Receiver<Change>,
    /// The files to check. The last is the most pressing.
    waiting: Vec<Uri>,
    /// For each open file, the names of those that its latest check read, or tried to.
    files_read: HashMap<Uri, Vec<String>>,
    /// Whether the editor might not think to ask about one of those: it has not itself been edited, or
    /// it is newly open. Neovim asks for no hints for a file that opens outside the current window.
    needs_refresh: bool,
}

impl Checks {
    fn run(mut self) {
        while let Ok(change) = self.changes.recv() {
            let mut workspace = self.note(change);
            loop {
                while let Ok(change) = self.changes.try_recv() {
                    workspace = self.note(change);
                }
                let Some(uri) = self.waiting.pop() else {
                    break;
                };
                self.check(uri, &workspace);
            }
            if std::mem::take(&mut self.needs_refresh) {
                self.ask_for_refresh();
            }
        }
    }

    fn note(&mut self, Change { file, workspace }: Change) -> Arc<Workspace> {
        let name = name_of(&file);
        self.needs_refresh |=
            workspace.file(&file).is_some() && !self.files_read.contains_key(&file);
        for (dependant, read) in &self.files_read {
            if read.iter().any(|read| is_same_file(read, &name))
                && !self.waiting.contains(dependant)
            {
                self.waiting.push(dependant.clone());
                self.needs_refresh = true;
            }
        }
        self.waiting.retain(|other| *other != file);
        self.waiting.push(file);
        workspace
    }

    fn check(&mut self, uri: Uri, workspace: &Workspace) {
        let Some(file) = workspace.file(&uri) else {
            if self.files_read.remove(&uri).is_some() {
                publish(uri, None, vec![]);
            }
            return;
        };
        let read = RefCell::new(vec![]);
        let loader = |path: &str, from: &str| {
            read.borrow_mut()
                .push(path_beside(path, from).to_string_lossy().into());
            workspace.load(path, from)
        };
        let diagnostics = catch_unwind(AssertUnwindSafe(|| diagnostics(file, &loader, workspace)));
        self.files_read.insert(uri.clone(), read.take());
        publish(
            uri,
            Some(file.version),
            diagnostics.unwrap_or_else(|_| vec![answers::plain_diagnostic(FAULT.into())]),
        );
    }

    fn ask_for_refresh(&self) {
        if self.support.refreshes_hints {
            client::ask("workspace/inlayHint/refresh", ());
        }
        if self.support.refreshes_colours {
            client::ask("workspace/semanticTokens/refresh", ());
        }
    }
}

fn diagnostics(
    file: &OpenFile,
    loader: &dyn Loader,
    workspace: &Workspace,
) -> Vec<lsp::Diagnostic> {
    let problems = file.document(loader).problems();
    problems
        .iter()
        .map(|problem| answers::diagnostic(problem, file, workspace))
        .collect()
}

fn publish(uri: Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) {
    client::tell(
        "textDocument/publishDiagnostics",
        lsp::PublishDiagnosticsParams {
            uri,
            version,
            diagnostics,
        },
    );
}
