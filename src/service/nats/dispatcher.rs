//! Sets up the streams, sends the queued jobs to them, and sends again any job that they lose.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use super::broker::Broker;
use super::streams;
use super::uploads::{UploadedBundle, Uploads};
use super::wire::{self, JobMessage, Settings};
use crate::base::error::{Error, Failure};
use crate::base::units;
use crate::service::faults;
use crate::service::job::{Job, JobId, JobResult, MAX_ATTEMPTS};
use crate::service::languages::queue_languages;
use crate::service::runtime::blocking;
use crate::service::state::ServerState;
use crate::service::store::QueuedJob;

pub(super) struct Dispatcher {
    pub server: Arc<ServerState>,
    pub broker: Broker,
    /// If a worker does not respond for this long, its job is given out again.
    pub deadline: Duration,
    pub uploads: Uploads,
    encoded_settings: Vec<u8>,
    is_set_up: watch::Sender<bool>,
}

impl Dispatcher {
    pub fn new(
        server: Arc<ServerState>,
        broker: Broker,
        deadline: Duration,
    ) -> Result<Self, Error> {
        let settings = Settings::of(&server.context.config, deadline);
        Ok(Self {
            server,
            broker,
            deadline,
            uploads: Uploads::default(),
            encoded_settings: wire::encode(&settings)?,
            is_set_up: watch::Sender::new(false),
        })
    }

    /// After any failure the caller runs this again, which also restores a broker that has
    /// restarted without its data.
    pub async fn run(&self) -> Result<Infallible, Error> {
        self.set_up().await?;
        self.uploads.forget_all();
        self.is_set_up.send_replace(true);
        tokio::select! {
            failed = self.send_jobs() => failed,
            failed = self.watch_for_lost_jobs() => failed,
        }
    }

    pub async fn wait_until_set_up(&self) {
        let mut is_set_up = self.is_set_up.subscribe();
        // This cannot fail, because `self` holds the sender.
        let _ = is_set_up.wait_for(|is_set_up| *is_set_up).await;
    }

    /// Returns whether the job was still unfinished.
    pub async fn send_again(&self, job: JobId) -> Result<bool, Error> {
        let was_unfinished = self.server.store.mark_lost(job).await?;
        self.server.job_queued.notify_one();
        Ok(was_unfinished)
    }

    async fn set_up(&self) -> Result<(), Error> {
        let languages = queue_languages(&self.server.context.languages);
        streams::set_up(&self.broker, &languages, self.deadline).await?;
        self.publish_settings().await
    }

    async fn publish_settings(&self) -> Result<(), Error> {
        let settings = self.encoded_settings.as_slice();
        let mut stored = Vec::new();
        let exists = self
            .broker
            .download(wire::SETTINGS_OBJECT, &mut stored)
            .await?;
        if !exists || stored != settings {
            self.broker.upload(wire::SETTINGS_OBJECT, settings).await?;
        }
        Ok(())
    }

    async fn send_jobs(&self) -> Result<Infallible, Error> {
        loop {
            match self.server.store.next_job().await? {
                Some(QueuedJob { job, attempts }) => self.send_job(job, attempts).await?,
                None => self.server.job_queued.notified().await,
            }
        }
    }

    async fn send_job(&self, job: Job, attempts: u32) -> Result<(), Error> {
        let Job { id, input } = job;
        let server = &self.server;
        if attempts >= MAX_ATTEMPTS {
            let result = JobResult::out_of_attempts(&input, &server.name);
            return server.finish(id, result).await;
        }
        let attempt = || self.current_bundle(&input.problem);
        let may_pass = |packed: &_| matches!(packed, &Ok(Err(Failure::Judge(_))));
        let packed = faults::retry(&server.context, &server.shutdown, attempt, may_pass).await;
        let bundle = match packed.ok_or_else(|| Error::new("the server is stopping"))?? {
            Ok(bundle) => bundle,
            Err(failure) => {
                let result = JobResult::unusable_problem(&input, &server.name, &failure);
                return server.finish(id, result).await;
            }
        };
        let queue = wire::queue_name(&input.language);
        let hash = bundle.hash;
        log::debug!("sending {id} to the queue {queue}, with the bundle {hash}");
        let message = JobMessage {
            job: id.clone(),
            settings_hash: wire::settings_hash(&self.encoded_settings),
            bundle_hash: hash,
            upload_id: bundle.upload_id,
            input: self.broker.make_payload(input).await?,
        };
        let job_subject = format!("{}{queue}", wire::JOB_PREFIX);
        self.broker.send(job_subject, &message).await?;
        let wake_subject = format!("{}{queue}", wire::WAKE_PREFIX);
        self.broker.send_best_effort(wake_subject, &()).await;
        server.store.mark_sent(id, attempts).await
    }

    /// The inner error means that the problem cannot be used.
    async fn current_bundle(&self, name: &str) -> Result<Result<UploadedBundle, Failure>, Error> {
        let server = self.server.clone();
        let problem = name.to_owned();
        match blocking(move || server.catalog.version(&problem)).await {
            Ok(loaded) => self.uploads.ensure(&self.broker, name, loaded).await,
            Err(error) => Ok(Err(error.into())),
        }
    }

    /// A broker that is killed can lose a message that it has already acknowledged.
    async fn watch_for_lost_jobs(&self) -> Result<Infallible, Error> {
        loop {
            tokio::time::sleep(self.deadline).await;
            self.set_up().await?;
            let mut lost = 0;
            for job in self.jobs_missing_from_broker().await? {
                if self.send_again(job).await? {
                    lost += 1;
                }
            }
            if lost > 0 {
                let jobs = units::counted(lost, "job");
                let warning = format!("the broker has lost {jobs}; sending again");
                self.server.warn(&warning);
            }
        }
    }

    /// Returns the jobs that were sent, if their queue is empty and no report waits. These three
    /// checks follow the order in which a job moves, so that no job can slip between them.
    async fn jobs_missing_from_broker(&self) -> Result<Vec<JobId>, Error> {
        let mut sent_by_language: HashMap<String, Vec<JobId>> = HashMap::new();
        for (language, job) in self.server.store.sent_jobs().await? {
            sent_by_language.entry(language).or_default().push(job);
        }
        let mut missing = Vec::new();
        for (language, sent) in sent_by_language {
            let queue = wire::queue_name(&language);
            if streams::is_drained(&self.broker, wire::JOB_STREAM, &queue).await {
                missing.extend(sent);
            }
        }
        if !missing.is_empty()
            && !streams::is_drained(&self.broker, wire::REPORT_STREAM, wire::REPORT_CONSUMER).await
        {
            missing.clear();
        }
        Ok(missing)
    }
}
