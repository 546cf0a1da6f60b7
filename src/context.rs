//! What every workflow needs: the workspace, the sandbox, the solver and the progress display.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::progress::{Event, Progress};
use crate::base::shown_paths::ShownPaths;
use crate::base::units::GIB;
use crate::cache::Area;
use crate::config::{self, Config};
use crate::fs::temporary;
use crate::program::{self, Build, Languages, Program, Runner, Setup, Source};
use crate::sandbox::{Isolation, Limits, MaybeDisturbed};
use crate::solver::Solver;

/// The most bytes in one test's input or answer.
pub(crate) const LARGEST_TEST: u64 = GIB;

/// The sandbox is tried again after this long, since a server outlives a fault such as a full disk.
const FAILED_START_KEPT_FOR: Duration = Duration::from_millis(200);

pub(crate) struct Context {
    pub config: Config,
    pub jobs: usize,
    pub isolation: Isolation,
    pub cache_dir: PathBuf,
    pub languages: Languages,
    pub solver: Arc<Solver>,
    pub progress: Arc<dyn Progress + Send>,
    pub shown_paths: Arc<ShownPaths>,
    /// The paths that are hidden from the sandbox, in addition to the workspace.
    hidden: Vec<PathBuf>,
    runner: OnceLock<Runner>,
    /// When the runner last failed to start, and why.
    failed_start: Mutex<Option<(Instant, Error)>>,
    /// Work that shares the cores holds a read lock, and work that needs them alone a write lock.
    cores: RwLock<()>,
    /// The numbers of calls to [`Self::together`] that have started and finished.
    started: AtomicU64,
    finished: AtomicU64,
}

impl Context {
    /// No sandboxed program can read the workspace or the `hidden` paths, even where they lie
    /// inside a toolchain's folder. They need not exist until the first program runs.
    pub fn new(
        config: Config,
        hidden: Vec<PathBuf>,
        progress: Arc<dyn Progress + Send>,
    ) -> Result<Self, Diagnostic> {
        temporary::remove_abandoned();
        let jobs = config
            .jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        for warning in config.missing_folders() {
            progress.send(Event::Warning(&warning));
        }
        let cache_dir = config::cache_dir();
        let solver_progress = progress.clone();
        let solver = Solver::new()
            .cache_dir(Area::SolverTables.path(&cache_dir))
            .threads(jobs)
            .on_progress(move |label, done, total| {
                solver_progress.send(Event::SideTask { label, done, total });
            });
        Ok(Self {
            jobs,
            isolation: config.isolation.unwrap_or(Isolation::Auto),
            cache_dir,
            languages: Languages::new(&config.languages)?,
            solver: Arc::new(solver),
            progress,
            shown_paths: Arc::default(),
            hidden,
            runner: OnceLock::new(),
            failed_start: Mutex::default(),
            cores: RwLock::new(()),
            started: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            config,
        })
    }

    /// The sandbox is set up on first use, since work that runs no program needs none.
    pub fn runner(&self) -> Result<&Runner, Error> {
        if let Some(runner) = self.runner.get() {
            return Ok(runner);
        }
        let mut failed = self
            .failed_start
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(runner) = self.runner.get() {
            return Ok(runner);
        }
        if let Some((time, error)) = &*failed
            && time.elapsed() < FAILED_START_KEPT_FOR
        {
            return Err(error.clone());
        }
        match self.start_runner() {
            Ok(runner) => Ok(self.runner.get_or_init(|| runner)),
            Err(error) => {
                *failed = Some((Instant::now(), error.clone()));
                Err(error)
            }
        }
    }

    fn start_runner(&self) -> Result<Runner, Error> {
        let mut hidden = self.config.workspace_paths();
        hidden.extend_from_slice(&self.hidden);
        Runner::new(Setup {
            isolation: self.isolation,
            cache_dir: self.cache_dir.clone(),
            cache_cap: self.config.cache.size,
            hidden: hidden
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            languages: self.languages.clone(),
        })
    }

    /// Does `work` in parallel with other work, and says whether any other work overlapped it.
    pub fn together<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let _shared = self.cores.read().unwrap_or_else(PoisonError::into_inner);
        let finished_before = self.finished.load(SeqCst);
        self.started.fetch_add(1, SeqCst);
        let result = work();
        let overlapped = self.started.load(SeqCst) > finished_before + 1;
        self.finished.fetch_add(1, SeqCst);
        (result, overlapped)
    }

    /// Does `work` while nothing runs under [`Self::together`]. Neither may be called inside the
    /// other.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.cores.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Does `run` in parallel with other work, and again alone if the machine disturbed it.
    pub fn undisturbed<T: MaybeDisturbed>(
        &self,
        run: impl Fn() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (first, _) = self.together(&run);
        self.repeat_if_disturbed(first?, run)
    }

    /// Repeats `run` alone until it is not disturbed, or is disturbed in the same way as before.
    /// What recurs is taken to be the program's own doing.
    pub fn repeat_if_disturbed<T: MaybeDisturbed>(
        &self,
        mut result: T,
        run: impl Fn() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut seen = Vec::new();
        while let Some(disturbance) = result.disturbance()
            && !seen.contains(&disturbance)
        {
            log::debug!("repeating a run alone, because {disturbance}");
            seen.push(disturbance);
            result = self.alone(&run)?;
        }
        Ok(result)
    }

    /// Builds in parallel with other work, and again alone if the machine made the build fail.
    pub fn build(&self, source: &Source) -> Result<Build, Failure> {
        let runner = self.runner()?;
        let (build, _) = self.together(|| runner.build(source));
        let Err(Failure::Judge(why)) = build else {
            return build;
        };
        log::debug!("building {} again alone: {why}", source.main);
        self.alone(|| runner.build(source))
    }

    /// Reads one of the setter's programs, with the headers that it includes.
    pub fn setter_source(&self, path: &Path) -> Result<Source, Diagnostic> {
        Source::trusted(path, &self.config.folders.include)
            .map_err(|mistake| self.shown_paths.in_mistake(mistake))
    }

    /// Builds a program that the problem cannot do without.
    pub fn build_setter(&self, path: &Path, source: &Source) -> Result<Program, Failure> {
        let path = &PathBuf::from(self.shown_paths.in_text(&path.to_string_lossy()));
        let runner = self.runner()?;
        if let Some(note) = program::encoding_note(source, runner.language_of(source)?) {
            self.progress.send(Event::Warning(&note));
        }
        match self.build(source)? {
            Build::Ready(program) => Ok(program),
            Build::Failed(message) if lacks_testlib(source, &message) => {
                Err(missing_testlib(path).into())
            }
            Build::Failed(message) => Err(Diagnostic::new(format!(
                "{} does not compile:\n{message}",
                path.display()
            ))
            .into()),
            Build::NoToolchain(advice) => {
                Err(Error::new(format!("{} was not run: {advice}", path.display())).into())
            }
        }
    }

    /// Returns generous limits for one of the setter's programs.
    pub fn setter_limits(&self, cpu: Duration) -> Limits {
        Limits {
            cpu,
            wall: 2 * cpu + Duration::from_secs(1),
            memory: self.config.limits.setter_memory,
            output: LARGEST_TEST,
        }
    }
}

/// Judges such as Hydro and Luogu supply `testlib.h`, so their test data does not hold it.
fn lacks_testlib(source: &Source, compiler_message: &str) -> bool {
    let has_header = source.files.keys().any(|name| name.ends_with("testlib.h"));
    let is_blamed = |line: &str| line.contains("fatal error") && line.contains("testlib.h");
    !has_header && compiler_message.lines().any(is_blamed)
}

fn missing_testlib(program: &Path) -> Diagnostic {
    let message = format!("{} includes testlib.h, which is missing", program.display());
    Diagnostic::new(message).help(
        "download it from https://github.com/MikeMirzayanov/testlib and put it beside that file, \
         or in a folder that `include` lists under [folders] in judge.toml",
    )
}
