//! Programs that need no compiler: ELF files and `#!` scripts.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::tool::SYSTEM_PATH;
use crate::base::printable;
use crate::sandbox::is_system_path;

// These names and values are those of the ELF specification.
const ELFCLASS64: u64 = 2;
const EM_X86_64: u64 = 62;
const EM_AARCH64: u64 = 183;
const PT_LOAD: u64 = 1;
const PT_INTERP: u64 = 3;
const PROGRAM_HEADER_SIZE: usize = 56;

const THIS_MACHINE: u64 = if cfg!(target_arch = "x86_64") {
    EM_X86_64
} else {
    EM_AARCH64
};

/// Why a file cannot be started, with the message for the user.
#[derive(Debug)]
pub(super) enum Unrunnable {
    WrongFormat(String),
    NoInterpreter(String),
}

pub(super) fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

/// Returns the program that a script's first line names, looking past `env`.
pub(super) fn interpreter(bytes: &[u8]) -> Option<&Path> {
    let script = bytes.strip_prefix(b"#!")?;
    let line = script.split(|byte| *byte == b'\n').next()?;
    let words = line
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty() && !word.starts_with(b"-"));
    words
        .map(|word| Path::new(OsStr::from_bytes(word)))
        .find(|word| *word != Path::new("/usr/bin/env"))
}

/// Checks that `bytes` can be started on this machine.
pub(super) fn check(bytes: &[u8]) -> Result<(), Unrunnable> {
    let Some(needed) = needed_interpreter(bytes)? else {
        return Ok(());
    };
    let is_bare_name = needed.parent() == Some(Path::new(""));
    let uses_env = bytes.windows(3).take(32).any(|word| word == b"env");
    let is_found = if is_bare_name && uses_env {
        SYSTEM_PATH
            .split(':')
            .any(|folder| is_system_file(&Path::new(folder).join(needed)))
    } else {
        is_system_file(needed)
    };
    if is_found {
        return Ok(());
    }
    let name = printable::head(needed.as_os_str().as_bytes(), 200);
    Err(Unrunnable::NoInterpreter(format!(
        "it needs `{name}`, which is not installed under /usr or /bin"
    )))
}

/// Returns a script's interpreter or an ELF file's dynamic loader. A static executable has none.
fn needed_interpreter(bytes: &[u8]) -> Result<Option<&Path>, Unrunnable> {
    if is_elf(bytes) {
        let class = little_endian(bytes, 4, 1);
        let machine = little_endian(bytes, 18, 2);
        if class != Some(ELFCLASS64) || machine != Some(THIS_MACHINE) {
            return Err(Unrunnable::WrongFormat(format!(
                "this executable is not for 64-bit {}",
                std::env::consts::ARCH
            )));
        }
        return Ok(dynamic_loader(bytes));
    }
    if let Some(interpreter) = interpreter(bytes) {
        return Ok(Some(interpreter));
    }
    let kind = if bytes.starts_with(b"MZ") {
        "a Windows program"
    } else {
        "not an executable"
    };
    Err(Unrunnable::WrongFormat(format!(
        "this is {kind}; submit the source, a Linux executable or a #! script"
    )))
}

fn dynamic_loader(bytes: &[u8]) -> Option<&Path> {
    let segment = segments(bytes).find(|segment| segment.kind == PT_INTERP)?;
    let content = bytes.get(segment.offset as usize..)?;
    let name = content.split(|byte| *byte == 0).next()?;
    Some(Path::new(OsStr::from_bytes(name)))
}

/// The sandbox must be able to read both the path and what it links to.
fn is_system_file(path: &Path) -> bool {
    is_system_path(path)
        && path
            .canonicalize()
            .is_ok_and(|real| is_system_path(&real) && real.is_file())
}

/// The kernel refuses to load an executable that declares more memory than the machine has.
pub(super) fn exceeds_machine_memory(path: &Path) -> bool {
    let head = head_of(path);
    let machine = rustix::system::sysinfo();
    let memory = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
    is_elf(&head)
        && segments(&head).any(|segment| segment.kind == PT_LOAD && segment.memory_size > memory)
}

/// The bytes of code and global variables that loading the executable maps. Any other file has 0.
pub(super) fn static_memory(path: &Path) -> u64 {
    let head = head_of(path);
    if !is_elf(&head) {
        return 0;
    }
    let loaded = segments(&head).filter(|segment| segment.kind == PT_LOAD);
    loaded.fold(0, |sum, segment| sum.saturating_add(segment.memory_size))
}

fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if let Ok(file) = File::open(path) {
        let _ = file.take(4096).read_to_end(&mut head);
    }
    head
}

struct Segment {
    kind: u64,
    offset: u64,
    memory_size: u64,
}

fn segments(bytes: &[u8]) -> impl Iterator<Item = Segment> {
    let table_offset = little_endian(bytes, 32, 8);
    let table = table_offset.and_then(|offset| bytes.get(offset as usize..));
    let count = little_endian(bytes, 56, 2).unwrap_or(0);
    let headers = table.unwrap_or_default().chunks_exact(PROGRAM_HEADER_SIZE);
    headers.take(count as usize).filter_map(parse_segment)
}

fn parse_segment(header: &[u8]) -> Option<Segment> {
    Some(Segment {
        kind: little_endian(header, 0, 4)?,
        offset: little_endian(header, 8, 8)?,
        memory_size: little_endian(header, 40, 8)?,
    })
}

fn little_endian(bytes: &[u8], offset: usize, length: usize) -> Option<u64> {
    let mut padded = [0; 8];
    padded[..length].copy_from_slice(bytes.get(offset..offset + length)?);
    Some(u64::from_le_bytes(padded))
}

#[cfg(test)]
mod tests {
    use super::Unrunnable::{NoInterpreter, WrongFormat};
    use super::*;

    #[test]
    fn what_cannot_start_is_refused_with_its_cause() {
        check(b"#!/bin/sh\necho").unwrap();
        check(b"#!/usr/bin/env -S sh -e\r\n").unwrap();
        let script = check(b"#!/opt/none/ruby");
        assert!(matches!(script, Err(NoInterpreter(why)) if why.contains("/opt/none/ruby")));
        assert!(matches!(check(b"MZ\x90"), Err(WrongFormat(why)) if why.contains("Windows")));
        assert!(matches!(check(b"\x7fELF\x01"), Err(WrongFormat(why)) if why.contains("64-bit")));
    }
}
