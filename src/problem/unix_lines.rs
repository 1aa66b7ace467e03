//! Reading a file that has CRLF line ends as if it had LF, in constant memory.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use crate::base::crlf::drop_returns;

const BUFFER: usize = 64 * 1024;

pub(super) struct UnixLines<R> {
    inner: BufReader<R>,
    /// Where the text starts, after any BOM.
    start: u64,
    /// How much has been read, as the reader sees it.
    position: u64,
}

impl<R: Read + Seek> UnixLines<R> {
    pub fn new(inner: R, start: u64) -> io::Result<Self> {
        let mut inner = BufReader::with_capacity(BUFFER, inner);
        inner.seek(SeekFrom::Start(start))?;
        Ok(Self { inner, start, position: 0 })
    }

    /// Moves forward by `count` bytes, or to the end.
    fn skip(&mut self, count: u64) -> io::Result<u64> {
        io::copy(&mut self.take(count), &mut io::sink()).map(|_| self.position)
    }
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut written = 0;
        while written == 0 && !out.is_empty() {
            let length = self.inner.read(out)?;
            let Some(&last) = out[..length].last() else { break };
            written = drop_returns(&mut out[..length]);
            if last == b'\r' && self.inner.fill_buf()?.first() == Some(&b'\n') {
                written -= 1;
            }
        }
        self.position += written as u64;
        Ok(written)
    }
}

/// Seeking reads up to the place. That is slow, but is needed only to show a difference.
impl<R: Read + Seek> Seek for UnixLines<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let target = match to {
            SeekFrom::Start(target) => Some(target),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.skip(u64::MAX)?.checked_add_signed(offset),
        };
        let target = target.ok_or(io::ErrorKind::InvalidInput)?;
        if target < self.position {
            self.inner.seek(SeekFrom::Start(self.start))?;
            self.position = 0;
        }
        self.skip(target - self.position)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn agrees_with_replacing(text in "[a\r\n]{0,30}", step in 1..9_usize, back in 0..30_usize) {
            let expected = text.replace("\r\n", "\n").into_bytes();
            let mut lines = UnixLines::new(io::Cursor::new(format!("BOM{text}")), 3).unwrap();
            let (mut read, mut piece) = (Vec::new(), vec![0; step]);
            while let length @ 1.. = lines.read(&mut piece).unwrap() {
                read.extend_from_slice(&piece[..length]);
            }
            prop_assert_eq!(&read, &expected);

            let back = back.min(expected.len());
            lines.seek(SeekFrom::End(-(back as i64))).unwrap();
            let rest = io::read_to_string(lines).unwrap();
            prop_assert_eq!(rest.as_bytes(), &expected[expected.len() - back..]);
        }
    }
}
