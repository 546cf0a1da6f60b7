//! Turns a layout into a cache entry, with the compiler in the sandbox.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::cache::{Cache, Record};
use super::keys::CompilerKey;
use super::language::EXECUTABLE;
use super::layout::Layout;
use super::precompiled::{self, Precompiled};
use super::template::{self, PROGRAM, Words};
use super::{Language, Toolchain, java};
use crate::base::error::{Doing, Error};
use crate::base::units::{self, GIB, MIB};
use crate::base::{printable, text};
use crate::fs::atomic;
use crate::sandbox::{
    Command, Data, Exit, Facts, Limit, Limits, Profile, Run, Sandbox, Tier, View,
};

const MEMORY: u64 = 2 * GIB;
const OUTPUT: u64 = 512 * MIB;
const MESSAGES_SHOWN: usize = 3000;

pub(super) struct Compiler<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
}

/// What fills the language's `compile` command.
pub(super) struct Inputs<'a> {
    pub files: Vec<(&'a str, Data<'a>)>,
    pub sources: Vec<String>,
    pub main: String,
    pub product: &'a str,
    /// A cache entry that the compiler may read, with its stamp.
    pub readable: Option<(PathBuf, u64)>,
}

impl Compiler<'_> {
    pub fn keys(&self) -> CompilerKey<'_> {
        let is_confined = self.sandbox.tier() != Tier::None;
        CompilerKey::new(self.language, self.toolchain, is_confined)
    }

    pub fn key(&self, layout: &Layout) -> String {
        self.keys().of_program(layout)
    }

    pub fn can_use_header(&self, layout: &Layout) -> bool {
        self.can_precompile() && precompiled::suits(layout)
    }

    /// Fills `folder` with what running the program needs. `coming` more sources could use a precompiled header.
    pub fn compile(&self, layout: &Layout, coming: u64, folder: &Path) -> Result<Record, Error> {
        if self.language.compile.is_empty() {
            return self.copy(layout, folder).doing(|| "write to the cache");
        }
        if let Some(header) = self
            .can_use_header(layout)
            .then(|| self.precompiled(coming))
            .flatten()
        {
            let stamp = self.cache.stamp(&header.key);
            let record = self.compile_with(layout, Some(&header), folder);
            let is_innocent = |record: &Record| {
                stamp == self.cache.stamp(&header.key)
                    && !["PCH", ".gch"]
                        .iter()
                        .any(|word| record.messages.contains(word))
            };
            if record
                .as_ref()
                .is_ok_and(|record| record.is_built || is_innocent(record))
            {
                return record;
            }
        }
        self.compile_with(layout, None, folder)
    }

    fn copy(&self, layout: &Layout, folder: &Path) -> std::io::Result<Record> {
        for (name, bytes) in &layout.files {
            // The kernel would take a CR for a part of the interpreter's name.
            let is_script = self.language.name == EXECUTABLE && bytes.starts_with(b"#!");
            atomic::write(
                &folder.join(name),
                &if is_script {
                    text::normalise(bytes)
                } else {
                    bytes[..].into()
                },
            )?;
            std::fs::set_permissions(folder.join(name), std::fs::Permissions::from_mode(0o755))?;
        }
        Ok(Record {
            is_built: true,
            ..Record::default()
        })
    }

    fn compile_with(
        &self,
        layout: &Layout,
        header: Option<&Precompiled>,
        folder: &Path,
    ) -> Result<Record, Error> {
        let argument = |name: &String| {
            if name.starts_with(['-', '@']) {
                format!("./{name}")
            } else {
                name.clone()
            }
        };
        let mut sources: Vec<String> = header
            .iter()
            .map(|header| format!("-I{}", header.folder.display()))
            .collect();
        // So that `<testlib.h>` and the problem's own headers are found, wherever the sources lie.
        if layout.files.len() > 1 && ["c", "cpp"].contains(&self.language.name.as_str()) {
            let beside_main = Path::new(".").join(&layout.main).with_file_name("");
            sources.extend([format!("-I{}", beside_main.display()), "-I.".to_owned()]);
        }
        sources.extend(layout.units.iter().map(argument));
        let warm = self.warm_files();
        let own = layout
            .files
            .iter()
            .map(|(name, bytes)| (name.as_str(), Data::Bytes(bytes)));
        let inputs = Inputs {
            files: warm
                .iter()
                .map(|(name, file)| (name.as_str(), Data::Bytes(file)))
                .chain(own)
                .collect(),
            sources,
            main: argument(&layout.main),
            product: PROGRAM,
            readable: header.map(|header| {
                (
                    header.folder.clone(),
                    self.cache.stamp(&header.key).unwrap_or(0),
                )
            }),
        };
        let (is_native, is_java) = (
            self.language.run.mentions("{program}"),
            self.language.run.mentions("{class}"),
        );
        let wanted = |name: &Path| match (is_native, is_java) {
            (true, _) => name == Path::new(PROGRAM),
            (_, true) => name.extension().is_some_and(|end| end == "class"),
            _ => {
                !name.to_string_lossy().starts_with('.')
                    || name
                        .to_str()
                        .is_some_and(|name| layout.files.contains_key(name))
            }
        };
        let mut record = self.invoke(&inputs, wanted, folder)?;
        let failed = |why: &str| Record {
            messages: why.to_owned(),
            ..Record::default()
        };
        if record.is_built && is_java {
            let names = layout
                .extras
                .iter()
                .chain([&layout.main])
                .filter_map(|name| Path::new(name).file_stem()?.to_str());
            let Some(class) = java::main_class(folder, &names.chain(["Main"]).collect::<Vec<_>>())
            else {
                return Ok(failed(
                    "`main` is missing: no class has `public static void main(String[] args)`",
                ));
            };
            record.class = class;
        } else if record.is_built && is_native && !is_runnable(&folder.join(PROGRAM)) {
            return Ok(failed(
                "`main` is missing: the source is a library, and the compiler made no program of it",
            ));
        }
        Ok(record)
    }

    /// Runs the language's `compile` command, and copies the `wanted` files into `folder` if it succeeds.
    pub fn invoke(
        &self,
        inputs: &Inputs,
        wanted: impl Fn(&Path) -> bool,
        folder: &Path,
    ) -> Result<Record, Error> {
        let language = self.language;
        let mut values = template::memory_values(MEMORY);
        values.extend([
            ("{main}", inputs.main.clone()),
            ("{program}", inputs.product.to_owned()),
        ]);
        let mut command = command(
            language,
            self.toolchain,
            &language.compile,
            &inputs.sources,
            &values,
        );
        let (entry, stamp) = inputs.readable.clone().unzip();
        command.view = self.sandbox.view(
            self.toolchain
                .readable(language)
                .into_iter()
                .chain(entry)
                .collect(),
        );
        command.view.stamp = stamp.unwrap_or(0);
        command.profile = Profile::Compiler;
        let limits = Limits {
            cpu: language.compile_time,
            wall: 4 * language.compile_time,
            memory: MEMORY,
            output: OUTPUT,
        };
        let run = Run {
            args: &[],
            stdin: Data::Bytes(b""),
            files: &inputs.files,
            collect: &[],
            limits,
        };
        let facts = self
            .sandbox
            .compile(&command, &run, wanted, folder)
            .doing(|| format!("run the {} compiler", language.name))?;
        let record = record_of(&facts, limits);
        if !record.is_built
            && facts.limit.is_none()
            && is_machines_fault(facts.exit, &record.messages, inputs)
        {
            return Err(Error::new(format!(
                "the {} compiler was stopped from outside: {}",
                language.name, record.messages
            )));
        }
        Ok(record)
    }
}

/// `words` as a command, which can read nothing but the system's software.
pub(super) fn command(
    language: &Language,
    toolchain: &Toolchain,
    words: &Words,
    sources: &[String],
    values: &[(&str, String)],
) -> Command {
    let mut args = words.fill(
        &[("{flags}", &language.flags), ("{sources}", sources)],
        values,
    );
    let mut executable = args.first().map(PathBuf::from).unwrap_or_default();
    if let Some(tool) = words.tool().and_then(|word| toolchain.tool(word)) {
        (executable, args[0]) = (tool.real.clone(), tool.called.display().to_string());
    }
    let fixed = [
        ("PATH", toolchain.search_path()),
        ("LANG", "C.UTF-8".to_owned()),
    ];
    let fixed = fixed
        .into_iter()
        .filter(|(name, _)| !language.env.contains_key(*name));
    let own = language
        .env
        .iter()
        .map(|(name, value)| (name.as_str(), template::fill(value, values)));
    let env = fixed
        .chain(own)
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    Command {
        executable,
        args,
        env,
        view: View::default(),
        profile: Profile::Single,
    }
}

fn is_runnable(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = std::fs::File::open(path)
        .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start))
        .is_ok();
    // Go makes an archive of a package that is not `main`.
    is_read && &start != b"!<ar"
}

/// A full disk or a killed compiler is not the author's mistake. A source that only quotes such a message is.
fn is_machines_fault(exit: Exit, messages: &str, inputs: &Inputs) -> bool {
    let troubles = [
        "No space left on device",
        "Disk quota exceeded",
        "Killed signal",
        "Resource temporarily unavailable",
    ];
    let is_quoted = |trouble: &str| {
        let quotes = |(_, data): &(_, Data)| matches!(data, Data::Bytes(bytes) if memchr::memmem::find(bytes, trouble.as_bytes()).is_some());
        inputs.files.iter().any(quotes)
    };
    matches!(exit, Exit::Signal(libc::SIGKILL | libc::SIGTERM))
        || troubles
            .into_iter()
            .any(|trouble| messages.contains(trouble) && !is_quoted(trouble))
}

fn record_of(facts: &Facts, limits: Limits) -> Record {
    let mut said = Vec::new();
    let _ = std::io::Read::read_to_end(
        &mut std::io::Read::take(facts.stdout.reader(), MESSAGES_SHOWN as u64 + 1),
        &mut said,
    );
    said.extend_from_slice(&facts.stderr_head);
    let said = printable::head(said.trim_ascii(), MESSAGES_SHOWN);
    let cause = match (facts.limit, facts.exit) {
        (None, Exit::Code(0)) => {
            return Record {
                is_built: true,
                messages: said,
                ..Record::default()
            };
        }
        (None, Exit::Code(_)) if !said.is_empty() => String::new(),
        (None, exit) => format!("the compiler ended with {exit}"),
        (Some(Limit::Cpu | Limit::Wall), _) => {
            format!("compiling took more than {}", units::show_time(limits.cpu))
        }
        (Some(Limit::Memory), _) => format!(
            "compiling needed more than {} of memory",
            units::show_size(limits.memory)
        ),
        (Some(Limit::Output), _) => "the compiler wrote too much".to_owned(),
    };
    let is_transient = matches!(facts.limit, Some(Limit::Cpu | Limit::Wall));
    Record {
        messages: format!("{cause}\n{said}").trim().to_owned(),
        is_transient,
        ..Record::default()
    }
}
