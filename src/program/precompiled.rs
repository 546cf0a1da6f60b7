//! A precompiled `bits/stdc++.h`, which is most of the work of compiling a contest program.

use std::path::PathBuf;

use super::cache::{self, Pin};
use super::compiler::{Compiler, Inputs};
use super::layout::Layout;
use crate::base::units::MIB;
use crate::sandbox::Data;

/// Building the header costs about what it saves on this many sources.
const PAYS_FROM: u64 = 4;
/// In a smaller cache it would crowd out the programs.
const SMALLEST_CACHE: u64 = 512 * MIB;
const HEADER: &str = "bits/stdc++.h";
/// Stands beside the precompiled file, for when the compiler cannot use that, as at a second `#include`.
const FORWARDER: &[u8] = b"#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

pub(super) struct Precompiled {
    pub key: String,
    pub folder: PathBuf,
    _pin: Pin,
}

/// Whether the header is the very first thing in a unit, and not the program's own. After a `#define` or a `#pragma`
/// it could mean something else than it did when it was compiled.
pub(super) fn suits(layout: &Layout) -> bool {
    let mentions =
        |unit: &&String| memchr::memmem::find(&layout.files[*unit], HEADER.as_bytes()).is_some();
    let opens = |unit: &String| opens_with_header(&String::from_utf8_lossy(&layout.files[unit]));
    let others = layout
        .files
        .keys()
        .filter(|name| !layout.units.contains(name));
    layout.units.iter().any(opens)
        && layout.units.iter().filter(mentions).all(opens)
        && (layout.units.iter().all(opens) || others.filter(mentions).count() == 0)
        && !layout.files.keys().any(|name| name.ends_with(HEADER))
}

fn opens_with_header(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let comment = [("//", "\n"), ("/*", "*/")]
            .into_iter()
            .find_map(|(opener, closer)| text.strip_prefix(opener)?.split_once(closer));
        match comment {
            // A backslash can carry a comment on to the next line.
            Some((inside, _)) if inside.lines().any(|line| line.trim_end().ends_with('\\')) => {
                return false;
            }
            Some((_, after)) => text = after,
            None => break,
        }
    }
    let named = text
        .strip_prefix('#')
        .and_then(|rest| rest.trim_start().strip_prefix("include"));
    named
        .and_then(|rest| {
            rest.trim_start()
                .strip_prefix(['<', '"'])?
                .strip_prefix(HEADER)
        })
        .is_some_and(|rest| rest.starts_with(['>', '"']))
}

impl Compiler<'_> {
    pub(super) fn can_precompile(&self) -> bool {
        let is_gcc = self
            .toolchain
            .path()
            .and_then(|path| path.file_name()?.to_str())
            .is_some_and(|name| name.contains("g++") && !name.contains("clang"));
        is_gcc
            && self.cache.cap >= SMALLEST_CACHE
            && self.language.compile.iter().any(|word| word == "{sources}")
    }

    /// The header for this compiler and these flags. It is built once the sources that could have used it, in every
    /// run of the judge so far, and the `coming` ones make it worth the time.
    pub(super) fn precompiled(&self, coming: u64) -> Option<Precompiled> {
        let key = self.keys().of(HEADER);
        let pin = self.cache.pin(&key);
        let record = self.cache.get(&key).or_else(|| {
            let seen = self
                .cache
                .update_number(&format!("{key}.count"), |seen| seen + 1)
                .ok()?;
            (seen + coming >= PAYS_FROM)
                .then(|| self.cache.obtain(&key, |files| self.precompile(files)).ok())?
        })?;
        record.is_built.then(|| Precompiled {
            folder: self.cache.files(&key),
            key,
            _pin: pin,
        })
    }

    fn precompile(
        &self,
        files: &std::path::Path,
    ) -> Result<cache::Record, crate::base::error::Error> {
        let product = format!("{HEADER}.gch");
        let inputs = Inputs {
            files: vec![
                ("all.h", Data::Bytes(b"#include <bits/stdc++.h>\n")),
                (HEADER, Data::Bytes(FORWARDER)),
            ],
            sources: ["-c", "-x", "c++-header", "all.h"]
                .map(str::to_owned)
                .into(),
            main: "all.h".to_owned(),
            product: &product,
            readable: None,
        };
        self.invoke(&inputs, |name| name.starts_with("bits"), files)
    }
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
            assert!(opens_with_header(text), "{text}");
        }
        for before in [
            "#define _GLIBCXX_DEBUG\n",
            "#pragma GCC optimize(\"O3\")\n",
            "int x;\n",
            "// a \\\n",
            "/* ",
        ] {
            assert!(
                !opens_with_header(&format!("{before}#include <bits/stdc++.h>")),
                "{before}"
            );
        }
    }
}
