//! `judge serve`: the arguments and the start-up output of the HTTP server.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::worker::NatsArgs;
use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units::{self, MIB};
use crate::service::{self, ConnectionLimits, Remote, ServerOptions};

const TOKEN_VARIABLE: &str = "JUDGE_TOKEN";
const LARGEST_MAX_SOURCE: u64 = 16 * MIB;

#[derive(clap::Args)]
#[command(after_help = "Requests need the bearer token in JUDGE_TOKEN. \
                  If it is not set, a token is generated and printed.")]
pub(super) struct Args {
    /// The address to listen on; a port alone means 127.0.0.1, and port 0 picks a free port
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    #[arg(value_parser = parse_address)]
    listen: SocketAddr,
    /// Where submissions and results are kept [default: judge.db in the workspace]
    #[arg(long, value_name = "FILE")]
    database: Option<PathBuf>,
    /// The maximum size of one submission
    #[arg(long, value_name = "SIZE", default_value = "256KiB", value_parser = parse_max_source)]
    max_source: u64,
    /// The maximum number of unfinished submissions
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_queue: u32,
    /// The maximum number of open connections; it is lowered to fit the limit on open files
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_connections: u32,
    /// Close a connection that sends no request, or reads nothing, for this long
    #[arg(long, value_name = "TIME", default_value = "75s", value_parser = parse_deadline)]
    idle_timeout: Duration,
    /// Send the jobs to workers through this NATS server
    #[arg(long, value_name = "URL", env = "JUDGE_NATS", hide_env_values = true)]
    nats: Option<String>,
    /// If a worker does not respond for this long, its job is given out again
    #[arg(long, value_name = "TIME", default_value = "30s", requires = "nats")]
    #[arg(value_parser = parse_deadline)]
    deadline: Duration,
    #[command(flatten)]
    access: NatsArgs,
}

/// What `--json` prints when the server is ready.
#[derive(Serialize)]
struct ServerReady<'a> {
    url: String,
    /// The token is printed only if the server generated it.
    token: Option<&'a str>,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let Args {
        listen,
        database,
        max_source,
        max_queue,
        max_connections,
        idle_timeout,
        nats,
        deadline,
        access,
    } = args;
    let mut generated_token = None;
    let token = match token_from_environment()? {
        Some(token) => token,
        None => {
            let token = service::random_hex::<24>()?;
            generated_token = Some(token.clone());
            token
        }
    };
    let remote = nats.map(|urls| Remote {
        address: access.address(urls),
        deadline,
    });
    let options = ServerOptions {
        listen,
        database,
        token,
        max_source,
        max_queue,
        connections: ConnectionLimits {
            most: max_connections,
            idle_timeout,
        },
        remote,
    };
    let config = shell.config()?;
    service::serve(config, shell.terminal.clone(), options, |address| {
        announce(shell, address, generated_token.as_deref());
    })?;
    Ok(Status::Passed)
}

fn announce(shell: &Shell, address: SocketAddr, generated_token: Option<&str>) {
    let url = format!("http://{address}");
    shell.say(format_args!("Listening on {url}"));
    if let Some(token) = generated_token {
        shell.say(format_args!(
            "{TOKEN_VARIABLE} is not set, so the token until this server stops is {token}"
        ));
    }
    shell.json(ServerReady {
        url,
        token: generated_token,
    });
}

fn token_from_environment() -> Result<Option<String>, Diagnostic> {
    let value = std::env::var_os(TOKEN_VARIABLE).unwrap_or_default();
    let token = value.to_string_lossy().trim().to_owned();
    if token.is_empty() {
        return Ok(None);
    }
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        let message = format!("{TOKEN_VARIABLE} cannot be sent in a header");
        return Err(Diagnostic::new(message).help("use only ASCII characters, with no spaces"));
    }
    Ok(Some(token))
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = text.strip_prefix("localhost:").unwrap_or(text);
    if let Ok(port) = port.parse() {
        return Ok(SocketAddr::from(([127, 0, 0, 1], port)));
    }
    text.parse()
        .map_err(|_| format!("`{text}` is not an address; write 8080, 0.0.0.0:8080 or [::1]:8080"))
}

fn parse_max_source(text: &str) -> Result<u64, String> {
    let size = units::parse_size(text)?;
    if size > LARGEST_MAX_SOURCE {
        let limit = units::show_size(LARGEST_MAX_SOURCE);
        return Err(format!("use at most {limit}"));
    }
    Ok(size)
}

fn parse_deadline(text: &str) -> Result<Duration, String> {
    let deadline = units::parse_time(text)?;
    if deadline < Duration::from_secs(1) {
        return Err("use at least 1s".to_owned());
    }
    Ok(deadline)
}
