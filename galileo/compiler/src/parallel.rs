//! Shares jobs among all cores.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Runs `work` on every job, and gives each result to `finish` on this thread as it comes. The
/// first failure of either stops the jobs not yet started.
pub fn in_parallel<J: Sync, T: Send, E: Send>(
    jobs: &[J],
    most_threads: usize,
    work: impl Fn(&J) -> Result<T, E> + Sync,
    mut finish: impl FnMut(usize, T) -> Result<(), E>,
) -> Result<(), E> {
    let next = AtomicUsize::new(0);
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    // Without a buffer, no thread runs ahead of a `finish` that is about to fail.
    let (sender, results) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        for _ in 0..cores.min(most_threads).min(jobs.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if jobs.get(index).is_none_or(|job| sender.send((index, work(job))).is_err()) {
                        break;
                    }
                }
            });
        }
        drop(sender);
        results.into_iter().try_for_each(|(index, result)| finish(index, result?))
    })
}

/// The result of `work` for each job, in their order.
pub(crate) fn map_in_parallel<J: Sync, T: Send, E: Send>(
    jobs: &[J],
    work: impl Fn(&J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let mut results = Vec::new();
    in_parallel(jobs, usize::MAX, work, |index, result| {
        results.push((index, result));
        Ok(())
    })?;
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
