//! A line on the terminal that shows how long work is going.

use std::{
    io::{IsTerminal, stderr},
    ops::ControlFlow,
    sync::{
        Arc, Mutex,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use harm_odds::{Progress, Solving};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::signals::{self, HeldInterrupt};

/// Work that ends sooner shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const REDRAWING: Duration = Duration::from_millis(100);

/// The latest that was heard of some work.
#[derive(Clone, Default)]
pub struct Meter(Arc<Mutex<Progress>>);

impl Meter {
    pub fn listener(&self) -> impl Fn(Progress) -> ControlFlow<()> + use<> {
        let Self(latest) = self.clone();
        move |progress| {
            if let Ok(mut latest) = latest.lock() {
                *latest = progress;
            }
            ControlFlow::Continue(())
        }
    }

    fn in_words(&self) -> String {
        let Progress {
            states,
            trials,
            spent,
            points,
            points_done,
            ..
        } = self.0.lock().map(|latest| *latest).unwrap_or_default();
        let percent = (100.0 * spent).floor();
        let one = match (states, trials) {
            (0, 0) => "Working".into(),
            (_, 0) => format!(
                "Solving: {} states so far, {percent}% of the work limit",
                HumanCount(states as u64)
            ),
            _ => format!(
                "Sampling: {} trials so far, {percent}% of them all",
                HumanCount(trials)
            ),
        };
        match points {
            0 => one,
            _ => format!("{points_done} of {points} done. {one}"),
        }
    }
}

/// Does some work with these options, under a line of progress.
pub fn solving<T>(options: Solving, work: impl FnOnce(&Solving) -> T) -> T {
    shown(|meter| work(&options.watch(meter.listener())))
}

/// Does some work that prints nothing and writes no file. On a terminal, a line shows the meter
/// once the work proves long, and is gone by the time that this returns.
pub fn shown<T>(work: impl FnOnce(&Meter) -> T) -> T {
    let meter = Meter::default();
    if !stderr().is_terminal() {
        return work(&meter);
    }
    let (working, ended) = mpsc::channel::<()>();
    let meter = &meter;
    thread::scope(move |scope| {
        let start = Instant::now();
        let goes_on = move |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        // With no thread to spare, the work goes unshown.
        _ = signals::deferred(|| {
            thread::Builder::new().spawn_scoped(scope, move || draw(meter, start, goes_on))
        });
        let done = work(meter);
        drop(working);
        done
    })
}

/// `goes_on` waits for so long, and tells whether the work has yet to end.
fn draw(meter: &Meter, start: Instant, goes_on: impl Fn(Duration) -> bool) {
    if !goes_on(DELAY) {
        return;
    }
    // It is dropped last, so Ctrl-C ends the program only once the line is gone.
    let interrupt = HeldInterrupt::new();
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let line = ProgressBar::new_spinner()
        .with_style(style.unwrap_or(ProgressStyle::default_spinner()))
        .with_elapsed(start.elapsed());
    loop {
        line.set_message(meter.in_words());
        line.tick();
        if !goes_on(REDRAWING) || interrupt.has_come() {
            break;
        }
    }
    line.finish_and_clear();
}
