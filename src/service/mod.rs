//! The grading back end of an online judge: an HTTP API over a job store, and workers. The only async code.

mod api;
mod bundle;
mod catalog;
mod desk;
mod grading;
mod job;
mod local;
mod metrics;
mod nats;
mod server;
mod stamp;
mod stop;
mod store;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub(crate) use nats::{Address, WorkerOptions, work};
pub(crate) use server::{Remote, ServerOptions, serve};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::config::Config;
use crate::program::Languages;
use crate::sandbox::Isolation;
use stop::Stop;

/// The wait after the database or the broker has failed.
const RETRY: Duration = Duration::from_millis(500);

/// Runs `work` to its end, or until a second signal.
fn run(work: impl AsyncFnOnce(Stop) -> Result<(), Failure>) -> Result<(), Failure> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    // A sandbox's processes may be tied to the life of the thread that started them.
    let runtime = builder
        .enable_all()
        .thread_keep_alive(Duration::from_secs(u32::MAX.into()))
        .build();
    let runtime = runtime.doing(|| "start the runtime")?;
    let outcome = runtime.block_on(async {
        let stop = Stop::on_signals()?;
        tokio::select! {
            outcome = work(stop.clone()) => outcome,
            () = stop.insisted() => Err(Error::new("stopped at once; what was running will be graded again").into()),
        }
    });
    runtime.shutdown_background();
    outcome
}

/// Does `work` on a thread where it may block. A panic fails the one job or request.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    tokio::task::spawn_blocking(work)
        .await
        .doing(|| "finish the work")?
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn require_isolation(config: &Config) -> Result<(), Diagnostic> {
    match config.isolation {
        Some(Isolation::None) => Err(Diagnostic::new(
            "a service runs strangers' code, so it refuses the isolation `none`",
        )
        .help("leave out `--isolation none`, and `isolation = \"none\"` in judge.toml")),
        _ => Ok(()),
    }
}

/// JSON carries text, so a ready executable cannot be handed in.
fn source_languages(languages: &Languages) -> Vec<String> {
    languages
        .iter()
        .map(|language| language.name.clone())
        .filter(|name| name != "executable")
        .collect()
}

/// Those that jobs are sorted by.
fn routed_languages(languages: &Languages) -> Vec<String> {
    source_languages(languages)
        .into_iter()
        .chain([job::OUTPUTS.to_owned()])
        .collect()
}

/// Whether `name` stays below a folder, and cannot pass for an option.
fn is_file_name(name: &str) -> bool {
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with(['.', '-', '@']);
    name.len() <= 200
        && !name.contains(|c: char| c.is_control() || c == '\\')
        && name.split('/').all(is_plain)
}

pub(crate) fn random_hex<const BYTES: usize>() -> Result<String, Error> {
    let mut bytes = [0u8; BYTES];
    rustix::rand::getrandom(&mut bytes[..], rustix::rand::GetRandomFlags::empty())
        .doing(|| "get random bytes")?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

pub(crate) fn host_name() -> String {
    rustix::system::uname()
        .nodename()
        .to_string_lossy()
        .into_owned()
}
