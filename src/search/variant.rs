//! A program or a rewritten copy of one, parsed and built only when that is needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::budget;
use crate::base::{ByteSize, Limits, Result, Source, SourceFile, SourceLine, TimeSpan, lock};
use crate::code::lexical;
use crate::code::syntax::{Edit, Language, Tree};
use crate::judge::{Judge, Trial};
use crate::problem::Case;
use crate::run::engine::{Build, BuildMode, Program};

/// The most files of one program that are parsed.
const MOST_FILES: usize = 20;

/// One build, made by the first thread that asks for it. An error is not kept, since it may pass.
type Slot = Arc<Mutex<Option<Option<Arc<Program>>>>>;

/// A source, with its builds and its syntax trees. Threads may share it.
pub(crate) struct Variant<'a> {
    pub judge: &'a Judge<'a>,
    pub source: Source,
    builds: Mutex<HashMap<BuildMode, Slot>>,
    trees: OnceLock<Vec<Tree>>,
}

impl<'a> Variant<'a> {
    pub fn new(judge: &'a Judge<'a>, source: Source) -> Self {
        Self { judge, source, builds: Mutex::default(), trees: OnceLock::new() }
    }

    /// A copy in which `file` replaces the file of the same path.
    pub fn with_file(&self, file: SourceFile) -> Self {
        Self::new(self.judge, self.source.with_file(file))
    }

    /// A copy with edits made to the file that `tree` was read from.
    pub fn edited(&self, tree: &Tree, edits: &[Edit]) -> Self {
        self.with_file(tree.rewritten(edits))
    }

    /// The id of its language; empty for an executable.
    pub fn language(&self) -> &'a str {
        self.judge.engine().language_of(&self.source).unwrap_or_default()
    }

    /// Its files of code that can be parsed.
    pub fn trees(&self) -> &[Tree] {
        self.trees.get_or_init(|| {
            let language = self.language();
            let is_code = |file: &&SourceFile| {
                self.source.files.len() == 1
                    || Language::with_id(language).is_some_and(|it| it.is_code(&file.path))
            };
            let files = self.source.files.iter().filter(is_code).take(MOST_FILES);
            files.filter_map(|file| Tree::parse(file, language)).collect()
        })
    }

    /// The tree of the file at `path`.
    pub fn tree(&self, path: &str) -> Option<&Tree> {
        self.trees().iter().find(|tree| tree.path() == path)
    }

    /// A line of one of its files, to show.
    pub fn place(&self, tree: &Tree, line: usize) -> Option<SourceLine> {
        lexical::quote(self.source.file(tree.path())?, line)
    }

    /// Built as the judge builds it. `None` if it does not compile.
    pub fn program(&self) -> Result<Option<Arc<Program>>> {
        self.program_as(self.judge.mode())
    }

    /// `None` if it does not compile that way, or its language has no such build.
    pub fn program_as(&self, mode: BuildMode) -> Result<Option<Arc<Program>>> {
        let build = || {
            if mode != self.judge.mode() && !self.judge.engine().supports(&self.source, mode)? {
                return Ok(None);
            }
            match self.judge.build_as(&self.source, mode)? {
                Build::Ready(program) => Ok(Some(Arc::new(program))),
                Build::Failed(_) => Ok(None),
                Build::Unavailable(reason) => Err(reason),
            }
        };
        let slot = {
            let mut builds = lock(&self.builds);
            Arc::clone(builds.entry(mode).or_default())
        };
        let mut built = lock(&slot);
        match &*built {
            Some(program) => Ok(program.clone()),
            None => Ok(built.insert(build()?).clone()),
        }
    }

    /// Announces a series of copies, so that the headers they share are compiled once.
    pub fn expect_copies(&self, mode: BuildMode, count: usize) {
        self.judge.engine().expect_builds(&self.source, mode, count);
    }

    /// The time limit for a run of a search, where a run that ends takes `usual`.
    pub fn short_limit(&self, usual: Duration) -> TimeSpan {
        budget::short_limit(self.language(), usual)
    }

    /// Judges a case as for marks. `None` if it does not compile.
    pub fn trial(&self, case: &Case) -> Result<Option<Trial>> {
        self.program()?.map(|program| self.judge.trial(&program, case)).transpose()
    }

    /// Runs a case once, for no longer than `time` or the problem's limit.
    pub fn trial_for(&self, case: &Case, time: TimeSpan) -> Result<Option<Trial>> {
        let Some(program) = self.program()? else { return Ok(None) };
        let limits = self.judge.limits(&program);
        let limits = Limits { time: time.min(limits.time), ..limits };
        self.judge.trial_within(&program, case, limits).map(Some)
    }
}

/// Limits with room for a sanitizer, an unoptimised build or a probe.
pub(crate) fn roomy(limits: Limits) -> Limits {
    let memory = ByteSize(limits.memory.0.saturating_mul(3)) + ByteSize::mib(384);
    Limits { time: limits.time.scaled(4.0), memory, ..limits }
}
