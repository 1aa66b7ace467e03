//! A candidate and an interactor, run side by side.
//!
//! When both fail, the blame goes to whichever caused the other's failure. Judges usually ask which
//! process ended first, and that is a race. Here the question is whether the interactor *needed
//! more* than the candidate wrote. After a candidate fails, its interactor is not shown the end of
//! the output. It is offered one more byte, once it has read all the rest. If it takes that byte,
//! it was still waiting, and the candidate's failure stands. If it ends without it, it had decided
//! on the candidate's own words, and that decision stands.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use super::relay::Relay;
use super::transcript::{Side, Transcript};
use crate::base::{Error, Result};
use crate::run::engine::{Ending, Invocation, Pipes, Program, Run, Turn};

/// How often the two are looked at while neither writes.
const TICK: Duration = Duration::from_millis(1);
/// A candidate that outlives its stdout by this much closed it on purpose, not by ending.
const GRACE: Duration = Duration::from_millis(250);

/// An interactor that takes the offered byte this soon was already waiting for it.
const AT_ONCE: Duration = Duration::from_millis(20);

/// What came of it.
pub(super) struct Conversation {
    pub candidate: Run,
    pub interactor: Run,
    /// Whether the candidate failed by itself while the interactor was waiting for more.
    pub left_waiting: bool,
    /// How long nothing had happened when the candidate ended; zero if the interactor went on.
    pub silence: Duration,
    pub transcript: String,
}

/// Runs the two until both have ended. The candidate is stopped if `accepts` is false of the
/// interactor's run.
pub(super) fn converse(
    turn: &Turn,
    candidate: (&Program, Invocation),
    interactor: (&Program, Invocation),
    accepts: impl Fn(&Run) -> bool,
    is_unneeded: &dyn Fn() -> bool,
) -> Result<Conversation> {
    let (up, candidate_out, interactor_in) =
        Relay::new(candidate.1.limits.output).map_err(lacking)?;
    let (down, interactor_out, candidate_in) =
        Relay::new(interactor.1.limits.output).map_err(lacking)?;
    let stops = [AtomicBool::new(false), AtomicBool::new(false)];
    thread::scope(|scope| {
        let pipes = Pipes { stdin: candidate_in, stdout: candidate_out };
        let candidate = Party::start(scope, turn, candidate, pipes, &stops[0]);
        let pipes = Pipes { stdin: interactor_in, stdout: interactor_out };
        let interactor = Party::start(scope, turn, interactor, pipes, &stops[1]);
        Exchange::new(candidate, interactor, up, down).see_through(accepts, is_unneeded)
    })
}

fn lacking(error: io::Error) -> Error {
    Error::harness(format!("cannot connect a program to the interactor: {error}"))
        .fix("try again with a lower -j")
}

/// One of the two programs, running on a thread of its own.
struct Party<'scope> {
    thread: Option<ScopedJoinHandle<'scope, Result<Run>>>,
    run: Option<Result<Run>>,
    stop: &'scope AtomicBool,
}

impl<'scope> Party<'scope> {
    fn start(
        scope: &'scope Scope<'scope, '_>,
        turn: &'scope Turn,
        (program, invocation): (&'scope Program, Invocation),
        pipes: Pipes,
        stop: &'scope AtomicBool,
    ) -> Self {
        let run = move || turn.run(program, invocation, Some(pipes), &|| stop.load(Relaxed));
        match thread::Builder::new().spawn_scoped(scope, run) {
            Ok(thread) => Self { thread: Some(thread), run: None, stop },
            Err(error) => Self { thread: None, run: Some(Err(lacking(error))), stop },
        }
    }

    /// True once, when its end is first noticed.
    fn just_ended(&mut self) -> bool {
        let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) else { return false };
        self.run = Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        true
    }

    fn ended_with(&self, test: impl Fn(&Run) -> bool) -> Option<bool> {
        self.run.as_ref().map(|run| run.as_ref().is_ok_and(test))
    }

    fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    fn into_run(self, output: &Relay) -> Result<Run> {
        let mut run = self.run.unwrap_or_else(|| Err(Error::harness("lost track of a program")))?;
        if output.has_overflowed() {
            run.outcome.ending = Ending::OutputLimit;
        }
        Ok(run)
    }
}

/// What the interactor has been told of the end of the candidate's output.
#[derive(Clone, Copy, PartialEq)]
enum Closing {
    NotYet,
    /// The candidate closed it at this time, and may be about to end.
    Withheld(Instant),
    Shown,
    ByteOffered,
    ByteTaken,
}

struct Exchange<'scope> {
    candidate: Party<'scope>,
    interactor: Party<'scope>,
    /// From the candidate to the interactor.
    up: Relay,
    down: Relay,
    closing: Closing,
    transcript: Transcript,
    /// The transcript when the interactor closed its stdout, and how much it had read by then.
    farewell: Option<(String, u64)>,
    last_word: Instant,
    /// Whether each was found waiting for the other when the candidate reached its wall cap.
    is_deadlocked: bool,
    candidate_ended: Instant,
}

impl<'scope> Exchange<'scope> {
    fn new(candidate: Party<'scope>, interactor: Party<'scope>, up: Relay, down: Relay) -> Self {
        let (now, transcript) = (Instant::now(), Transcript::default());
        let closing = Closing::NotYet;
        Self {
            candidate,
            interactor,
            up,
            down,
            closing,
            transcript,
            farewell: None,
            last_word: now,
            is_deadlocked: false,
            candidate_ended: now,
        }
    }

    fn see_through(
        mut self,
        accepts: impl Fn(&Run) -> bool,
        is_unneeded: &dyn Fn() -> bool,
    ) -> Result<Conversation> {
        let mut buffer = vec![0; 1 << 16];
        while self.goes_on() {
            Relay::wait([&self.up, &self.down], TICK);
            self.notice_deadlock();
            self.carry(&mut buffer);
            self.notice_ends();
            let is_rejected = self.interactor.ended_with(&accepts) == Some(false);
            if is_rejected || self.up.has_overflowed() || is_unneeded() {
                self.candidate.stop();
            }
            if self.closing == Closing::ByteTaken || self.down.has_overflowed() || is_unneeded() {
                self.interactor.stop();
            }
            if self.interactor.run.is_none() && self.up.is_spent() {
                self.close_or_probe();
            }
        }
        // What a candidate says to an interactor that has gone would only push the rest out.
        let farewell = self.farewell.filter(|&(_, read)| read == self.up.consumed());
        let candidate = self.candidate.into_run(&self.up)?;
        let failed_alone = !matches!(candidate.outcome.ending, Ending::Exited(0) | Ending::Stopped);
        Ok(Conversation {
            left_waiting: failed_alone
                && matches!(self.closing, Closing::Shown | Closing::ByteTaken),
            silence: self.candidate_ended.saturating_duration_since(self.last_word),
            transcript: farewell.map_or_else(|| self.transcript.text(), |(text, _)| text),
            interactor: self.interactor.into_run(&self.down)?,
            candidate,
        })
    }

    fn goes_on(&self) -> bool {
        let is_running = self.candidate.run.is_none() || self.interactor.run.is_none();
        is_running || self.up.has_writer() || self.down.has_writer()
    }

    fn carry(&mut self, buffer: &mut [u8]) {
        for (side, relay) in [(Side::Candidate, &mut self.up), (Side::Interactor, &mut self.down)] {
            let said = relay.carry(buffer);
            // What an interactor flushes only as it ends never reached the candidate.
            if !said.is_empty() && !self.is_deadlocked {
                self.transcript.add(side, said);
                self.last_word = Instant::now();
            }
        }
        if self.farewell.is_none() && !self.down.has_writer() {
            self.farewell = Some((self.transcript.text(), self.up.consumed()));
        }
    }

    fn notice_deadlock(&mut self) {
        let is_capped = self.candidate.ended_with(|run| run.outcome.ending == Ending::WallLimit);
        self.is_deadlocked |= is_capped == Some(true)
            && self.closing == Closing::ByteOffered
            && self.up.is_drained()
            && self.candidate_ended.elapsed() < AT_ONCE;
    }

    fn notice_ends(&mut self) {
        let interactor_ended = self.interactor.just_ended();
        self.notice_deadlock();
        let is_listening = interactor_ended || self.interactor.run.is_none();
        if is_listening && self.closing == Closing::ByteOffered && self.up.is_drained() {
            self.closing = Closing::ByteTaken;
        }
        if interactor_ended && self.closing != Closing::ByteTaken {
            self.last_word = Instant::now();
        }
        if interactor_ended {
            self.up.close();
        }
        if self.candidate.just_ended() {
            self.candidate_ended = Instant::now();
        }
        if self.candidate.run.is_some() || self.down.is_spent() {
            self.down.close();
        }
    }

    /// Takes the next step, now that the candidate's output has ended.
    fn close_or_probe(&mut self) {
        let succeeded = self.candidate.ended_with(|run| run.outcome.succeeded());
        let succeeded = if self.up.has_overflowed() { Some(false) } else { succeeded };
        self.closing = match (self.closing, succeeded) {
            (Closing::NotYet, _) => Closing::Withheld(Instant::now()),
            (Closing::Withheld(_), Some(true)) => Closing::Shown,
            (Closing::Withheld(since), None) if since.elapsed() > GRACE => Closing::Shown,
            (Closing::Withheld(_), Some(false)) if self.up.is_drained() => {
                self.up.inject(b'\n');
                Closing::ByteOffered
            }
            (unchanged, _) => unchanged,
        };
        if self.closing == Closing::Shown {
            self.up.close();
        }
    }
}
