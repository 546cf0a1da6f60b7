//! `judge worker`: takes jobs in the languages that this machine has, as many as it has room for.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use serde::Deserialize;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior};

use super::broker::{self, Address, Broker, Complaints, fingerprint};
use super::cache::Cache;
use super::task::{self, Shift};
use super::wire::{self, Order, Settings};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::progress::Event;
use crate::cache::Area;
use crate::config::Config;
use crate::context::Context;
use crate::service::job::{OUTPUTS, SUSPECT_AFTER};
use crate::service::stop::Stop;
use crate::service::{RETRY, blocking, require_isolation, routed_languages};

/// No bell rings for a job that is delivered again, so every queue is asked this often.
const ASK_ALL: Duration = Duration::from_secs(1);
const CHECK_SETTINGS: Duration = Duration::from_secs(30);

pub(crate) struct WorkerOptions {
    pub address: Address,
    pub name: String,
    /// Empty for all that have a toolchain here.
    pub languages: Vec<String>,
    /// For problems; built programs have the cap of `judge.toml`.
    pub cache_size: u64,
}

/// Works until SIGTERM or SIGINT. `ready` is told the languages whenever the server's settings have been taken on.
pub(crate) fn work(
    own: &Context,
    options: &WorkerOptions,
    ready: impl Fn(&[String]),
) -> Result<(), Failure> {
    require_isolation(&own.config)?;
    let cache = Cache::new(
        Area::WorkerProblems.path(&own.cache_dir),
        options.cache_size,
    );
    crate::service::run(async |stop| {
        let Some(broker) = Broker::connect(&options.address, &own.progress, &stop).await? else {
            return Ok(());
        };
        while let Some(posted) = wait_for_settings(own, &broker, &stop).await {
            let settings = read_settings(&posted)?;
            let context = Arc::new(context_under(own, &settings)?);
            let (probe, wanted) = (context.clone(), options.languages.clone());
            let languages = blocking(move || Ok(languages(&probe, &wanted))).await??;
            ready(&languages);
            let (broker, cache, stop, name) = (
                broker.clone(),
                cache.clone(),
                stop.clone(),
                options.name.clone(),
            );
            let shift = Arc::new(Shift {
                context,
                broker,
                cache,
                stop,
                name,
                deadline: settings.deadline,
            });
            let mut running = JoinSet::new();
            let complaints = Complaints::default();
            while let Err(error) =
                take_jobs(&shift, &languages, &fingerprint(&posted), &mut running).await
            {
                complaints.tell(&*own.progress, &error);
                if !shift.stop.sleep(RETRY).await {
                    break;
                }
            }
            running.join_all().await;
        }
        // The last acknowledgements are still in the client.
        drop(tokio::time::timeout(RETRY, broker.client.flush()).await);
        Ok(())
    })
}

async fn posted_settings(broker: &Broker) -> Option<Vec<u8>> {
    let mut posted = Vec::new();
    broker
        .while_up(broker.download(wire::SETTINGS_OBJECT, &mut posted))
        .await
        .ok()?
        .then_some(posted)
}

/// `None` when told to stop.
async fn wait_for_settings(own: &Context, broker: &Broker, stop: &Stop) -> Option<Vec<u8>> {
    let mut warned = false;
    while !stop.is_asked() {
        if let Some(posted) = posted_settings(broker).await {
            return Some(posted);
        }
        if !std::mem::replace(&mut warned, true) {
            own.progress.send(Event::Warning(
                "no server has used this broker yet; waiting for `judge serve --nats`",
            ));
        }
        stop.sleep(RETRY).await;
    }
    None
}

fn read_settings(posted: &[u8]) -> Result<Settings, Failure> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let what = || "read the server's settings";
    let Version { format } = serde_json::from_slice(posted).doing(what)?;
    Diagnostic::check_format(format, wire::FORMAT).map_err(|newer| newer.within("the server"))?;
    Ok(serde_json::from_slice(posted).doing(what)?)
}

/// This machine's threads, isolation and cache, with the server's rules.
fn context_under(own: &Context, settings: &Settings) -> Result<Context, Diagnostic> {
    let mut config = Config::default();
    settings.apply(&mut config);
    (config.jobs, config.isolation, config.cache.size) =
        (Some(own.jobs), own.config.isolation, own.config.cache.size);
    let mut hidden = own.config.workspace_paths();
    hidden.push(Area::WorkerProblems.path(&own.cache_dir));
    Context::new(config, hidden, own.progress.clone())
}

fn languages(context: &Context, wanted: &[String]) -> Result<Vec<String>, Failure> {
    let runner = context.runner()?;
    let known = routed_languages(&context.languages);
    let is_installed = |name: &str| name == OUTPUTS || runner.toolchain(name).is_some();
    if wanted.is_empty() {
        return Ok(known
            .into_iter()
            .filter(|name| is_installed(name))
            .collect());
    }
    let find = |name: &String| match known
        .iter()
        .find(|known| known.eq_ignore_ascii_case(name.trim()))
    {
        Some(name) if is_installed(name) => Ok(name.clone()),
        Some(_) => Err(
            Diagnostic::new(format!("this machine has no toolchain for {name}"))
                .help("`judge doctor` says what to install"),
        ),
        None => Err(Diagnostic::new(format!("unknown language `{name}`")).suggest(name, &known)),
    };
    Ok(wanted.iter().map(find).collect::<Result<_, _>>()?)
}

/// Returns when told to stop, or when the server's settings are no longer those with the hash `settings`.
async fn take_jobs(
    shift: &Arc<Shift>,
    languages: &[String],
    settings: &str,
    running: &mut JoinSet<()>,
) -> Result<(), Error> {
    let Shift {
        broker,
        stop,
        context,
        ..
    } = &**shift;
    let mut bell = broker
        .client
        .subscribe(format!("{}*", wire::BELL_SUBJECT))
        .await
        .doing(|| "listen for jobs")?;
    let routes: Vec<String> = languages
        .iter()
        .map(|language| wire::route(language))
        .collect();
    let mut queues: Vec<PullConsumer> = Vec::new();
    for route in &routes {
        let find = async {
            broker
                .jetstream
                .get_consumer_from_stream(route, wire::JOBS)
                .await
                .doing(|| "find the queues")
        };
        queues.push(broker.while_up(find).await?);
    }
    let is_outdated = async || {
        posted_settings(broker)
            .await
            .is_some_and(|posted| fingerprint(&posted) != settings)
    };
    // The queues that may have work, in turn.
    let mut turns = VecDeque::new();
    let mut ask_all = tokio::time::interval(ASK_ALL);
    ask_all.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut settings_checked = Instant::now();
    loop {
        let has_turn = running.len() < context.jobs && !turns.is_empty();
        let mut give_turn = |queue: usize| turns.extend((!turns.contains(&queue)).then_some(queue));
        tokio::select! {
            biased;
            () = stop.asked() => return Ok(()),
            Some(_) = running.join_next() => {}
            Some(rung) = bell.next() => {
                let route = rung.subject.strip_prefix(wire::BELL_SUBJECT);
                routes.iter().position(|own| Some(own.as_str()) == route).into_iter().for_each(&mut give_turn);
            }
            _ = ask_all.tick() => {
                (0..queues.len()).for_each(give_turn);
                if settings_checked.elapsed() > CHECK_SETTINGS {
                    settings_checked = Instant::now();
                    if is_outdated().await {
                        return Ok(());
                    }
                }
            }
            () = async {}, if has_turn => {
                let Some(queue) = turns.pop_front() else { continue };
                let Some(message) = broker.while_up(broker::take(&queues[queue])).await? else { continue };
                let (attempts, waiting) = message.info().map_or((0, 1), |info| (info.delivered - 1, info.pending));
                turns.extend((waiting > 0 || attempts > 0).then_some(queue));
                let order = serde_json::from_slice::<Order>(&message.payload);
                if !order.as_ref().is_ok_and(|order| order.settings == settings) && is_outdated().await {
                    task::hand_back(&message).await;
                    return Ok(());
                }
                let job = begin(shift.clone(), message, order);
                if attempts < SUSPECT_AFTER.into() {
                    running.spawn(job);
                } else {
                    job.await;
                }
            }
        }
    }
}

async fn begin(shift: Arc<Shift>, message: Message, order: serde_json::Result<Order>) {
    match order {
        Ok(order) => task::carry_out(shift, message, order).await,
        Err(error) => shift.warn(&format!("left a job that cannot be read: {error}")),
    }
}
