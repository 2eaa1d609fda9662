//! What can be told of a scenario line before it is played, and how errors point at one.

use harm_engine::internals::fold;

/// What errors call the lines that are typed or piped.
pub const STDIN: &str = "<stdin>";

/// A message about the line of the input with this number, counting from 1.
pub fn at_line(number: usize, message: &str) -> String {
    format!("{STDIN}:{number}:1: {message}")
}

/// A line's first word, folded. It is empty if that word is the name of a character or of a `let`.
pub fn keyword(line: &str) -> String {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    if follows_a_name(rest) {
        return String::new();
    }
    fold(&line[..line.len() - rest.len()])
}

/// Whether the rest of a line shows its first word to be a name, whatever else that word may mean:
/// as in `ana: hit`, `ana, bo: hit`, `ana.guard: hit` and `kills += 1`.
pub fn follows_a_name(rest: &str) -> bool {
    let signs = [":", ",", "=", "+=", "-=", "−="];
    rest.starts_with('.') || signs.iter().any(|sign| rest.trim_start().starts_with(sign))
}

/// Whether a line is about the play, and no part of it.
pub fn is_check(line: &str) -> bool {
    matches!(
        keyword(line).as_str(),
        "expect" | "measure" | "target" | "snapshot"
    )
}
