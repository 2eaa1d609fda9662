//! The study of a ruleset's file.

use rustc_hash::FxHashSet;

use super::{Heading, Sort, Study, facts, recovery::Need, symbols::Symbols, tokens::Tokens};
use crate::{
    error::{Checked, Reported},
    load::Loading,
    ron::{Entry, Item, Shape},
    source::{Source, Sources, Span},
    syntax::{Breaks, Snippet},
    text::fold,
};

/// The fields that hold plain words, or a path.
const PROSE: [&str; 5] = ["about", "ruling", "credit", "labels", "extends"];

/// Each section, with what it declares unless a kind says otherwise.
const SECTIONS: [(&str, Sort); 13] = [
    ("settings", Sort::Setting),
    ("tables", Sort::Table),
    ("stats", Sort::Stat),
    ("tracks", Sort::Track),
    ("shared", Sort::Track),
    ("values", Sort::Value),
    ("armour", Sort::Armour),
    ("escalation", Sort::Rule),
    ("healing", Sort::Window),
    ("moves", Sort::Move),
    ("choices", Sort::Choice),
    ("procedures", Sort::Procedure),
    ("events", Sort::Event),
];

pub(super) fn study(source: &Source, loading: &mut Loading<'_>, study: &mut Study) -> Checked<()> {
    let trees = loading.salvaged_trees(source.clone())?;
    let (own, bases) = trees.split_first().ok_or(Reported)?;
    let sources = &loading.sources;
    study.base = own.field("extends").map(|base| sources.locate(base.span));

    let mut symbols = Symbols::new(sources);
    let mut prose = FxHashSet::default();
    if let Ok(model) = loading.recovered_model(trees.clone(), Need::Names, &mut study.choices) {
        symbols.add_ruleset(&model);
        prose.extend(model.index.prose);
    }
    for base in bases.iter().rev() {
        join_edits(own, base, &mut symbols);
    }
    study.headings = headings(own, &symbols, sources);

    let mut walk = Walk {
        tokens: Tokens::new(&mut symbols),
        prose,
    };
    for field in own.fields().iter().filter(|field| field.folded() != "name") {
        walk.field(field);
    }
    walk.tokens.ron(Span {
        start: 0,
        end: source.text().len() as u32,
        ..own.span
    });
    walk.tokens.finish(study);
    symbols.finish(study);
    Ok(())
}

/// Where a house rule changes, removes or lists again one of its base's names, the two places are of one thing.
/// The model has only one of them, or neither.
fn join_edits(house: &Item, base: &Item, symbols: &mut Symbols<'_>) {
    for entry in house.entries() {
        let name = entry.folded();
        if let Some(old) = base
            .entries()
            .iter()
            .find(|old| old.folded() == name && !PROSE.contains(&name.as_str()))
        {
            let is_removed = matches!(house.shape, Shape::Map(_)) && entry.value.is("Remove");
            join(&entry.key, &old.key, is_removed, symbols);
            join_edits(&entry.value, &old.value, symbols);
        } else if let Shape::Wrapped(..) = base.shape {
            // `Change(options: […])` can edit `OneOf([…])`.
            join_edits(&entry.value, base, symbols);
        }
    }
    for word in listed_words(house) {
        if let Some(old) = listed_words(base).find(|old| fold(&old.text) == fold(&word.text)) {
            join(word, old, house.is("Remove"), symbols);
        }
    }
}

fn join(house: &Snippet, base: &Snippet, is_removed: bool, symbols: &mut Symbols<'_>) {
    let known = symbols
        .written_at(base.span)
        .or(symbols.written_at(house.span));
    if let Some(symbol) =
        known.or_else(|| is_removed.then(|| symbols.declare(base.span, facts::removed(&base.text))))
    {
        symbols.note_use(house.span, symbol);
        symbols.note_use(base.span, symbol);
    }
}

/// Those of a list, or of the list in `Remove(…)`, `OneOf(…)` and the like.
fn listed_words(item: &Item) -> impl Iterator<Item = &Snippet> {
    let list = match &item.shape {
        Shape::Wrapped(_, inner) => inner,
        _ => item,
    };
    list.each().iter().filter_map(Item::snippet)
}

/// Goes through a tree, and tells code from plain words.
struct Walk<'s, 'a> {
    tokens: Tokens<'s, 'a>,
    /// The texts that could have been code, and that the model took as words.
    prose: FxHashSet<Span>,
}

impl Walk<'_, '_> {
    fn field(&mut self, field: &Entry) {
        let value = &field.value;
        match field.folded().as_str() {
            name if PROSE.contains(&name) => {}
            "because" => self.sentence(value),
            "refused_if" => {
                for guard in value.entries() {
                    self.tokens.code(&guard.key, Breaks::EndIfComplete);
                    self.sentence(&guard.value);
                }
            }
            _ => self.item(value),
        }
    }

    fn sentence(&mut self, item: &Item) {
        match &item.shape {
            Shape::Text(words) => self.tokens.sentence(words),
            Shape::Wrapped(_, inner) => self.sentence(inner),
            _ if let Some(words) = item.field("words") => self.sentence(words),
            _ => {}
        }
    }

    fn item(&mut self, item: &Item) {
        match &item.shape {
            _ if item.is("Note") => self.sentence(item),
            Shape::Text(code) if !self.prose.contains(&code.span) => {
                self.tokens.code(code, Breaks::EndIfComplete)
            }
            Shape::Word(word) if !word.text.starts_with(char::is_uppercase) => {
                self.tokens.bare_word(word.span)
            }
            Shape::Text(_) | Shape::Word(_) | Shape::Number(_) | Shape::Flag(_) => {}
            Shape::Wrapped(_, inner) => self.item(inner),
            Shape::List(items) => {
                for item in items {
                    self.item(item);
                }
            }
            Shape::Map(entries) => {
                for entry in entries {
                    self.tokens.code(&entry.key, Breaks::EndIfComplete);
                    self.item(&entry.value);
                }
            }
            Shape::Record(_, fields) => {
                for field in fields {
                    self.field(field);
                }
            }
        }
    }
}

fn headings(file: &Item, symbols: &Symbols<'_>, sources: &Sources) -> Vec<Heading> {
    let heading = |entry: &Entry, sort, children| Heading {
        name: entry.name().into(),
        sort,
        at: sources.locate(entry.key.span),
        whole: sources.locate(entry.span()),
        children,
    };
    let mut sections = vec![];
    for field in file.fields() {
        let Some((_, usual)) = SECTIONS.iter().find(|(name, _)| *name == field.folded()) else {
            continue;
        };
        let declarations = field
            .value
            .named()
            .iter()
            .filter(|entry| !entry.name().is_empty());
        let children = declarations.map(|entry| {
            let symbol = symbols.written_at(entry.key.span);
            heading(
                entry,
                symbol.map_or(*usual, |symbol| symbols.get(symbol).sort),
                vec![],
            )
        });
        sections.push(heading(field, Sort::Section, children.collect()));
    }
    sections
}
