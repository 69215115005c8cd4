//! Shares the functions of a module among threads.

use std::cmp::Reverse;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// A thread has its own tables and buffers to fill. With this much work, in IR values, that costs about a tenth more.
const VALUES_PER_THREAD: usize = 20_000;
/// The functions of a batch should fit in a core's own cache together.
const VALUES_PER_BATCH: usize = 2000;

/// How many threads to use for functions of so many values in all: `wanted`, or if that is 0, as many as are worth it.
pub fn thread_count(wanted: usize, functions: usize, values: usize) -> usize {
    let count = match (wanted, values / VALUES_PER_THREAD) {
        (0, 0 | 1) => 1,
        (0, worth) => worth.min(thread::available_parallelism().map_or(1, NonZero::get)),
        _ => wanted.min(values.div_ceil(VALUES_PER_BATCH)),
    };
    count.min(functions).max(1)
}

/// Does each job with one of the workers, each on a thread of its own, and gives the results in the order of the jobs.
///
/// The largest jobs go first, so the threads finish together, and the buffers of a worker grow only once. Small ones
/// are handed out in batches, and `work` gives a result for each.
pub fn map<W: Send, J: Sync, R: Send>(
    workers: &mut [W],
    jobs: &[J],
    size: impl Fn(&J) -> usize,
    work: impl Fn(&mut W, &[&J]) -> Vec<R> + Sync,
) -> Vec<R> {
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_key(|&index| Reverse(size(&jobs[index])));
    let mut filled = 0;
    let mut fits = |earlier: usize, next: usize| {
        filled += size(&jobs[earlier]);
        let fits = filled + size(&jobs[next]) <= VALUES_PER_BATCH;
        filled *= usize::from(fits);
        fits
    };
    let batches: Vec<&[usize]> = order.chunk_by(|&earlier, &next| fits(earlier, next)).collect();
    let next = AtomicUsize::new(0);
    let run = |worker: &mut W| -> Vec<(usize, R)> {
        let claimed = std::iter::from_fn(|| batches.get(next.fetch_add(1, Ordering::Relaxed)));
        let mut results = |batch: &[usize]| work(worker, &batch.iter().map(|&index| &jobs[index]).collect::<Vec<_>>());
        claimed.flat_map(|batch| batch.iter().copied().zip(results(batch))).collect()
    };
    let mut results = match workers {
        [] => Vec::new(),
        [only] => run(only),
        [own, others @ ..] => thread::scope(|scope| {
            let threads: Vec<_> = others.iter_mut().map(|worker| scope.spawn(|| run(worker))).collect();
            let mut results = run(own);
            for thread in threads {
                results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        }),
    };
    results.sort_by_cached_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
