//! The keys of the build cache.
//!
//! A contest's stored results depend on the text of a language and on the key of a checker's build.
//! Changing either makes every contest judge its submissions again.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::cache::FORMAT;
use super::language::Language;
use super::layout::Layout;
use super::template::Words;
use super::tool::Tool;
use super::toolchain::Toolchain;
use crate::cache::key;
use crate::cache::key_text::{self, KeyText};

/// Everything about a compiler that decides what it makes of a source.
pub(super) struct CompilerKey<'a> {
    language: &'a str,
    compile: &'a Words,
    run: &'a Words,
    flags: &'a Words,
    env: &'a BTreeMap<String, String>,
    readable: &'a [String],
    toolchain: &'a Toolchain,
    /// An unconfined compiler may have read any file, so its builds are kept apart.
    is_confined: bool,
}

impl<'a> CompilerKey<'a> {
    pub fn new(language: &'a Language, toolchain: &'a Toolchain, is_confined: bool) -> Self {
        let Language {
            name,
            compile,
            run,
            flags,
            env,
            readable,
            // These act through the layout, which is hashed.
            extensions: _,
            utf8: _,
            // These act through the toolchain, which is hashed.
            needs: _,
            locate: _,
            version: _,
            // These apply only when the program runs.
            time_factor: _,
            headroom: _,
            forks: _,
            out_of_memory: _,
            // These cannot change a build that is kept.
            compile_time: _,
            sample: _,
            warm_up: _,
            install: _,
        } = language;
        Self {
            language: name,
            compile,
            run,
            flags,
            env,
            readable,
            toolchain,
            is_confined,
        }
    }

    pub fn of_program(&self, layout: &Layout) -> String {
        self.of(hash_layout(layout))
    }

    /// The key of what this compiler makes of `subject`, such as a header's name or a source's
    /// text.
    pub fn of(&self, subject: impl Display) -> String {
        let Self {
            language,
            compile,
            run,
            flags,
            env,
            readable,
            toolchain,
            is_confined,
        } = self;
        let compiler = key_text::tuple(&[
            env!("CARGO_PKG_VERSION").key_text(),
            language.key_text(),
            compile.key_text(),
            run.key_text(),
            flags.key_text(),
            env.key_text(),
            readable.key_text(),
            toolchain.key_text(),
            is_confined.key_text(),
        ]);
        let text = format!("{FORMAT} {subject} {compiler}");
        key::from_hash(blake3::hash(text.as_bytes()))
    }
}

fn hash_layout(layout: &Layout) -> blake3::Hash {
    let Layout {
        files,
        main,
        units,
        extras,
        // The author's names are put back into messages after they are read from the cache.
        renamed: _,
    } = layout;
    let lengths: Vec<String> = files
        .iter()
        .map(|(name, bytes)| key_text::tuple(&[name.key_text(), bytes.len().key_text()]))
        .collect();
    let header = key_text::tuple(&[
        main.key_text(),
        units.key_text(),
        extras.key_text(),
        key_text::list(&lengths),
    ]);
    let mut hasher = blake3::Hasher::new();
    hasher.update(header.as_bytes());
    for bytes in files.values() {
        hasher.update(bytes);
    }
    hasher.finalize()
}

impl KeyText for Language {
    fn key_text(&self) -> String {
        let Self {
            name,
            extensions,
            time_factor,
            compile,
            run,
            flags,
            compile_time,
            headroom,
            forks,
            utf8,
            env,
            readable,
            out_of_memory,
            needs,
            locate,
            version,
            sample,
            warm_up,
            install,
        } = self;
        key_text::record(
            "Language",
            &[
                ("name", name),
                ("extensions", extensions),
                ("time_factor", time_factor),
                ("compile", compile),
                ("run", run),
                ("flags", flags),
                ("compile_time", compile_time),
                ("headroom", headroom),
                ("forks", forks),
                ("utf8", utf8),
                ("env", env),
                ("readable", readable),
                ("out_of_memory", out_of_memory),
                ("needs", needs),
                ("locate", locate),
                ("version", version),
                ("sample", sample),
                ("warm_up", warm_up),
                ("install", install),
            ],
        )
    }
}

impl KeyText for Words {
    fn key_text(&self) -> String {
        format!("Words({})", self[..].key_text())
    }
}

impl KeyText for Toolchain {
    fn key_text(&self) -> String {
        let Self { version, tools } = self;
        key_text::record("Toolchain", &[("version", version), ("tools", tools)])
    }
}

impl KeyText for Tool {
    fn key_text(&self) -> String {
        let Self {
            word,
            called,
            real,
            fingerprint,
        } = self;
        key_text::record(
            "Tool",
            &[
                ("word", word),
                ("called", called),
                ("real", real),
                ("stamp", fingerprint),
            ],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::{Languages, Source};

    fn ruby() -> Language {
        let table = "[ruby]\nextensions = ['rb']\nrun = 'ruby {main}'\nenv = { A = 'b' }";
        let languages = Languages::new(&toml::from_str(table).unwrap()).unwrap();
        languages.by_name("ruby").unwrap().clone()
    }

    #[test]
    fn a_language_keeps_its_stored_text() {
        let expected = concat!(
            r#"Language { name: "ruby", extensions: ["rb"], time_factor: 1.0, "#,
            r#"compile: Words([]), run: Words(["ruby", "{main}"]), flags: Words([]), "#,
            r#"compile_time: 30s, headroom: 0, forks: false, utf8: false, env: {"A": "b"}, "#,
            r#"readable: [], out_of_memory: [], needs: [], locate: Words([]), "#,
            r#"version: Words(["--version"]), sample: None, warm_up: None, install: None }"#,
        );
        assert_eq!(ruby().key_text(), expected);
    }

    #[test]
    fn a_build_keeps_its_stored_key() {
        let language = ruby();
        let toolchain = Toolchain {
            version: "3".into(),
            tools: vec![Tool {
                word: "ruby".into(),
                called: "/bin/ruby".into(),
                real: "/bin/ruby3".into(),
                fingerprint: "1 2.3".into(),
            }],
        };
        let source = Source::from_bytes("a.rb", b"p 1".to_vec());
        let layout = Layout::new(&source, &language);

        let layout_hash =
            blake3::hash(br#"("solution.rb", ["solution.rb"], {}, [("solution.rb", 3)])p 1"#);
        let compiler = concat!(
            "(\"",
            env!("CARGO_PKG_VERSION"),
            r#"", "ruby", Words([]), Words(["ruby", "{main}"]), Words([]), {"A": "b"}, [], "#,
            r#"Toolchain { version: "3", tools: [Tool { word: "ruby", called: "/bin/ruby", "#,
            r#"real: "/bin/ruby3", stamp: "1 2.3" }] }, true)"#,
        );
        let expected = blake3::hash(format!("1 {layout_hash} {compiler}").as_bytes());
        assert_eq!(
            CompilerKey::new(&language, &toolchain, true).of_program(&layout),
            key::from_hash(expected)
        );
    }
}
