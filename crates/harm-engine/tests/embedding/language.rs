//! Whatever the language can say, a transcript replays and a save keeps.

use std::{fs, path::Path};

use harm_engine::{Call, Game, LoadOptions, Playthrough, Ruleset, Scenario, Source, transcript};

use crate::open;

const LANGUAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/language");

fn read_beside(path: &str, from: &str) -> Result<Source, String> {
    let path = Path::new(from).with_file_name(path);
    let text = fs::read_to_string(&path).map_err(|why| why.to_string())?;
    Ok(Source::new(path.to_string_lossy(), text))
}

fn source(path: &str) -> Source {
    read_beside(path, &format!("{LANGUAGE}/here")).unwrap()
}

#[test]
fn each_case_is_replayed_and_saved() {
    let options = LoadOptions::new().loader(&read_beside);
    for path in [
        "choices/choose.harm",
        "events/several-values.harm",
        "state/own-members.harm",
        "state/shared-row.harm",
        "state/starting-entries.harm",
        "time/lengths.harm",
        "../cases/dice/dice-as-values.harm",
    ] {
        for case in Scenario::load_cases(source(path), &options) {
            let scenario = case.scenario.unwrap();
            let played = Playthrough::new(&scenario, 1);
            let mut game = Game::new(scenario.ruleset(), 2);
            for line in transcript(&played.steps) {
                game.play(&line)
                    .unwrap_or_else(|error| panic!("{line}: {error}"));
                let (resumed, misfits) =
                    open(scenario.ruleset(), &game.save().to_string()).unwrap();
                assert_eq!(misfits, [""; 0], "{line}");
                game = resumed;
            }
            let sheets = game.characters().map(|(who, _)| game.sheet(who).unwrap());
            assert_eq!(
                sheets.collect::<Vec<_>>(),
                played.characters,
                "{path}: {:?}",
                case.name
            );
        }
    }
}

#[test]
fn a_host_gives_several_values_by_their_names_or_as_a_list() {
    let rules = Ruleset::load(source("events/several-values.ron"), &LoadOptions::new()).unwrap();
    let mut game = Game::new(&rules, 1);
    let ada = game.add_character("Ada", &[]).unwrap();

    let blow = Call::new(&rules, "blow").unwrap().with("fire", 9).unwrap();
    game.apply(ada, &blow.with("amount[cold]", 1).unwrap())
        .unwrap();
    assert_eq!(game.value(ada, "hp").unwrap(), 20.into());

    let volley = Call::new(&rules, "volley").unwrap();
    game.apply(ada, &volley.clone().with("hits", [3, 5]).unwrap())
        .unwrap();
    assert_eq!(game.value(ada, "hp").unwrap(), 14.into());
    assert!(volley.with("hits", [1; 5]).is_err());
}

#[test]
fn a_sheet_shows_only_its_own_members() {
    let rules = Ruleset::load(source("state/own-members.ron"), &LoadOptions::new()).unwrap();
    let mut game = Game::new(&rules, 1);
    for (name, is_tailed) in [("Ada", false), ("Lizard", true)] {
        let who = game
            .add_character(name, &[("tailed", is_tailed.into())])
            .unwrap();
        let fields = game.sheet(who).unwrap().fields;
        assert_eq!(fields.iter().any(|field| field.name == "tail"), is_tailed);
        assert_eq!(
            fields.iter().any(|field| field.name == "plating[tail]"),
            is_tailed
        );
    }
}

#[test]
fn a_hosts_tied_unit_passes_on_the_clock() {
    let rules = Ruleset::load(source("time/lengths.ron"), &LoadOptions::new()).unwrap();
    let mut game = Game::new(&rules, 1);
    let ada = game
        .add_character("Ada", &[("bleeding", true.into())])
        .unwrap();
    game.pass(1, "round").unwrap();
    game.wait("6s").unwrap();
    let timer = &game.sheet(ada).unwrap().timers[0];
    assert_eq!(
        (&timer.left, timer.unit.as_deref()),
        (&2.into(), Some("round"))
    );
}
