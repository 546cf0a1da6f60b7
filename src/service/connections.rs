//! Accepts a bounded number of connections, and closes those that are idle or slow.
//!
//! Each connection is an open file. Without a bound, clients could use up the files that grading
//! and the database need.

use std::io::{self, IoSlice};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::extract::connect_info::Connected;
use axum::serve::{IncomingStream, Listener};
use rustix::process::{self, Resource, Rlimit};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Interval, MissedTickBehavior};

use super::runtime::lock;

/// The open files that are kept for the database, the broker and the runtime.
const FILES_FOR_SERVER: u64 = 64;
/// The open files that are kept for each job that may run.
const FILES_PER_JOB: u64 = 32;
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// A client gets this long to send its request, even when others wait for its place.
const GRACE_PERIOD: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub(crate) struct ConnectionLimits {
    pub most: u32,
    /// How long a client may take to send the head of a request, or to read more of a response.
    pub idle_timeout: Duration,
}

pub(super) struct BoundedListener {
    listener: TcpListener,
    idle_timeout: Duration,
    places: Arc<Semaphore>,
    open: Vec<Weak<Shared>>,
    checks: Interval,
}

/// One client's connection. Its place is free again when the last clone is dropped.
#[derive(Clone)]
pub(super) struct Connection(Arc<Shared>);

struct Shared {
    stream: Mutex<TcpStream>,
    activity: Mutex<Activity>,
    _place: OwnedSemaphorePermit,
}

struct Activity {
    /// The number of [`Busy`] values.
    busy: usize,
    /// When the server last sent something or ended a request. Bytes from the client do not count,
    /// or a client could hold the connection by sending them slowly.
    last_progress: Instant,
    is_closed: bool,
}

/// While this exists, the client is waiting for the server, so its connection is not idle.
pub(super) struct Busy(Connection);

impl ConnectionLimits {
    /// Raises the limit on open files as far as is allowed, and lowers `most` to fit in it.
    pub(super) fn fitted_to_open_files(self, jobs: usize) -> Self {
        let maximum = process::getrlimit(Resource::Nofile).maximum;
        let raised = Rlimit {
            current: maximum,
            maximum,
        };
        // If this is refused, the present limit is used.
        let _ = process::setrlimit(Resource::Nofile, raised);
        let files = process::getrlimit(Resource::Nofile).current;
        let files = files.unwrap_or(u64::MAX);
        let spare = files.saturating_sub(FILES_FOR_SERVER + FILES_PER_JOB * jobs as u64);
        // A request may open a file of its own, to load a problem.
        let room = (spare / 2).max(files / 16).max(1);
        Self {
            most: self.most.min(room.try_into().unwrap_or(u32::MAX)),
            ..self
        }
    }
}

impl BoundedListener {
    pub fn new(listener: TcpListener, limits: ConnectionLimits) -> Self {
        let mut checks = tokio::time::interval(CHECK_INTERVAL);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            listener,
            idle_timeout: limits.idle_timeout,
            places: Arc::new(Semaphore::new(limits.most as usize)),
            open: Vec::new(),
            checks,
        }
    }

    async fn next_stream(&mut self) -> (TcpStream, SocketAddr) {
        loop {
            tokio::select! {
                biased;
                _ = self.checks.tick() => self.close_timed_out(),
                accepted = self.listener.accept() => match accepted {
                    Ok(accepted) => return accepted,
                    Err(error) => {
                        log::debug!("cannot accept a connection: {error}");
                        tokio::time::sleep(CHECK_INTERVAL).await;
                    }
                },
            }
        }
    }

    /// Idle clients cannot keep others out, because the one that has been idle longest gives way.
    async fn free_place(&mut self) -> OwnedSemaphorePermit {
        loop {
            if self.places.available_permits() == 0 {
                self.close_idlest();
            }
            tokio::select! {
                biased;
                Ok(place) = self.places.clone().acquire_owned() => return place,
                _ = self.checks.tick() => self.close_timed_out(),
            }
        }
    }

    fn close_timed_out(&mut self) {
        self.open.retain(|shared| shared.strong_count() > 0);
        for shared in self.open.iter().filter_map(Weak::upgrade) {
            if shared.idle_time() > self.idle_timeout {
                shared.close();
            }
        }
    }

    fn close_idlest(&self) {
        let open = self.open.iter().filter_map(Weak::upgrade);
        if let Some(idlest) = open.max_by_key(|shared| shared.idle_time())
            && idlest.idle_time() > GRACE_PERIOD
        {
            idlest.close();
        }
    }
}

impl Listener for BoundedListener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        let (stream, address) = self.next_stream().await;
        let place = self.free_place().await;
        // Events are small, and Nagle's algorithm would hold each one back.
        let _ = stream.set_nodelay(true);
        let shared = Arc::new(Shared {
            stream: Mutex::new(stream),
            activity: Mutex::new(Activity {
                busy: 0,
                last_progress: Instant::now(),
                is_closed: false,
            }),
            _place: place,
        });
        self.open.push(Arc::downgrade(&shared));
        (Connection(shared), address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

impl Shared {
    fn idle_time(&self) -> Duration {
        let activity = lock(&self.activity);
        if activity.busy > 0 || activity.is_closed {
            return Duration::ZERO;
        }
        activity.last_progress.elapsed()
    }

    /// The connection's task then finds the stream ended, and drops it.
    fn close(&self) {
        lock(&self.activity).is_closed = true;
        let _ = rustix::net::shutdown(&*lock(&self.stream), rustix::net::Shutdown::Both);
    }
}

impl Connection {
    pub fn busy(&self) -> Busy {
        lock(&self.0.activity).busy += 1;
        Busy(self.clone())
    }

    fn note_progress(&self) {
        lock(&self.0.activity).last_progress = Instant::now();
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let Self(connection) = self;
        connection.note_progress();
        lock(&connection.0.activity).busy -= 1;
    }
}

impl Connected<IncomingStream<'_, BoundedListener>> for Connection {
    fn connect_info(stream: IncomingStream<'_, BoundedListener>) -> Self {
        stream.io().clone()
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut *lock(&self.0.stream)).poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut *lock(&self.0.stream)).poll_write_vectored(context, slices);
        if written.is_ready() {
            self.note_progress();
        }
        written
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *lock(&self.0.stream)).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *lock(&self.0.stream)).poll_shutdown(context)
    }
}
