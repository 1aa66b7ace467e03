//! Carrying what one program writes to the other.
//!
//! The two are never joined directly. In between, the harness can keep a transcript, and can see
//! to it that no write ever blocks or meets a closed pipe, so that neither depends on timing.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

use crate::base::ByteSize;

/// One direction of the exchange.
pub(super) struct Relay {
    /// `None` once the writer has closed it, or has written too much.
    from: Option<PipeReader>,
    /// `None` once the reader has been shown the end.
    to: Option<PipeWriter>,
    /// Both pipes stay open for reading, so that no writer gets SIGPIPE.
    readers: [PipeReader; 2],
    pending: VecDeque<u8>,
    /// How much has gone into the reader's pipe.
    delivered: u64,
    /// How much more the writer may write; `None` once it has written more.
    room: Option<u64>,
}

impl Relay {
    /// A relay of at most `limit` bytes, with the writer's stdout and the reader's stdin.
    pub fn new(limit: ByteSize) -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        ioctl_fionbio(&from, true)?;
        ioctl_fionbio(&to, true)?;
        let readers = [from.try_clone()?, stdin.try_clone()?];
        let (from, to, room) = (Some(from), Some(to), Some(limit.0));
        Ok((
            Self { from, to, readers, pending: VecDeque::new(), delivered: 0, room },
            stdout.into(),
            stdin.into(),
        ))
    }

    /// Sleeps until one of the relays has something to do, or for `at_most`.
    pub fn wait(relays: [&Self; 2], at_most: Duration) {
        let mut watched = Vec::with_capacity(4);
        for relay in relays {
            watched.extend(relay.from.iter().map(|from| PollFd::new(from, PollFlags::IN)));
            let to = relay.to.iter().filter(|_| !relay.pending.is_empty());
            watched.extend(to.map(|to| PollFd::new(to, PollFlags::OUT)));
        }
        // An interruption only makes the caller look a little sooner.
        let _ = poll(&mut watched, Timespec::try_from(at_most).ok().as_ref());
    }

    /// Moves what can be moved without waiting, and gives what it took from the writer.
    pub fn carry<'a>(&mut self, buffer: &'a mut [u8]) -> &'a [u8] {
        let length = self.take(buffer);
        if let Some(to) = &mut self.to {
            self.pending.extend(&buffer[..length]);
            let written = to.write(self.pending.as_slices().0).unwrap_or(0);
            self.pending.drain(..written);
            self.delivered += written as u64;
        }
        &buffer[..length]
    }

    fn take(&mut self, buffer: &mut [u8]) -> usize {
        let (Some(from), Some(room)) = (&mut self.from, self.room) else { return 0 };
        let Ok(length) = from.read(buffer) else { return 0 };
        self.room = room.checked_sub(length as u64);
        if length == 0 || self.room.is_none() {
            self.from = None;
        }
        room.min(length as u64) as usize
    }

    pub fn has_overflowed(&self) -> bool {
        self.room.is_none()
    }

    pub fn has_writer(&self) -> bool {
        self.from.is_some()
    }

    /// Whether the writer has finished, and all that it wrote has been passed on.
    pub fn is_spent(&self) -> bool {
        self.from.is_none() && self.pending.is_empty()
    }

    /// Whether the reader has also read all of that.
    pub fn is_drained(&self) -> bool {
        self.is_spent() && self.consumed() == self.delivered
    }

    /// How much the reader has read.
    pub fn consumed(&self) -> u64 {
        self.delivered.saturating_sub(ioctl_fionread(&self.readers[1]).unwrap_or(0))
    }

    /// Sends a byte that the writer never wrote.
    pub fn inject(&mut self, byte: u8) {
        self.pending.push_back(byte);
    }

    /// Lets the reader see the end of its input. Whatever is written later is dropped.
    pub fn close(&mut self) {
        self.to = None;
        self.pending.clear();
    }
}
