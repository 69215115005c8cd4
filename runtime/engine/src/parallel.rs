//! Shares the functions of a module among threads.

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
pub fn map<W: Send, J: Sync, R: Send>(workers: &mut [W], jobs: &[J], work: impl Fn(&mut W, &J) -> R + Sync) -> Vec<R> {
    if let [only] = workers {
        return jobs.iter().map(|job| work(only, job)).collect();
    }
    let next = AtomicUsize::new(0);
    let run = |worker: &mut W| -> Vec<(usize, R)> {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claimed.map_while(|index| Some((index, work(worker, jobs.get(index)?)))).collect()
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let threads: Vec<_> = workers.iter_mut().map(|worker| scope.spawn(|| run(worker))).collect();
        let finished = threads.into_iter().map(|thread| thread.join());
        finished.flat_map(|outcome| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
