//! `harm-crosscheck [CASES [FIRST_SEED]]` examines generated cases on every core.

use std::{
    process::ExitCode,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
};

use harm_crosscheck::{Case, Check, examine};

const CASES: u64 = 100_000;
/// Shrinking is slow, so for each check only the first few disagreements are shrunk and shown whole.
const MOST_SHOWN: usize = 3;

#[derive(Default)]
struct Findings {
    examined: u64,
    too_large: Vec<Check>,
    failed: Vec<Check>,
}

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args()
        .skip(1)
        .map(|argument| argument.parse())
        .collect();
    let seeds = match numbers.as_deref() {
        Ok([]) => 0..CASES,
        Ok([cases]) => 0..*cases,
        Ok([cases, first]) => *first..first.saturating_add(*cases),
        _ => {
            eprintln!("usage: harm-crosscheck [CASES [FIRST_SEED]]");
            return ExitCode::from(2);
        }
    };
    let next = AtomicU64::new(seeds.start);
    let findings = Mutex::new(Findings::default());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(seed) =
                    Some(next.fetch_add(1, Relaxed)).filter(|seed| seeds.contains(seed))
                {
                    try_seed(seed, &findings);
                }
            });
        }
    });
    let findings = findings
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    findings.print();
    if findings.failed.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn try_seed(seed: u64, findings: &Mutex<Findings>) {
    let outcome = examine(&Case::generate(seed));
    let mut findings = findings.lock().unwrap_or_else(PoisonError::into_inner);
    findings.examined += 1;
    if findings.examined.is_multiple_of(5_000) {
        eprintln!("{} cases so far", findings.examined);
    }
    match outcome {
        Ok(too_large) => findings.too_large.extend(too_large),
        Err(disagreement) => {
            findings.failed.push(disagreement.check);
            let is_shown = count(&findings.failed, disagreement.check) <= MOST_SHOWN;
            drop(findings);
            if is_shown {
                println!("{}\n", disagreement.shrunk());
            } else {
                println!(
                    "seed {seed} fails {:?}: {}",
                    disagreement.check, disagreement.detail
                );
            }
        }
    }
}

fn count(checks: &[Check], wanted: Check) -> usize {
    checks.iter().filter(|check| **check == wanted).count()
}

impl Findings {
    fn print(&self) {
        println!("{:<28}{:>10}{:>10}", "check", "differs", "too large");
        for check in Check::each() {
            let name = format!("{check:?}");
            println!(
                "{name:<28}{:>10}{:>10}",
                count(&self.failed, check),
                count(&self.too_large, check)
            );
        }
        println!("{} of {} cases disagree", self.failed.len(), self.examined);
    }
}
