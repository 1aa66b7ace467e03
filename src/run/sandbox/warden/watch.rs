//! Watching a run until it ends, and ending all that is left of it.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::census::{self, Process};
use super::gate::Gate;
use super::launch::Child;
use super::usage::Meter;
use super::{MAX_TASKS, Step, Warden};
use crate::base::{ByteSize, Isolation, Limits};
use crate::run::sandbox::scratch::is_touched;
use crate::run::sandbox::wire::{Reply, Report};
use crate::run::sandbox::{Ending, Outcome, Trouble, sys};

/// The time between samples of one process, and of a whole family, which costs more to find.
const TICK: Duration = Duration::from_millis(4);
const FAMILY_TICK: Duration = Duration::from_millis(10);
/// A gap this long between samples means that the whole machine was paused.
const PAUSE: Duration = Duration::from_millis(500);
/// How many wall caps a run may last when it spends them waiting for a CPU.
const PATIENCE: u32 = 10;
/// With less than this free on the host's disk, a program's writes may have failed.
const NEARLY_FULL: ByteSize = ByteSize::mib(1);
/// Signals that no fault in a program raises: someone has to send them.
const SENT: [i32; 7] = {
    use libc::*;
    [SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2]
};

struct Watch<'a> {
    warden: &'a Warden,
    child: Child,
    limits: &'a Limits,
    gate: Gate<'a>,
    meter: Meter<'a>,
    waited: Duration,
    /// Time lost to the machine other than in the queue for a CPU.
    stalled: Duration,
    last_sample: Instant,
    /// What was noticed while it ran.
    trouble: Option<Trouble>,
    /// The wait status of the first process, once it is reaped.
    status: Option<i32>,
}

/// Any message on `harness`, or its closing, stops the run.
pub(super) fn until_end<'a>(
    warden: &'a Warden,
    child: Child,
    meter: Meter<'a>,
    limits: &'a Limits,
    harness: BorrowedFd<'_>,
) -> Reply<Report> {
    let gate = Gate::new(warden, child.pid);
    let mut watch = Watch {
        warden,
        child,
        limits,
        gate,
        meter,
        waited: Duration::ZERO,
        stalled: Duration::ZERO,
        last_sample: Instant::now(),
        trouble: None,
        status: None,
    };
    let cut_short = watch.wait(harness);
    let wall = watch.child.started.elapsed();
    watch.end_everything();
    watch.meter.finish(watch.gate.peak_at_exit, limits);
    let ending = match (cut_short?, watch.status) {
        (Some(ending), _) => ending,
        (None, _) if watch.wrote_too_much() => Ending::OutputLimit,
        (None, Some(status)) if libc::WIFEXITED(status) => {
            Ending::Exited(libc::WEXITSTATUS(status))
        }
        (None, Some(status)) => Ending::Signalled(libc::WTERMSIG(status)),
        (None, None) => return Err("lost track of the program".into()),
    };
    watch.check_disk();
    let trouble = watch.trouble.or(watch.outside_signal(ending));
    let is_reusable = !warden.tmp.as_ref().is_some_and(is_touched);
    let Watch { meter: Meter { cpu, memory, .. }, gate: Gate { refused, .. }, waited, .. } = watch;
    Ok(Report {
        outcome: Outcome { ending, cpu, wall, memory, waited, refused },
        trouble,
        is_reusable,
    })
}

impl Watch<'_> {
    /// Returns when the first process ends by itself, or with the reason to end it.
    fn wait(&mut self, harness: BorrowedFd<'_>) -> Reply<Option<Ending>> {
        let listener = self.warden.listener.as_ref().map(AsFd::as_fd);
        let mut next_sample = self.child.started + TICK;
        while self.status.is_none() {
            let pause =
                Timespec::try_from(next_sample.saturating_duration_since(Instant::now())).ok();
            let mut watched = [self.child.pidfd.as_fd(), harness, listener.unwrap_or(harness)]
                .map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut watched, pause.as_ref()))
                .step("wait for the program")?;
            let [ended, stopped, asked] =
                watched.map(|descriptor| !descriptor.revents().is_empty());
            if ended {
                break;
            }
            if stopped {
                return Ok(Some(Ending::Stopped));
            }
            if let Some(listener) = listener.filter(|_| asked) {
                sys::answer_call(listener, |call| self.gate.decide(call));
            }
            if Instant::now() >= next_sample {
                if let Some(ending) = self.sample() {
                    return Ok(Some(ending));
                }
                next_sample =
                    Instant::now() + if self.may_have_family() { FAMILY_TICK } else { TICK };
            }
        }
        Ok(None)
    }

    /// The gate sees each signal that a run sends, so any other came from outside.
    fn outside_signal(&self, ending: Ending) -> Option<Trouble> {
        let is_certain =
            |signal| self.warden.listener.is_some() && !self.gate.may_have_sent(signal);
        match ending {
            // The kernel's own backstop on CPU time sends `SIGKILL`.
            _ if self.meter.cpu > self.limits.time.0 => None,
            Ending::Signalled(signal) if SENT.contains(&signal) => Some(if is_certain(signal) {
                Trouble::Signal(signal)
            } else {
                Trouble::MaybeSignal
            }),
            // Shells and virtual machines turn a signal into this status.
            Ending::Exited(status) if SENT.contains(&(status - 128)) => Some(Trouble::MaybeSignal),
            Ending::Exited(1..) if self.gate.lost_a_child() => Some(Trouble::MaybeSignal),
            _ => None,
        }
    }

    fn check_disk(&mut self) {
        let Warden { scratch, isolation, scratch_size, .. } = self.warden;
        if *isolation != Isolation::Namespaces
            && is_touched(scratch)
            && self.meter.scratch <= *scratch_size
            && rustix::fs::fstatvfs(scratch).is_ok_and(|disk| {
                disk.f_blocks > 0 && ByteSize(disk.f_bavail * disk.f_frsize) < NEARLY_FULL
            })
        {
            self.trouble = Some(Trouble::DiskFull);
        }
    }

    fn may_have_family(&self) -> bool {
        self.gate.has_forked()
            || self.warden.listener.is_none()
            || self.warden.isolation == Isolation::None
    }

    fn sample(&mut self) -> Option<Ending> {
        let alive = if self.may_have_family() {
            while self.reap(false) == Some(true) {}
            census::everyone()
        } else {
            Process::read(self.child.pid).into_iter().collect()
        };
        self.meter.sample(&alive, self.limits);
        self.check_disk();
        let gap = std::mem::replace(&mut self.last_sample, Instant::now()).elapsed();
        // After a `vfork`, a parent counts as blocked for as long as its child likes.
        if gap > PAUSE || matches!(&alive[..], [only] if only.is_blocked) {
            self.stalled += gap;
        }
        let is_ungated = self.warden.listener.is_none() && self.warden.isolation != Isolation::None;
        if self.meter.memory > self.limits.memory {
            Some(Ending::MemoryLimit)
        } else if self.wrote_too_much() {
            Some(Ending::OutputLimit)
        } else if self.meter.scratch > self.warden.scratch_size {
            Some(Ending::ScratchLimit)
        } else if self.meter.cpu > self.limits.time.0 {
            Some(Ending::CpuLimit)
        } else if is_ungated
            && alive.iter().map(|process| process.threads).sum::<usize>() > MAX_TASKS
        {
            Some(Ending::ProcessLimit)
        } else {
            self.check_wall(&alive)
        }
    }

    /// Time spent in the queue for a CPU is the machine's doing, and does not count.
    fn check_wall(&mut self, alive: &[Process]) -> Option<Ending> {
        let (wall, cap) = (self.child.started.elapsed(), self.limits.wall().0);
        if wall <= cap + self.waited.min(cap * (PATIENCE - 1)) {
            return None;
        }
        let longest = alive.iter().map(|process| census::waited(process.pid)).max();
        self.waited = self
            .waited
            .max(self.stalled + self.gate.waited_by_exited + longest.unwrap_or_default());
        if wall > cap + self.waited {
            let stops = [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];
            if alive.iter().any(|process| process.is_suspended)
                && !stops.into_iter().any(|signal| self.gate.may_have_sent(signal))
            {
                self.trouble = Some(Trouble::Signal(libc::SIGSTOP));
            }
            Some(Ending::WallLimit)
        } else {
            (wall > cap * PATIENCE).then_some(Ending::Starved)
        }
    }

    fn wrote_too_much(&self) -> bool {
        let size = |stream| rustix::fs::fstat(stream).map_or(0, |file| file.st_size as u64);
        self.child.outputs.iter().any(|stream| size(stream) > self.limits.output.0)
    }

    /// Says whether a child was reaped; `None` when there are none left.
    fn reap(&mut self, wait: bool) -> Option<bool> {
        let reaped = sys::reap(None, wait).ok()?;
        if let Some(child) = &reaped {
            self.meter.add_reaped(child);
            if child.pid == self.child.pid {
                self.status = Some(child.status);
            }
        }
        Some(reaped.is_some())
    }

    fn end_everything(&mut self) {
        let pass = self.warden.pass;
        pass.kill(self.child.pid);
        while let Some(reaped) = self.reap(false) {
            if !reaped {
                // An unconfined program can leave its group, but its orphans still come here.
                if self.warden.isolation == Isolation::None {
                    census::children().for_each(|child| pass.kill(child));
                }
                self.reap(true);
            }
        }
    }
}
