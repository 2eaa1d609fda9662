//! Reads the fields of declarations, saying what was expected when one is wrong.

use super::{Checker, Typed, all, frame::Mode};
use crate::{
    error::{Checked, Draft},
    ir::{Node, Type},
    ron::{Entry, Item, Shape},
    syntax::{Expr, Form, Parser, Snippet, Word},
    text::{fold, listed, nearest, reflow, suggest},
};

/// A kind of declaration, and its fields besides `about` and `ruling`.
pub(super) type Layout = (&'static str, &'static [&'static str]);

impl<'a> Checker<'a> {
    /// Which of `layouts` the item has. A kind may be left out when there is only one.
    pub(super) fn layout(&mut self, item: &Item, layouts: &[Layout]) -> Checked<&'static str> {
        let kinds = || {
            layouts
                .iter()
                .map(|(kind, _)| *kind)
                .filter(|kind| !kind.is_empty())
        };
        let found = match (item.kind(), layouts) {
            (Some(_), _) => layouts.iter().find(|(kind, _)| item.is(kind)),
            (None, [only]) if matches!(item.shape, Shape::Record(..)) => Some(only),
            (None, _) => None,
        };
        let Some(&(kind, fields)) = found else {
            // An edit with nothing to act on has been reported as that.
            if (item.is("Change") || item.is("Remove")) && self.problems.has_errors() {
                return Err(crate::error::Reported);
            }
            let forms = if kinds().next().is_some() {
                listed(kinds().map(|kind| format!("{kind}(…)")), "or")
            } else {
                "`(name: value, …)`".into()
            };
            let near = item
                .kind()
                .and_then(|word| nearest(&word.text, &kinds().collect::<Vec<_>>()));
            let near = near.or_else(|| {
                item.kind()
                    .and_then(|word| plain_kind(&word.text))
                    .filter(|kind| kinds().any(|own| own == *kind))
            });
            let help = match (near, &item.shape) {
                (Some(near), _) => format!("did you mean `{near}`?"),
                (_, Shape::Number(number)) if kinds().any(|kind| kind == "Track") => format!(
                    "for a track of that many boxes write `Track(max: {number})`, and for a number that starts there `Number(default: {number})`"
                ),
                _ => format!("write {forms}"),
            };
            let message = item.kind().map_or(
                "this does not say what kind of thing it is".into(),
                |word| format!("`{}` cannot be declared here", word.text),
            );
            return self.fail(Draft::new(item.head(), message).help(help));
        };
        if matches!(item.shape, Shape::Wrapped(..))
            && !["OneOf", "SeveralOf", "Entry"].contains(&kind)
        {
            let help = format!(
                "put the field's name first, as in `{kind}({}: …)`",
                fields.first().unwrap_or(&"about")
            );
            return self.fail(
                Draft::new(item.head(), format!("the value in `{kind}(…)` has no name")).help(help),
            );
        }
        self.only_fields(
            item,
            if kind.is_empty() {
                "this".into()
            } else {
                format!("`{kind}`")
            },
            fields,
        )
        .map(|()| kind)
    }

    pub(super) fn only_fields<S: AsRef<str>>(
        &mut self,
        item: &Item,
        owner: String,
        fields: &[S],
    ) -> Checked<()> {
        self.charge(item.fields().len() * fields.len() / 16);
        self.afford(item.head())?;
        let known = || fields.iter().map(AsRef::as_ref).chain(["about", "ruling"]);
        let check = |entry: &Entry| match entry.folded() {
            name if !known().any(|field| fold(field) == name) => self.fail(
                Draft::new(
                    entry.key.span,
                    format!("{owner} has no field called `{}`", entry.name()),
                )
                .help(suggest(&name, known())),
            ),
            name if name == "about" || name == "ruling" => self.quoted(&entry.value).map(drop),
            _ => Ok(()),
        };
        all(item.fields().iter().map(check)).map(drop)
    }

    pub(super) fn need(&mut self, item: &'a Item, field: &str, example: &str) -> Checked<&'a Item> {
        let owner = item
            .kind()
            .map_or(String::new(), |kind| format!(" `{}`", kind.text));
        let missing = || {
            Draft::new(item.head(), format!("this{owner} needs `{field}`"))
                .help(format!("add it, as in `{field}: {example}`"))
        };
        item.field(field)
            .ok_or_else(|| self.problems.add(missing()))
    }

    /// Which one of `fields` the item has.
    pub(super) fn one_field(
        &mut self,
        item: &'a Item,
        fields: &[&'static str],
    ) -> Checked<(&'static str, &'a Item)> {
        let mut found = fields
            .iter()
            .filter_map(|field| Some((*field, item.field(field)?)));
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            (Some((a, _)), Some((b, second))) => self.fail(
                Draft::new(second.head(), format!("`{a}` and `{b}` cannot be used together")).help("keep one of them"),
            ),
            (None, _) => self
                .fail(Draft::new(item.head(), format!("this needs {}", listed(fields, "or"))).help(match item.field("if") {
Some(_) if fields.contains(&"on_reaching") => "`if` only holds a rule back. To fire when the condition turns true, write `on_reaching` in its place",
_ => "add one of them", })),
        }
    }

    pub(super) fn quoted<'i>(&mut self, item: &'i Item) -> Checked<&'i Snippet> {
        match &item.shape {
            Shape::Text(text) => Ok(text),
            _ => self.fail(
                Draft::new(item.head(), "this should be text")
                    .help("put it in quotes: `\"like this\"`"),
            ),
        }
    }

    /// A name, in quotes or bare.
    pub(super) fn word(&mut self, item: &Item) -> Checked<Word> {
        match item.snippet() {
            Some(text) => Ok(Word::new(&text.text, text.span)),
            None if matches!(item.shape, Shape::Number(_)) => {
                let help = "to allow only some numbers, name each in a table: `Table(gives: Number, rows: { \"small\": 4, \"large\": 8 })`";
                self.fail(
                    Draft::new(item.head(), "this should be a name, and is a number").help(help),
                )
            }
            None => self.fail(
                Draft::new(item.head(), "this should be a name").help("write one name, in quotes"),
            ),
        }
    }

    /// A name that the ruleset makes up, which expressions must be able to spell.
    pub(super) fn new_name(&mut self, text: &Snippet) -> Checked<Word> {
        if text.text.len() > self.limits.name_length {
            let draft = Draft::limit(
                text.span,
                "this name is too long",
                "name_length",
                self.limits.name_length,
            );
            return self.fail(draft.help("keep the name short, and put the rest in `about`"));
        }
        self.afford(text.span)?;
        if !Parser::is_name(&text.text) {
            let joined: String = text
                .text
                .split(|c: char| !c.is_alphanumeric())
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("_");
            let help = match Parser::is_name(&joined) {
                true => format!("a name is one word, of letters, digits and `_`: try `{joined}`"),
                false => "a name starts with a letter, and is neither dice such as `d6` nor one of `and`, `or`, `not`, `if`, `then`, `else`, `true` and `false`".into(),
            };
            return self.fail(
                Draft::new(text.span, format!("`{}` cannot be a name", text.text)).help(help),
            );
        }
        Ok(Word::new(&text.text, text.span))
    }

    /// The entries of `field`, if the item has it.
    pub(super) fn entries(&mut self, item: &'a Item, field: &str) -> Checked<&'a [Entry]> {
        match item.field(field) {
            None => Ok(&[]),
            Some(Item {
                shape: Shape::Map(entries),
                ..
            }) => Ok(entries),
            Some(other) => {
                let name = other.each().first().and_then(Item::word).unwrap_or("name");
                let value = if ["takes", "fields", "columns", "stats", "tracks"].contains(&field) {
                    "Number"
                } else {
                    "…"
                };
                let help = format!(
                    "write them between curly brackets: `{field}: {{ \"{name}\": {value} }}`"
                );
                self.fail(
                    Draft::new(
                        other.head(),
                        format!("`{field}` holds names with their values"),
                    )
                    .help(help),
                )
            }
        }
    }

    pub(super) fn switch(&mut self, item: &Item, field: &str) -> Checked<bool> {
        match item.field(field) {
            None => Ok(false),
            Some(Item {
                shape: Shape::Flag(on),
                ..
            }) => Ok(*on),
            Some(other) => self.fail(
                Draft::new(other.head(), format!("`{field}` is true or false"))
                    .help(format!("write `{field}: true`, with no quotes")),
            ),
        }
    }

    /// Which of `words` the field holds, if the item has it.
    pub(super) fn keyword(
        &mut self,
        item: &Item,
        field: &str,
        words: &[&'static str],
    ) -> Checked<Option<&'static str>> {
        let Some(value) = item.field(field) else {
            return Ok(None);
        };
        let written = value.word().unwrap_or_default();
        match words.iter().find(|word| word.eq_ignore_ascii_case(written)) {
            Some(word) => Ok(Some(word)),
            None => self.fail(
                Draft::new(
                    value.head(),
                    format!("`{field}` is {}", listed(words, "or")),
                )
                .help(suggest(written, words)),
            ),
        }
    }

    /// The item as an expression. Where text is wanted, quoted text is just that.
    pub(super) fn parsed(&mut self, item: &Item, want: Option<Type>) -> Checked<Expr> {
        let form = match (&item.shape, want) {
            (Shape::Number(number), _) => Form::Number(*number),
            (Shape::Flag(flag), _) => Form::Flag(*flag),
            (Shape::Text(text), Some(Type::Text)) => Form::Text(reflow(&text.text)),
            (Shape::Text(text) | Shape::Word(text), _) => return self.parser(text).expression(),
            (Shape::List(items), _) => {
                Form::List(all(items.iter().map(|item| self.parsed(item, None)))?)
            }
            _ => {
                return self.fail(
                    Draft::new(item.head(), "this should be a value")
                        .help("write a number, `true`, `false`, or an expression in quotes"),
                );
            }
        };
        Ok(Expr {
            form,
            span: item.span,
        })
    }

    pub(super) fn item(&mut self, item: &Item, want: Type) -> Checked<Node> {
        let expr = self.parsed(item, Some(want))?;
        self.expect(&expr, want)
    }

    pub(super) fn item_of_any_type(&mut self, item: &Item) -> Checked<Typed> {
        let expr = self.parsed(item, None)?;
        self.plain_value(&expr)
    }

    /// A condition that only reads; true if the item has no such field.
    pub(super) fn condition(&mut self, item: &Item, field: &str) -> Checked<Node> {
        self.condition_in(Mode::Reads, item, field)
    }

    pub(super) fn condition_in(&mut self, mode: Mode, item: &Item, field: &str) -> Checked<Node> {
        item.field(field).map_or(Ok(1.into()), |condition| {
            self.in_mode(mode, |this| this.item(condition, Type::Flag))
        })
    }
}

/// The kind that a programming language's word for a type stands for.
fn plain_kind(word: &str) -> Option<&'static str> {
    match fold(word).as_str() {
        "bool" | "boolean" => Some("Flag"),
        "int" | "integer" => Some("Number"),
        "str" | "string" => Some("Text"),
        "enum" => Some("OneOf"),
        _ => None,
    }
}

pub(super) fn prose(item: &Item, field: &str) -> Option<String> {
    item.field(field)?.word().map(reflow)
}

pub(super) fn is_unlimited(item: &Item) -> bool {
    item.word()
        .is_some_and(|word| word.eq_ignore_ascii_case("Unlimited"))
}
