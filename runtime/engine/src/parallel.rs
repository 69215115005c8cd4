//! Shares the functions of a module among threads.

use std::cmp::Reverse;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Less work than this, in IR values, is done before another thread would have started.
const VALUES_PER_THREAD: usize = 4000;

/// How many threads are worth starting for functions of so many values in all. A `limit` of 0 is the number of cores.
pub fn thread_count(limit: usize, functions: usize, values: usize) -> usize {
    match (functions.min(values / VALUES_PER_THREAD), limit) {
        (0 | 1, _) => 1,
        (wanted, 0) => wanted.min(thread::available_parallelism().map_or(1, NonZero::get)),
        (wanted, limit) => wanted.min(limit),
    }
}

/// Does each job with one of the workers, each on a thread of its own, and gives the results in the order of the jobs.
///
/// The largest jobs go first, so the threads finish together, and the buffers of a worker grow only once.
pub fn map<W: Send, J: Sync, R: Send>(
    workers: &mut [W],
    jobs: &[J],
    size: impl Fn(&J) -> usize,
    work: impl Fn(&mut W, &J) -> R + Sync,
) -> Vec<R> {
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_key(|&index| Reverse(size(&jobs[index])));
    let next = AtomicUsize::new(0);
    let run = |worker: &mut W| -> Vec<(usize, R)> {
        let claimed = std::iter::from_fn(|| order.get(next.fetch_add(1, Ordering::Relaxed)));
        claimed.map(|&index| (index, work(worker, &jobs[index]))).collect()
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
