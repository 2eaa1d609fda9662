//! A ruleset's code, compiled on first use and shared by all its games, on any thread.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use harm_dsl::ir::{EventId, Program, TiVec};

use super::task::Task;
use crate::{call::Omitted, machine::Code, options::Tracing};

/// Past this many ways of leaving out an event's arguments, the rest share its general code.
pub(crate) const MOST_VARIANTS: usize = 16;

pub(super) fn task_code(program: &Program, task: Task, tracing: Tracing) -> Arc<Code> {
    let compile = || Arc::new(task.compile(program, tracing, Omitted::NONE));
    let Some(cache) = CodeCache::of(program) else {
        return compile();
    };
    let kept = &cache.tasks[task.table_index(program, tracing)];
    kept.get_or_init(compile).clone()
}

/// An event's untraced code, for calls that leave out these arguments. Their defaults are then
/// known when it is compiled, and so is whatever rests on them.
pub(super) fn event_variant(program: &Program, event: EventId, omitted: Omitted) -> Arc<Code> {
    let task = Task::Event(event);
    let compile = || Arc::new(task.compile(program, Tracing::Off, omitted));
    let Some(mut variants) = CodeCache::lock_variants(program, event) else {
        return compile();
    };

    if let Some(variant) = variants.iter().find(|variant| variant.omitted == omitted) {
        return variant.code.clone();
    }
    if variants.len() == MOST_VARIANTS {
        return task_code(program, task, Tracing::Off);
    }
    let code = compile();
    variants.push(Variant {
        omitted,
        code: code.clone(),
    });
    code
}

/// Compiled code. The cache is kept inside the program, and so lives as long as the ruleset does.
struct CodeCache {
    /// By [`Task::table_index`].
    tasks: Vec<OnceLock<Arc<Code>>>,
    /// By event.
    variants: TiVec<EventId, Mutex<Vec<Variant>>>,
}

struct Variant {
    omitted: Omitted,
    code: Arc<Code>,
}

impl CodeCache {
    fn of(program: &Program) -> Option<&Self> {
        program.compiled.get_or_init(|| Self {
            tasks: vec![OnceLock::new(); Task::table_size(program)],
            variants: program.events.iter().map(|_| Mutex::default()).collect(),
        })
    }

    /// `None` after a panic while they were locked.
    fn lock_variants(program: &Program, event: EventId) -> Option<MutexGuard<'_, Vec<Variant>>> {
        Self::of(program)?.variants[event].lock().ok()
    }
}
