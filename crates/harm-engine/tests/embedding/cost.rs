//! The costs that can be counted. The benchmark has those that must be timed.

#[path = "../../benches/embedding/fight.rs"]
mod fight;
#[path = "../../benches/embedding/workload.rs"]
mod workload;

use allocation_counter::measure;
use fight::{Fight, Pairs, Targeting};
use harm_engine::{Call, Reading};
use workload::{apply, everyone};

use crate::{after, done};

#[test]
fn an_ordinary_event_allocates_nothing() {
    for workload in workload::all().unwrap() {
        let mut game = workload.crowd(50).unwrap();
        let everyone = everyone(&game);
        apply(&mut game, &everyone, &workload.blow);
        workload.recover(&mut game, &everyone);
        assert_eq!(
            measure(|| apply(&mut game, &everyone, &workload.blow)).count_total,
            0,
            "{}",
            workload.system
        );
    }
}

#[test]
fn an_attack_allocates_nothing_in_a_game_of_any_size() {
    for size in [2, 100_000] {
        let mut fight = Fight::new(size).unwrap();
        // The first compiles the event.
        fight.play(&fight.bouts(Pairs::Same, 1).unwrap(), Targeting::ById);
        let bouts = fight.bouts(Pairs::Spread, 500).unwrap();
        for targeting in [Targeting::ById, Targeting::ByName] {
            let counted = measure(|| fight.play(&bouts, targeting));
            assert_eq!(counted.count_total, 0, "{size}, {targeting:?}");
        }
    }
}

#[test]
fn handles_allocate_nothing() {
    let mut game = after("character Ada");
    let ada = game.character("Ada").unwrap();
    let mut toil = Call::new(game.ruleset(), "toil").unwrap();
    let amount = toil.parameter("amount").unwrap();
    let mut strain = Reading::new(game.ruleset(), "strain").unwrap();
    let heavy = toil
        .argument(toil.parameter("carrying").unwrap(), "heavy")
        .unwrap();
    toil.set(amount, 0).and_then(|()| toil.put(&heavy)).unwrap();
    done(game.apply(ada, &toil));
    let counted = measure(|| {
        toil.set(amount, 2).and_then(|()| toil.put(&heavy)).unwrap();
        assert_eq!(done(game.apply(ada, &toil)).result("now"), Some(4.into()));
        assert_eq!(strain.get(&game, ada).unwrap(), 4.into());
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_wounded_character_takes_under_512_bytes() {
    for workload in workload::all().unwrap() {
        let mut kept = None;
        let bytes =
            measure(|| kept = Some(workload.wounded_crowd(3_000).unwrap())).bytes_current / 3_000;
        assert!(bytes < 512, "{}: {bytes}", workload.system);
    }
}
