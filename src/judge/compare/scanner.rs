//! A buffered reader of one text, which knows its line and column.

use std::io::{self, ErrorKind, Read};

use super::rules::{Spacing, is_space};
use crate::base::crlf::drop_returns;

/// Longer tokens are handed out in pieces of this size.
pub(super) const PIECE: usize = 64 * 1024;
/// Most outputs are tiny, so the buffer starts small and grows while reads fill it.
const FIRST_BUFFER: usize = 512;
const LARGEST_BUFFER: usize = 2 * PIECE;

/// A place in a text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// Counted from 1.
    pub line: u64,
    /// How many bytes of the line come before it.
    pub column: u64,
}

impl Place {
    fn after(self, bytes: &[u8]) -> Self {
        match memchr::memrchr(b'\n', bytes) {
            None => Self { column: self.column + bytes.len() as u64, ..self },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count() as u64,
                column: (bytes.len() - last - 1) as u64,
            },
        }
    }

    /// The place `bytes` earlier on the same line.
    pub fn back(self, bytes: u64) -> Self {
        Self { column: self.column.saturating_sub(bytes), ..self }
    }
}

pub(super) struct Scanner<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is read but not yet consumed.
    start: usize,
    end: usize,
    /// The place of `buffer[0]`.
    origin: Place,
    exhausted: bool,
    should_grow: bool,
    /// Where CRLF is forgiven, dropping it in bulk lets whole blocks compare equal.
    drops_returns: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(reader: &'a mut dyn Read, spacing: Spacing) -> Self {
        Self {
            reader,
            buffer: vec![0; FIRST_BUFFER],
            start: 0,
            end: 0,
            origin: Place { line: 1, column: 0 },
            exhausted: false,
            should_grow: false,
            drops_returns: spacing != Spacing::Exact,
        }
    }

    /// The bytes that come next. Empty only at the end of the text.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        while self.start == self.end && !self.exhausted {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Passes over bytes that `ahead` or `piece` has shown.
    #[inline]
    pub fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Returns how many bytes it passed over.
    #[inline]
    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<u64> {
        let mut skipped = 0;
        loop {
            let ahead = self.ahead()?;
            let run = ahead.iter().take_while(|&&byte| wanted(byte)).count();
            let stopped = run < ahead.len() || ahead.is_empty();
            self.consume(run);
            skipped += run as u64;
            if stopped {
                return Ok(skipped);
            }
        }
    }

    /// What is left of the current token, or its next [`PIECE`] bytes.
    #[inline]
    pub fn piece(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        loop {
            let rest = &self.buffer[self.start + length..self.end.min(self.start + PIECE)];
            length += rest.iter().take_while(|&&byte| !is_space(byte)).count();
            if length == PIECE || self.start + length < self.end || self.exhausted {
                return Ok(&self.buffer[self.start..self.start + length]);
            }
            self.read_more()?;
        }
    }

    pub fn place(&self) -> Place {
        self.origin.after(&self.buffer[..self.start])
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<()> {
        if self.start > 0 {
            self.origin = self.place();
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
        }
        if self.should_grow {
            self.buffer.resize(LARGEST_BUFFER.min(self.buffer.len() * 16), 0);
        }
        let free = &mut self.buffer[self.end..];
        let read = match self.reader.read(free) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            read => read?,
        };
        self.exhausted = read == 0;
        // Half is enough: an answer file loses its CRs as it is read, so never fills the buffer.
        self.should_grow = read >= free.len() / 2;
        // A CRLF that is split between two reads keeps its CR, which is forgiven as trailing space.
        self.end += if self.drops_returns { drop_returns(&mut free[..read]) } else { read };
        Ok(())
    }
}
