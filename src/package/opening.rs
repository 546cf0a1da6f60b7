//! Unpacks a problem if it is an archive, and loads it with the reader of its format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::read::format::{self, PackageFormat};
use super::read::{hydro, kattis, lemon, luogu, plain, polygon, runnable};
use super::unused::{self, Scope};
use super::{archive, folder, location};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::cache::{Area, key};
use crate::context::Context;
use crate::fs::archive_name;
use crate::fs::temporary::TemporaryFolder;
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
    let problem = match location::kattis_package_around(&location.path) {
        Some(package) => load_around_data(context, &package, &location.path, overrides)?,
        None => OpenedPath::new(context, &location.path, overrides)?
            .problem(location.task.as_deref())?,
    };
    show_warnings(context, &problem);
    Ok(problem)
}

/// As [`open_for`], but a round gives all its problems, each with its label.
pub(crate) fn open_each(
    context: &Context,
    argument: &Path,
    overrides: &TaskOverrides,
) -> Result<Vec<Problem>, Failure> {
    let mut problems = Vec::new();
    for (argument, label) in location::expand_round(&context.config, argument)? {
        let mut problem = open_for(context, &argument, overrides)?;
        problem.publication.label = label;
        problems.push(problem);
    }
    Ok(problems)
}

/// The folder `data` is judged by the settings of its `package`, unless that cannot be read.
fn load_around_data(
    context: &Context,
    package: &Path,
    data: &Path,
    overrides: &TaskOverrides,
) -> Result<Problem, Failure> {
    let whole = OpenedPath::new(context, package, overrides)?.problem(None);
    let (mut problem, outcome) = match whole {
        Ok(problem) => (problem, "which is read instead".to_owned()),
        Err(Failure::Author(mistake)) => {
            let problem = OpenedPath::new(context, data, overrides)?.problem(None)?;
            (problem, format!("which cannot be read: {mistake}"))
        }
        Err(failure) => return Err(failure),
    };
    let warning = format!(
        "{} holds the tests of the Kattis package {}, {outcome}",
        data.display(),
        package.display()
    );
    problem
        .warnings
        .insert(0, context.shown_paths.in_text(&warning));
    Ok(problem)
}

/// As [`open_for`], but a Lemon contest gives all its tasks.
pub(super) fn open_all(
    context: &Context,
    path: &Path,
    overrides: &TaskOverrides,
) -> Result<Vec<Problem>, Failure> {
    let is_kattis_data = location::kattis_package_around(path).is_some();
    if is_kattis_data || (!is_folder_or_contest(path) && !archive::is_archive(path)) {
        return Ok(vec![open_for(context, path, overrides)?]);
    }
    let opened = OpenedPath::new(context, path, overrides)?;
    let problems = match lemon_contest(context, &opened.dir, overrides)? {
        Some(mut contest) => {
            for problem in &mut contest.problems {
                opened.finish(problem);
            }
            contest.problems
        }
        None => vec![opened.problem(None)?],
    };
    for problem in &problems {
        show_warnings(context, problem);
    }
    Ok(problems)
}

/// The contest in the folder or `.cdf` file at `path`, or `None` if it is no Lemon contest. The
/// caller must show the problems' warnings.
pub(crate) fn lemon_contest(
    context: &Context,
    path: &Path,
    overrides: &TaskOverrides,
) -> Result<Option<lemon::Contest>, Diagnostic> {
    let Some(contest_file) = lemon::contest_file(path)? else {
        return Ok(None);
    };
    let mut contest = lemon::contest(context, &contest_file)
        .map_err(|mistake| context.shown_paths.in_mistake(mistake))?;
    let scope = Scope::Lemon { contest_file };
    for problem in contest.iter_mut().flat_map(|contest| &mut contest.problems) {
        complete_warnings(context, problem, &scope, overrides);
    }
    Ok(contest)
}

fn complete_warnings(
    context: &Context,
    problem: &mut Problem,
    scope: &Scope,
    overrides: &TaskOverrides,
) {
    let of_unused_files = unused::warnings(problem, scope, overrides);
    problem.warnings.extend(of_unused_files);
    for warning in &mut problem.warnings {
        *warning = context.shown_paths.in_text(warning);
    }
}

fn show_warnings(context: &Context, problem: &Problem) {
    for warning in &problem.warnings {
        context.progress.send(Event::Warning(warning));
    }
}

fn is_folder_or_contest(path: &Path) -> bool {
    path.is_dir() || folder::has_extension(path, &["cdf"])
}

/// A folder or a contest file, or an archive that has been unpacked.
struct OpenedPath<'a> {
    context: &'a Context,
    overrides: &'a TaskOverrides,
    /// As the user wrote it.
    given: &'a Path,
    /// The same with its links resolved.
    real: PathBuf,
    name: String,
    /// Where the content can be read.
    dir: PathBuf,
    unpacked: Option<Arc<TemporaryFolder>>,
}

impl<'a> OpenedPath<'a> {
    fn new(
        context: &'a Context,
        given: &'a Path,
        overrides: &'a TaskOverrides,
    ) -> Result<Self, Diagnostic> {
        let real = folder::real_path(given)?;
        // A path such as `.` has no name of its own.
        let named = if given.file_name().is_some() {
            given
        } else {
            &real
        };
        let mut opened = Self {
            context,
            overrides,
            given,
            name: folder::name(named),
            dir: given.to_owned(),
            unpacked: None,
            real,
        };
        if is_folder_or_contest(given) {
            return Ok(opened);
        }
        if !archive::is_archive(given) && !folder::has_extension(given, &["zip", "kpp"]) {
            return Err(not_a_problem(given));
        }
        let archive::Unpacked { dir, root } = archive::unpack(given)?;
        context.shown_paths.add(&root, given);
        opened.name = archive_name::stem(given);
        opened.dir = root;
        opened.unpacked = Some(Arc::new(dir));
        Ok(opened)
    }

    fn problem(&self, task: Option<&str>) -> Result<Problem, Failure> {
        let (mut problem, scope) = self
            .load(task)
            .map_err(|failure| self.context.shown_paths.in_failure(failure))?;
        complete_warnings(self.context, &mut problem, &scope, self.overrides);
        self.finish(&mut problem);
        Ok(problem)
    }

    /// Returns where its unused files are to be looked for too.
    fn load(&self, task: Option<&str>) -> Result<(Problem, Scope), Failure> {
        let Self {
            context, name, dir, ..
        } = self;
        let defaults = &context.config.limits;
        let blank = Problem {
            unpacked: self.unpacked.clone(),
            ..Problem::new(name, dir, defaults)
        };
        Ok(match format::detect(dir, self.overrides)? {
            PackageFormat::Lemon { contest_file } => {
                let problem = lemon::task(context, &contest_file, task)?;
                (problem, Scope::Lemon { contest_file })
            }
            _ if task.is_some() => {
                let message = format!("{} is not a Lemon contest", self.given.display());
                let mistake = Diagnostic::new(message).help("give its path with nothing after it");
                return Err(mistake.into());
            }
            PackageFormat::Native => {
                let data_dir = self.data_dir();
                let problem = problem::load(
                    name,
                    dir,
                    &data_dir,
                    defaults,
                    &context.solver,
                    self.overrides.brute_force.as_deref(),
                )?;
                let config = &context.config;
                let generated = config
                    .root
                    .is_some()
                    .then(|| config.folders.testdata.clone());
                (problem, Scope::Native { generated })
            }
            PackageFormat::Kattis => (kattis::load(context, blank, self.overrides)?, Scope::Kattis),
            PackageFormat::Polygon => (polygon::load(blank)?, Scope::Polygon),
            PackageFormat::HydroProblem { metadata } => {
                with_flat_scope(hydro::load_problem(blank, &metadata)?)
            }
            PackageFormat::HydroTestData { config } => {
                with_flat_scope(hydro::load_test_data(blank, Some(&config))?)
            }
            PackageFormat::Luogu { config } => {
                with_flat_scope(luogu::load(blank, config.as_ref())?)
            }
            PackageFormat::Plain => (plain::load(blank, self.overrides)?, Scope::Plain),
        })
    }

    /// A problem of the workspace has its tests under `testdata`. Any other has them in the cache,
    /// so that its folder is only read.
    fn data_dir(&self) -> PathBuf {
        let config = &self.context.config;
        let in_workspace = config.folders.problems.join(&self.name).canonicalize();
        if config.root.is_some() && in_workspace.is_ok_and(|path| path == self.real) {
            return config.folders.testdata.join(&self.name);
        }
        Area::TestData
            .path(&self.context.cache_dir)
            .join(key::digest(&[&self.real.to_string_lossy()]))
            .join(&self.name)
    }

    /// Does what every format needs after loading.
    fn finish(&self, problem: &mut Problem) {
        if problem.origin == Origin::Package {
            runnable::keep_runnable(&self.context.languages, problem);
        }
        runnable::resolve_included(&self.context.languages, problem);
        if problem.unpacked.is_none() {
            problem.unpacked = self.unpacked.clone();
        }
    }
}

fn with_flat_scope(problem: Problem) -> (Problem, Scope) {
    let names = [hydro::CONFIG, luogu::CONFIG];
    let settings = names
        .iter()
        .find_map(|name| folder::find(&problem.dir, name).ok());
    (problem, Scope::Flat { settings })
}

fn not_a_problem(file: &Path) -> Diagnostic {
    match unused::other_judge(file) {
        Some(sentence) => Diagnostic::new(sentence)
            .help("give a folder that has each test as an input file and an answer file"),
        None => Diagnostic::new(format!("{} is not a problem", file.display())).help(
            "a problem is a folder, a zip, a .tar or a .tar.gz; \
             unpack any other kind of archive first",
        ),
    }
}
