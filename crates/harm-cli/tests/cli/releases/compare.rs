//! Whether today's answer keeps a frozen one: all that was frozen is still there, and equal.

use std::fmt;

use serde_json::Value;

/// These stand in a frozen answer where a release promised a key, and not its value.
pub const ANY_TEXT: &str = "<text>";
pub const ANY_NUMBER: &str = "<number>";
pub const ANYTHING: &str = "<anything>";

/// The kinds of step that are the play itself. One more of these is a different play, where one more of any other
/// kind only explains it better.
const PLAY: [&str; 10] = [
    "character",
    "event",
    "wait",
    "let",
    "roll",
    "choice",
    "change",
    "added",
    "removed",
    "refused",
];

/// Odds are promised to 12 digits, and the last may round either way.
const RELATIVE_ERROR: f64 = 1e-11;
const ABSOLUTE_ERROR: f64 = 1e-12;

#[derive(Debug)]
pub struct Difference {
    /// A JSON pointer into the frozen answer.
    at: String,
    frozen: String,
    today: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}` was {:.300}, and is now {:.300}",
            self.at, self.frozen, self.today
        )
    }
}

fn differ(at: &str, frozen: Option<&Value>, today: Option<&Value>) -> Result<(), Difference> {
    let show = |value: Option<&Value>| value.map_or("nothing".into(), Value::to_string);
    Err(Difference {
        at: at.into(),
        frozen: show(frozen),
        today: show(today),
    })
}

/// What a later release may add to a list.
#[derive(Clone, Copy)]
enum Growth {
    None,
    /// Programs find its items by position.
    AtTheEnd,
    /// Programs find its items by name.
    Anywhere,
    /// Steps that are not of a kind in [`PLAY`].
    Explanation,
}

impl Growth {
    fn of_list_at(at: &str) -> Self {
        match at.rsplit('/').next().unwrap_or_default() {
            "steps" | "trace" => Self::Explanation,
            "parameters" | "columns" => Self::AtTheEnd,
            "bundled" | "settings" | "fields" | "lists" | "values" | "events" | "legal_events"
            | "questions" | "results" | "story_time" | "problems" | "related" | "rows" => {
                Self::Anywhere
            }
            // Not a waiting question's, which are what the rules offered.
            "options" if at.starts_with("/outline/") => Self::Anywhere,
            _ => Self::None,
        }
    }

    fn allows_before_a_frozen_item(self, item: &Value) -> bool {
        match self {
            Self::None | Self::AtTheEnd => false,
            Self::Anywhere => true,
            Self::Explanation => !PLAY.iter().any(|kind| item["kind"] == *kind),
        }
    }

    fn allows_at_the_end(self, item: &Value) -> bool {
        matches!(self, Self::AtTheEnd) || self.allows_before_a_frozen_item(item)
    }
}

pub fn keeps(frozen: &Value, today: &Value) -> Result<(), Difference> {
    keeps_at("", frozen, today)
}

fn keeps_at(at: &str, frozen: &Value, today: &Value) -> Result<(), Difference> {
    let is_kept = match (frozen, today) {
        (Value::Object(frozen), Value::Object(today)) => {
            for (key, value) in frozen {
                let at = format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
                match today.get(key) {
                    Some(counterpart) => keeps_at(&at, value, counterpart)?,
                    None => return differ(&at, Some(value), None),
                }
            }
            true
        }
        (Value::Array(frozen), Value::Array(today)) => return keeps_list(at, frozen, today),
        (Value::Number(number), _) if number.is_f64() => match (number.as_f64(), today.as_f64()) {
            (Some(frozen), Some(today)) => {
                (frozen - today).abs() <= ABSOLUTE_ERROR + RELATIVE_ERROR * frozen.abs()
            }
            _ => false,
        },
        _ if frozen == ANY_TEXT => today.is_string(),
        _ if frozen == ANY_NUMBER => today.is_number(),
        _ => frozen == ANYTHING || frozen == today,
    };
    if is_kept {
        Ok(())
    } else {
        differ(at, Some(frozen), Some(today))
    }
}

/// The frozen items must come in their order, with nothing between them but what the list may gain.
fn keeps_list(at: &str, frozen: &[Value], today: &[Value]) -> Result<(), Difference> {
    let growth = Growth::of_list_at(at);
    let mut rest = today.iter();
    for (index, item) in frozen.iter().enumerate() {
        let at = format!("{at}/{index}");
        // If it is never found, an item of the same name says best what became of it.
        let mut namesake = None;
        loop {
            let Some(candidate) = rest.next() else {
                return namesake.unwrap_or_else(|| differ(&at, Some(item), None));
            };
            match keeps_at(&at, item, candidate) {
                Ok(()) => break,
                differs if !growth.allows_before_a_frozen_item(candidate) => {
                    return namesake.unwrap_or(differs);
                }
                differs if namesake.is_none() && item["name"] == candidate["name"] => {
                    namesake = Some(differs)
                }
                Err(_) => {}
            }
        }
    }
    match rest.find(|extra| !growth.allows_at_the_end(extra)) {
        Some(extra) => differ(&format!("{at}/{}", frozen.len()), None, Some(extra)),
        None => Ok(()),
    }
}

mod tests {
    use serde_json::json;

    use super::keeps;

    #[test]
    fn a_later_release_may_add() {
        let roll = json!({ "kind": "roll" });
        for (frozen, today) in [
            (json!({ "a": 1 }), json!({ "b": 2, "a": 1 })),
            (
                json!({ "mean": 0.1 }),
                json!({ "mean": 0.100_000_000_000_1 }),
            ),
            (
                json!(["<text>", "<number>", "<anything>"]),
                json!(["words", 3, null]),
            ),
            (
                json!({ "fields": [{ "name": "b" }] }),
                json!({ "fields": [{ "name": "a" }, { "name": "b" }] }),
            ),
            (
                json!({ "parameters": ["a"] }),
                json!({ "parameters": ["a", "b"] }),
            ),
            (
                json!({ "steps": [roll] }),
                json!({ "steps": [{ "kind": "new" }, roll, { "kind": "note" }] }),
            ),
        ] {
            keeps(&frozen, &today).unwrap();
        }
    }

    #[test]
    fn a_later_release_may_not_change() {
        let roll = json!({ "kind": "roll" });
        for (frozen, today, at) in [
            (json!({ "a": null }), json!({}), "/a"),
            (json!({ "a": "<anything>" }), json!({}), "/a"),
            (json!({ "a": "<text>" }), json!({ "a": null }), "/a"),
            (
                json!({ "mean": 0.1 }),
                json!({ "mean": 0.100_000_001 }),
                "/mean",
            ),
            (json!({ "mean": 0.0 }), json!({ "mean": null }), "/mean"),
            (
                json!({ "seed": u64::MAX }),
                json!({ "seed": u64::MAX - 1 }),
                "/seed",
            ),
            (
                json!({ "faces": [1] }),
                json!({ "faces": [1, 2] }),
                "/faces/1",
            ),
            (
                json!({ "misfits": [] }),
                json!({ "misfits": [{}] }),
                "/misfits/0",
            ),
            (
                json!({ "events": ["a", "b"] }),
                json!({ "events": ["b", "a"] }),
                "/events/1",
            ),
            (
                json!({ "parameters": ["a"] }),
                json!({ "parameters": ["b", "a"] }),
                "/parameters/0",
            ),
            (
                json!({ "steps": [roll] }),
                json!({ "steps": [roll, roll] }),
                "/steps/1",
            ),
            (
                json!({ "steps": [{ "kind": "rule" }] }),
                json!({ "steps": [] }),
                "/steps/0",
            ),
        ] {
            assert_eq!(keeps(&frozen, &today).unwrap_err().at, at, "{frozen}");
        }
    }
}
