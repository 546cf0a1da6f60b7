//! The root folder, working folder and Landlock rules of a run. The next run reuses them if it can.

use std::fs;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::mount::{UnmountFlags, unmount};

use super::error::NamedStep;
use super::footprint::Footprint;
use super::scratch::Scratch;
use super::{jail, landlock};
use crate::sandbox::protocol::{Job, Settings};
use crate::sandbox::view::outermost;
use crate::sandbox::{Command, Profile, Tier, View};

/// Each run adds rules for its own files, and a long ruleset is slow to apply.
const RUNS_PER_RULESET: u32 = 16;

pub(super) struct Environment<'a> {
    settings: &'a Settings,
    /// The spawner's own temporary folder.
    home: &'a Path,
    footprint: Footprint,
    has_landlock: bool,
    /// What `root` and `readable` were set up for.
    view: Option<(View, Profile)>,
    readable: Vec<PathBuf>,
    scratch: Option<Scratch>,
    /// It has a rule for the working folder, so it is dropped with that folder.
    pub ruleset: Option<OwnedFd>,
    runs_with_ruleset: u32,
    /// The program's root folder, in the `namespaces` tier.
    pub root: Option<fs::File>,
    folders_made: u64,
}

impl<'a> Environment<'a> {
    pub fn new(settings: &'a Settings, home: &'a Path, footprint: Footprint) -> Self {
        Self {
            settings,
            home,
            footprint,
            has_landlock: settings.tier != Tier::None && landlock::version().is_ok(),
            view: None,
            readable: Vec::new(),
            scratch: None,
            ruleset: None,
            runs_with_ruleset: 0,
            root: None,
            folders_made: 0,
        }
    }

    pub fn prepare(&mut self, job: &Job) -> io::Result<()> {
        let is_new_view = !self.has_view_of(&job.command);
        if is_new_view {
            self.clear_folder()?;
            self.set_view(&job.command.view, job.command.profile)?;
        }
        let quota = self.scratch.as_ref().map(|scratch| scratch.quota);
        if quota != Some(job.quota) {
            self.clear_folder()?;
            self.make_folder(job.quota)?;
        }
        if is_new_view {
            self.footprint.release();
        }
        Ok(())
    }

    fn has_view_of(&self, command: &Command) -> bool {
        match &self.view {
            Some((view, profile)) => *view == command.view && *profile == command.profile,
            None => false,
        }
    }

    fn make_folder(&mut self, quota: u64) -> io::Result<()> {
        self.folders_made += 1;
        let scratch = match self.root {
            Some(_) => Scratch::mount(jail::inside(self.home, jail::SCRATCH), quota)?,
            None => Scratch::make(self.home.join(self.folders_made.to_string()), quota)?,
        };
        self.scratch = Some(scratch);
        self.make_ruleset()
    }

    fn make_ruleset(&mut self) -> io::Result<()> {
        if self.has_landlock {
            self.ruleset = Some(landlock::ruleset(&self.readable, self.scratch()?.as_fd())?);
        }
        self.runs_with_ruleset = 0;
        Ok(())
    }

    /// Call this before each run.
    pub fn count_run(&mut self) -> io::Result<()> {
        if self.settings.tier == Tier::Landlock {
            if self.runs_with_ruleset == RUNS_PER_RULESET {
                self.make_ruleset()?;
            }
            self.runs_with_ruleset += 1;
        }
        Ok(())
    }

    fn set_view(&mut self, view: &View, profile: Profile) -> io::Result<()> {
        // A program that could not read itself would fail, and be blamed for it.
        for path in &view.paths {
            path.metadata()
                .step(format_args!("access {}", path.display()))?;
        }
        let resolved = view.resolve(profile);
        let hidden = &view.hidden;
        self.readable.clear();
        if self.settings.tier == Tier::Namespaces {
            if self.root.take().is_some() {
                unmount(self.home, UnmountFlags::DETACH).step("unmount the last root")?;
            }
            jail::build(self.home, &resolved, hidden)?;
            self.root = Some(fs::File::open(self.home)?);
            self.readable.extend(outermost(&resolved, hidden));
            self.readable.push("/proc".into());
        } else {
            for path in outermost(&resolved, hidden) {
                landlock::allow_all_but_hidden(path, hidden, &mut self.readable);
            }
        }
        self.view = Some((view.clone(), profile));
        Ok(())
    }

    pub fn scratch(&self) -> io::Result<&Scratch> {
        self.scratch
            .as_ref()
            .ok_or_else(|| io::Error::other("there is no working folder"))
    }

    /// The working folder as the program names it.
    pub fn working_folder(&self) -> io::Result<&Path> {
        if self.root.is_some() {
            return Ok(Path::new(jail::SCRATCH));
        }
        Ok(self.scratch()?.path())
    }

    pub fn clear_folder(&mut self) -> io::Result<()> {
        self.ruleset = None;
        self.scratch.take().map_or(Ok(()), Scratch::discard)
    }
}
