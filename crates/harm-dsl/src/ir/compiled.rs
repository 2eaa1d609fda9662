//! A place in a program for the engine's own form of it, whose type this crate does not know.

use std::{any::Any, fmt, panic::RefUnwindSafe, panic::UnwindSafe, sync::OnceLock};

#[derive(Default)]
pub struct Compiled(OnceLock<Box<dyn Any + Send + Sync + UnwindSafe + RefUnwindSafe>>);

impl Compiled {
    /// `None` if it already holds another type.
    pub fn get_or_init<T: Any + Send + Sync + UnwindSafe + RefUnwindSafe>(
        &self,
        make: impl FnOnce() -> T,
    ) -> Option<&T> {
        let held: &dyn Any = &**self.0.get_or_init(|| Box::new(make()));
        held.downcast_ref()
    }
}

/// A copy of a program may be changed, so it starts with nothing compiled.
impl Clone for Compiled {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Compiled")
    }
}
