//! A Polygon package: `problem.xml`, with `tests/01` and `tests/01.a`.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use roxmltree::{Document, Node};

use super::subtask::{self, Case, Subtask};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::text;
use crate::base::units::MIB;
use crate::base::verdict::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use crate::checker::Protocol;
use crate::package::{folder, judges};
use crate::problem::Task;
use crate::problem::{
    CheckerProgram, Compare, Expectation, Files, Problem, SAMPLES, Scoring, Solution, Validator,
};

pub(crate) const DESCRIPTOR: &str = "problem.xml";

pub(crate) fn load(mut problem: Problem) -> Result<Problem, Diagnostic> {
    let path = problem.dir.join(DESCRIPTOR);
    let xml = text::read(&path, 64 * MIB)?;
    let document = Document::parse(&xml)
        .map_err(|error| Diagnostic::new(format!("{}: {error}", path.display())))?;
    let package = Package {
        file: path.display().to_string(),
        dir: problem.dir.clone(),
    };
    let root = document.root_element();
    let names = || all(root, &["names", "name"]);
    let name = names()
        .into_iter()
        .find(|name| name.attribute("language") == Some("english"))
        .or(names().pop());
    if let Some(title) = name.and_then(|name| name.attribute("value")) {
        title.clone_into(&mut problem.title);
    }
    let judging = package.child(root, "judging")?;
    package.read_programs(root, &mut problem)?;
    package.read_judging(judging, &mut problem)?;
    package.read_solutions(root, &mut problem)?;
    let testsets = all(judging, &["testset"]);
    let main = testsets
        .iter()
        .find(|set| set.attribute("name") == Some("tests"))
        .or(testsets.first());
    let testset = *main.ok_or_else(|| package.error(judging, "there is no <testset>"))?;
    for other in testsets.iter().filter(|set| **set != testset) {
        problem.warnings.push(format!(
            "the testset `{}` is left out",
            other.attribute("name").unwrap_or_default()
        ));
    }
    let subtasks = package.subtasks(testset, &mut problem)?;
    subtask::install(&mut problem, subtasks)?;
    Ok(problem)
}

/// The elements at the end of `path` below `node`.
fn all<'a, 'x>(node: Node<'a, 'x>, path: &[&str]) -> Vec<Node<'a, 'x>> {
    path.iter().fold(vec![node], |nodes, tag| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(*tag))
            .collect()
    })
}

struct Package {
    file: String,
    dir: PathBuf,
}

impl Package {
    fn error(&self, node: Node<'_, '_>, message: impl Into<String>) -> Diagnostic {
        let length = node.tag_name().name().len() + 1;
        Diagnostic::new(message).at(
            &self.file,
            node.document().input_text().as_bytes(),
            node.range().start,
            length,
        )
    }

    fn child<'a, 'x>(&self, node: Node<'a, 'x>, tag: &str) -> Result<Node<'a, 'x>, Diagnostic> {
        all(node, &[tag])
            .pop()
            .ok_or_else(|| self.error(node, format!("<{tag}> is missing")))
    }

    fn value<T: FromStr>(&self, node: Node<'_, '_>, tag: &str) -> Result<T, Diagnostic> {
        let child = self.child(node, tag)?;
        child
            .text()
            .unwrap_or_default()
            .trim()
            .parse()
            .map_err(|_| self.error(child, "expected a whole number above 0"))
    }

    fn path(&self, node: Node<'_, '_>) -> Result<PathBuf, Diagnostic> {
        folder::find(&self.dir, node.attribute("path").unwrap_or_default())
            .map_err(|fault| self.error(node, fault))
    }

    fn source(&self, node: Node<'_, '_>) -> Result<PathBuf, Diagnostic> {
        self.path(self.child(node, "source")?)
    }

    fn points(&self, node: Node<'_, '_>) -> Result<Option<Score>, Diagnostic> {
        node.attribute("points")
            .map(str::parse)
            .transpose()
            .map_err(|fault: String| self.error(node, fault))
    }

    fn read_programs(&self, root: Node<'_, '_>, problem: &mut Problem) -> Result<(), Diagnostic> {
        let judge = |tag| {
            let program = all(root, &["assets", tag])
                .pop()
                .map(|node| self.source(node))
                .transpose()?;
            Ok::<_, Diagnostic>(program.map(|program| CheckerProgram {
                program,
                protocol: Protocol::Testlib,
                args: Vec::new(),
            }))
        };
        if let Some(interactor) = judge("interactor")? {
            problem.task = Task::interactive(interactor);
        }
        match judge("checker")? {
            Some(checker) => problem.compare = Compare::Program(checker),
            None if problem.task.is_interactive() => {}
            None => problem
                .warnings
                .push("the package has no checker, so output is compared line by line".into()),
        }
        for node in [
            all(root, &["assets", "validators", "validator"]),
            all(root, &["assets", "validator"]),
        ]
        .concat()
        {
            problem.validators.push(Validator {
                program: self.source(node)?,
                protocol: Some(Protocol::Testlib),
                args: vec![],
            });
        }
        for resource in all(root, &["files", "resources", "file"]) {
            if all(resource, &["assets", "asset"])
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
            {
                problem.extra.push(self.path(resource)?);
            }
        }
        Ok(())
    }

    fn read_judging(&self, judging: Node<'_, '_>, problem: &mut Problem) -> Result<(), Diagnostic> {
        if judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
        {
            return Err(self.error(
                judging,
                "problems that run a submission twice under testlib cannot be judged",
            ));
        }
        let named = |key| {
            let name = judging
                .attribute(key)
                .filter(|name| !["", "stdin", "stdout"].contains(name));
            name.map(judges::file_name)
                .transpose()
                .map_err(|fault| self.error(judging, fault))
        };
        if !problem.task.is_interactive() {
            problem.task = Task::batch(Files {
                input: named("input-file")?,
                output: named("output-file")?,
                stdio: false,
            });
        }
        Ok(())
    }

    fn read_solutions(&self, root: Node<'_, '_>, problem: &mut Problem) -> Result<(), Diagnostic> {
        for node in all(root, &["assets", "solutions", "solution"]) {
            let (path, tag) = (
                self.source(node)?,
                node.attribute("tag").unwrap_or_default(),
            );
            let verdicts = match tag {
                "main" | "accepted" => vec![Ac],
                "wrong-answer" | "presentation-error" => vec![Wa],
                "time-limit-exceeded" => vec![Tle],
                "memory-limit-exceeded" => vec![Mle],
                "time-limit-exceeded-or-accepted" => vec![Tle, Ac],
                "time-limit-exceeded-or-memory-limit-exceeded" => vec![Tle, Mle],
                "runtime-error" => vec![Re],
                "rejected" => vec![Wa, Tle, Mle, Ole, Re],
                _ => {
                    problem.warnings.push(format!(
                        "{} is left out: its tag is `{tag}`",
                        problem.relative(&path)
                    ));
                    continue;
                }
            };
            let place = if tag == "main" {
                0
            } else {
                problem.solutions.len()
            };
            problem.solutions.insert(
                place,
                Solution {
                    path,
                    expected: Expectation::Overall(verdicts),
                },
            );
        }
        Ok(())
    }

    /// The file of test `number` by a pattern such as `tests/%02d.a`.
    fn test_file(
        &self,
        testset: Node<'_, '_>,
        tag: &str,
        number: usize,
    ) -> Result<PathBuf, Diagnostic> {
        let node = self.child(testset, tag)?;
        let parts = node.text().and_then(|pattern| {
            let (front, rest) = pattern.trim().split_once('%')?;
            let (width, back) = rest.split_once('d')?;
            Some((
                front,
                if width.is_empty() {
                    0
                } else {
                    width.parse::<u8>().ok()?
                },
                back,
            ))
        });
        let (front, width, back) =
            parts.ok_or_else(|| self.error(node, "expected a pattern such as tests/%02d"))?;
        folder::find(
            &self.dir,
            &format!("{front}{number:0width$}{back}", width = width.into()),
        )
        .map_err(|fault| {
            self.error(node, fault)
                .help("only a full package holds every test: download that, or run its doall.sh")
        })
    }

    fn subtasks(
        &self,
        testset: Node<'_, '_>,
        problem: &mut Problem,
    ) -> Result<Vec<Subtask>, Diagnostic> {
        problem.limits.time = Duration::from_millis(
            self.value::<std::num::NonZeroU32>(testset, "time-limit")?
                .get()
                .into(),
        );
        problem.limits.memory = self.value::<NonZeroU64>(testset, "memory-limit")?.get();
        let tests = all(testset, &["tests", "test"]);
        let count = if tests.is_empty() {
            self.value(testset, "test-count")?
        } else {
            tests.len()
        };
        let validators = std::mem::take(&mut problem.validators);
        let mut cases = Vec::new();
        for index in 0..count {
            let input = self.test_file(testset, "input-path-pattern", index + 1)?;
            let answer = self.test_file(testset, "answer-path-pattern", index + 1)?;
            let mut case = Case::new(input, Some(answer), problem.limits);
            let test = tests.get(index).copied().unwrap_or(testset);
            case.points = self.points(test)?.unwrap_or_default();
            let group = test.attribute("group");
            let args = group.map_or(vec![], |group| {
                ["--testset", "tests", "--group", group]
                    .map(String::from)
                    .into()
            });
            case.rules.validators = validators
                .iter()
                .map(|own| Validator {
                    args: args.clone(),
                    ..own.clone()
                })
                .collect();
            cases.push((case, group, test.attribute("sample") == Some("true")));
        }
        let groups = all(testset, &["groups", "group"]);
        let has_points = |node: &Node<'_, '_>| {
            self.points(*node)
                .is_ok_and(|points| points.is_some_and(|own| !own.is_zero()))
        };
        let is_scored = tests.iter().chain(&groups).any(has_points);
        self.check_parts(testset, is_scored, &cases, problem)?;
        if is_scored {
            return self.scored(cases, &groups);
        }
        let samples = cases
            .iter()
            .take_while(|(.., is_sample)| *is_sample)
            .count()
            .min(count.saturating_sub(1));
        let mut cases: Vec<Case> = cases.into_iter().map(|(case, ..)| case).collect();
        let tests = Subtask::new(
            "tests",
            Scoring::All,
            Score::whole(100),
            cases.split_off(samples),
        );
        Ok(vec![
            Subtask::new(SAMPLES, Scoring::Sum, Score::zero(), cases),
            Subtask {
                needs: vec![SAMPLES.into()],
                ..tests
            },
        ])
    }

    /// Polygon reads `quitp` as points, or as percent; the testlib protocol here reads up to 1 as a share.
    fn check_parts(
        &self,
        testset: Node<'_, '_>,
        is_scored: bool,
        cases: &[Listed<'_>],
        problem: &mut Problem,
    ) -> Result<(), Diagnostic> {
        if !judges::may_give_parts(problem) {
            return Ok(());
        }
        let as_percent = testset.attribute("treat-points-from-checker-as-percent") == Some("true");
        let all_worth = |points| {
            cases
                .iter()
                .all(|(case, ..)| case.points.is_zero() || case.points == Score::whole(points))
        };
        let warning = match () {
            () if !is_scored => {
                "the checker may give points, but the tests have none: anything below full marks is WA"
            }
            () if as_percent || all_worth(100) => {
                "points of 1 or less from the checker are read as a share of the test, not as percent"
            }
            () if all_worth(1) => return Ok(()),
            () => {
                let cure = "make it give a share from 0 to 1, and add treat-points-from-checker-as-percent=\"true\" here";
                return Err(self
                    .error(
                        testset,
                        "the checker gives absolute points, which would be misread",
                    )
                    .help(cure));
            }
        };
        problem.warnings.push(warning.to_owned());
        Ok(())
    }

    fn scored(
        &self,
        cases: Vec<Listed<'_>>,
        groups: &[Node<'_, '_>],
    ) -> Result<Vec<Subtask>, Diagnostic> {
        let leading = || {
            cases
                .iter()
                .take_while(|(case, _, is_sample)| *is_sample && case.points.is_zero())
        };
        let in_group = |group| cases.iter().filter(|(_, own, _)| *own == group).count();
        // A group is public only if all its tests are.
        let samples = leading()
            .next()
            .map(|(_, group, _)| *group)
            .filter(|group| {
                group.is_some()
                    && in_group(*group) <= leading().filter(|(_, own, _)| own == group).count()
            });
        let loose_samples = leading()
            .take_while(|(_, group, _)| group.is_none())
            .count();
        let name_of = |group: Option<&str>| match group {
            _ if samples == Some(group) => SAMPLES.to_owned(),
            Some(name)
                if name.starts_with(char::is_alphabetic) && ![SAMPLES, "tests"].contains(&name) =>
            {
                name.to_owned()
            }
            Some(name) => format!("group{name}"),
            None => "tests".to_owned(),
        };
        let mut subtasks: Vec<Subtask> = Vec::new();
        for (index, (case, group, _)) in cases.iter().enumerate() {
            let name = if index < loose_samples {
                SAMPLES.to_owned()
            } else {
                name_of(*group)
            };
            match subtasks.iter_mut().rfind(|subtask| subtask.name == name) {
                Some(subtask) => subtask.cases.push(case.clone()),
                None => subtasks.push(Subtask::new(
                    &name,
                    Scoring::Sum,
                    Score::zero(),
                    vec![case.clone()],
                )),
            }
        }
        for &group in groups {
            let name = name_of(group.attribute("name"));
            let Some(subtask) = subtasks.iter_mut().find(|subtask| subtask.name == name) else {
                continue;
            };
            let needs = all(group, &["dependencies", "dependency"]);
            subtask.needs = needs
                .iter()
                .map(|needed| name_of(needed.attribute("group")))
                .collect();
            if group.attribute("points-policy") == Some("complete-group") {
                subtask.points = self.points(group)?.unwrap_or_else(|| subtask.worth());
                subtask.scoring = Scoring::All;
            }
        }
        Ok(subtasks)
    }
}

/// A test with its group, and whether it is a sample.
type Listed<'a> = (Case, Option<&'a str>, bool);

pub(crate) fn is_package(dir: &Path) -> bool {
    dir.join(DESCRIPTOR).is_file()
}
