//! What a save holds of an encounter, and saves that are old, damaged or under changed rules.

use harm_engine::{Game, LoadOptions, Ruleset, Value};
use serde_json::{Value as Json, json};

use super::{WARBAND, after, call, id, load, message, names, shared, warband};
use crate::{asked, done, open, saves::reopened, value};

#[test]
fn sides_and_ids_last() {
    let mut game = after("character Cy");
    let [ana, bo, rat, cy] = ["Ana", "Bo", "rat2", "Cy"].map(|name| id(&game, name));
    done(game.play("leave Cy; leave party"));

    let mut resumed = reopened(&game);
    assert_eq!(resumed.sides(), game.sides());
    assert_eq!(resumed.sheet(rat).unwrap().name, "rat2");
    let newcomer = resumed.add_character_to("party", "Cy", &[]).unwrap();
    for gone in [ana, bo, cy] {
        assert_ne!(newcomer, gone);
        assert_eq!(
            message(resumed.sheet(gone)),
            "this character has left the game"
        );
    }
}

#[test]
fn shared_lists_and_timers_last() {
    let game = after("Ana: rally; Bo: foresee 'Red Moon'; wait 1 scene; wait 40min");
    let mut resumed = reopened(&game);
    assert_eq!(resumed.shared(), game.shared());
    assert_eq!(shared(&resumed, "leader"), "Ana".into());

    done(resumed.play("expect omens['Red Moon'].seer == Bo; wait 20min; wait 1 scene"));
    assert_eq!(shared(&resumed, "doom"), 2.into());
    assert_eq!(resumed.shared().unwrap().lists[0].entries.len(), 0);
}

#[test]
fn a_waiting_event_keeps_its_target() {
    for target_is_unnamed in [false, true] {
        let mut game = after("leave rat1");
        let name = if target_is_unnamed { "" } else { "rat1" };
        let target = game.add_character(name, &[("weapon", "1".into())]).unwrap();
        let attack = call(&game, "attack", &[])
            .with_character("target", target)
            .unwrap();
        game.set_asking_rolls(true);
        asked(game.apply(id(&game, "Bo"), &attack));

        let mut game = reopened(&game);
        asked(game.answer(3));
        let mut game = reopened(&game);
        done(game.answer("take_it"));
        assert_eq!(game.value(target, "hp").unwrap(), 5.into());
    }
}

#[test]
fn reset_after_a_resume_gives_the_sheet_as_it_was_made() {
    let mut game = after("character Cy vigour=1d1000 grief=1 motto='Onward' sworn=Bo");
    let cy = id(&game, "Cy");
    let made = game.sheet(cy).unwrap();
    done(game.play("Cy: set vigour=1 motto='Back' sworn=nobody; Ana: insult Cy 'Oaf'; wait 30min"));

    let mut resumed = reopened(&game);
    resumed.reset(cy).unwrap();
    assert_eq!(resumed.sheet(cy).unwrap(), made);

    done(game.play("leave Bo; character Bo"));
    let mut resumed = reopened(&game);
    resumed.reset(cy).unwrap();
    assert_eq!(value(&resumed, "Cy", "sworn"), Value::Nobody);
}

#[test]
fn a_save_holds_the_settings_that_were_changed() {
    let rules = load(WARBAND, &LoadOptions::new().set("toll", 3)).unwrap();
    let save = Game::new(&rules, 7).save();
    assert_eq!(
        Vec::from_iter(save.settings().iter()),
        [("toll", &3.into())]
    );

    assert_eq!(open(&rules, &save.to_string()).unwrap().1, [""; 0]);
    let (_, misfits) = open(&warband(), &save.to_string()).unwrap();
    assert_eq!(misfits, ["the setting `toll` was 3, and is now 1"]);
}

#[test]
fn a_save_of_the_first_release_can_be_edited() {
    let text = include_str!("../../../../../tests/saves/format-1/fortuna.json");
    let (mut game, misfits) = open(&Ruleset::bundled("fortuna").unwrap(), text).unwrap();
    assert_eq!(misfits, [""; 0]);
    assert_eq!(game.sides(), []);

    // It does not say how they were made, so they keep their stats and lose their harm.
    let (who, _) = game.characters().next().unwrap();
    let armor = game.value(who, "armor").unwrap();
    game.set(who, &[("clock", 4.into())]).unwrap();
    game.reset(who).unwrap();
    assert_eq!(game.value(who, "clock").unwrap(), 0.into());
    assert_eq!(game.value(who, "armor").unwrap(), armor);

    game.remove_character(who).unwrap();
    assert!(reopened(&game).sheet(who).is_err());
}

/// Opens a save in which rat1 has left, after this damage to it.
fn open_damaged(damage: impl FnOnce(&mut Json)) -> Result<(Game, Vec<String>), harm_engine::Error> {
    let mut json = serde_json::to_value(after("Ana: rally; leave rat1").save()).unwrap();
    damage(&mut json);
    open(&warband(), &json.to_string())
}

#[test]
fn a_damaged_cast_is_an_error() {
    let damages = [
        ("/left", json!([9]), "`left` has 9"),
        ("/left", json!([2, 2]), "`left` has 2"),
        ("/left", json!([2, 1]), "`left` has 1"),
        ("/left", json!([u64::MAX]), "`left` has"),
        (
            "/sides/1/name",
            json!("PARTY"),
            "two sides are called `PARTY`",
        ),
        ("/sides/1/name", json!("bats"), "no side called `rats`"),
        ("/sides/1/name", json!(" "), "a side has no name"),
        (
            "/characters/1/name",
            json!("ana"),
            "two characters are called `ana`",
        ),
        (
            "/characters/1/name",
            json!("rats"),
            "a side and a character are called `rats`",
        ),
    ];
    for (place, wrong, words) in damages {
        let error = open_damaged(|json| *json.pointer_mut(place).unwrap() = wrong).unwrap_err();
        assert!(error.to_string().contains(words), "{place}: {error}");
    }
}

#[test]
fn a_value_that_names_no_one_is_reported_and_is_nobody() {
    let (game, misfits) = open_damaged(|json| {
        json["characters"][1]["fields"]["sworn"] = json!("Zed");
        json["shared"]["fields"]["leader"] = json!(1);
    })
    .unwrap();
    assert_eq!(names(&game), ["Ana", "Bo", "rat2"]);
    assert_eq!(value(&game, "Bo", "sworn"), Value::Nobody);
    assert_eq!(shared(&game, "leader"), Value::Nobody);
    assert_eq!(misfits.len(), 2, "{misfits:?}");
    assert!(
        misfits.iter().any(|misfit| misfit.contains("Zed")),
        "{misfits:?}"
    );
}

#[test]
fn shared_things_are_fitted_to_changed_rules() {
    let text = after("set doom=3 nights=2").save().to_string();
    let changed = WARBAND
        .replace("nights", "days")
        .replace("Track(max: 4)", "Track(max: 2)");
    let (game, misfits) = open(&load(&changed, &LoadOptions::new()).unwrap(), &text).unwrap();
    assert_eq!(shared(&game, "doom"), 2.into());
    assert_eq!(shared(&game, "days"), 0.into());
    for name in ["`doom`", "`nights`"] {
        assert!(
            misfits.iter().any(|misfit| misfit.contains(name)),
            "{misfits:?}"
        );
    }
}
