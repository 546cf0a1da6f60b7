//! Recognises a compiler that crashed, was killed or was refused something by the machine.

use crate::sandbox::{Data, Disturbance, Exit, Facts, Limit};

/// What a compiler prints, in lower case, when it or one of its parts crashed or was killed.
const CRASHES: [&str; 15] = [
    // GCC, which also links for Rust
    "internal compiler error",
    "signal terminated program",
    "terminated with signal",
    // The assembler
    "internal error (",
    // Clang
    "please submit a bug report",
    "command failed due to signal",
    // Rust
    "(sigkill)",
    "(sigsegv)",
    "(sigterm)",
    // Go
    "signal: killed",
    "signal: segmentation fault",
    "signal: terminated",
    // Java
    "fatal error has been detected",
    "exception has occurred in the compiler",
    // Free Pascal
    "raised exception internally",
];
/// What a compiler prints, in lower case, when the machine refused it something.
const REFUSALS: [&str; 7] = [
    "no space left on device",
    "disk quota exceeded",
    "input/output error",
    "read-only file system",
    "too many open files",
    "cannot allocate memory",
    "resource temporarily unavailable",
];

/// Whether a compiler failed without reporting an error at a line of one of its `files`, as GCC and
/// javac do. No list of messages is complete, so such a failure is believed only if it recurs.
pub(super) fn is_unexplained(facts: &Facts, files: &[(&str, Data)]) -> bool {
    if facts.limit.is_some() || facts.exit == Exit::Code(0) {
        return false;
    }
    let stderr = String::from_utf8_lossy(&facts.stderr_head);
    for line in stderr.lines() {
        if let Some((place, _)) = line.split_once(": error: ")
            && let Some((file, _)) = place.split_once(':')
            && files.iter().any(|(name, _)| *name == file)
        {
            return false;
        }
    }
    true
}

/// Says what happened to a compiler that failed, if that was not the source's doing.
pub(super) fn find(facts: &Facts, messages: &str, files: &[(&str, Data)]) -> Option<String> {
    match (facts.limit, facts.disturbance, facts.exit) {
        (Some(Limit::Cpu | Limit::Wall), Some(disturbance), _) => {
            return Some(format!("was stopped, because {disturbance}"));
        }
        (Some(_), _, _) => return None,
        (None, Some(Disturbance::Killed), _) => return Some("was stopped from outside".to_owned()),
        (None, _, Exit::Signal(_)) => return Some("crashed".to_owned()),
        (None, _, Exit::Code(_)) => {}
    }
    let stderr = String::from_utf8_lossy(&facts.stderr()).into_owned();
    let printed = (stderr + messages).to_lowercase();
    // A compiler also prints lines of the source, so a message that the source has proves nothing.
    let shows = |sign: &&str| printed.contains(sign) && !any_source_contains(files, sign);
    if let Some(refusal) = REFUSALS.into_iter().find(shows) {
        return Some(format!("was stopped from outside ({refusal})"));
    }
    let crash = CRASHES.into_iter().find(shows)?;
    Some(format!("crashed or was killed ({crash})"))
}

/// Hidden files are the compiler's own cache, which holds the standard library's messages.
fn any_source_contains(files: &[(&str, Data)], text: &str) -> bool {
    for (name, data) in files {
        if let Data::Bytes(bytes) = data
            && !name.starts_with('.')
            && memchr::memmem::find(&bytes.to_ascii_lowercase(), text.as_bytes()).is_some()
        {
            return true;
        }
    }
    false
}
