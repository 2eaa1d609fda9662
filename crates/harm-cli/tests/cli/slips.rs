//! The rulesets in `tests/slips/`, each with a slip that a designer would make. A new test is a new file.
//! Those in `bases/` are sound, and are there to be extended.

use crate::harness::{assert_snapshot_beside, files, harm};

#[test]
fn each_slip_is_placed_and_comes_with_advice() {
    for path in files("tests/slips", "ron")
        .into_iter()
        .filter(|path| !path.contains("/bases/"))
    {
        let ran = harm(&["check", &path]);
        assert_eq!(ran.status, 2, "{path}");
        for problem in ran.errors.split("  × ").skip(1) {
            assert!(
                problem.contains(".ron") && problem.contains("\n  help: "),
                "{path}: {problem}"
            );
        }
        assert_snapshot_beside(&path, &ran.errors);
    }
}
