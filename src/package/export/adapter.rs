//! Adapts a C++ checker, interactor or validator to the other protocol, by putting code in front of
//! its own.

use std::path::Path;

use crate::base::text;
use crate::checker::Protocol;
use crate::package::folder;
use crate::program::Source;

const START: &str = "// Added by gridjudge";
const END: &str = "// The program itself follows, unchanged.\n";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Checker,
    Interactor,
    Validator,
}

pub(super) fn is_cpp(name: &str) -> bool {
    folder::has_extension(Path::new(name), &["cpp", "cc", "cxx", "c++"])
}

/// Makes `source` follow `protocol`, which is testlib's or Kattis's, where it followed the other.
/// `None` if it is not C++.
pub(super) fn adapt(mut source: Source, role: Role, protocol: Protocol) -> Option<Source> {
    if !is_cpp(&source.main) {
        return None;
    }
    let code = source.files.get_mut(&source.main)?;
    let normalised = text::normalise(code).into_owned();
    match without_adapter(&normalised) {
        // Validators are only adapted to Kattis, so this one is ready.
        Some(_) if role == Role::Validator => {}
        // The program followed `protocol` before an earlier export adapted it.
        Some(original) => *code = original.to_vec(),
        None => *code = [adapter_code(role, protocol).as_bytes(), &normalised].concat(),
    }
    Some(source)
}

/// The program's own code, if it has an adapter in front.
fn without_adapter(code: &[u8]) -> Option<&[u8]> {
    if !code.starts_with(START.as_bytes()) {
        return None;
    }
    let end = memchr::memmem::find(code, END.as_bytes())?;
    Some(&code[end + END.len()..])
}

fn adapter_code(role: Role, protocol: Protocol) -> String {
    let adapter = if protocol == Protocol::Kattis {
        include_str!("../cpp/as_kattis.cpp")
    } else {
        include_str!("../cpp/as_testlib.cpp")
    };
    let (letter, name) = match role {
        Role::Checker => ('c', "checker"),
        Role::Interactor => ('i', "interactor"),
        Role::Validator => ('v', "validator"),
    };
    let heading = format!("{START}, so that this {name} follows the {protocol} protocol.");
    format!("{heading}\nnamespace gridjudge {{ const char ROLE = '{letter}'; }}\n{adapter}\n{END}")
}
