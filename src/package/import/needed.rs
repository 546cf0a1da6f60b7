//! Lists the files that a problem in this judge's own format needs, wherever they lie.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::config::{self, Config};
use crate::context::Context;
use crate::package::folder;
use crate::problem::{Problem, RecipeKind};
use crate::program::Source;

/// A program, test or extra file that the problem names, with all the files that belong to it.
pub(super) struct Needed<'a> {
    /// As the problem has it.
    pub path: &'a Path,
    /// The same as an absolute path with no `..`.
    pub absolute: PathBuf,
    /// The folder that holds all the files. They must keep their layout below it.
    pub root: PathBuf,
    /// By name from `root`.
    pub files: Vec<(String, NeededFile)>,
}

pub(super) enum NeededFile {
    OnDisk(PathBuf),
    /// A file of a program, which has been read already.
    Read(Vec<u8>),
}

/// `real_dir` is the problem's folder with its links resolved.
pub(super) fn list<'a>(
    context: &Context,
    problem: &'a Problem,
    real_dir: &Path,
) -> Result<Vec<Needed<'a>>, Diagnostic> {
    let mut include_dirs = include_dirs_around(real_dir);
    include_dirs.extend_from_slice(&context.config.folders.include);
    let data_files = data_files(problem);
    let mut list = Vec::new();
    for path in problem.files() {
        let absolute = absolute_path(path, &problem.dir, real_dir)?;
        // A solution may be a folder of outputs, which is too large to be read as a program.
        if !data_files.contains(path)
            && let Ok(source) = Source::trusted(path, &include_dirs)
        {
            list.push(program(context, path, absolute, source)?);
        } else {
            list.push(data(path, absolute)?);
        }
    }
    Ok(list)
}

/// The include folders of the workspace that the problem comes from, if it is in one.
fn include_dirs_around(real_dir: &Path) -> Vec<PathBuf> {
    let workspace = real_dir
        .ancestors()
        .find(|folder| folder.join(config::FILE_NAME).is_file());
    let config = workspace.and_then(|root| Config::read(root).ok());
    config.unwrap_or_default().folders.include
}

/// The stored tests and extra files. Nothing that they seem to include belongs to them.
fn data_files(problem: &Problem) -> HashSet<&Path> {
    let mut files = HashSet::new();
    for recipe in problem.groups.iter().flat_map(|group| &group.recipes) {
        if let RecipeKind::Files(tests) = &recipe.kind {
            for test in tests {
                files.insert(test.input.as_path());
                files.extend(test.answer.as_deref());
            }
        }
    }
    files.extend(problem.extra.iter().map(PathBuf::as_path));
    files.extend(problem.included.iter().map(|file| file.path.as_path()));
    files
}

fn data(path: &Path, absolute: PathBuf) -> Result<Needed<'_>, Diagnostic> {
    let mut root = absolute.clone();
    let mut files = Vec::new();
    if path.is_dir() {
        for (name, file) in folder::all_files(path)? {
            files.push((name, NeededFile::OnDisk(file)));
        }
    } else {
        root.pop();
        let name = folder::name(path);
        files.push((name, NeededFile::OnDisk(path.to_owned())));
    }
    Ok(Needed {
        path,
        absolute,
        root,
        files,
    })
}

fn program<'a>(
    context: &Context,
    path: &'a Path,
    absolute: PathBuf,
    source: Source,
) -> Result<Needed<'a>, Diagnostic> {
    // A program that includes `../a.h` has its files named from that many folders higher up.
    let own_main = Source::submission(path)?.main;
    let levels_up = source.main.matches('/').count() - own_main.matches('/').count();
    // `..` starts from where a link leads.
    let absolute = match levels_up {
        0 => absolute,
        _ if path.is_dir() => folder::real_path(path)?,
        _ => with_real_parent(path)?,
    };
    let levels_to_root = levels_up + usize::from(!path.is_dir());
    let root = absolute.ancestors().nth(levels_to_root);
    let root = root.unwrap_or(Path::new("/")).to_owned();
    let main_dir = Path::new(&source.main).parent().unwrap_or(Path::new(""));
    let mut files = Vec::new();
    for (name, bytes) in source.files {
        let included_as = Path::new(&name).strip_prefix(main_dir);
        let is_shared = !root.join(&name).exists()
            && included_as.is_ok_and(|header| is_in_include_folder(context, header, &bytes));
        // The copy will find a header of this workspace where the original does.
        if !is_shared {
            files.push((name, NeededFile::Read(bytes)));
        }
    }
    Ok(Needed {
        path,
        absolute,
        root,
        files,
    })
}

fn is_in_include_folder(context: &Context, header: &Path, bytes: &[u8]) -> bool {
    let folders = &context.config.folders.include;
    let first = folders
        .iter()
        .find_map(|folder| std::fs::read(folder.join(header)).ok());
    first.is_some_and(|found| found == bytes)
}

/// A link inside the problem's folder counts as inside, since the copy has a real file there.
fn absolute_path(path: &Path, dir: &Path, real_dir: &Path) -> Result<PathBuf, Diagnostic> {
    match path_below(path, dir) {
        Some(relative) => Ok(real_dir.join(relative)),
        None => with_real_parent(path),
    }
}

/// `path` from `dir`, if it only goes down from there.
pub(super) fn path_below<'a>(path: &'a Path, dir: &Path) -> Option<&'a Path> {
    let relative = path.strip_prefix(dir).ok()?;
    let goes_down = relative
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    goes_down.then_some(relative)
}

/// The file's own name is kept even if it is a link, since tests are named and seeded by it.
fn with_real_parent(path: &Path) -> Result<PathBuf, Diagnostic> {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => Ok(folder::real_path(&parent.join("."))?.join(name)),
        _ => folder::real_path(path),
    }
}
