//! `judge serve`: the API on one side, and local grading or the broker on the other.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;

use super::api::{self, Api};
use super::desk::Desk;
use super::store::Store;
use super::{Address, local, nats, require_isolation};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::progress::Progress;
use crate::config::Config;
use crate::context::Context;

/// How long a stopping server waits for clients that are in the middle of a request.
const LAST_REQUESTS: Duration = Duration::from_secs(5);

pub(crate) struct ServerOptions {
    pub listen: SocketAddr,
    /// `judge.db` in the workspace if there is none.
    pub database: Option<PathBuf>,
    pub token: String,
    pub largest_source: u64,
    pub longest_queue: u32,
    pub remote: Option<Remote>,
}

pub(crate) struct Remote {
    pub address: Address,
    /// A worker that is silent for this long loses its job.
    pub deadline: Duration,
}

/// Serves until SIGTERM or SIGINT. `ready` is told the address once requests are taken.
pub(crate) fn serve(
    config: Config,
    progress: Arc<dyn Progress + Send>,
    options: ServerOptions,
    ready: impl FnOnce(SocketAddr),
) -> Result<(), Failure> {
    let ServerOptions {
        listen,
        database,
        token,
        largest_source,
        longest_queue,
        remote,
    } = options;
    require_isolation(&config)?;
    let root = config.require_workspace()?;
    let database = database.unwrap_or_else(|| root.join("judge.db"));
    let context = Arc::new(Context::new(config, database_files(&database), progress)?);
    let store = Store::open(&database)?;
    if remote.is_none() {
        context.runner()?;
    }
    super::run(async |stop| {
        let listener = tokio::net::TcpListener::bind(listen)
            .await
            .map_err(|error| {
                Diagnostic::new(format!("cannot listen on {listen}: {error}"))
                    .help("choose another address with --listen")
            })?;
        store.recover(remote.is_some()).await?;
        ready(listener.local_addr().doing(|| "read the address")?);
        let desk = Arc::new(Desk::new(context, store, stop.clone()));
        let router = api::router(Api {
            desk: desk.clone(),
            token: blake3::hash(token.as_bytes()),
            largest_source,
            longest_queue,
        });
        // Events are small, and must not wait for the next one.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let asked = stop.clone();
        let http = axum::serve(listener, router)
            .with_graceful_shutdown(async move { asked.asked().await });
        let requests = async {
            tokio::select! {
                served = http => served.doing(|| "serve").map_err(Failure::from),
                () = async { stop.asked().await; tokio::time::sleep(LAST_REQUESTS).await } => Ok(()),
            }
        };
        let jobs = async {
            match remote {
                Some(remote) => nats::dispatch(desk, remote).await,
                None => {
                    local::run(desk).await;
                    Ok(())
                }
            }
        };
        tokio::try_join!(requests, jobs).map(drop)
    })
}

/// The database, and the files that SQLite keeps beside it.
fn database_files(database: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for suffix in ["", "-wal", "-shm"] {
        let mut name = database.as_os_str().to_owned();
        name.push(suffix);
        files.push(PathBuf::from(name));
    }
    files
}
