//! Turns a language's `compile` or `run` template into a command for the sandbox.

use std::path::PathBuf;

use super::build_mode::ASAN_OPTIONS;
use super::language::Language;
use super::template::{self, Words};
use super::toolchain::Toolchain;
use crate::sandbox::{Command, Profile, View};

/// The command can read nothing but the system's software, until the caller gives it another view.
pub(super) fn from_template(
    language: &Language,
    toolchain: &Toolchain,
    words: &Words,
    sources: &[String],
    values: &[(&str, String)],
) -> Command {
    let lists = [("{flags}", &language.flags[..]), ("{sources}", sources)];
    let mut args = words.fill(&lists, values);
    let mut executable = args.first().map(PathBuf::from).unwrap_or_default();
    if let Some(tool) = words.tool().and_then(|word| toolchain.tool(word)) {
        executable = tool.real.clone();
        args[0] = tool.called.display().to_string();
    }
    Command {
        executable,
        args,
        stack: None,
        env: environment(language, toolchain, values),
        view: View::default(),
        profile: Profile::Single,
    }
}

fn environment(
    language: &Language,
    toolchain: &Toolchain,
    values: &[(&str, String)],
) -> Vec<String> {
    let mut variables = Vec::new();
    if !language.env.contains_key("PATH") {
        variables.push(format!("PATH={}", toolchain.search_path()));
    }
    if !language.env.contains_key("LANG") {
        variables.push("LANG=C.UTF-8".to_owned());
    }
    if language.has_sanitizer() && !language.env.contains_key("ASAN_OPTIONS") {
        variables.push(format!("ASAN_OPTIONS={ASAN_OPTIONS}"));
    }
    for (name, value) in &language.env {
        variables.push(format!("{name}={}", template::fill(value, values)));
    }
    variables
}
