//! Steps once they are in words, and how they are run together into sentences and lists.

use super::page::{Item, Prose};
use crate::rulebook::markdown::series;

/// Orders that can take several things at once.
const SHARED_VERBS: [&str; 3] = ["Tick ", "Untick ", "Clear "];

pub(super) enum Told {
    /// One sentence of ours, which can be made part of another.
    Order(String),
    /// Sentences that must stand as they are, and any list that they lead into.
    Passage(String, Vec<Told>),
    /// A condition or a loop, with what it governs. Nothing may follow it on its line, where that
    /// would seem to be governed too.
    Governed(String, Vec<Told>),
}

impl Told {
    /// `head`, and then `body`: on the same line if that cannot be misread.
    pub fn governed(head: &str, body: Vec<Self>) -> Self {
        let body = sharing_verbs(body);
        let orders: Option<Vec<String>> = body.iter().map(Self::as_clause).collect();
        if let Some(orders) = orders.filter(|orders| !orders.is_empty()) {
            return Self::Governed(format!("{head}: {}.", orders.join("; ")), vec![]);
        }
        let mut body = run_together(body);
        if let [Self::Passage(words, under)] = &mut body[..] {
            return Self::Governed(format!("{head}: {words}"), std::mem::take(under));
        }
        Self::Governed(format!("{head}:"), body)
    }

    /// An option of a choice: `words`, and then what it does.
    pub fn option(words: String, body: Vec<Self>) -> Self {
        let mut all = vec![Self::Passage(words, vec![])];
        all.extend(body);
        let mut all = run_together(all);
        let (words, mut under) = all.remove(0).into_parts();
        under.extend(all);
        Self::Governed(words, under)
    }

    /// How many lines it comes to, at most.
    pub fn lines(all: &[Self]) -> usize {
        let lines = all.iter().map(|one| match one {
            Self::Order(_) => 1,
            Self::Passage(_, under) | Self::Governed(_, under) => 1 + Self::lines(under),
        });
        lines.sum()
    }

    fn as_clause(&self) -> Option<String> {
        let Self::Order(words) = self else {
            return None;
        };
        let mut letters = words.strip_suffix('.')?.chars();
        let first = letters.next()?.to_ascii_lowercase();
        Some(format!("{first}{}", letters.as_str()))
    }

    /// The verb and the name of an order such as "Tick *dead*."
    fn verb_and_name(&self) -> Option<(&'static str, &str)> {
        let Self::Order(words) = self else {
            return None;
        };
        let verb = SHARED_VERBS.iter().find(|verb| words.starts_with(*verb))?;
        let name = words[verb.len()..].strip_suffix('.')?;
        let inside = name.strip_prefix('*')?.strip_suffix('*')?;
        (!inside.contains('*')).then_some((verb, name))
    }

    fn into_parts(self) -> (String, Vec<Self>) {
        match self {
            Self::Order(words) => (words, vec![]),
            Self::Passage(words, under) | Self::Governed(words, under) => (words, under),
        }
    }
}

pub(super) fn items(all: Vec<Told>) -> Vec<Item> {
    let items = run_together(all).into_iter().map(|told| {
        let (words, under) = told.into_parts();
        Item {
            words: Prose::read(&words),
            under: items(under),
        }
    });
    items.collect()
}

/// Makes "Tick *a*. Tick *b*." into "Tick *a* and *b*."
fn sharing_verbs(all: Vec<Told>) -> Vec<Told> {
    let mut shared = vec![];
    let mut all = all.into_iter().peekable();
    while let Some(told) = all.next() {
        let Some((verb, name)) = told.verb_and_name() else {
            shared.push(told);
            continue;
        };
        let mut names = vec![name.to_string()];
        while let Some((next_verb, name)) = all.peek().and_then(Told::verb_and_name)
            && next_verb == verb
        {
            names.push(name.into());
            all.next();
        }
        shared.push(Told::Order(format!("{verb}{}.", series(names, "and"))));
    }
    shared
}

/// Puts on one line each run of sentences that nothing governs.
fn run_together(all: Vec<Told>) -> Vec<Told> {
    let mut lines: Vec<Told> = vec![];
    for told in sharing_verbs(all) {
        if let Told::Governed(..) = told {
            lines.push(told);
            continue;
        }
        let (words, under) = told.into_parts();
        match lines.last_mut() {
            Some(Told::Passage(line, list)) if list.is_empty() && under.is_empty() => {
                *line += &format!(" {words}");
            }
            _ => lines.push(Told::Passage(words, under)),
        }
    }
    lines
}
