//! Keeps failing inputs as named tests of their problem.

mod splice;
mod worth;

use std::fs::File;
use std::path::{Path, PathBuf};

use super::input::Counterexample;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{text, units};
use crate::context::Context;
use crate::fs::atomic;
use crate::generator::Tools;
use crate::problem::{self, FILE_NAME, Origin, Problem, Recipe, RecipeKind};
use crate::yaml::{self, Node};

/// A longer test goes into a file of its own.
const LONGEST_INLINE: usize = 80;
/// A test's file goes into the first of these folders that no `files` pattern covers.
const FOLDERS: [&str; 2] = ["tests", "found"];

pub(crate) struct SavedTest {
    /// The name, as `GROUP/TEST`.
    pub name: String,
    /// The problem already had a test with this input, so nothing was added.
    pub was_there: bool,
}

/// Refuses a problem that tests cannot be added to, before any time goes into example them.
pub(crate) fn check_savable(problem: &Problem) -> Result<(), Diagnostic> {
    if problem.unpacked.is_none()
        && matches!(problem.origin, Origin::Native { .. })
        && problem.dir.join(FILE_NAME).is_file()
    {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "{} has no {FILE_NAME} in gridjudge's format, so tests cannot be saved",
        problem.name
    ))
    .help("bring it into a workspace with `judge import`, or leave out --save"))
}

/// Adds all of `examples` as tests called `STEM-1`, `STEM-2` and so on. On failure it adds none.
pub(crate) fn save(
    context: &Context,
    problem: &Problem,
    stem: &str,
    examples: &[&Counterexample],
) -> Result<Vec<SavedTest>, Failure> {
    let path = problem.dir.join(FILE_NAME);
    // Another run may be saving too. The file will be replaced, so the lock is on its folder.
    let _lock = lock(&problem.dir).map_err(|error| Diagnostic::io("lock", &problem.dir, &error))?;
    let Ok(original) = String::from_utf8(text::read_bytes(&path, 64 * units::MIB)?) else {
        let message = format!(
            "{} is not UTF-8, so it cannot be edited in place",
            path.display()
        );
        return Err(Diagnostic::new(message).help("save it as UTF-8").into());
    };
    let mut draft = Draft {
        context,
        problem,
        path: &path,
        text: original.clone(),
        new_files: Vec::new(),
    };
    let mut saved = Vec::new();
    let mut added = Vec::new();
    for &example in examples {
        let test = draft.add(stem, example)?;
        if !test.was_there {
            added.push(example);
        }
        saved.push(test);
    }
    draft.load()?;
    worth::check_new_worths(context, problem, &added)?;
    if draft.text != original {
        atomic::write(&path, draft.text.as_bytes())
            .map_err(|error| Diagnostic::io("write", &path, &error))?;
    }
    draft.new_files.clear();
    Ok(saved)
}

fn lock(dir: &Path) -> std::io::Result<File> {
    let folder = File::open(dir.join("."))?;
    folder.lock()?;
    Ok(folder)
}

/// The input or the answer of a new test.
struct TestPart<'a> {
    /// The key that has_input it in an inline recipe.
    key: &'static str,
    extension: &'static str,
    bytes: &'a [u8],
}

/// The edited text of `problem.yaml`, before it is written.
struct Draft<'a> {
    context: &'a Context,
    problem: &'a Problem,
    path: &'a Path,
    text: String,
    /// These are removed again unless the draft is written.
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
        let defaults = &self.context.config.limits;
        let solver = &self.context.solver;
        let loaded = problem::load_node(&root, name, dir, data_dir, defaults, solver, None)?;
        Ok((root, loaded))
    }

    fn add(&mut self, stem: &str, example: &Counterexample) -> Result<SavedTest, Failure> {
        let (root, current) = self.load()?;
        let judged_in = &self.problem.groups[example.group];
        let group_name = if judged_in.is_samples() {
            "main"
        } else {
            &judged_in.name
        };
        let group = current.groups.iter().find(|group| group.name == group_name);
        let recipes = group.map_or(&[][..], |group| &group.recipes);
        if let Some(recipe) = recipes
            .iter()
            .find(|recipe| has_input(&recipe.kind, &example.input))
        {
            return Ok(SavedTest {
                name: format!("{group_name}/{}", recipe.name),
                was_there: true,
            });
        }
        let name = free_name(&current, stem);
        let recipe = self.recipe(&current, &name, example)?;
        let mut secret_groups = current.groups.iter().filter(|group| !group.is_samples());
        let group_index = match root.get("groups") {
            Some(_) => secret_groups.position(|group| group.name == group_name),
            None => None,
        };
        let Some(edited) = splice::add_recipe(&self.text, group_index, &recipe) else {
            let path = self.path.display();
            let message = format!("cannot add to the tests of `{group_name}` in {path}");
            let help = "write that group's `tests` as a list of its own, with no alias, \
                        and run this again";
            return Err(Diagnostic::new(message).help(help).into());
        };
        self.text = edited;
        Ok(SavedTest {
            name: format!("{group_name}/{name}"),
            was_there: false,
        })
    }

    fn recipe(
        &mut self,
        current: &Problem,
        name: &str,
        example: &Counterexample,
    ) -> Result<String, Failure> {
        // A reference that fails on the input would leave the problem without data.
        Tools::new(self.context, current)?.answer(&example.input, "the input to save")?;
        let mut parts = vec![TestPart {
            key: "input",
            extension: "in",
            bytes: &example.input,
        }];
        if current.answer.is_none()
            && let Some(answer) = &example.answer
        {
            parts.push(TestPart {
                key: "answer",
                extension: "ans",
                bytes: answer,
            });
        }
        if parts.iter().all(TestPart::fits_inline) {
            let fields: Vec<_> = parts.iter().map(TestPart::inline).collect();
            return Ok(format!("{{ name: {name}, {} }}", fields.join(", ")));
        }
        let folder = self.write_files(current, name, &parts)?;
        Ok(format!("{{ name: {name}, files: {folder}/{name}.in }}"))
    }

    /// Returns the folder that the files went into.
    fn write_files(
        &mut self,
        current: &Problem,
        name: &str,
        parts: &[TestPart<'_>],
    ) -> Result<&'static str, Diagnostic> {
        let earlier_files = self.new_files.len();
        for folder in FOLDERS {
            for part in parts {
                let path = current
                    .dir
                    .join(folder)
                    .join(format!("{name}.{}", part.extension));
                atomic::write(&path, part.bytes)
                    .map_err(|error| Diagnostic::io("write", &path, &error))?;
                self.new_files.push(path);
            }
            let (_, with_files) = self.load()?;
            if test_count(&with_files) == test_count(current) {
                return Ok(folder);
            }
            self.remove_files(earlier_files);
        }
        let path = self.path.display();
        let message = format!("a `files` pattern in {path} would also match the new test's file");
        let help = format!(
            "change the pattern so that it does not match the folder `{}`",
            FOLDERS[1]
        );
        Err(Diagnostic::new(message).help(help))
    }

    fn remove_files(&mut self, from: usize) {
        for path in self.new_files.drain(from..) {
            let _ = std::fs::remove_file(&path);
            if let Some(folder) = path.parent() {
                // This succeeds only if the folder is now empty.
                let _ = std::fs::remove_dir(folder);
            }
        }
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        self.remove_files(0);
    }
}

impl TestPart<'_> {
    fn fits_inline(&self) -> bool {
        let mut bytes = self.bytes.iter();
        self.bytes.len() <= LONGEST_INLINE
            && self.bytes.ends_with(b"\n")
            && bytes.all(|byte| byte.is_ascii_graphic() || b" \n".contains(byte))
    }

    fn inline(&self) -> String {
        let value = yaml::quote(&String::from_utf8_lossy(self.bytes));
        format!("{}: {value}", self.key)
    }
}

fn all_recipes(problem: &Problem) -> impl Iterator<Item = &Recipe> {
    problem.groups.iter().flat_map(|group| &group.recipes)
}

fn test_count(problem: &Problem) -> usize {
    all_recipes(problem).map(Recipe::count).sum()
}

fn has_input(kind: &RecipeKind, wanted: &[u8]) -> bool {
    match kind {
        RecipeKind::Input { input, .. } => input.as_bytes() == wanted,
        RecipeKind::Files(tests) if tests.len() == 1 => {
            std::fs::read(&tests[0].input).is_ok_and(|bytes| bytes == wanted)
        }
        _ => false,
    }
}

/// Returns a name that no recipe or file has, and that no recipe's numbered tests can have.
fn free_name(problem: &Problem, stem: &str) -> String {
    let with_stem = all_recipes(problem).filter(|recipe| recipe.name.eq_ignore_ascii_case(stem));
    let mut number: usize = with_stem.map(Recipe::count).sum();
    loop {
        number += 1;
        let name = format!("{stem}-{number}");
        let is_taken = all_recipes(problem).any(|recipe| uses_name(recipe, &name));
        if !is_taken && !has_file(problem, &name) {
            return name;
        }
    }
}

fn uses_name(recipe: &Recipe, name: &str) -> bool {
    if let RecipeKind::Files(tests) = &recipe.kind
        && tests
            .iter()
            .any(|test| test.name.eq_ignore_ascii_case(name))
    {
        return true;
    }
    recipe.name.eq_ignore_ascii_case(name)
}

fn has_file(problem: &Problem, name: &str) -> bool {
    for folder in FOLDERS {
        for extension in ["in", "ans", "out"] {
            if problem
                .dir
                .join(format!("{folder}/{name}.{extension}"))
                .exists()
            {
                return true;
            }
        }
    }
    false
}
