//! The `.snapshot` file beside a scenario. Its form is kept for good: stored ones must go on passing.

use std::path::Path;

use harm_engine::{Fact, Named, Scenario, Step, Value, printable};
use similar::TextDiff;

use crate::{
    balance::compare::Comparison,
    failure::Failure,
    files::{self, Existing},
};

const HEADING: &str = "harm snapshot, format ";
const FORMAT: u32 = 1;

/// The dice, answers and changes, with none of the wording that a ruleset or a release may change.
pub fn of_play(steps: &[Step]) -> String {
    let listed = |values: &Named| {
        values
            .iter()
            .map(|(name, value)| format!(" {name}={}", value.literal()))
            .collect::<String>()
    };
    let time = |length: &Value, unit: &Option<String>| {
        unit.iter()
            .fold(length.to_string(), |text, unit| format!("{text} {unit}"))
    };
    let (mut text, mut moment) = (String::new(), None);
    for step in steps {
        let line = match &step.fact {
            Fact::Character { values, .. } => format!("character{}", listed(values)),
            Fact::Event {
                name, arguments, ..
            } => format!("{name}{}", listed(arguments)),
            Fact::Wait { length, unit, .. } => format!("wait {}", time(length, unit)),
            Fact::Let { name, value, .. } => format!("let {name} = {}", value.literal()),
            Fact::Roll {
                name, faces, total, ..
            } => {
                let faces = if faces.len() > 1 {
                    format!(" {faces:?}")
                } else {
                    String::new()
                };
                format!(
                    "roll{}: {total}{faces}",
                    name.as_ref()
                        .map_or(String::new(), |name| format!(" {name}"))
                )
            }
            Fact::Choice { name, taken, .. } => format!("choice {name}: {}", taken.literal()),
            Fact::Change {
                name,
                before,
                after,
                ..
            } => format!("{name}: {} -> {}", before.literal(), after.literal()),
            Fact::Added { list, entry, .. } => format!("add {list}{}", listed(entry)),
            Fact::Removed { list, name, .. } => format!("remove {list} {}", name.literal()),
            Fact::Result { name, value, .. } => format!("result {name}: {}", value.literal()),
            Fact::Refused { .. } => "refused".into(),
            Fact::Time { elapsed, unit, .. } => {
                moment = Some(format!("  after {}\n", printable(&time(elapsed, unit))));
                continue;
            }
            _ => continue,
        };
        let is_flush = step.starts_line() || matches!(step.fact, Fact::Roll { name: None, .. });
        let who = step
            .who
            .as_ref()
            .map_or(String::new(), |who| format!("{who}: "));
        text.extend(moment.take().filter(|_| !step.starts_line()));
        text.extend([
            if is_flush { "" } else { "  " },
            &printable(&(who + &line)),
            "\n",
        ]);
    }
    text
}

/// Compares `now` with the snapshot stored for the scenario at `path`. True if `accept` stored a new one.
pub fn check(path: &Path, scenario: &Scenario, now: &str, accept: bool) -> Result<bool, Failure> {
    let file = path.with_extension("snapshot");
    let (name, stored) = (
        file.display(),
        file.exists().then(|| read(&file)).transpose()?,
    );
    let odds = stored
        .as_ref()
        .filter(|_| scenario.measures().next().is_some())
        .and_then(|stored| Comparison::of(stored, now));
    let (message, details) = match (&stored, odds) {
        (None, _) => (
            format!("there is no snapshot `{name}` yet"),
            now.lines()
                .take(20)
                .map(|line| format!("  {line}\n"))
                .collect(),
        ),
        (_, Some(odds)) if odds.differs() => (
            format!("the odds differ from those in `{name}`"),
            odds.table(["stored", "now"]),
        ),
        (Some(stored), None) if stored != now => {
            let diff = TextDiff::configure()
                .timeout(std::time::Duration::from_secs(2))
                .diff_lines(stored.as_str(), now);
            let diff = diff.unified_diff().header("stored", "now").to_string();
            (
                format!("the play differs from that in `{name}`"),
                diff.lines()
                    .map(|line| format!("  {}\n", printable(line)))
                    .collect(),
            )
        }
        _ => return Ok(false),
    };
    if accept {
        return files::write(
            &file,
            &format!("{HEADING}{FORMAT}\n{now}"),
            Existing::Replace,
        )
        .map(|()| true);
    }
    Err(Failure::Detailed(
        scenario.failed_snapshot(
            &message,
            "if what follows is right, store it with `--accept`",
        ),
        details,
    ))
}

/// Its lines after the heading, however an editor or git has ended them.
fn read(file: &Path) -> Result<String, Failure> {
    let source = files::source(file)?;
    let mut lines = source
        .text()
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty());
    let why = match lines
        .next()
        .and_then(|heading| heading.strip_prefix(HEADING)?.parse().ok())
    {
        Some(FORMAT) => return Ok(lines.flat_map(|line| [line, "\n"]).collect()),
        Some(newer @ 2..) => {
            format!(
                "it is in format {newer}, and this harm reads format {FORMAT}. Use a newer release"
            )
        }
        _ => format!(
            "it does not start `{HEADING}{FORMAT}`. Delete it, and store a new one with `--accept`"
        ),
    };
    Err(Failure::Plain(format!(
        "cannot use the snapshot `{}:1:1`: {why}",
        file.display()
    )))
}
