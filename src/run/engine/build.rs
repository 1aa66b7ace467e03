//! From a source to a program, by way of the cache.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use super::compile::{RETRY_FILE, lines};
use super::plan::{BuildPlan, SCRIPTS};
use super::program::Start;
use super::{BuildMode, BuildSpec, Engine, Installed, Invocation, Program};
use crate::base::cache::Lease;
use crate::base::{
    BuildRules, Digest, Error, Fault, IoContext, Limits, Result, Source, SourceFile, text,
};
use crate::code::symptoms;
use crate::problem::{Data, ProgramFile};
use crate::run::toolchain::Staged;

pub(super) const BUILDS: &str = "builds";
const FAILURES: &str = "compile-errors";

/// What came of building a source.
#[derive(Debug)]
pub(crate) enum Build {
    Ready(Program),
    /// The source is at fault.
    Failed(CompileFailure),
    /// This machine has no working compiler for it, or failed while compiling. Never a mark.
    Unavailable(Error),
}

/// Why a source does not compile.
#[derive(Clone, Debug)]
pub(crate) struct CompileFailure {
    /// The first error, on one line.
    pub message: String,
    pub log: String,
}

impl Engine {
    /// A build mode that the source's language does not have is built plain.
    pub fn build(&self, source: &Source, spec: impl Into<BuildSpec>) -> Result<Build> {
        let spec = spec.into();
        let build = self.build_once(source, spec.clone())?;
        // A `.C` file that shows no sign of C++ may still be C++.
        if matches!(build, Build::Failed(_))
            && self.language_of(source) == Some("c")
            && source.files.iter().any(|file| file.extension() == "C")
            && spec.rules.flags.is_empty()
            && let as_cpp = (Source { language: Some("cpp".into()), ..source.clone() })
            && let ready @ Build::Ready(_) = self.build_once(&as_cpp, spec)?
        {
            return Ok(ready);
        }
        Ok(build)
    }

    fn build_once(&self, source: &Source, spec: BuildSpec) -> Result<Build> {
        let plan = match self.plan(source, spec) {
            Ok(plan) => plan,
            Err(reason) => return Ok(Build::Unavailable(reason)),
        };
        let build = self.follow(&plan, source).and_then(|built| match built {
            Ok(program) => Ok(Build::Ready(program)),
            Err(log) => {
                if !plan.spec.mode.expects_failures() {
                    self.require_working(&plan.installed, &plan.spec)?;
                }
                Ok(Build::Failed(failure(plan.staged.renames.undo(&log), source)))
            }
        });
        // One source that the machine fails on must not stop the others.
        machine_failure(build).map(|build| build.unwrap_or_else(Build::Unavailable))
    }

    /// Builds one of a problem's own programs, for which failing to compile is an error.
    pub fn tool(&self, file: &ProgramFile) -> Result<Program> {
        match self.build_tool(file)? {
            Build::Ready(program) => Ok(program),
            Build::Unavailable(reason) => Err(reason.in_file(&file.path)),
            Build::Failed(failure) => Err(Error::problem("it does not compile")
                .in_file(&file.path)
                .detail(text::head(failure.log.as_bytes(), 20, 200))
                .fix("mend it, and run the command again")),
        }
    }

    /// Unlike a candidate, a problem's own program may bring `build` and `run` scripts.
    pub fn build_tool(&self, file: &ProgramFile) -> Result<Build> {
        let mut source = file.read()?;
        if file.path.is_dir() && (source.file("build").is_some() || source.file("run").is_some()) {
            source.language = Some(SCRIPTS.into());
        }
        self.build(&source, BuildMode::Plain)
    }

    /// Whether the source's language has this build mode, and it works on this machine.
    pub fn supports(&self, source: &Source, mode: BuildMode) -> Result<bool> {
        let Ok(installed) = self.installed_for(source) else { return Ok(false) };
        match mode {
            BuildMode::Plain => {}
            _ if installed.language.mode_settings(mode).is_none() => return Ok(false),
            BuildMode::Warnings => return Ok(true),
            _ => {}
        }
        Ok(self.self_test(&installed, mode)?.is_ok())
    }

    /// Says why a language does not work here in this build mode.
    pub fn self_test(&self, installed: &Arc<Installed>, mode: BuildMode) -> Result<Result<()>> {
        machine_failure(self.require_working(installed, &mode.into()))
    }

    /// Builds and runs the language's smallest program, so that a broken compiler, sanitizer or
    /// flag is never blamed on a candidate.
    fn require_working(&self, installed: &Arc<Installed>, spec: &BuildSpec) -> Result<()> {
        let language = &installed.language;
        let Some(probe) = language.probe_source() else { return Ok(()) };
        let spec = BuildSpec::new(spec.mode, &BuildRules { make: None, ..spec.rules.clone() });
        let plan = self.plan_of(Arc::clone(installed), spec, Staged::new(&probe, language));
        if installed.working().contains(&plan.key) {
            return Ok(());
        }
        let log = match self.follow(&plan, &probe)? {
            Ok(program) => {
                let run = self.run(&program, Invocation::new(Data::of(""), Limits::GENEROUS))?;
                if run.outcome.succeeded() {
                    installed.working().insert(plan.key);
                    return Ok(());
                }
                program.stderr_of(&run)
            }
            Err(log) => log,
        };
        let (how, name) = (format!("{:?}", plan.spec.mode).to_lowercase(), &language.name);
        let error = match plan.spec.problem_flags(language) {
            [] => Error::harness(format!(
                "a {how} build of an empty {name} program does not work here"
            ))
            .fix("reinstall the compiler, or mend its flags in languages.toml"),
            flags => Error::harness(format!(
                "not even an empty {name} program works with the problem's flags, {}",
                flags.join(" ")
            ))
            .fix("mend [build.flags] in problem.toml"),
        };
        Err(error.detail(text::head(log.as_bytes(), 8, 200)))
    }

    pub(super) fn is_built(&self, plan: &BuildPlan) -> bool {
        self.cache.find_folder(BUILDS, plan.key).is_some()
            || self.cache.get::<String>(FAILURES, plan.key).is_some()
    }

    /// The program, or the compiler's log.
    fn follow(&self, plan: &BuildPlan, source: &Source) -> Result<Result<Program, String>> {
        let folder = match self.scope(|| self.cache.exclusively(plan.key, || self.built(plan)))? {
            Ok(folder) => Arc::new(folder),
            Err(log) => return Ok(Err(log)),
        };
        let mut spec = plan.spec.clone();
        spec.retry
            .extend(lines(&fs::read_to_string(folder.path().join(RETRY_FILE)).unwrap_or_default()));
        let language = &plan.installed.language;
        let shortcut = language.shortcut.iter().filter(|it| it.suits(&plan.staged.files));
        let mut flags = spec.flags(language, &[]);
        flags.extend(shortcut.flat_map(|shortcut| shortcut.flags.clone()));
        let runs_prepared = language.run.iter().any(|word| word.contains("{prepared}"));
        let start = Start {
            entry: plan.staged.entry.clone().unwrap_or_default(),
            flags,
            prepared: if runs_prepared { self.prepared(&plan.installed)? } else { None },
            links: self.cache.private_folder()?,
        };
        Ok(Ok(Program {
            key: plan.key,
            mode: spec.mode,
            source: source.clone(),
            installed: Arc::clone(&plan.installed),
            spec: spec.into(),
            folder,
            start: start.into(),
            renames: plan.staged.renames.clone(),
        }))
    }

    fn built(&self, plan: &BuildPlan) -> Result<Result<Lease, String>> {
        if let Some(folder) = self.cache.find_folder(BUILDS, plan.key) {
            return Ok(Ok(folder));
        }
        if let Some(log) = self.cache.get(FAILURES, plan.key) {
            return Ok(Err(log));
        }
        match self.compile(plan)? {
            Ok(files) => self.store(BUILDS, plan.key, &files).map(Ok),
            Err(rejection) => {
                if rejection.is_repeatable {
                    self.cache.put(FAILURES, plan.key, &rejection.log);
                }
                Ok(Err(rejection.log))
            }
        }
    }

    pub(super) fn store(&self, kind: &str, key: Digest, files: &[SourceFile]) -> Result<Lease> {
        self.cache.leased_folder(kind, key, |folder| {
            files.iter().try_for_each(|file| {
                let path = folder.join(&file.path);
                crate::base::files::write(&path, &file.bytes)?;
                fs::set_permissions(&path, Permissions::from_mode(0o755)).writing(&path)
            })
        })
    }
}

/// Sets the machine's failures apart from interrupts, which stop everything.
fn machine_failure<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.fault() != Fault::Harness => Err(error),
        other => Ok(other),
    }
}

fn failure(log: String, source: &Source) -> CompileFailure {
    let message = match symptoms::first_error(&log, source) {
        Some(error) => format!("{}: {}", symptoms::line_name(source, &error.place), error.message),
        None => match log.split_once("undefined reference to ") {
            Some((_, rest)) => format!(
                "{} is used but never defined",
                rest.lines().next().unwrap_or_default().replace('\'', "`")
            ),
            None => {
                log.lines().next().unwrap_or("the compiler failed and gave no reason").to_owned()
            }
        },
    };
    CompileFailure { message: text::clip(message, 200), log }
}
