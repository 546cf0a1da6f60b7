//! A buffered reader whose buffer grows with the stream, so that tiny outputs cost almost nothing.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, Encoding, UTF_8};

const FIRST_BUFFER: usize = 512;
/// Two buffers of this size fit in a core's private cache.
const LARGEST_BUFFER: usize = 64 << 10;
const LONGEST_BOM: usize = 3;

pub(super) struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// `buffer[next..end]` is read but not consumed.
    next: usize,
    end: usize,
    /// The offset of `buffer[0]` in the stream.
    base: u64,
    ended: bool,
}

impl<'a> Stream<'a> {
    pub fn bytes(reader: impl Read + 'a) -> Self {
        Self {
            reader: Box::new(reader),
            buffer: vec![0; FIRST_BUFFER],
            next: 0,
            end: 0,
            base: 0,
            ended: false,
        }
    }

    /// Reads text that an editor may have saved: a BOM is dropped, and UTF-16 becomes UTF-8.
    pub fn text(reader: impl Read + 'a) -> io::Result<Self> {
        let mut stream = Self::bytes(reader);
        while stream.end < LONGEST_BOM && !stream.ended {
            stream.read_more()?;
        }
        let Some((encoding, bom)) = Encoding::for_bom(&stream.buffer[..stream.end]) else {
            return Ok(stream);
        };
        let rest = Cursor::new(stream.buffer[bom..stream.end].to_vec()).chain(stream.reader);
        if encoding == UTF_8 {
            return Ok(Self::bytes(rest));
        }
        Ok(Self::bytes(Decoded {
            source: BufReader::new(rest),
            decoder: Some(encoding.new_decoder_without_bom_handling()),
        }))
    }

    pub fn offset(&self) -> u64 {
        self.base + self.next as u64
    }

    /// The next bytes. The slice is empty only at the end of the stream.
    #[inline]
    pub fn chunk(&mut self) -> io::Result<&[u8]> {
        if self.next == self.end && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.next..self.end])
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.next += count;
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.chunk()?.first().copied())
    }

    /// Consumes the bytes that are `skipped`, and peeks at the first that is not.
    #[inline]
    pub fn skip(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(byte) if skipped(byte) => self.consume(1),
                other => return Ok(other),
            }
        }
    }

    /// Moves bytes to `into` while they are `wanted` and it holds fewer than `limit`.
    #[inline]
    pub fn take(
        &mut self,
        into: &mut Vec<u8>,
        limit: usize,
        wanted: impl Fn(u8) -> bool,
    ) -> io::Result<()> {
        loop {
            let chunk = self.chunk()?;
            let room = limit.saturating_sub(into.len());
            let count = chunk
                .iter()
                .take(room)
                .take_while(|&&byte| wanted(byte))
                .count();
            into.extend_from_slice(&chunk[..count]);
            let stopped = count < chunk.len() || chunk.is_empty();
            self.consume(count);
            if stopped {
                return Ok(());
            }
        }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        if self.end == self.buffer.len() {
            self.buffer.resize((self.end * 8).min(LARGEST_BUFFER), 0);
        }
        self.base += self.end as u64;
        self.next = 0;
        self.end = 0;
        self.read_more()
    }

    fn read_more(&mut self) -> io::Result<()> {
        let count = loop {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.end += count;
        self.ended = count == 0;
        Ok(())
    }
}

/// Only [`Stream`] reads this, always with room for several characters.
struct Decoded<R> {
    source: R,
    /// `None` once it has seen the end.
    decoder: Option<Decoder>,
}

impl<R: BufRead> Read for Decoded<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let raw = self.source.fill_buf()?;
            let last = raw.is_empty();
            let (_, read, written, _) = decoder.decode_to_utf8(raw, into, last);
            self.source.consume(read);
            if last {
                self.decoder = None;
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}
