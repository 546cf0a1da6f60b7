//! `judge serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::worker::NatsArgs;
use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units::{self, MIB};
use crate::service::{self, Remote, ServerOptions};

const TOKEN: &str = "JUDGE_TOKEN";
const LARGEST_MAX_SOURCE: u64 = 16 * MIB;

#[derive(clap::Args)]
#[command(
    after_help = "Requests need the bearer token in JUDGE_TOKEN. If that is not set, one is made and printed."
)]
pub(super) struct Args {
    /// The address to listen on; a port alone is on loopback, and port 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = parse_address)]
    listen: SocketAddr,
    /// Where submissions and results are kept [default: judge.db in the workspace]
    #[arg(long, value_name = "FILE")]
    database: Option<PathBuf>,
    /// The most that one submission may hold
    #[arg(long, value_name = "SIZE", default_value = "256KiB", value_parser = parse_max_source)]
    max_source: u64,
    /// The most submissions that may be unfinished
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_queue: u32,
    /// Leave the grading to the workers of this NATS server
    #[arg(long, value_name = "URL", env = "JUDGE_NATS", hide_env_values = true)]
    nats: Option<String>,
    /// A worker that is silent for this long loses its job
    #[arg(long, value_name = "TIME", default_value = "30s", requires = "nats", value_parser = parse_deadline)]
    deadline: Duration,
    #[command(flatten)]
    access: NatsArgs,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let Args {
        listen,
        database,
        max_source,
        max_queue,
        nats,
        deadline,
        access,
    } = args;
    let given = given_token()?;
    let made = given
        .is_none()
        .then(service::random_hex::<24>)
        .transpose()?;
    let options = ServerOptions {
        listen,
        database,
        token: given.or(made.clone()).unwrap_or_default(),
        largest_source: max_source,
        longest_queue: max_queue,
        remote: nats.map(|urls| Remote {
            address: access.address(urls),
            deadline,
        }),
    };
    service::serve(
        shell.config()?,
        shell.terminal.clone(),
        options,
        |address| {
            shell.say(format_args!("Listening on http://{address}"));
            if let Some(token) = &made {
                shell.say(format_args!(
                    "{TOKEN} is not set, so the token until this server stops is {token}"
                ));
            }
            shell.json(json!({"url": format!("http://{address}"), "token": made}));
        },
    )?;
    Ok(Status::Passed)
}

fn given_token() -> Result<Option<String>, Diagnostic> {
    let value = std::env::var_os(TOKEN).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(None),
        token if token.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(token.to_owned())),
        _ => Err(
            Diagnostic::new(format!("{TOKEN} cannot be sent in a header"))
                .help("use ASCII with no blanks"),
        ),
    }
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse().ok();
    let address = port
        .map(|port| SocketAddr::from(([127, 0, 0, 1], port)))
        .or_else(|| text.parse().ok());
    address.ok_or_else(|| {
        format!("`{text}` is not an address; write 8080, 0.0.0.0:8080 or [::1]:8080")
    })
}

fn parse_max_source(text: &str) -> Result<u64, String> {
    let size = Some(units::parse_size(text)?).filter(|size| *size <= LARGEST_MAX_SOURCE);
    size.ok_or_else(|| format!("use at most {}", units::show_size(LARGEST_MAX_SOURCE)))
}

fn parse_deadline(text: &str) -> Result<Duration, String> {
    Some(units::parse_time(text)?)
        .filter(|time| time.as_secs() >= 1)
        .ok_or_else(|| "use at least 1s".to_owned())
}
