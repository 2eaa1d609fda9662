//! `harm-crosscheck [CASES [FIRST_SEED]]` examines generated cases on every core.

use std::{
    ops::Range,
    process::ExitCode,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
};

use harm_crosscheck::{Case, Check, Disagreement, examine};

const DEFAULT_CASES: u64 = 100_000;
/// Progress is told each time that this many more cases are done.
const PROGRESS_STEP: u64 = 5_000;
/// Shrinking is slow, so only each check's first few disagreements are shrunk and shown whole.
const MOST_SHRUNK: usize = 3;
const BAD_USAGE: u8 = 2;

fn main() -> ExitCode {
    let Some(seeds) = seeds_asked_for() else {
        eprintln!("usage: harm-crosscheck [CASES [FIRST_SEED]]");
        return ExitCode::from(BAD_USAGE);
    };

    let run = Run {
        next_seed: AtomicU64::new(seeds.start),
        seeds,
        findings: Mutex::default(),
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| run.work());
        }
    });

    let findings = run.findings();
    findings.print();
    if findings.failed.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// `None` if the arguments are not up to two numbers.
fn seeds_asked_for() -> Option<Range<u64>> {
    let mut numbers: Vec<u64> = vec![];
    for argument in std::env::args().skip(1) {
        numbers.push(argument.parse().ok()?);
    }
    match numbers[..] {
        [] => Some(0..DEFAULT_CASES),
        [cases] => Some(0..cases),
        [cases, first] => Some(first..first.saturating_add(cases)),
        _ => None,
    }
}

/// What the threads share.
struct Run {
    seeds: Range<u64>,
    next_seed: AtomicU64,
    findings: Mutex<Findings>,
}

impl Run {
    /// Examines cases until no seeds are left.
    fn work(&self) {
        while let Some(seed) = self.take_seed() {
            let case = Case::generate(seed);
            let outcome = examine(&case);
            self.findings().count_case(&case);
            match outcome {
                Ok(too_large) => self.findings().too_large.extend(too_large),
                Err(disagreement) => self.tell(*disagreement),
            }
        }
    }

    fn take_seed(&self) -> Option<u64> {
        let seed = self.next_seed.fetch_add(1, Relaxed);
        self.seeds.contains(&seed).then_some(seed)
    }

    fn tell(&self, disagreement: Disagreement) {
        let check = disagreement.check;
        let failures_of_check = self.findings().count_failure(check);
        if failures_of_check <= MOST_SHRUNK {
            println!("{}\n", disagreement.shrunk());
        } else {
            let seed = disagreement.case.seed;
            println!("seed {seed} fails {check:?}: {}", disagreement.detail);
        }
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Findings {
    examined: u64,
    /// How many of those had rules between characters.
    encounters: u64,
    /// A check is here once for each case that was too large for it.
    too_large: Vec<Check>,
    /// And here once for each case that failed it.
    failed: Vec<Check>,
}

impl Findings {
    fn count_case(&mut self, case: &Case) {
        self.encounters += u64::from(case.is_an_encounter());
        self.examined += 1;
        if self.examined.is_multiple_of(PROGRESS_STEP) {
            eprintln!("{} cases so far", self.examined);
        }
    }

    /// Gives how many cases have now failed this check.
    fn count_failure(&mut self, check: Check) -> usize {
        self.failed.push(check);
        occurrences(&self.failed, check)
    }

    fn print(&self) {
        println!("{:<28}{:>10}{:>10}", "check", "differs", "too large");
        for check in Check::each() {
            let name = format!("{check:?}");
            let failed = occurrences(&self.failed, check);
            let too_large = occurrences(&self.too_large, check);
            println!("{name:<28}{failed:>10}{too_large:>10}");
        }
        println!("{} cases were encounters", self.encounters);
        println!("{} of {} cases disagree", self.failed.len(), self.examined);
    }
}

fn occurrences(checks: &[Check], wanted: Check) -> usize {
    checks.iter().filter(|check| **check == wanted).count()
}
