//! Takes a half-typed line apart into words.

use harm_engine::internals::fold;

/// The end of what has been typed.
pub struct Cursor<'a> {
    /// The finished words of the last clause. `=` and `:` end a word, and stay part of it. So does
    /// a comma among the names that start a line.
    pub before: Vec<&'a str>,
    /// Where the unfinished word starts.
    pub start: usize,
    /// What has been typed of that word.
    pub begun: &'a str,
    /// Whether a `(` is open.
    pub is_in_brackets: bool,
    /// Whether it follows `name=`.
    pub is_value: bool,
}

impl<'a> Cursor<'a> {
    pub fn at_end_of(typed: &'a str) -> Self {
        let mut before: Vec<&str> = vec![];
        let mut start = 0;
        let mut is_quoted = false;
        let mut open_brackets = 0;
        for (offset, c) in typed.char_indices() {
            if c == '"' {
                is_quoted = !is_quoted;
            }
            let end = offset + c.len_utf8();
            match c {
                _ if is_quoted => continue,
                '{' | '}' | ';' => before.clear(),
                '=' | ':' => before.push(&typed[start..end]),
                ',' if before.iter().all(|word| is_prefix(word)) => before.push(&typed[start..end]),
                ',' => before.push(&typed[start..offset]),
                '(' => {
                    open_brackets += 1;
                    before.push(&typed[start..offset]);
                }
                ')' => {
                    open_brackets -= 1;
                    continue;
                }
                _ if c.is_whitespace() => before.push(&typed[start..offset]),
                _ => continue,
            }
            start = end;
        }
        before.retain(|word| !word.is_empty());

        // The `=` of a comparison, or of a `let`, names no parameter.
        let is_value = typed[..start]
            .strip_suffix('=')
            .is_some_and(|head| !head.ends_with(['=', '<', '>', '!', ' ']));
        Self {
            before,
            start,
            begun: &typed[start..],
            is_in_brackets: open_brackets > 0,
            is_value,
        }
    }

    /// The finished words, less those that can stand before any line.
    pub fn line(&self) -> &[&'a str] {
        let prefixes = self
            .before
            .iter()
            .take_while(|word| is_prefix(word))
            .count();
        &self.before[prefixes..]
    }

    /// The folded name that the unfinished word is a value for.
    pub fn name_of_value(&self) -> String {
        match self.line() {
            [_, .., name] => fold(name.trim_end_matches('=')),
            _ => String::new(),
        }
    }
}

/// Whether a word can stand before any line.
fn is_prefix(word: &str) -> bool {
    word.ends_with([':', ',']) || matches!(fold(word).as_str(), "" | "try" | "refused" | "else")
}
