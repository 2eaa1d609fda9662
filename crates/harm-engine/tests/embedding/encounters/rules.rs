//! Events and waits that reach more than one sheet.

use harm_engine::{Asking, Call, Game, LoadOptions, Outcome, Owner, PlayedBy, Reading, Value};

use super::{SKIRMISH, after, call, id, load, message, shared};
use crate::{asked, done, value};

#[test]
fn a_target_is_given_by_id_or_by_name() {
    let rules = load(SKIRMISH, &LoadOptions::new()).unwrap();
    let mut game = Game::new(&rules, 7);
    let ana = game.add_character("Ana", &[("hp", 1.into())]).unwrap();
    let bo = game.add_character("Bo", &[("mail", 1.into())]).unwrap();
    let drain = call(&game, "drain", &[("amount", 4.into())]);

    // Bo's mail stops 1, and Ana gains what he loses.
    done(game.apply(ana, &drain.clone().with_character("target", bo).unwrap()));
    done(game.apply(ana, &drain.clone().with("target", " bo").unwrap()));
    assert_eq!(value(&game, "Bo", "hp"), 4.into());
    assert_eq!(value(&game, "Ana", "hp"), 7.into());

    let at_no_one = drain.clone().with("target", Value::Nobody).unwrap();
    assert!(matches!(
        game.apply(ana, &at_no_one),
        Ok(Outcome::Refused(_))
    ));
    let at_a_stranger = drain.clone().with("target", "Cy").unwrap();
    assert_eq!(
        message(game.apply(ana, &at_a_stranger)),
        "no character is called `Cy`"
    );
    assert_eq!(
        message(drain.clone().with("target", 2)),
        "`target` cannot be 2"
    );
    assert_eq!(
        message(drain.with_character("amount", bo)),
        "`amount` cannot be a character"
    );
}

#[test]
fn a_parameter_takes_a_list_of_characters() {
    let mut game = after("");
    let volley = call(&game, "volley", &[("targets", ["rat2", "Bo"].into())]);
    assert!(volley.takes_character("Targets") && volley.takes_character("targets[2]"));
    done(game.apply(id(&game, "Ana"), &volley));
    let left = ["rat1", "rat2", "Bo"].map(|who| value(&game, who, "hp"));
    assert_eq!(left, [3.into(), 2.into(), 7.into()]);
}

#[test]
fn an_event_that_is_not_done_leaves_every_sheet_and_the_dice() {
    for traces in [false, true] {
        let mut game = after("");
        game.set_tracing(traces);
        let ana = id(&game, "Ana");
        let before = game.save();
        let at_rat = |event| call(&game, event, &[("target", "rat1".into())]);
        let [tend, avenge, attack] = ["tend", "avenge", "attack"].map(at_rat);

        // By then a die is rolled, and Ana's sheet and the doom are marked.
        let Ok(Outcome::Refused(reason)) = game.apply(ana, &tend) else {
            panic!("it was not refused");
        };
        assert!(reason.contains("There is nothing to mend."), "{reason}");
        assert_eq!(game.save(), before);

        // Ana is sworn to nobody.
        let error = game.apply(ana, &avenge).unwrap_err();
        assert!(error.to_string().starts_with("rules.ron:"), "{error}");
        assert!(error.to_string().contains("nobody"), "{error}");
        assert_eq!(game.save(), before);

        asked(game.apply(ana, &attack));
        game.cancel();
        assert_eq!(game.save(), before);
    }
}

#[test]
fn a_waiting_question_shows_what_is_not_yet_so() {
    let mut game = after("set doom=3; rat1: set hp=1");
    let blast = call(&game, "blast", &[("amount", 1.into())]);
    let question = asked(game.apply(id(&game, "Ana"), &blast));
    assert_eq!(
        (question.name.as_str(), &question.who, question.shared),
        ("price", &None, true)
    );
    assert_eq!(question.sheet.fields[0].value, 0.into());
    assert_eq!(shared(&game, "doom"), 3.into());
    assert_eq!(value(&game, "rat1", "hp"), 1.into());

    done(game.answer("fear"));
    assert_eq!(shared(&game, "doom"), 0.into());
    assert_eq!(value(&game, "rat1", "hp"), 0.into());
    assert_eq!(value(&game, "rat2", "grief"), 1.into());
}

#[test]
fn each_question_says_whose_it_is() {
    let mut game = after("rat2: protect rat1");
    game.set_asking_rolls(true);
    let attack = call(&game, "attack", &[("target", "rat1".into())]);

    let damage = asked(game.apply(id(&game, "Bo"), &attack));
    let defence = asked(game.answer(3));
    let parry = asked(game.answer("parry"));
    for (question, who) in [(&damage, "Bo"), (&defence, "rat2"), (&parry, "rat2")] {
        assert_eq!(question.who.as_deref(), Some(who));
        assert_eq!(question.sheet.name, who);
        assert!(!question.shared);
    }
    assert!(matches!(
        defence.asking,
        Asking::Choice {
            owner: Owner::Gm,
            ..
        }
    ));
    assert_eq!(done(game.answer(6)).result("struck"), Some("rat2".into()));
    assert_eq!(value(&game, "Bo", "hp"), 6.into());

    let of_a_player = asked(game.play("rat1: attack Ana damage_roll=1"));
    assert!(matches!(
        of_a_player.asking,
        Asking::Choice {
            owner: Owner::Player,
            ..
        }
    ));
}

#[test]
fn a_choice_among_characters_is_answered_with_a_name() {
    let mut game = after("");
    let question = asked(game.play("Ana: charge"));
    let Asking::Choice { options, .. } = question.asking else {
        panic!("it is no choice");
    };
    let offered = Vec::from_iter(options.into_iter().map(|option| option.value));
    assert_eq!(offered, ["rat1".into(), "rat2".into()]);
    assert!(game.answer("Bo").is_err());
    done(game.answer("RAT2"));
    assert_eq!(value(&game, "rat2", "hp"), 1.into());
}

#[test]
fn each_step_says_whose_it_is() {
    let mut game = after("Ana: set hp=1");
    game.set_tracing(true);
    let report = done(game.play("rat1: drain Ana 2"));
    let owner_of = |text: &str| {
        let step = report
            .trace()
            .iter()
            .find(|step| step.text.starts_with(text))
            .unwrap();
        (step.who.as_deref(), step.shared)
    };
    assert_eq!(owner_of("Hp 1"), (Some("Ana"), false));
    assert_eq!(owner_of("Grief 0"), (Some("Bo"), false));
    assert_eq!(owner_of("Doom 0"), (None, true));
}

#[test]
fn a_text_keeps_its_spelling_from_sheet_to_sheet() {
    let motto = Value::from("Até à Morte");
    for traces in [false, true] {
        let mut game = after("");
        game.set_tracing(traces);
        let [ana, rat] = ["Ana", "rat1"].map(|name| id(&game, name));
        done(game.apply(ana, &call(&game, "rally", &[])));
        done(game.apply(rat, &call(&game, "listen", &[("speaker", "Ana".into())])));
        let insult = [("target", "Bo".into()), ("words", "Água MOLE".into())];
        done(game.apply(rat, &call(&game, "insult", &insult)));

        // No sheet that held it first is left to spell it.
        game.remove_character(ana).unwrap();
        assert_eq!(value(&game, "Bo", "heard"), motto);
        assert_eq!(value(&game, "rat1", "heard"), motto);
        assert_eq!(shared(&game, "cry"), motto);
        let listen = call(&game, "listen", &[("speaker", "Bo".into())]);
        assert_eq!(
            done(game.apply(rat, &listen)).result("words"),
            Some(motto.clone())
        );

        let grudge = &game.sheet(id(&game, "Bo")).unwrap().lists[0].entries[0];
        assert_eq!(grudge.get("name"), Some(&"Água MOLE".into()));
        assert_eq!(grudge.get("against"), Some(&"rat1".into()));
    }
}

#[test]
fn a_shared_window_opens_once_for_the_table() {
    let mut game = after("Ana: foresee 'Crow'");
    done(game.wait("90min"));
    assert_eq!(shared(&game, "doom"), 2.into());
    let table = game.shared().unwrap();
    let brooding = table.timers.iter().find(|timer| timer.name == "brooding");
    assert_eq!(brooding.unwrap().left, Value::Duration(1_800));

    // The third opening fills the pool, and the table is asked.
    assert!(asked(game.wait("2h")).shared);
    assert_eq!(shared(&game, "doom"), 2.into());
    done(game.answer("dark"));
    assert_eq!(shared(&game, "doom"), 0.into());

    done(game.pass(1, "scene"));
    assert_eq!(game.shared().unwrap().lists[0].entries.len(), 1);
    done(game.pass(1, "scene"));
    assert_eq!(game.shared().unwrap().lists[0].entries.len(), 0);
}

#[test]
fn time_passes_for_a_table_with_no_one_at_it() {
    let mut game = Game::new(&super::warband(), 7);
    game.set_shared(&[("doom", 1.into())]).unwrap();
    done(game.wait("2h"));
    assert_eq!(shared(&game, "doom"), 3.into());
    assert_eq!(game.characters().len(), 0);
}

#[test]
fn an_expression_reads_other_sheets_as_they_now_stand() {
    let mut game = after("");
    let bo = id(&game, "Bo");
    let mut odds = Reading::new(
        game.ruleset(),
        "sworn.hp * 100 + sum(c.hp for c in enemies)",
    )
    .unwrap();
    assert_eq!(odds.get(&game, bo).unwrap(), 806.into());

    game.add_side("bats", PlayedBy::Gm).unwrap();
    game.add_character_to("bats", "bat", &[]).unwrap();
    game.remove_character(id(&game, "rat1")).unwrap();
    assert_eq!(odds.get(&game, bo).unwrap(), 811.into());
    assert!(message(odds.get(&game, id(&game, "Ana"))).contains("nobody"));
}

#[test]
fn a_refusal_by_the_other_character_is_foreseen() {
    let rules = load(SKIRMISH, &LoadOptions::new()).unwrap();
    let mut game = Game::new(&rules, 7);
    done(game.play("character Ana hp=5; character Bo"));
    let give = |to| call(&game, "give_blood", &[("target", Value::from(to))]);
    let reason = game.refusal(id(&game, "Ana"), &give("Bo")).unwrap();
    assert!(reason.unwrap().contains("There is nothing to mend."));
    assert_eq!(game.refusal(id(&game, "Bo"), &give("Ana")).unwrap(), None);
}

#[test]
fn reactions_with_no_end_are_an_error_that_changes_nothing() {
    let feud = r#"Ruleset(format: 1, name: "Feud", tracks: { "anger": Number, "rival": Character },
        escalation: { "spite": Rule(on_marking: "anger", then: "mark rival.anger") },
        events: { "slight": Event(then: "mark anger") })"#;
    let rules = load(feud, &LoadOptions::new()).unwrap();
    let mut game = Game::new(&rules, 7);
    done(game.play("character Ana; character Bo rival=Ana; Ana: set rival=Bo"));
    let before = game.save();
    let slight = Call::new(&rules, "slight").unwrap();
    let error = game.apply(id(&game, "Ana"), &slight).unwrap_err();
    assert!(error.to_string().starts_with("rules.ron:"), "{error}");
    assert_eq!(game.save(), before);
}
