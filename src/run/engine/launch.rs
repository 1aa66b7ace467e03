//! What a run is given, put in the sandbox's terms.

use std::sync::Arc;

use super::{BuildMode, Engine, Installed};
use crate::base::cache::Lease;
use crate::base::{ByteSize, Limits};
use crate::problem::Data;
use crate::run::sandbox::{Executable, Execution, Request, View};
use crate::run::toolchain::Blanks;

/// Scratch folders come in multiples of this, so that runs with similar needs share a cell.
const SCRATCH_STEP: ByteSize = ByteSize::mib(64);

/// What a program is run with.
#[derive(Clone, Debug)]
pub(crate) struct Invocation {
    pub args: Vec<String>,
    pub stdin: Data,
    /// Put in its working folder first. A name that ends in `/` makes an empty folder.
    pub files: Vec<(String, Data)>,
    /// Files to take from its working folder afterwards. A name that ends in `/` takes a folder's.
    pub collect: Vec<String>,
    pub limits: Limits,
}

impl Invocation {
    pub fn new(stdin: Data, limits: Limits) -> Self {
        Self { args: Vec::new(), stdin, files: Vec::new(), collect: Vec::new(), limits }
    }
}

/// A command with all that it may see.
pub(super) struct Launch<'a> {
    pub command: Vec<String>,
    pub installed: &'a Installed,
    pub mode: BuildMode,
    /// Folders of the cache that it may read.
    pub folders: Vec<Arc<Lease>>,
    /// The command's first word, if that one file is all that it needs of the cache.
    pub executable: Option<Executable>,
    /// For the language's environment.
    pub blanks: Blanks,
    pub invocation: Invocation,
}

impl Engine {
    pub(super) fn execution(&self, launch: Launch<'_>) -> Execution {
        let Launch { mut command, installed, mode, folders, executable, blanks, invocation } =
            launch;
        let Invocation { args, stdin, files, collect, limits } = invocation;
        let Installed { language, toolchain, .. } = installed;
        command.extend(args);

        let blanks = blanks.path("prefix", toolchain.prefix(language));
        let for_mode = language.mode_settings(mode).into_iter().flat_map(|it| &it.environment);
        let own = language.environment.iter().chain(for_mode).map(|pair| blanks.fill_word(pair));
        let environment = [format!("PATH={}", toolchain.search_path())].into_iter().chain(own);
        // A sanitizer can name the line of an endless recursion only if the stack runs out first.
        let stack = match mode {
            BuildMode::Sanitized => ByteSize(limits.memory.0 / 4).min(ByteSize::mib(256)),
            _ => limits.memory,
        };
        let request = Request { command, environment: environment.collect(), limits, stack };

        let needed = files.iter().fold(limits.output, |size, (_, data)| size + data.size());
        let view = view(installed, &folders, needed);
        Execution { request, view, executable, stdin, files, collect }
    }
}

/// What most compiled programs see: the system's folders, and scratch for the usual output.
pub(crate) fn usual_view() -> View {
    view(&Installed::default(), &[], Limits::default().output)
}

fn view(installed: &Installed, folders: &[Arc<Lease>], scratch: ByteSize) -> View {
    let leased = folders.iter().map(|folder| folder.path().to_owned());
    View {
        readable: installed.visible.iter().cloned().chain(leased).collect(),
        scratch: ByteSize(scratch.0.next_multiple_of(SCRATCH_STEP.0)),
        revision: folders.iter().fold(installed.revision, |all, it| all ^ it.revision()),
    }
}
