//! `harm dice`. The odds of each piece of notation are in `tests/cases/dice`.

use serde_json::Value;

use crate::harness::harm;

fn mean(expression: &str) -> f64 {
    let report: Value = serde_json::from_str(&harm(&["dice", expression, "--json"]).ok()).unwrap();
    report["measures"][expression]["mean"].as_f64().unwrap()
}

#[test]
fn each_measure_is_named_by_its_expression() {
    // The chance that the higher of two d20 is n is (2n - 1) / 400.
    assert!((mean("2d20kh1") - 13.825).abs() < 1e-9);
    assert!((mean("100d6") - 350.0).abs() < 1e-9);
    assert!((mean("5d10cs>=8") - 1.5).abs() < 1e-9);
    // A one or a two is replaced by 3.5 on average.
    assert!((mean("1d6ro<=2") - 25.0 / 6.0).abs() < 1e-9);
}

#[test]
fn the_highest_and_the_lowest_half_of_a_large_pool_make_the_whole() {
    assert!((mean("20d10kh10") + mean("20d10kl10") - 110.0).abs() < 1e-9);
    assert!((mean("10d10!kh5") + mean("10d10!kl5") - 10.0 * 55.0 / 9.0).abs() < 1e-6);
}

#[test]
fn dice_that_explosions_add_are_counted_too() {
    // A d2 that explodes is some twos and then a one. Its best two are 1, 2 + 1 or 2 + 2.
    assert!((mean("highest(exploding(1d2), 2)") - (0.5 + 3.0 / 4.0 + 4.0 / 4.0)).abs() < 1e-9);
    assert!((mean("lowest(exploding(1d2), 2)") - (0.5 + 3.0 / 2.0)).abs() < 1e-9);
    // The lowest five of these are five ordinary d9.
    assert!((mean("lowest(exploding(5d10), 5)") - 25.0).abs() < 1e-9);
}

#[test]
fn a_roll_shows_the_dice_that_do_not_count() {
    let rolled = harm(&["dice", "4d6rr1kh3", "--roll", "--seed", "3"]).ok();
    assert!(rolled.contains("(rolled again: 1; dropped: "), "{rolled}");
}

#[test]
fn spellings_that_rollers_disagree_on_offer_both_readings() {
    for (written, readings) in [
        ("2d6r1", ["2d6ro1", "2d6rr1"]),
        ("2d6ro<2", ["2d6ro<=2", "2d6ro<=1"]),
    ] {
        let ran = harm(&["dice", written]);
        assert_eq!(ran.status, 2);
        for reading in readings {
            assert!(ran.errors.contains(reading), "{}", ran.errors);
        }
    }
    for (written, other) in [
        ("5d10>=8", "5d10cs>=8"),
        ("d66", "tens_and_units"),
        ("1d6h", "1d6 h"),
    ] {
        let ran = harm(&["dice", written]);
        assert_eq!(ran.status, 0);
        assert!(ran.errors.contains(other), "{}", ran.errors);
    }
}
