//! Reads one file into a tree, in three passes that each take time in proportion to its length.
//!
//! 1. ron decides whether the text is valid. If it is not, [`slips`] says why.
//! 2. [`layout`] finds where each value stands.
//! 3. Each value becomes an [`Item`]. This refuses what RON allows and a ruleset does not, such as
//!    a decimal, a tuple or a name that is written twice.

use std::ops::Range;

use ::ron::error::SpannedResult;
use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use super::{
    Entry, Item, Shape,
    layout::{self, Group, Node, NodeForm, Pair},
    lexemes::{self, Bracket},
    slips,
};
use crate::{
    error::{Checked, Draft, Problems, Reported},
    limits::Limits,
    source::Span,
    syntax::Snippet,
};

/// The tree of a file whose text is `written`, and which `span` covers.
pub(crate) fn read(
    written: &str,
    span: Span,
    limits: &Limits,
    problems: &mut Problems,
) -> Checked<Item> {
    let start = value_start(written);
    let text = &written[start..];
    let span = span.part(start, written.len());
    if let Err(error) = validate(text, limits) {
        for slip in slips::explain(&error, text, span, limits) {
            problems.add(slip);
        }
        return Err(Reported);
    }
    let Some(root) = layout::of(text) else {
        return problems.fail(slips::unreadable(span.part(0, 0)));
    };
    let mut reader = Reader {
        text,
        span,
        limits,
        problems,
    };
    reader.item(&root, 0)
}

/// Where the file's value starts. Attributes before it are passed over, so that none of them
/// changes how a ruleset is read. If there is no value, the error belongs at the top of the file.
fn value_start(written: &str) -> usize {
    match lexemes::trivia(written) {
        Some(length) if length < written.len() => length,
        _ => 0,
    }
}

fn validate(text: &str, limits: &Limits) -> SpannedResult<IgnoredAny> {
    // ron counts two levels for each bracket. The spare ones let a file that is only just too deep
    // reach `Reader::item`, which can point at every value that is.
    const SPARE_LEVELS: usize = 4;
    let levels = limits
        .nesting
        .saturating_mul(2)
        .saturating_add(SPARE_LEVELS);

    // To ron, `Some` must start `Some(…)`. To a ruleset it is a word like any other, so ron is shown
    // another word of the same length.
    let text = text.replace("Some", "S0me");
    ::ron::Options::default()
        .with_recursion_limit(levels)
        .from_str(&text)
}

/// Turns nodes into items. Each `depth` is the number of brackets around the node in hand.
struct Reader<'a> {
    text: &'a str,
    /// That of all of `text`.
    span: Span,
    limits: &'a Limits,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    fn span_of(&self, range: &Range<usize>) -> Span {
        self.span.part(range.start, range.end)
    }

    fn item(&mut self, node: &Node, depth: usize) -> Checked<Item> {
        if self.problems.is_full() {
            return Err(Reported);
        }
        let written = &self.text[node.range.clone()];
        let span = self.span_of(&node.range);
        if depth > self.limits.nesting {
            let draft = slips::too_deep(span.part(0, 1), self.limits);
            return self.problems.fail(draft);
        }
        let shape = match &node.form {
            NodeForm::Word if written == "true" => Shape::Flag(true),
            NodeForm::Word if written == "false" => Shape::Flag(false),
            NodeForm::Word => Shape::Word(self.word(&node.range)),
            NodeForm::Literal => literal(written, span).map_err(|slip| self.problems.add(slip))?,
            NodeForm::Group(group) => self.group(group, span, depth + 1)?,
        };
        Ok(Item { shape, span })
    }

    /// A bare word, less any `r#`.
    fn word(&self, range: &Range<usize>) -> Snippet {
        let written = &self.text[range.clone()];
        let word = written.strip_prefix("r#").unwrap_or(written);
        Snippet::plain(word, self.span.part(range.end - word.len(), range.end))
    }

    /// `depth` is that of what the group holds.
    fn group(&mut self, group: &Group, span: Span, depth: usize) -> Checked<Shape> {
        match group.bracket {
            Bracket::Square => self.items(&group.values, span, depth).map(Shape::List),
            Bracket::Curly => self.map(&group.pairs, depth),
            Bracket::Round => self.round_brackets(group, span, depth),
        }
    }

    fn items(&mut self, nodes: &[Node], span: Span, depth: usize) -> Checked<Vec<Item>> {
        self.check_length(nodes.len(), span)?;
        // All are read before any failure is passed on, so that each slip is reported.
        let items: Vec<Checked<Item>> = nodes.iter().map(|node| self.item(node, depth)).collect();
        items.into_iter().collect()
    }

    fn map(&mut self, pairs: &[Pair], depth: usize) -> Checked<Shape> {
        let keys = pairs
            .iter()
            .map(|pair| self.map_key(&pair.key, depth))
            .collect();
        self.entries(keys, pairs, depth).map(Shape::Map)
    }

    fn round_brackets(&mut self, group: &Group, span: Span, depth: usize) -> Checked<Shape> {
        let kind = group.kind.as_ref().map(|kind| self.word(kind));
        match (kind, group.values.as_slice()) {
            (kind, []) => {
                let pairs = &group.pairs;
                let keys = pairs.iter().map(|pair| Ok(self.word(&pair.key.range)));
                let fields = self.entries(keys.collect(), pairs, depth)?;
                Ok(Shape::Record(kind, fields))
            }
            (Some(kind), [only]) => {
                let inner = self.item(only, depth)?;
                Ok(Shape::Wrapped(kind, Box::new(inner)))
            }
            _ => {
                let help = "put a name before each value, as in `(max: 6, start: 0)`. \
                            A plain list goes in square brackets";
                let draft = Draft::new(span, "the values in these brackets have no names");
                self.problems.fail(draft.help(help))
            }
        }
    }

    fn map_key(&mut self, node: &Node, depth: usize) -> Checked<Snippet> {
        let item = self.item(node, depth)?;
        match item.shape {
            Shape::Text(key) => Ok(key),
            Shape::Number(number) => Ok(Snippet::plain(&number.to_string(), item.span)),
            Shape::Word(key) => {
                // The meaning is plain, so reading goes on and finds the other slips too.
                let draft = Draft::new(key.span, "a name between `{` and `}` needs quotes")
                    .help(format!("write `\"{}\"`", key.text));
                self.problems.add(draft);
                Ok(key)
            }
            _ => {
                let draft = Draft::new(item.head(), "this is not a name")
                    .help("write a name in quotes, then `:` and its value");
                self.problems.fail(draft)
            }
        }
    }

    /// Joins `keys`, which have been read from `pairs`, to their values. An entry that repeats a
    /// key is reported and left out, where serde's own maps would let it win in silence.
    fn entries(
        &mut self,
        keys: Vec<Checked<Snippet>>,
        pairs: &[Pair],
        depth: usize,
    ) -> Checked<Vec<Entry>> {
        if let Some(Ok(first)) = keys.first() {
            self.check_length(keys.len(), first.span)?;
        }
        let mut entries = Vec::with_capacity(pairs.len());
        let mut first_places = FxHashMap::default();
        let mut has_failed = false;
        for (key, pair) in keys.into_iter().zip(pairs) {
            let (Ok(key), Ok(value)) = (key, self.item(&pair.value, depth)) else {
                has_failed = true;
                continue;
            };
            let entry = Entry { key, value };
            let first = *first_places.entry(entry.folded()).or_insert(entry.key.span);
            if first == entry.key.span {
                entries.push(entry);
            } else {
                self.problems.add(written_twice(&entry, first));
            }
        }
        if has_failed {
            return Err(Reported);
        }
        Ok(entries)
    }

    fn check_length(&mut self, length: usize, span: Span) -> Checked<()> {
        let most = self.limits.list_length;
        if length <= most {
            return Ok(());
        }
        let what = format!("there are {length} entries here");
        let draft = Draft::limit(span.part(0, 1), &what, "list_length", most);
        self.problems.fail(draft)
    }
}

fn written_twice(entry: &Entry, first: Span) -> Draft {
    let message = format!("`{}` is written twice", entry.name());
    Draft::new(entry.key.span, message)
        .help("keep one of them, or rename one")
        .also(first, "here is the first")
}

/// Of RON's literals, a ruleset takes text and whole numbers.
pub(super) fn literal(written: &str, span: Span) -> Result<Shape, Draft> {
    match written.as_bytes() {
        [b'"' | b'r', ..] => quoted(written, span).map(Shape::Text),
        [b'\'', ..] => Err(slips::single_quotes(span)),
        [b'b', b'\'', ..] => Err(slips::single_quotes(span.part(1, written.len()))),
        [b'b', ..] => {
            let draft = Draft::new(span.part(0, 1), "text has no `b` before its quotes");
            Err(draft.help("take the `b` out"))
        }
        _ => whole_number(written)
            .map(Shape::Number)
            .ok_or_else(|| slips::not_whole(written, span)),
    }
}

/// What stands between the quotes of `"…"` or `r#"…"#`, with its escapes read.
fn quoted(written: &str, span: Span) -> Result<Snippet, Draft> {
    let unreadable = || Draft::new(span, "this text cannot be read");
    let text: String = ::ron::from_str(written).map_err(|_| unreadable())?;
    let open = written.find('"').ok_or_else(unreadable)?;
    let close = written.rfind('"').ok_or_else(unreadable)?;
    let inside = &written[open + 1..close];
    let span = span.part(open + 1, close);
    if inside == text {
        Ok(Snippet::plain(inside, span))
    } else {
        Ok(Snippet::escaped(text, inside, span))
    }
}

/// A number in any of RON's spellings, such as `0x10`, `1_000` and `5u8`, if it is whole and can be
/// kept. `i64::MIN` cannot, because it stands for a value that is absent.
fn whole_number(written: &str) -> Option<i64> {
    let value: ::ron::Value = ::ron::from_str(written).ok()?;
    let number: i64 = value.into_rust().ok()?;
    (number != i64::MIN).then_some(number)
}
