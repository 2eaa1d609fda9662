//! Where two rulesets differ.
//!
//! The two are walked side by side, pairing their declarations by name. A difference is told at
//! the deepest place that both still share, so one changed number is one short entry.

use serde::Serialize;

use crate::{Ruleset, Written};

/// The fields of a ruleset itself that change nothing in play.
const RULESET_WORDING: [&str; 4] = ["name", "about", "credit", "extends"];
/// The fields of a declaration that change nothing in play.
const DECLARATION_WORDING: [&str; 2] = ["about", "ruling"];

/// One place where two rulesets differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The sections, names and fields that lead to it, such as `settings`, `size`, `default`.
    pub path: Vec<String>,
    /// What the first ruleset says there, on one line, if anything.
    pub before: Option<String>,
    /// What the second says there.
    pub after: Option<String>,
}

impl Ruleset {
    /// Where `after` differs from this ruleset, with any house rules laid over their bases.
    /// Layout, comments and descriptions are passed over, and so are settings changed in loading.
    pub fn differences(&self, after: &Ruleset) -> Vec<Difference> {
        let mut walk = Walk::default();
        walk.compare(Some(&self.written()), Some(&after.written()));
        walk.found
    }
}

#[derive(Default)]
struct Walk {
    /// The place that is being compared.
    path: Vec<String>,
    found: Vec<Difference>,
}

impl Walk {
    fn compare(&mut self, before: Option<&Written>, after: Option<&Written>) {
        use Written::{Names, Record};

        if before == after {
            return;
        }
        match (before, after) {
            (Some(Record(old_kind, _)), Some(Record(new_kind, _))) if old_kind == new_kind => {
                let wording = self.wording();
                self.compare_entries(before, after, wording);
            }
            // A section that only one side has is told name by name.
            (Some(Names(_)) | None, Some(Names(_)) | None) => {
                self.compare_order(before, after);
                self.compare_entries(before, after, &[]);
            }
            _ => self.note(
                before.map(Written::to_string),
                after.map(Written::to_string),
            ),
        }
    }

    /// Rules fire, armour acts and options are offered in the order written.
    fn compare_order(&mut self, before: Option<&Written>, after: Option<&Written>) {
        let old_order = shared_names(before, after);
        let new_order = shared_names(after, before);
        if old_order != new_order {
            self.note(
                Some(format!("in the order {}", old_order.join(", "))),
                Some(format!("in the order {}", new_order.join(", "))),
            );
        }
    }

    fn compare_entries(
        &mut self,
        before: Option<&Written>,
        after: Option<&Written>,
        passed_over: &[&str],
    ) {
        let removed = own_names(before, after);
        let kept = shared_names(before, after);
        let added = own_names(after, before);

        for name in [removed, kept, added].concat() {
            if passed_over.contains(&name) {
                continue;
            }
            self.path.push(name.into());
            self.compare(entry(before, name), entry(after, name));
            self.path.pop();
        }
    }

    fn wording(&self) -> &'static [&'static str] {
        if self.path.is_empty() {
            &RULESET_WORDING
        } else {
            &DECLARATION_WORDING
        }
    }

    fn note(&mut self, before: Option<String>, after: Option<String>) {
        self.found.push(Difference {
            path: self.path.clone(),
            before,
            after,
        });
    }
}

fn entry<'a>(side: Option<&'a Written>, name: &str) -> Option<&'a Written> {
    side?.get(name)
}

fn names(side: Option<&Written>) -> impl Iterator<Item = &str> {
    let entries = side.map(Written::entries).unwrap_or_default();
    entries.iter().map(|(name, _)| name.as_str())
}

/// The names in `side` that `other` has too, in `side`'s order.
fn shared_names<'a>(side: Option<&'a Written>, other: Option<&Written>) -> Vec<&'a str> {
    names(side)
        .filter(|name| entry(other, name).is_some())
        .collect()
}

/// The names in `side` that `other` lacks.
fn own_names<'a>(side: Option<&'a Written>, other: Option<&Written>) -> Vec<&'a str> {
    names(side)
        .filter(|name| entry(other, name).is_none())
        .collect()
}
