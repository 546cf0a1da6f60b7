//! The tree of tests under `data/`, with each folder's settings.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use super::programs::Programs;
use super::values::{value, words};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::base::units::MIB;
use crate::package::folder;
use crate::package::read::subtask::SubtaskTest;
use crate::problem::{MOST_TESTS, Problem, SAMPLES};
use crate::yaml::Node;

pub(super) const SECRET: &str = "secret";
const DEEPEST: usize = 16;
const LEGACY_SCORE_KEYS: [&str; 4] = ["grader_flags", "accept_score", "range", "on_reject"];

/// `data/`, or a folder below it.
pub(super) struct DataFolder {
    /// The path from `data/`, such as `secret/group1`. It is empty for `data/` itself.
    pub name: String,
    pub own_settings: Option<Node>,
    /// The settings of the folders from `data/` down to this one.
    all_settings: Vec<Node>,
    pub items: Vec<DataItem>,
}

pub(super) enum DataItem {
    Test(Box<SubtaskTest>),
    Folder(DataFolder),
}

impl DataItem {
    pub fn test(&self) -> Option<&SubtaskTest> {
        match self {
            Self::Test(test) => Some(test),
            Self::Folder(_) => None,
        }
    }

    pub fn is_test(&self) -> bool {
        matches!(self, Self::Test(_))
    }
}

impl DataFolder {
    /// The nearest folder's value under any of `keys`.
    pub fn inherited(&self, keys: &[&str]) -> Option<&Node> {
        let mut nearest_first = self.all_settings.iter().rev();
        nearest_first.find_map(|settings| keys.iter().find_map(|key| value(settings, key)))
    }

    /// The value under `key` in the folder's own settings.
    pub fn setting(&self, key: &str) -> Option<&Node> {
        let settings = self.own_settings.as_ref()?;
        if let Some(node) = value(settings, key) {
            return Some(node);
        }
        // The drafts of 2023 kept these under `scoring`, with shorter names.
        let draft_key = key.trim_start_matches("max_").trim_start_matches("score_");
        value(settings.get("scoring")?, draft_key)
    }

    pub fn subfolders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            DataItem::Folder(subfolder) => Some(subfolder),
            DataItem::Test(_) => None,
        })
    }

    pub fn subfolder(&self, name: &str) -> Option<&Self> {
        self.subfolders().find(|subfolder| subfolder.name == name)
    }

    /// This folder and all below it.
    pub fn descendants(&self) -> Vec<&Self> {
        let mut folders = vec![self];
        for subfolder in self.subfolders() {
            folders.extend(subfolder.descendants());
        }
        folders
    }

    /// Every test in order, named from this folder.
    pub fn tests(&self) -> Vec<SubtaskTest> {
        let mut tests = Vec::new();
        for item in &self.items {
            match item {
                DataItem::Test(test) => tests.push(SubtaskTest::clone(test)),
                DataItem::Folder(subfolder) => {
                    let prefix = subfolder.name.rsplit('/').next().unwrap_or_default();
                    for mut test in subfolder.tests() {
                        test.stored.name = format!("{prefix}/{}", test.stored.name);
                        tests.push(test);
                    }
                }
            }
        }
        tests
    }

    /// The name of the group that the folder becomes.
    pub fn group_name(&self) -> &str {
        match self.name.strip_prefix("secret/") {
            None | Some(SAMPLES | SECRET) => &self.name,
            Some(name) => name,
        }
    }

    /// problemtools scores `2023-07-draft` with the legacy keys.
    pub fn has_legacy_scores(&self) -> bool {
        let folders = self.descendants();
        folders
            .iter()
            .any(|folder| folder.inherited(&LEGACY_SCORE_KEYS).is_some())
    }

    fn tests_mut(&mut self) -> Vec<&mut SubtaskTest> {
        let mut tests: Vec<&mut SubtaskTest> = Vec::new();
        for item in &mut self.items {
            match item {
                DataItem::Test(test) => tests.push(test),
                DataItem::Folder(subfolder) => tests.extend(subfolder.tests_mut()),
            }
        }
        tests
    }
}

pub(super) fn read(
    metadata: &Metadata,
    programs: &Programs,
    problem: &mut Problem,
) -> Result<DataFolder, Diagnostic> {
    let dir = problem.dir.join("data");
    let mut reader = DataReader {
        metadata,
        programs,
        problem,
        entries_seen: 0,
    };
    let mut data = reader.read_folder(&dir, "", &[])?;
    if data.subfolder(SECRET).is_none() {
        let message = format!("{} holds no tests", dir.join(SECRET).display());
        return Err(Diagnostic::new(message)
            .help("a test is NAME.in with NAME.ans; if a tool generates them, run it first"));
    }
    programs.assign_output_validator(data.tests_mut(), problem)?;
    Ok(data)
}

struct DataReader<'a> {
    metadata: &'a Metadata,
    programs: &'a Programs,
    problem: &'a mut Problem,
    entries_seen: usize,
}

impl DataReader<'_> {
    fn read_settings(&self, path: &Path) -> Result<Option<Node>, Diagnostic> {
        if !path.is_file() {
            return Ok(None);
        }
        let text = self.metadata.constants.substitute(text::read(path, MIB)?);
        Node::parse(&path.display().to_string(), &text).map(Some)
    }

    fn read_folder(
        &mut self,
        dir: &Path,
        name: &str,
        inherited: &[Node],
    ) -> Result<DataFolder, Diagnostic> {
        let mut paths = folder::list(dir)?;
        self.entries_seen += paths.len() + 1;
        if self.entries_seen > 10 * MOST_TESTS || name.matches('/').count() > DEEPEST {
            let limits = format!("{MOST_TESTS} tests in folders {DEEPEST} deep");
            let message = format!("{} is over the limit of {limits}", dir.display());
            return Err(Diagnostic::new(message));
        }
        let new_settings = self.read_settings(&dir.join("test_group.yaml"))?;
        let legacy_settings = self.read_settings(&dir.join("testdata.yaml"))?;
        let own_settings = new_settings.or(legacy_settings);
        let mut data = DataFolder {
            name: name.to_owned(),
            all_settings: inherited.iter().chain(&own_settings).cloned().collect(),
            own_settings,
            items: Vec::new(),
        };
        paths.sort_by_cached_key(|path| item_name(path));
        for path in paths {
            let item = self.read_item(path, &data)?;
            data.items.extend(item);
        }
        Ok(data)
    }

    /// `None` for a file or folder that holds no test to judge.
    fn read_item(
        &mut self,
        path: PathBuf,
        parent: &DataFolder,
    ) -> Result<Option<DataItem>, Diagnostic> {
        let is_top_level = parent.name.is_empty();
        let name = if is_top_level {
            folder::name(&path)
        } else {
            format!("{}/{}", parent.name, folder::name(&path))
        };
        if is_top_level && ![SAMPLES, SECRET].contains(&name.as_str()) {
            if may_hold_tests(&path)? {
                let warning = format!("data/{name} is left out: only sample and secret are judged");
                self.problem.warnings.push(warning);
            }
            return Ok(None);
        }
        if path.is_dir() {
            if folder::has_extension(&path, &["files"]) {
                return Err(Diagnostic::new(format!(
                    "{} gives a test extra files, which is not supported",
                    path.display()
                )));
            }
            let subfolder = self.read_folder(&path, &name, &parent.all_settings)?;
            if subfolder.items.is_empty() {
                return Ok(None);
            }
            return Ok(Some(DataItem::Folder(subfolder)));
        }
        if is_input(&path) {
            let test = self.read_test(path, parent)?;
            return Ok(Some(DataItem::Test(Box::new(test))));
        }
        if folder::has_extension(&path, &["ans"]) && sibling(&path, "in").is_none() {
            let warning = format!("data/{name} is left out: it has no input");
            self.problem.warnings.push(warning);
        }
        Ok(None)
    }

    fn read_test(&self, input: PathBuf, parent: &DataFolder) -> Result<SubtaskTest, Diagnostic> {
        let answer = sibling(&input, "ans");
        if answer.is_none() && !self.metadata.has_type("interactive") {
            let help = format!("put {} beside it", input.with_extension("ans").display());
            return Err(Diagnostic::new(format!("{} has no answer", input.display())).help(help));
        }
        let settings = TestSettings {
            own: self.read_settings(&input.with_extension("yaml"))?,
            parent,
        };
        if let Some(args) = settings.get(&["args"])
            && words(args).is_ok_and(|words| !words.is_empty())
        {
            return Err(args.error("submissions cannot be given arguments"));
        }
        let output_args = settings.get(&["output_validator_args", "output_validator_flags"]);
        let input_args = settings.get(&["input_validator_args", "input_validator_flags"]);
        let mut test = SubtaskTest::new(input, answer, self.problem.limits);
        test.rules.compare = Some(self.programs.compare(output_args)?);
        test.rules.validators = self.programs.validators(input_args)?;
        Ok(test)
    }
}

struct TestSettings<'a> {
    own: Option<Node>,
    parent: &'a DataFolder,
}

impl TestSettings<'_> {
    /// `keys` has the present name first. Only a folder's settings may use the legacy name.
    fn get(&self, keys: &[&str]) -> Option<&Node> {
        let own = self.own.as_ref().and_then(|own| value(own, keys[0]));
        own.or_else(|| self.parent.inherited(keys))
    }
}

/// Tests and folders are judged in the order of these names.
fn item_name(path: &Path) -> String {
    if path.is_dir() {
        folder::name(path)
    } else {
        folder::stem(path)
    }
}

fn is_input(path: &Path) -> bool {
    folder::has_extension(path, &["in"])
}

fn may_hold_tests(path: &Path) -> Result<bool, Diagnostic> {
    if is_input(path) {
        return Ok(true);
    }
    let inside = folder::list(path)?;
    Ok(inside.iter().any(|path| path.is_dir() || is_input(path)))
}

fn sibling(path: &Path, extension: &str) -> Option<PathBuf> {
    let candidates = [
        path.with_extension(extension),
        path.with_extension(extension.to_uppercase()),
    ];
    candidates.into_iter().find(|path| path.is_file())
}
