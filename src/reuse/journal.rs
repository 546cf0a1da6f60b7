//! Stores each result as a line as soon as it arrives, so an interruption loses only the tests
//! that were running.

use std::collections::{HashMap, HashSet};
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::score::Score;
use crate::base::units;
use crate::cache::key;
use crate::fs::atomic;
use crate::grader::TestResult;

/// The folder of the journals, inside the folder of reports.
pub(crate) const FOLDER: &str = ".results";
/// Part of each file's name, so that a release never changes a file of another format.
const FORMAT: u32 = 1;
/// Results that no longer apply are kept up to this many, in case an edit is undone.
const SPARE_LINES: usize = 50_000;

/// The folder of journals.
pub(crate) struct ResultStore {
    folder: PathBuf,
    _lock: Option<File>,
}

/// One problem's results. Submissions and tests are stored by keys made from their content.
pub(super) struct Journal {
    path: PathBuf,
    /// The file is opened for each record, since there may be more problems than open files.
    appending: Mutex<()>,
    /// What the file held when it was opened, by the key of the submission.
    stored: HashMap<String, StoredResults>,
    /// How many of the results that apply were damaged, and so were not read.
    damaged: usize,
}

#[derive(Default)]
pub(super) struct StoredResults {
    pub build: Option<BuildOutcome>,
    pub tests: HashMap<String, TestResult>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum BuildOutcome {
    Failed,
    Warnings(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Record {
    Build {
        submission: String,
        outcome: BuildOutcome,
    },
    Test {
        submission: String,
        test: String,
        result: Box<TestResult>,
    },
}

impl ResultStore {
    pub fn open(out: &Path) -> Result<Self, Failure> {
        let folder = out.join(FOLDER);
        let lock = std::fs::create_dir_all(&folder)
            .and_then(|()| File::create(folder.join("lock")))
            .map_err(|error| Diagnostic::io("write to", out, &error))?;
        // Other errors are ignored: some shared drives have no locks, and appending is safe there.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let message = format!("another `judge contest` is writing to {}", out.display());
            let busy = Diagnostic::new(message).help("wait for it, or give another --out");
            return Err(busy.into());
        }
        Ok(Self {
            folder,
            _lock: Some(lock),
        })
    }

    /// It has no lock. Runs at the same time can lose each other's results, which costs only time.
    pub fn in_cache(folder: &Path) -> Result<Self, Error> {
        std::fs::create_dir_all(folder).doing(|| format!("make {}", folder.display()))?;
        Ok(Self {
            folder: folder.to_owned(),
            _lock: None,
        })
    }

    fn path_of(&self, problem: &str) -> PathBuf {
        self.folder
            .join(format!("{}.v{FORMAT}.jsonl", key::digest(&[problem])))
    }

    pub(super) fn forget(&self, problem: &str) -> Result<(), Error> {
        let path = self.path_of(problem);
        File::create(&path)
            .map(drop)
            .doing(|| format!("empty {}", path.display()))
    }

    /// Reads the records for which `applies` holds.
    pub(super) fn journal(
        &self,
        problem: &str,
        applies: impl Fn(&Record) -> bool,
    ) -> Result<Journal, Error> {
        let path = self.path_of(problem);
        let opened = Journal::open(&path, applies);
        opened.doing(|| format!("open the stored results in {}", path.display()))
    }
}

fn open_to_append(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}

/// Returns the records for which `applies` holds. If there are too many others, they are removed
/// from the file.
fn read_and_compact(path: &Path, applies: impl Fn(&Record) -> bool) -> io::Result<Vec<Record>> {
    let mut records = Vec::new();
    let mut spare_lines = 0;
    for line in BufReader::new(open_to_append(path)?).split(b'\n') {
        // A line that was cut short does not parse, and its test is simply run again.
        match serde_json::from_slice(&line?) {
            Ok(record) if applies(&record) => records.push(record),
            _ => spare_lines += 1,
        }
    }
    if spare_lines > SPARE_LINES.max(records.len()) {
        let kept: Vec<u8> = records.iter().flat_map(line).collect();
        atomic::write(path, &kept)?;
    }
    Ok(records)
}

/// Ends a line that was cut short, so that the next record starts on a line of its own.
fn end_last_line(file: &mut File) -> io::Result<()> {
    let Some(last_offset) = file.metadata()?.len().checked_sub(1) else {
        return Ok(());
    };
    let mut last_byte = [0];
    file.read_exact_at(&mut last_byte, last_offset)?;
    if last_byte != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(())
}

fn line(record: &Record) -> Vec<u8> {
    let mut line = serde_json::to_vec(record).expect("a record has only text keys");
    line.push(b'\n');
    line
}

impl Journal {
    fn open(path: &Path, applies: impl Fn(&Record) -> bool) -> io::Result<Self> {
        let mut stored: HashMap<String, StoredResults> = HashMap::new();
        let mut damaged = HashSet::new();
        for record in read_and_compact(path, applies)? {
            match record {
                Record::Build {
                    submission,
                    outcome,
                } => {
                    stored.entry(submission).or_default().build = Some(outcome);
                }
                Record::Test {
                    submission,
                    test,
                    result,
                } => {
                    let key = (submission.clone(), test.clone());
                    if !(Score::zero()..=Score::one()).contains(&result.share) {
                        damaged.insert(key);
                        continue;
                    }
                    damaged.remove(&key);
                    let results = stored.entry(submission).or_default();
                    results.tests.insert(test, *result);
                }
            }
        }
        end_last_line(&mut open_to_append(path)?)?;
        Ok(Self {
            path: path.to_owned(),
            appending: Mutex::default(),
            stored,
            damaged: damaged.len(),
        })
    }

    /// A warning, if the file has damaged results that were not replaced yet.
    pub fn damage(&self) -> Option<String> {
        if self.damaged == 0 {
            return None;
        }
        Some(format!(
            "{} has {} with a share outside 0 to 1; those tests are run again",
            self.path.display(),
            units::counted(self.damaged, "damaged result")
        ))
    }

    pub fn stored(&self, submission: &str) -> Option<&StoredResults> {
        self.stored.get(submission)
    }

    pub fn append(&self, record: &Record) -> Result<(), Error> {
        let line = line(record);
        let _alone = self
            .appending
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        open_to_append(&self.path)
            .and_then(|mut file| file.write_all(&line))
            .doing(|| format!("store a result in {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::verdict::Verdict;

    fn record(test: &str) -> Record {
        Record::Test {
            submission: "s".into(),
            test: test.into(),
            result: TestResult::new(Verdict::Wa, "第1行\n").into(),
        }
    }

    fn tests_in(store: &ResultStore) -> Vec<String> {
        let journal = store.journal("p", |_| true).unwrap();
        let mut tests: Vec<_> = journal.stored("s").unwrap().tests.keys().cloned().collect();
        tests.sort();
        tests
    }

    #[test]
    fn a_cut_at_any_byte_loses_only_its_own_line() {
        let out = tempfile::tempdir().unwrap();
        let store = ResultStore::open(out.path()).unwrap();
        let first = line(&record("1"));
        let second = line(&record("2"));
        for cut in 0..second.len() - 1 {
            std::fs::write(store.path_of("p"), [&first, &second[..cut]].concat()).unwrap();
            store
                .journal("p", |_| true)
                .unwrap()
                .append(&record("3"))
                .unwrap();
            assert_eq!(tests_in(&store), ["1", "3"], "cut at {cut}");
        }
    }

    #[test]
    fn results_that_no_longer_apply_are_dropped_once_there_are_many() {
        let out = tempfile::tempdir().unwrap();
        let store = ResultStore::open(out.path()).unwrap();
        for (old, left) in [(10, vec!["new", "old"]), (SPARE_LINES + 1, vec!["new"])] {
            std::fs::write(
                store.path_of("p"),
                [line(&record("old")).repeat(old), line(&record("new"))].concat(),
            )
            .unwrap();
            store
                .journal(
                    "p",
                    |record| matches!(record, Record::Test { test, .. } if test == "new"),
                )
                .unwrap();
            assert_eq!(tests_in(&store), left);
        }
    }

    #[test]
    fn a_second_run_is_refused() {
        let out = tempfile::tempdir().unwrap();
        let _first = ResultStore::open(out.path()).unwrap();
        assert!(
            ResultStore::open(out.path())
                .err()
                .unwrap()
                .to_string()
                .contains("another `judge contest`")
        );
    }
}
