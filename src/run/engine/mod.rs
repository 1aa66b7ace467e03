//! Building and running programs: toolchains, the sandbox and the cache, put together.

mod batch;
mod build;
mod compile;
#[cfg(test)]
mod compiler_tests;
#[cfg(test)]
pub(crate) mod fake;
mod installed;
mod launch;
mod leaks;
mod make;
mod plan;
mod precompile;
mod program;
mod rejection;
mod schedule;
mod step;
mod support;
#[cfg(test)]
mod tests;
mod threads;
mod turn;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use build::{Build, CompileFailure};
pub(crate) use installed::Installed;
pub(crate) use launch::{Invocation, usual_view};
pub(crate) use leaks::Leak;
#[cfg(fuzzing)]
pub(crate) use leaks::entries_in_leak_report;
pub(crate) use plan::BuildSpec;
pub(crate) use program::Program;
pub(crate) use turn::Turn;

use self::installed::Toolchains;
use self::precompile::ExpectedBuilds;
use self::schedule::{JobId, Schedule};
use self::threads::Threads;
use crate::base::cache::Cache;
use crate::base::{Cancel, Error, Events, Isolation, Result, Source};
pub(crate) use crate::run::sandbox::{Capture, Ending, Outcome, Pipes, Run};
use crate::run::sandbox::{Pool, Sandbox};
pub(crate) use crate::run::toolchain::BuildMode;
use crate::run::toolchain::{self, Language, Languages};

thread_local! {
    /// The job whose [`Engine::scope`] this thread is in.
    static CURRENT_JOB: Cell<Option<JobId>> = const { Cell::new(None) };
}

/// How an engine is to work.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// `None` takes the best tier that works.
    pub isolation: Option<Isolation>,
    /// `None` takes one for each processor.
    pub jobs: Option<usize>,
    /// The workspace whose `languages.toml` applies.
    pub workspace: Option<PathBuf>,
    pub events: Events,
}

/// Builds and runs programs, confined and cached. It is a handle: clones and threads share the
/// processors, the sandbox and the cache, which outlive any one job.
#[derive(Clone)]
pub(crate) struct Engine {
    shared: Arc<Shared>,
    cache: Arc<Cache>,
    job: JobId,
    cancel: Cancel,
    events: Events,
}

struct Shared {
    sandbox: Box<dyn Sandbox>,
    schedule: Schedule,
    threads: Threads,
    languages: Languages,
    toolchains: Toolchains,
    system_folders: Vec<PathBuf>,
    expected: ExpectedBuilds,
    last_job: AtomicU64,
}

impl Shared {
    fn new(sandbox: Box<dyn Sandbox>, jobs: usize, languages: Languages) -> Self {
        Self {
            sandbox,
            schedule: Schedule::new(jobs, schedule::PATIENCE),
            threads: Threads::new(jobs.max(1)),
            toolchains: Toolchains::new(languages.all()),
            languages,
            system_folders: toolchain::system_folders(),
            expected: ExpectedBuilds::default(),
            last_job: 0.into(),
        }
    }
}

impl Engine {
    pub fn new(settings: Settings, cache: Arc<Cache>) -> Result<Self> {
        let jobs = settings
            .jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let home = cache.private_folder()?;
        // Trying a tier is mostly waiting for another process, so the languages are read meanwhile.
        let (languages, sandbox) = std::thread::scope(|scope| {
            let languages = scope.spawn(|| Languages::load(settings.workspace.as_deref()));
            let sandbox = Pool::new(settings.isolation, jobs, home, &usual_view());
            (languages.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), sandbox)
        });
        let (languages, sandbox) = (languages?, Box::new(sandbox?));
        let engine = Self::over(Shared::new(sandbox, jobs, languages), cache, settings.events);
        engine.require_hidden(engine.cache.root())?;
        Ok(engine)
    }

    fn over(shared: Shared, cache: Arc<Cache>, events: Events) -> Self {
        Self {
            shared: shared.into(),
            cache,
            job: JobId::default(),
            cancel: Cancel::default(),
            events,
        }
    }

    /// A handle for one job, with its own events. `cancel` stops that job's work and no other.
    pub fn for_job(&self, cancel: Cancel, events: Events) -> Self {
        let job = JobId(self.shared.last_job.fetch_add(1, Ordering::Relaxed) + 1);
        Self { job, cancel: cancel.or(&self.cancel), events, ..self.clone() }
    }

    /// Does `work` as part of this handle's job, whichever handles and loops it uses.
    pub fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        self.cancel.scope(|| as_job(self.current_job(), work))
    }

    fn current_job(&self) -> JobId {
        CURRENT_JOB.get().filter(|_| self.job == JobId::default()).unwrap_or(self.job)
    }

    pub fn events(&self) -> &Events {
        &self.events
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn jobs(&self) -> usize {
        self.shared.schedule.slots()
    }

    pub fn isolation(&self) -> Isolation {
        self.shared.sandbox.isolation()
    }

    pub fn languages(&self) -> &[Language] {
        self.shared.languages.all()
    }

    /// The id of a source's language; `None` for an executable, or for what is no program.
    pub fn language_of(&self, source: &Source) -> Option<&str> {
        self.shared.languages.of(source).map(|language| language.id.as_str())
    }

    /// A `languages.toml` that seems meant for the problem in this folder, but is not in force.
    pub fn unused_languages_file(&self, problem: &Path) -> Option<PathBuf> {
        self.shared.languages.unused_file(problem)
    }

    /// Does `work` on each item, on up to `-j` threads in all however such calls nest. Results
    /// keep the items' order, and the error is that of the first item to fail in that order.
    pub fn parallel<'a, T: Sync, R: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&'a T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let job = self.current_job();
        self.cancel.scope(|| self.shared.threads.map(items, |item| as_job(job, || work(item))))
    }

    /// Refuses a folder of secrets that lies where every program may read.
    pub fn require_hidden(&self, folder: &Path) -> Result<()> {
        let real = folder.canonicalize().unwrap_or_default();
        let mut visible = (self.shared.system_folders.iter().cloned())
            .chain(self.shared.toolchains.readable())
            .chain(self.shared.languages.reads.iter().cloned());
        match visible.find(|visible| real.starts_with(visible)) {
            Some(visible) if self.isolation() != Isolation::None => Err(Error::usage(format!(
                "it lies in {}, which judged programs may read",
                visible.display()
            ))
            .in_file(folder)
            .fix("move it elsewhere, such as to your home folder")),
            _ => Ok(()),
        }
    }

    /// Finds a language's programs. The error says how to install them.
    pub fn installed(&self, language: &Language) -> Result<Arc<Installed>> {
        self.shared.toolchains.get(language, &self.cache)
    }
}

fn as_job<T>(job: JobId, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<JobId>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT_JOB.set(self.0);
        }
    }
    let _outer = Restore(CURRENT_JOB.replace(Some(job)));
    work()
}
