//! Shares the functions of a module among threads.

use std::num::NonZero;
use std::sync::Mutex;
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
/// Small jobs are handed out in batches, and `work` gives a result for each.
pub fn map<W: Send, J: Send, R: Send>(
    workers: &mut [W],
    jobs: Vec<J>,
    size: impl Fn(&J) -> usize,
    work: impl Fn(&mut W, Vec<J>) -> Vec<R> + Sync,
) -> Vec<R> {
    let mut batches = batches(jobs, size);
    // Threads finish together if the largest go first. One alone does better to reuse what the small ones have freed.
    if workers.len() > 1 {
        batches.reverse();
    }
    let batches = Mutex::new(batches.into_iter());
    let run = |worker: &mut W| -> Vec<(usize, R)> {
        let claimed = std::iter::from_fn(|| batches.lock().ok()?.next());
        claimed.flat_map(|(indices, jobs)| indices.into_iter().zip(work(worker, jobs))).collect()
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

/// The jobs from the smallest up, with their indices.
fn batches<J>(jobs: Vec<J>, size: impl Fn(&J) -> usize) -> Vec<(Vec<usize>, Vec<J>)> {
    let mut jobs: Vec<(usize, J)> = jobs.into_iter().enumerate().collect();
    jobs.sort_by_key(|(_, job)| size(job));
    let (mut batches, mut filled) = (Vec::<(Vec<usize>, Vec<J>)>::new(), 0);
    for (index, job) in jobs {
        filled += size(&job);
        match batches.last_mut() {
            Some(batch) if filled <= VALUES_PER_BATCH => batch.extend([(index, job)]),
            _ => {
                filled = size(&job);
                batches.push((vec![index], vec![job]));
            }
        }
    }
    batches
}
