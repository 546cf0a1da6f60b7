//! Reads a text file without its BOM and with plain line feeds.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::base::text;

/// A file smaller than this is always read whole.
const CHUNK: usize = 64 << 10;

/// The normalised bytes, or `None` for a large file that needs no change. The caller then uses the
/// file itself, so that it is never held in memory.
pub(crate) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::with_capacity(CHUNK);
    read_chunk(&mut file, &mut bytes)?;
    if bytes.len() == CHUNK {
        if is_normalised(&mut file, bytes)? {
            return Ok(None);
        }
        bytes = std::fs::read(path)?;
    }
    Ok(Some(text::normalise(&bytes).into_owned()))
}

/// `chunk` is the start of the file, which has been read already.
fn is_normalised(file: &mut File, mut chunk: Vec<u8>) -> io::Result<bool> {
    if encoding_rs::Encoding::for_bom(&chunk).is_some() {
        return Ok(false);
    }
    while !chunk.is_empty() {
        if memchr::memchr(b'\r', &chunk).is_some() {
            return Ok(false);
        }
        read_chunk(file, &mut chunk)?;
    }
    Ok(true)
}

fn read_chunk(file: &mut File, chunk: &mut Vec<u8>) -> io::Result<()> {
    chunk.clear();
    file.take(CHUNK as u64).read_to_end(chunk)?;
    Ok(())
}
