//! Precompiles `bits/stdc++.h`, which is most of the work of compiling a contest program.

use std::path::{Path, PathBuf};

use super::cache::{BuildRecord, Pin};
use super::compiler::{Compiler, Invocation};
use super::contents::EntryFiles;
use super::layout::Layout;
use super::references;
use crate::base::error::Error;
use crate::base::units::MIB;
use crate::sandbox::Data;

/// Building the header costs about as much time as it saves on this many sources.
const BREAK_EVEN_BUILDS: u64 = 4;
/// In a smaller cache, the header would leave too little space for programs.
const SMALLEST_CACHE: u64 = 512 * MIB;
const HEADER: &str = "bits/stdc++.h";
/// The compiler reads this where it cannot use the precompiled file, as at a second `#include`.
const FORWARDER: &[u8] = b"#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

pub(super) struct PrecompiledHeader {
    pub key: String,
    pub folder: PathBuf,
    pub files: EntryFiles,
    _pin: Pin,
}

impl Compiler<'_> {
    pub fn can_use_header(&self, layout: &Layout) -> bool {
        self.is_gcc()
            && self.cache.capacity >= SMALLEST_CACHE
            && self.language.compile.iter().any(|word| word == "{sources}")
            && includes_header_first(layout)
    }

    fn is_gcc(&self) -> bool {
        let name = self
            .toolchain
            .path()
            .and_then(|path| path.file_name()?.to_str());
        name.is_some_and(|name| name.contains("g++") && !name.contains("clang"))
    }

    /// Returns the header for this compiler and these flags, unless it is not yet worth building.
    /// `coming` is the number of later builds that could use it. The header is not yet verified.
    pub fn precompiled_header(&self, coming: u64) -> Option<PrecompiledHeader> {
        let key = self.keys().of(HEADER);
        let pin = self.cache.pin(&key);
        let record = match self.cache.get_unverified(&key) {
            Ok(record) => record,
            Err(miss) => {
                let users = self.count_header_user(&key)? + coming;
                if users < BREAK_EVEN_BUILDS {
                    log::debug!(
                        "build cache miss for the precompiled header ({key}): {miss}; it is made \
                         once {BREAK_EVEN_BUILDS} builds can use it, and so far {users} can"
                    );
                    return None;
                }
                let build = |folder: &Path| self.precompile(folder);
                self.cache
                    .get_or_build(&key, "the precompiled header", build)
                    .ok()?
            }
        };
        if !record.is_built {
            log::debug!("the header cannot be precompiled: {}", record.messages);
            return None;
        }
        Some(PrecompiledHeader {
            folder: self.cache.files(&key),
            files: record.files,
            key,
            _pin: pin,
        })
    }

    /// Returns how many builds could have used the header, in this process and all earlier ones.
    fn count_header_user(&self, key: &str) -> Option<u64> {
        let counter = format!("{key}.count");
        self.cache.update_number(&counter, |count| count + 1).ok()
    }

    fn precompile(&self, folder: &Path) -> Result<BuildRecord, Error> {
        let output = format!("{HEADER}.gch");
        let invocation = Invocation {
            files: vec![
                ("all.h", Data::Bytes(b"#include <bits/stdc++.h>\n")),
                (HEADER, Data::Bytes(FORWARDER)),
            ],
            sources: ["-c", "-x", "c++-header", "all.h"]
                .map(str::to_owned)
                .into(),
            main: "all.h".to_owned(),
            output: &output,
            readable: None,
        };
        self.invoke(&invocation, |name| name.starts_with("bits"), folder)
    }
}

/// Whether the system's header comes first in every unit that can reach it. After a `#define` or a
/// `#pragma`, it could mean something other than it did when it was precompiled.
fn includes_header_first(layout: &Layout) -> bool {
    let brings_own_header = layout.files.keys().any(|name| name.ends_with(HEADER));
    if brings_own_header {
        return false;
    }
    let mut units_with_header = 0;
    for unit in &layout.units {
        let bytes = &layout.files[unit];
        if starts_with_header(&String::from_utf8_lossy(bytes)) {
            units_with_header += 1;
        } else if mentions_header(bytes) {
            return false;
        }
    }
    if units_with_header == 0 {
        return false;
    }
    if units_with_header == layout.units.len() {
        return true;
    }
    // A unit without the header could still reach it through another file.
    layout
        .files
        .iter()
        .all(|(name, bytes)| layout.units.contains(name) || !mentions_header(bytes))
}

fn mentions_header(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, HEADER.as_bytes()).is_some()
}

fn starts_with_header(text: &str) -> bool {
    let mut text = text.trim_start();
    while let Some((comment, rest)) = split_comment(text) {
        // A backslash can continue a comment on the next line.
        if comment.lines().any(|line| line.trim_end().ends_with('\\')) {
            return false;
        }
        text = rest.trim_start();
    }
    let after_name = after_include(text).and_then(|rest| rest.strip_prefix(HEADER));
    after_name.is_some_and(|rest| rest.starts_with(['>', '"']))
}

/// Splits a text that starts with a comment into the comment's inside and the rest.
fn split_comment(text: &str) -> Option<(&str, &str)> {
    match text.strip_prefix("//") {
        Some(rest) => rest.split_once('\n'),
        None => text.strip_prefix("/*")?.split_once("*/"),
    }
}

/// Returns what follows `#include <` or `#include "` at the start of `text`.
fn after_include(text: &str) -> Option<&str> {
    references::include_operand(text)?.strip_prefix(['<', '"'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_may_come_before_the_header() {
        for text in [
            "#include<bits/stdc++.h>",
            "// a\n/* b\n*/\n # include \"bits/stdc++.h\"\n#define int long",
        ] {
            assert!(starts_with_header(text), "{text}");
        }
        for before in [
            "#define _GLIBCXX_DEBUG\n",
            "#pragma GCC optimize(\"O3\")\n",
            "int x;\n",
            "// a \\\n",
            "/* ",
        ] {
            assert!(
                !starts_with_header(&format!("{before}#include <bits/stdc++.h>")),
                "{before}"
            );
        }
    }
}
