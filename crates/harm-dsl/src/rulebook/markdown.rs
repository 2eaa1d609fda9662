//! The few pieces of Markdown that a page is made of.

use crate::text::{printable, reflow};

/// These can be markup anywhere in a line.
const ALWAYS_ESCAPED: &str = "\\`*_[]<>|#&~$";
/// These start a list, or underline a heading, at the start of a line.
const BLOCK_MARKS: &str = "-+=";
/// These start a numbered list after digits at the start of a line.
const NUMBER_MARKS: &str = ".)";

/// A designer's words, which must read as they were written and never as markup.
pub(super) fn text(words: &str) -> String {
    let words = reflow(words);
    escaped(&printable(words.trim()))
}

/// Words on one line, with a backslash before whatever could be read as markup.
pub(super) fn escaped(words: &str) -> String {
    let after_digits = words.find(|c: char| !c.is_ascii_digit());

    let mut escaped = String::new();
    for (offset, c) in words.char_indices() {
        let marks = if offset == 0 {
            BLOCK_MARKS
        } else {
            NUMBER_MARKS
        };
        let starts_block = Some(offset) == after_digits && marks.contains(c);
        let makes_link = words[offset..].starts_with("://");
        if starts_block || makes_link || ALWAYS_ESCAPED.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// A name as it is said aloud.
pub(super) fn spoken(name: &str) -> String {
    let words: Vec<&str> = name
        .trim()
        .split('_')
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        text(name)
    } else {
        text(&words.join(" "))
    }
}

/// A name in the middle of a sentence.
pub(super) fn term(name: &str) -> String {
    format!("*{}*", spoken(name))
}

/// A name as it heads an entry of a handout.
pub(super) fn strong(name: &str) -> String {
    format!("**{}**", capital(&spoken(name)))
}

pub(super) fn capital(words: &str) -> String {
    let mut chars = words.chars();
    match chars.next() {
        Some(first) => first.to_uppercase().chain(chars).collect(),
        None => String::new(),
    }
}

/// The kind keeps apart an event and a choice of one name, so that each can be linked to.
pub(super) fn title(name: &str, kind: &str) -> String {
    format!("{} ({kind})", capital(&spoken(name)))
}

/// A link to the heading that has this [`title`].
pub(super) fn link(name: &str, kind: &str) -> String {
    let heading = title(name, kind).to_lowercase();
    let anchor = heading.replace(['(', ')', '\\'], "").replace(' ', "-");
    format!("[{}](#{anchor})", spoken(name))
}

/// "a, b and c", where `last` is the "and".
pub(super) fn series(items: impl IntoIterator<Item = String>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match &items[..] {
        [] => "nothing".into(),
        [only] => only.clone(),
        [others @ .., end] => format!("{} {last} {end}", others.join(", ")),
    }
}

/// Those of `parts` that say something, one after another.
pub(super) fn sentences(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(" ")
}

/// One item of a nested list.
pub(super) struct Bullet {
    pub words: String,
    pub under: Vec<Bullet>,
}

impl Bullet {
    pub fn new(words: String) -> Self {
        Self {
            words,
            under: vec![],
        }
    }

    /// `head` and then `steps`, on one line if there is only one.
    pub fn leading(head: &str, steps: Vec<Bullet>) -> Self {
        match &steps[..] {
            [] => Self::new(format!("{head}: Nothing happens.")),
            [only] if only.under.is_empty() && !only.is_conditional() => {
                Self::new(format!("{head}: {}", only.words))
            }
            _ => Self::over(head, steps),
        }
    }

    /// `head`, with `steps` as a list under it.
    pub fn over(head: &str, steps: Vec<Bullet>) -> Self {
        Self {
            words: format!("{head}:"),
            under: steps,
        }
    }

    fn is_conditional(&self) -> bool {
        self.words.starts_with("If ")
    }

    /// As sentences for a table's cell, which cannot hold a list.
    pub fn inline(bullets: &[Bullet]) -> String {
        let mut parts = vec![];
        let mut follows_condition = false;
        for bullet in bullets {
            // Without this, the step would read as part of the `if` before it.
            if follows_condition && !bullet.words.starts_with("Otherwise") {
                parts.push("Then:".into());
            }
            parts.push(bullet.words.clone());
            if !bullet.under.is_empty() {
                parts.push(format!("({})", Self::inline(&bullet.under)));
            }
            follows_condition = bullet.is_conditional();
        }
        parts.join(" ")
    }

    /// Whether these words stand anywhere in it.
    pub fn says(&self, words: &str) -> bool {
        self.words.contains(words) || self.under.iter().any(|bullet| bullet.says(words))
    }

    fn write(&self, depth: usize, page: &mut String) {
        page.extend([&"  ".repeat(depth), "- ", &self.words, "\n"]);
        for bullet in &self.under {
            bullet.write(depth + 1, page);
        }
    }
}

/// Each method adds nothing if it is given nothing.
#[derive(Default)]
pub(super) struct Page(String);

impl Page {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn append(&mut self, more: &Page) {
        self.0 += &more.0;
    }

    pub fn finish(self) -> String {
        format!("{}\n", self.0.trim_end())
    }

    pub fn heading(&mut self, level: usize, words: &str) {
        self.paragraph(&format!("{} {words}", "#".repeat(level)));
    }

    pub fn paragraph(&mut self, words: &str) {
        if !words.is_empty() {
            self.0.extend([words, "\n\n"]);
        }
    }

    pub fn bullets(&mut self, bullets: &[Bullet]) {
        if bullets.is_empty() {
            return;
        }
        for bullet in bullets {
            bullet.write(0, &mut self.0);
        }
        self.0.push('\n');
    }

    /// Leaves out any column that no row fills.
    pub fn table<S: AsRef<str>>(
        &mut self,
        heads: &[S],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        let rows: Vec<Vec<String>> = rows.into_iter().collect();
        if rows.is_empty() {
            return;
        }
        let is_filled = |column: &usize| rows.iter().any(|row| !row[*column].is_empty());
        let columns: Vec<usize> = (0..heads.len()).filter(is_filled).collect();

        self.table_row(heads, &columns);
        self.0 += &format!("|{}\n", "---|".repeat(columns.len()));
        for row in &rows {
            self.table_row(row, &columns);
        }
        self.0.push('\n');
    }

    fn table_row<S: AsRef<str>>(&mut self, cells: &[S], columns: &[usize]) {
        let cells: Vec<&str> = columns
            .iter()
            .map(|column| cells[*column].as_ref())
            .collect();
        self.0 += &format!("| {} |\n", cells.join(" | "));
    }
}
