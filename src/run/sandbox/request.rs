//! What is asked of the sandbox, and what it answers.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::{ByteSize, Limits};

/// All that a program can see of the file system, besides a few devices and its own `/proc` entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct View {
    /// Files and folders to read and execute, at their own paths. Missing ones are passed over.
    pub readable: Vec<PathBuf>,
    /// The size of the scratch folder, which is the working folder and the only writable one.
    pub scratch: ByteSize,
    /// Differs when a readable folder was removed and made again, which an open cell would not see.
    pub revision: u64,
}

/// One run of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Request {
    /// The program's path, then its arguments.
    pub command: Vec<String>,
    /// `NAME=value` pairs. `HOME` and `TMPDIR` are added, and name the scratch folder.
    pub environment: Vec<String>,
    pub limits: Limits,
    pub stack: ByteSize,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    /// It reached the wall cap, not counting the time that it waited for a CPU.
    WallLimit,
    /// The machine was too busy to run it in any reasonable time.
    Starved,
    MemoryLimit,
    OutputLimit,
    /// It overfilled its scratch folder.
    ScratchLimit,
    /// It had too many processes, where they could not be refused as they were made.
    ProcessLimit,
    /// The harness asked for it to end.
    Stopped,
}

/// How a run ended and what it used, over all of its processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory, with what it put in its scratch folder.
    #[serde(with = "InBytes")]
    pub memory: ByteSize,
    /// Time spent waiting for a CPU. Known only for a run that reached the wall cap.
    pub waited: Duration,
    /// An allocation that it asked for and that is larger than the machine; zero if there was none.
    #[serde(with = "InBytes")]
    pub refused: ByteSize,
}

/// Something that the machine did to a run, or may have done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Trouble {
    /// It got this signal from outside, as when the kernel runs out of memory.
    Signal(i32),
    /// It ended as a signal from outside would end it, but the program may have caused that.
    MaybeSignal,
    /// The host's disk that holds its scratch folder was full.
    DiskFull,
}

/// A measured size can lie outside the range that people may type.
#[derive(Serialize, Deserialize)]
#[serde(remote = "ByteSize")]
struct InBytes(u64);

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}
