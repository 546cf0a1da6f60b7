//! Hydro's test data: `config.yaml` beside the files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::pairing;
use super::subtask::{self, Case, Subtask};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units::{self, MIB};
use crate::checker::{Comparison, Protocol};
use crate::package::{folder, judges, standalone};
use crate::problem::Task;
use crate::problem::{
    CheckerProgram, Compare, Files, Limits, Problem, SAMPLES, Scoring, Validator,
};
use crate::yaml::{Node, Shape};

const READ: [&str; 16] = [
    "type",
    "subType",
    "time",
    "memory",
    "filename",
    "checker_type",
    "checker",
    "interactor",
    "validator",
    "cases",
    "subtasks",
    "user_extra_files",
    "judge_extra_files",
    "multi_pass",
    "detail",
    "score",
];

/// `config` is `None` for a package whose data has no settings.
pub(crate) fn load(mut problem: Problem, config: Option<&Node>) -> Result<Problem, Diagnostic> {
    let config = Settings(config);
    let dir = problem.dir.clone();
    let defaults = Limits {
        time: std::time::Duration::from_secs(1),
        memory: 256 * MIB,
        ..problem.limits
    };
    problem.limits = config.limits(defaults)?;
    read_kind(config, &mut problem)?;
    if !problem.task.is_interactive() {
        problem.compare = compare(config, &dir)?;
    }
    if let Some(passes) = config.get("multi_pass") {
        let count = passes.number::<u8>()?.max(1).into();
        problem
            .task
            .set_passes(count)
            .map_err(|reason| passes.error(reason))?;
        if problem.task.passes() > 1
            && !matches!(&problem.compare, Compare::Program(judge) if judge.protocol == Protocol::Kattis)
        {
            return Err(passes.error("only a `kattis` checker can ask for another pass"));
        }
    }
    if let Some(validator) = config.get("validator") {
        let program = file(validator, &dir)?;
        problem.validators.push(Validator {
            program,
            protocol: Some(Protocol::Testlib),
            args: Vec::new(),
        });
    }
    problem.extra = config
        .items("user_extra_files")
        .iter()
        .map(|name| file(name, &dir))
        .collect::<Result<_, _>>()?;
    if problem
        .extra
        .iter()
        .any(|path| folder::has_ending(path, &["sh"]))
    {
        problem.warnings.push(
            "Hydro's build scripts are not run: the extra files are compiled with the submission"
                .into(),
        );
    }
    for (key, _) in config
        .0
        .and_then(|node| node.entries().ok())
        .unwrap_or_default()
    {
        if !READ.contains(&key.text()?) {
            problem
                .warnings
                .push(format!("Hydro's setting `{}` is ignored", key.text()?));
        }
    }
    let mut subtasks = subtasks(config, &mut problem)?;
    if problem.task.is_output_only() && config.get("subType").is_some() {
        // The "input" of such a test holds the name of the file to hand in.
        for case in subtasks.iter_mut().flat_map(|subtask| &mut subtask.cases) {
            case.test.name = folder::stem(Path::new(
                crate::base::text::read(&case.test.input, MIB)?.trim(),
            ));
        }
    }
    subtask::install(&mut problem, subtasks)?;
    Ok(problem)
}

/// A map in which a key with no value counts as missing, as it does for Hydro.
#[derive(Clone, Copy)]
struct Settings<'a>(Option<&'a Node>);

impl<'a> Settings<'a> {
    fn get(self, key: &str) -> Option<&'a Node> {
        self.0?.get(key).filter(|node| {
            !matches!(node.shape(), Shape::Null) && !node.text().is_ok_and(str::is_empty)
        })
    }

    fn items(self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// A bare number is milliseconds, or MiB.
    fn limits(self, outer: Limits) -> Result<Limits, Diagnostic> {
        let with_unit = |text: &str, unit| {
            format!(
                "{text}{}",
                if text.parse::<f64>().is_ok() {
                    unit
                } else {
                    ""
                }
            )
        };
        let time =
            |text: &str| units::parse_time(&with_unit(text.trim_end_matches(['m', 'M']), "ms"));
        let memory = |text: &str| units::parse_size(&with_unit(text, "MiB"));
        Ok(Limits {
            time: self
                .get("time")
                .map(|node| node.parsed(time))
                .transpose()?
                .unwrap_or(outer.time),
            memory: self
                .get("memory")
                .map(|node| node.parsed(memory))
                .transpose()?
                .unwrap_or(outer.memory),
            ..outer
        })
    }

    /// A score of 0 counts as unset.
    fn score(self) -> Result<Option<Score>, Diagnostic> {
        let score: Option<Score> = self
            .get("score")
            .map(|node| node.parsed(str::parse))
            .transpose()?;
        Ok(score.filter(|score| !score.is_zero()))
    }
}

fn file(node: &Node, dir: &Path) -> Result<PathBuf, Diagnostic> {
    node.get("file")
        .unwrap_or(node)
        .parsed(|name| folder::find(dir, name))
}

fn read_kind(config: Settings<'_>, problem: &mut Problem) -> Result<(), Diagnostic> {
    if let Some(kind) = config.get("type") {
        match &*kind.text()?.to_lowercase() {
            "default" => {}
            "submit_answer" => problem.task = Task::output_only(),
            "interactive" => {
                let interactor = config
                    .get("interactor")
                    .ok_or_else(|| kind.error("`interactor` is missing"))?;
                let program = file(interactor, &problem.dir)?;
                problem.task = Task::interactive(CheckerProgram {
                    program,
                    protocol: Protocol::Testlib,
                    args: Vec::new(),
                });
            }
            other => {
                let unknown =
                    kind.error(format!("problems of the type `{other}` cannot be judged"));
                return Err(
                    unknown.help("the types that can are default, interactive and submit_answer")
                );
            }
        }
    }
    if let Some(name) = config
        .get("filename")
        .filter(|_| !problem.task.is_interactive() && !problem.task.is_output_only())
    {
        let name = name.parsed(judges::file_name)?;
        problem.task = Task::batch(Files {
            input: Some(format!("{name}.in")),
            output: Some(format!("{name}.out")),
            stdio: false,
        });
    }
    Ok(())
}

fn compare(config: Settings<'_>, dir: &Path) -> Result<Compare, Diagnostic> {
    let Some(kind) = config.get("checker_type") else {
        return Ok(Compare::Builtin(Comparison::Lines));
    };
    let protocol = match &*kind.text()?.to_lowercase() {
        "default" => return Ok(Compare::Builtin(Comparison::Lines)),
        // Hydro's `strict` counts blanks at line ends but not CR or the last line feed, so `exact` is too strict.
        "strict" => {
            let cure = "use `default`, and --compare exact if every byte must count";
            return Err(kind
                .error("no comparison here gives the verdicts of Hydro's `strict`")
                .help(cure));
        }
        other => other.parse().map_err(|_| {
            kind.error(format!("checkers of the type `{other}` cannot be run"))
                .help("use testlib, kattis or lemon")
        })?,
    };
    let checker = config
        .get("checker")
        .ok_or_else(|| kind.error("`checker` is missing"))?;
    let name = checker.get("file").unwrap_or(checker).text()?;
    if !name.contains('.') && !dir.join(name).exists() {
        return stock_checker(name).map(Compare::Builtin).ok_or_else(|| {
            let cure = format!(
                "copy {name}.cpp and testlib.h from testlib beside the data, and name that file"
            );
            checker
                .error(format!(
                    "testlib's stock checker `{name}` is not in the package"
                ))
                .help(cure)
        });
    }
    Ok(standalone::recognise(CheckerProgram {
        program: file(checker, dir)?,
        protocol,
        args: Vec::new(),
    }))
}

/// Hydro carries testlib's stock checkers. These ones accept what a built-in comparison does.
fn stock_checker(name: &str) -> Option<Comparison> {
    match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => Some(Comparison::Tokens),
        "yesno" | "nyesno" => Some(Comparison::Kattis(Default::default())),
        "rcmp4" => Some(Comparison::Float(1e-4)),
        "rcmp6" | "dcmp" => Some(Comparison::Float(1e-6)),
        "rcmp9" => Some(Comparison::Float(1e-9)),
        _ => None,
    }
}

/// A subtask whose unset scores are not yet filled in.
struct Draft {
    id: i64,
    subtask: Subtask,
    score: Option<Score>,
}

fn subtasks(config: Settings<'_>, problem: &mut Problem) -> Result<Vec<Subtask>, Diagnostic> {
    let mut drafts = Vec::new();
    if config.items("cases").is_empty() {
        for (index, node) in config.items("subtasks").iter().enumerate() {
            drafts.push(draft(node, index, problem)?);
        }
    } else {
        let cases = cases(config, problem.limits, &problem.dir)?;
        drafts.push(Draft {
            id: 1,
            subtask: Subtask::new("subtask1", Scoring::Sum, Score::zero(), cases),
            score: None,
        });
    }
    if drafts.iter().all(|draft| draft.subtask.cases.is_empty()) {
        drafts = from_file_names(config, drafts, problem)?;
    }
    drafts.sort_by_key(|draft| draft.id);
    let scores = fill(
        &Score::whole(100),
        drafts.iter().map(|draft| draft.score.clone()).collect(),
    );
    let mut subtasks = Vec::new();
    for (Draft { mut subtask, .. }, points) in drafts.into_iter().zip(scores) {
        let own = |case: &Case| Some(case.points.clone()).filter(|points| !points.is_zero());
        if subtask.scoring == Scoring::Sum {
            let shares = fill(&points, subtask.cases.iter().map(own).collect());
            subtask
                .cases
                .iter_mut()
                .zip(shares)
                .for_each(|(case, share)| case.points = share);
        } else {
            // A case's own score stands in for the subtask's.
            let worths = subtask
                .cases
                .iter()
                .map(|case| own(case).unwrap_or(points.clone()));
            let (least, most) = (worths.clone().min(), worths.max());
            if least != most && (subtask.scoring == Scoring::Max || judges::may_give_parts(problem))
            {
                let mixed = format!(
                    "the cases of {} are scored together but differ in score",
                    subtask.name
                );
                return Err(Diagnostic::new(mixed)
                    .within(problem.dir.display())
                    .help("give only the subtask a score"));
            }
            let least = least.unwrap_or_default();
            subtask.points = if subtask.scoring == Scoring::Min {
                least.min(points)
            } else {
                least
            };
        }
        subtasks.push(subtask);
    }
    name_samples(&mut subtasks);
    Ok(subtasks)
}

/// A first subtask that is worth nothing and whose files say so holds the samples.
fn name_samples(subtasks: &mut [Subtask]) {
    let are_samples = |first: &&mut Subtask| {
        first.worth().is_zero()
            && first
                .cases
                .iter()
                .all(|case| case.test.name.to_lowercase().contains(SAMPLES))
    };
    let Some(first) = subtasks.first_mut().filter(are_samples) else {
        return;
    };
    let old = std::mem::replace(&mut first.name, SAMPLES.to_owned());
    for name in subtasks
        .iter_mut()
        .flat_map(|subtask| &mut subtask.needs)
        .filter(|name| **name == old)
    {
        *name = SAMPLES.to_owned();
    }
}

fn draft(node: &Node, index: usize, problem: &Problem) -> Result<Draft, Diagnostic> {
    node.entries()?;
    let settings = Settings(Some(node));
    let id = settings
        .get("id")
        .map(Node::number)
        .transpose()?
        .unwrap_or(index as i64 + 1);
    let scoring = settings.get("type").map(|kind| {
        kind.parsed(|kind| match &*kind.to_lowercase() {
            "min" => Ok(Scoring::Min),
            "max" => Ok(Scoring::Max),
            "sum" => Ok(Scoring::Sum),
            _ => Err(format!(
                "`{kind}` is not a type of subtask; use min, max or sum"
            )),
        })
    });
    let needs = settings
        .items("if")
        .iter()
        .map(|id| Ok(format!("subtask{}", id.number::<i64>()?)));
    let cases = cases(settings, settings.limits(problem.limits)?, &problem.dir)?;
    let subtask = Subtask {
        needs: needs.collect::<Result<_, Diagnostic>>()?,
        ..Subtask::new(
            &format!("subtask{id}"),
            scoring.transpose()?.unwrap_or(Scoring::Min),
            Score::zero(),
            cases,
        )
    };
    Ok(Draft {
        id,
        subtask,
        score: settings.score()?,
    })
}

fn cases(owner: Settings<'_>, limits: Limits, dir: &Path) -> Result<Vec<Case>, Diagnostic> {
    let case = |node: &Node| {
        let settings = Settings(Some(node));
        let named = |key| {
            settings
                .get(key)
                .filter(|name| !name.text().is_ok_and(|name| name == "/dev/null"))
        };
        let input = named("input").ok_or_else(|| {
            node.error("the case has no input")
                .help("name a file, even an empty one")
        })?;
        let answer = named("output").map(|name| file(name, dir)).transpose()?;
        let case = Case::new(file(input, dir)?, answer, settings.limits(limits)?);
        Ok(Case {
            points: settings.score()?.unwrap_or_default(),
            ..case
        })
    };
    owner.items("cases").iter().map(case).collect()
}

/// With no cases listed, `a2-1.in` belongs to subtask 2, which is won whole, and `a7.in` earns its own part.
fn from_file_names(
    config: Settings<'_>,
    listed: Vec<Draft>,
    problem: &mut Problem,
) -> Result<Vec<Draft>, Diagnostic> {
    let nodes = config
        .items("subtasks")
        .iter()
        .map(|node| Settings(Some(node)).limits(problem.limits));
    let limits: BTreeMap<i64, Limits> = listed
        .iter()
        .map(|draft| draft.id)
        .zip(nodes.collect::<Result<Vec<_>, _>>()?)
        .collect();
    let mut drafts: BTreeMap<i64, Draft> =
        listed.into_iter().map(|draft| (draft.id, draft)).collect();
    for (input, answer) in pairing::flat(&problem.dir.clone(), &mut problem.warnings)? {
        let stem = folder::stem(&input);
        let number = stem
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix(['-', '_'])
            .and_then(|front| {
                front[front.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
                    .parse::<i64>()
                    .ok()
            });
        let (id, scoring) = number.map_or((1, Scoring::Sum), |id| (id, Scoring::Min));
        let new = || Draft {
            id,
            subtask: Subtask::new(&format!("subtask{id}"), scoring, Score::zero(), vec![]),
            score: None,
        };
        let case = Case::new(
            input,
            Some(answer),
            limits.get(&id).copied().unwrap_or(problem.limits),
        );
        drafts
            .entry(id)
            .or_insert_with(new)
            .subtask
            .cases
            .push(case);
    }
    Ok(drafts.into_values().collect())
}

/// Shares what is left of `total` among the unset scores in whole points, the last ones getting one more.
fn fill(total: &Score, scores: Vec<Option<Score>>) -> Vec<Score> {
    let given: Score = scores.iter().flatten().sum();
    let left = Score(&total.0 - given.min(total.clone()).0).rounded(0) as usize;
    let unset = scores.iter().filter(|score| score.is_none()).count();
    let mut shares = (0..unset)
        .map(|index| Score::whole(left / unset + usize::from(index >= unset - left % unset)));
    scores
        .into_iter()
        .filter_map(|score| score.or_else(|| shares.next()))
        .collect()
}
