//! Verifies a bundle, and reads a version of a problem from it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::manifest::{
    self, Manifest, PackedChecker, PackedCompare, PackedGroup, PackedProgram, PackedTest,
};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error};
use crate::config::DefaultLimits;
use crate::problem::{CheckerProgram, Compare, Files, Group, IncludedFile, Limits, Problem, Task};
use crate::program::Source;
use crate::service::version::ProblemVersion;
use crate::testdata::{self, Test, TestVersion};

/// The one field that the manifests of all releases have.
#[derive(Deserialize)]
struct ManifestHeader {
    format: u32,
}

pub(in crate::service) fn extract(zip: File, folder: &Path) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(BufReader::new(zip))?;
    archive.extract(folder)?;
    Ok(())
}

/// Reads an extracted bundle, after checking every byte of it against `hash`.
pub(in crate::service) fn open(folder: &Path, hash: &str) -> Result<ProblemVersion, Error> {
    read_verified_manifest(folder, hash)
        .and_then(|manifest| unpack_version(manifest, folder))
        .doing(|| format!("use the problem {hash}"))
}

fn read_verified_manifest(folder: &Path, hash: &str) -> Result<Manifest, String> {
    verify_file(folder, manifest::FILE_NAME, hash)?;
    let text = std::fs::read(folder.join(manifest::FILE_NAME)).map_err(to_message)?;
    let header: ManifestHeader = serde_json::from_slice(&text).map_err(to_message)?;
    Diagnostic::check_format(header.format, manifest::FORMAT).map_err(to_message)?;
    let manifest: Manifest = serde_json::from_slice(&text).map_err(to_message)?;
    for (name, hash) in &manifest.files {
        verify_file(folder, name, hash)?;
    }
    Ok(manifest)
}

fn verify_file(folder: &Path, name: &str, hash: &str) -> Result<(), String> {
    let actual = testdata::hash_file(&folder.join(name)).map_err(to_message)?;
    if actual != hash {
        return Err(format!("{name} does not match its hash"));
    }
    Ok(())
}

fn to_message(error: impl ToString) -> String {
    error.to_string()
}

fn unpack_version(manifest: Manifest, folder: &Path) -> Result<ProblemVersion, String> {
    let Manifest {
        format: _,
        name,
        interactor,
        passes,
        input_file,
        output_file,
        stdio,
        extra,
        output_only,
        rules,
        groups,
        tests,
        programs,
        files: hashes,
        total,
        included,
    } = manifest;
    let verified = VerifiedFiles { folder, hashes };
    let mut sources = BTreeMap::new();
    for (path, program) in programs {
        sources.insert(PathBuf::from(path), verified.source(program)?);
    }
    let files = Files {
        input: input_file,
        output: output_file,
        stdio,
    };
    let task = match interactor {
        Some(interactor) => Task::Interactive {
            interactor: unpack_checker(interactor)?,
            passes,
        },
        None if output_only => Task::OutputOnly { files },
        None => Task::Batch { files, passes },
    };
    let extra = extra.iter().map(|name| verified.path(name));
    let groups = groups.into_iter().map(unpack_group);
    let tests = tests.into_iter().map(|test| verified.test(test));
    let mut included_files = Vec::new();
    for packed in included {
        included_files.push(IncludedFile {
            path: verified.path(&packed.file)?,
            language: packed.language,
            name: packed.name,
        });
    }
    let problem = Problem {
        task,
        rules,
        total,
        included: included_files,
        extra: extra.collect::<Result<_, _>>()?,
        groups: groups.collect::<Result<_, _>>()?,
        ..Problem::new(&name, folder, &DefaultLimits::default())
    };
    Ok(ProblemVersion {
        problem,
        tests: tests.collect::<Result<_, _>>()?,
        sources,
    })
}

/// Gives access only to the files whose hashes were checked.
struct VerifiedFiles<'a> {
    folder: &'a Path,
    hashes: BTreeMap<String, String>,
}

impl VerifiedFiles<'_> {
    fn path(&self, name: &str) -> Result<PathBuf, String> {
        if !self.hashes.contains_key(name) {
            return Err(format!("{name} is not among its files"));
        }
        Ok(self.folder.join(name))
    }

    fn source(&self, program: PackedProgram) -> Result<Source, String> {
        let PackedProgram {
            main,
            language,
            files: packed_files,
        } = program;
        let mut files = BTreeMap::new();
        for (name, name_in_bundle) in packed_files {
            let bytes = std::fs::read(self.path(&name_in_bundle)?).map_err(to_message)?;
            files.insert(name, bytes);
        }
        Ok(Source {
            main,
            files,
            language,
            extras: BTreeSet::new(),
            exam_flags: None,
            mode: crate::program::BuildMode::default(),
        })
    }

    fn test(&self, test: PackedTest) -> Result<Test, String> {
        let PackedTest {
            name,
            group,
            input,
            answer,
            as_saved,
        } = test;
        Ok(Test {
            name,
            group,
            input: self.path(&input)?,
            answer: answer.map(|name| self.path(&name)).transpose()?,
            as_saved,
            // The worker watches the whole of the unpacked folder.
            version: TestVersion::default(),
        })
    }
}

fn unpack_group(group: PackedGroup) -> Result<Group, String> {
    let PackedGroup {
        name,
        points,
        scoring,
        needs,
        time,
        memory,
        output,
        compare,
        rules,
    } = group;
    let compare = match compare {
        PackedCompare::Builtin(comparison) => Compare::Builtin(comparison.parse()?),
        PackedCompare::Program(checker) => Compare::Program(unpack_checker(checker)?),
    };
    let mut group = Group::new(&name, points.parse()?, scoring, Vec::new());
    group.needs = needs;
    group.rules = rules;
    group.compare = Some(compare);
    group.limits = Some(Limits {
        time,
        memory,
        output,
    });
    Ok(group)
}

fn unpack_checker(checker: PackedChecker) -> Result<CheckerProgram, String> {
    let PackedChecker {
        program,
        protocol,
        args,
        options,
    } = checker;
    Ok(CheckerProgram {
        program: program.into(),
        protocol: protocol.parse()?,
        args,
        scores: options.scores,
        accepts_partial: options.accepts_partial,
        as_in: options.as_in,
        time: options.time,
        memory: options.memory,
    })
}
