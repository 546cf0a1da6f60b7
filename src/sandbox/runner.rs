//! Chooses a tier, and runs programs in it.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::pool::Pool;
use super::protocol::Settings;
use super::session::Session;
use super::{
    Command, Data, Exit, Facts, InteractiveFacts, Isolation, Limits, Profile, Run, Tier, View,
    interactive, logging,
};
use crate::base::error::Error;
use crate::base::units::GIB;

pub(crate) struct Sandbox {
    pool: Pool,
    hidden: BTreeSet<PathBuf>,
}

impl Sandbox {
    /// `hidden` stays unreadable even inside a folder that a program may read.
    pub fn new(isolation: Isolation, hidden: &[PathBuf]) -> Result<Self, Error> {
        let mut message = String::from("cannot set up a sandbox, so nothing was run");
        for &tier in isolation.tiers() {
            match Self::try_tier(tier, hidden) {
                Ok(sandbox) => {
                    logging::tier_chosen(tier, isolation);
                    return Ok(sandbox);
                }
                Err(why) => {
                    logging::tier_failed(tier, &why);
                    message += &format!("\n  {}: {why}", tier.name());
                }
            }
        }
        message += "\n`judge doctor` shows a fix; use `--isolation none` only for trusted programs";
        Err(Error::new(message))
    }

    pub fn try_tier(tier: Tier, hidden: &[PathBuf]) -> io::Result<Self> {
        let temporary = std::env::temp_dir();
        let temporary = temporary.canonicalize().unwrap_or(temporary);
        let hidden = hidden.iter().chain([&temporary]).cloned().collect();
        let pool = Pool::new(Settings { tier, temporary });
        check_set_up(&pool)?;
        Ok(Self { pool, hidden })
    }

    pub fn tier(&self) -> Tier {
        self.pool.tier()
    }

    /// Lets a program read `paths` as well as the system's software.
    pub fn view(&self, paths: Vec<PathBuf>) -> View {
        View::new(paths, &self.hidden)
    }

    pub fn run(&self, command: &Command, run: &Run) -> io::Result<Facts> {
        let (session, facts) = Session::run_to_end(&self.pool, command, run, false)?;
        session.close();
        Ok(facts)
    }

    /// Runs a compiler. If it succeeds, the `wanted` regular files are copied into `products`.
    pub fn compile(
        &self,
        command: &Command,
        run: &Run,
        wanted: impl Fn(&Path) -> bool,
        products: &Path,
    ) -> io::Result<Facts> {
        let (session, facts) = Session::run_to_end(&self.pool, command, run, true)?;
        let succeeded = facts.exit == Exit::Code(0) && facts.limit.is_none();
        if succeeded && let Some(folder) = session.folder() {
            folder.copy_out(wanted, products)?;
        }
        session.close();
        Ok(facts)
    }

    /// Runs two programs, each reading what the other writes.
    pub fn run_interactive(
        &self,
        solution: (&Command, &Run),
        interactor: (&Command, &Run),
        records: bool,
    ) -> io::Result<InteractiveFacts> {
        interactive::run(&self.pool, solution, interactor, records)
    }
}

/// Takes every step of a run up to `execve`, because a machine may allow only the first few.
fn check_set_up(pool: &Pool) -> io::Result<()> {
    let no_program = Command {
        executable: PathBuf::new(),
        args: Vec::new(),
        env: Vec::new(),
        view: View::default(),
        profile: Profile::Single,
        stack: None,
    };
    let run = Run {
        args: &[],
        stdin: Data::Bytes(b""),
        files: &[],
        collect: &[],
        limits: Limits {
            cpu: Duration::from_secs(1),
            wall: Duration::from_secs(1),
            memory: GIB,
            output: 0,
        },
    };
    Session::dry_run(pool, &no_program, &run)?;
    pool.mark_all_unused();
    Ok(())
}
