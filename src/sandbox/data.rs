//! Bytes on their way into and out of a run.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// Output up to this size moves to the heap, so that it holds no file descriptor.
const SMALL: u64 = 64 << 10;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Data<'a> {
    Bytes(&'a [u8]),
    File(&'a Path),
    Captured(&'a Captured),
}

impl Data<'_> {
    /// A copy that a program can read, seek in and map, but not change.
    pub(super) fn sealed(self) -> io::Result<File> {
        let mut file = nameless_file()?;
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
            Self::File(path) => path.metadata().map_or(0, |about| about.len()),
        }
    }

    pub(super) fn write_to(self, mut file: &File) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => file.write_all(bytes),
            Self::Captured(captured) => io::copy(&mut captured.reader(), &mut file).map(drop),
            Self::File(path) => File::open(path)
                .and_then(|mut source| io::copy(&mut source, &mut file).map(drop))
                .map_err(|error| {
                    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
                }),
        }
    }
}

/// What a program wrote. When large, it stays outside the judge's heap.
#[derive(Debug, Default)]
pub(crate) struct Captured(Store);

#[derive(Debug)]
enum Store {
    Heap(Vec<u8>),
    File(File, u64),
}

impl Default for Store {
    fn default() -> Self {
        Self::Heap(Vec::new())
    }
}

impl From<Vec<u8>> for Captured {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Store::Heap(bytes))
    }
}

impl Captured {
    /// The first `len` bytes of `file`, which nothing writes to any more.
    pub(super) fn keep(file: File, len: u64) -> io::Result<Self> {
        if len > SMALL {
            return Ok(Self(Store::File(file, len)));
        }
        read_range(&file, 0, len).map(Self::from)
    }

    pub fn len(&self) -> u64 {
        match &self.0 {
            Store::Heap(bytes) => bytes.len() as u64,
            Store::File(_, len) => *len,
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
            Store::Heap(bytes) => Ok(bytes.clone()),
            Store::File(file, len) => read_range(file, 0, *len),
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
            Store::Heap(bytes) => (&bytes[self.at as usize..]).read(buffer)?,
            Store::File(file, _) => file.read_at(&mut buffer[..wanted], self.at)?,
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

/// A file with no path: a program can reopen it as `/dev/stdin` and learns nothing from its name.
pub(super) fn nameless_file() -> io::Result<File> {
    Ok(memfd_create(c"judge", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}
