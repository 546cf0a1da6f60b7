//! Makes a bundle from a version of a problem.
//!
//! Every struct is destructured in full, so that a new field cannot be left out unnoticed.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use super::manifest::{
    self, Manifest, PackedChecker, PackedCheckerOptions, PackedCompare, PackedGroup,
    PackedIncludedFile, PackedProgram, PackedTest,
};
use crate::base::error::{Doing, Error};
use crate::fs::tree::{Compression, FileTree};
use crate::problem::{CheckerProgram, Compare, ExamRules, Files, Group, Limits, Problem, Task};
use crate::program::Source;
use crate::service::version::ProblemVersion;
use crate::testdata::{self, Test};

pub(in crate::service) struct Bundle {
    pub hash: String,
    files: FileTree,
}

impl Bundle {
    pub fn of(version: &ProblemVersion) -> Result<Self, Error> {
        let mut packer = Packer::default();
        let manifest = packer.add_version(version)?;
        let manifest = serde_json::to_vec(&manifest).doing(|| "describe the problem")?;
        let hash = testdata::hash(&manifest);
        let mut files = packer.files;
        files.add(manifest::FILE_NAME, manifest);
        Ok(Self { hash, files })
    }

    /// Returns an anonymous temporary file, positioned at its start.
    pub fn write_zip(&self) -> io::Result<File> {
        let mut file = tempfile::tempfile()?;
        self.files.write_zip_to(&mut file, Compression::Fast)?;
        file.rewind()?;
        Ok(file)
    }
}

/// Collects the files of a bundle. Each method returns what the manifest says about its files.
#[derive(Default)]
struct Packer {
    files: FileTree,
    /// Each file's hash, by its name in the bundle.
    hashes: BTreeMap<String, String>,
}

impl Packer {
    fn add_version(&mut self, version: &ProblemVersion) -> Result<Manifest, Error> {
        let ProblemVersion {
            problem,
            tests,
            sources,
        } = version;
        let Problem {
            name,
            task,
            rules,
            extra,
            included,
            groups,
            total,
            // These two are packed with each group.
            limits: _,
            compare: _,
            // Grading reads none of the rest.
            title: _,
            dir: _,
            origin: _,
            seed: _,
            format: _,
            description: _,
            validators: _,
            answer: _,
            solutions: _,
            lenient: _,
            examples: _,
            publication: _,
            settings: _,
            warnings: _,
            unpacked: _,
        } = problem;
        let mut manifest = manifest_for_task(name, task, problem);
        manifest.rules = rules.clone();
        for index in 0..groups.len() {
            manifest.groups.push(pack_group(problem, index));
        }
        for test in tests {
            manifest.tests.push(self.add_test(test)?);
        }
        for path in extra {
            manifest.extra.push(self.add_extra_file(path)?);
        }
        for file in included {
            manifest.included.push(PackedIncludedFile {
                language: file.language.clone(),
                name: file.name.clone(),
                file: self.add_test_file(&file.path)?,
            });
        }
        for (path, source) in sources {
            let program = self.add_program(source);
            manifest.programs.insert(problem.relative(path), program);
        }
        manifest.files = std::mem::take(&mut self.hashes);
        manifest.total.clone_from(total);
        manifest.format = manifest.oldest_format();
        Ok(manifest)
    }

    fn add_test(&mut self, test: &Test) -> Result<PackedTest, Error> {
        let Test {
            name,
            group,
            input,
            answer,
            as_saved,
            // The catalog watches all of a problem's files while they are packed.
            version: _,
        } = test;
        let input = self.add_test_file(input)?;
        let answer = match answer {
            Some(path) => Some(self.add_test_file(path)?),
            None => None,
        };
        Ok(PackedTest {
            name: name.clone(),
            group: *group,
            input,
            answer,
            as_saved: *as_saved,
        })
    }

    fn add_test_file(&mut self, path: &Path) -> Result<String, Error> {
        let hash = testdata::hash_test_file(path)?;
        self.files.copy(&hash, path);
        self.hashes.insert(hash.clone(), hash.clone());
        Ok(hash)
    }

    fn add_extra_file(&mut self, path: &Path) -> Result<String, Error> {
        let hash = testdata::hash_test_file(path)?;
        let file_name = path.file_name().unwrap_or_default();
        let name = format!("extra/{hash}/{}", file_name.display());
        self.files.copy(&name, path);
        self.hashes.insert(name.clone(), hash);
        Ok(name)
    }

    fn add_program(&mut self, source: &Source) -> PackedProgram {
        let Source {
            main,
            files,
            language,
            // Only submissions get extra files and an exam's flags.
            extras: _,
            exam_flags: _,
            mode: _,
        } = source;
        let mut packed_files = BTreeMap::new();
        for (name, bytes) in files {
            let hash = testdata::hash(bytes);
            self.files.add(&hash, bytes.clone());
            self.hashes.insert(hash.clone(), hash.clone());
            packed_files.insert(name.clone(), hash);
        }
        PackedProgram {
            main: main.clone(),
            language: language.clone(),
            files: packed_files,
        }
    }
}

/// Starts a manifest that describes the kind of task, and has no groups or files yet.
fn manifest_for_task(name: &str, task: &Task, problem: &Problem) -> Manifest {
    let (interactor, passes) = match task {
        Task::Batch { files: _, passes } => (None, *passes),
        Task::Interactive { interactor, passes } => {
            (Some(pack_checker(problem, interactor)), *passes)
        }
        Task::OutputOnly { files: _ } => (None, 1),
    };
    let Files {
        input,
        output,
        stdio,
    } = task.named_files();
    Manifest {
        format: manifest::FORMAT,
        name: name.to_owned(),
        interactor,
        passes,
        input_file: input.clone(),
        output_file: output.clone(),
        stdio: *stdio,
        extra: Vec::new(),
        output_only: task.is_output_only(),
        rules: ExamRules::default(),
        groups: Vec::new(),
        tests: Vec::new(),
        programs: BTreeMap::new(),
        files: BTreeMap::new(),
        total: None,
        included: Vec::new(),
    }
}

fn pack_group(problem: &Problem, index: usize) -> PackedGroup {
    let Group {
        name,
        points,
        scoring,
        needs,
        rules,
        // These two are read through the problem, which has their defaults.
        limits: _,
        compare: _,
        // Only test generation reads the rest.
        format: _,
        narrowing: _,
        validators: _,
        repair: _,
        answer_range: _,
        recipes: _,
    } = &problem.groups[index];
    let Limits {
        time,
        memory,
        output,
    } = problem.limits_of(index);
    let compare = match problem.compare_of(index) {
        Compare::Builtin(comparison) => PackedCompare::Builtin(comparison.to_string()),
        Compare::Program(checker) => PackedCompare::Program(pack_checker(problem, checker)),
    };
    PackedGroup {
        name: name.clone(),
        points: points.exact(),
        scoring: *scoring,
        needs: needs.clone(),
        time,
        memory,
        output,
        compare,
        rules: rules.clone(),
    }
}

fn pack_checker(problem: &Problem, checker: &CheckerProgram) -> PackedChecker {
    let CheckerProgram {
        program,
        protocol,
        args,
        scores,
        accepts_partial,
        as_in,
        time,
        memory,
    } = checker;
    PackedChecker {
        program: problem.relative(program),
        protocol: protocol.to_string(),
        args: args.clone(),
        options: PackedCheckerOptions {
            scores: *scores,
            accepts_partial: *accepts_partial,
            as_in: *as_in,
            time: *time,
            memory: *memory,
        },
    }
}
