//! Putting off Ctrl-C and its like until a file is whole, or the terminal is tidy.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use signal_hook::{consts::SIGINT, flag, low_level};

struct Flags {
    /// Whether Ctrl-C ends the program at once, as it would with no handler.
    is_obeyed: Arc<AtomicBool>,
    has_come: Arc<AtomicBool>,
}

/// A handler cannot be taken away again, so there is one for the rest of the run.
static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags {
        is_obeyed: Arc::new(AtomicBool::new(true)),
        has_come: Arc::default(),
    };
    if flag::register_conditional_default(SIGINT, flags.is_obeyed.clone()).is_ok() {
        _ = flag::register(SIGINT, flags.has_come.clone());
    }
    flags
});

/// While this lives, Ctrl-C is only noted. It is obeyed when this is dropped.
pub struct HeldInterrupt(&'static Flags);

impl HeldInterrupt {
    pub fn new() -> Self {
        FLAGS.is_obeyed.store(false, SeqCst);
        Self(&FLAGS)
    }

    pub fn has_come(&self) -> bool {
        self.0.has_come.load(SeqCst)
    }
}

impl Drop for HeldInterrupt {
    fn drop(&mut self) {
        self.0.is_obeyed.store(true, SeqCst);
        if self.has_come() {
            _ = low_level::emulate_default_handler(SIGINT);
        }
    }
}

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
