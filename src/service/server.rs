//! `judge serve`: runs the API, and beside it either local grading or the dispatch to a broker.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;

use tokio::net::TcpListener;

use super::api::{self, ApiState};
use super::connections::{BoundedListener, Connection, ConnectionLimits};
use super::grading::require_isolation;
use super::nats::{self, Remote};
use super::shutdown::Shutdown;
use super::state::ServerState;
use super::store::Store;
use super::{local, runtime};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::progress::Progress;
use crate::config::Config;
use crate::context::Context;

/// How long a stopping server waits for the requests that are in progress.
const REQUEST_GRACE_PERIOD: Duration = Duration::from_secs(5);

pub(crate) struct ServerOptions {
    pub listen: SocketAddr,
    /// The default is `judge.db` in the workspace.
    pub database: Option<PathBuf>,
    pub token: String,
    pub max_source: u64,
    pub max_queue: u32,
    pub connections: ConnectionLimits,
    pub remote: Option<Remote>,
}

/// Serves until SIGTERM or SIGINT. `on_ready` gets the address once requests are accepted.
pub(crate) fn serve(
    config: Config,
    progress: Arc<dyn Progress + Send>,
    options: ServerOptions,
    on_ready: impl FnOnce(SocketAddr),
) -> Result<(), Failure> {
    let ServerOptions {
        listen,
        database,
        token,
        max_source,
        max_queue,
        connections,
        remote,
    } = options;
    require_isolation(&config)?;
    let root = config.require_workspace()?;
    let database = database.unwrap_or_else(|| root.join("judge.db"));
    let context = Arc::new(Context::new(config, database_files(&database), progress)?);
    let connections = connections.fitted_to_open_files(context.jobs);
    log::debug!("taking up to {} connections at once", connections.most);
    let store = Store::open(&database)?;
    if remote.is_none() {
        // A machine that cannot start the sandbox should fail now, and not on the first job.
        context.runner()?;
    }
    runtime::run(async |shutdown| {
        let listener = bind(listen).await?;
        store.recover(remote.is_some()).await?;
        on_ready(listener.local_addr().doing(|| "read the address")?);
        let server = Arc::new(ServerState::new(context, store, shutdown.clone()));
        let router = api::router(ApiState {
            server: server.clone(),
            token_hash: blake3::hash(token.as_bytes()),
            max_source,
            max_queue,
        });
        tokio::try_join!(
            answer_requests(
                BoundedListener::new(listener, connections),
                router,
                shutdown
            ),
            run_jobs(server, remote)
        )?;
        Ok(())
    })
}

async fn bind(address: SocketAddr) -> Result<TcpListener, Diagnostic> {
    TcpListener::bind(address).await.map_err(|error| {
        Diagnostic::new(format!("cannot listen on {address}: {error}"))
            .help("choose another address with --listen")
    })
}

async fn answer_requests(
    listener: BoundedListener,
    router: Router,
    shutdown: Shutdown,
) -> Result<(), Failure> {
    let service = router.into_make_service_with_connect_info::<Connection>();
    let http = axum::serve(listener, service).with_graceful_shutdown({
        let shutdown = shutdown.clone();
        async move { shutdown.requested().await }
    });
    let grace_period = async {
        shutdown.requested().await;
        tokio::time::sleep(REQUEST_GRACE_PERIOD).await;
    };
    tokio::select! {
        served = http => Ok(served.doing(|| "serve")?),
        () = grace_period => Ok(()),
    }
}

async fn run_jobs(server: Arc<ServerState>, remote: Option<Remote>) -> Result<(), Failure> {
    match remote {
        Some(remote) => nats::dispatch(server, remote).await?,
        None => local::run(server).await,
    }
    Ok(())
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
