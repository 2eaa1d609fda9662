//! Characters, events, time, questions and handles.

use std::time::Duration;

use harm_engine::{
    Asking, Call, Error, Game, Kind, LoadOptions, Outcome, Reading, Ruleset, Save, Scenario, Source,
};

use crate::{CARAVAN, after, asked, caravan, done, value};

fn fall(game: &Game) -> Call {
    Call::new(game.ruleset(), "fall")
        .unwrap()
        .with("part", "arm")
        .unwrap()
        .with("name", "Gash")
        .unwrap()
}

#[track_caller]
fn says<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn one_ruleset_serves_many_threads() {
    fn crosses_threads<T: Send + Sync + 'static>() {}
    crosses_threads::<(Ruleset, Scenario, Game, Call, Reading, Save, Error)>();
    let rules = caravan(&[]);
    let toil = Call::new(&rules, "toil").unwrap();
    std::thread::scope(|scope| {
        for days in 1..=4 {
            let rules = &rules;
            let toil = &toil;
            scope.spawn(move || {
                let mut game = Game::new(rules, 0);
                let who = game.add_character("Ada", &[]).unwrap();
                for _ in 0..days {
                    done(game.apply(who, toil));
                }
                assert_eq!(value(&game, "Ada", "strain"), days.into());
            });
        }
    });
}

#[test]
fn a_loader_fetches_what_a_ruleset_extends() {
    let house =
        r#"Ruleset(format: 1, name: "Soft", extends: "base.ron", stats: { "grit": Change(1) })"#;
    let loader = |path: &str, from: &str| {
        assert_eq!((path, from), ("base.ron", "soft.ron"));
        Ok(Source::new(path, CARAVAN))
    };
    let rules = Ruleset::load(
        Source::new("soft.ron", house),
        &LoadOptions::new().loader(&loader),
    )
    .unwrap();
    let mut game = Game::new(&rules, 0);
    assert_eq!(done(game.play("toil 5")).result("now"), Some(2.into()));
    says(
        Ruleset::load(Source::new("soft.ron", house), &LoadOptions::new()),
        "cannot be opened here",
    );
}

#[test]
fn an_event_is_done_with_its_results_and_a_trace_if_wanted() {
    let mut game = after("character Ada load=heavy");
    let ada = game.character("ada").unwrap();
    let toil = Call::new(game.ruleset(), "toil").unwrap();
    let report = done(game.apply(ada, &toil));
    assert_eq!(
        (
            report.result("now"),
            report.result("luck"),
            report.trace().len()
        ),
        (Some(2.into()), None, 0)
    );
    game.set_tracing(true);
    assert!(
        done(game.apply(ada, &toil))
            .trace()
            .iter()
            .any(|step| step.text.contains("2 → 4"))
    );
}

#[test]
fn a_refusal_gives_the_rules_reason_and_can_be_foreseen() {
    let mut game = after("character Ada");
    let ada = game.character("Ada").unwrap();
    let bind = Call::new(game.ruleset(), "bind")
        .unwrap()
        .with("name", "Bite")
        .unwrap();
    assert_eq!(game.legal_events(ada).unwrap(), ["toil", "fall"]);
    done(game.play("fall arm \"Gash\" price=tire"));
    assert_eq!(game.legal_events(ada).unwrap(), ["toil", "fall", "bind"]);
    let before = game.save();
    assert_eq!(
        game.refusal(ada, &bind).unwrap().as_deref(),
        Some("No wound is called Bite.")
    );
    assert!(
        matches!(game.apply(ada, &bind), Ok(Outcome::Refused(why)) if why == "No wound is called Bite.")
    );
    assert_eq!(game.save(), before);
}

#[test]
fn a_question_shows_the_sheet_to_come_and_outlasts_a_wrong_answer() {
    let mut game = after("character Ada");
    let ada = game.character("Ada").unwrap();
    let fall = fall(&game);
    let question = asked(game.apply(ada, &fall));
    let Asking::Choice { options, .. } = &question.asking else {
        panic!("{question:?}")
    };
    assert_eq!(
        (&options[0].value, options[0].about.as_deref()),
        (&"tire".into(), Some("One more strain."))
    );
    assert_eq!(
        (
            question.sheet.lists[0].entries.len(),
            value(&game, "Ada", "count(wounds)")
        ),
        (1, 0.into())
    );
    says(game.answer("flee"), "answer `tire` or `scar`");
    says(game.choose(2), "there is no option 2");
    says(game.roll(), "no roll is waiting");
    says(game.wait("1h"), "the game is waiting on `price`");
    assert_eq!(done(game.answer("Scar")).result("luck"), Some(7.into()));
    assert_eq!(
        value(&game, "Ada", "arm == 1 and 'Limp' in scars"),
        true.into()
    );
}

#[test]
fn a_host_can_supply_the_dice() {
    let mut game = after("character Ada");
    let ada = game.character("Ada").unwrap();
    let fall = fall(&game);
    game.set_asking_rolls(true);
    game.set_asking_choices(false);
    assert!(
        matches!(asked(game.apply(ada, &fall)).asking, Asking::Roll { dice, .. } if dice == "1d6")
    );
    says(game.answer(7), "1d6 gives 1 to 6");
    assert_eq!(asked(game.answer(3)).name, "luck_roll");
    says(game.answer([6]), "2d6 shows 2 faces");
    assert_eq!(done(game.answer([6, 5])).result("luck"), Some(11.into()));
    assert_eq!(value(&game, "Ada", "arm"), 3.into());
    // The game's own dice have not moved.
    asked(game.apply(ada, &fall));
    asked(game.roll());
    assert_eq!(done(game.roll()).result("luck"), Some(7.into()));
}

#[test]
fn a_cancelled_event_never_happened() {
    let mut game = after("character Ada");
    let before = game.save();
    asked(game.apply(game.character("Ada").unwrap(), &fall(&game)));
    game.cancel();
    assert_eq!(game.save(), before);
}

#[test]
fn time_passes_for_everyone_or_for_nobody() {
    let mut game = after("character Ada strain=3 arm=1 \n character Bo leg=4");
    assert_eq!(
        asked(game.wait(Duration::from_secs(3 * 3600))).sheet.name,
        "Bo"
    );
    assert_eq!(value(&game, "Ada", "warned"), 0.into());
    done(game.choose(0));
    assert_eq!(
        (value(&game, "Ada", "warned"), value(&game, "Bo", "strain")),
        (1.into(), 1.into())
    );
    done(game.pass(2, "scenes"));
    assert_eq!(
        (value(&game, "Ada", "arm"), value(&game, "Bo", "leg")),
        (0.into(), 3.into())
    );
    says(game.pass(1, "seen"), "did you mean `scene`?");
    says(game.wait("-1h"), "cannot wait");
}

#[test]
fn handles_change_a_call_in_place() {
    let mut game = after("character Ada grit=9");
    let ada = game.character("Ada").unwrap();
    let mut toil = Call::new(game.ruleset(), "toil").unwrap();
    let amount = toil.parameter("amount").unwrap();
    let mut strain = Reading::new(game.ruleset(), "strain").unwrap();
    let heavy = toil
        .argument(toil.parameter("carrying").unwrap(), "heavy")
        .unwrap();
    toil.set(amount, 4).unwrap();
    done(game.apply(ada, &toil));
    toil.put(&heavy).unwrap();
    done(game.apply(ada, &toil));
    assert_eq!(strain.get(&game, ada).unwrap(), 9.into());
    says(fall(&game).set(amount, 1), "made for another");
    says(fall(&game).put(&heavy), "made for another");
    says(
        game.apply(ada, &Call::new(&caravan(&[]), "toil").unwrap()),
        "made for another",
    );
    says(strain.get(&after("character Ada"), ada), "made for another");
    says(
        Game::new(game.ruleset(), 0).apply(ada, &toil),
        "made for another",
    );
}

#[test]
fn a_wrong_name_or_value_is_an_error_that_changes_nothing() {
    let mut game = after("character Ada");
    let ada = game.character("Ada").unwrap();
    let rules = game.ruleset().clone();
    let before = game.save();
    let toil = || Call::new(&rules, "toil").unwrap();
    says(Call::new(&rules, "tol"), "did you mean `toil`?");
    says(toil().with("amont", 1), "did you mean `amount`?");
    says(toil().with("amount", "lots"), "give a number");
    says(toil().with("carrying", "heavvy"), "did you mean `heavy`?");
    says(
        game.apply(ada, &toil().with("amount", -1).unwrap()),
        "`amount`",
    );
    says(
        game.apply(ada, &Call::new(&rules, "bind").unwrap()),
        "needs a value for `name`",
    );
    says(game.add_character(" ADA", &[]), "already");
    says(game.add_character("Bo", &[("grit", 10.into())]), "`grit`");
    says(
        game.add_character("Bo", &[("girt", 1.into())]),
        "did you mean `grit`?",
    );
    says(game.value(ada, "1d6"), "expression:1:1");
    assert_eq!(game.save(), before);
}

#[test]
fn the_outline_is_enough_to_build_a_form() {
    let outline = caravan(&[]).outline();
    let toil = &outline.events[0];
    assert_eq!(
        (toil.name.as_str(), toil.about.as_deref()),
        ("toil", Some("A hard day."))
    );
    assert!(matches!(
        toil.parameters[0].kind,
        Kind::Number {
            min: Some(0),
            max: None,
            ..
        }
    ));
    assert!(
        matches!(&toil.parameters[1].kind, Kind::OneOf { options, .. } if *options == ["light", "heavy"])
    );
    assert_eq!(toil.parameters[1].about_options["heavy"], "A full pack.");
    assert!(!toil.parameters[1].required && outline.events[1].parameters[0].required);
}

#[test]
fn a_line_with_no_event_reports_no_results() {
    let mut game = Game::new(&Ruleset::bundled("kodranni").unwrap(), 1);
    assert_eq!(
        done(game.play("opposed fog 1")).result("points"),
        Some(1.into())
    );
    for line in ["wait 1h", "let left = last.points"] {
        assert_eq!(done(game.play(line)).results().iter().len(), 0, "{line}");
    }
}
