//! One playing of a scenario, with the choices that its odds suppose.

use harm_dsl::{Error, Scenario};
use harm_engine::{Playthrough, internals::play_along};

use crate::{exact::stroll, measures::aim_of, options::Solving, unsolved::Unsolved};

/// Plays a scenario once. If the options ask for best play, each open choice is made so, and the seed
/// gives other dice than it would without. Otherwise this is [`Playthrough::new`].
pub fn play(scenario: &Scenario, seed: u64, options: &Solving) -> Result<Playthrough, Unsolved> {
    if aim_of(scenario, options)
        .map_err(Unsolved::Failed)?
        .is_none()
    {
        return Ok(Playthrough::new(scenario, seed));
    }
    let mut budget = options.budget();
    let results = stroll(scenario, options, seed, &mut budget);
    if budget.is_cancelled() {
        return Err(Unsolved::cancelled());
    }
    let Some(results) = results else {
        let message = "this is too large or too long to play through under best play";
        return Err(Unsolved::TooLarge(Error::plain(message, None)));
    };
    let mut played = play_along(scenario, &results);
    played.seed = seed;
    Ok(played)
}
