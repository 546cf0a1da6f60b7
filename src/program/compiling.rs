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
use super::precompiled::PrecompiledHeader;
use super::template::PROGRAM;
use crate::base::error::{Doing, Error};
use crate::base::text;
use crate::fs::atomic;
use crate::sandbox::Data;

/// What a language's `run` command starts.
#[derive(Clone, Copy)]
enum Artifact {
    Executable,
    JavaClasses,
    Sources,
}

impl Compiler<'_> {
    /// Fills `folder` with what running the program needs. `coming` is the number of later builds
    /// that could use a precompiled header.
    pub fn compile(
        &self,
        layout: &Layout,
        coming: u64,
        folder: &Path,
    ) -> Result<BuildRecord, Error> {
        if self.language.compile.is_empty() {
            self.copy(layout, folder).doing(|| "write to the cache")?;
            return Ok(BuildRecord::success(String::new()));
        }
        if self.can_use_header(layout)
            && let Some(header) = self.precompiled_header(coming)
        {
            if let Some(record) = self.compile_with_header(layout, &header, folder) {
                return Ok(record);
            }
            log::debug!("compiling again without the precompiled header, which may be at fault");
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

    /// Returns `None` after a failure that the header may have caused.
    fn compile_with_header(
        &self,
        layout: &Layout,
        header: &PrecompiledHeader,
        folder: &Path,
    ) -> Option<BuildRecord> {
        let fingerprint = self.cache.fingerprint(&header.key);
        let record = self.compile_layout(layout, Some(header), folder).ok()?;
        if record.is_built {
            return Some(record);
        }
        let header_changed = fingerprint != self.cache.fingerprint(&header.key);
        if header_changed || record.messages.contains("PCH") || record.messages.contains(".gch") {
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
        for (name, bytes) in &layout.files {
            files.push((name.as_str(), Data::Bytes(bytes)));
        }
        let readable = header.map(|header| {
            let fingerprint = self.cache.fingerprint(&header.key).unwrap_or(0);
            (header.folder.clone(), fingerprint)
        });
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
        Ok(artifact.require_main(record, layout, folder))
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
    fn require_main(self, record: BuildRecord, layout: &Layout, folder: &Path) -> BuildRecord {
        match self {
            Self::JavaClasses => match java::main_class(folder, &preferred_classes(layout)) {
                Some(class) => BuildRecord { class, ..record },
                None => BuildRecord::failure(
                    "`main` is missing: no class has `public static void main(String[] args)`",
                ),
            },
            Self::Executable if !is_runnable(&folder.join(PROGRAM)) => BuildRecord::failure(
                "`main` is missing: the source is a library, \
                 and the compiler made no program of it",
            ),
            Self::Executable | Self::Sources => record,
        }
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

fn is_runnable(path: &Path) -> bool {
    let Ok(mut file) = File::open(path) else {
        return false;
    };
    let mut magic = [0; 4];
    // Go makes an archive of a package that is not `main`.
    file.read_exact(&mut magic).is_ok() && &magic != b"!<ar"
}
