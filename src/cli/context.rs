//! What every command needs: its workspace, an engine, and a way to print.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::Status;
use super::options::Shared;
use crate::base::cache::Cache;
use crate::base::text::only;
use crate::base::{Error, Events, IoContext, Result, Source};
use crate::code::programs::{self, Form, Reader};
use crate::problem::Problem;
use crate::problem::workspace::{self, Workspace};
use crate::report::{self, Page, Progress};
use crate::run::engine::{Engine, Settings};

/// Each part is made when it is first asked for, so a command pays only for what it uses.
pub(super) struct Context {
    pub shared: Shared,
    progress: Progress,
    engine: OnceCell<Engine>,
    cache: OnceCell<Arc<Cache>>,
    workspace: OnceCell<Option<Workspace>>,
}

fn lazily<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

impl Context {
    pub fn new(shared: Shared) -> Self {
        match shared.color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        let progress = Progress::default();
        Self {
            shared,
            progress,
            engine: OnceCell::new(),
            cache: OnceCell::new(),
            workspace: OnceCell::new(),
        }
    }

    pub fn events(&self) -> Events {
        self.progress.events()
    }

    pub fn workspace(&self) -> Result<Option<&Workspace>> {
        lazily(&self.workspace, || Workspace::find(self.shared.workspace.as_deref()))
            .map(Option::as_ref)
    }

    pub fn cache(&self) -> Result<&Arc<Cache>> {
        lazily(&self.cache, || Cache::from_environment().map(Arc::new))
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            isolation: self.shared.isolation.wanted(),
            jobs: self.shared.jobs.map(usize::from),
            workspace: self.workspace()?.map(|workspace| workspace.root().to_owned()),
            events: self.events(),
        })
    }

    pub fn engine(&self) -> Result<&Engine> {
        lazily(&self.engine, || Engine::new(self.settings()?, Arc::clone(self.cache()?)))
    }

    /// Opens a PROBLEM argument, and warns of the parts of it that are not supported.
    pub fn problem(&self, name_or_path: &str) -> Result<Problem> {
        let problem = workspace::open_problem(self.workspace()?, name_or_path, self.cache()?)?;
        problem.skipped.iter().for_each(|part| self.events().warn(format!("skipped {part}")));
        Ok(problem)
    }

    /// Like [`Self::candidates_as`], but a lone folder is one student's work, if it can be.
    pub fn submission(&self, form: &Form, paths: &[PathBuf]) -> Result<Vec<Source>> {
        let engine = self.engine()?;
        let is_source = |name: &str| engine.language_of(&Source::of_name(name)).is_some();
        let folder = only(paths).filter(|path| path.is_dir());
        match folder.map(|folder| programs::from_folder(folder, form, &is_source)) {
            Some(Ok(source)) => Ok(vec![source]),
            _ => self.candidates_as(form, paths),
        }
    }

    /// Reads CANDIDATE arguments, each named as it was given. A folder stands for all below it.
    pub fn candidates_as(&self, form: &Form, paths: &[PathBuf]) -> Result<Vec<Source>> {
        let (engine, reader) = (self.engine()?, Reader::new(form));
        let mut sources = Vec::new();
        for path in paths {
            if !path.is_dir() {
                let source = reader.file(path)?;
                engine.require_program(&source)?;
                sources.push(source);
                continue;
            }
            let before = sources.len();
            sources.extend(reader.below(path, |file| engine.require_program(file).is_ok())?);
            if sources.len() == before {
                return Err(Error::usage("there is no source file or executable in it")
                    .in_file(path)
                    .fix("name a program, or a folder of programs"));
            }
        }
        Ok(sources)
    }

    /// Prints a command's result: `document` under `--json`, else `page`.
    pub fn report(&self, document: &impl Serialize, page: impl FnOnce() -> Page) -> Result<()> {
        if self.shared.json {
            self.print(&report::json(document).map_err(Error::harness)?)
        } else {
            self.print(&page().to_string())
        }
    }

    /// A reader that has gone away, as `head` does, is no error.
    pub fn print(&self, text: &str) -> Result<()> {
        self.progress.clear();
        let written = if self.shared.json {
            io::stdout().write_all(text.as_bytes())
        } else {
            anstream::stdout().write_all(text.as_bytes())
        };
        match written.and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.writing("standard output"),
        }
    }

    /// Shows an error on stderr, and under `--json` as the document too.
    pub fn complain(&self, error: Error) -> Status {
        let error = error.relative_to(&std::env::current_dir().unwrap_or_default());
        self.progress.clear();
        let _ = write!(anstream::stderr(), "{}", report::error_page(&error));
        let _ = self.report(&report::error_document(&error), Page::default);
        error.fault().into()
    }
}
