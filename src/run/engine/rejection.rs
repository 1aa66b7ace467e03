//! Telling a compiler's refusal of a source from the machine's failure to run the compiler.

use super::turn::disk_full;
use super::{Ending, Run};
use crate::base::{ByteSize, Error, Limits, Result, SourceFile};

const DISK_FULL: [&str; 2] = ["no space left on device", "disk quota exceeded"];
/// How compilers, linkers and `make` say that a signal or the system stopped one of their steps.
const INTERFERENCE: [&str; 16] = [
    "killed signal terminated program",
    "terminated signal terminated program",
    "terminated with signal 9",
    "terminated with signal 15",
    "unable to execute command: killed",
    "unable to execute command: terminated",
    "signal: 9",
    "signal: 15",
    "signal: killed",
    "signal: terminated",
    "] killed",
    "] terminated",
    "cannot allocate memory",
    "too many open files in system",
    "input/output error",
    "insufficient memory for the java runtime",
];

/// A compiler's refusal.
pub(super) struct Rejection {
    pub log: String,
    /// False where the machine's state may have had a part in it.
    pub is_repeatable: bool,
}

impl Rejection {
    pub fn because(reason: impl std::fmt::Display) -> Self {
        Self { log: format!("error: {reason}"), is_repeatable: true }
    }

    pub fn error_count(&self) -> usize {
        self.log.matches("error").count()
    }
}

/// `None` if the compiler succeeded, and an error if its failure says nothing about the source.
pub(super) fn rejection(
    run: &Run,
    log: String,
    inputs: &[SourceFile],
    limits: &Limits,
) -> Result<Option<Rejection>> {
    if run.outcome.succeeded() {
        return Ok(None);
    }
    // Compilers quote the source, so a phrase that is in the source proves nothing.
    let lower_log = log.to_lowercase();
    let says = |phrase: &&str| {
        let is_quoted = |line: &str| line.contains(" | ") || line.contains("#error");
        lower_log.lines().any(|line| line.contains(phrase) && !is_quoted(line))
            && !inputs.iter().any(|file| file.text().to_lowercase().contains(phrase))
    };
    // The scratch folder has a size of its own, which a source can fill by itself.
    if DISK_FULL.iter().any(says) && run.outcome.memory < ByteSize(limits.output.0 / 2) {
        return Err(disk_full());
    }
    let past = |limit: String| format!("error: compiling it took more than {limit}\n{log}");
    let log = match run.outcome.ending {
        Ending::Starved | Ending::Stopped => {
            return Err(Error::harness("the machine is too busy to compile")
                .fix("try again with a smaller -j"));
        }
        Ending::Exited(status) if matches!(status, 137 | 143) || INTERFERENCE.iter().any(says) => {
            return Err(Error::harness("something outside the judge stopped the compiler")
                .detail(crate::base::text::tail(log.as_bytes(), 4, 200))
                .fix("check that the machine has memory to spare, or use a smaller -j"));
        }
        Ending::Exited(_) => return Ok(Some(Rejection { log, is_repeatable: true })),
        Ending::CpuLimit | Ending::WallLimit => past(limits.time.to_string()),
        Ending::MemoryLimit => past(format!("{} of memory", limits.memory)),
        Ending::OutputLimit | Ending::ScratchLimit => past(format!("{} of output", limits.output)),
        Ending::Signalled(_) | Ending::ProcessLimit => {
            format!("error: the compiler crashed\n{log}")
        }
    };
    Ok(Some(Rejection { log, is_repeatable: false }))
}
