//! Every command that reads a scenario shows its warnings, once, and still succeeds.

use crate::harness::harm_on;

const TOO_SOON: &str = "use fortuna\nharm 1\nmeasure first_blow = clock\nharm 3\n";

#[test]
fn a_measure_that_comes_too_soon_is_warned_of() {
    for line in [
        "check s.harm",
        "run s.harm --json",
        "test s.harm",
        "odds s.harm",
        "sim s.harm --trials 10",
        "diff s.harm fortuna fortuna",
        "sweep s.harm armor=0,1,2",
    ] {
        let ran = harm_on(&[("s.harm", TOO_SOON)], line);
        assert_eq!(
            ran.errors
                .matches("`first_blow` is measured at the end")
                .count(),
            1,
            "{line}: {}",
            ran.errors
        );
        assert!(ran.errors.contains("s.harm:3:22"), "{}", ran.errors);
        assert!(!ran.ok().contains("is measured"), "{line}");
    }
    assert_eq!(
        harm_on(&[("s.harm", TOO_SOON)], "check s.harm").ok(),
        "s.harm: ok, with 1 warning\n"
    );
}
