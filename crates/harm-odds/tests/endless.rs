//! Best play where choices can go round for ever, against a trial of every policy on small random mazes.

#![allow(clippy::unwrap_used)]

use std::ops::Range;

use harm_engine::{LoadOptions, Scenario, Source};
use harm_odds::{Gm, Report, Solving, solve};
use proptest::{prelude::*, test_runner::RngSeed};

/// Rooms 0 to 3 each have a choice of two doors. Room 4 has no way out, and 5, 6 and 7 end play with that score.
const ROOMS: usize = 4;
const TRAP: usize = 4;
const EXITS: Range<usize> = 5..8;

/// By room and then by door: where it leads, on each side of a coin.
type Doors = [[[usize; 2]; 2]; ROOMS];

/// Bit `n` is the door that is taken in room `n`.
type Policy = usize;

struct Outcome {
    ends: f64,
    /// Each of these counts 0 for play that never ends.
    score: f64,
    rounds: f64,
}

/// `rare_room` is one to which about one way in eight leads, besides any that lead there anyway.
fn doors(rare_room: usize) -> impl Strategy<Value = Doors> {
    let room = prop_oneof![5 => 0..ROOMS, 1 => Just(rare_room), 2 => EXITS];
    prop::array::uniform(prop::array::uniform(prop::array::uniform(room)))
}

/// The GM chooses in the rooms whose bits are set in `gm_rooms`.
fn scenario(doors: &Doors, gm_rooms: Policy) -> Scenario {
    let mut choices = String::new();
    let mut steps = String::new();
    for (room, [left, right]) in doors.iter().enumerate() {
        let by = if gm_rooms >> room & 1 == 1 {
            "Gm"
        } else {
            "Player"
        };
        let door = |[heads, tails]: &[usize; 2]| {
            format!("\"room = if roll coin 1d2 == 1 then {heads} else {tails}\"")
        };
        let options = format!("\"left\": {}, \"right\": {}", door(left), door(right));
        choices += &format!("\"door_{room}\": Choice(by: {by}, options: {{ {options} }}), ");
        steps += &format!("if room == {room} {{ ask door_{room} }} else ");
    }
    let rules = format!(
        r#"Ruleset(format: 1, name: "Maze", tracks: {{ "room": Number }}, choices: {{ {choices} }},
            events: {{ "walk": Event(then: "{steps}{{ room = {TRAP} }}") }})"#
    );
    let text = "repeat until room >= 5 { walk }\nmeasure room\nmeasure rounds";
    Scenario::load(
        Source::new("maze.harm", text),
        &LoadOptions::new().rules(Source::new("maze.ron", rules)),
    )
    .unwrap()
}

fn follow(doors: &Doors, policy: Policy) -> Outcome {
    let mut outcome = Outcome {
        ends: 0.0,
        score: 0.0,
        rounds: 0.0,
    };
    let mut chances = [1.0, 0.0, 0.0, 0.0];
    for round in 1..2_000 {
        let mut next = [0.0; EXITS.end];
        for (room, chance) in chances.iter().enumerate() {
            for to in doors[room][policy >> room & 1] {
                next[to] += chance / 2.0;
            }
        }
        for (room, chance) in next.iter().enumerate().skip(EXITS.start) {
            outcome.ends += chance;
            outcome.score += chance * room as f64;
            outcome.rounds += chance * f64::from(round);
        }
        chances.copy_from_slice(&next[..ROOMS]);
    }
    outcome
}

/// A measure's mean, with 0 for play that never ends.
fn total(report: &Report, name: &str) -> f64 {
    let measure = report.measure(name).unwrap();
    measure.mean.or(measure.mean_if_ends).unwrap_or(0.0) * (1.0 - report.never_ends.unwrap_or(0.0))
}

fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-9
}

fn policies() -> Range<Policy> {
    0..1 << ROOMS
}

fn best_chance_of_ending(doors: &Doors) -> f64 {
    let chances = policies().map(|policy| follow(doors, policy).ends);
    chances.fold(0.0, f64::max)
}

/// The worst that the GM can do to a player's policy, if play ends whatever the GM does.
fn sure_score(doors: &Doors, player: Policy, gm_rooms: Policy) -> Option<f64> {
    let mut worst = f64::MAX;
    for gm in policies().filter(|gm| gm & !gm_rooms == 0) {
        let reply = follow(doors, player | gm);
        if !is_near(reply.ends, 1.0) {
            return None;
        }
        worst = worst.min(reply.score);
    }
    Some(worst)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn best_play_is_the_best_of_the_policies_that_are_likeliest_to_end(doors in doors(TRAP)) {
        let ends = best_chance_of_ending(&doors);
        let mut outcomes: Vec<Outcome> = policies().map(|policy| follow(&doors, policy)).collect();
        outcomes.retain(|outcome| is_near(outcome.ends, ends));
        let scores = || outcomes.iter().map(|outcome| outcome.score);
        let fewest_rounds = outcomes.iter().map(|outcome| outcome.rounds).fold(f64::MAX, f64::min);
        for (options, measure, wanted) in [
            (Solving::new().minimize("room"), "room", scores().fold(f64::MAX, f64::min)),
            (Solving::new().maximize("room"), "room", scores().fold(0.0, f64::max)),
            (Solving::new().minimize("rounds"), "rounds", fewest_rounds),
        ] {
            let report = solve(&scenario(&doors, 0), &options).unwrap();
            let never_ends = report.never_ends.unwrap_or(0.0);
            prop_assert!(is_near(never_ends, 1.0 - ends), "{report} against {ends}");
            prop_assert!(is_near(total(&report, measure), wanted), "{report} against {wanted}");
        }
    }

    #[test]
    fn against_a_harsh_gm_it_is_the_best_that_the_player_can_be_sure_of(
        doors in doors(EXITS.start),
        gm_rooms in 1..15_usize,
    ) {
        let contest = Solving::new().maximize("room").gm(Gm::Harsh);
        let report = solve(&scenario(&doors, gm_rooms), &contest).unwrap();
        let ends = best_chance_of_ending(&doors);
        let never_ends = report.never_ends.unwrap_or(0.0);
        prop_assert!(is_near(never_ends, 1.0 - ends), "{report} against {ends}");

        let players = policies().filter(|player| player & gm_rooms == 0);
        let sure = players.filter_map(|player| sure_score(&doors, player, gm_rooms));
        if let Some(wanted) = sure.reduce(f64::max) {
            prop_assert!(is_near(total(&report, "room"), wanted), "{report} against {wanted}");
        }
    }
}
