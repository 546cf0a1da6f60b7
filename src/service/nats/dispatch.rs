//! The server's side: sets the streams up, sends the queue to them, and sends again whatever they lose.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::object_store;
use async_nats::jetstream::stream::{self, RetentionPolicy};

use super::broker::{Broker, Complaints, encode, fingerprint};
use super::collect;
use super::wire::{self, Order, Settings};
use crate::error::{Doing, Error, Failure};
use crate::service::bundle::{Bundle, Edition};
use crate::service::catalog::Stamped;
use crate::service::desk::Desk;
use crate::service::job::{Job, JobId, MOST_ATTEMPTS, OUTPUTS, Outcome};
use crate::service::{RETRY, Remote, blocking, locked, source_languages};

/// An object that is wanted after this time is simply sent again.
const OBJECT_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
pub(super) const COLLECTOR: &str = "server";

type Loaded = Stamped<Result<Edition, Failure>>;

pub(super) struct Link {
    pub desk: Arc<Desk>,
    pub broker: Broker,
    pub deadline: Duration,
    settings: Vec<u8>,
    /// By problem.
    uploaded: Mutex<HashMap<String, Upload>>,
    is_set_up: tokio::sync::watch::Sender<bool>,
    complaints: Complaints,
}

struct Upload {
    edition: Weak<Loaded>,
    hash: String,
    /// Tells this copy in the object store from an earlier one with the same hash.
    copy: String,
}

pub(in crate::service) async fn dispatch(desk: Arc<Desk>, remote: Remote) -> Result<(), Failure> {
    locked(&desk.metrics).broker_up = Some(false);
    let Some(broker) = Broker::connect(&remote.address, &desk.context.progress, &desk.stop).await? else {
        return Ok(());
    };
    let settings = encode(&Settings::of(&desk.context.config, remote.deadline))?;
    let (uploaded, is_set_up, complaints) = Default::default();
    let link = Link { desk, broker, deadline: remote.deadline, settings, uploaded, is_set_up, complaints };
    let watch = async {
        while link.desk.stop.sleep(RETRY).await {
            locked(&link.desk.metrics).broker_up = Some(link.broker.is_up());
        }
    };
    // Results are collected even while no job can be sent, which is what frees a full broker.
    let collect = async {
        drop(link.is_set_up.subscribe().wait_for(|is_set_up| *is_set_up).await);
        link.keep_up(|| collect::reports(&link)).await
    };
    tokio::select! {
        never = link.keep_up(|| collect::notices(&link)) => match never {},
        never = link.keep_up(|| link.feed()) => match never {},
        never = collect => match never {},
        // Every step can be cut short and taken again, so there is nothing to wait for.
        () = watch => Ok(()),
    }
}

pub(super) type Never = std::convert::Infallible;

impl Link {
    async fn keep_up<F: Future<Output = Result<Never, Error>>>(&self, duty: impl Fn() -> F) -> Never {
        loop {
            let Err(error) = self.broker.while_up(duty()).await;
            self.complaints.tell(&*self.desk.context.progress, &error);
            tokio::time::sleep(RETRY).await;
        }
    }

    /// Any failure starts this from the top, which also mends a broker that has come back empty.
    async fn feed(&self) -> Result<Never, Error> {
        self.set_up().await?;
        self.is_set_up.send_replace(true);
        tokio::select! {
            failed = self.send_jobs() => failed,
            failed = self.audit() => failed,
        }
    }

    async fn set_up(&self) -> Result<(), Error> {
        let jetstream = &self.broker.jetstream;
        let what = || "set up JetStream (is nats-server running with --jetstream?)";
        let queue = |name: &str, subjects| {
            let (name, retention) = (name.to_owned(), RetentionPolicy::WorkQueue);
            jetstream.get_or_create_stream(stream::Config { name, subjects, retention, ..Default::default() })
        };
        let consumer = |name: String, ack_wait| pull::Config {
            durable_name: Some(name),
            ack_policy: AckPolicy::Explicit,
            ack_wait,
            ..Default::default()
        };
        let subjects = vec![wire::REPORT_SUBJECT.to_owned(), format!("{}*", wire::EXHAUSTED_SUBJECT)];
        let reports = queue(wire::REPORTS, subjects).await.doing(what)?;
        reports.create_consumer(consumer(COLLECTOR.to_owned(), super::broker::PATIENCE)).await.doing(what)?;
        let jobs = queue(wire::JOBS, vec![format!("{}*", wire::JOB_SUBJECT)]).await.doing(what)?;
        for language in source_languages(&self.desk.context.languages).iter().map(String::as_str).chain([OUTPUTS]) {
            let config = pull::Config {
                filter_subject: format!("{}{}", wire::JOB_SUBJECT, wire::route(language)),
                max_deliver: MOST_ATTEMPTS.into(),
                max_ack_pending: -1,
                ..consumer(wire::route(language), self.deadline)
            };
            jobs.create_consumer(config).await.doing(what)?;
        }
        if self.broker.objects().await.is_err() {
            let bucket =
                object_store::Config { bucket: wire::OBJECTS.to_owned(), max_age: OBJECT_LIFE, ..Default::default() };
            jetstream.create_object_store(bucket).await.doing(what)?;
            locked(&self.uploaded).clear();
        }
        self.post_settings().await
    }

    async fn post_settings(&self) -> Result<(), Error> {
        let mut posted = Vec::new();
        if self.broker.download(wire::SETTINGS_OBJECT, &mut posted).await? && posted == self.settings {
            return Ok(());
        }
        self.broker.upload(wire::SETTINGS_OBJECT, self.settings.as_slice()).await.map(drop)
    }

    async fn send_jobs(&self) -> Result<Never, Error> {
        loop {
            match self.desk.store.next_job().await? {
                Some((job, attempts)) => self.send_job(job, attempts).await?,
                None => self.desk.queued.notified().await,
            }
        }
    }

    async fn send_job(&self, Job { id, entry }: Job, attempts: u32) -> Result<(), Error> {
        let desk = &self.desk;
        if attempts >= MOST_ATTEMPTS {
            return desk.record(id, Outcome::given_up(&entry, &desk.name)).await;
        }
        let (bundle, copy) = match self.bundle(&entry.problem).await? {
            Ok(stored) => stored,
            Err(failure) => return desk.record(id, Outcome::unusable_problem(&entry, &desk.name, failure)).await,
        };
        let route = wire::route(&entry.language);
        let order = Order {
            job: id.clone(),
            settings: fingerprint(&self.settings),
            bundle,
            copy,
            entry: self.broker.wrap(entry).await?,
        };
        self.broker.send(format!("{}{route}", wire::JOB_SUBJECT), &order).await?;
        self.broker.mention(format!("{}{route}", wire::BELL_SUBJECT), &()).await;
        desk.store.mark_sent(id, attempts).await
    }

    /// The hash of the problem as it is now, and which copy of it the broker has. The inner failure is the problem's.
    async fn bundle(&self, name: &str) -> Result<Result<(String, String), Failure>, Error> {
        let (desk, problem) = (self.desk.clone(), name.to_owned());
        let loaded = match blocking(move || desk.catalog.edition(&problem)).await {
            Ok(loaded) => loaded,
            Err(error) => return Ok(Err(error.into())),
        };
        if let Some(sent) =
            locked(&self.uploaded).get(name).filter(|sent| sent.edition.as_ptr() == Arc::as_ptr(&loaded))
        {
            return Ok(Ok((sent.hash.clone(), sent.copy.clone())));
        }
        let edition = loaded.clone();
        let pack = move || -> Result<_, Failure> {
            let bundle = Bundle::of(edition.value.as_ref().map_err(Failure::clone)?)?;
            Ok((bundle.write().doing(|| "pack the problem")?, bundle.hash))
        };
        let watched = loaded.clone();
        let packed = blocking(move || match (pack(), watched.stamp.holds()) {
            (packed, true) => Ok(packed),
            (_, false) => Err(Error::new("a problem changed while it was being packed; packing it again")),
        });
        let (zip, hash) = match packed.await? {
            Ok(packed) => packed,
            Err(failure) => return Ok(Err(failure)),
        };
        let copy = match self.broker.copy_of(&hash).await? {
            Some(copy) => copy,
            None => self.broker.upload(&hash, tokio::fs::File::from_std(zip)).await?,
        };
        let upload = Upload { edition: Arc::downgrade(&loaded), hash: hash.clone(), copy: copy.clone() };
        locked(&self.uploaded).insert(name.to_owned(), upload);
        Ok(Ok((hash, copy)))
    }

    /// Has the bundle uploaded again when it is next needed: once, however many jobs come back for the same copy.
    pub async fn distrust(&self, bundle: &str, copy: &str) -> Result<(), Error> {
        if self.broker.copy_of(bundle).await?.is_some_and(|stored| stored == copy) {
            self.broker.objects().await?.delete(bundle).await.doing(|| format!("remove the object {bundle}"))?;
        }
        locked(&self.uploaded).retain(|_, sent| sent.copy != copy);
        Ok(())
    }

    pub async fn send_again(&self, job: JobId) -> Result<bool, Error> {
        let was_unfinished = self.desk.store.mark_lost(job).await?;
        self.desk.queued.notify_one();
        Ok(was_unfinished)
    }

    /// A broker that is killed can forget a message that it had taken. A job is lost if it is unfinished although its
    /// language has no work left and no report waits. The order of these three looks matters.
    async fn audit(&self) -> Result<Never, Error> {
        let what = || "look at the queues";
        loop {
            tokio::time::sleep(self.deadline).await;
            self.post_settings().await?;
            let mut by_language: HashMap<String, Vec<JobId>> = HashMap::new();
            for (language, job) in self.desk.store.sent().await? {
                by_language.entry(language).or_default().push(job);
            }
            let jobs = self.broker.jetstream.get_stream(wire::JOBS).await.doing(what)?;
            let mut suspects = Vec::new();
            for (language, sent) in by_language {
                // Jobs in a language that `judge.toml` no longer has may have no consumer, and stay queued.
                let Ok(info) = jobs.consumer_info(wire::route(&language)).await else { continue };
                if info.num_pending == 0 && info.num_ack_pending == 0 {
                    suspects.extend(sent);
                }
            }
            let reports = self.broker.jetstream.get_stream_no_info(wire::REPORTS).await.doing(what)?;
            let waiting = reports.consumer_info(COLLECTOR).await.doing(what)?;
            if waiting.num_pending == 0 && waiting.num_ack_pending == 0 {
                let mut lost = 0;
                for job in suspects {
                    lost += usize::from(self.send_again(job).await?);
                }
                if lost > 0 {
                    self.desk
                        .warn(&format!("the broker has lost {}; sending again", crate::units::counted(lost, "job")));
                }
            }
        }
    }
}
