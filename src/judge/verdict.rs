//! The verdict on a run, as a pure function of its limits and its outcome.

use std::time::Duration;

use crate::base::{Limits, Verdict};
use crate::run::engine::{Ending, Outcome};

/// The verdict that a run earns before its output is looked at, with the reason.
pub(super) fn breach(limits: &Limits, outcome: &Outcome) -> Option<(Verdict, String)> {
    use Verdict::*;
    let (time, memory, output) = (limits.time, limits.memory.rounded(), limits.output);
    let (cpu, wall) = (clock(outcome.cpu), clock(outcome.wall));
    Some(match outcome.ending {
        Ending::Stopped => (JudgeError, "the run was called off".into()),
        Ending::Starved => {
            (JudgeError, format!("the machine is too busy: the run got {cpu} of CPU in {wall}"))
        }
        Ending::OutputLimit => (OutputLimitExceeded, format!("it printed more than {output}")),
        Ending::Signalled(libc::SIGXFSZ) => {
            (OutputLimitExceeded, format!("it wrote a file of more than {output}"))
        }
        Ending::ScratchLimit => (OutputLimitExceeded, "it overfilled its working folder".into()),
        Ending::Signalled(libc::SIGSEGV) if outcome.memory > limits.memory => (
            MemoryLimitExceeded,
            format!("it used all {memory} of memory and crashed, as too deep a recursion does"),
        ),
        _ if outcome.memory > limits.memory => {
            (MemoryLimitExceeded, format!("it used more than {memory} of memory"))
        }
        Ending::MemoryLimit => {
            (MemoryLimitExceeded, format!("it used more than {memory} of memory"))
        }
        Ending::CpuLimit => (
            TimeLimitExceeded,
            format!("it was stopped after {cpu} of CPU time; the limit is {time}"),
        ),
        _ if outcome.cpu > time.0 => {
            (TimeLimitExceeded, format!("it took {cpu} of CPU time; the limit is {time}"))
        }
        Ending::WallLimit => (
            TimeLimitExceeded,
            format!("it was idle, sleeping or waiting: {cpu} of CPU time in {wall} of wall time"),
        ),
        Ending::ProcessLimit => (RunTimeError, "it started too many processes or threads".into()),
        Ending::Exited(0) => return None,
        _ if outcome.refused.0 > 0 => (
            MemoryLimitExceeded,
            format!("it asked for {} at once; the limit is {memory}", outcome.refused.rounded()),
        ),
        Ending::Exited(status) => (RunTimeError, format!("it exited with status {status}, not 0")),
        Ending::Signalled(signal) => (RunTimeError, signal_in_words(signal)),
    })
}

/// Whether load may be why a run was too slow, so that it must be repeated alone before it counts.
pub(super) fn is_doubtful(limits: &Limits, outcome: &Outcome, had_company: bool) -> bool {
    match outcome.ending {
        Ending::Starved => true,
        // Neighbours share caches and cores, which can inflate CPU time itself.
        Ending::CpuLimit => had_company || outcome.cpu < outcome.wall.mul_f64(0.9),
        Ending::WallLimit => outcome.waited > outcome.wall / 10,
        Ending::Exited(_) | Ending::Signalled(_) => outcome.cpu > limits.time.0,
        _ => false,
    }
}

pub(crate) fn signal_in_words(signal: i32) -> String {
    let (name, words) = match signal {
        libc::SIGSEGV => ("SIGSEGV", "it used memory that is not its own (a segmentation fault)"),
        libc::SIGBUS => ("SIGBUS", "it used an invalid address (a bus error)"),
        libc::SIGABRT => {
            ("SIGABRT", "it aborted, as a failed assertion or an uncaught exception does")
        }
        libc::SIGFPE => ("SIGFPE", "it divided by zero, or a division overflowed"),
        libc::SIGILL => {
            ("SIGILL", "it ran an illegal instruction, as a missing `return` can cause")
        }
        libc::SIGTRAP => ("SIGTRAP", "it hit a trap"),
        libc::SIGPIPE => ("SIGPIPE", "it wrote to a pipe that nothing reads"),
        libc::SIGSYS => ("SIGSYS", "it made a forbidden system call"),
        libc::SIGKILL => ("SIGKILL", "it was killed"),
        libc::SIGTERM => ("SIGTERM", "it was told to end"),
        libc::SIGALRM => ("SIGALRM", "its own alarm went off"),
        _ => return format!("it was ended by signal {signal}"),
    };
    format!("{name}: {words}")
}

fn clock(time: Duration) -> String {
    match time.as_millis() {
        millis @ 0..1000 => format!("{millis} ms"),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{ByteSize, TimeSpan};

    const LIMITS: Limits =
        Limits { time: TimeSpan::secs(1), memory: ByteSize::mib(64), output: ByteSize::mib(1) };

    fn outcome(ending: Ending, cpu_ms: u64, mib: u64) -> Outcome {
        let cpu = Duration::from_millis(cpu_ms);
        Outcome {
            ending,
            cpu,
            wall: cpu,
            memory: ByteSize::mib(mib),
            waited: Duration::ZERO,
            refused: ByteSize(0),
        }
    }

    #[test]
    fn usage_outranks_the_way_a_run_ended() {
        let (clean, crashed) = (Ending::Exited(0), Ending::Signalled(libc::SIGSEGV));
        let refused = |ending| Outcome { refused: ByteSize::mib(1 << 20), ..outcome(ending, 1, 1) };
        for (outcome, expected) in [
            (outcome(clean, 1000, 64), None),
            (outcome(clean, 1001, 1), Some("TLE")),
            (outcome(clean, 1, 65), Some("MLE")),
            (outcome(crashed, 1, 65), Some("MLE")),
            (outcome(crashed, 1001, 1), Some("TLE")),
            (outcome(crashed, 1, 1), Some("RTE")),
            (outcome(Ending::Signalled(libc::SIGKILL), 1, 1), Some("RTE")),
            (outcome(Ending::Exited(3), 1, 1), Some("RTE")),
            (outcome(Ending::Starved, 1, 1), Some("JE")),
            (refused(crashed), Some("MLE")),
            (refused(clean), None),
        ] {
            assert_eq!(
                breach(&LIMITS, &outcome).map(|(verdict, _)| verdict.code()),
                expected,
                "{outcome:?}"
            );
        }
    }

    #[test]
    fn only_a_run_that_load_could_have_slowed_is_doubtful() {
        let spinning = outcome(Ending::CpuLimit, 1004, 1);
        let asleep = Outcome { wall: Duration::from_secs(3), ..outcome(Ending::WallLimit, 1, 1) };
        assert!(is_doubtful(&LIMITS, &outcome(Ending::Exited(0), 1002, 1), false));
        assert!(is_doubtful(&LIMITS, &spinning, true));
        assert!(is_doubtful(&LIMITS, &Outcome { wall: Duration::from_secs(2), ..spinning }, false));
        assert!(is_doubtful(&LIMITS, &Outcome { waited: Duration::from_secs(1), ..asleep }, false));
        assert!(!is_doubtful(&LIMITS, &spinning, false));
        assert!(!is_doubtful(&LIMITS, &asleep, true));
    }
}
