//! Writes a package as a problem of the workspace.

mod native;
mod needed;
mod paths;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::bundle;
use super::read::{lemon, subtask};
use super::{Place, folder, pictures, statement};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::natural;
use crate::base::progress::Event;
use crate::base::units;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::fs::tree::FileTree;
use crate::problem::Origin;
use crate::problem::{
    self, CheckerProgram, Compare, Expectation, Group, Limits, Problem, RecipeKind, Validator,
};
use crate::yaml;

/// Holds the package's files that the problem has no use for.
const LEFTOVERS: &str = "original";

pub(crate) struct Imported {
    pub name: String,
    pub dir: PathBuf,
    pub tests: usize,
    pub solutions: usize,
    pub warnings: Vec<String>,
}

/// Imports the package at `path`, or every task of the Lemon contest there.
pub(crate) fn import(
    context: &Context,
    path: &Path,
    name: Option<&str>,
) -> Result<Vec<Imported>, Failure> {
    let problems = open_all(context, path)?;
    if let (Some(name), [first, _, ..]) = (name, &problems[..]) {
        let several = Diagnostic::new(format!(
            "{} holds {} problems, so they cannot all be `{name}`",
            path.display(),
            problems.len()
        ));
        return Err(several
            .help(format!(
                "leave out --name, or import {}",
                path.join(&first.name).display()
            ))
            .into());
    }
    let mut ready: Vec<(Imported, FileTree)> = Vec::new();
    for problem in &problems {
        let name = name.map_or_else(
            || bundle::tidy_name(&problem.name, char::is_alphanumeric),
            str::to_owned,
        );
        problem::check_name(&name).map_err(Diagnostic::new)?;
        let dir = context.config.folders.problems.join(&name);
        if dir.exists() || ready.iter().any(|(earlier, _)| earlier.name == name) {
            return Err(
                Diagnostic::new(format!("{} is already there", dir.display()))
                    .help("give another with --name")
                    .into(),
            );
        }
        let (bundle, notes) = convert(context, problem)?;
        notes
            .iter()
            .for_each(|note| context.progress.send(Event::Warning(note)));
        let tests = problem
            .groups
            .iter()
            .flat_map(|group| &group.recipes)
            .map(|recipe| recipe.count())
            .sum();
        let warnings = [problem.warnings.clone(), notes].concat();
        ready.push((
            Imported {
                name,
                dir,
                tests,
                solutions: problem.solutions.len(),
                warnings,
            },
            bundle,
        ));
    }
    ready
        .into_iter()
        .map(|(imported, bundle)| Ok(bundle.write_folder(&imported.dir).map(|()| imported)?))
        .collect()
}

fn open_all(context: &Context, path: &Path) -> Result<Vec<Problem>, Failure> {
    if !path.is_dir() && !super::archive::is_zip(path) && !folder::has_ending(path, &["cdf"]) {
        return Ok(vec![super::open(context, path)?]);
    }
    let place = Place::open(path)?;
    match lemon::contest(context, &place.dir) {
        Ok(Some(contest)) => contest
            .problems
            .into_iter()
            .map(|problem| place.report(context, Ok(problem)))
            .collect(),
        Ok(None) => Ok(vec![place.report(context, place.load(context, None))?]),
        Err(mistake) => Ok(vec![place.report(context, Err(mistake.into()))?]),
    }
}

fn convert(context: &Context, problem: &Problem) -> Result<(FileTree, Vec<String>), Failure> {
    let mut warnings = Vec::new();
    if let Origin::Native { .. } = problem.origin {
        let tree = native::copy(context, problem, &mut warnings)?;
        return Ok((tree, warnings));
    }
    let mut writer = Writer {
        context,
        problem,
        bundle: FileTree::default(),
        placed: HashMap::new(),
        used: HashSet::new(),
    };
    let description = writer.describe()?;
    writer
        .bundle
        .add(problem::FILE_NAME, yaml::write(&description));
    writer.statements(&mut warnings)?;
    warnings.extend(writer.leftovers()?);
    Ok((writer.bundle, warnings))
}

struct Writer<'a> {
    context: &'a Context,
    problem: &'a Problem,
    bundle: FileTree,
    /// Each program's new name.
    placed: HashMap<PathBuf, String>,
    /// The package's files that have been carried over.
    used: HashSet<PathBuf>,
}

impl Writer<'_> {
    fn describe(&mut self) -> Result<Value, Diagnostic> {
        let problem = self.problem;
        let mut root =
            json!({"format": 1, "title": problem.title, "limits": limits(problem.limits)});
        if !problem.validators.is_empty() {
            root["input"] = json!({"validator": self.validators(&problem.validators)?});
        }
        if let Some(interactor) = problem.task.interactor() {
            root["interactor"] = self.judge("interactor", interactor)?;
        }
        if !problem.task.is_interactive() || matches!(problem.compare, Compare::Program(_)) {
            root["compare"] = self.compare(&problem.compare)?;
        }
        if problem.task.passes() > 1 {
            root["passes"] = problem.task.passes().into();
        }
        for (key, name) in [
            ("input", &problem.task.named_files().input),
            ("output", &problem.task.named_files().output),
        ] {
            name.iter()
                .for_each(|name| root["files"][key] = name.as_str().into());
        }
        if !problem.extra.is_empty() {
            root["extra"] = problem
                .extra
                .iter()
                .map(|path| self.file(format!("extra/{}", folder::name(path)), path))
                .collect();
        }
        if problem.task.is_output_only() {
            root["output_only"] = true.into();
        }
        let mut taken = HashSet::new();
        let tidy = |group: &Group| {
            Some(bundle::tidy_name(&group.name, char::is_alphanumeric))
                .filter(|name| !name.is_empty())
        };
        let names: Vec<String> = problem
            .groups
            .iter()
            .map(|group| subtask::unique(tidy(group).as_deref().unwrap_or("group"), &mut taken))
            .collect();
        self.groups(&names, &mut root)?;
        for solution in &problem.solutions {
            let rename = |old: &str| {
                problem
                    .groups
                    .iter()
                    .position(|group| group.name == old)
                    .map(|place| names[place].clone())
            };
            root["solutions"][self.program("solutions", &solution.path)?] = match &solution.expected
            {
                Expectation::Overall(choice) => verdicts(choice),
                Expectation::PerGroup(groups) => groups
                    .iter()
                    .filter_map(|(group, choice)| Some((rename(group)?, verdicts(choice))))
                    .collect(),
            };
        }
        Ok(root)
    }

    fn groups(&mut self, names: &[String], root: &mut Value) -> Result<(), Diagnostic> {
        let mut groups = Vec::new();
        for (group, name) in self.problem.groups.iter().zip(names) {
            let has_own_rules = group.limits.is_some() || group.compare.is_some();
            let is_samples =
                group.is_samples() && group.points.is_zero() && self.problem.groups.len() > 1;
            // `samples` takes no rules or points, so samples that have them become a group like any other.
            let name = if group.is_samples() && (has_own_rules || !is_samples) {
                "samples"
            } else {
                name
            };
            let tests = json!([{"files": self.tests(name, group)}]);
            if name == problem::SAMPLES {
                root["samples"] = tests;
                continue;
            }
            let points = group.points.exact();
            let points = points
                .parse::<u64>()
                .map_or_else(|_| json!(points), Value::from);
            let mut entry =
                json!({"name": name, "points": points, "scoring": group.scoring.name()});
            if !group.needs.is_empty() {
                let renamed = |place: usize| {
                    names[place] == problem::SAMPLES && root.get("samples").is_none()
                };
                entry["needs"] = group
                    .needs
                    .iter()
                    .map(|&place| {
                        if renamed(place) {
                            "samples"
                        } else {
                            &names[place]
                        }
                    })
                    .collect();
            }
            group
                .limits
                .into_iter()
                .for_each(|own| entry["limits"] = limits(own));
            if let Some(compare) = &group.compare {
                entry["compare"] = self.compare(compare)?;
            }
            if !group.validators.is_empty() {
                entry["validator"] = self.validators(&group.validators)?;
            }
            entry["tests"] = tests;
            groups.push(entry);
        }
        root["groups"] = groups.into();
        Ok(())
    }

    /// Copies the group's tests, and returns the pattern that finds them in the same order.
    fn tests(&mut self, name: &str, group: &Group) -> String {
        let stored = group.recipes.iter().flat_map(|recipe| match &recipe.kind {
            RecipeKind::Files(tests) => &tests[..],
            _ => &[],
        });
        let tests: Vec<_> = stored.collect();
        let in_order = tests.is_sorted_by(|a, b| {
            natural::compare(&format!("{}.in", a.name), &format!("{}.in", b.name)).is_lt()
        });
        let keeps_names = in_order
            && !tests
                .iter()
                .any(|test| test.name.split('/').any(crate::fs::walk::is_ignored));
        for (index, test) in tests.iter().enumerate() {
            let numbered = || {
                format!(
                    "{}-{}",
                    bundle::padded(index, tests.len()),
                    test.name.replace('/', "-")
                )
            };
            let stem = format!(
                "tests/{name}/{}",
                if keeps_names {
                    test.name.clone()
                } else {
                    numbered()
                }
            );
            self.file(format!("{stem}.in"), &test.input);
            match &test.answer {
                Some(answer) => drop(self.file(format!("{stem}.ans"), answer)),
                None => self.bundle.add(format!("{stem}.ans"), ""),
            }
        }
        let is_nested = keeps_names && tests.iter().any(|test| test.name.contains('/'));
        format!("tests/{name}/{}*.in", if is_nested { "**/" } else { "" })
    }

    fn file(&mut self, name: String, path: &Path) -> String {
        crate::package::bundle::copy(&mut self.bundle, &name, path, false);
        self.used.insert(path.to_owned());
        name
    }

    /// Copies a program and its headers into `folder`, or below it where names would clash.
    fn program(&mut self, folder: &str, path: &Path) -> Result<String, Diagnostic> {
        if let Some(name) = self.placed.get(path) {
            return Ok(name.clone());
        }
        let source = self.context.setter_source(path)?;
        let home = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        self.used
            .extend(source.files.keys().map(|name| home.join(name)));
        let own_folder = if path.is_dir() {
            format!("/{}", folder::name(path))
        } else {
            String::new()
        };
        let class = format!("{folder}/{}", folder::name(path.parent().unwrap_or(path)));
        let places = [folder.to_owned(), class]
            .into_iter()
            .chain((2..).map(|number| format!("{folder}/{number}")));
        let is_free = |place: &String| {
            if path.is_dir() {
                !self.bundle.has(place)
            } else {
                crate::package::bundle::has_room(&self.bundle, place, &source)
            }
        };
        let place = places
            .map(|place| place + &own_folder)
            .find(is_free)
            .unwrap_or_default();
        let name = if path.is_dir() {
            place.clone()
        } else {
            format!("{place}/{}", source.main)
        };
        crate::package::bundle::add_source(&mut self.bundle, &place, source);
        self.placed.insert(path.to_owned(), name.clone());
        Ok(name)
    }

    fn call(
        &mut self,
        folder: &str,
        program: &Path,
        protocol: Option<String>,
        args: &[String],
    ) -> Result<Value, Diagnostic> {
        let mut call =
            Map::from_iter([("program".to_owned(), self.program(folder, program)?.into())]);
        call.extend(protocol.map(|protocol| ("protocol".to_owned(), protocol.into())));
        call.extend((!args.is_empty()).then(|| ("args".to_owned(), args.into())));
        Ok(call.into())
    }

    fn judge(&mut self, folder: &str, judge: &CheckerProgram) -> Result<Value, Diagnostic> {
        self.call(
            folder,
            &judge.program,
            Some(judge.protocol.to_string()),
            &judge.args,
        )
    }

    fn compare(&mut self, compare: &Compare) -> Result<Value, Diagnostic> {
        match compare {
            Compare::Builtin(comparison) => Ok(comparison.to_string().into()),
            Compare::Program(judge) => self.judge("checker", judge),
        }
    }

    fn validators(&mut self, validators: &[Validator]) -> Result<Value, Diagnostic> {
        let call = |own: &Validator| {
            self.call(
                "validators",
                &own.program,
                own.protocol.map(|name| name.to_string()),
                &own.args,
            )
        };
        validators.iter().map(call).collect()
    }

    fn statements(&mut self, warnings: &mut Vec<String>) -> Result<(), Diagnostic> {
        for (index, found) in statement::markdown(self.problem)?.into_iter().enumerate() {
            let name = if index == 0 {
                "statement.md".to_owned()
            } else {
                format!("statement.{}.md", found.language)
            };
            self.file(name.clone(), &found.path);
            let text = found.read_lossy()?;
            let pictures = pictures::find(self.problem, &found.path, &text, warnings)?;
            if pictures::point_at_copies(&text, &pictures)? != text {
                self.bundle
                    .add(name, pictures::point_at_copies(&found.read()?, &pictures)?);
            }
            for picture in pictures {
                self.file(picture.name, &picture.path);
            }
        }
        Ok(())
    }

    /// Keeps what the model has no place for, such as credits, generators and a LaTeX statement.
    fn leftovers(&mut self) -> Result<Vec<String>, Diagnostic> {
        let dir = &self.problem.dir;
        // A Lemon contest's tasks share their folder.
        if lemon::contest_file(&dir.join(".."))?.is_some()
            && folder::name(dir).eq_ignore_ascii_case("data")
        {
            return Ok(Vec::new());
        }
        let mut files = bundle::tree(dir)?;
        files.retain(|(_, path)| !self.used.contains(path));
        files.iter().for_each(|(name, path)| {
            crate::package::bundle::copy(
                &mut self.bundle,
                format!("{LEFTOVERS}/{name}"),
                path,
                false,
            )
        });
        let mut tops: Vec<&str> = files
            .iter()
            .filter_map(|(name, _)| name.split_inclusive('/').next())
            .collect();
        tops.sort_unstable();
        tops.dedup();
        let shown =
            tops[..tops.len().min(8)].join(", ") + if tops.len() > 8 { ", …" } else { "" };
        let note = format!(
            "{LEFTOVERS}/ keeps {} that the problem does not use: {shown}",
            units::counted(files.len(), "file")
        );
        Ok(Vec::from_iter((!files.is_empty()).then_some(note)))
    }
}

fn limits(limits: Limits) -> Value {
    let Limits {
        time,
        memory,
        output,
    } = limits;
    json!({"time": units::show_time(time), "memory": units::show_size(memory), "output": units::show_size(output)})
}

fn verdicts(choice: &[Verdict]) -> Value {
    match choice {
        [only] => json!(only),
        _ => json!(choice),
    }
}
