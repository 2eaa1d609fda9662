//! Units of story time.

use crate::{
    duration::parse_duration,
    error::{Checked, Draft},
    model::ClockId,
    resolve::{Resolver, scope::Scope},
    syntax::Word,
    text::{sentence, suggest},
};

const UNITS_OF_CLOCK_TIME: [&str; 7] = [
    "seconds", "minutes", "hours", "days", "weeks", "months", "years",
];

impl<S: Scope> Resolver<'_, S> {
    pub(in crate::resolve) fn clock_named(&mut self, unit: &Word) -> Checked<ClockId> {
        if let Some(clock) = self.model().clock(&unit.key) {
            return Ok(clock);
        }

        let text = &unit.text;
        let help = if parse_duration(&format!("1 {}", unit.key)).is_some() {
            format!(
                "only a plain number can have `{text}` after it. Otherwise multiply: \
                 `(…) * 1 {text}`"
            )
        } else {
            let story_time = self.model().story_time.iter().map(String::as_str);
            let units = UNITS_OF_CLOCK_TIME.into_iter().chain(story_time);
            format!(
                "{} To count time of your own, list it in the ruleset: `story_time: [\"{}\"]`",
                sentence(suggest(text, units)),
                unit.key.trim_end_matches('s')
            )
        };
        let message = format!("`{text}` is not a unit of time here");
        self.fail(Draft::new(unit.span, message).help(help))
    }
}
