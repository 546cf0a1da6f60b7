//! Spreads a list of jobs over threads, with results that do not depend on their number.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Applies `work` to each item, and starts the items in order. After a failure no further item
/// starts, and the failure of the earliest item is returned.
pub(crate) fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let thread_count = jobs.min(items.len());
    if thread_count <= 1 {
        return items.iter().map(work).collect();
    }
    let queue = Queue {
        items,
        next: AtomicUsize::new(0),
        has_failed: AtomicBool::new(false),
    };
    let mut done = std::thread::scope(|scope| {
        let threads: Vec<_> = (1..thread_count)
            .map(|_| scope.spawn(|| queue.drain(&work)))
            .collect();
        let mut done = queue.drain(&work);
        for thread in threads {
            match thread.join() {
                Ok(results) => done.extend(results),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let Ok(results) = try_map(items, jobs, |item| {
        Ok::<_, std::convert::Infallible>(work(item))
    });
    results
}

/// The items that the threads share.
struct Queue<'a, T> {
    items: &'a [T],
    next: AtomicUsize,
    has_failed: AtomicBool,
}

impl<T> Queue<'_, T> {
    /// Works until no item is left or one has failed. Each result comes with its item's index.
    fn drain<R, E>(&self, work: impl Fn(&T) -> Result<R, E>) -> Vec<(usize, Result<R, E>)> {
        let mut done = Vec::new();
        while !self.has_failed.load(Relaxed) {
            let index = self.next.fetch_add(1, Relaxed);
            let Some(item) = self.items.get(index) else {
                break;
            };
            let result = work(item);
            if result.is_err() {
                self.has_failed.store(true, Relaxed);
            }
            done.push((index, result));
        }
        done
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_and_failures_do_not_depend_on_jobs() {
        let items: Vec<u32> = (0..500).collect();
        for jobs in [1, 2, 7] {
            assert_eq!(map(&items, jobs, |n| *n), items);
            assert_eq!(
                try_map(&items, jobs, |&n| if n % 100 == 99 {
                    Err(n)
                } else {
                    Ok(n)
                }),
                Err(99)
            );
        }
    }
}
