//! Putting off Ctrl-C and its like until a file is whole.

/// Does `work`, and only then obeys any signal that has come to end the program.
///
/// A signal goes to any thread that does not put it off. So threads must be started inside this
/// too, which makes them put it off for good.
#[cfg(unix)]
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    use nix::sys::signal::{SigSet, SigmaskHow, Signal};

    let endings = SigSet::from_iter([
        Signal::SIGINT,
        Signal::SIGTERM,
        Signal::SIGHUP,
        Signal::SIGQUIT,
        Signal::SIGXFSZ,
    ]);
    let old_mask = endings.thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let done = work();
    if let Ok(old_mask) = old_mask {
        _ = old_mask.thread_set_mask();
    }
    done
}

#[cfg(not(unix))]
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    work()
}
