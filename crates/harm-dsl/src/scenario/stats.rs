//! Writes a host's changes of stats and of counts into a scenario's `character` lines.

use crate::{
    error::{Checked, Draft, Reported},
    load::Loading,
    model::Model,
    source::{Source, Sources, Span},
    syntax::{Block, Expr, Flow, Line, Named, Parser, Snippet, Statement, Word},
    text::fold,
};

/// What a `character` line or a `characters` line says.
#[derive(Clone, Debug)]
pub struct CastLine {
    /// The character's name, or what several are numbered from. It is empty if there is none.
    pub name: String,
    /// The side that it is in.
    pub side: Option<String>,
    /// Where it is. The statement that makes each of its characters has the same span.
    pub span: Span,
    /// Whether it is a `characters` line.
    pub has_count: bool,
    /// Each stat or track that it gives, and the words of its value.
    pub given: Vec<(String, String)>,
}

pub(super) fn cast_lines(
    model: &Model,
    lines: &mut Block<Line>,
    sources: &Sources,
) -> Vec<CastLine> {
    let given = |stat: &Named| {
        let name = match &stat.member {
            Some(member) => format!("{}[{}]", stat.name.text, sources.text(member.span)),
            None => stat.name.text.clone(),
        };
        (name, sources.text(stat.value.span).into())
    };
    let found = character_lines(lines, has_groups(model)).into_iter();
    found
        .map(|line| CastLine {
            name: line.name.map(|name| name.text).unwrap_or_default(),
            side: line.side.map(|side| side.text),
            span: line.span,
            has_count: line.count.is_some(),
            given: line.stats.iter().map(given).collect(),
        })
        .collect()
}

/// Whether `characters` starts a line of characters, and is not an event.
pub(super) fn has_groups(model: &Model) -> bool {
    model.event("characters").is_none()
}

impl Loading<'_> {
    /// Changes how many the `characters` line at this position among the cast's lines makes.
    pub(super) fn change_count(
        &mut self,
        model: &Model,
        lines: &mut Block<Line>,
        position: usize,
        count: &str,
    ) -> Checked<()> {
        let source = Source::new("changed count", count);
        let span = self.add(source.clone())?;
        let mut parser = Parser {
            snippet: &Snippet::plain(source.text(), span),
            limits: &self.options.limits,
            problems: &mut self.problems,
        };
        let count = parser.expression()?;
        let line = character_lines(lines, has_groups(model))
            .into_iter()
            .nth(position);
        if let Some(written) = line.and_then(|line| line.count) {
            *written = count;
        }
        Ok(())
    }
    /// `target` is `stat` for every character, or `name.stat` for those of one line or of one side.
    pub(super) fn change_stat(
        &mut self,
        model: &Model,
        lines: &mut Block<Line>,
        target: &str,
        value: &str,
    ) -> Checked<()> {
        match target.rsplit_once('.') {
            Some((who, stat)) => self.change_stat_of(model, lines, Whose::Named(who), stat, value),
            None => self.change_stat_of(model, lines, Whose::All, target, value),
        }
    }

    pub(super) fn change_stat_of(
        &mut self,
        model: &Model,
        lines: &mut Block<Line>,
        whose: Whose<'_>,
        stat: &str,
        value: &str,
    ) -> Checked<()> {
        // The change is read as a line of its own, so that an error in it has a place.
        let text = format!("character {stat}={value}");
        let span = self.add(Source::new("changed stat", &text))?;
        let line = self.lines(&text, span).pop().ok_or(Reported)?;
        let Flow::Simple(Line::Character(None, changes)) = line.flow else {
            return Err(Reported);
        };

        let has_groups = has_groups(model);
        if character_lines(lines, has_groups).is_empty() {
            let flow = Flow::Simple(Line::Character(None, vec![]));
            lines.insert(0, Statement { flow, span });
        }

        let mut meant = character_lines(lines, has_groups);
        match whose {
            Whose::All => {}
            Whose::Named(who) => meant.retain(|line| line.answers_to(who)),
            Whose::Line(position) => meant = meant.into_iter().skip(position).take(1).collect(),
        }
        for CharacterLine { stats, .. } in &mut meant {
            stats.retain(|own| !changes.iter().any(|change| have_one_place(own, change)));
            stats.extend(changes.iter().cloned());
        }
        let (Whose::Named(who), []) = (whose, &meant[..]) else {
            return Ok(());
        };
        let message = format!("no character is called `{who}`");
        let help = "write a name from one of the `character`, `characters` or `side` lines";
        self.problems.fail(Draft::new(span, message).help(help))
    }
}

/// The lines that a change is for.
#[derive(Clone, Copy)]
pub(super) enum Whose<'a> {
    All,
    /// Those with this name, or in the side of this name.
    Named(&'a str),
    /// The one at this position among them.
    Line(usize),
}

/// A `character` line or a `characters` line.
struct CharacterLine<'a> {
    span: Span,
    name: Option<Word>,
    side: Option<Word>,
    count: Option<&'a mut Expr>,
    stats: &'a mut Vec<Named>,
}

impl CharacterLine<'_> {
    fn answers_to(&self, name: &str) -> bool {
        self.name
            .iter()
            .chain(&self.side)
            .any(|own| own.key == fold(name))
    }
}

fn character_lines(lines: &mut Block<Line>, has_groups: bool) -> Vec<CharacterLine<'_>> {
    let mut found = vec![];
    for line in lines {
        match &mut line.flow {
            Flow::Simple(Line::Character(name, stats)) => found.push(CharacterLine {
                name: name.clone(),
                side: None,
                span: line.span,
                count: None,
                stats,
            }),
            Flow::Simple(Line::Event(_, call)) if has_groups && call.name.key == "characters" => {
                found.push(CharacterLine {
                    name: call.bare.last().and_then(Expr::as_word),
                    side: None,
                    span: line.span,
                    count: call.bare.first_mut(),
                    stats: &mut call.named,
                })
            }
            Flow::Simple(Line::Side(side)) => {
                for mut member in character_lines(&mut side.lines, has_groups) {
                    member.side = Some(side.name.clone());
                    found.push(member);
                }
            }
            _ => {}
        }
    }
    found
}

/// Whether two values are for the same stat, and the same member of it.
fn have_one_place(one: &Named, other: &Named) -> bool {
    fn member(stat: &Named) -> Option<&str> {
        Some(&stat.member.as_ref()?.name()?.key)
    }
    one.name.key == other.name.key && member(one) == member(other)
}
