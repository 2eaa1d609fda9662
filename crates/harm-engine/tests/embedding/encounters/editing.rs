//! A host's own changes: sides, corrections, resetting and removing.

use harm_engine::{Game, PlayedBy, Reading, Ruleset, Value};

use super::{after, call, id, message, names, shared, warband};
use crate::{asked, done, value};

#[test]
fn calls_make_the_same_game_as_lines() {
    let mut game = Game::new(&warband(), 7);
    game.add_side("party", PlayedBy::Players).unwrap();
    game.add_side("rats", PlayedBy::Gm).unwrap();
    let of_ana = [("mail", 1.into()), ("motto", "Até à Morte".into())];
    game.add_character_to("party", "Ana", &of_ana).unwrap();
    game.add_character_to("Party", "Bo", &[("sworn", "ana".into())])
        .unwrap();
    let rats = ["rat1", "rat2"].map(|name| {
        game.add_character_to("rats", name, &[("vigour", 3.into())])
            .unwrap()
    });
    assert_eq!(game.save(), after("").save());

    let sides = game.sides();
    assert_eq!(
        (sides[1].name.as_str(), sides[1].played_by),
        ("rats", PlayedBy::Gm)
    );
    assert_eq!(sides[1].members, rats);
    assert_eq!(game.sheet(rats[0]).unwrap().side.as_deref(), Some("rats"));
}

#[test]
fn bad_input_is_an_error_that_changes_nothing() {
    let mut game = after("");
    let ana = id(&game, "Ana");
    let before = game.save();
    let one = |name| [(name, Value::from(1))];

    assert_eq!(
        message(game.add_side(" ", PlayedBy::Gm)),
        "a side needs a name"
    );
    assert_eq!(
        message(game.add_side("ana", PlayedBy::Gm)),
        "there is a character called `ana` already"
    );
    assert_eq!(
        message(game.add_character("Rats", &[])),
        "there is a side called `Rats` already"
    );
    assert_eq!(
        message(game.add_character_to("bats", "bat", &[])),
        "no side is called `bats`"
    );
    assert_eq!(
        message(game.add_character("Cy", &[("sworn", "Di".into())])),
        "no character is called `Di`"
    );
    assert_eq!(
        message(game.set(ana, &one("doom"))),
        "`doom` is shared, and is on no character's sheet"
    );
    assert_eq!(
        message(game.set_shared(&one("hp"))),
        "`hp` is each character's own, and is not shared"
    );
    assert_eq!(message(game.set(ana, &one("guard"))), "`guard` cannot be 1");
    assert!(message(game.set(ana, &[("mail", 2.into()), ("hp", 9.into())])).contains("`hp`"));
    assert!(
        message(game.set_shared(&[("nights", 2.into()), ("doom", 5.into())])).contains("`doom`")
    );
    assert_eq!(game.save(), before);

    let mut plain = Game::new(&Ruleset::bundled("fortuna").unwrap(), 7);
    assert_eq!(plain.shared(), None);
    assert_eq!(
        message(plain.set_shared(&one("doom"))),
        "this ruleset has nothing shared"
    );
}

#[test]
fn nothing_is_edited_while_a_question_waits() {
    let mut game = after("");
    let rat = id(&game, "rat1");
    asked(game.play("Ana: attack rat1"));
    let attempts = [
        game.remove_character(rat),
        game.reset(rat),
        game.set(rat, &[]),
        game.set_shared(&[]),
        game.add_side("bats", PlayedBy::Gm),
    ];
    for attempt in attempts {
        assert_eq!(message(attempt), "the game is waiting on `defence`");
    }
}

#[test]
fn a_correction_fires_no_rule_but_holds_ranges_and_starts_timers() {
    let mut game = after("");
    let [ana, bo] = ["Ana", "Bo"].map(|name| id(&game, name));
    game.set(ana, &[("hp", 0.into())]).unwrap();
    game.set(bo, &[("vigour", 5.into())]).unwrap();
    assert_eq!(value(&game, "Bo", "hp"), 5.into());

    // Nor does the next event find those rules' triggers newly met.
    done(game.play("rat1: drain rat2 1"));
    assert_eq!(shared(&game, "doom"), 0.into());
    assert_eq!(value(&game, "Bo", "grief"), 0.into());

    game.set(bo, &[("grief", 1.into())]).unwrap();
    assert_eq!(
        game.sheet(bo).unwrap().timers[0].left,
        Value::Duration(7_200)
    );
}

#[test]
fn reset_gives_back_the_sheet_as_it_was_made() {
    let mut game = after("");
    let bo = id(&game, "Bo");
    let made = game.sheet(bo).unwrap();
    done(game.play("rat1: insult Bo 'Oaf'; Bo: set vigour=2 grief=1 sworn=rat1; set doom=1"));
    game.reset(bo).unwrap();
    assert_eq!(game.sheet(bo).unwrap(), made);
    assert_eq!(shared(&game, "doom"), 1.into());

    // It does not bring back one who has left, or find another of that name.
    done(game.play("leave Ana; character Ana"));
    game.reset(bo).unwrap();
    assert_eq!(value(&game, "Bo", "sworn"), Value::Nobody);
}

#[test]
fn whatever_held_one_who_is_removed_holds_nobody() {
    let mut game = after(
        "Ana: rally; Ana: protect Bo; Ana: insult Bo 'Oaf'; Ana: foresee 'Crow'; let hero = Ana",
    );
    game.remove_character(id(&game, "Ana")).unwrap();
    game.add_character("Ana", &[]).unwrap();
    done(game.play(
        "expect hero == nobody and leader == nobody and Bo.guard == nobody and Bo.sworn == nobody
         expect omens['Crow'].seer == nobody and Bo.grudges['Oaf'].against == nobody",
    ));
    assert_eq!(names(&game), ["Bo", "rat1", "rat2", "Ana"]);
    assert_eq!(game.sides()[0].members, [id(&game, "Bo")]);
}

#[test]
fn the_id_of_one_who_is_removed_is_an_error_everywhere() {
    let mut game = after("");
    let [ana, rat] = ["Ana", "rat1"].map(|name| id(&game, name));
    let by_name = call(
        &game,
        "drain",
        &[("target", "rat1".into()), ("amount", 1.into())],
    );
    let by_id = by_name.clone().with_character("target", rat).unwrap();
    let mut hp = Reading::new(game.ruleset(), "hp").unwrap();

    game.remove_character(rat).unwrap();
    assert_eq!(
        message(game.apply(ana, &by_name)),
        "`rat1` has left the game"
    );
    assert_ne!(game.add_character("rat1", &[]).unwrap(), rat);

    let messages = [
        message(game.apply(ana, &by_id)),
        message(game.refusal(ana, &by_id)),
        message(game.apply(rat, &by_name)),
        message(game.sheet(rat)),
        message(game.value(rat, "hp")),
        message(hp.get(&game, rat)),
        message(game.legal_events(rat)),
        message(game.set(rat, &[])),
        message(game.reset(rat)),
        message(game.remove_character(rat)),
    ];
    assert_eq!(messages, ["`rat1` has left the game"; 10]);

    // A name means whoever has it now.
    done(game.apply(ana, &by_name));
    assert_eq!(value(&game, "rat1", "hp"), 7.into());
}
