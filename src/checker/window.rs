//! The few kilobytes around a difference, with their location in the stream.

use std::io;

use super::stream::Stream;

const BEFORE: u64 = 1024;
const AFTER: usize = 4096;

pub(super) struct Window {
    pub bytes: Vec<u8>,
    /// Where in `bytes` the difference is.
    pub at: usize,
    /// The line of the difference, and its byte in that line. Both count from 1.
    pub line: u64,
    pub column: u64,
    /// Whether `bytes` begins where the stream does.
    pub from_start: bool,
}

impl Window {
    pub fn read(mut stream: Stream<'_>, offset: u64) -> io::Result<Self> {
        let start = offset.saturating_sub(BEFORE);
        let mut lines = LineCounter {
            line: 1,
            line_start: 0,
        };
        while stream.offset() < start && stream.peek()?.is_some() {
            let base = stream.offset();
            let chunk = stream.chunk()?;
            let count = (chunk.len() as u64).min(start - base) as usize;
            lines.advance(&chunk[..count], base);
            stream.consume(count);
        }
        let mut bytes = Vec::new();
        stream.take(&mut bytes, (offset - start) as usize + AFTER, |_| true)?;
        let at = bytes.len().min((offset - start) as usize);
        lines.advance(&bytes[..at], start);
        Ok(Self {
            bytes,
            at,
            line: lines.line,
            column: offset - lines.line_start + 1,
            from_start: start == 0,
        })
    }

    pub fn before(&self) -> &[u8] {
        &self.bytes[..self.at]
    }

    pub fn after(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    /// Where the line of the difference begins, or 0 if that is before the window.
    pub fn line_start(&self) -> usize {
        memchr::memrchr(b'\n', self.before()).map_or(0, |at| at + 1)
    }

    /// The line of the difference and those after it, each with its line feed.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes[self.line_start()..].split_inclusive(|&byte| byte == b'\n')
    }

    /// The whole lines before that of the difference, nearest first.
    pub fn earlier_lines(&self) -> impl Iterator<Item = &[u8]> {
        let mut lines = self.bytes[..self.line_start()].split_inclusive(|&byte| byte == b'\n');
        if !self.from_start {
            lines.next();
        }
        lines.rev()
    }
}

struct LineCounter {
    line: u64,
    /// The offset in the stream at which the current line begins.
    line_start: u64,
}

impl LineCounter {
    /// `offset` is where `bytes` begins in the stream.
    fn advance(&mut self, bytes: &[u8], offset: u64) {
        self.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
        if let Some(last) = memchr::memrchr(b'\n', bytes) {
            self.line_start = offset + last as u64 + 1;
        }
    }
}
