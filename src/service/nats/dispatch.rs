//! The server's side: sets the streams up, sends the queue to them, and sends again whatever they lose.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::broker::{Broker, Complaints, encode, fingerprint};
use super::wire::{self, Order, Settings};
use super::{collect, streams};
use crate::base::error::{Doing, Error, Failure};
use crate::base::units;
use crate::service::bundle::{Bundle, Edition};
use crate::service::catalog::Stamped;
use crate::service::desk::Desk;
use crate::service::job::{Job, JobId, MOST_ATTEMPTS, Outcome};
use crate::service::{RETRY, Remote, blocking, locked, routed_languages};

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
    let Some(broker) = Broker::connect(&remote.address, &desk.context.progress, &desk.stop).await?
    else {
        return Ok(());
    };
    let settings = encode(&Settings::of(&desk.context.config, remote.deadline))?;
    let (uploaded, is_set_up, complaints) = Default::default();
    let link = Link {
        desk,
        broker,
        deadline: remote.deadline,
        settings,
        uploaded,
        is_set_up,
        complaints,
    };
    let watch = async {
        while link.desk.stop.sleep(RETRY).await {
            locked(&link.desk.metrics).broker_up = Some(link.broker.is_up());
        }
    };
    // Results are collected even while no job can be sent, which is what frees a full broker.
    let collect = async {
        drop(
            link.is_set_up
                .subscribe()
                .wait_for(|is_set_up| *is_set_up)
                .await,
        );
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
    async fn keep_up<F: Future<Output = Result<Never, Error>>>(
        &self,
        duty: impl Fn() -> F,
    ) -> Never {
        loop {
            let Err(error) = self.broker.while_up(duty()).await;
            self.complaints.tell(&*self.desk.context.progress, &error);
            tokio::time::sleep(RETRY).await;
        }
    }

    /// Any failure starts this from the top, which also mends a broker that has come back empty.
    async fn feed(&self) -> Result<Never, Error> {
        self.set_up().await?;
        locked(&self.uploaded).clear();
        self.is_set_up.send_replace(true);
        tokio::select! {
            failed = self.send_jobs() => failed,
            failed = self.audit() => failed,
        }
    }

    async fn set_up(&self) -> Result<(), Error> {
        streams::set_up(
            &self.broker,
            &routed_languages(&self.desk.context.languages),
            self.deadline,
        )
        .await?;
        self.post_settings().await
    }

    async fn post_settings(&self) -> Result<(), Error> {
        let mut posted = Vec::new();
        if self
            .broker
            .download(wire::SETTINGS_OBJECT, &mut posted)
            .await?
            && posted == self.settings
        {
            return Ok(());
        }
        self.broker
            .upload(wire::SETTINGS_OBJECT, self.settings.as_slice())
            .await
            .map(drop)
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
            Err(failure) => {
                return desk
                    .record(id, Outcome::unusable_problem(&entry, &desk.name, failure))
                    .await;
            }
        };
        let route = wire::route(&entry.language);
        let order = Order {
            job: id.clone(),
            settings: fingerprint(&self.settings),
            bundle,
            copy,
            entry: self.broker.wrap(entry).await?,
        };
        self.broker
            .send(format!("{}{route}", wire::JOB_SUBJECT), &order)
            .await?;
        self.broker
            .mention(format!("{}{route}", wire::BELL_SUBJECT), &())
            .await;
        desk.store.mark_sent(id, attempts).await
    }

    /// The hash of the problem as it is now, and which copy of it the broker has. The inner failure is the problem's.
    async fn bundle(&self, name: &str) -> Result<Result<(String, String), Failure>, Error> {
        let (desk, problem) = (self.desk.clone(), name.to_owned());
        let loaded = match blocking(move || desk.catalog.edition(&problem)).await {
            Ok(loaded) => loaded,
            Err(error) => return Ok(Err(error.into())),
        };
        if let Some(sent) = locked(&self.uploaded)
            .get(name)
            .filter(|sent| sent.edition.as_ptr() == Arc::as_ptr(&loaded))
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
            (_, false) => Err(Error::new(
                "a problem changed while it was being packed; packing it again",
            )),
        });
        let (zip, hash) = match packed.await? {
            Ok(packed) => packed,
            Err(failure) => return Ok(Err(failure)),
        };
        let copy = match self.broker.copy_of(&hash).await? {
            Some(copy) => copy,
            None => {
                self.broker
                    .upload(&hash, tokio::fs::File::from_std(zip))
                    .await?
            }
        };
        let upload = Upload {
            edition: Arc::downgrade(&loaded),
            hash: hash.clone(),
            copy: copy.clone(),
        };
        locked(&self.uploaded).insert(name.to_owned(), upload);
        Ok(Ok((hash, copy)))
    }

    /// Has the bundle uploaded again when it is next needed: once, however many jobs come back for the same copy.
    pub async fn distrust(&self, bundle: &str, copy: &str) -> Result<(), Error> {
        if self
            .broker
            .copy_of(bundle)
            .await?
            .is_some_and(|stored| stored == copy)
        {
            self.broker
                .objects()
                .await?
                .delete(bundle)
                .await
                .doing(|| format!("remove the object {bundle}"))?;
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
        loop {
            tokio::time::sleep(self.deadline).await;
            self.set_up().await?;
            let mut by_language: HashMap<String, Vec<JobId>> = HashMap::new();
            for (language, job) in self.desk.store.sent().await? {
                by_language.entry(language).or_default().push(job);
            }
            let mut suspects = Vec::new();
            for (language, sent) in by_language {
                if streams::is_drained(&self.broker, wire::JOBS, &wire::route(&language)).await {
                    suspects.extend(sent);
                }
            }
            if !suspects.is_empty()
                && streams::is_drained(&self.broker, wire::REPORTS, wire::COLLECTOR).await
            {
                let mut lost = 0;
                for job in suspects {
                    lost += usize::from(self.send_again(job).await?);
                }
                if lost > 0 {
                    self.desk.warn(&format!(
                        "the broker has lost {}; sending again",
                        units::counted(lost, "job")
                    ));
                }
            }
        }
    }
}
