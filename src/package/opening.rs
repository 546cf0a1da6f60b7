//! Unpacks a problem if it is a zip, and loads it with the reader of its format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::read::format::{self, PackageFormat};
use super::read::{hydro, kattis, lemon, luogu, plain, polygon, runnable};
use super::{archive, folder, location};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::cache::{Area, key};
use crate::context::Context;
use crate::problem::{self, Origin, Problem, TaskOverrides};

/// `argument` is a name in the workspace or a path. A name wins, so write `./NAME` for a folder of
/// the same name. `CONTEST/TASK` is a task of a Lemon contest.
pub(crate) fn open(context: &Context, argument: &Path) -> Result<Problem, Failure> {
    open_for(context, argument, &TaskOverrides::default())
}

/// As [`open`], for a caller that will apply `overrides`. Tests may then need no answers, and the
/// programs that `overrides` names are not reported as unused.
pub(crate) fn open_for(
    context: &Context,
    argument: &Path,
    overrides: &TaskOverrides,
) -> Result<Problem, Failure> {
    let location = location::locate(&context.config, argument)?;
    let opened = OpenedPath::new(&location.path, overrides)?;
    opened.problem(context, location.task.as_deref())
}

/// As [`open_for`], but a Lemon contest gives all its tasks.
pub(super) fn open_all(
    context: &Context,
    path: &Path,
    overrides: &TaskOverrides,
) -> Result<Vec<Problem>, Failure> {
    if !is_folder_or_contest(path) && !archive::is_zip(path) {
        return Ok(vec![open_for(context, path, overrides)?]);
    }
    let opened = OpenedPath::new(path, overrides)?;
    let contest = lemon::contest(context, &opened.dir)
        .map_err(|mistake| opened.failure_with_given_path(mistake.into()))?;
    let Some(contest) = contest else {
        return Ok(vec![opened.problem(context, None)?]);
    };
    let mut problems = contest.problems;
    for problem in &mut problems {
        opened.finish(context, problem);
    }
    Ok(problems)
}

fn is_folder_or_contest(path: &Path) -> bool {
    path.is_dir() || folder::has_extension(path, &["cdf"])
}

/// A folder or a contest file, or a zip that has been unpacked.
struct OpenedPath<'a> {
    /// As the user wrote it.
    given: &'a Path,
    /// The same with its links resolved.
    real: PathBuf,
    name: String,
    /// Where the content can be read.
    dir: PathBuf,
    unpacked: Option<Arc<TempDir>>,
    overrides: &'a TaskOverrides,
}

impl<'a> OpenedPath<'a> {
    fn new(given: &'a Path, overrides: &'a TaskOverrides) -> Result<Self, Diagnostic> {
        let real = folder::real_path(given)?;
        // A path such as `.` has no name of its own.
        let named = if given.file_name().is_some() {
            given
        } else {
            &real
        };
        if is_folder_or_contest(given) {
            return Ok(Self {
                given,
                name: folder::name(named),
                dir: given.to_owned(),
                unpacked: None,
                real,
                overrides,
            });
        }
        if !archive::is_zip(given) && !folder::has_extension(given, &["zip", "kpp"]) {
            let message = format!("{} is not a problem", given.display());
            return Err(Diagnostic::new(message)
                .help("a problem is a folder or a zip; unpack any other kind of archive first"));
        }
        let archive::Unpacked { dir, root } = archive::unpack(given)?;
        Ok(Self {
            given,
            name: folder::stem(named),
            dir: root,
            unpacked: Some(Arc::new(dir)),
            real,
            overrides,
        })
    }

    fn problem(&self, context: &Context, task: Option<&str>) -> Result<Problem, Failure> {
        let mut problem = self
            .load(context, task)
            .map_err(|failure| self.failure_with_given_path(failure))?;
        self.finish(context, &mut problem);
        Ok(problem)
    }

    fn load(&self, context: &Context, task: Option<&str>) -> Result<Problem, Failure> {
        let Self { name, dir, .. } = self;
        let defaults = &context.config.limits;
        let blank = Problem {
            unpacked: self.unpacked.clone(),
            ..Problem::new(name, dir, defaults)
        };
        let problem = match format::detect(dir)? {
            PackageFormat::Lemon { contest_file } => lemon::task(context, &contest_file, task)?,
            _ if task.is_some() => {
                let message = format!("{} is not a Lemon contest", self.given.display());
                let mistake = Diagnostic::new(message).help("give its path with nothing after it");
                return Err(mistake.into());
            }
            PackageFormat::Native => {
                let data_dir = self.data_dir(context);
                problem::load(name, dir, &data_dir, defaults, &context.solver)?
            }
            PackageFormat::Kattis => kattis::load(context, blank, self.overrides)?,
            PackageFormat::Polygon => polygon::load(blank)?,
            PackageFormat::HydroProblem { metadata } => hydro::load_problem(blank, &metadata)?,
            PackageFormat::HydroTestData { config } => hydro::load_test_data(blank, Some(&config))?,
            PackageFormat::Luogu { config } => luogu::load(blank, config.as_ref())?,
            PackageFormat::Plain => plain::load(blank, self.overrides)?,
        };
        Ok(problem)
    }

    /// A problem of the workspace has its tests under `testdata`. Any other has them in the cache,
    /// so that its folder is only read.
    fn data_dir(&self, context: &Context) -> PathBuf {
        let config = &context.config;
        let in_workspace = config.folders.problems.join(&self.name).canonicalize();
        if config.root.is_some() && in_workspace.is_ok_and(|path| path == self.real) {
            return config.folders.testdata.join(&self.name);
        }
        Area::TestData
            .path(&context.cache_dir)
            .join(key::digest(&[&self.real.to_string_lossy()]))
            .join(&self.name)
    }

    /// Does what every format needs after loading, and shows the problem's warnings.
    fn finish(&self, context: &Context, problem: &mut Problem) {
        if problem.origin == Origin::Package {
            runnable::keep_runnable(&context.languages, problem);
        }
        if problem.unpacked.is_none() {
            problem.unpacked = self.unpacked.clone();
        }
        for warning in &mut problem.warnings {
            self.use_given_path(warning);
            context.progress.send(Event::Warning(warning));
        }
    }

    fn failure_with_given_path(&self, mut failure: Failure) -> Failure {
        if let Failure::Author(mistake) = &mut failure {
            self.use_given_path(&mut mistake.message);
            if let Some(location) = &mut mistake.location {
                self.use_given_path(&mut location.file);
            }
            if let Some(help) = &mut mistake.help {
                self.use_given_path(help);
            }
        }
        failure
    }

    /// Messages must name the zip, since its scratch folder will soon be gone.
    fn use_given_path(&self, text: &mut String) {
        if self.unpacked.is_some() {
            let scratch = self.dir.to_string_lossy();
            *text = text.replace(scratch.trim_end_matches('/'), &self.given.to_string_lossy());
        }
    }
}
