//! Writes a host's changes of stats into a scenario's `character` lines.

use crate::{
    error::{Checked, Draft, Reported},
    load::Loading,
    source::Source,
    syntax::{Block, Flow, Line, Named, Statement, Word},
    text::fold,
};

impl Loading<'_> {
    /// `target` is `stat` for every character, or `name.stat` for one.
    pub(super) fn change_stat(
        &mut self,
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

        let is_character =
            |line: &Statement<Line>| matches!(line.flow, Flow::Simple(Line::Character(..)));
        if !lines.iter().any(is_character) {
            let flow = Flow::Simple(Line::Character(None, vec![]));
            lines.insert(0, Statement { flow, span });
        }

        let mut is_found = false;
        for line in lines {
            if let Flow::Simple(Line::Character(name, stats)) = &mut line.flow
                && is_meant(name.as_ref(), who)
            {
                stats.retain(|own| !changes.iter().any(|change| have_one_place(own, change)));
                stats.extend(changes.iter().cloned());
                is_found = true;
            }
        }
        if is_found {
            return Ok(());
        }
        let message = format!("no character is called `{}`", who.unwrap_or_default());
        let help = "write a name from one of the `character` lines";
        self.problems.fail(Draft::new(span, message).help(help))
    }
}

fn is_meant(character: Option<&Word>, who: Option<&str>) -> bool {
    match who {
        Some(who) => character.is_some_and(|name| name.key == fold(who)),
        None => true,
    }
}

/// Whether two values are for the same stat, and the same member of it.
fn have_one_place(one: &Named, other: &Named) -> bool {
    fn member(stat: &Named) -> Option<&str> {
        Some(&stat.member.as_ref()?.name()?.key)
    }
    one.name.key == other.name.key && member(one) == member(other)
}
