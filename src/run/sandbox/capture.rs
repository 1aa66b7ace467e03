//! A program's standard streams, as files in memory.
//!
//! A program never gets a descriptor of a real file, which it could reopen for writing through
//! `/proc/self/fd`. Unlike pipes, these need no thread to feed or drain them, and can be mapped.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// A read-only copy of `content`, to serve as stdin.
pub(crate) fn sealed_input(mut content: impl Read) -> io::Result<OwnedFd> {
    let mut file =
        File::from(memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    io::copy(&mut content, &mut file)?;
    file.rewind()?;
    fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    Ok(file.into())
}

/// What a program wrote to one stream. The output limit bounds its size.
#[derive(Debug)]
pub(crate) struct Capture(File);

impl Capture {
    pub fn new() -> io::Result<Self> {
        Ok(Self(memfd_create("output", MemfdFlags::CLOEXEC)?.into()))
    }

    pub fn size(&self) -> u64 {
        self.0.metadata().map_or(0, |file| file.len())
    }

    /// Reads it from the start. Only one reader may be in use at a time.
    pub fn reader(&self) -> io::Result<&File> {
        (&self.0).rewind()?;
        Ok(&self.0)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.range(0, self.size())
    }

    /// At most `most` bytes from the start.
    pub fn head(&self, most: u64) -> Vec<u8> {
        self.range(0, self.size().min(most))
    }

    /// The start and the end, `most` bytes in all: crash reports come last, but can be long.
    pub fn ends(&self, most: u64) -> Vec<u8> {
        match self.size() {
            size if size <= most => self.range(0, size),
            size => [self.range(0, most / 2), self.range(size - most / 2, most / 2)].join(&b'\n'),
        }
    }

    fn range(&self, start: u64, length: u64) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        // A file in memory, within its size and with its writers gone, reads without fail.
        if self.0.read_exact_at(&mut bytes, start).is_err() {
            bytes.clear();
        }
        bytes
    }
}

impl AsFd for Capture {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
