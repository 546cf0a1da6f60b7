//! The tree of tests under `data/`, with each folder's settings.

use std::path::{Path, PathBuf};

use super::programs::Programs;
use super::subtask::Case;
use super::{Metadata, folder, value, words};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::base::units::MIB;
use crate::problem::{MOST_TESTS, Problem, SAMPLES};
use crate::yaml::Node;

pub(super) const SECRET: &str = "secret";
const DEEPEST: usize = 16;

pub(super) struct Tree {
    /// From `data/`, such as `secret/group1`; empty at the root.
    pub name: String,
    /// The folder's own settings, if it has any.
    pub own: Option<Node>,
    /// Those of the folders from the root down to this one.
    settings: Vec<Node>,
    pub items: Vec<Item>,
}

pub(super) enum Item {
    Case(Box<Case>),
    Folder(Tree),
}

impl Tree {
    /// The nearest folder's value under any of `keys`.
    pub fn inherited(&self, keys: &[&str]) -> Option<&Node> {
        self.settings
            .iter()
            .rev()
            .find_map(|settings| keys.iter().find_map(|key| value(settings, key)))
    }

    pub fn setting(&self, key: &str) -> Option<&Node> {
        let own = self.own.as_ref()?;
        // Drafts of 2023 kept the scoring under one key.
        let in_draft = || {
            value(
                own.get("scoring")?,
                key.trim_start_matches("max_").trim_start_matches("score_"),
            )
        };
        value(own, key).or_else(in_draft)
    }

    pub fn folders(&self) -> impl Iterator<Item = &Tree> {
        self.items.iter().filter_map(|item| match item {
            Item::Folder(tree) => Some(tree),
            Item::Case(_) => None,
        })
    }

    pub fn folder(&self, name: &str) -> Option<&Tree> {
        self.folders().find(|tree| tree.name == name)
    }

    /// This folder and all below it.
    pub fn descendants(&self) -> Vec<&Tree> {
        std::iter::once(self)
            .chain(self.folders().flat_map(Tree::descendants))
            .collect()
    }

    /// Every test in order, named from this folder.
    pub fn cases(&self) -> Vec<Case> {
        let of_item = |item: &Item| match item {
            Item::Case(case) => vec![(**case).clone()],
            Item::Folder(tree) => {
                let mut cases = tree.cases();
                let folder = tree.name.rsplit('/').next().unwrap_or_default();
                cases
                    .iter_mut()
                    .for_each(|case| case.test.name = format!("{folder}/{}", case.test.name));
                cases
            }
        };
        self.items.iter().flat_map(of_item).collect()
    }

    /// The name of the group that the folder becomes.
    pub fn group_name(&self) -> &str {
        self.name
            .strip_prefix("secret/")
            .filter(|name| ![SAMPLES, SECRET].contains(name))
            .unwrap_or(&self.name)
    }

    /// problemtools scores `2023-07-draft` with the legacy keys.
    pub fn has_legacy_scores(&self) -> bool {
        self.descendants().iter().any(|tree| {
            tree.inherited(&["grader_flags", "accept_score", "range", "on_reject"])
                .is_some()
        })
    }

    fn cases_mut(&mut self) -> Vec<&mut Case> {
        let mut cases = Vec::new();
        for item in &mut self.items {
            match item {
                Item::Case(case) => cases.push(&mut **case),
                Item::Folder(tree) => cases.extend(tree.cases_mut()),
            }
        }
        cases
    }
}

pub(super) fn read(
    metadata: &Metadata,
    programs: &Programs,
    problem: &mut Problem,
) -> Result<Tree, Diagnostic> {
    let data = problem.dir.join("data");
    let mut reader = Reader {
        metadata,
        programs,
        problem,
        entries: 0,
    };
    let mut root = reader.folder(&data, "", &[])?;
    if root.folder(SECRET).is_none() {
        return Err(
            Diagnostic::new(format!("{} holds no tests", data.join(SECRET).display()))
                .help("a test is NAME.in with NAME.ans; if a tool generates them, run it first"),
        );
    }
    programs.assign(
        root.cases_mut()
            .into_iter()
            .map(|case| &mut case.rules.compare)
            .collect(),
        problem,
    )?;
    Ok(root)
}

struct Reader<'a> {
    metadata: &'a Metadata,
    programs: &'a Programs,
    problem: &'a mut Problem,
    entries: usize,
}

impl Reader<'_> {
    fn settings(&self, path: &Path) -> Result<Option<Node>, Diagnostic> {
        let read = || {
            Node::parse(
                &path.display().to_string(),
                &self.metadata.constants.substitute(text::read(path, MIB)?),
            )
        };
        path.is_file().then(read).transpose()
    }

    fn folder(&mut self, dir: &Path, name: &str, above: &[Node]) -> Result<Tree, Diagnostic> {
        let mut paths = folder::list(dir)?;
        self.entries += paths.len() + 1;
        if self.entries > 10 * MOST_TESTS || name.matches('/').count() > DEEPEST {
            let limits = format!("{MOST_TESTS} tests in folders {DEEPEST} deep");
            return Err(Diagnostic::new(format!(
                "{} passes the limit of {limits}",
                dir.display()
            )));
        }
        let own = self
            .settings(&dir.join("test_group.yaml"))?
            .or(self.settings(&dir.join("testdata.yaml"))?);
        let settings = above.iter().chain(&own).cloned().collect();
        let mut tree = Tree {
            name: name.to_owned(),
            own,
            settings,
            items: Vec::new(),
        };
        paths.sort_by_cached_key(|path| {
            if path.is_dir() {
                folder::name(path)
            } else {
                folder::stem(path)
            }
        });
        for path in paths {
            let inner = format!("{name}/{}", folder::name(&path))
                .trim_start_matches('/')
                .to_owned();
            if name.is_empty() && ![SAMPLES, SECRET].contains(&inner.as_str()) {
                let is_test = |path: &PathBuf| path.is_dir() || folder::has_ending(path, &["in"]);
                if folder::has_ending(&path, &["in"]) || folder::list(&path)?.iter().any(is_test) {
                    self.problem.warnings.push(format!(
                        "data/{inner} is left out: only sample and secret are judged"
                    ));
                }
            } else if path.is_dir() && folder::has_ending(&path, &["files"]) {
                return Err(Diagnostic::new(format!(
                    "{} gives a test extra files, which cannot be carried",
                    path.display()
                )));
            } else if path.is_dir() {
                let folder = self.folder(&path, &inner, &tree.settings)?;
                tree.items
                    .extend((!folder.items.is_empty()).then_some(Item::Folder(folder)));
            } else if folder::has_ending(&path, &["in"]) {
                tree.items
                    .push(Item::Case(Box::new(self.case(path, &tree)?)));
            } else if folder::has_ending(&path, &["ans"]) && sibling(&path, "in").is_none() {
                self.problem
                    .warnings
                    .push(format!("data/{inner} is left out: it has no input"));
            }
        }
        Ok(tree)
    }

    fn case(&self, input: PathBuf, tree: &Tree) -> Result<Case, Diagnostic> {
        let answer = sibling(&input, "ans");
        if answer.is_none() && !self.metadata.is("interactive") {
            let cure = format!("put {} beside it", input.with_extension("ans").display());
            return Err(Diagnostic::new(format!("{} has no answer", input.display())).help(cure));
        }
        let own = self.settings(&input.with_extension("yaml"))?;
        let setting = |keys: &[&str]| {
            own.as_ref()
                .and_then(|own| value(own, keys[0]))
                .or_else(|| tree.inherited(keys))
        };
        if let Some(args) =
            setting(&["args"]).filter(|args| words(args).is_ok_and(|args| !args.is_empty()))
        {
            return Err(args.error("submissions cannot be given arguments"));
        }
        let mut case = Case::new(input, answer, self.problem.limits);
        case.rules.compare = Some(self.programs.compare(setting(&[
            "output_validator_args",
            "output_validator_flags",
        ]))?);
        case.rules.validators = self
            .programs
            .validators(setting(&["input_validator_args", "input_validator_flags"]))?;
        Ok(case)
    }
}

fn sibling(path: &Path, ending: &str) -> Option<PathBuf> {
    [ending.to_owned(), ending.to_uppercase()]
        .map(|ending| path.with_extension(ending))
        .into_iter()
        .find(|path| path.is_file())
}
