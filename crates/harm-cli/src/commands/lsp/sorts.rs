//! The nearest that the protocol, which was made for programming languages, has to each sort of word.

use gen_lsp_types::{CompletionItemKind, SymbolKind};
use harm_editor::Sort;

/// All are among the protocol's own, so that any colour scheme knows them.
pub const TOKEN_TYPES: [&str; 12] = [
    "variable",
    "property",
    "parameter",
    "enumMember",
    "type",
    "function",
    "namespace",
    "keyword",
    "number",
    "string",
    "operator",
    "comment",
];

/// Its position among the [`TOKEN_TYPES`].
pub fn token_type(sort: Sort) -> u32 {
    let name = match sort {
        Sort::Stat | Sort::Track | Sort::List | Sort::Value | Sort::Column | Sort::Field => {
            "property"
        }
        Sort::Parameter => "parameter",
        Sort::Option | Sort::Setting | Sort::Unit => "enumMember",
        Sort::Kind | Sort::Table | Sort::Armour | Sort::Rule | Sort::Window => "type",
        Sort::Event | Sort::Procedure | Sort::Move | Sort::Choice | Sort::Roll | Sort::BuiltIn => {
            "function"
        }
        Sort::Character | Sort::Side => "namespace",
        Sort::Keyword => "keyword",
        Sort::Number => "number",
        Sort::Text => "string",
        Sort::Sign => "operator",
        Sort::Comment => "comment",
        _ => "variable",
    };
    TOKEN_TYPES.iter().position(|own| *own == name).unwrap_or(0) as u32
}

pub fn completion_kind(sort: Sort) -> CompletionItemKind {
    match sort {
        Sort::Stat | Sort::Track | Sort::List | Sort::Value => CompletionItemKind::Property,
        Sort::Column | Sort::Field => CompletionItemKind::Field,
        Sort::Setting => CompletionItemKind::Constant,
        Sort::Option => CompletionItemKind::EnumMember,
        Sort::Table => CompletionItemKind::Enum,
        Sort::Unit => CompletionItemKind::Unit,
        Sort::Kind => CompletionItemKind::Class,
        Sort::Event => CompletionItemKind::Event,
        Sort::Procedure | Sort::Move | Sort::Choice | Sort::Roll | Sort::BuiltIn => {
            CompletionItemKind::Function
        }
        Sort::Keyword => CompletionItemKind::Keyword,
        _ => CompletionItemKind::Variable,
    }
}

pub fn symbol_kind(sort: Sort) -> SymbolKind {
    match sort {
        Sort::Section | Sort::Side | Sort::Case => SymbolKind::Namespace,
        Sort::Stat | Sort::Track | Sort::Value | Sort::Measure => SymbolKind::Property,
        Sort::List => SymbolKind::Array,
        Sort::Setting => SymbolKind::Constant,
        Sort::Table => SymbolKind::Enum,
        Sort::Event => SymbolKind::Event,
        Sort::Character => SymbolKind::Object,
        Sort::Variable => SymbolKind::Variable,
        _ => SymbolKind::Function,
    }
}
