//! Starts spawners, and keeps the idle ones for later runs.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::channel::Channel;
use super::protocol::{Request, Settings};
use super::spawner::SPAWNER_NAME;
use super::{Command, HardLimits, Tier};

/// With fewer idle spawners than this, a new one is started instead of changing the view of one.
/// A solution and its checker alternate, and each should find a spawner with its own view.
const FEW_IDLE: usize = 3;
const MAX_IDLE: usize = 256;

pub(super) struct Pool {
    settings: Settings,
    /// Every spawner inherits these.
    pub hard_limits: HardLimits,
    /// The one that has been idle longest comes first.
    idle: Mutex<Vec<Spawner>>,
    runs: AtomicU64,
}

pub(super) struct Spawner {
    pub channel: Channel,
    process: Child,
    /// A hash of the view that it has set up. It is `None` before its first real program.
    view: Option<u64>,
}

impl Pool {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            hard_limits: HardLimits::read(),
            idle: Mutex::default(),
            runs: AtomicU64::new(0),
        }
    }

    pub fn tier(&self) -> Tier {
        self.settings.tier
    }

    /// The dry run that tests the tier is number 0, so real runs count from 1.
    pub fn next_run_number(&self) -> u64 {
        self.runs.fetch_add(1, Ordering::Relaxed)
    }

    /// Lets any program take the idle spawners, whatever view they have set up.
    pub fn mark_all_unused(&self) {
        for spawner in self.idle().iter_mut() {
            spawner.view = None;
        }
    }

    /// Returns a live spawner, if possible one that already has the view of `command`.
    pub fn take(&self, command: &Command) -> io::Result<Spawner> {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let view = hasher.hash_one((&command.view, command.profile));
        loop {
            let mut spawner = match self.take_idle(view) {
                Some(spawner) if spawner.has_died() => continue,
                Some(spawner) => spawner,
                None => Spawner::start(&self.settings)?,
            };
            spawner.view = Some(view);
            return Ok(spawner);
        }
    }

    fn take_idle(&self, view: u64) -> Option<Spawner> {
        let mut idle = self.idle();
        for wanted in [Some(view), None] {
            if let Some(index) = idle.iter().rposition(|spawner| spawner.view == wanted) {
                return Some(idle.remove(index));
            }
        }
        if idle.len() < FEW_IDLE {
            return None;
        }
        Some(idle.remove(0))
    }

    pub fn give_back(&self, spawner: Spawner) {
        let mut idle = self.idle();
        if idle.len() < MAX_IDLE {
            idle.push(spawner);
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Spawner>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pool {
    /// Closes every channel before any spawner is waited for, so that they exit in parallel.
    fn drop(&mut self) {
        for spawner in self.idle().iter() {
            spawner.channel.hang_up();
        }
    }
}

impl Spawner {
    /// It lives until its channel closes, whatever becomes of the thread that started it.
    fn start(settings: &Settings) -> io::Result<Self> {
        let (channel, far_end) = Channel::pair()?;
        channel.send(&Request::SetUp(Cow::Borrowed(settings)), &[])?;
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

    /// An idle spawner sends nothing, so a readable channel means that it has exited.
    fn has_died(&self) -> bool {
        let mut events = [PollFd::new(&self.channel, PollFlags::IN)];
        let no_wait = Timespec::default();
        poll(&mut events, Some(&no_wait)) == Ok(1)
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        self.channel.hang_up();
        let _ = self.process.wait();
    }
}
