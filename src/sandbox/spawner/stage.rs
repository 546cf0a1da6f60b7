//! The surroundings of a run. They are kept from one run to the next while nothing about them changes.

use std::fs;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::mount::{UnmountFlags, unmount};

use super::footprint::Footprint;
use super::scratch::Scratch;
use super::{Step, jail, landlock};
use crate::sandbox::protocol::{Job, Settings};
use crate::sandbox::view::outermost;
use crate::sandbox::{Profile, Tier, View};

pub(super) struct Stage<'a> {
    settings: &'a Settings,
    home: &'a Path,
    footprint: Footprint,
    has_landlock: bool,
    shown: Option<(View, Profile)>,
    readable: Vec<PathBuf>,
    scratch: Option<Scratch>,
    /// Names the working folder, so it lasts no longer than that.
    pub ruleset: Option<OwnedFd>,
    /// The program's root folder, in the `namespaces` tier.
    pub root: Option<fs::File>,
    folders_made: u64,
}

impl<'a> Stage<'a> {
    pub fn new(settings: &'a Settings, home: &'a Path, footprint: Footprint) -> Self {
        Self {
            settings,
            home,
            footprint,
            has_landlock: settings.tier != Tier::None && landlock::version().is_ok(),
            shown: None,
            readable: Vec::new(),
            scratch: None,
            ruleset: None,
            root: None,
            folders_made: 0,
        }
    }

    pub fn prepare(&mut self, job: &Job) -> io::Result<()> {
        let (view, profile) = (&job.command.view, job.command.profile);
        let is_new_view = self
            .shown
            .as_ref()
            .is_none_or(|shown| (&shown.0, shown.1) != (view, profile));
        if is_new_view {
            self.sweep()?;
            self.show(view, profile)?;
        }
        if self
            .scratch
            .as_ref()
            .is_some_and(|scratch| scratch.quota == job.quota)
        {
            return Ok(());
        }
        self.sweep()?;
        self.folders_made += 1;
        let scratch = match self.root {
            Some(_) => Scratch::mount(jail::inside(self.home, jail::SCRATCH), job.quota)?,
            None => Scratch::make(self.home.join(self.folders_made.to_string()), job.quota)?,
        };
        if self.has_landlock {
            self.ruleset = Some(landlock::ruleset(&self.readable, scratch.as_fd())?);
        }
        self.scratch = Some(scratch);
        if is_new_view {
            self.footprint.shed();
        }
        Ok(())
    }

    fn show(&mut self, view: &View, profile: Profile) -> io::Result<()> {
        // A program that could not read itself would fail, and be blamed for it.
        for path in &view.paths {
            path.metadata()
                .step(format_args!("reach {}", path.display()))?;
        }
        let (resolved, hidden) = (view.resolve(profile), &view.hidden);
        self.readable.clear();
        if self.settings.tier == Tier::Namespaces {
            if self.root.take().is_some() {
                unmount(self.home, UnmountFlags::DETACH).step("unmount the last root")?;
            }
            jail::build(self.home, &resolved, hidden)?;
            self.root = Some(fs::File::open(self.home)?);
            self.readable.extend(
                outermost(&resolved, hidden)
                    .into_iter()
                    .chain(["/proc".into()]),
            );
        } else {
            for path in outermost(&resolved, hidden) {
                landlock::around(path, hidden, &mut self.readable);
            }
        }
        self.shown = Some((view.clone(), profile));
        Ok(())
    }

    pub fn scratch(&self) -> io::Result<&Scratch> {
        self.scratch
            .as_ref()
            .ok_or_else(|| io::Error::other("there is no working folder"))
    }

    /// The working folder as the program names it.
    pub fn working_folder(&self) -> io::Result<&Path> {
        Ok(if self.root.is_some() {
            Path::new(jail::SCRATCH)
        } else {
            self.scratch()?.path()
        })
    }

    pub fn sweep(&mut self) -> io::Result<()> {
        self.ruleset = None;
        self.scratch.take().map_or(Ok(()), Scratch::discard)
    }
}
