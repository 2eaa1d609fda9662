//! Each of `harm-editor`'s answers, in the protocol's terms.

use std::{
    collections::HashMap,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use gen_lsp_types as lsp;
use harm_editor::{Completion, Document, Heading, MeasureOdds};
use harm_engine::{Edit, Error, Position, Problem, Severity};
use lsp_server::ErrorCode;

use super::{
    sorts,
    workspace::{OpenFile, Workspace},
};

/// Why a request has no answer.
pub struct Refusal(pub ErrorCode, pub String);

impl Refusal {
    pub fn cancelled() -> Self {
        Self(ErrorCode::RequestCanceled, "cancelled".into())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(ErrorCode::RequestFailed, error.to_string())
    }
}

/// The file that a request is about.
pub struct Asked<'a> {
    pub workspace: &'a Workspace,
    pub file: &'a OpenFile,
    pub document: Document<'a>,
    pub is_cancelled: Arc<AtomicBool>,
}

impl Asked<'_> {
    fn cursor(&self, at: &lsp::TextDocumentPositionParams) -> Position {
        self.file.positions.to_harm(at.position)
    }

    pub fn completions(&self, at: lsp::TextDocumentPositionParams) -> Vec<lsp::CompletionItem> {
        let completions = self.document.completions(self.cursor(&at));
        let range = self.file.positions.range(&completions.at);
        let item = |(place, Completion { symbol, text, .. })| lsp::CompletionItem {
            label: symbol.name,
            kind: Some(sorts::completion_kind(symbol.sort)),
            detail: Some(symbol.detail),
            documentation: symbol.about.map(Into::into),
            sort_text: Some(format!("{place:05}")),
            text_edit: Some(lsp::TextEdit::new(range, text).into()),
            ..Default::default()
        };
        completions
            .items
            .into_iter()
            .enumerate()
            .map(item)
            .collect()
    }

    /// It is plain text, so that nothing in an `about` is taken for markup.
    pub fn hover(&self, at: lsp::TextDocumentPositionParams) -> Option<lsp::Hover> {
        let hover = self.document.hover(self.cursor(&at))?;
        let mut text = format!("{}\n{}", hover.name, hover.detail);
        if let Some(about) = hover.about {
            text = format!("{text}\n\n{about}");
        }
        let contents = lsp::MarkupContent::new(lsp::MarkupKind::PlainText, text);
        Some(lsp::Hover::new(
            contents.into(),
            Some(self.file.positions.range(&hover.at)),
        ))
    }

    pub fn definitions(&self, at: lsp::TextDocumentPositionParams) -> Vec<lsp::Location> {
        let places = self.document.definitions(self.cursor(&at));
        let mut locator = self.workspace.locator();
        places
            .iter()
            .filter_map(|place| locator.location(place))
            .collect()
    }

    pub fn references(&self, params: lsp::ReferenceParams) -> Vec<lsp::Location> {
        let cursor = self.cursor(&params.text_document_position_params);
        let found = self
            .document
            .references(cursor, &self.workspace.sources_around(self.file));
        let wanted = found
            .iter()
            .filter(|own| params.context.include_declaration || !own.is_declaration);
        let mut locator = self.workspace.locator();
        wanted.filter_map(|own| locator.location(&own.at)).collect()
    }

    pub fn renamable(&self, at: lsp::TextDocumentPositionParams) -> Result<lsp::Range, Refusal> {
        Ok(self
            .file
            .positions
            .range(&self.document.renamable(self.cursor(&at))?))
    }

    pub fn rename(&self, params: lsp::RenameParams) -> Result<lsp::WorkspaceEdit, Refusal> {
        let cursor = self.cursor(&params.text_document_position_params);
        let others = self.workspace.sources_around(self.file);
        let edits = self.document.rename(cursor, &params.new_name, &others)?;
        self.workspace_edit(edits)
            .ok_or_else(|| Refusal(ErrorCode::RequestFailed, "a file could not be read".into()))
    }

    fn workspace_edit(&self, edits: Vec<Edit>) -> Option<lsp::WorkspaceEdit> {
        let mut changes: HashMap<lsp::Uri, Vec<lsp::TextEdit>> = HashMap::new();
        let mut locator = self.workspace.locator();
        for edit in edits {
            let place = locator.location(&edit.at)?;
            changes
                .entry(place.uri)
                .or_default()
                .push(lsp::TextEdit::new(place.range, edit.text));
        }
        Some(lsp::WorkspaceEdit {
            changes: Some(changes),
            ..Default::default()
        })
    }

    /// Those of the problems on the lines that are asked about.
    pub fn fixes(&self, params: lsp::CodeActionParams) -> Vec<lsp::CodeAction> {
        let action = |problem: &Problem| {
            let fix = problem.fix.clone()?;
            let diagnostic = diagnostic(problem, self.file, self.workspace);
            let is_asked_about = diagnostic.range.start.line <= params.range.end.line
                && params.range.start.line <= diagnostic.range.end.line;
            is_asked_about.then(|| lsp::CodeAction {
                title: format!("Change to `{}`", fix.text),
                kind: Some(lsp::CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostic]),
                is_preferred: Some(true),
                edit: self.workspace_edit(vec![fix]),
                ..Default::default()
            })
        };
        self.document.problems().iter().filter_map(action).collect()
    }

    pub fn outline(&self) -> Vec<lsp::DocumentSymbol> {
        self.symbols(self.document.outline())
    }

    fn symbols(&self, headings: &[Heading]) -> Vec<lsp::DocumentSymbol> {
        let positions = &self.file.positions;
        let symbol = |heading: &Heading| {
            let kind = sorts::symbol_kind(heading.sort);
            let children = Some(self.symbols(&heading.children));
            lsp::DocumentSymbol::new(
                heading.name.clone(),
                None,
                kind,
                None,
                None,
                positions.range(&heading.whole),
                positions.range(&heading.at),
                children,
            )
        };
        headings.iter().map(symbol).collect()
    }

    /// The protocol places each token by its distance from the one before.
    pub fn colours(&self) -> lsp::SemanticTokens {
        let mut data = vec![];
        let mut previous = lsp::Position::default();
        for token in self.document.tokens() {
            let lsp::Range { start, end } = self.file.positions.range(&token.at);
            let delta_line = start.line - previous.line;
            data.push(lsp::SemanticToken {
                delta_line,
                delta_start: start.character
                    - if delta_line == 0 {
                        previous.character
                    } else {
                        0
                    },
                length: end.character - start.character,
                token_type: sorts::token_type(token.sort),
                token_modifiers_bitset: 0,
            });
            previous = start;
        }
        lsp::SemanticTokens {
            result_id: None,
            data,
        }
    }

    pub fn odds(&self, params: lsp::InlayHintParams) -> Result<Vec<lsp::InlayHint>, Refusal> {
        let hint = |odds: MeasureOdds| {
            let position = self.file.positions.to_editor(odds.at.end());
            let is_in_view =
                (params.range.start.line..=params.range.end.line).contains(&position.line);
            is_in_view.then(|| {
                lsp::InlayHint::new(
                    position,
                    odds.text.into(),
                    None,
                    None,
                    None,
                    Some(true),
                    None,
                    None,
                )
            })
        };
        Ok(self.measure_odds()?.into_iter().filter_map(hint).collect())
    }

    /// An edit to the file stops the work at once.
    fn measure_odds(&self) -> Result<Vec<MeasureOdds>, Refusal> {
        let flags = [self.is_cancelled.clone(), self.file.is_outdated.clone()];
        let must_stop = move || flags.iter().any(|flag| flag.load(Relaxed));
        let mut odds = vec![];
        if !must_stop() {
            odds = self.document.measure_odds(move |_| {
                if must_stop() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        if self.is_cancelled.load(Relaxed) {
            return Err(Refusal::cancelled());
        }
        if self.file.is_outdated.load(Relaxed) {
            return Err(Refusal(
                ErrorCode::ContentModified,
                "the file has changed".into(),
            ));
        }

        Ok(odds)
    }
}

pub fn diagnostic(problem: &Problem, file: &OpenFile, workspace: &Workspace) -> lsp::Diagnostic {
    let mut locator = workspace.locator();
    let note = |note: &Problem| {
        Some(lsp::DiagnosticRelatedInformation::new(
            locator.location(note.at.as_ref()?)?,
            note.to_string(),
        ))
    };
    let message = match &problem.help {
        Some(help) => format!("{problem}\n{help}"),
        None => problem.to_string(),
    };
    lsp::Diagnostic {
        range: problem
            .at
            .as_ref()
            .map(|at| file.positions.range(at))
            .unwrap_or_default(),
        severity: Some(match problem.severity {
            Severity::Warning => lsp::DiagnosticSeverity::Warning,
            _ => lsp::DiagnosticSeverity::Error,
        }),
        related_information: Some(problem.related.iter().filter_map(note).collect()),
        ..plain_diagnostic(message)
    }
}

pub fn plain_diagnostic(message: String) -> lsp::Diagnostic {
    lsp::Diagnostic::new(
        lsp::Range::default(),
        None,
        None,
        None,
        Some("harm".into()),
        message.into(),
        None,
        None,
        None,
    )
}
