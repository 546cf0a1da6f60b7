//! `judge worker`: its arguments and start-up output, and the options for access to NATS.

use std::path::PathBuf;

use serde::Serialize;

use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::{printable, units};
use crate::service::{self, Address, WorkerOptions};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The NATS server that `judge serve --nats` uses
    #[arg(long, value_name = "URL", env = "JUDGE_NATS", hide_env_values = true)]
    nats: String,
    /// The worker's name in results [default: HOST-PID]
    #[arg(long)]
    name: Option<String>,
    /// Take jobs in these languages only [default: all that are installed]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    languages: Vec<String>,
    /// The maximum disk space for downloaded problems
    #[arg(long, value_name = "SIZE", default_value = "8GiB", value_parser = units::parse_size)]
    cache_size: u64,
    #[command(flatten)]
    access: NatsArgs,
}

#[derive(clap::Args)]
#[command(
    next_help_heading = "Access to NATS, in addition to nats://USER:PASSWORD@HOST and \
        nats://TOKEN@HOST"
)]
pub(super) struct NatsArgs {
    /// A .creds file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_credentials: Option<PathBuf>,
    /// Use TLS, and trust this certificate authority
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// Use TLS, with this client certificate
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// The certificate's key
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl NatsArgs {
    pub fn address(self, urls: String) -> Address {
        let identity = self.nats_cert.zip(self.nats_key);
        Address {
            urls,
            credentials: self.nats_credentials,
            certificate_authority: self.nats_ca,
            identity,
        }
    }
}

/// What `--json` prints when the worker is ready.
#[derive(Serialize)]
struct WorkerReady<'a> {
    worker: &'a str,
    languages: &'a [String],
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let Args {
        nats,
        name,
        languages,
        cache_size,
        access,
    } = args;
    let name = name.unwrap_or_else(|| format!("{}-{}", service::host_name(), std::process::id()));
    let options = WorkerOptions {
        address: access.address(nats),
        name: printable::line(name.as_bytes()),
        languages,
        cache_size,
    };
    let context = shell.context(&[], &[])?;
    service::work(&context, &options, |languages| {
        announce(shell, &options.name, context.jobs, languages);
    })?;
    Ok(Status::Passed)
}

fn announce(shell: &Shell, worker: &str, jobs: usize, languages: &[String]) {
    let jobs = units::counted(jobs, "job");
    let list = languages.join(", ");
    shell.say(format_args!(
        "Worker {worker} takes {jobs} at a time: {list}"
    ));
    shell.json(WorkerReady { worker, languages });
}
