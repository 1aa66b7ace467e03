//! Messages between the harness and a warden: one JSON packet each, with descriptors attached.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Outcome, Request, Trouble, View};
use crate::base::Isolation;

/// The first message to a warden. It answers with a [`Reply`] and the open scratch folder.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub isolation: Isolation,
    pub view: View,
    /// The scratch folder, at the tiers that cannot mount one.
    pub scratch: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// Comes with stdin, stdout and stderr, and is answered with a [`Reply`].
    Run(Request),
    /// Ends the run under way, if there still is one.
    Stop,
}

/// A warden's answer to [`Order::Run`].
#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub outcome: Outcome,
    pub trouble: Option<Trouble>,
    /// False if the run left something that emptying the working folder would not remove.
    pub is_reusable: bool,
}

/// A failure names the step that failed and the kernel's reason.
pub(super) type Reply<T> = Result<T, String>;

const LARGEST_PACKET: usize = 128 * 1024;

pub(super) struct Wire {
    socket: OwnedFd,
    packet: Vec<u8>,
}

impl Wire {
    /// A wire, and the descriptor for its other end.
    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let (near, far) = net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        Ok((Self::over(near), far))
    }

    pub fn over(socket: OwnedFd) -> Self {
        Self { socket, packet: vec![0; LARGEST_PACKET] }
    }

    pub fn send(&self, message: &impl Serialize, attached: &[BorrowedFd<'_>]) -> io::Result<()> {
        let packet = serde_json::to_vec(message)?;
        if packet.len() > LARGEST_PACKET {
            return Err(io::ErrorKind::ArgumentListTooLong.into());
        }
        if attached.is_empty() {
            // A confined warden has given up `sendmsg`.
            net::send(&self.socket, &packet, SendFlags::NOSIGNAL)?;
        } else {
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
            let mut control = SendAncillaryBuffer::new(&mut space);
            control.push(SendAncillaryMessage::ScmRights(attached));
            net::sendmsg(
                &self.socket,
                &[IoSlice::new(&packet)],
                &mut control,
                SendFlags::NOSIGNAL,
            )?;
        }
        Ok(())
    }

    /// Fails with `UnexpectedEof` once the other end is gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let buffers = &mut [IoSliceMut::new(&mut self.packet)];
        let length =
            net::recvmsg(&self.socket, buffers, &mut control, RecvFlags::CMSG_CLOEXEC)?.bytes;
        if length == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let attached = match control.drain().next() {
            Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
            _ => Vec::new(),
        };
        Ok((serde_json::from_slice(&self.packet[..length])?, attached))
    }
}

impl AsFd for Wire {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
