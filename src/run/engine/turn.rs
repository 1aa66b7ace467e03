//! Running a program once.

use super::schedule::Slot;
use super::{Engine, Invocation, Pipes, Program, Run};
use crate::base::{Cancel, Error, Fault, Result};
use crate::run::sandbox::{Execution, Trouble};

/// How often a run is tried when the machine keeps getting in its way.
const TRIES: u32 = 3;

/// One of the `-j` places to run programs in. Several programs may share it, as a candidate and
/// its interactor do. Nothing may be built while it is held, since a build needs a place too.
pub(crate) struct Turn<'a> {
    engine: &'a Engine,
    cancel: Cancel,
    slot: Slot<'a>,
}

impl Engine {
    pub fn run(&self, program: &Program, invocation: Invocation) -> Result<Run> {
        self.turn().run(program, invocation, None, &|| false)
    }

    /// If the job is cancelled while this waits, it returns a turn in which nothing will start.
    pub fn turn(&self) -> Turn<'_> {
        let cancel = Cancel::current().or(&self.cancel);
        let slot = self.shared.schedule.slot(self.current_job(), &|| cancel.check().is_err());
        Turn { engine: self, cancel, slot }
    }

    /// Waits until nothing else runs, and keeps it so. Other jobs are held up only briefly.
    pub fn turn_alone(&self) -> Turn<'_> {
        let cancel = Cancel::current().or(&self.cancel);
        let slot = self.shared.schedule.slot_alone(self.current_job(), &|| cancel.check().is_err());
        Turn { engine: self, cancel, slot }
    }
}

impl Turn<'_> {
    pub fn had_company(&self) -> bool {
        self.slot.had_company()
    }

    /// The run ends as `Stopped` soon after `stop` says so.
    pub fn run(
        &self,
        program: &Program,
        invocation: Invocation,
        pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<Run> {
        let mut execution = self.engine.execution(program.launch(invocation));
        // Not for compilers, whose messages would get quotation marks outside ASCII.
        let environment = &mut execution.request.environment;
        for (name, usual) in [("LANG=", "C.UTF-8"), ("USER=", "kibitzer")] {
            if !environment.iter().any(|pair| pair.starts_with(name)) {
                environment.push(format!("{name}{usual}"));
            }
        }
        self.execute(&execution, pipes, stop)
    }

    /// A run that the machine got in the way of is tried again, and is at last an error, so that it
    /// never becomes a verdict. One with pipes has used them up, and gets one try.
    pub(super) fn execute(
        &self,
        execution: &Execution,
        mut pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<Run> {
        let mut tries_left = if pipes.is_some() { 1 } else { TRIES };
        let stop = || stop() || self.cancel.check().is_err();
        loop {
            self.cancel.check()?;
            let ran = self.engine.shared.sandbox.run(execution, pipes.take(), &stop);
            self.cancel.check()?;
            tries_left -= 1;
            match (ran, tries_left) {
                // An ending that comes back every time is the program's own.
                (Ok((run, None)), _) | (Ok((run, Some(Trouble::MaybeSignal))), 0) => {
                    return Ok(run);
                }
                (Ok((_, Some(Trouble::Signal(signal)))), 0) => return Err(killed(signal)),
                (Ok((_, Some(Trouble::DiskFull))), _) => return Err(disk_full()),
                (Err(error), _) if tries_left == 0 || error.fault() != Fault::Harness => {
                    return Err(error);
                }
                _ => {}
            }
        }
    }
}

fn killed(signal: i32) -> Error {
    let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
    Error::harness(format!("something outside the judge kept sending the program {name}"))
        .fix("check that the machine has memory to spare, or use a smaller -j, and try again")
}

pub(super) fn disk_full() -> Error {
    Error::harness("the disk filled up")
        .in_file(std::env::temp_dir())
        .fix("free some disk space and run the command again")
}
