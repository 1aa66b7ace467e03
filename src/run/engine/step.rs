//! Running a compiler or one of its tools, confined like any other program.

use std::sync::Arc;

use super::launch::Launch;
use super::plan::BuildPlan;
use super::rejection::{Rejection, rejection};
use super::{BuildMode, Ending, Engine, Installed, Invocation, Run};
use crate::base::cache::Lease;
use crate::base::{ByteSize, Limits, Result, SourceFile, TimeSpan};
use crate::problem::Data;
use crate::run::toolchain::Blanks;

/// Loose enough for heavy templates over `<bits/stdc++.h>`, and for that header precompiled.
const LIMITS: Limits =
    Limits { time: TimeSpan::secs(30), memory: ByteSize::mib(2048), output: ByteSize::mib(256) };

const LOG: ByteSize = ByteSize::kib(32);
/// A draft may hold many edits, and a search reads from the log which of them are at fault.
const DRAFT_LOG: ByteSize = ByteSize::kib(256);

/// The files that make up a built program.
pub(super) type Compiled = Result<Vec<SourceFile>, Rejection>;

/// One run of a compiler or one of its tools.
pub(super) struct Step<'a> {
    installed: &'a Installed,
    command: Vec<String>,
    inputs: Vec<SourceFile>,
    collect: &'a str,
    folders: Vec<Arc<Lease>>,
    limits: Limits,
}

impl<'a> Step<'a> {
    pub fn new(
        installed: &'a Installed,
        command: Vec<String>,
        inputs: Vec<SourceFile>,
        collect: &'a str,
    ) -> Self {
        Self { installed, command, inputs, collect, folders: Vec::new(), limits: LIMITS }
    }

    pub fn reading(self, folders: impl IntoIterator<Item = Arc<Lease>>) -> Self {
        Self { folders: folders.into_iter().collect(), ..self }
    }

    pub fn within(self, time: TimeSpan) -> Self {
        Self { limits: Limits { time, ..self.limits }, ..self }
    }
}

impl Engine {
    /// Runs a step on a plan's source. It gives the files collected, or the reason for a refusal.
    pub(super) fn compile_step(&self, plan: &BuildPlan, step: Step<'_>) -> Result<Compiled> {
        let limits = step.limits;
        let mut run = self.run_compiler(step)?;
        // Only a Makefile or a build script can choose to sleep. A compiler was held up.
        let is_compiler =
            plan.spec.rules.make.is_none() && !plan.installed.language.extensions.is_empty();
        if is_compiler && run.outcome.ending == Ending::WallLimit {
            run.outcome.ending = Ending::Starved;
        }
        let most = if plan.spec.mode == BuildMode::Draft { DRAFT_LOG } else { LOG }.0;
        let log = [run.stdout.head(most), run.stderr.head(most)].concat();
        let log = String::from_utf8_lossy(&log).into_owned();
        Ok(rejection(&run, log, &plan.staged.files, &limits)?.map_or(Ok(run.files), Err))
    }

    pub(super) fn run_compiler(&self, step: Step<'_>) -> Result<Run> {
        let Step { installed, command, inputs, collect, folders, limits } = step;
        let invocation = Invocation {
            files: inputs.into_iter().map(|file| (file.path, Data::Bytes(file.bytes))).collect(),
            collect: vec![collect.to_owned()],
            ..Invocation::new(Data::of(""), limits)
        };
        let blanks = Blanks::default().word("module_path", "");
        let launch = Launch {
            command,
            installed,
            mode: BuildMode::Plain,
            folders,
            executable: None,
            blanks,
            invocation,
        };
        self.turn().execute(&self.execution(launch), None, &|| false)
    }
}
