//! Wraps a checker, interactor or validator in C++ or Python, so that another judge can call it.

mod settings;

use std::path::Path;

pub(super) use settings::{Convention, Role, Settings};

use crate::base::text;
use crate::package::folder;
use crate::program::Source;

const HEADING: &str = "Added by gridjudge";
const SETTINGS: &str = "Settings: ";
const CPP_END: &str = "// The program itself follows, unchanged.\n";
const PYTHON_START: &str = "# The program itself follows, as a string.\nPROGRAM = \"\"\"\\\n";
const PYTHON_END: &str = "\"\"\"\nAdapter(SETTINGS).run(PROGRAM)\n";

/// A program without the adapter that an earlier export gave it.
pub(super) struct Unwrapped {
    pub source: Source,
    /// The first release wrote no settings.
    pub settings: Option<Settings>,
}

pub(super) fn is_cpp(name: &str) -> bool {
    folder::has_extension(Path::new(name), &["cpp", "cc", "cxx", "c++"])
}

pub(super) fn is_python(name: &str) -> bool {
    folder::has_extension(Path::new(name), &["py", "py3"])
}

/// `None` if there is no adapter for the program's language.
pub(super) fn wrap(source: &Source, settings: &Settings) -> Option<Source> {
    let code = text::normalise(&source.files[&source.main]);
    let wrapped = if is_cpp(&source.main) {
        [cpp_adapter(settings).as_bytes(), &code].concat()
    } else if is_python(&source.main) {
        wrap_python(str::from_utf8(&code).ok()?, settings).into_bytes()
    } else {
        return None;
    };
    Some(with_code(source, wrapped))
}

/// `None` if the program has no adapter.
pub(super) fn unwrap(source: &Source) -> Option<Unwrapped> {
    let code = text::normalise(&source.files[&source.main]);
    let mut comments = code.split(|&byte| byte == b'\n').map(comment_text);
    if !comments.next()??.starts_with(HEADING) {
        return None;
    }
    let settings = comments.next()?.and_then(parse_settings);
    let original = if is_cpp(&source.main) {
        let end = memchr::memmem::find(&code, CPP_END.as_bytes())?;
        code[end + CPP_END.len()..].to_vec()
    } else {
        let (_, rest) = str::from_utf8(&code).ok()?.split_once(PYTHON_START)?;
        unescape(rest.strip_suffix(PYTHON_END)?).into_bytes()
    };
    Some(Unwrapped {
        source: with_code(source, original),
        settings,
    })
}

fn with_code(source: &Source, code: Vec<u8>) -> Source {
    let mut changed = source.clone();
    changed.files.insert(source.main.clone(), code);
    changed
}

fn comment_text(line: &[u8]) -> Option<&str> {
    let line = str::from_utf8(line).ok()?;
    line.strip_prefix("// ").or(line.strip_prefix("# "))
}

fn parse_settings(comment: &str) -> Option<Settings> {
    serde_json::from_str(comment.strip_prefix(SETTINGS)?).ok()
}

/// A later export reads the settings from here.
fn heading(comment: &str, settings: &Settings) -> String {
    let role = settings.role.name();
    let protocol = settings.caller.protocol();
    let json = settings.to_json();
    format!(
        "{comment} {HEADING}, so that this {role} follows the {protocol} protocol.\n\
         {comment} {SETTINGS}{json}\n"
    )
}

fn cpp_adapter(settings: &Settings) -> String {
    let adapter = include_str!("adapter.cpp").replace("// SETTINGS\n", &settings.to_cpp());
    format!("{}{adapter}\n{CPP_END}", heading("//", settings))
}

/// Python cannot learn its own exit code, so the adapter runs the program from a string.
fn wrap_python(program: &str, settings: &Settings) -> String {
    let heading = heading("#", settings);
    let adapter = include_str!("adapter.py");
    let json = escape(&settings.to_json());
    let program = escape(program);
    format!("{heading}{adapter}\n\nSETTINGS = \"{json}\"\n{PYTHON_START}{program}{PYTHON_END}")
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

fn unescape(text: &str) -> String {
    let mut plain = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character == '\\' {
            plain.extend(characters.next());
        } else {
            plain.push(character);
        }
    }
    plain
}
