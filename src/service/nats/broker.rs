//! The connection to NATS, and the calls that both the server and the workers make on it.

use std::sync::Arc;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::jetstream;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::object_store::{GetErrorKind, ObjectMetadata, ObjectStore};
use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, ServerAddr};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::Notify;

use super::address::Address;
use super::wire::{self, Payload};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error};
use crate::base::progress::{Event, Progress};
use crate::base::units::KIB;
use crate::service::identifiers::random_hex;
use crate::service::runtime::RETRY_DELAY;
use crate::service::shutdown::Shutdown;

/// The longest wait for one answer from the broker.
pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
/// The room in a message for everything but its payload.
const MESSAGE_OVERHEAD: usize = 4 * KIB as usize;
const CHUNK_SIZE: usize = 128 * KIB as usize;

#[derive(Clone)]
pub(super) struct Broker {
    pub client: Client,
    pub jetstream: jetstream::Context,
    disconnected: Arc<Notify>,
}

impl Broker {
    /// Waits for a broker that cannot be reached yet, but fails if one refuses the connection.
    /// Returns `None` on shutdown.
    pub async fn connect(
        address: &Address,
        progress: &Arc<dyn Progress + Send>,
        shutdown: &Shutdown,
    ) -> Result<Option<Self>, Diagnostic> {
        let servers = address.servers()?;
        let mut has_warned = false;
        loop {
            let options = address.connect_options(&servers).await?;
            let error = match Self::connect_once(&servers, options, progress.clone()).await {
                Ok(broker) => return Ok(Some(broker)),
                Err(error) => error,
            };
            if !is_unreachable(&error) {
                return Err(Diagnostic::new(format!("cannot connect to NATS: {error}"))
                    .help("check the user and password in the URL, and the --nats-* files"));
            }
            if !has_warned {
                let warning = format!("cannot reach NATS ({error}); trying until it answers");
                progress.send(Event::Warning(&warning));
                has_warned = true;
            }
            if !shutdown.sleep(RETRY_DELAY).await {
                return Ok(None);
            }
        }
    }

    async fn connect_once(
        servers: &[ServerAddr],
        options: ConnectOptions,
        progress: Arc<dyn Progress + Send>,
    ) -> Result<Self, ConnectError> {
        let disconnected = Arc::new(Notify::new());
        let notifier = disconnected.clone();
        let options = options
            .reconnect_delay_callback(reconnect_delay)
            .event_callback(move |event| {
                on_client_event(event, &notifier, &*progress);
                async {}
            });
        let client = options.connect(servers).await?;
        Ok(Self {
            jetstream: jetstream::new(client.clone()),
            client,
            disconnected,
        })
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Fails as soon as the connection is lost, because the answer to `call` will then never come.
    pub async fn while_connected<T>(
        &self,
        call: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let disconnected = self.disconnected.notified();
        if self.is_connected() {
            tokio::select! {
                result = call => return result,
                () = disconnected => {}
            }
        }
        Err(Error::new(
            "the connection to NATS was lost; trying to reconnect",
        ))
    }

    /// Returns when a stream has stored the message.
    pub async fn send(&self, subject: String, message: &impl Serialize) -> Result<(), Error> {
        let bytes = wire::encode(message)?;
        let published = self.jetstream.publish(subject, bytes.into()).await;
        let acknowledgement = published.doing(|| "send to NATS")?;
        acknowledgement.await.doing(|| "send to NATS")?;
        Ok(())
    }

    /// Sends a message that may be lost. Nothing is sent or buffered while there is no connection.
    pub async fn send_best_effort(&self, subject: String, message: &impl Serialize) {
        if let Ok(bytes) = wire::encode(message)
            && self.is_connected()
        {
            let _ = self.client.publish(subject, bytes.into()).await;
        }
    }

    /// `action` completes "cannot ..." in the error.
    pub async fn consumer(
        &self,
        stream: &str,
        name: &str,
        action: &str,
    ) -> Result<PullConsumer, Error> {
        let consumer = self.jetstream.get_consumer_from_stream(name, stream).await;
        consumer.doing(|| action)
    }

    pub async fn object_store(&self) -> Result<ObjectStore, Error> {
        let store = self.jetstream.get_object_store(wire::OBJECT_STORE).await;
        store.doing(|| "open the object store")
    }

    /// Returns the id of this upload.
    pub async fn upload(
        &self,
        name: &str,
        mut content: impl AsyncRead + Unpin,
    ) -> Result<String, Error> {
        let metadata = ObjectMetadata {
            name: name.to_owned(),
            chunk_size: Some(self.client.max_payload().min(CHUNK_SIZE)),
            ..Default::default()
        };
        let store = self.object_store().await?;
        let stored = store.put(metadata, &mut content).await;
        let info = stored.doing(|| format!("store the object {name}"))?;
        Ok(info.nuid)
    }

    /// Returns the id of the upload that is stored under `name`.
    pub async fn upload_id(&self, name: &str) -> Result<Option<String>, Error> {
        let store = self.object_store().await?;
        match store.info(name).await {
            Ok(info) if !info.deleted => Ok(Some(info.nuid)),
            Ok(_) | Err(_) => Ok(None),
        }
    }

    /// Returns `false` if the object is missing or incomplete.
    pub async fn download(
        &self,
        name: &str,
        output: &mut (impl AsyncWrite + Unpin),
    ) -> Result<bool, Error> {
        let action = format!("fetch the object {name}");
        let store = self.object_store().await?;
        let mut object = match store.get(name).await {
            Err(error) if error.kind() == GetErrorKind::NotFound => return Ok(false),
            object => object.doing(|| &action)?,
        };
        let mut buffer = vec![0; CHUNK_SIZE];
        loop {
            let read = tokio::time::timeout(2 * REQUEST_TIMEOUT, object.read(&mut buffer)).await;
            let Ok(Ok(length)) = read else {
                // The object is at fault only if the broker still answers.
                self.object_store().await?;
                return Ok(false);
            };
            if length == 0 {
                output.flush().await.doing(|| &action)?;
                return Ok(true);
            }
            output
                .write_all(&buffer[..length])
                .await
                .doing(|| &action)?;
        }
    }

    /// Uploads `value` to the object store if it is too large for a message.
    pub async fn make_payload<T: Serialize>(&self, value: T) -> Result<Payload<T>, Error> {
        let bytes = wire::encode(&value)?;
        if bytes.len() + MESSAGE_OVERHEAD <= self.client.max_payload() {
            return Ok(Payload::Inline(value));
        }
        let name = format!("parcel-{}", random_hex::<12>()?);
        self.upload(&name, bytes.as_slice()).await?;
        Ok(Payload::Object(name))
    }

    /// Returns `None` if the payload's object is missing or damaged.
    pub async fn read_payload<T: DeserializeOwned + Clone>(
        &self,
        payload: &Payload<T>,
    ) -> Result<Option<T>, Error> {
        let name = match payload {
            Payload::Inline(value) => return Ok(Some(value.clone())),
            Payload::Object(name) => name,
        };
        let mut bytes = Vec::new();
        if !self.download(name, &mut bytes).await? {
            return Ok(None);
        }
        Ok(serde_json::from_slice(&bytes).ok())
    }
}

fn is_unreachable(error: &ConnectError) -> bool {
    matches!(
        error.kind(),
        ConnectErrorKind::Io | ConnectErrorKind::TimedOut | ConnectErrorKind::Dns
    )
}

/// The delay grows over the first five tries.
fn reconnect_delay(tries: usize) -> Duration {
    RETRY_DELAY * tries.min(5) as u32 / 5
}

fn on_client_event(event: async_nats::Event, disconnected: &Notify, progress: &dyn Progress) {
    match event {
        async_nats::Event::Disconnected => disconnected.notify_waiters(),
        async_nats::Event::ServerError(error) => progress.send(Event::Warning(&error.to_string())),
        _ => {}
    }
}
