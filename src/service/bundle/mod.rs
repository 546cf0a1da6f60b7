//! A bundle holds all that grading needs of a problem, in a form that can be sent to a worker.
//!
//! It consists of a manifest and the files that the manifest lists. The manifest holds each file's
//! hash and no local path. So its own hash identifies the bundle, and is the same on any machine.

mod manifest;
mod pack;
mod unpack;

pub(super) use pack::Bundle;
pub(super) use unpack::{extract, open};

/// Whether `text` can be a bundle's hash, and so is safe as the name of a folder.
pub(super) fn is_hash(text: &str) -> bool {
    text.len() == 2 * blake3::OUT_LEN && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
