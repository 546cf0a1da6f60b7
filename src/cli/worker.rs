//! `judge worker`.

use std::path::PathBuf;

use serde_json::json;

use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::{printable, units};
use crate::service::{self, Address, WorkerOptions};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The NATS server that `judge serve --nats` uses
    #[arg(long, value_name = "URL", env = "JUDGE_NATS", hide_env_values = true)]
    nats: String,
    /// What results call this worker [default: HOST-PID]
    #[arg(long)]
    name: Option<String>,
    /// Take jobs in these languages only [default: all that are installed]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    languages: Vec<String>,
    /// The most disk for fetched problems
    #[arg(long, value_name = "SIZE", default_value = "8GiB", value_parser = units::parse_size)]
    cache_size: u64,
    #[command(flatten)]
    access: NatsArgs,
}

#[derive(clap::Args)]
#[command(
    next_help_heading = "Access to NATS, beside nats://USER:PASSWORD@HOST and nats://TOKEN@HOST"
)]
pub(super) struct NatsArgs {
    /// A .creds file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_credentials: Option<PathBuf>,
    /// Use TLS, and trust this authority
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// Use TLS, and show this certificate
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
            authority: self.nats_ca,
            identity,
        }
    }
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
    let (context, name) = (&shell.context(&[], &[])?, &options.name);
    service::work(context, &options, |languages| {
        shell.say(format_args!(
            "Worker {name} takes {} at a time: {}",
            units::counted(context.jobs, "job"),
            languages.join(", ")
        ));
        shell.json(json!({"worker": name, "languages": languages}));
    })?;
    Ok(Status::Passed)
}
