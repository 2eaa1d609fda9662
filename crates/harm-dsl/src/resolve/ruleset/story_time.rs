//! The units of story time, their ties to the clock, and the events in which they pass or begin.

use super::RulesetResolver;
use crate::{
    declare::{self, Entry, Formula},
    duration::{parse_duration, seconds_in},
    error::{Checked, Draft, all},
    model::{Length, Passing, StoryUnit, Tie, Type},
    syntax::{Snippet, Word},
    text::advise,
};

/// What `time_per` says of a unit that has nothing to do with the clock.
const UNTIED: &str = "Untied";

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn name_story_unit(&mut self, unit: &declare::Name) -> Checked<()> {
        let unit = unit.word();
        let unit = self.new_name(&Snippet::plain(&unit.text, unit.span))?;
        let is_clock_time = seconds_in(&unit.key).is_some();
        if is_clock_time || self.model().clock(&unit.key).is_some() {
            let message = format!("`{}` is a unit of time already", unit.text);
            let help = "story time is for units such as `turn` and `scene`";
            return self.fail(Draft::new(unit.span, message).help(help));
        }
        if self.model().story_time.len() >= Length::MOST_UNITS {
            let message = format!(
                "there can be at most {} units of story time",
                Length::MOST_UNITS
            );
            return self.fail(Draft::new(unit.span, message));
        }
        self.edit().story_time.push(StoryUnit {
            name: unit.text,
            tie: Tie::Unsaid,
        });
        Ok(())
    }

    /// A tie decides the type of every length in its unit, so these come before all other behaviour.
    pub(super) fn define_ties(&mut self) -> Checked<()> {
        let ties = self.scope.declarations.ruleset.time_per.iter();
        all(ties.map(|tie| self.define_tie(tie))).map(drop)
    }

    fn define_tie(&mut self, written: &'d Entry<Formula>) -> Checked<()> {
        let name = written.name();
        let Some(clock) = self.model().clock(name) else {
            let units = self.model().story_time.iter().map(|unit| &unit.name);
            let help = match self.model().story_time[..] {
                [] => format!("list it first: `story_time: [\"{name}\"]`").into(),
                _ => advise(name, units),
            };
            let message = format!("`{name}` is not a unit of story time");
            return self.fail(Draft::new(written.key.span, message).help(help));
        };

        let tie = if written.value.is(UNTIED) {
            Tie::Untied
        } else {
            Tie::Seconds(self.seconds_in_a_unit(&written.value)?)
        };
        self.edit().story_time[clock.position() - 1].tie = tie;
        Ok(())
    }

    fn seconds_in_a_unit(&mut self, written: &'d Formula) -> Checked<i64> {
        let length = self.plain_formula(written)?;
        if let (Type::Duration, Some(seconds @ 1..)) = (length.ty, length.known) {
            return Ok(seconds);
        }
        let message = "a unit takes a fixed length of clock time, of a second or more";
        let help = format!(
            "write it like `\"6s\"`, or in a unit that is tied above it; or write `{UNTIED}`"
        );
        self.fail(Draft::new(written.span(), message).help(help))
    }

    pub(super) fn passing(&mut self, unit: &declare::Name) -> Checked<Passing> {
        let unit = unit.word();
        let is_clock_time = parse_duration(&unit.key).is_some() || seconds_in(&unit.key).is_some();
        if is_clock_time {
            let help = "`passes` takes units from `story_time`, which `time_per` can tie to the \
                        clock. Otherwise a scenario moves the clock with `wait`";
            let draft = Draft::new(unit.span, "an event cannot make clock time pass");
            return self.fail(draft.help(help));
        }
        Ok(Passing {
            clock: self.clock_named(&unit)?,
            span: unit.span,
        })
    }

    pub(super) fn beginning(&mut self, unit: &Word) -> Checked<Passing> {
        Ok(Passing {
            clock: self.clock_that_begins(unit)?,
            span: unit.span,
        })
    }
}
