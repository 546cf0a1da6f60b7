//! Copies a problem that is in this judge's own format, with the files that it needs from outside
//! its folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::needed::{self, Needed, NeededFile};
use super::paths;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::text;
use crate::base::units::MIB;
use crate::context::Context;
use crate::fs::temporary::TemporaryFolder;
use crate::fs::tree::FileTree;
use crate::package::{folder, pictures, statement};
use crate::problem::{self, Problem, RecipeKind};
use crate::yaml::Node;

/// The folder for the files that were outside the problem's folder.
const OUTSIDE: &str = "outside";

/// The name in the copy of each path that the problem names.
type NewNames<'a> = HashMap<&'a Path, PathBuf>;

pub(super) fn copy(
    context: &Context,
    problem: &Problem,
    warnings: &mut Vec<String>,
) -> Result<FileTree, Failure> {
    let mut tree = FileTree::default();
    for (name, path) in folder::all_files(&problem.dir)? {
        tree.copy(name, &path);
    }
    add_pictures(problem, &mut tree, warnings)?;
    let new_names = add_needed(context, problem, &mut tree)?;
    let is_edited = update_paths(problem, &new_names, &mut tree, warnings)?;
    let any_moved = new_names
        .iter()
        .any(|(path, name)| problem.dir.join(name) != *path);
    if is_edited || any_moved {
        check_copy(context, problem, &tree)?;
    }
    Ok(tree)
}

/// The copy of the folder leaves out hidden files, but a statement may show one.
fn add_pictures(
    problem: &Problem,
    tree: &mut FileTree,
    warnings: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    for statement in statement::markdown(problem)? {
        let text = statement.read_lossy()?;
        for picture in pictures::find(problem, &statement.path, &text, warnings)? {
            if let Some(name) = needed::path_below(&picture.path, &problem.dir) {
                tree.copy(name.to_string_lossy(), &picture.path);
            }
        }
    }
    Ok(())
}

/// Files from outside keep their layout below the folder that they share with the problem, so that
/// programs still find their headers and no two files get the same name.
fn add_needed<'a>(
    context: &Context,
    problem: &'a Problem,
    tree: &mut FileTree,
) -> Result<NewNames<'a>, Diagnostic> {
    let real_dir = folder::real_path(&problem.dir)?;
    let list = needed::list(context, problem, &real_dir)?;
    let shared_dir = real_dir
        .ancestors()
        .find(|dir| list.iter().all(|needed| needed.root.starts_with(dir)))
        .unwrap_or(Path::new("/"));
    let outside = free_folder_name(tree);
    let mut new_names = HashMap::new();
    for Needed {
        path,
        absolute,
        root,
        files,
    } in list
    {
        let new_root = match root.strip_prefix(&real_dir) {
            Ok(inside) => inside.to_owned(),
            Err(_) => Path::new(&outside).join(below(&root, shared_dir)),
        };
        for (name, file) in files {
            let name = new_root.join(name).to_string_lossy().into_owned();
            match file {
                NeededFile::OnDisk(path) => tree.copy(name, &path),
                NeededFile::Read(bytes) => tree.add(name, bytes),
            }
        }
        new_names.insert(path, new_root.join(below(&absolute, &root)));
    }
    Ok(new_names)
}

fn below<'a>(path: &'a Path, dir: &Path) -> &'a Path {
    path.strip_prefix(dir)
        .expect("the folder was chosen from among the path's ancestors")
}

fn free_folder_name(tree: &FileTree) -> String {
    let mut name = OUTSIDE.to_owned();
    let mut number = 1;
    while tree.has(&name) {
        number += 1;
        name = format!("{OUTSIDE}-{number}");
    }
    name
}

/// Makes `problem.yaml` name the copies. Returns whether the file had to be edited.
fn update_paths(
    problem: &Problem,
    new_names: &NewNames<'_>,
    tree: &mut FileTree,
    warnings: &mut Vec<String>,
) -> Result<bool, Diagnostic> {
    let file = problem.dir.join(problem::FILE_NAME);
    let text = text::read(&file, 4 * MIB)?;
    let root = Node::parse(&file.display().to_string(), &text)?;
    let mut changes = Vec::new();
    for node in paths::find(&root) {
        let written = node.text()?.trim();
        let Some(new_path) = changed_path(written, &problem.dir, new_names) else {
            continue;
        };
        let warning = format!("`{written}` was copied, and problem.yaml now names `{new_path}`");
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
        changes.push((node, new_path));
    }
    if changes.is_empty() {
        return Ok(false);
    }
    tree.add(problem::FILE_NAME, paths::replace(&text, &changes)?);
    Ok(true)
}

/// What the copy must have in place of the path or pattern `written`, if that is anything else.
fn changed_path(written: &str, dir: &Path, new_names: &NewNames<'_>) -> Option<String> {
    let Some(new_name) = new_names.get(dir.join(written).as_path()) else {
        return changed_pattern(written, dir, new_names);
    };
    if Path::new(".").join(new_name) == Path::new(".").join(written) {
        return None;
    }
    Some(new_name.to_string_lossy().trim_end_matches('/').to_owned())
}

/// A pattern keeps its wildcards. The folder in front of them goes where its tests went.
fn changed_pattern(pattern: &str, dir: &Path, new_names: &NewNames<'_>) -> Option<String> {
    let first_wildcard = pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len());
    let folder_end = pattern[..first_wildcard].rfind('/')? + 1;
    let (folder, wildcards) = pattern.split_at(folder_end);
    if needed::path_below(&Path::new(".").join(folder), Path::new(".")).is_some() {
        return None;
    }
    let old_folder = dir.join(folder);
    let mut new_folders = Vec::new();
    for (path, new_name) in new_names {
        if let Some(relative) = needed::path_below(path, &old_folder)
            && new_name.ends_with(relative)
        {
            new_folders.extend(new_name.ancestors().nth(relative.components().count()));
        }
    }
    let new_folder = new_folders.into_iter().min()?;
    Some(new_folder.join(wildcards).to_string_lossy().into_owned())
}

/// Loads a trial copy, and refuses it unless it is the same problem with nothing outside.
fn check_copy(context: &Context, problem: &Problem, tree: &FileTree) -> Result<(), Failure> {
    let scratch = TemporaryFolder::new().doing(|| "make a scratch folder")?;
    let dir = scratch.path().join(&problem.name);
    tree.write_folder(&dir)?;
    let limits = &context.config.limits;
    let fault = match problem::load(&problem.name, &dir, &dir, limits, &context.solver, None) {
        Ok(copy) => difference(problem, &copy),
        Err(mistake) => {
            let scratch_name = dir.display().to_string();
            Some(mistake.message.replace(&scratch_name, "the copy"))
        }
    };
    let Some(fault) = fault else {
        return Ok(());
    };
    let refusal = Diagnostic::new(format!("{} cannot be imported: {fault}", problem.name))
        .help("move the files that the problem needs into its folder, and import it again");
    Err(refusal.into())
}

fn difference(original: &Problem, copy: &Problem) -> Option<String> {
    for path in copy.files() {
        if needed::path_below(path, &copy.dir).is_none() {
            let name = copy.relative(path);
            return Some(format!("`{name}` is outside the problem's folder"));
        }
    }
    for (group, copied_group) in original.groups.iter().zip(&copy.groups) {
        for (recipe, copied) in group.recipes.iter().zip(&copied_group.recipes) {
            if recipe.name != copied.name || test_names(&recipe.kind) != test_names(&copied.kind) {
                let name = &group.name;
                return Some(format!("the group `{name}` would get different tests"));
            }
        }
    }
    None
}

fn test_names(recipe: &RecipeKind) -> Vec<&str> {
    let RecipeKind::Files(tests) = recipe else {
        return Vec::new();
    };
    tests.iter().map(|test| test.name.as_str()).collect()
}
