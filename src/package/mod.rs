//! Finds the problem that an argument names, in whatever form it is kept, and converts between the forms.

pub(crate) mod archive;
mod bundle;
pub(crate) mod export;
mod folder;
mod import;
mod judges;
mod pictures;
mod read;
mod standalone;
mod statement;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use import::import;
pub(crate) use read::lemon;
use read::{hydro, kattis, luogu, plain, polygon, runnable};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::cache::Area;
use crate::cache::key;
use crate::config::Config;
use crate::context::Context;
use crate::problem::{self, Origin, Problem};
use crate::yaml::Node;

/// `argument` is a name in the workspace or a path. A name wins, so write `./NAME` for a folder of the same name.
/// `CONTEST/TASK` is a task of a Lemon contest.
pub(crate) fn open(context: &Context, argument: &Path) -> Result<Problem, Failure> {
    let location = locate(&context.config, argument)?;
    open_path(context, &location.path, location.task.as_deref())
}

/// What to hide from sandboxed programs for the problem that `argument` names. A zip is unpacked in
/// the temporary folder, which is always hidden. [`open`] reports an argument that names nothing.
pub(crate) fn secret_paths(config: &Config, argument: &Path) -> Vec<PathBuf> {
    let Ok(Location { path, .. }) = locate(config, argument) else {
        return Vec::new();
    };
    let lemon_data = lemon::data_folder(&path);
    let mut paths = vec![path];
    paths.extend(lemon_data);
    paths
}

/// Where a problem is kept.
struct Location {
    path: PathBuf,
    /// Its name in the Lemon contest at `path`.
    task: Option<String>,
}

fn locate(config: &Config, argument: &Path) -> Result<Location, Diagnostic> {
    let names = if config.root.is_some() {
        config.problem_names()?
    } else {
        Vec::new()
    };
    if let Some(name) = names.iter().find(|name| Path::new(name) == argument) {
        return Ok(Location {
            path: config.folders.problems.join(name),
            task: None,
        });
    }
    let (name, parent) = (
        folder::name(argument),
        Path::new(".").join(argument.parent().unwrap_or(argument)),
    );
    if argument.exists() {
        let is_descriptor = [
            problem::FILE_NAME,
            polygon::DESCRIPTOR,
            "config.yaml",
            luogu::CONFIG,
        ]
        .contains(&name.as_str());
        let path = if is_descriptor {
            parent
        } else {
            argument.to_owned()
        };
        return Ok(Location { path, task: None });
    }
    if archive::is_zip(&parent) || lemon::contest_file(&parent)?.is_some() {
        return Ok(Location {
            path: parent,
            task: Some(name),
        });
    }
    let shown = argument.display().to_string();
    let missing = Diagnostic::new(format!("there is no problem `{shown}`"));
    Err(match config.root {
        Some(_) => missing
            .help("`judge new NAME` starts one")
            .suggest(&shown, &names),
        None => {
            missing.help("give the path of a problem, or work in a folder made by `judge init`")
        }
    })
}

fn open_path(context: &Context, path: &Path, task: Option<&str>) -> Result<Problem, Failure> {
    let place = Place::open(path)?;
    place.report(context, place.load(context, task))
}

/// A folder or a contest file, or a zip that has been unpacked.
struct Place<'a> {
    given: &'a Path,
    real: PathBuf,
    name: String,
    dir: PathBuf,
    unpacked: Option<Arc<tempfile::TempDir>>,
}

impl<'a> Place<'a> {
    fn open(given: &'a Path) -> Result<Self, Diagnostic> {
        let real = given
            .canonicalize()
            .map_err(|error| Diagnostic::io("read", given, &error))?;
        let named = if given.file_name().is_some() {
            given
        } else {
            &real
        };
        if given.is_dir() || folder::has_ending(given, &["cdf"]) {
            return Ok(Self {
                given,
                name: folder::name(named),
                dir: given.to_owned(),
                unpacked: None,
                real,
            });
        }
        if !archive::is_zip(given) && !folder::has_ending(given, &["zip", "kpp"]) {
            let neither = Diagnostic::new(format!("{} is not a problem", given.display()));
            return Err(neither
                .help("a problem is a folder or a zip; unpack any other kind of archive first"));
        }
        let archive::Unpacked { dir, root } = archive::unpack(given)?;
        Ok(Self {
            given,
            name: folder::stem(named),
            dir: root,
            unpacked: Some(Arc::new(dir)),
            real,
        })
    }

    fn load(&self, context: &Context, task: Option<&str>) -> Result<Problem, Failure> {
        let Self { name, dir, .. } = self;
        let defaults = &context.config.limits;
        let blank = |dir: &Path| Problem {
            unpacked: self.unpacked.clone(),
            ..Problem::new(name, dir, defaults)
        };
        let is_described = dir.join(problem::FILE_NAME).is_file();
        // Kattis and Hydro have a problem.yaml too, beside these folders.
        let may_be_foreign = is_described
            && ["data", "testdata"]
                .iter()
                .any(|data| dir.join(data).is_dir());
        let description = may_be_foreign
            .then(|| Node::read(&dir.join(problem::FILE_NAME)))
            .transpose()?;
        let is_hydro = |root: &&Node| {
            dir.join("testdata").is_dir()
                && ["tests", "groups"]
                    .iter()
                    .all(|key| root.get(key).is_none())
        };
        let contest = if is_described {
            None
        } else {
            lemon::contest_file(dir)?
        };
        Ok(match contest {
            Some(file) => lemon::task(context, &file, task)?,
            None if task.is_some() => {
                let lone =
                    Diagnostic::new(format!("{} is not a Lemon contest", self.given.display()));
                return Err(lone.help("give its path with nothing after it").into());
            }
            None if kattis::is_package(dir, description.as_ref()) => {
                kattis::load(context, blank(dir))?
            }
            None if description.as_ref().filter(is_hydro).is_some() => {
                let title = description
                    .as_ref()
                    .and_then(|root| root.get("title")?.text().ok())
                    .unwrap_or(name);
                let problem = Problem {
                    title: title.to_owned(),
                    ..blank(&dir.join("testdata"))
                };
                hydro::load(problem, settings(&dir.join("testdata"))?.as_ref())?
            }
            None if is_described => problem::load(
                name,
                dir,
                &data_dir(context, name, &self.real),
                defaults,
                &context.solver,
            )?,
            None if polygon::is_package(dir) => polygon::load(blank(dir))?,
            None => match settings(dir)? {
                Some(config) if luogu::is_config(&config) => {
                    luogu::load(blank(dir), Some(&config))?
                }
                Some(config) => hydro::load(blank(dir), Some(&config))?,
                None if luogu::has_programs(dir) => luogu::load(blank(dir), None)?,
                None => plain::load(name, dir, defaults)?,
            },
        })
    }

    /// Shows the problem's warnings. Messages name the zip, since its scratch folder will soon be gone.
    fn report(
        &self,
        context: &Context,
        loaded: Result<Problem, Failure>,
    ) -> Result<Problem, Failure> {
        let rename = |text: &mut String| {
            if self.unpacked.is_some() {
                *text = text.replace(
                    self.dir.to_string_lossy().trim_end_matches('/'),
                    &self.given.to_string_lossy(),
                );
            }
        };
        let mut problem = loaded.map_err(|mut failure| {
            if let Failure::Author(Diagnostic {
                message,
                location,
                help,
            }) = &mut failure
            {
                [
                    Some(message),
                    location.as_mut().map(|location| &mut location.file),
                    help.as_mut(),
                ]
                .into_iter()
                .flatten()
                .for_each(rename);
            }
            failure
        })?;
        if problem.origin == Origin::Package {
            runnable::keep_runnable(&context.languages, &mut problem);
        }
        problem.unpacked = problem.unpacked.take().or_else(|| self.unpacked.clone());
        for warning in &mut problem.warnings {
            rename(warning);
            context.progress.send(Event::Warning(warning));
        }
        Ok(problem)
    }
}

/// Hydro's or Luogu's.
fn settings(dir: &Path) -> Result<Option<Node>, Diagnostic> {
    let file = ["config.yaml", luogu::CONFIG]
        .into_iter()
        .find_map(|name| folder::find(dir, name).ok());
    file.map(|file| Node::read(&file)).transpose()
}

/// Under `testdata` for a problem of the workspace. Any other gets a place in the cache, so its folder is only read.
fn data_dir(context: &Context, name: &str, real: &Path) -> PathBuf {
    let config = &context.config;
    if config.root.is_some()
        && config
            .folders
            .problems
            .join(name)
            .canonicalize()
            .is_ok_and(|own| own == real)
    {
        return config.folders.testdata.join(name);
    }
    Area::TestData
        .path(&context.cache_dir)
        .join(key::digest(&[&real.to_string_lossy()]))
        .join(name)
}
