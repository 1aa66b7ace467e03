//! From a source to a program, by way of the cache.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{BuildMode, Engine, Installed, Invocation, Program};
use crate::base::{Digest, Error, IoContext, Isolation, Limits, Result, Source, SourceFile, text};
use crate::code::symptoms;
use crate::problem::{Data, ProgramFile};
use crate::run::toolchain::{PROGRAM, Renames, Staged};

const BUILDS: &str = "builds";
const FAILURES: &str = "compile-errors";

/// What came of building a source.
#[derive(Debug)]
pub(crate) enum Build {
    Ready(Program),
    /// The source is at fault.
    Failed(CompileFailure),
    /// This machine has no working compiler for it.
    Unavailable(Error),
}

/// Why a source does not compile.
#[derive(Clone, Debug)]
pub(crate) struct CompileFailure {
    /// The first error, on one line.
    pub message: String,
    pub log: String,
}

/// A source with all that decides how it is built.
pub(super) struct BuildPlan {
    pub installed: Arc<Installed>,
    pub mode: BuildMode,
    pub staged: Staged,
    pub key: Digest,
}

impl Engine {
    /// A build mode that the source's language does not have is built plain.
    pub fn build(&self, source: &Source, mode: BuildMode) -> Result<Build> {
        let plan = match self.plan(source, mode) {
            Ok(plan) => plan,
            Err(reason) => return Ok(Build::Unavailable(reason)),
        };
        match self.follow(&plan, source)? {
            Ok(program) => Ok(Build::Ready(program)),
            Err(log) => Ok(match self.self_test(&plan.installed, plan.mode)? {
                Ok(()) => Build::Failed(failure(plan.staged.renames.undo(&log), source)),
                Err(reason) => Build::Unavailable(reason),
            }),
        }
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

    /// Covers everything that can change what a source builds to, and builds nothing.
    pub fn build_key(&self, source: &Source, mode: BuildMode) -> Result<Digest> {
        self.plan(source, mode).map(|plan| plan.key)
    }

    /// The language that a source is built in, as installed here.
    pub fn installed_for(&self, source: &Source) -> Result<Arc<Installed>> {
        match self.languages.of(source) {
            Some(language) => self.installed(language),
            None => self.without_language(source).map(Arc::new),
        }
    }

    /// Refuses a file that is neither source nor an executable. Its compiler may yet be missing.
    pub fn require_program(&self, source: &Source) -> Result<()> {
        if self.languages.of(source).is_some() {
            Ok(())
        } else {
            self.without_language(source).map(drop).map_err(|error| error.in_file(&source.name))
        }
    }

    /// Whether the source's language has this build mode, and it works on this machine.
    pub fn supports(&self, source: &Source, mode: BuildMode) -> Result<bool> {
        match self.installed_for(source) {
            Ok(installed)
                if mode == BuildMode::Plain || installed.language.mode_settings(mode).is_some() =>
            {
                Ok(self.self_test(&installed, mode)?.is_ok())
            }
            _ => Ok(false),
        }
    }

    /// Builds and runs the language's smallest program, so that a broken compiler or sanitizer is
    /// never blamed on a candidate.
    pub fn self_test(&self, installed: &Arc<Installed>, mode: BuildMode) -> Result<Result<()>> {
        let language = &installed.language;
        let Some(probe) = language.probe_source() else { return Ok(Ok(())) };
        let log = match self.follow(
            &self.plan_of(Arc::clone(installed), mode, Staged::new(&probe, language)),
            &probe,
        )? {
            Ok(program) => {
                let run = self.run(&program, Invocation::new(Data::of(""), Limits::GENEROUS))?;
                if run.outcome.succeeded() {
                    return Ok(Ok(()));
                }
                program.stderr_of(&run)
            }
            Err(log) => log,
        };
        let how = format!("{mode:?}").to_lowercase();
        Ok(Err(Error::harness(format!(
            "a {how} build of an empty {} program does not work here",
            language.name
        ))
        .detail(text::head(log.as_bytes(), 8, 200))
        .fix("reinstall the compiler, or mend its flags in languages.toml")))
    }

    pub(super) fn plan(&self, source: &Source, mode: BuildMode) -> Result<BuildPlan> {
        let installed = self.installed_for(source)?;
        let staged = match source.files.as_slice() {
            _ if !installed.language.extensions.is_empty() => {
                Staged::new(source, &installed.language)
            }
            [only] if source.language.is_none() => {
                as_they_are(vec![SourceFile { path: PROGRAM.into(), ..only.clone() }])
            }
            files => as_they_are(files.to_vec()),
        };
        Ok(self.plan_of(installed, mode, staged))
    }

    fn plan_of(&self, installed: Arc<Installed>, mode: BuildMode, staged: Staged) -> BuildPlan {
        let mode =
            if installed.language.mode_settings(mode).is_some() { mode } else { BuildMode::Plain };
        // An unconfined compiler can include any file of the machine, so its builds are kept apart.
        let is_confined = self.isolation() != Isolation::None;
        let key = Digest::keyed("build")
            .with(installed.toolchain.stamp())
            .with_debug((&installed.language, mode, &staged.entry, is_confined))
            .with(Source::new("", staged.files.clone()).digest())
            .finish();
        BuildPlan { installed, mode, staged, key }
    }

    /// How to run what needs no compiler of ours: an executable, or a folder with scripts.
    fn without_language(&self, source: &Source) -> Result<Installed> {
        let mut installed = Installed::default();
        let language = &mut installed.language;
        match (source.language.as_deref(), source.files.as_slice()) {
            (Some(SCRIPTS), _) => {
                if source.file("build").is_some() {
                    language.compile = ["/bin/sh", "-c", "./build"].map(String::from).into();
                }
                language.run =
                    ["/bin/sh", "-c", r#"exec "$0" "$@""#, "{folder}/run"].map(String::from).into();
            }
            (None, [only])
                if only.bytes.starts_with(b"\x7fELF") || only.bytes.starts_with(b"#!") =>
            {
                self.require_interpreter(only)?;
                language.run = vec!["{program}".into()];
            }
            (named, _) => {
                let known: Vec<_> = self
                    .languages()
                    .iter()
                    .filter_map(|language| language.extensions.first())
                    .map(|extension| format!(".{extension}"))
                    .collect();
                let cause = match named {
                    Some(id) => format!("the language `{id}` is not supported"),
                    None => {
                        "it is neither a Linux executable nor source in a known language".into()
                    }
                };
                let fix = format!(
                    "use one of {}, or add its language to languages.toml",
                    known.join(" ")
                );
                return Err(Error::usage(cause).fix(fix));
            }
        }
        Ok(installed)
    }

    /// The kernel would only say that the script itself does not exist.
    fn require_interpreter(&self, script: &SourceFile) -> Result<()> {
        let line = script.bytes.strip_prefix(b"#!").map(|rest| text::head(rest, 1, 200));
        let Some(interpreter) = line.as_deref().and_then(|line| line.split_whitespace().next())
        else {
            return Ok(());
        };
        let path = Path::new(interpreter);
        if path.exists() && self.system_folders.iter().any(|folder| path.starts_with(folder)) {
            return Ok(());
        }
        Err(Error::harness(format!(
            "its interpreter, {interpreter}, is not among the system's programs"
        ))
        .fix("install it, or add its language to languages.toml"))
    }

    pub(super) fn is_built(&self, plan: &BuildPlan) -> bool {
        self.cache.find_folder(BUILDS, plan.key).is_some()
            || self.cache.get::<String>(FAILURES, plan.key).is_some()
    }

    /// The program, or the compiler's log.
    fn follow(&self, plan: &BuildPlan, source: &Source) -> Result<Result<Program, String>> {
        let key = plan.key;
        let built = self.cache.exclusively(key, || -> Result<Result<PathBuf, String>> {
            if let Some(folder) = self.cache.find_folder(BUILDS, key) {
                return Ok(Ok(folder));
            }
            if let Some(log) = self.cache.get(FAILURES, key) {
                return Ok(Err(log));
            }
            match self.compile(plan)? {
                Ok(files) => self.store(BUILDS, key, &files).map(Ok),
                Err(rejection) => {
                    if rejection.is_repeatable {
                        self.cache.put(FAILURES, key, &rejection.log);
                    }
                    Ok(Err(rejection.log))
                }
            }
        })?;
        Ok(built.map(|folder| Program {
            key,
            mode: plan.mode,
            source: source.clone(),
            installed: Arc::clone(&plan.installed),
            folder,
            entry: plan.staged.entry.clone().unwrap_or_default(),
            renames: plan.staged.renames.clone(),
        }))
    }

    pub(super) fn store(&self, kind: &str, key: Digest, files: &[SourceFile]) -> Result<PathBuf> {
        self.cache.folder(kind, key, |folder| {
            files.iter().try_for_each(|file| {
                let path = folder.join(&file.path);
                crate::base::files::write(&path, &file.bytes)?;
                fs::set_permissions(&path, Permissions::from_mode(0o755)).writing(&path)
            })
        })
    }
}

/// The language of a folder with its own `build` and `run` scripts.
const SCRIPTS: &str = "build and run scripts";

fn as_they_are(files: Vec<SourceFile>) -> Staged {
    Staged { files, sources: Vec::new(), entry: Some(String::new()), renames: Renames::default() }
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
