//! Results on disk, one line each as they arrive, so that no interruption loses more than the runs in flight.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::cache::key;
use crate::fs::atomic;
use crate::grader::TestResult;

/// Inside the folder of reports.
pub(super) const FOLDER: &str = ".results";
/// Part of each file's name, so that releases with different formats leave each other's files alone.
const FORMAT: u32 = 1;
/// Results that no longer apply are kept up to this many, in case an edit is undone.
const SPARE_LINES: usize = 50_000;

/// The folder of journals, held against other runs.
pub(crate) struct Store {
    folder: PathBuf,
    _lock: File,
}

/// One problem's results. Submissions and tests are known by keys made from their content.
pub(super) struct Journal {
    path: PathBuf,
    file: Mutex<File>,
    /// What was there at the start.
    known: HashMap<String, Known>,
}

#[derive(Default)]
pub(super) struct Known {
    pub build: Option<Compiled>,
    pub tests: HashMap<String, TestResult>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Compiled {
    Failed,
    Warnings(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Record {
    Build {
        submission: String,
        outcome: Compiled,
    },
    Test {
        submission: String,
        test: String,
        result: TestResult,
    },
}

impl Store {
    pub fn open(out: &Path) -> Result<Self, Failure> {
        let folder = out.join(FOLDER);
        let lock =
            std::fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.map_err(|error| Diagnostic::io("write to", out, &error))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Diagnostic::new(format!(
                "another `judge contest` is writing to {}",
                out.display()
            ))
            .help("wait for it, or give another --out")
            .into()),
            // Some shared drives have no locks. Appended lines are safe there all the same.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self {
                folder,
                _lock: lock,
            }),
        }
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
        let (known, file) = read(&path, applies)
            .doing(|| format!("open the stored results in {}", path.display()))?;
        Ok(Journal {
            path,
            file: Mutex::new(file),
            known,
        })
    }
}

fn read(
    path: &Path,
    applies: impl Fn(&Record) -> bool,
) -> io::Result<(HashMap<String, Known>, File)> {
    let open = || {
        File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
    };
    let (mut records, mut spare) = (Vec::new(), 0);
    for line in BufReader::new(open()?).split(b'\n') {
        // A line that was cut short does not parse, and its test is simply run again.
        match serde_json::from_slice(&line?).ok().filter(&applies) {
            Some(record) => records.push(record),
            None => spare += 1,
        }
    }
    if spare > SPARE_LINES.max(records.len()) {
        atomic::write(path, &records.iter().flat_map(line).collect::<Vec<_>>())?;
    }
    let mut file = open()?;
    if let Some(end) = file.metadata()?.len().checked_sub(1) {
        let mut last = [0];
        file.read_exact_at(&mut last, end)?;
        file.write_all(if last == *b"\n" { b"" } else { b"\n" })?;
    }
    let mut known: HashMap<String, Known> = HashMap::new();
    for record in records {
        match record {
            Record::Build {
                submission,
                outcome,
            } => known.entry(submission).or_default().build = Some(outcome),
            Record::Test {
                submission,
                test,
                result,
            } => {
                known
                    .entry(submission)
                    .or_default()
                    .tests
                    .insert(test, result);
            }
        }
    }
    Ok((known, file))
}

fn line(record: &Record) -> Vec<u8> {
    let mut line = serde_json::to_vec(record).expect("a record has only text keys");
    line.push(b'\n');
    line
}

impl Journal {
    pub fn known(&self, submission: &str) -> Option<&Known> {
        self.known.get(submission)
    }

    pub fn append(&self, record: &Record) -> Result<(), Error> {
        let line = line(record);
        let written = self
            .file
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write_all(&line);
        written.doing(|| format!("store a result in {}", self.path.display()))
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
            result: TestResult::new(Verdict::Wa, "第1行\n"),
        }
    }

    fn tests_in(store: &Store) -> Vec<String> {
        let journal = store.journal("p", |_| true).unwrap();
        let mut tests = Vec::from_iter(
            journal
                .known("s")
                .into_iter()
                .flat_map(|known| known.tests.keys().cloned()),
        );
        tests.sort();
        tests
    }

    #[test]
    fn a_cut_at_any_byte_loses_only_its_own_line() {
        let out = tempfile::tempdir().unwrap();
        let store = Store::open(out.path()).unwrap();
        let (first, second) = (line(&record("1")), line(&record("2")));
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
        let store = Store::open(out.path()).unwrap();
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
        let _first = Store::open(out.path()).unwrap();
        assert!(
            Store::open(out.path())
                .err()
                .unwrap()
                .to_string()
                .contains("another `judge contest`")
        );
    }
}
