//! Tries a job again after a fault that may pass, such as a full disk.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::runtime::{RETRY_DELAY, blocking};
use super::shutdown::Shutdown;
use crate::base::error::{Doing, Error};
use crate::base::progress::Event;
use crate::context::Context;

/// The pause before each new try when the machine shows no fault. They are short, because a broken
/// checker fails in the same way every time.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// How long one job waits for a fault of the machine to pass.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A machine that can grade has room for this many more open files, and for this many more bytes.
const SPARE_FILES: usize = 16;
const SPARE_BYTES: usize = 64 * 1024;

/// Repeats `attempt` while `may_pass` holds for its outcome and tries are left. Returns `None` if a
/// shutdown came first, so that the job stays unfinished.
pub(super) async fn retry<T, F: Future<Output = T>>(
    context: &Arc<Context>,
    shutdown: &Shutdown,
    attempt: impl Fn() -> F,
    may_pass: impl Fn(&T) -> bool,
) -> Option<T> {
    let mut pauses = PAUSES.iter();
    let mut first_fault = None;
    loop {
        let outcome = attempt().await;
        if !may_pass(&outcome) {
            return Some(outcome);
        }
        let Err(fault) = check_machine_async(context).await else {
            let Some(pause) = pauses.next() else {
                return Some(outcome);
            };
            log::debug!("trying a job again after a judge error");
            if !shutdown.sleep(*pause).await {
                return None;
            }
            continue;
        };
        if first_fault.is_none() {
            let warning = format!("a job waits for a fault of this machine to pass: {fault}");
            context.progress.send(Event::Warning(&warning));
        }
        let since = *first_fault.get_or_insert_with(Instant::now);
        loop {
            if since.elapsed() > LONGEST_WAIT {
                return Some(outcome);
            }
            if !shutdown.sleep(RETRY_DELAY).await {
                return None;
            }
            if check_machine_async(context).await.is_ok() {
                break;
            }
        }
    }
}

pub(super) async fn check_machine_async(context: &Arc<Context>) -> Result<(), Error> {
    let context = context.clone();
    blocking(move || check_machine(&context)).await
}

/// Fails if this machine now lacks the open files or the disk space that grading needs.
pub(super) fn check_machine(context: &Context) -> Result<(), Error> {
    let mut files = Vec::new();
    for _ in 0..SPARE_FILES {
        files.push(File::open("/dev/null").doing(|| "open more files")?);
    }
    drop(files);
    let temporary = std::env::temp_dir();
    check_space(&temporary).doing(|| format!("write in {}", temporary.display()))?;
    match check_space(&context.cache_dir) {
        // The cache need not exist yet.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        checked => checked.doing(|| format!("write in {}", context.cache_dir.display())),
    }
}

/// Fails if a small file cannot be written in `folder`. The file has no name, so none is left.
pub(super) fn check_space(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder)?.write_all(&vec![1; SPARE_BYTES])
}
