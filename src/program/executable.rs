//! Programs that come ready: ELF files and `#!` scripts.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::Build;
use crate::base::printable;
use crate::sandbox::is_system_path;

const MACHINE: u64 = if cfg!(target_arch = "x86_64") {
    62
} else {
    183
};
const LOAD: u64 = 1;
const INTERPRETER: u64 = 3;

pub(super) fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

/// The program that a script's first line names, looking past `env`.
pub(super) fn interpreter(bytes: &[u8]) -> Option<&Path> {
    let line = bytes
        .strip_prefix(b"#!")?
        .split(|byte| *byte == b'\n')
        .next()?;
    let words = line
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty() && !word.starts_with(b"-"));
    words
        .map(|word| Path::new(OsStr::from_bytes(word)))
        .find(|word| *word != Path::new("/usr/bin/env"))
}

/// Why `bytes` cannot be started here, if they cannot.
pub(super) fn refusal(bytes: &[u8]) -> Option<Build> {
    let needed = if is_elf(bytes) {
        if number(bytes, 4, 1) != Some(2) || number(bytes, 18, 2) != Some(MACHINE) {
            return Some(Build::Failed(format!(
                "this executable is not for 64-bit {}",
                std::env::consts::ARCH
            )));
        }
        let segment = segments(bytes).find(|segment| segment.kind == INTERPRETER)?;
        let name = bytes
            .get(segment.offset as usize..)?
            .split(|byte| *byte == 0)
            .next()?;
        Path::new(OsStr::from_bytes(name))
    } else if let Some(interpreter) = interpreter(bytes) {
        interpreter
    } else {
        let kind = if bytes.starts_with(b"MZ") {
            "a Windows program"
        } else {
            "not an executable"
        };
        return Some(Build::Failed(format!(
            "this is {kind}; hand in the source, a Linux executable or a #! script"
        )));
    };
    let is_searched = needed.parent() == Some(Path::new(""))
        && bytes.windows(3).take(32).any(|word| word == b"env");
    let folders: &[&str] = if is_searched {
        &["/usr/local/bin", "/usr/bin", "/bin"]
    } else {
        &[""]
    };
    let is_usable = |path: PathBuf| {
        is_system_path(&path)
            && path
                .canonicalize()
                .is_ok_and(|real| is_system_path(&real) && real.is_file())
    };
    let name = printable::head(needed.as_os_str().as_bytes(), 200);
    (!folders
        .iter()
        .any(|folder| is_usable(Path::new(folder).join(needed))))
    .then(|| {
        Build::NoToolchain(format!(
            "it needs `{name}`, which is not installed under /usr or /bin"
        ))
    })
}

/// Whether the kernel refuses to load the executable at `path`, for declaring more memory than the machine has.
pub(super) fn outgrows_machine(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| {
        std::io::Read::read_to_end(&mut std::io::Read::take(file, 4096), &mut start)
    });
    let machine = rustix::system::sysinfo();
    let memory = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
    is_elf(&start) && segments(&start).any(|segment| segment.kind == LOAD && segment.size > memory)
}

struct Segment {
    kind: u64,
    offset: u64,
    /// In memory.
    size: u64,
}

fn segments(bytes: &[u8]) -> impl Iterator<Item = Segment> {
    let table = number(bytes, 32, 8)
        .and_then(|start| bytes.get(start as usize..))
        .unwrap_or_default();
    table
        .chunks_exact(56)
        .take(number(bytes, 56, 2).unwrap_or(0) as usize)
        .filter_map(|header| {
            Some(Segment {
                kind: number(header, 0, 4)?,
                offset: number(header, 8, 8)?,
                size: number(header, 40, 8)?,
            })
        })
}

fn number(bytes: &[u8], at: usize, length: usize) -> Option<u64> {
    Some(
        bytes
            .get(at..at + length)?
            .iter()
            .rev()
            .fold(0, |number, byte| number << 8 | u64::from(*byte)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_start_is_refused_with_its_cause() {
        assert!(
            refusal(b"#!/bin/sh\necho").is_none()
                && refusal(b"#!/usr/bin/env -S sh -e\r\n").is_none()
        );
        assert!(
            matches!(refusal(b"#!/opt/none/ruby"), Some(Build::NoToolchain(why)) if why.contains("/opt/none/ruby"))
        );
        assert!(matches!(refusal(b"MZ\x90"), Some(Build::Failed(why)) if why.contains("Windows")));
        assert!(
            matches!(refusal(b"\x7fELF\x01"), Some(Build::Failed(why)) if why.contains("64-bit"))
        );
    }
}
