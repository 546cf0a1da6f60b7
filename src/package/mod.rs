//! Finds the problem that an argument names, in whatever form it is kept.

mod plain;

use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::error::Failure;
use crate::problem::{self, Problem};
use crate::progress::Event;
use crate::testdata;

/// `argument` is a name in the workspace or a path. A name wins, so write `./NAME` for a folder of the same name.
pub(crate) fn open(context: &Context, argument: &Path) -> Result<Problem, Failure> {
    let config = &context.config;
    let names = if config.root.is_some() { config.problem_names()? } else { Vec::new() };
    if let Some(name) = names.iter().find(|name| Path::new(name) == argument) {
        return open_path(context, &config.folders.problems.join(name));
    }
    if !argument.exists() {
        let shown = argument.display().to_string();
        let missing = Diagnostic::new(format!("there is no problem `{shown}`"));
        return Err(match config.root {
            Some(_) => missing.help("`judge new NAME` starts one").suggest(&shown, &names),
            None => missing.help("give the path of a problem, or work in a folder made by `judge init`"),
        }
        .into());
    }
    match argument.parent().filter(|_| argument.file_name().is_some_and(|name| name == problem::FILE_NAME)) {
        Some(dir) => open_path(context, &Path::new(".").join(dir)),
        None => open_path(context, argument),
    }
}

fn open_path(context: &Context, path: &Path) -> Result<Problem, Failure> {
    context.hide(path);
    let real = path.canonicalize().map_err(|error| Diagnostic::io("read", path, &error))?;
    let name = path.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy();
    let problem = if path.join(problem::FILE_NAME).is_file() {
        problem::load(&name, path, &data_dir(context, &name, &real), &context.config.limits, &context.solver)?
    } else {
        plain::load(&name, path, &context.config.limits)?
    };
    for warning in &problem.warnings {
        context.progress.send(Event::Warning(warning));
    }
    Ok(problem)
}

/// Under `testdata` for a problem of the workspace. Any other gets a place in the cache, so its folder is only read.
fn data_dir(context: &Context, name: &str, real: &Path) -> PathBuf {
    let config = &context.config;
    if config.root.is_some() && config.folders.problems.join(name).canonicalize().is_ok_and(|own| own == real) {
        return config.folders.testdata.join(name);
    }
    context.cache_dir.join("data").join(testdata::key(&[&real.to_string_lossy()])).join(name)
}
