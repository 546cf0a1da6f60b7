//! Turns a layout into the files of a cache entry.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::cache::BuildRecord;
use super::compiler::{Compiler, Invocation};
use super::java;
use super::language::EXECUTABLE;
use super::layout::Layout;
use super::preamble::HEADER;
use super::precompiled::PrecompiledHeader;
use super::template::PROGRAM;
use crate::base::error::{Doing, Error};
use crate::base::text;
use crate::fs::atomic;
use crate::sandbox::{Data, HardLimits, Profile};

/// What a language's `run` command starts.
#[derive(Clone, Copy)]
enum Artifact {
    Executable,
    JavaClasses,
    Sources,
}

impl Compiler<'_> {
    /// Fills `folder` with what running the program needs.
    pub fn compile(
        &self,
        layout: &Layout,
        header: Option<PrecompiledHeader>,
        folder: &Path,
    ) -> Result<BuildRecord, Error> {
        if self.language.compile.is_empty() {
            self.copy(layout, folder).doing(|| "write to the cache")?;
            return Ok(BuildRecord::success(String::new()));
        }
        if let Some(header) = header {
            if let Some(record) = self.compile_with_header(layout, &header, folder) {
                log::debug!("compiled with the precompiled header ({})", header.key);
                return Ok(record);
            }
            log::debug!("compiling again without the precompiled header, which may be at fault");
            let _ = fs::remove_file(folder.join(PROGRAM));
        }
        self.compile_layout(layout, None, folder)
    }

    fn copy(&self, layout: &Layout, folder: &Path) -> io::Result<()> {
        for (name, bytes) in &layout.files {
            let path = folder.join(name);
            if self.language.name == EXECUTABLE && bytes.starts_with(b"#!") {
                // The kernel would take a CR for a part of the interpreter's name.
                atomic::write(&path, &text::normalise(bytes))?;
            } else {
                atomic::write(&path, bytes)?;
            }
            fs::set_permissions(&path, Permissions::from_mode(0o755))?;
        }
        Ok(())
    }

    /// Returns `None` if the header is damaged, or the compiler has anything to say about it.
    fn compile_with_header(
        &self,
        layout: &Layout,
        header: &PrecompiledHeader,
        folder: &Path,
    ) -> Option<BuildRecord> {
        // Reading the whole header takes a tenth of the time of a build, so the two overlap.
        let (record, is_whole) = std::thread::scope(|scope| {
            let verifying = std::thread::Builder::new()
                .spawn_scoped(scope, || self.cache.verify(&header.key, &header.files));
            let record = self.compile_layout(layout, Some(header), folder);
            let is_whole = verifying.is_ok_and(|thread| thread.join().unwrap_or(false));
            (record, is_whole)
        });
        if !is_whole || !header.files.are_unchanged() {
            return None;
        }
        let record = record.ok()?;
        // Messages must name only the source's own lines, whatever the cache holds.
        if record.messages.contains(HEADER) || (!record.is_built && record.messages.contains("PCH"))
        {
            return None;
        }
        Some(record)
    }

    fn compile_layout(
        &self,
        layout: &Layout,
        header: Option<&PrecompiledHeader>,
        folder: &Path,
    ) -> Result<BuildRecord, Error> {
        let warm_up_files = self.warm_up_files();
        let mut files = Vec::new();
        for (name, bytes) in &warm_up_files {
            files.push((name.as_str(), Data::Bytes(bytes)));
        }
        let rewritten = header.map(|header| {
            (
                &header.unit,
                header.preamble.replaced_in(&layout.files[&header.unit]),
            )
        });
        for (name, bytes) in &layout.files {
            let bytes = match &rewritten {
                Some((unit, rewritten)) if *unit == name => rewritten,
                _ => &**bytes,
            };
            files.push((name.as_str(), Data::Bytes(bytes)));
        }
        let readable = header.map(|header| (header.folder.clone(), header.files.fingerprint));
        let invocation = Invocation {
            files,
            sources: self.source_arguments(layout, header),
            main: as_argument(&layout.main),
            output: PROGRAM,
            readable,
        };
        let artifact = self.artifact();
        let record = self.invoke(&invocation, |name| artifact.needs(name, layout), folder)?;
        if !record.is_built {
            return Ok(record);
        }
        artifact
            .require_main(record, layout, folder)
            .doing(|| "read what the compiler made")
    }

    fn source_arguments(&self, layout: &Layout, header: Option<&PrecompiledHeader>) -> Vec<String> {
        let mut arguments = Vec::new();
        if let Some(header) = header {
            arguments.push(format!("-I{}", header.folder.display()));
        }
        // These let `<testlib.h>` and the problem's own headers be found wherever the sources lie.
        if layout.files.len() > 1 && ["c", "cpp"].contains(&self.language.name.as_str()) {
            let main_folder = Path::new(".").join(&layout.main).with_file_name("");
            arguments.push(format!("-I{}", main_folder.display()));
            arguments.push("-I.".to_owned());
        }
        arguments.extend(layout.units.iter().map(|unit| as_argument(unit)));
        arguments
    }

    fn artifact(&self) -> Artifact {
        if self.language.run.mentions("{program}") {
            Artifact::Executable
        } else if self.language.run.mentions("{class}") {
            Artifact::JavaClasses
        } else {
            Artifact::Sources
        }
    }

    /// Builds the sample in a scratch folder inside `folder`, and says what is wrong if that fails.
    /// The cache is not used, because the toolchain may have broken since it was filled.
    pub(super) fn toolchain_fault(&self, folder: &Path) -> Result<Option<String>, Error> {
        let Some(sample) = self.language.sample() else {
            return Ok(None);
        };
        let scratch = atomic::scratch_folder_in(folder).doing(|| "write to the cache")?;
        let record = self.compile(&Layout::new(&sample, self.language), None, scratch.path())?;
        if record.is_built {
            return Ok(None);
        }
        let name = &self.language.name;
        let mut fault = format!(
            "the {name} toolchain cannot build a correct program; \
             repair it, or [languages.{name}] in judge.toml:\n{}",
            record.messages
        );
        let limits = self.language.compile_limits();
        for low in HardLimits::read().too_low_for(limits, Profile::Compiler) {
            fault += &format!("\nThe cause may be that {low}");
        }
        Ok(Some(fault))
    }
}

impl Artifact {
    /// Whether running needs this file from the compiler's working folder.
    fn needs(self, name: &Path, layout: &Layout) -> bool {
        match self {
            Self::Executable => name == Path::new(PROGRAM),
            Self::JavaClasses => name.extension().is_some_and(|end| end == "class"),
            Self::Sources => {
                let is_hidden = name.to_string_lossy().starts_with('.');
                !is_hidden
                    || name
                        .to_str()
                        .is_some_and(|name| layout.files.contains_key(name))
            }
        }
    }

    /// Some compilers succeed on a source that has no `main`. This turns that into a failure.
    fn require_main(
        self,
        record: BuildRecord,
        layout: &Layout,
        folder: &Path,
    ) -> io::Result<BuildRecord> {
        Ok(match self {
            Self::JavaClasses => match java::main_class(folder, &preferred_classes(layout))? {
                Some(class) => BuildRecord { class, ..record },
                None => BuildRecord::failure(
                    "`main` is missing: no class has `public static void main(String[] args)`",
                ),
            },
            Self::Executable if !is_runnable(&folder.join(PROGRAM))? => BuildRecord::failure(
                "`main` is missing: the source is a library, \
                 and the compiler made no program of it",
            ),
            Self::Executable | Self::Sources => record,
        })
    }
}

/// The setter's grader comes before the contestant's own class.
fn preferred_classes<'a>(layout: &'a Layout) -> Vec<&'a str> {
    let files = layout.extras.iter().chain([&layout.main]);
    let mut names: Vec<&str> = files
        .filter_map(|name| Path::new(name).file_stem()?.to_str())
        .collect();
    names.push("Main");
    names
}

/// Keeps a compiler from taking a file's name for an option or a response file.
fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}

fn is_runnable(path: &Path) -> io::Result<bool> {
    if !path.try_exists()? {
        return Ok(false);
    }
    let mut magic = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut magic)?;
    // Go makes an archive of a package that is not `main`.
    Ok(magic.len() == 4 && magic != b"!<ar")
}
