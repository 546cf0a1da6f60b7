//! Keeps failing inputs as named tests of their problem.

mod splice;

use std::path::{Path, PathBuf};

use super::Finding;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{text, units};
use crate::context::Context;
use crate::fs::atomic;
use crate::generator::Tools;
use crate::problem::Origin;
use crate::problem::{self, FILE_NAME, Problem, Recipe, RecipeKind};
use crate::yaml::{self, Node};

/// A longer test goes into a file of its own.
const LONGEST_INLINE: usize = 80;
/// The first of these from which no `files` pattern would take the file into some other group.
const FOLDERS: [&str; 2] = ["tests", "found"];

pub(crate) struct Saved {
    /// `GROUP/TEST`.
    pub name: String,
    /// The problem already had a test written out with this input, and nothing was added.
    pub was_there: bool,
}

/// Refuses a problem that tests cannot be added to, before any time goes into finding them.
pub(crate) fn check_savable(problem: &Problem) -> Result<(), Diagnostic> {
    if problem.unpacked.is_none()
        && matches!(problem.origin, Origin::Native { .. })
        && problem.dir.join(FILE_NAME).is_file()
    {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "{} has no {FILE_NAME} of this judge's to save tests in",
        problem.name
    ))
    .help("bring it into a workspace with `judge import`, or leave out --save"))
}

/// Adds all of `findings` as tests called `STEM-1`, `STEM-2` and so on, or on any failure none.
pub(crate) fn save(
    context: &Context,
    problem: &Problem,
    stem: &str,
    findings: &[&Finding],
) -> Result<Vec<Saved>, Failure> {
    let path = problem.dir.join(FILE_NAME);
    // Another run may be saving too. The folder is what is locked, since the file is replaced.
    let folder = std::fs::File::open(problem.dir.join("."))
        .and_then(|folder| folder.lock().map(|()| folder));
    let _lock = folder.map_err(|error| Diagnostic::io("lock", &problem.dir, &error))?;
    let original = String::from_utf8(text::read_bytes(&path, 64 * units::MIB)?).map_err(|_| {
        Diagnostic::new(format!(
            "{} is not UTF-8, so it cannot be edited in place",
            path.display()
        ))
        .help("save it as UTF-8")
    })?;
    let mut draft = Draft {
        context,
        problem,
        path: &path,
        text: original.clone(),
        new_files: Vec::new(),
    };
    let saved = findings
        .iter()
        .map(|finding| draft.add(stem, finding))
        .collect::<Result<Vec<_>, _>>()?;
    draft.load()?;
    if draft.text != original {
        atomic::write(&path, draft.text.as_bytes())
            .map_err(|error| Diagnostic::io("write", &path, &error))?;
    }
    draft.new_files.clear();
    Ok(saved)
}

struct Draft<'a> {
    context: &'a Context,
    problem: &'a Problem,
    path: &'a Path,
    text: String,
    /// Removed again unless the draft replaces the file.
    new_files: Vec<PathBuf>,
}

impl Draft<'_> {
    fn load(&self) -> Result<(Node, Problem), Diagnostic> {
        let Problem {
            name, dir, origin, ..
        } = self.problem;
        let data_dir = match origin {
            Origin::Native { data_dir } => data_dir,
            Origin::Package => dir,
        };
        let root = Node::parse(&self.path.display().to_string(), &splice::plain(&self.text))?;
        let (defaults, solver) = (&self.context.config.limits, &self.context.solver);
        let loaded = problem::load_node(&root, name, dir, data_dir, defaults, solver)?;
        Ok((root, loaded))
    }

    fn add(&mut self, stem: &str, finding: &Finding) -> Result<Saved, Failure> {
        let (root, current) = self.load()?;
        let judged_in = &self.problem.groups[finding.group];
        let group_name = if judged_in.is_samples() {
            "main"
        } else {
            &judged_in.name
        };
        let group = current.groups.iter().find(|group| group.name == group_name);
        let recipes = group.map_or(&[][..], |group| &group.recipes);
        if let Some(recipe) = recipes
            .iter()
            .find(|recipe| holds(&recipe.kind, &finding.input))
        {
            return Ok(Saved {
                name: format!("{group_name}/{}", recipe.name),
                was_there: true,
            });
        }
        let name = free_name(&current, stem);
        let recipe = self.recipe(&current, &name, finding)?;
        let mut secret_groups = current.groups.iter().filter(|group| !group.is_samples());
        let place = root
            .get("groups")
            .and_then(|_| secret_groups.position(|group| group.name == group_name));
        self.text = splice::add_recipe(&self.text, place, &recipe).ok_or_else(|| {
            Diagnostic::new(format!("cannot add to the tests of `{group_name}` in {}", self.path.display()))
                .help("write that group's `tests` as a list of its own, with no alias, and run this again")
        })?;
        Ok(Saved {
            name: format!("{group_name}/{name}"),
            was_there: false,
        })
    }

    fn recipe(
        &mut self,
        current: &Problem,
        name: &str,
        finding: &Finding,
    ) -> Result<String, Failure> {
        // A reference that fails on the input would leave the problem without data.
        Tools::new(self.context, current)?.answer(&finding.input, "the input to save")?;
        let answer = finding
            .answer
            .as_deref()
            .filter(|_| current.answer.is_none());
        let fields = [
            ("input", "in", Some(&finding.input[..])),
            ("answer", "ans", answer),
        ];
        let fields: Vec<_> = fields
            .into_iter()
            .filter_map(|(key, end, bytes)| Some((key, end, bytes?)))
            .collect();
        if let Some(inline) = fields
            .iter()
            .map(|(key, _, bytes)| Some(format!("{key}: {}", inline(bytes)?)))
            .collect::<Option<Vec<_>>>()
        {
            return Ok(format!("{{ name: {name}, {} }}", inline.join(", ")));
        }
        let count = |problem: &Problem| {
            problem
                .groups
                .iter()
                .flat_map(|group| &group.recipes)
                .map(Recipe::count)
                .sum::<usize>()
        };
        let earlier = self.new_files.len();
        for folder in FOLDERS {
            for (_, end, bytes) in &fields {
                let path = current.dir.join(folder).join(format!("{name}.{end}"));
                atomic::write(&path, bytes)
                    .map_err(|error| Diagnostic::io("write", &path, &error))?;
                self.new_files.push(path);
            }
            if count(&self.load()?.1) == count(current) {
                return Ok(format!("{{ name: {name}, files: {folder}/{name}.in }}"));
            }
            self.remove_files(earlier);
        }
        Err(Diagnostic::new(format!(
            "a `files` pattern in {} would take in the new test's file",
            self.path.display()
        ))
        .help(format!(
            "narrow it so that it leaves out the folder `{}`",
            FOLDERS[1]
        ))
        .into())
    }

    fn remove_files(&mut self, from: usize) {
        for path in self.new_files.drain(from..) {
            let _ = std::fs::remove_file(&path);
            let _ = path.parent().map(std::fs::remove_dir);
        }
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        self.remove_files(0);
    }
}

fn inline(bytes: &[u8]) -> Option<String> {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() || b" \n".contains(byte);
    let fits =
        bytes.len() <= LONGEST_INLINE && bytes.ends_with(b"\n") && bytes.iter().all(is_plain);
    fits.then(|| yaml::quote(&String::from_utf8_lossy(bytes)))
}

fn holds(kind: &RecipeKind, wanted: &[u8]) -> bool {
    match kind {
        RecipeKind::Input { input, .. } => input.as_bytes() == wanted,
        RecipeKind::Files(tests) if tests.len() == 1 => {
            std::fs::read(&tests[0].input).is_ok_and(|bytes| bytes == wanted)
        }
        _ => false,
    }
}

/// A name that no recipe and no file has, and that no recipe's numbered tests can have.
fn free_name(problem: &Problem, stem: &str) -> String {
    let recipes = || problem.groups.iter().flat_map(|group| &group.recipes);
    let is_taken = |name: &str| {
        let in_files = |kind: &RecipeKind| matches!(kind, RecipeKind::Files(tests) if tests.iter().any(|test| test.name.eq_ignore_ascii_case(name)));
        recipes().any(|recipe| recipe.name.eq_ignore_ascii_case(name) || in_files(&recipe.kind))
            || ["in", "ans", "out"].iter().any(|end| {
                FOLDERS
                    .iter()
                    .any(|folder| problem.dir.join(format!("{folder}/{name}.{end}")).exists())
            })
    };
    let numbered: usize = recipes()
        .filter(|recipe| recipe.name.eq_ignore_ascii_case(stem))
        .map(|recipe| recipe.count())
        .sum();
    (numbered + 1..)
        .map(|number| format!("{stem}-{number}"))
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}
