//! Sharing work out, with or without threads.

/// How many workers are worth having.
pub(crate) fn count() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Runs `work` on each worker, with its index among them. The first runs on this thread, which
/// would otherwise only wait.
pub(crate) fn each<T: Send>(workers: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    #[cfg(feature = "threads")]
    if let [first, others @ ..] = workers
        && !others.is_empty()
    {
        let work = &work;
        return rayon::in_place_scope(|scope| {
            for (index, worker) in (1..).zip(others) {
                scope.spawn(move |_| work(index, worker));
            }
            work(0, first);
        });
    }
    for (index, worker) in workers.iter_mut().enumerate() {
        work(index, worker);
    }
}

/// Does two things side by side.
pub(crate) fn both<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "threads")]
    return rayon::join(first, second);
    #[cfg(not(feature = "threads"))]
    (first(), second())
}
