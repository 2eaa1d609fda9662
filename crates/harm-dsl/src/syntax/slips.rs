//! Words the error for a clause that the grammar refuses.
//!
//! pest says where it got stuck, and which rules it would have taken there. With the token at that
//! place and the words before it, that is enough to recognise the usual slips: an operator from
//! another language, a decimal, a missing bracket. The first guess that fits is the one given.

use std::ops::Range;

use super::{Parser, Snippet, parser::Rule, steps::VERBS};
use crate::{error::Draft, source::Span, text::without_a_point};

/// `unread` runs from where the grammar got stuck to the end of the clause, and `wanted` is what it
/// would have taken there. `usage` shows the clause's right form.
pub(super) fn explain(
    snippet: &Snippet,
    unread: Range<usize>,
    wanted: &[Rule],
    usage: Option<&str>,
) -> Draft {
    let tail = snippet.text[unread.clone()].trim_start();
    let start = unread.end - tail.len();
    let token = first_token(tail);
    let stuck = Stuck {
        snippet,
        before: snippet.text[..start].trim_end(),
        tail,
        token,
        span: snippet.span_of(start, start + token.len()),
        wanted,
        usage,
    };
    if let Some(draft) = stuck.known_slip() {
        return draft;
    }
    let draft = if token.is_empty() {
        stuck.stops_short()
    } else {
        Draft::new(stuck.span, format!("`{token}` does not fit here"))
    };
    draft.help(stuck.help())
}

/// For the lines that people try at the table, and that can be no event's. `None` for any other.
pub(super) fn advice_on_event_line(line: &str) -> Option<&'static str> {
    if !line
        .chars()
        .all(|c| c.is_alphanumeric() || " _.,:=+-".contains(c))
    {
        return None;
    }
    let after_name = line.split_once(':').map_or(line, |(_, rest)| rest);
    let mut words = after_name.split_whitespace();
    let first = words.next()?;
    let is_set = first.eq_ignore_ascii_case("set");
    let advice = if is_set && (line.contains("+=") || line.contains("-=")) {
        "`set` gives a whole value, as in `ana: set hp=hp+2`"
    } else if is_set && words.next()?.split('=').next()?.contains('.') {
        "the character's name goes first, as in `ana: set hp=3`"
    } else if first
        .split_once('.')
        .is_some_and(|(who, event)| is_word(who) && is_word(event))
    {
        "a character's name takes `:` before an event, as in `ana: attack bo`"
    } else if line.starts_with(|c: char| c.is_ascii_digit()) && Parser::is_dice_or_time(line.trim())
    {
        "`let blow = 2d6` names a roll, and `wait 2h` lets time pass. At `harm play`, `roll 2d6` just rolls"
    } else {
        return None;
    };
    Some(advice)
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

pub(super) fn and_between_steps(and: Span) -> Draft {
    Draft::new(and, "`and` joins conditions, not steps")
        .help("write `;` in its place, or start a new line")
}

/// What a reader would take for the first word, number or operator of `text`.
fn first_token(text: &str) -> &str {
    let in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let in_operator = |c: char| "&|=<>".contains(c);
    let end = match text.chars().next() {
        Some(first) if in_word(first) => text.find(|c| !in_word(c)),
        Some(first) if in_operator(first) => text.find(|c| !in_operator(c)),
        Some(first) => Some(first.len_utf8()),
        None => None,
    };
    &text[..end.unwrap_or(text.len())]
}

/// The place where the grammar got stuck.
struct Stuck<'a> {
    snippet: &'a Snippet,
    /// All of the snippet before it, less any space.
    before: &'a str,
    /// The rest of the clause, which starts with `token`.
    tail: &'a str,
    /// Empty at the end of the clause.
    token: &'a str,
    /// That of `token`.
    span: Span,
    wanted: &'a [Rule],
    usage: Option<&'a str>,
}

impl Stuck<'_> {
    fn wants(&self, rule: Rule) -> bool {
        self.wanted.contains(&rule)
    }

    /// The slips that have a message of their own.
    fn known_slip(&self) -> Option<Draft> {
        let token = self.token;
        if token.starts_with("..") || (token.starts_with('.') && self.before.ends_with('.')) {
            return Some(self.dots_for_a_range());
        }
        if token.contains('.') && token.parse::<f64>().is_ok() {
            let draft = Draft::new(self.span, format!("`{token}` is not a whole number"));
            return Some(draft.help(without_a_point(token)));
        }
        let mut words = self.before.rsplit(char::is_whitespace);
        let previous = words.next()?.to_lowercase();
        if self.is_dice_for_a_name(&previous) {
            let draft = Draft::new(
                self.span,
                format!("`{token}` reads as dice, and cannot be a name"),
            );
            return Some(draft.help(format!("give it a longer one: write `{token}_roll`")));
        }
        if previous == "roll" && !token.is_empty() {
            let help = format!("put one before the dice, as in `roll damage {token}`");
            return Some(Draft::new(self.span, "this roll has no name").help(help));
        }
        // In `mark a 1 and mark b 1`, the second verb passes for a name.
        if VERBS.contains(&previous.as_str()) && words.next()?.eq_ignore_ascii_case("and") {
            let and = self.before.to_ascii_lowercase().rfind("and ")?;
            let span = self.snippet.span_of(and, and + "and".len());
            return Some(and_between_steps(span));
        }
        None
    }

    fn dots_for_a_range(&self) -> Draft {
        Draft::new(self.span, "`..` makes no range here").help(
            "where one value is needed, give one: `harm sweep` is what tries each in turn. A range \
             to test against or go through has `to` between its ends, as in `9 to 19`",
        )
    }

    /// Whether the token is such as `d66`, at a place that only a name can have.
    fn is_dice_for_a_name(&self, previous: &str) -> bool {
        let sides = self.token.strip_prefix(['d', 'D']);
        if sides.is_none_or(|sides| sides.parse::<u64>().is_err()) {
            return false;
        }
        let after = self.tail[self.token.len()..].trim_start();
        let next = first_token(after);
        match previous {
            // Unless some dice follow, these are the dice of a roll that has no name.
            "roll" => Parser::is_dice_or_time(next) || after[next.len()..].starts_with('('),
            _ => next == "=" || (self.wants(Rule::name) && !self.wants(Rule::compare)),
        }
    }

    /// Points at the last character, since there is nothing after it to point at.
    fn stops_short(&self) -> Draft {
        let last = self.before.char_indices().next_back();
        let start = last.map_or(0, |(at, _)| at);
        let message = if self.snippet.text.trim().is_empty() {
            "this is empty"
        } else {
            "this stops short"
        };
        let span = self.snippet.span_of(start, self.before.len());
        Draft::new(span, message).label("more should follow")
    }

    fn help(&self) -> String {
        let advice = self
            .advice_on_operator()
            .or_else(|| self.advice_on_dice())
            .or_else(|| self.advice_on_what_is_missing());
        match (advice, self.usage) {
            (Some(advice), _) => advice.into(),
            (None, Some(usage)) => format!("it is written like {usage}"),
            (None, None) if self.wants(Rule::compare) => {
                "an operator such as `+`, `==` or `and` may be missing before it".into()
            }
            (None, None) => "a number, a name or `(` should come here".into(),
        }
    }

    /// For a sign or a keyword that is used as another language or a rulebook would use it.
    fn advice_on_operator(&self) -> Option<&'static str> {
        let follows_value = self.wants(Rule::compare);
        let follows_comparison = !follows_value && self.wants(Rule::and_);
        let advice = match self.token.to_lowercase().as_str() {
            "x" => "to multiply, write `*`",
            "/" if self.before.ends_with('/') || self.tail.starts_with("//") => {
                "a comment here starts with `#`"
            }
            "=" if follows_value => "to compare two things, write `==`",
            "is" | "equals" => "to compare two things, write `==`",
            "=>" => "write `>=`",
            "=<" => "write `<=`",
            "&&" | "&" => "write `and`",
            "||" | "|" => "write `or`",
            "!" if self.before.ends_with(|c: char| c.is_ascii_digit()) => {
                "dice that explode have their `!` straight after them, as in `1d6!`"
            }
            "!" => "write `not`",
            "%" if !self.wants(Rule::percent) => {
                "harm counts in whole numbers: for 50% of something, write `amount * 50 / 100`"
            }
            "<" | ">" | "<=" | ">=" | "==" if follows_comparison => {
                "compare two things at a time, and join the comparisons with `and`"
            }
            "then" if !self.wants(Rule::then_) => {
                "steps after `if` go between braces, with no `then`: \
                 `if clock > 3 { dead = true }`"
            }
            "(" if follows_value => {
                "a function's `(` comes straight after its name, and multiplying takes `*`"
            }
            _ => return None,
        };
        Some(advice)
    }

    /// For a token that is nearly dice or a time, such as `2d` or the `d6` of `(1 + 1)d6`.
    fn advice_on_dice(&self) -> Option<&'static str> {
        let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        if starts_with_digit(self.token) && self.token.contains(char::is_alphabetic) {
            return Some("dice are written like `2d6`, and times like `30min`, `2h` or `3 days`");
        }
        if starts_with_digit(self.token.strip_prefix(['d', 'D'])?) {
            return Some("for a number of dice that is worked out, write `dice(count, 6)`");
        }
        None
    }

    fn advice_on_what_is_missing(&self) -> Option<&'static str> {
        let is_at_end = self.token.is_empty();
        if is_at_end && self.wants(Rule::close) {
            Some("a `)` is missing")
        } else if is_at_end && self.wants(Rule::close_square) {
            Some("a `]` is missing")
        } else if self.wants(Rule::then_) {
            Some("an `if` that gives a value is written `if … then … else …`")
        } else if self.wants(Rule::else_) {
            Some("an `if` that gives a value needs an `else`")
        } else if self.token == "," && self.wants(Rule::EOI) && self.usage.is_some() {
            Some("between two steps write `;`, and between two values just a space")
        } else {
            None
        }
    }
}
