//! The spawners, and the choice of a tier.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::channel::Channel;
use super::protocol::{Order, Settings};
use super::session::Session;
use super::spawner::SPAWNER_NAME;
use super::{Command, Data, Isolation, Limits, Profile, Run, Tier, View, logging};
use crate::base::error::Error;

/// With fewer idle spawners than this, another is started rather than one's view changed: a solution and its
/// checker take turns, and each should find its own.
const FEW_IDLE: usize = 3;
const MOST_IDLE: usize = 256;

pub(crate) struct Sandbox {
    settings: Settings,
    hidden: BTreeSet<PathBuf>,
    /// The longest idle comes first.
    idle: Mutex<Vec<Spawner>>,
    runs: AtomicU64,
}

pub(super) struct Spawner {
    pub channel: Channel,
    process: Child,
    /// A hash of the view that it has ready; `None` before its first real program.
    view: Option<u64>,
}

impl Sandbox {
    /// `hidden` stays unreadable even inside a folder that a program may read.
    pub fn new(isolation: Isolation, hidden: &[PathBuf]) -> Result<Self, Error> {
        let tiers: &[Tier] = match isolation {
            Isolation::Auto => &[Tier::Namespaces, Tier::Landlock],
            Isolation::Namespaces => &[Tier::Namespaces],
            Isolation::Landlock => &[Tier::Landlock],
            Isolation::None => &[Tier::None],
        };
        let mut message = String::from("cannot set up a sandbox, so nothing was run");
        for &tier in tiers {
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
        Err(Error::new(
            message
                + "\n`judge doctor` shows the cure; `--isolation none` runs programs that you trust",
        ))
    }

    /// Goes through every step of a run but the last, since a machine may allow the first ones only.
    pub fn try_tier(tier: Tier, hidden: &[PathBuf]) -> io::Result<Self> {
        let temporary = std::env::temp_dir();
        let temporary = temporary.canonicalize().unwrap_or(temporary);
        let hidden = hidden.iter().chain([&temporary]).cloned().collect();
        let sandbox = Self {
            settings: Settings { tier, temporary },
            hidden,
            idle: Mutex::default(),
            runs: AtomicU64::new(0),
        };
        let nothing = Command {
            executable: PathBuf::new(),
            args: Vec::new(),
            env: Vec::new(),
            view: View::default(),
            profile: Profile::Single,
        };
        let limits = Limits {
            cpu: Duration::from_secs(1),
            wall: Duration::from_secs(1),
            memory: 1 << 30,
            output: 0,
        };
        let run = Run {
            args: &[],
            stdin: Data::Bytes(b""),
            files: &[],
            collect: &[],
            limits,
        };
        Session::rehearse(&sandbox, &nothing, &run)?;
        sandbox
            .idle()
            .iter_mut()
            .for_each(|spawner| spawner.view = None);
        Ok(sandbox)
    }

    pub fn tier(&self) -> Tier {
        self.settings.tier
    }

    /// Lets a program read `paths` too.
    pub fn view(&self, paths: Vec<PathBuf>) -> View {
        View::new(paths, &self.hidden)
    }

    /// The run that tests the tier is number 0, so real runs count from 1.
    pub(super) fn next_run_number(&self) -> u64 {
        self.runs.fetch_add(1, Ordering::Relaxed)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Spawner>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A living spawner, with the view of `command` ready if any has.
    pub(super) fn take(&self, command: &Command) -> io::Result<Spawner> {
        let view = Some(
            BuildHasherDefault::<DefaultHasher>::new().hash_one((&command.view, command.profile)),
        );
        loop {
            let mut idle = self.idle();
            let showing = |view| idle.iter().rposition(|spawner| spawner.view == view);
            let place = showing(view)
                .or_else(|| showing(None))
                .or((idle.len() >= FEW_IDLE).then_some(0));
            let found = place.map(|place| idle.remove(place));
            drop(idle);
            let mut spawner = match found {
                Some(spawner) if spawner.has_died() => continue,
                Some(spawner) => spawner,
                None => Spawner::start(&self.settings)?,
            };
            spawner.view = view;
            return Ok(spawner);
        }
    }

    pub(super) fn give_back(&self, spawner: Spawner) {
        let mut idle = self.idle();
        if idle.len() < MOST_IDLE {
            idle.push(spawner);
        }
    }
}

impl Drop for Sandbox {
    /// Lets the spawners end side by side before each is waited for.
    fn drop(&mut self) {
        self.idle()
            .iter()
            .for_each(|spawner| spawner.channel.hang_up());
    }
}

impl Spawner {
    /// It lives until its channel closes, whatever becomes of the thread that started it.
    fn start(settings: &Settings) -> io::Result<Self> {
        let (channel, far_end) = Channel::pair()?;
        channel.send(&Order::SetUp(Cow::Borrowed(settings)), &[])?;
        let process = std::process::Command::new("/proc/self/exe")
            .arg0(SPAWNER_NAME)
            .env_clear()
            .stdin(far_end)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot start /proc/self/exe: {error}")))?;
        Ok(Self {
            channel,
            process,
            view: None,
        })
    }

    /// An idle spawner has nothing to say, so anything to read is its end.
    fn has_died(&self) -> bool {
        poll(
            &mut [PollFd::new(&self.channel, PollFlags::IN)],
            Some(&Timespec::default()),
        ) == Ok(1)
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        self.channel.hang_up();
        let _ = self.process.wait();
    }
}
