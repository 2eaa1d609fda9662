//! What Tab offers in `harm play`. A pipe has no Tab, so this takes in the module itself.

#[path = "../../src/commands/play/complete.rs"]
mod complete;

use harm_engine::{Game, Ruleset};

#[test]
fn tab_offers_what_fits_at_each_place() {
    let mut game = Game::new(&Ruleset::bundled("keepers").unwrap(), 1);
    game.play("character ana; harm lesser \"Cut arm\" body")
        .unwrap();
    let offered = |game: &Game, typed: &str| {
        let (start, words) = complete::Words::of(Some(game)).complete(typed);
        words
            .iter()
            .map(|word| format!("{}{word}", &typed[..start]))
            .collect::<Vec<_>>()
            .join("|")
    };
    for (typed, expected) in [
        ("HA", "harm "),
        ("an", "ana: "),
        ("und", "undo "),
        ("try ana: te", "try ana: tend "),
        ("harm le", "harm lesser|harm level="),
        ("harm lesser \"A b\" bo", "harm lesser \"A b\" body"),
        (
            "end_scene ",
            "end_scene true|end_scene false|end_scene safe=",
        ),
        ("harm extreme fac", "harm extreme facing_death="),
        ("harm area=m", "harm area=mind"),
        ("harm area=mind a", ""),
        (
            "harm extreme facing_death=r",
            "harm extreme facing_death=resist",
        ),
        ("repeat 2 { tend \"Cut ", "repeat 2 { tend \"Cut arm\""),
        ("wait 1h recover=\"c", "wait 1h recover=\"Cut arm\""),
        ("expect ana.str", "expect ana.stress"),
        ("character bo str", "character bo stress="),
        ("use ko", "use kodranni"),
    ] {
        assert_eq!(offered(&game, typed), expected, "after `{typed}`");
    }
    game.play("harm extreme \"Fall\" body").unwrap();
    assert_eq!(offered(&game, ""), "resist|die");
}
