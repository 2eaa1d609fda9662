//! What Tab offers in `harm play`. A pipe has no Tab, so this takes in the module itself.

#[path = "../../src/commands/play/complete/mod.rs"]
mod complete;

use harm_engine::{Game, LoadOptions, Ruleset, Source};

/// Each line that `typed` could become, with `|` between them.
fn offered(game: &Game, typed: &str) -> String {
    let (start, words) = complete::Words::of(Some(game)).complete(typed);
    let lines = words
        .iter()
        .map(|word| format!("{}{word}", &typed[..start]));
    lines.collect::<Vec<_>>().join("|")
}

#[test]
fn tab_offers_what_fits_at_each_place() {
    let mut game = Game::new(&Ruleset::bundled("keepers").unwrap(), 1);
    game.play("character ana; harm lesser \"Cut arm\" body")
        .unwrap();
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

#[test]
fn tab_offers_characters_sides_and_the_lines_for_them() {
    let text = include_str!("../../../../tests/cases/encounters/skirmish.ron");
    let rules = Ruleset::load(Source::new("skirmish.ron", text), &LoadOptions::new()).unwrap();
    let mut game = Game::new(&rules, 1);
    game.play("side party { character ana; character bo }; side rats { characters 2 rat }")
        .unwrap();
    for (typed, expected) in [
        ("par", "party: "),
        ("lea", "leave "),
        ("ro", "roll "),
        ("ana, b", "ana, bo: "),
        ("ana, bo: me", "ana, bo: mend "),
        ("ana: s", "ana: set "),
        ("ana: set d", ""),
        ("set d", "set doom="),
        ("ana: set guard=n", "ana: set guard=nobody"),
        ("ana: attack r", "ana: attack rat1|ana: attack rat2"),
        ("ana: attack target=b", "ana: attack target=bo"),
        (
            "ana: attack target=pick(rats",
            "ana: attack target=pick(rats",
        ),
        ("leave rat", "leave rat1|leave rat2|leave rats"),
        ("reset e", "reset everyone"),
        ("gm s", "gm side "),
        ("gm side r", "gm side rats"),
        (
            "side rats { characters 3 bat v",
            "side rats { characters 3 bat vigour=",
        ),
        ("for c in p", "for c in party"),
        ("for c in party w", "for c in party where "),
        (
            "for c in party where c.st",
            "for c in party where c.standing",
        ),
        ("sheet s", "sheet shared"),
    ] {
        assert_eq!(offered(&game, typed), expected, "after `{typed}`");
    }
}
