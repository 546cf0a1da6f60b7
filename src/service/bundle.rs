//! All that grading needs of a problem, in a form that can travel to a worker.
//!
//! A bundle is a manifest and the files that it lists. The manifest holds each file's hash and no local path, so its
//! own hash names the whole, and the same problem gives the same name on any machine.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error};
use crate::config::DefaultLimits;
use crate::fs::tree::{Compression, FileTree};
use crate::problem::{CheckerProgram, Compare, Files, Group, Limits, Problem, Scoring, Task};
use crate::program::Source;
use crate::testdata::{self, Test};

const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";

/// One version of a problem, ready to grade on.
pub(super) struct Edition {
    pub problem: Problem,
    pub tests: Vec<Test>,
    /// Those of the checkers and the interactor, by [`CheckerProgram::program`].
    pub sources: BTreeMap<PathBuf, Source>,
}

/// Files are given by their hashes, which are also their names in the bundle.
#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    name: String,
    interactor: Option<PackedJudge>,
    passes: u32,
    input_file: Option<String>,
    output_file: Option<String>,
    stdio: bool,
    /// These keep their own names: `extra/HASH/NAME`.
    extra: Vec<String>,
    output_only: bool,
    groups: Vec<PackedGroup>,
    tests: Vec<PackedTest>,
    programs: BTreeMap<String, PackedProgram>,
    /// Every file's hash, by its name in the bundle.
    files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct PackedGroup {
    name: String,
    points: String,
    #[serde(with = "PackedScoring")]
    scoring: Scoring,
    needs: Vec<usize>,
    time: Duration,
    memory: u64,
    output: u64,
    compare: PackedCompare,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Scoring", rename_all = "lowercase")]
enum PackedScoring {
    All,
    Sum,
    Min,
    Max,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum PackedCompare {
    Builtin(String),
    Program(PackedJudge),
}

#[derive(Serialize, Deserialize)]
struct PackedJudge {
    program: String,
    protocol: String,
    args: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct PackedProgram {
    main: String,
    language: Option<String>,
    files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct PackedTest {
    name: String,
    group: usize,
    input: String,
    answer: Option<String>,
    as_saved: bool,
}

/// An edition that has been hashed, and can be written out.
pub(super) struct Bundle {
    pub hash: String,
    files: FileTree,
}

#[derive(Default)]
struct Contents {
    files: FileTree,
    /// By name in the bundle.
    hashes: BTreeMap<String, String>,
}

impl Contents {
    fn add_file(
        &mut self,
        path: &Path,
        name: impl FnOnce(&str) -> String,
    ) -> Result<String, Error> {
        let hash = testdata::hash_file(path).doing(|| format!("read {}", path.display()))?;
        let name = name(&hash);
        self.files.copy(&name, path);
        self.hashes.insert(name.clone(), hash);
        Ok(name)
    }

    fn add_program(&mut self, source: &Source) -> PackedProgram {
        let add = |(name, bytes): (&String, &Vec<u8>)| {
            let hash = testdata::hash(bytes);
            self.files.add(&hash, bytes.clone());
            self.hashes.insert(hash.clone(), hash.clone());
            (name.clone(), hash)
        };
        PackedProgram {
            main: source.main.clone(),
            language: source.language.clone(),
            files: source.files.iter().map(add).collect(),
        }
    }
}

impl Bundle {
    pub fn of(edition: &Edition) -> Result<Self, Error> {
        let Edition {
            problem,
            tests,
            sources,
        } = edition;
        // Every field is named, so that a new one cannot be left out of the bundle unnoticed.
        let Problem {
            name,
            task,
            extra,
            groups,
            // These two go with each group.
            limits: _,
            compare: _,
            title: _,
            dir: _,
            origin: _,
            seed: _,
            format: _,
            description: _,
            validators: _,
            answer: _,
            solutions: _,
            warnings: _,
            unpacked: _,
        } = problem;
        let mut contents = Contents::default();
        let pack_test = |test: &Test| {
            let Test {
                name,
                group,
                input,
                answer,
                as_saved,
            } = test;
            let input = contents.add_file(input, str::to_owned)?;
            let answer = answer
                .as_ref()
                .map(|path| contents.add_file(path, str::to_owned))
                .transpose()?;
            Ok(PackedTest {
                name: name.clone(),
                group: *group,
                input,
                answer,
                as_saved: *as_saved,
            })
        };
        let tests = tests.iter().map(pack_test).collect::<Result<_, Error>>()?;
        let pack_extra = |path: &PathBuf| {
            contents.add_file(path, |hash| {
                format!(
                    "extra/{hash}/{}",
                    path.file_name().unwrap_or_default().display()
                )
            })
        };
        let extra = extra.iter().map(pack_extra).collect::<Result<_, _>>()?;
        let programs = sources
            .iter()
            .map(|(path, source)| (problem.relative(path), contents.add_program(source)))
            .collect();
        let Files {
            input,
            output,
            stdio,
        } = task.named_files().clone();
        let manifest = Manifest {
            format: FORMAT,
            name: name.clone(),
            interactor: task
                .interactor()
                .map(|judge| PackedJudge::of(problem, judge)),
            passes: task.passes(),
            input_file: input,
            output_file: output,
            stdio,
            extra,
            output_only: task.is_output_only(),
            groups: (0..groups.len())
                .map(|place| PackedGroup::of(problem, place))
                .collect(),
            tests,
            programs,
            files: contents.hashes,
        };
        let manifest = serde_json::to_vec(&manifest).doing(|| "describe the problem")?;
        let hash = testdata::hash(&manifest);
        let mut files = contents.files;
        files.add(MANIFEST, manifest);
        Ok(Self { hash, files })
    }

    /// As a zip, in a nameless file that is rewound.
    pub fn write(&self) -> io::Result<File> {
        let mut file = tempfile::tempfile()?;
        self.files.write_zip_to(&mut file, Compression::Fast)?;
        file.rewind()?;
        Ok(file)
    }
}

pub(super) fn unpack(zip: File, folder: &Path) -> io::Result<()> {
    Ok(zip::ZipArchive::new(io::BufReader::new(zip))?.extract(folder)?)
}

/// Reads an unpacked bundle, having checked every byte of it against `hash`.
pub(super) fn open(folder: &Path, hash: &str) -> Result<Edition, Error> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let what = || format!("use the problem {hash}");
    let verify =
        |name: &str, hash: &str| match testdata::hash_file(&folder.join(name)).doing(what)? == hash
        {
            true => Ok(()),
            false => Err(format!("{name} does not match its hash")).doing(what),
        };
    verify(MANIFEST, hash)?;
    let text = std::fs::read(folder.join(MANIFEST)).doing(what)?;
    Diagnostic::check_format(
        serde_json::from_slice::<Version>(&text).doing(what)?.format,
        FORMAT,
    )
    .doing(what)?;
    let manifest: Manifest = serde_json::from_slice(&text).doing(what)?;
    manifest
        .files
        .iter()
        .try_for_each(|(name, hash)| verify(name, hash))?;
    manifest.into_edition(folder).doing(what)
}

/// Whether `text` can be a bundle's name, and so a folder's.
pub(super) fn is_hash(text: &str) -> bool {
    text.len() == 2 * blake3::OUT_LEN && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Manifest {
    fn into_edition(self, folder: &Path) -> Result<Edition, String> {
        let path = |name: &String| match self.files.contains_key(name) {
            true => Ok(folder.join(name)),
            false => Err(format!("{name} is not among its files")),
        };
        let mut sources = BTreeMap::new();
        for (
            name,
            PackedProgram {
                main,
                language,
                files,
            },
        ) in self.programs
        {
            let read = |(name, file)| {
                Ok((
                    name,
                    std::fs::read(path(&file)?).map_err(|error| error.to_string())?,
                ))
            };
            let files = files.into_iter().map(read).collect::<Result<_, String>>()?;
            sources.insert(
                name.into(),
                Source {
                    files,
                    language,
                    main,
                    ..Source::from_bytes("", Vec::new())
                },
            );
        }
        let unpack_test = |PackedTest {
                               name,
                               group,
                               input,
                               answer,
                               as_saved,
                           }| {
            Ok(Test {
                name,
                group,
                input: path(&input)?,
                answer: answer.as_ref().map(path).transpose()?,
                as_saved,
            })
        };
        let files = Files {
            input: self.input_file,
            output: self.output_file,
            stdio: self.stdio,
        };
        let passes = self.passes;
        let task = match self.interactor {
            Some(packed) => Task::Interactive {
                interactor: packed.unpack()?,
                passes,
            },
            None if self.output_only => Task::OutputOnly { files },
            None => Task::Batch { files, passes },
        };
        let problem = Problem {
            task,
            extra: self.extra.iter().map(path).collect::<Result<_, _>>()?,
            groups: self
                .groups
                .into_iter()
                .map(PackedGroup::unpack)
                .collect::<Result<_, _>>()?,
            ..Problem::new(&self.name, folder, &DefaultLimits::default())
        };
        Ok(Edition {
            problem,
            tests: self
                .tests
                .into_iter()
                .map(unpack_test)
                .collect::<Result<_, String>>()?,
            sources,
        })
    }
}

impl PackedGroup {
    fn of(problem: &Problem, place: usize) -> Self {
        let (
            group,
            Limits {
                time,
                memory,
                output,
            },
        ) = (&problem.groups[place], problem.limits_of(place));
        let compare = match problem.compare_of(place) {
            Compare::Builtin(comparison) => PackedCompare::Builtin(comparison.to_string()),
            Compare::Program(judge) => PackedCompare::Program(PackedJudge::of(problem, judge)),
        };
        let (name, points, scoring) = (group.name.clone(), group.points.exact(), group.scoring);
        Self {
            name,
            points,
            scoring,
            needs: group.needs.clone(),
            time,
            memory,
            output,
            compare,
        }
    }

    fn unpack(self) -> Result<Group, String> {
        let Self {
            name,
            points,
            scoring,
            needs,
            time,
            memory,
            output,
            compare,
        } = self;
        let compare = match compare {
            PackedCompare::Builtin(comparison) => Compare::Builtin(comparison.parse()?),
            PackedCompare::Program(judge) => Compare::Program(judge.unpack()?),
        };
        Ok(Group {
            needs,
            limits: Some(Limits {
                time,
                memory,
                output,
            }),
            compare: Some(compare),
            ..Group::new(&name, points.parse()?, scoring, Vec::new())
        })
    }
}

impl PackedJudge {
    fn of(
        problem: &Problem,
        CheckerProgram {
            program,
            protocol,
            args,
        }: &CheckerProgram,
    ) -> Self {
        Self {
            program: problem.relative(program),
            protocol: protocol.to_string(),
            args: args.clone(),
        }
    }

    fn unpack(self) -> Result<CheckerProgram, String> {
        Ok(CheckerProgram {
            program: self.program.into(),
            protocol: self.protocol.parse()?,
            args: self.args,
        })
    }
}
