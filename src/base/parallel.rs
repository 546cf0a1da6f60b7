//! Spreads a list of jobs over threads, with results that do not depend on their number.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Applies `work` to each item, starting them in order. After a failure no further item starts, and the
/// failure returned is that of the earliest item.
pub(crate) fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    if jobs.min(items.len()) <= 1 {
        return items.iter().map(work).collect();
    }
    let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let take_items = || {
        let mut done = Vec::new();
        while !failed.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(item);
            failed.fetch_or(result.is_err(), Relaxed);
            done.push((index, result));
        }
        done
    };
    let mut done = std::thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.min(items.len()))
            .map(|_| scope.spawn(take_items))
            .collect();
        let mut done = take_items();
        for thread in others {
            done.extend(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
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
