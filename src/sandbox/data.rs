//! The input of a run, and its captured output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// Output up to this size moves to the heap, so that it holds no file descriptor.
const MAX_ON_HEAP: u64 = 64 << 10;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Data<'a> {
    Bytes(&'a [u8]),
    File(&'a Path),
    Captured(&'a Captured),
}

impl Data<'_> {
    /// A copy that a program can read, seek in and map, but not change.
    pub(super) fn sealed(self) -> io::Result<File> {
        let mut file = anonymous_file()?;
        self.write_to(&file)?;
        file.rewind()?;
        fcntl_add_seals(
            &file,
            SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK,
        )?;
        Ok(file)
    }

    pub(super) fn len(self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Captured(captured) => captured.len(),
            // A file that cannot be read is reported when it is copied.
            Self::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }

    pub(super) fn write_to(self, mut file: &File) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => file.write_all(bytes),
            Self::Captured(captured) => io::copy(&mut captured.reader(), &mut file).map(drop),
            Self::File(path) => copy_file(path, file).map_err(|error| {
                io::Error::new(error.kind(), format!("{}: {error}", path.display()))
            }),
        }
    }
}

fn copy_file(source: &Path, mut target: &File) -> io::Result<()> {
    io::copy(&mut File::open(source)?, &mut target)?;
    Ok(())
}

/// What a program wrote. When large, it stays outside the judge's heap.
#[derive(Debug, Default)]
pub(crate) struct Captured(Storage);

#[derive(Debug)]
enum Storage {
    Heap(Vec<u8>),
    File(File, u64),
}

impl Default for Storage {
    fn default() -> Self {
        Self::Heap(Vec::new())
    }
}

impl From<Vec<u8>> for Captured {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Storage::Heap(bytes))
    }
}

impl Captured {
    /// The first `len` bytes of `file`, which nothing writes to any more.
    pub(super) fn from_file(file: File, len: u64) -> io::Result<Self> {
        if len > MAX_ON_HEAP {
            return Ok(Self(Storage::File(file, len)));
        }
        read_range(&file, 0, len).map(Self::from)
    }

    pub fn len(&self) -> u64 {
        match &self.0 {
            Storage::Heap(bytes) => bytes.len() as u64,
            Storage::File(_, len) => *len,
        }
    }

    /// Reads from the start. Any number of readers may be open at once.
    pub fn reader(&self) -> impl Read + '_ {
        Reader {
            captured: self,
            at: 0,
        }
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        match &self.0 {
            Storage::Heap(bytes) => Ok(bytes.clone()),
            Storage::File(file, len) => read_range(file, 0, *len),
        }
    }
}

struct Reader<'a> {
    captured: &'a Captured,
    at: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.captured.len() - self.at).min(buffer.len() as u64) as usize;
        let count = match &self.captured.0 {
            Storage::Heap(bytes) => (&bytes[self.at as usize..]).read(buffer)?,
            Storage::File(file, _) => file.read_at(&mut buffer[..wanted], self.at)?,
        };
        self.at += count as u64;
        Ok(count)
    }
}

pub(super) fn read_range(file: &File, from: u64, len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; len as usize];
    file.read_exact_at(&mut bytes, from)?;
    Ok(bytes)
}

/// It has no path, so a program that looks up `/dev/stdin` learns nothing from its name.
pub(super) fn anonymous_file() -> io::Result<File> {
    Ok(memfd_create(c"judge", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}
