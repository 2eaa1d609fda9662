//! A second way to serialize values, for a binding whose language has a type for lengths of time.
//!
//! Ordinary JSON cannot tell the duration `"2h"` from a wound called `"2h"`. Values lie deep inside
//! sheets, steps and reports, and serde passes no options down, so the switch belongs to the thread.

use std::cell::Cell;

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
}

/// The one key of the object that stands for a duration. No name in a ruleset can start so.
pub(crate) const SECONDS: &str = "$seconds";

/// During `work`, a duration is serialized as `{"$seconds": 90}`, and a map whose keys are values as
/// a list of pairs. Nothing that is to be stored, such as a save, may be serialized inside it.
pub fn with_typed_values<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_ON.set(self.0);
        }
    }

    let _restore = Restore(IS_ON.replace(true));
    work()
}

/// Whether this thread is inside [`with_typed_values`].
pub fn values_are_typed() -> bool {
    IS_ON.get()
}
