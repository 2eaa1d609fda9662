//! Words for the table, in which `{expression}` stands for its value and `{{` for a brace.

use super::Snippet;
use crate::source::Span;

pub(crate) enum Fragment<'a> {
    /// Words as they are written, with their line breaks, and `}}` for a closing brace.
    Words(&'a str),
    OpeningBrace,
    /// What stands between a pair of braces.
    Gap(Snippet),
    /// A `{` that is never closed. Nothing follows it.
    Unclosed(Span),
}

/// Takes a sentence apart. There are words, perhaps none, before and after every other fragment.
pub(crate) fn fragments(sentence: &Snippet) -> Vec<Fragment<'_>> {
    let text = sentence.text.as_str();
    let find = |wanted: char, from: usize| Some(from + text[from..].find(wanted)?);
    let mut fragments = vec![];
    let mut done = 0;
    while let Some(open) = find('{', done) {
        fragments.push(Fragment::Words(&text[done..open]));
        if text[open..].starts_with("{{") {
            fragments.push(Fragment::OpeningBrace);
            done = open + 2;
            continue;
        }
        let Some(close) = find('}', open) else {
            fragments.push(Fragment::Unclosed(sentence.span_of(open, open + 1)));
            return fragments;
        };
        fragments.push(Fragment::Gap(sentence.slice(open + 1, close)));
        done = close + 1;
    }
    fragments.push(Fragment::Words(&text[done..]));
    fragments
}
