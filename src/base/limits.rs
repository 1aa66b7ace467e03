//! What a program may use, and how it is confined.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ByteSize, TimeSpan};

/// The limits of one run, over all of its processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// CPU time.
    pub time: TimeSpan,
    /// Resident memory, scratch files included. The stack may use all of it.
    pub memory: ByteSize,
    /// Each of stdout, stderr and any one file.
    pub output: ByteSize,
}

impl Limits {
    /// For generators, validators and checkers, and for runs exempt from a problem's limits.
    pub const GENEROUS: Self =
        Self { time: TimeSpan::secs(60), memory: ByteSize::mib(2048), output: ByteSize::mib(512) };

    /// The cap on wall time. It is loose, since it only has to stop a program that sleeps.
    pub fn wall(&self) -> TimeSpan {
        TimeSpan(self.time.0 * 2 + TimeSpan::secs(1).0)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: TimeSpan::secs(2), memory: ByteSize::mib(256), output: ByteSize::mib(64) }
    }
}

/// How programs are kept apart from the machine. See `docs/sandbox.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Isolation {
    /// User, mount, PID, network and IPC namespaces, with seccomp.
    Namespaces,
    /// Landlock with seccomp, for hosts that refuse user namespaces.
    Landlock,
    /// Limits only. Programs can do whatever their user can.
    None,
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}
