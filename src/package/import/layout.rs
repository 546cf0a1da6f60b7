//! Decides where each file of another judge's package goes in the imported problem.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::base::units::counted;
use crate::context::Context;
use crate::fs::tree::FileTree;
use crate::fs::walk;
use crate::package::read::lemon;
use crate::package::{folder, names, pictures, sources, statement};
use crate::problem::{Group, Problem, RecipeKind, StoredTest};

/// The folder for the package's files that the problem does not use.
const UNUSED: &str = "original";
/// The most names that the warning about those files lists.
const MOST_LISTED: usize = 8;

pub(super) struct Layout<'a> {
    context: &'a Context,
    pub tree: FileTree,
    /// The new name of each program that has been copied.
    programs: HashMap<PathBuf, String>,
    /// The package's files that have been copied.
    used: HashSet<PathBuf>,
}

impl<'a> Layout<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            tree: FileTree::default(),
            programs: HashMap::new(),
            used: HashSet::new(),
        }
    }

    pub fn add_file(&mut self, name: &str, path: &Path) {
        self.tree.copy(name, path);
        self.used.insert(path.to_owned());
    }

    /// Copies the group's tests, and returns the pattern that finds them in the same order.
    pub fn add_tests(&mut self, group_name: &str, group: &Group) -> String {
        let mut tests: Vec<&StoredTest> = Vec::new();
        for recipe in &group.recipes {
            if let RecipeKind::Files(stored) = &recipe.kind {
                tests.extend(stored);
            }
        }
        let keeps_names = can_keep_names(&tests);
        for (index, test) in tests.iter().enumerate() {
            let name = if keeps_names {
                test.name.clone()
            } else {
                let number = names::padded_number(index, tests.len());
                format!("{number}-{}", test.name.replace('/', "-"))
            };
            let stem = format!("tests/{group_name}/{name}");
            self.add_file(&format!("{stem}.in"), &test.input);
            match &test.answer {
                Some(answer) => self.add_file(&format!("{stem}.ans"), answer),
                None => self.tree.add(format!("{stem}.ans"), ""),
            }
        }
        let is_nested = keeps_names && tests.iter().any(|test| test.name.contains('/'));
        let subfolders = if is_nested { "**/" } else { "" };
        format!("tests/{group_name}/{subfolders}*.in")
    }

    /// Copies a program and its headers into `folder`, or below it where names would clash. Returns
    /// the program's new name.
    pub fn add_program(&mut self, folder: &str, path: &Path) -> Result<String, Diagnostic> {
        if let Some(name) = self.programs.get(path) {
            return Ok(name.clone());
        }
        let source = self.context.setter_source(path)?;
        let is_folder = path.is_dir();
        let parent = path.parent().unwrap_or(path);
        let old_dir = if is_folder { path } else { parent };
        for name in source.files.keys() {
            self.used.insert(old_dir.join(name));
        }
        let mut candidates = candidate_folders(folder, parent);
        let new_dir = if is_folder {
            candidates
                .map(|candidate| format!("{candidate}/{}", folder::name(path)))
                .find(|candidate| !self.tree.has(candidate))
        } else {
            candidates.find(|candidate| sources::fits(&self.tree, candidate, &source))
        };
        let new_dir = new_dir.expect("the numbered folders never run out");
        let name = if is_folder {
            new_dir.clone()
        } else {
            format!("{new_dir}/{}", source.main)
        };
        sources::add(&mut self.tree, &new_dir, source);
        self.programs.insert(path.to_owned(), name.clone());
        Ok(name)
    }

    pub fn add_statements(
        &mut self,
        problem: &Problem,
        warnings: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        for (index, statement) in statement::markdown(problem)?.iter().enumerate() {
            let name = if index == 0 {
                "statement.md".to_owned()
            } else {
                format!("statement.{}.md", statement.language)
            };
            self.add_file(&name, &statement.path);
            let text = statement.read_lossy()?;
            let pictures = pictures::find(problem, &statement.path, &text, warnings)?;
            if pictures::point_at_copies(&text, &pictures)? != text {
                // The lossy text would spoil a statement that is not UTF-8.
                let edited = pictures::point_at_copies(&statement.read()?, &pictures)?;
                self.tree.add(name, edited);
            }
            for picture in pictures {
                self.add_file(&picture.name, &picture.path);
            }
        }
        Ok(())
    }

    /// Keeps the files in `dir` that nothing has used, such as credits, generators and a LaTeX
    /// statement.
    pub fn add_unused_files(
        &mut self,
        dir: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        // The tasks of a Lemon contest share their folder.
        if lemon::contest_file(&dir.join(".."))?.is_some()
            && folder::name(dir).eq_ignore_ascii_case("data")
        {
            return Ok(());
        }
        let mut files = folder::all_files(dir)?;
        files.retain(|(_, path)| !self.used.contains(path));
        for (name, path) in &files {
            self.tree.copy(format!("{UNUSED}/{name}"), path);
        }
        if !files.is_empty() {
            warnings.push(unused_files_warning(&files));
        }
        Ok(())
    }
}

/// A pattern finds tests in natural order, and skips hidden ones.
fn can_keep_names(tests: &[&StoredTest]) -> bool {
    let is_in_order = tests.is_sorted_by(|a, b| {
        natural::compare(&format!("{}.in", a.name), &format!("{}.in", b.name)).is_lt()
    });
    let any_hidden = tests
        .iter()
        .any(|test| test.name.split('/').any(walk::is_ignored));
    is_in_order && !any_hidden
}

/// `folder`, then a subfolder named like the program's old one, and then numbered subfolders.
fn candidate_folders(folder: &str, old_parent: &Path) -> impl Iterator<Item = String> {
    let like_the_old = format!("{folder}/{}", folder::name(old_parent));
    let numbered = (2..).map(move |number| format!("{folder}/{number}"));
    [folder.to_owned(), like_the_old]
        .into_iter()
        .chain(numbered)
}

fn unused_files_warning(files: &[(String, PathBuf)]) -> String {
    let mut top_level: Vec<&str> = files
        .iter()
        .filter_map(|(name, _)| name.split_inclusive('/').next())
        .collect();
    top_level.sort_unstable();
    top_level.dedup();
    if top_level.len() > MOST_LISTED {
        top_level.truncate(MOST_LISTED);
        top_level.push("…");
    }
    format!(
        "{UNUSED}/ keeps {} that the problem does not use: {}",
        counted(files.len(), "file"),
        top_level.join(", ")
    )
}
