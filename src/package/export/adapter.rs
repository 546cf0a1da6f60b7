//! Lets a C++ checker, interactor or validator speak the other protocol, with its own code unchanged.

use std::path::Path;

use super::folder;
use crate::base::text;
use crate::checker::Protocol;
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
    folder::has_ending(Path::new(name), &["cpp", "cc", "cxx", "c++"])
}

/// `source`, which speaks the other of testlib's and Kattis's protocols, speaking `protocol`. It must be C++.
pub(super) fn adapt(mut source: Source, role: Role, protocol: Protocol) -> Option<Source> {
    let main = source.main.clone();
    let code = source.files.get_mut(&main).filter(|_| is_cpp(&main))?;
    let own = text::normalise(code).into_owned();
    // A program that was adapted once only has to be given back.
    let added =
        memchr::memmem::find(&own, END.as_bytes()).filter(|_| own.starts_with(START.as_bytes()));
    if let Some(at) = added.filter(|_| role != Role::Validator) {
        *code = own[at + END.len()..].to_vec();
    } else if added.is_none() {
        let adapter = match protocol {
            Protocol::Kattis => include_str!("../cpp/as_kattis.cpp"),
            _ => include_str!("../cpp/as_testlib.cpp"),
        };
        let (letter, name) = match role {
            Role::Checker => ('c', "checker"),
            Role::Interactor => ('i', "interactor"),
            Role::Validator => ('v', "validator"),
        };
        let heading = format!("{START}, so that this {name} follows the {protocol} protocol.");
        let front = format!(
            "{heading}\nnamespace gridjudge {{ const char ROLE = '{letter}'; }}\n{adapter}\n{END}"
        );
        *code = [front.as_bytes(), &own].concat();
    }
    Some(source)
}
