//! Writes a host's changes of stats into a scenario's `character` lines.

use crate::{
    error::{Checked, Draft, Reported},
    load::Loading,
    model::Model,
    source::Source,
    syntax::{Block, Expr, Flow, Line, Named, Statement},
    text::fold,
};

impl Loading<'_> {
    /// `target` is `stat` for every character, or `name.stat` for those of one line or of one side.
    pub(super) fn change_stat(
        &mut self,
        model: &Model,
        lines: &mut Block<Line>,
        target: &str,
        value: &str,
    ) -> Checked<()> {
        let (who, stat) = match target.rsplit_once('.') {
            Some((who, stat)) => (Some(who), stat),
            None => (None, target),
        };
        // The change is read as a line of its own, so that an error in it has a place.
        let text = format!("character {stat}={value}");
        let span = self.add(Source::new("changed stat", &text))?;
        let line = self.lines(&text, span).pop().ok_or(Reported)?;
        let Flow::Simple(Line::Character(None, changes)) = line.flow else {
            return Err(Reported);
        };

        let has_groups = model.event("characters").is_none();
        if character_lines(lines, has_groups).is_empty() {
            let flow = Flow::Simple(Line::Character(None, vec![]));
            lines.insert(0, Statement { flow, span });
        }

        let mut meant = character_lines(lines, has_groups);
        meant.retain(|line| who.is_none_or(|who| line.names.contains(&fold(who))));
        for CharacterLine { stats, .. } in &mut meant {
            stats.retain(|own| !changes.iter().any(|change| have_one_place(own, change)));
            stats.extend(changes.iter().cloned());
        }
        if !meant.is_empty() {
            return Ok(());
        }
        let message = format!("no character is called `{}`", who.unwrap_or_default());
        let help = "write a name from one of the `character`, `characters` or `side` lines";
        self.problems.fail(Draft::new(span, message).help(help))
    }
}

/// A `character` line or a `characters` line.
struct CharacterLine<'a> {
    /// The folded names that stand for it: its own, and its side's.
    names: Vec<String>,
    stats: &'a mut Vec<Named>,
}

/// `has_groups` is whether `characters` starts such a line, and is not an event.
fn character_lines(lines: &mut Block<Line>, has_groups: bool) -> Vec<CharacterLine<'_>> {
    let mut found = vec![];
    for line in lines {
        let (name, stats) = match &mut line.flow {
            Flow::Simple(Line::Character(name, stats)) => (name.clone(), stats),
            Flow::Simple(Line::Event(_, call)) if has_groups && call.name.key == "characters" => {
                (call.bare.last().and_then(Expr::as_word), &mut call.named)
            }
            Flow::Simple(Line::Side(side)) => {
                for mut member in character_lines(&mut side.lines, has_groups) {
                    member.names.push(side.name.key.clone());
                    found.push(member);
                }
                continue;
            }
            _ => continue,
        };
        let names = name.into_iter().map(|name| name.key).collect();
        found.push(CharacterLine { names, stats });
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
