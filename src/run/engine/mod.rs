//! Building and running programs: toolchains, the sandbox and the cache, put together.

mod build;
mod compile;
mod precompile;
mod program;
mod run;
mod schedule;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(crate) use crate::base::{catch_interrupts, check_interrupt};
pub(crate) use build::{Build, CompileFailure};
pub(crate) use program::Program;
pub(crate) use run::{Invocation, Pipes, Run, Turn};

use self::precompile::ExpectedBuilds;
use self::schedule::Schedule;
use crate::base::cache::Cache;
use crate::base::{Error, Events, Isolation, Result, Source};
use crate::run::sandbox::Sandbox;
pub(crate) use crate::run::sandbox::{Capture, Ending, Outcome};
pub(crate) use crate::run::toolchain::BuildMode;
use crate::run::toolchain::{self, Language, Languages, Toolchain};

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

/// Builds and runs programs, confined and cached. Threads share one.
pub(crate) struct Engine {
    sandbox: Sandbox,
    schedule: Schedule,
    languages: Languages,
    /// Each is looked for when its language is first needed.
    installed: HashMap<String, OnceLock<Result<Arc<Installed>>>>,
    system_folders: Vec<PathBuf>,
    demand: ExpectedBuilds,
    cache: Arc<Cache>,
    events: Events,
}

/// A language whose programs were found.
#[derive(Debug, Default)]
pub(crate) struct Installed {
    pub language: Language,
    pub version: Option<String>,
    toolchain: Toolchain,
}

impl Engine {
    pub fn new(settings: Settings, cache: Arc<Cache>) -> Result<Self> {
        let jobs = settings
            .jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let languages = Languages::load(settings.workspace.as_deref())?;
        let engine = Self {
            sandbox: Sandbox::new(settings.isolation, jobs)?,
            schedule: Schedule::new(jobs),
            installed: languages
                .all()
                .iter()
                .map(|language| (language.id.clone(), OnceLock::new()))
                .collect(),
            languages,
            system_folders: toolchain::system_folders(),
            demand: ExpectedBuilds::default(),
            cache,
            events: settings.events,
        };
        engine.require_hidden(engine.cache.root())?;
        Ok(engine)
    }

    pub fn events(&self) -> &Events {
        &self.events
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn jobs(&self) -> usize {
        self.schedule.jobs()
    }

    pub fn isolation(&self) -> Isolation {
        self.sandbox.isolation()
    }

    pub fn languages(&self) -> &[Language] {
        self.languages.all()
    }

    /// The id of a source's language; `None` for an executable, or for what is no program.
    pub fn language_of(&self, source: &Source) -> Option<&str> {
        self.languages.of(source).map(|language| language.id.as_str())
    }

    /// Does `work` on each item, on up to `-j` threads in all however such calls nest. Results
    /// keep the items' order, and the error is that of the first item to fail in that order.
    pub fn parallel<'a, T: Sync, R: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&'a T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.schedule.map(items, work)
    }

    /// Refuses a folder of secrets that lies where every program may read.
    pub fn require_hidden(&self, folder: &Path) -> Result<()> {
        let real = folder.canonicalize().unwrap_or_default();
        let found = self.installed.values().filter_map(|slot| slot.get()?.as_ref().ok());
        let mut visible = self
            .system_folders
            .iter()
            .chain(found.flat_map(|installed| &installed.toolchain.readable));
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
        let find = || {
            let toolchain = Toolchain::find(language)?;
            let stamp = toolchain.stamp();
            let version = self.cache.get("versions", stamp).or_else(|| {
                toolchain
                    .version(language)
                    .inspect(|version| self.cache.put("versions", stamp, version))
            });
            Ok(Arc::new(Installed { language: language.clone(), version, toolchain }))
        };
        match self.installed.get(&language.id) {
            Some(slot) => slot.get_or_init(find).clone(),
            None => find(),
        }
    }
}
