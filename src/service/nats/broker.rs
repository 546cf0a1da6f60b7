//! The connection to NATS, and the calls that both sides make on it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::object_store::{GetErrorKind, ObjectMetadata, ObjectStore};
use async_nats::jetstream::{self, Message};
use async_nats::{Client, ConnectErrorKind, ConnectOptions, ServerAddr};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::Notify;

use super::wire::{self, Parcel};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error};
use crate::base::progress::{Event, Progress};
use crate::base::units::KIB;
use crate::service::stop::Stop;
use crate::service::{RETRY, locked};
use crate::testdata;

/// The longest wait for one answer from the broker.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
/// Room in a message for what surrounds a parcel.
const ENVELOPE: usize = 4 * KIB as usize;
const CHUNK: usize = 128 * KIB as usize;

/// Where NATS is, and how to be let in.
#[derive(Clone)]
pub(crate) struct Address {
    /// With commas between, for a cluster.
    pub urls: String,
    pub credentials: Option<PathBuf>,
    pub authority: Option<PathBuf>,
    /// The certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

impl Address {
    /// No message quotes the URL, which may hold a password.
    async fn resolve(&self) -> Result<(Vec<ServerAddr>, ConnectOptions), Diagnostic> {
        let servers: Vec<ServerAddr> = self
            .urls
            .split(',')
            .map(|url| url.trim().parse())
            .collect::<Result<_, _>>()
            .map_err(|_| {
                Diagnostic::new("--nats is not the address of a NATS server")
                    .help("write nats://HOST:4222 or tls://HOST:4222")
            })?;
        let mut options =
            ConnectOptions::new().reconnect_delay_callback(|tries| RETRY * tries.min(5) as u32 / 5);
        options = match servers
            .first()
            .map(|server| (server.username(), server.password()))
        {
            Some((Some(user), Some(password))) => {
                options.user_and_password(decoded(user), decoded(password))
            }
            Some((Some(token), None)) => options.token(decoded(token)),
            _ => options,
        };
        let readable = |path: &PathBuf| {
            std::fs::File::open(path)
                .map(|_| path.clone())
                .map_err(|error| Diagnostic::io("read", path, &error))
        };
        if let Some(path) = &self.credentials {
            options = options
                .credentials_file(path)
                .await
                .map_err(|error| Diagnostic::io("read", path, &error))?;
        }
        if let Some(path) = &self.authority {
            options = options
                .add_root_certificates(readable(path)?)
                .require_tls(true);
        }
        if let Some((certificate, key)) = &self.identity {
            options = options
                .add_client_certificate(readable(certificate)?, readable(key)?)
                .require_tls(true);
        }
        Ok((servers, options))
    }
}

/// Without its `%XX` escapes.
fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text)
        .decode_utf8_lossy()
        .into_owned()
}

#[derive(Clone)]
pub(super) struct Broker {
    pub client: Client,
    pub jetstream: jetstream::Context,
    broken: Arc<Notify>,
}

impl Broker {
    /// Waits for a broker that is not there yet, but not for one that says no. `None` if told to stop meanwhile.
    pub async fn connect(
        address: &Address,
        log: &Arc<dyn Progress + Send>,
        stop: &Stop,
    ) -> Result<Option<Self>, Diagnostic> {
        let mut warned = false;
        loop {
            let (servers, options) = address.resolve().await?;
            let broken = Arc::new(Notify::new());
            let (listener, alarm) = (log.clone(), broken.clone());
            let options = options.event_callback(move |event| {
                match event {
                    async_nats::Event::Disconnected => alarm.notify_waiters(),
                    async_nats::Event::ServerError(error) => {
                        listener.send(Event::Warning(&error.to_string()))
                    }
                    _ => {}
                }
                async {}
            });
            let error = match options.connect(servers).await {
                Ok(client) => {
                    return Ok(Some(Self {
                        jetstream: jetstream::new(client.clone()),
                        client,
                        broken,
                    }));
                }
                Err(error) => error,
            };
            if !matches!(
                error.kind(),
                ConnectErrorKind::Io | ConnectErrorKind::TimedOut | ConnectErrorKind::Dns
            ) {
                return Err(Diagnostic::new(format!("cannot connect to NATS: {error}"))
                    .help("check the user and password in the URL, and the --nats-* files"));
            }
            if !std::mem::replace(&mut warned, true) {
                log.send(Event::Warning(&format!(
                    "cannot reach NATS ({error}); trying until it answers"
                )));
            }
            if !stop.sleep(RETRY).await {
                return Ok(None);
            }
        }
    }

    pub fn is_up(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    /// Fails as soon as the connection does: an answer to what was asked before will never come.
    pub async fn while_up<T>(
        &self,
        call: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let broken = self.broken.notified();
        if self.is_up() {
            tokio::select! {
                outcome = call => return outcome,
                () = broken => {}
            }
        }
        Err(Error::new(
            "the connection to NATS is lost; trying until it is back",
        ))
    }

    /// Returns when the stream has stored the message.
    pub async fn send(&self, subject: String, message: &impl Serialize) -> Result<(), Error> {
        let stored = self
            .jetstream
            .publish(subject, encode(message)?.into())
            .await
            .doing(|| "send to NATS")?;
        stored.await.map(drop).doing(|| "send to NATS")
    }

    /// Sends with no promise, and nothing at all while there is no connection to send on.
    pub async fn mention(&self, subject: String, message: &impl Serialize) {
        if let Ok(bytes) = encode(message)
            && self.is_up()
        {
            drop(self.client.publish(subject, bytes.into()).await);
        }
    }

    pub async fn objects(&self) -> Result<ObjectStore, Error> {
        self.jetstream
            .get_object_store(wire::OBJECTS)
            .await
            .doing(|| "open the object store")
    }

    /// Gives the id of the new copy.
    pub async fn upload(
        &self,
        name: &str,
        mut content: impl AsyncRead + Unpin,
    ) -> Result<String, Error> {
        let chunk_size = Some(self.client.max_payload().min(CHUNK));
        let about = ObjectMetadata {
            name: name.to_owned(),
            chunk_size,
            ..Default::default()
        };
        Ok(self
            .objects()
            .await?
            .put(about, &mut content)
            .await
            .doing(|| format!("store the object {name}"))?
            .nuid)
    }

    /// The id of the copy that is stored under `name`.
    pub async fn copy_of(&self, name: &str) -> Result<Option<String>, Error> {
        Ok(self
            .objects()
            .await?
            .info(name)
            .await
            .ok()
            .filter(|info| !info.deleted)
            .map(|info| info.nuid))
    }

    /// `false` if the object is missing, or not whole although the broker answers.
    pub async fn download(
        &self,
        name: &str,
        into: &mut (impl AsyncWrite + Unpin),
    ) -> Result<bool, Error> {
        let what = || format!("fetch the object {name}");
        let mut object = match self.objects().await?.get(name).await {
            Err(error) if error.kind() == GetErrorKind::NotFound => return Ok(false),
            object => object.doing(what)?,
        };
        let mut buffer = vec![0; CHUNK];
        loop {
            match tokio::time::timeout(2 * PATIENCE, object.read(&mut buffer)).await {
                Ok(Ok(0)) => return into.flush().await.map(|()| true).doing(what),
                Ok(Ok(count)) => into.write_all(&buffer[..count]).await.doing(what)?,
                _ => return self.objects().await.map(|_| false),
            }
        }
    }

    pub async fn wrap<T: Serialize>(&self, value: T) -> Result<Parcel<T>, Error> {
        let bytes = encode(&value)?;
        if bytes.len() + ENVELOPE <= self.client.max_payload() {
            return Ok(Parcel::Inline(value));
        }
        let name = format!("parcel-{}", crate::service::random_hex::<12>()?);
        self.upload(&name, bytes.as_slice()).await?;
        Ok(Parcel::Object(name))
    }

    /// `None` if the parcel's object is gone.
    pub async fn unwrap<T: DeserializeOwned + Clone>(
        &self,
        parcel: &Parcel<T>,
    ) -> Result<Option<T>, Error> {
        let mut bytes = Vec::new();
        match parcel {
            Parcel::Inline(value) => Ok(Some(value.clone())),
            Parcel::Object(name) if self.download(name, &mut bytes).await? => {
                Ok(serde_json::from_slice(&bytes).ok())
            }
            Parcel::Object(_) => Ok(None),
        }
    }
}

/// Keeps a failure that lasts from filling the log.
#[derive(Default)]
pub(super) struct Complaints(Mutex<Option<(String, Instant)>>);

impl Complaints {
    const QUIET: Duration = Duration::from_secs(60);

    pub fn tell(&self, log: &dyn Progress, error: &Error) {
        let (mut last, text) = (locked(&self.0), error.to_string());
        if last
            .as_ref()
            .is_none_or(|(said, when)| *said != text || when.elapsed() > Self::QUIET)
        {
            log.send(Event::Warning(&text));
            *last = Some((text, Instant::now()));
        }
    }
}

/// The consumer's next message, if it has one now.
pub(super) async fn take(consumer: &PullConsumer) -> Result<Option<Message>, Error> {
    let what = || "ask NATS for work";
    let mut batch = consumer
        .fetch()
        .max_messages(1)
        .messages()
        .await
        .doing(what)?;
    tokio::time::timeout(PATIENCE, batch.next())
        .await
        .doing(what)?
        .transpose()
        .doing(what)
}

pub(super) fn encode(message: &impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(message).doing(|| "write a message")
}

/// Names a version of the settings.
pub(super) fn fingerprint(settings: &[u8]) -> String {
    testdata::hash(settings)[..16].to_owned()
}
