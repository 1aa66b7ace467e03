//! The real sandbox: cells at one tier of isolation, of which the idle ones are kept for reuse.

use std::collections::VecDeque;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::capture::sealed_input;
use super::cell::Cell;
use super::{
    Capture, Ending, Executable, Execution, Pipes, Run, Sandbox, Trouble, View, leftovers,
};
use crate::base::{Error, Isolation, Result, lock};

pub(crate) struct Pool {
    isolation: Isolation,
    idle: Mutex<VecDeque<Cell>>,
    most_idle: usize,
    /// Where cells keep their links to executables.
    home: PathBuf,
}

impl Pool {
    /// Takes the tier asked for, or the best that works here. Never falls back to none.
    /// The tier is tried with a cell for executables that have the `usual` view, which is kept.
    pub fn new(
        wanted: Option<Isolation>,
        jobs: usize,
        home: PathBuf,
        usual: &View,
    ) -> Result<Self> {
        let try_tier = |tier| Self::try_tier(tier, usual, Some(&home));
        let (isolation, first) = match wanted {
            Some(tier) => try_tier(tier).map(|cell| (tier, cell)).map_err(|cause| {
                Error::harness(format!("`{tier}` isolation does not work here: {cause}"))
                    .fix("leave out --isolation to take the best tier, or run `kibitzer doctor`")
            })?,
            None => Self::best_tier(try_tier)?,
        };
        if isolation != Isolation::Namespaces {
            leftovers::sweep(&std::env::temp_dir());
        }
        // A worker may need a compiler, a candidate, a checker and a reference in turn.
        Ok(Self { isolation, idle: Mutex::new([first].into()), most_idle: 4 * jobs, home })
    }

    fn best_tier(
        try_tier: impl Fn(Isolation) -> Result<Cell, String>,
    ) -> Result<(Isolation, Cell)> {
        let mut refusals = Vec::new();
        for tier in [Isolation::Namespaces, Isolation::Landlock] {
            match try_tier(tier) {
                Ok(cell) => return Ok((tier, cell)),
                Err(cause) => refusals.push(format!("{tier}: {cause}")),
            }
        }
        Err(Error::harness("this machine offers no way to confine programs")
            .detail(refusals.join("\n"))
            .fix("run `kibitzer doctor`; for code that you trust, add `--isolation none`"))
    }

    /// Says why a tier does not work here.
    pub fn probe(tier: Isolation, view: &View) -> Result<(), String> {
        Self::try_tier(tier, view, None).map(drop)
    }

    /// Sets a tier up for real, since some hosts grant a namespace and then refuse its mounts.
    fn try_tier(tier: Isolation, view: &View, home: Option<&Path>) -> Result<Cell, String> {
        Cell::start(tier, view.clone(), home).map_err(|error| error.headline())
    }

    fn take_idle(&self, view: &View, executable: Option<&Executable>) -> Option<Cell> {
        let mut idle = lock(&self.idle);
        let index = idle.iter().rposition(|cell| cell.suits(view, executable))?;
        idle.remove(index)
    }

    fn keep_warm(&self, cell: Cell) -> Option<Cell> {
        let mut idle = lock(&self.idle);
        idle.push_back(cell);
        if idle.len() > self.most_idle { idle.pop_front() } else { None }
    }
}

impl Sandbox for Pool {
    fn isolation(&self) -> Isolation {
        self.isolation
    }

    fn run(
        &self,
        execution: &Execution,
        pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<(Run, Option<Trouble>)> {
        let Execution { request, view, executable, stdin, files, collect } = execution;
        let (stdin, piped) = match pipes {
            Some(Pipes { stdin, stdout }) => (stdin, Some(stdout)),
            None => (sealed_input(stdin.open()?).map_err(no_room)?, None),
        };
        let (stdout, stderr) = (Capture::new().map_err(no_room)?, Capture::new().map_err(no_room)?);
        let mut cell = match self.take_idle(view, executable.as_ref()) {
            Some(cell) => cell,
            None => {
                Cell::start(self.isolation, view.clone(), executable.as_ref().map(|_| &*self.home))?
            }
        };
        let mut request = request.clone();
        let linked = executable.as_ref().map(|executable| cell.link(executable)).transpose()?;
        if let Some(path) = &linked {
            request.command[0] = path.display().to_string();
        }
        for (name, data) in files {
            cell.scratch().place(name, data.open()?).map_err(no_room)?;
        }
        let output = piped.as_ref().map_or(stdout.as_fd(), AsFd::as_fd);
        cell.launch(request, [stdin.as_fd(), output, stderr.as_fd()])?;
        drop((stdin, piped));
        let report = cell.wait(stop)?;

        let mut run = Run { outcome: report.outcome, stdout, stderr, files: Vec::new() };
        if !collect.is_empty() {
            match cell.scratch().collect(|name| execution.collects(name), view.scratch) {
                Ok(files) => run.files = files,
                Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                    run.outcome.ending = Ending::ScratchLimit;
                }
                Err(error) => {
                    return Err(Error::harness(format!("cannot read a program's files: {error}")));
                }
            }
        }
        if report.is_reusable && cell.scratch().clear().is_ok() {
            // Dropped here, outside the lock: ending a warden takes a moment.
            let _evicted = self.keep_warm(cell);
        }
        Ok((run, report.trouble))
    }
}

impl Drop for Pool {
    /// Lets all the wardens wind down at once, before each is waited for.
    fn drop(&mut self) {
        self.idle.get_mut().unwrap_or_else(PoisonError::into_inner).iter().for_each(Cell::dismiss);
    }
}

fn no_room(error: io::Error) -> Error {
    Error::harness(format!("cannot hand a program its files: {error}"))
        .fix("free some memory, or space in the temporary folder, and try again")
}
