//! Sharing work out, with or without threads.

/// How many workers are worth having.
pub(crate) fn count() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Runs `work` on each worker, with its index among them.
pub(crate) fn each<T: Send>(workers: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    #[cfg(feature = "threads")]
    if workers.len() > 1 {
        use rayon::prelude::*;
        workers
            .par_iter_mut()
            .enumerate()
            .for_each(|(index, worker)| work(index, worker));
        return;
    }
    for (index, worker) in workers.iter_mut().enumerate() {
        work(index, worker);
    }
}
