//! A call that keeps nothing, and may take long.
//!
//! Python hears of Ctrl-C only on its main thread, and only when asked. So the work goes to other threads,
//! and the caller's waits without the GIL, waking to look for signals and to pass on progress.

use std::{
    ops::ControlFlow,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use harm_dsl::internals::with_typed_values;
use harm_host::{Failure, internals::Lent};
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::ThreadPoolBuilder;

use crate::{disk_if, failures};

const WAKE_EVERY: Duration = Duration::from_millis(50);
/// As much as the command has on Linux.
const STACK_BYTES: usize = 8 << 20;

enum News {
    Progress(String),
    Finished(Result<String, Failure>),
}

#[pyfunction]
#[pyo3(signature = (name, request, *, typed, reads_disk, watch))]
pub(crate) fn call(
    py: Python<'_>,
    name: String,
    request: String,
    typed: bool,
    reads_disk: bool,
    watch: Option<Py<PyAny>>,
) -> PyResult<(String, Vec<String>)> {
    let (warner, warnings) = mpsc::channel();
    let lent = Lent {
        disk: disk_if(reads_disk),
        warnings: Some(warner),
    };
    let news = start(move |teller| {
        // Once the caller has stopped waiting, nothing can be sent, and that cancels the work.
        let listen = move |progress: &str| match teller.send(News::Progress(progress.into())) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        let work = || harm_host::internals::call(&name, &request, lent, listen);
        if typed {
            with_typed_values(work)
        } else {
            work()
        }
    })?;

    let reply = py
        .detach(move || wait_for(&news, watch.as_ref()))?
        .map_err(|failure| failures::exception(py, &failure))?;
    let warnings = warnings
        .try_iter()
        .map(|warning| failures::drawn(&[warning]));
    Ok((reply, warnings.collect()))
}

/// Each call has a pool of threads to itself. A shared one would be left with no threads in a forked
/// process, such as `multiprocessing` makes, and work that was sent to it would wait for ever.
fn start(
    work: impl FnOnce(Sender<News>) -> Result<String, Failure> + Send + 'static,
) -> PyResult<Receiver<News>> {
    let pool = ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        // With no handler a panic would end the process. The caller learns of it when the news stops.
        .panic_handler(drop)
        .build()
        .map_err(|why| PyRuntimeError::new_err(format!("cannot start a thread: {why}")))?;
    let (teller, news) = mpsc::channel();
    pool.spawn(move || {
        let reply = work(teller.clone());
        _ = teller.send(News::Finished(reply));
    });
    Ok(news)
}

/// The outer error is Python's: an interrupt, or whatever `watch` raised.
fn wait_for(news: &Receiver<News>, watch: Option<&Py<PyAny>>) -> PyResult<Result<String, Failure>> {
    loop {
        let waking = Instant::now() + WAKE_EVERY;
        let mut latest = None;
        while let Some(left) = waking.checked_duration_since(Instant::now()) {
            match news.recv_timeout(left) {
                Ok(News::Finished(reply)) => return Ok(reply),
                Ok(News::Progress(progress)) => latest = Some(progress),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("a fault in harm stopped this call"));
                }
            }
        }
        Python::attach(|py| {
            py.check_signals()?;
            if let (Some(watch), Some(progress)) = (watch, latest) {
                watch.call1(py, (progress,))?;
            }
            PyResult::Ok(())
        })?;
    }
}
