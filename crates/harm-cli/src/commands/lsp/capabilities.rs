//! What the server and the editor tell each other that they can do.

use std::path::PathBuf;

use gen_lsp_types::Uri;
use serde_json::{Value as Json, json};

use super::sorts::TOKEN_TYPES;

/// What the editor can be asked to do.
#[derive(Clone, Copy)]
pub struct Support {
    pub watches_files: bool,
    pub refreshes_hints: bool,
    pub refreshes_colours: bool,
}

impl Support {
    /// `initialize` has the parameters of that request.
    pub fn of(initialize: &Json) -> Self {
        let workspace = &initialize["capabilities"]["workspace"];
        Self {
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            refreshes_hints: workspace["inlayHint"]["refreshSupport"] == true,
            refreshes_colours: workspace["semanticTokens"]["refreshSupport"] == true,
        }
    }
}

/// The folders that the editor has open.
pub fn folders(initialize: &Json) -> Vec<PathBuf> {
    let listed = initialize["workspaceFolders"]
        .as_array()
        .into_iter()
        .flatten();
    let uris = listed
        .map(|folder| &folder["uri"])
        .chain([&initialize["rootUri"]]);
    uris.filter_map(|uri| Uri::parse(uri.as_str()?).ok()?.to_file_path().ok())
        .collect()
}

pub fn of_server() -> Json {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT },
        "completionProvider": { "triggerCharacters": ["\"", ".", "(", "[", "="] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "semanticTokensProvider": { "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] }, "full": true },
        "inlayHintProvider": true,
    })
}

/// Asks to be told when a ruleset changes on disk, since an open file may use it.
pub fn watched_files() -> Json {
    json!({ "registrations": [{
        "id": "rulesets",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": "**/*.ron" }] },
    }] })
}
