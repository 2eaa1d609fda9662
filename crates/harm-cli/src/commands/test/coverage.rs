//! What no scenario can reach.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
    path::{Path, PathBuf},
};

use harm_engine::{Part, Playthrough, Scenario, printable};
use harm_odds::{Method, Solving};

use crate::show::{BOLD, DIM};

/// Parts are known by where they are written, so a house rule's tests count for its base too.
#[derive(Default)]
pub struct Coverage {
    /// By file, and then by place: each part, and whether it was reached.
    files: BTreeMap<String, BTreeMap<Key, bool>>,
    /// The scenarios that were too large to follow in every way.
    sampled: Vec<PathBuf>,
}

type Key = (usize, usize, &'static str, String);

fn key(part: Part) -> (String, Key) {
    (
        part.at.file,
        (part.at.line, part.at.column, part.kind, part.name),
    )
}

impl Coverage {
    pub fn add(&mut self, path: &Path, scenario: &Scenario, options: &Solving) {
        let (reached, method) = match harm_odds::coverage(scenario, options) {
            Ok(coverage) => (coverage.reached, coverage.method),
            // A scenario that is too long to compile whole can still be played line by line.
            Err(_) => (
                Playthrough::new(scenario, super::SEED).reached(),
                Method::Sampled,
            ),
        };
        if method != Method::Exact {
            self.sampled.push(path.into());
        }
        let reached: BTreeSet<_> = reached.into_iter().map(key).collect();
        for part in scenario.ruleset().parts().into_iter().map(key) {
            let is_reached = reached.contains(&part);
            *self
                .files
                .entry(part.0)
                .or_default()
                .entry(part.1)
                .or_default() |= is_reached;
        }
    }

    pub fn show(&self, out: &mut impl Write) -> io::Result<()> {
        for (file, parts) in &self.files {
            let (file, missed) = (
                printable(file),
                parts.iter().filter(|(_, is_reached)| !**is_reached),
            );
            let reached = parts.len() - missed.clone().count();
            writeln!(
                out,
                "\n{BOLD}{file}: {reached} of {} parts reached{BOLD:#}",
                parts.len()
            )?;
            for ((line, column, kind, name), _) in missed {
                writeln!(
                    out,
                    "  not reached: {kind} `{}`  {DIM}{file}:{line}:{column}{DIM:#}",
                    printable(name)
                )?;
            }
        }
        for path in &self.sampled {
            let path = path.to_string_lossy();
            writeln!(
                out,
                "\n{} has too many ways to follow them all, so it may reach more.",
                printable(&path)
            )?;
        }
        Ok(())
    }
}
