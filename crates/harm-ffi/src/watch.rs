//! A C function that hears how a long call is going.

use std::{
    ffi::{CString, c_char, c_int, c_void},
    ops::ControlFlow,
};

/// Is given `{"states", "trials", "spent"}`, which it must not keep or free, and the caller's own
/// `context`. It returns 0 to go on. Anything else makes the call fail, with the kind `cancelled`.
pub type HarmWatch =
    Option<unsafe extern "C" fn(progress: *const c_char, context: *mut c_void) -> c_int>;

pub(crate) struct Watcher {
    watch: HarmWatch,
    context: *mut c_void,
}

// SAFETY: whoever makes one vouches that it can be called from any thread.
unsafe impl Send for Watcher {}
// SAFETY: likewise, and the solver calls it from one thread at a time.
unsafe impl Sync for Watcher {}

impl Watcher {
    /// # Safety
    ///
    /// `watch` is null, or can be called with `context` from any thread for as long as this lives.
    pub unsafe fn new(watch: HarmWatch, context: *mut c_void) -> Self {
        Self { watch, context }
    }

    pub fn tell(&self, progress: &str) -> ControlFlow<()> {
        // JSON never holds a zero byte.
        if let (Some(watch), Ok(progress)) = (self.watch, CString::new(progress))
            // SAFETY: the caller of `new` vouched for it, and the string outlives the call.
            && unsafe { watch(progress.as_ptr(), self.context) } != 0
        {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}
