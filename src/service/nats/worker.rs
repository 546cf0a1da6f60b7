//! `judge worker`: connects to the broker, adopts the server's settings, and grades jobs.

use std::sync::Arc;

use tokio::task::JoinSet;

use super::address::Address;
use super::broker::Broker;
use super::cache::ProblemCache;
use super::delivery::WorkerState;
use super::pull::{download_settings, pull_jobs};
use super::throttle::WarningThrottle;
use super::wire::{self, Settings};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::{Event, Progress};
use crate::cache::Area;
use crate::config::Config;
use crate::context::Context;
use crate::program::Runner;
use crate::service::grading::require_isolation;
use crate::service::languages::{OUTPUTS, queue_languages};
use crate::service::runtime::{self, RETRY_DELAY, blocking};
use crate::service::shutdown::Shutdown;

pub(crate) struct WorkerOptions {
    pub address: Address,
    pub name: String,
    /// If this is empty, the worker takes every language that has a toolchain on this machine.
    pub languages: Vec<String>,
    /// This limits the cached problems. Built programs have their own limit in `judge.toml`.
    pub cache_size: u64,
}

/// Works until SIGTERM or SIGINT. `on_ready` gets the worker's languages each time that it has
/// adopted the server's settings.
pub(crate) fn work(
    local: &Context,
    options: &WorkerOptions,
    on_ready: impl Fn(&[String]),
) -> Result<(), Failure> {
    require_isolation(&local.config)?;
    let cache_folder = Area::WorkerProblems.path(&local.cache_dir);
    let cache = ProblemCache::new(cache_folder, options.cache_size);
    runtime::run(async |shutdown| {
        let progress = &local.progress;
        let Some(broker) = Broker::connect(&options.address, progress, &shutdown).await? else {
            return Ok(());
        };
        while let Some(encoded) = wait_for_settings(&broker, &**progress, &shutdown).await {
            let settings = Settings::decode(&encoded)?;
            let worker = Arc::new(WorkerState {
                context: Arc::new(context_with_settings(local, &settings)?),
                broker: broker.clone(),
                cache: cache.clone(),
                shutdown: shutdown.clone(),
                name: options.name.clone(),
                deadline: settings.deadline,
                settings_hash: wire::settings_hash(&encoded),
            });
            log::debug!("using the server's settings {}", worker.settings_hash);
            let context = worker.context.clone();
            let requested = options.languages.clone();
            let languages = blocking(move || Ok(choose_languages(&context, &requested))).await??;
            on_ready(&languages);
            grade_jobs(&worker, &languages).await;
        }
        // The last acknowledgements may still be in the client's buffer.
        let _ = tokio::time::timeout(RETRY_DELAY, broker.client.flush()).await;
        Ok(())
    })
}

/// Takes jobs until shutdown or a change of settings, and then finishes the running ones.
async fn grade_jobs(worker: &Arc<WorkerState>, languages: &[String]) {
    let mut running = JoinSet::new();
    let warnings = WarningThrottle::default();
    while let Err(error) = pull_jobs(worker, languages, &mut running).await {
        warnings.warn(&*worker.context.progress, &error);
        if !worker.shutdown.sleep(RETRY_DELAY).await {
            break;
        }
    }
    running.join_all().await;
}

/// Returns the encoded settings, or `None` on shutdown.
async fn wait_for_settings(
    broker: &Broker,
    progress: &dyn Progress,
    shutdown: &Shutdown,
) -> Option<Vec<u8>> {
    let mut has_warned = false;
    while !shutdown.is_requested() {
        if let Some(encoded) = download_settings(broker).await {
            return Some(encoded);
        }
        if !has_warned {
            let warning = "no server has used this broker yet; waiting for `judge serve --nats`";
            progress.send(Event::Warning(warning));
            has_warned = true;
        }
        shutdown.sleep(RETRY_DELAY).await;
    }
    None
}

/// Combines this machine's threads, isolation and cache with the server's grading rules.
fn context_with_settings(local: &Context, settings: &Settings) -> Result<Context, Diagnostic> {
    let mut config = Config::default();
    settings.apply(&mut config);
    config.jobs = Some(local.jobs);
    config.isolation = local.config.isolation;
    config.cache.size = local.config.cache.size;
    let mut hidden = local.config.workspace_paths();
    hidden.push(Area::WorkerProblems.path(&local.cache_dir));
    Context::new(config, hidden, local.progress.clone())
}

fn choose_languages(context: &Context, requested: &[String]) -> Result<Vec<String>, Failure> {
    let runner = context.runner()?;
    let mut known = queue_languages(&context.languages);
    if requested.is_empty() {
        known.retain(|language| is_installed(runner, language));
        return Ok(known);
    }
    let mut chosen = Vec::new();
    for name in requested {
        chosen.push(find_installed(runner, &known, name)?);
    }
    Ok(chosen)
}

fn find_installed(runner: &Runner, known: &[String], name: &str) -> Result<String, Diagnostic> {
    let found = known
        .iter()
        .find(|language| language.eq_ignore_ascii_case(name.trim()));
    let Some(language) = found else {
        return Err(Diagnostic::new(format!("unknown language `{name}`")).suggest(name, known));
    };
    if !is_installed(runner, language) {
        let message = format!("this machine has no toolchain for {name}");
        return Err(Diagnostic::new(message).help("`judge doctor` says what to install"));
    }
    Ok(language.clone())
}

fn is_installed(runner: &Runner, language: &str) -> bool {
    language == OUTPUTS || runner.toolchain(language).is_some()
}
