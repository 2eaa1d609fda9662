//! The limits on exact odds, and what is said when one is met. Work is counted, so no test here is timed.

use crate::harness::{Ran, harm, harm_on};

/// Its few states each take long to work out.
const LABORIOUS: &str = "use fortuna
let total = 0
repeat 40 { total = min(300, total + min(1d300, total + 1d40)) }
measure total";

/// It has very many states, and each is quick.
const SPRAWLING: &str = "use kodranni track_max=9
repeat until dying { worsen random }
measure bleeding + fog + shock + exposed";

/// The message, with its wrapped lines run together.
#[track_caller]
fn refusal(ran: Ran) -> String {
    assert_eq!((ran.status, &*ran.out), (2, ""), "{}", ran.errors);
    let words = ran.errors.split_whitespace().filter(|word| *word != "│");
    words.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(message: &str, wanted: &[&str], unwanted: &[&str]) {
    let has = |words: &&str| message.contains(*words);
    assert!(
        wanted.iter().all(has) && !unwanted.iter().any(has),
        "{message}"
    );
}

#[test]
fn large_problems_of_each_kind_take_little_work() {
    for (name, billions) in [
        ("six-blows", "3"),
        ("three-fights", "0.8"),
        ("strangers", "0.5"),
    ] {
        let path = format!("tests/odds/large/{name}.harm");
        harm(&["test", &path, "--work", billions, "--memory", "200"]).ok();
    }
}

#[test]
fn the_memory_limit_is_named_with_what_varies() {
    let message = refusal(harm_on(
        &[("big.harm", SPRAWLING)],
        "odds big.harm --memory 2",
    ));
    let wanted = [
        "memory limit of 2 MB",
        "bleeding (",
        "values)",
        "harm sim",
        "`--memory`",
        "big.harm:2:1",
    ];
    assert_says(&message, &wanted, &["work"]);
}

#[test]
fn the_work_limit_is_named_with_the_dice_on_a_line() {
    let message = refusal(harm_on(
        &[("slow.harm", LABORIOUS)],
        "odds slow.harm --work 0.01",
    ));
    let wanted = [
        "work limit of 0.01 billion steps",
        "total (",
        "`1d300`",
        "on line 3",
        "`--work`",
    ];
    assert_says(&message, &wanted, &["memory"]);
}

#[test]
fn less_memory_leaves_the_work_limit_as_it_was() {
    let files = [("slow.harm", LABORIOUS)];
    harm_on(&files, "odds slow.harm --memory 8").ok();
    // That is the work which would be in proportion to 8 MB.
    let message = refusal(harm_on(&files, "odds slow.harm --memory 8 --work 0.064"));
    assert_says(&message, &["work limit"], &["memory"]);
}

#[test]
fn more_memory_raises_the_work_limit_unless_that_is_given() {
    // Counting these dice is known to be too much before it is begun.
    let refused = |flags: &str| refusal(harm_on(&[], &format!("dice 1000d10000 {flags}")));
    assert_says(
        &refused("--memory 4000"),
        &[
            "work limit of 32 billion",
            "`1000d10000`",
            "too many results",
        ],
        &[],
    );
    assert_says(
        &refused("--memory 4000 --work 5"),
        &["work limit of 5 billion"],
        &[],
    );
}

#[test]
fn a_long_loop_is_named() {
    let text = "use fortuna\nlet side = 0\nrepeat 1000000000 { side = 1d2 }\nmeasure side";
    let message = refusal(harm_on(
        &[("long.harm", text)],
        "odds long.harm --work 0.01",
    ));
    assert_says(&message, &["1000000000 rounds"], &[]);

    let text = "use fortuna\nlet side = 0\nrepeat 2 {\nrepeat 1000000 { side = 1d2 - side / 9 } }\nmeasure side";
    let message = refusal(harm_on(
        &[("inner.harm", text)],
        "odds inner.harm --work 0.01",
    ));
    assert_says(&message, &["the passes of the `repeat` on line 4"], &[]);
}

#[test]
fn a_work_limit_must_be_above_zero() {
    for wrong in ["0", "lots", "inf", "NaN"] {
        let message = refusal(harm(&["dice", "1d6", "--work", wrong]));
        assert_says(&message, &["--work", "a number above 0"], &[]);
    }
}
