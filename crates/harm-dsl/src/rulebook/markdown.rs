//! The few pieces of Markdown that a page is made of.

use crate::text::{printable, reflow};

/// A designer's words, which must read as they were written and never as markup.
pub(super) fn text(words: &str) -> String {
    let words = reflow(words);
    let words = printable(words.trim());
    let first = words.find(|c: char| !c.is_ascii_digit());
    let mut escaped = String::new();
    for (at, c) in words.char_indices() {
        let starts_block = Some(at) == first
            && if at == 0 {
                "-+=".contains(c)
            } else {
                ".)".contains(c)
            };
        if starts_block || "\\`*_[]<>|#&~$".contains(c) || words[at..].starts_with("://") {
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
    text(&if words.is_empty() {
        name.into()
    } else {
        words.join(" ")
    })
}

/// A name in the middle of a sentence.
pub(super) fn term(name: &str) -> String {
    format!("*{}*", spoken(name))
}

pub(super) fn capital(words: &str) -> String {
    let mut chars = words.chars();
    chars
        .next()
        .map(|first| first.to_uppercase().chain(chars).collect())
        .unwrap_or_default()
}

/// The kind keeps apart an event and a choice of one name, so that each can be linked to.
pub(super) fn title(name: &str, kind: &str) -> String {
    format!("{} ({kind})", capital(&spoken(name)))
}

pub(super) fn link(name: &str, kind: &str) -> String {
    let kept = title(name, kind)
        .to_lowercase()
        .replace(['(', ')', '\\'], "");
    format!("[{}](#{})", spoken(name), kept.replace(' ', "-"))
}

/// "a, b and c"
pub(super) fn series(items: impl IntoIterator<Item = String>, last: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(end) if !items.is_empty() => format!("{} {last} {end}", items.join(", ")),
        only => only.unwrap_or_else(|| "nothing".into()),
    }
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
    pub fn leading(head: String, steps: Vec<Bullet>) -> Self {
        match &steps[..] {
            [] => Self::new(format!("{head}: Nothing happens.")),
            [only] if only.under.is_empty() && !only.is_conditional() => {
                Self::new(format!("{head}: {}", only.words))
            }
            _ => Self {
                words: format!("{head}:"),
                under: steps,
            },
        }
    }

    fn is_conditional(&self) -> bool {
        self.words.starts_with("If ")
    }

    /// As sentences for a table's cell, which cannot hold a list.
    pub fn inline(bullets: &[Bullet]) -> String {
        let one = |(at, bullet): (usize, &Bullet)| {
            let leaves_condition = at > 0
                && bullets[at - 1].is_conditional()
                && !bullet.words.starts_with("Otherwise");
            let start = if leaves_condition { "Then: " } else { "" };
            match &bullet.under[..] {
                [] => format!("{start}{}", bullet.words),
                under => format!("{start}{} ({})", bullet.words, Self::inline(under)),
            }
        };
        bullets
            .iter()
            .enumerate()
            .map(one)
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn write(&self, depth: usize, page: &mut String) {
        page.extend([&"  ".repeat(depth), "- ", &self.words, "\n"]);
        self.under
            .iter()
            .for_each(|bullet| bullet.write(depth + 1, page));
    }
}

#[derive(Default)]
pub(super) struct Page(pub String);

impl Page {
    pub fn heading(&mut self, level: usize, words: &str) {
        self.paragraph(&format!("{} {words}", "#".repeat(level)));
    }

    pub fn paragraph(&mut self, words: &str) {
        if !words.is_empty() {
            self.0.extend([words, "\n\n"]);
        }
    }

    pub fn bullets(&mut self, bullets: &[Bullet]) {
        if !bullets.is_empty() {
            bullets
                .iter()
                .for_each(|bullet| bullet.write(0, &mut self.0));
            self.0.push('\n');
        }
    }

    /// Leaves out any column that no row fills.
    pub fn table<S: AsRef<str>>(&mut self, heads: &[S], rows: &[Vec<String>]) {
        if rows.is_empty() {
            return;
        }
        let filled: Vec<usize> = (0..heads.len())
            .filter(|at| rows.iter().any(|row| !row[*at].is_empty()))
            .collect();
        let line = |cells: Vec<&str>| format!("| {} |\n", cells.join(" | "));
        self.0 += &line(filled.iter().map(|at| heads[*at].as_ref()).collect());
        self.0 += &format!("|{}\n", "---|".repeat(filled.len()));
        self.0.extend(
            rows.iter()
                .map(|row| line(filled.iter().map(|at| row[*at].as_str()).collect())),
        );
        self.0.push('\n');
    }
}
