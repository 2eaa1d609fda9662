//! A [`CharacterId`] as a plain number, for hosts in other languages.

use harm_dsl::Error;

use crate::{character::CharacterId, game::Game};

/// They count from 0, in the order added.
pub fn number_of(who: CharacterId) -> usize {
    who.0
}

/// The character with this number, who must still be in the game.
pub fn character_numbered(game: &Game, number: usize) -> Result<CharacterId, Error> {
    if number >= game.state.characters.len() {
        let message = format!("no character of this game has the id {number}");
        return Err(Error::plain(message, None));
    }
    let who = CharacterId(number);
    game.check_present(who)?;
    Ok(who)
}

/// The name of one of this game's characters, who may have left since it was started or resumed.
pub fn name_of(game: &Game, who: CharacterId) -> &str {
    game.state.cast.roster.name(who.in_cast())
}
