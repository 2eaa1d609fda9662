//! Completion among a ruleset's brackets: fields, kinds, and the names that a house rule can change.

use super::{Completion, Probe, code};
use crate::{
    ron::{self, Bracket, Token, TokenKind},
    study::{Sort, Study, facts},
    syntax::Breaks,
    text::{CURSOR, fold},
};

const NEW_RULESET: &str = "Ruleset(\n    format: 1,\n    name: \"My game\",\n)";

pub(super) fn completions(probe: &Probe<'_>) -> Vec<Completion> {
    let tokens: Vec<Token> = ron::tokens(probe.text).collect();
    let holds_cursor =
        |token: &Token| token.start <= probe.cursor.start && probe.cursor.end <= token.end;
    let Some(position) = tokens.iter().position(holds_cursor) else {
        return vec![];
    };
    if follows_closing_quote(&probe.text[..probe.cursor.start]) {
        return vec![];
    }
    if tokens.len() == 1 {
        let symbol = facts::bare("Ruleset", Sort::Kind, None);
        return vec![Completion {
            symbol,
            text: NEW_RULESET.into(),
        }];
    }

    let token = tokens[position];
    let before = &tokens[..position];
    let after = &tokens[position + 1..];
    let next = after.first().map(|token| token.kind);
    let has_colon = next == Some(TokenKind::Colon);
    let opener = innermost_opener(before);
    let keys_between = match (opener, before.last()) {
        (
            _,
            Some(Token {
                kind: TokenKind::Colon,
                ..
            }),
        ) => None,
        (opener, _) => opener.map(|(_, bracket)| bracket),
    };

    match (token.kind, keys_between) {
        (TokenKind::Text, Some(Bracket::Curly)) if !has_colon => quoted_key(probe, token),
        (TokenKind::Text, _) => in_quotes(probe, token),
        (TokenKind::Word, Some(Bracket::Round)) if has_colon => {
            fields(&probe.followed_by(""), "", &[])
        }
        (TokenKind::Word, Some(Bracket::Round)) => {
            let inside = opener.map_or(after, |(opener, _)| &tokens[opener + 1..]);
            fields(
                &probe.followed_by(": 0,"),
                ": ",
                &keys_up_to_closer(probe.text, inside),
            )
        }
        (TokenKind::Word, Some(Bracket::Curly)) => {
            let study = probe.replacing(probe.cursor.clone(), &format!("\"{CURSOR}\": Remove,"));
            let names = study
                .choices
                .iter()
                .map(|name| facts::bare(name, Sort::Field, None));
            names
                .map(|name| Completion::wrapping(name, "\"", "\": "))
                .collect()
        }
        (TokenKind::Word, _) if next == Some(TokenKind::Open(Bracket::Round)) => {
            values(&probe.followed_by(""))
        }
        (TokenKind::Word, _) => [
            bare_words_for(probe.text, before),
            values(&probe.followed_by("()")),
            values(&probe.followed_by("")),
        ]
        .concat(),
        _ => vec![],
    }
}

/// Editors ask whenever a quote is typed, and cannot tell whether it opens or closes.
fn follows_closing_quote(before: &str) -> bool {
    before.ends_with('"')
        && ron::tokens(before).last().is_some_and(|last| {
            last.kind == TokenKind::Text && before[last.start..].matches('"').count() > 1
        })
}

/// The position of the last bracket that is still open after `tokens`, and its kind.
fn innermost_opener(tokens: &[Token]) -> Option<(usize, Bracket)> {
    let mut open = vec![];
    for (position, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open(bracket) => open.push((position, bracket)),
            TokenKind::Close(_) => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

/// The folded keys between a pair of brackets. `tokens` start after the first.
fn keys_up_to_closer(text: &str, tokens: &[Token]) -> Vec<String> {
    let mut keys = vec![];
    let mut depth = 0;
    for [token, next] in tokens.array_windows() {
        match token.kind {
            TokenKind::Open(_) => depth += 1,
            TokenKind::Close(_) if depth == 0 => break,
            TokenKind::Close(_) => depth -= 1,
            // A quoted name is that of the next declaration, so the closer has yet to be typed.
            TokenKind::Text if depth == 0 && next.kind == TokenKind::Colon => break,
            TokenKind::Word if depth == 0 && next.kind == TokenKind::Colon => {
                keys.push(fold(&text[token.start..token.end]))
            }
            _ => {}
        }
    }
    keys
}

fn fields(study: &Study, after: &str, written: &[String]) -> Vec<Completion> {
    let unwritten = study
        .choices
        .iter()
        .filter(|field| !written.contains(&fold(field)));
    unwritten
        .map(|field| Completion::wrapping(facts::bare(field, Sort::Field, None), "", after))
        .collect()
}

/// Those that the field before the cursor takes in place of code.
fn bare_words_for(text: &str, before: &[Token]) -> Vec<Completion> {
    let field = before
        .iter()
        .nth_back(1)
        .map(|key| &text[key.start..key.end]);
    let words: &[&str] = match field {
        Some("min" | "max") => &["Unlimited"],
        Some("then" | "first" | "otherwise" | "past_the_top" | "on_moving_up") => {
            &["Nothing", "Note"]
        }
        _ => &[],
    };
    words
        .iter()
        .map(|word| Completion::of(facts::bare(word, Sort::Kind, None)))
        .collect()
}

/// With no quotes, a value can be a kind, a flag or one name. A name is given its quotes.
fn values(study: &Study) -> Vec<Completion> {
    let mut values = vec![];
    for (choice, symbol) in study.choices.iter().zip(study.chosen(Sort::is_global)) {
        let is_one_of_the_rulesets = symbol.name == *choice && symbol.sort != Sort::Keyword;
        if choice.starts_with(char::is_uppercase) && !is_one_of_the_rulesets {
            values.push(Completion::of(facts::bare(choice, Sort::Kind, None)));
        } else if choice.parse::<bool>().is_ok() {
            values.push(Completion::of(symbol));
        } else if !matches!(symbol.sort, Sort::Keyword | Sort::BuiltIn) {
            values.push(Completion::wrapping(symbol, "\"", "\""));
        }
    }
    values
}

/// A key that has no value yet: a name to change, or the condition of a `refused_if`.
fn quoted_key(probe: &Probe<'_>, token: Token) -> Vec<Completion> {
    let key = &probe.text[token.start..probe.cursor.end];
    let with_value =
        |value: &str| probe.replacing(token.start..token.end, &format!("{key}\": {value},"));
    let mut study = with_value("\"\"");
    if study.choices.is_empty() {
        study = with_value("Remove");
    }
    study
        .chosen(Sort::is_global)
        .into_iter()
        .map(Completion::of)
        .collect()
}

fn in_quotes(probe: &Probe<'_>, token: Token) -> Vec<Completion> {
    let written = &probe.text[token.start..token.end];
    let start = token.start + written.find('"').map_or(0, |quote| quote + 1);
    let closer = probe.text[probe.cursor.end..token.end].rfind('"');
    let end = closer.map_or(token.end, |quote| probe.cursor.end + quote);
    code::completions(
        probe,
        start.min(probe.cursor.start)..end,
        Breaks::EndIfComplete,
    )
}
