//! Running a compiler, confined like any other program.

use std::path::{Path, PathBuf};
use std::slice;

use super::build::BuildPlan;
use super::run::Launch;
use super::{Ending, Engine, Invocation, Run};
use crate::base::{ByteSize, Digest, Error, Limits, Result, SourceFile, TimeSpan, files};
use crate::code::subscripts;
use crate::problem::Data;
use crate::run::toolchain::{Blanks, PROGRAM, Staged};

/// Loose enough for heavy templates over `<bits/stdc++.h>`, and for that header precompiled.
const LIMITS: Limits =
    Limits { time: TimeSpan::secs(30), memory: ByteSize::mib(2048), output: ByteSize::mib(256) };
const LOG_BYTES: u64 = 32 * 1024;
const BOUNDS_REPORT: &str = "{bounds_report}";
const BOUNDS_GUARD: &str = "{bounds_guard}";

/// A compiler's refusal.
pub(super) struct Rejection {
    pub log: String,
    /// False where the machine's state may have had a part in it.
    pub is_repeatable: bool,
}

impl BuildPlan {
    fn mode_flags(&self) -> impl Iterator<Item = &String> {
        self.installed
            .language
            .mode_settings(self.mode)
            .into_iter()
            .flat_map(|variant| &variant.flags)
    }

    /// The flags that are the same for a source and for its precompiled header.
    pub(super) fn flags(&self) -> Vec<String> {
        let flags = self.installed.language.flags.iter().chain(self.mode_flags());
        flags.filter(|flag| *flag != BOUNDS_REPORT && *flag != BOUNDS_GUARD).cloned().collect()
    }

    fn asks_for(&self, blank: &str) -> bool {
        self.mode_flags().any(|flag| flag == blank)
    }
}

/// What one run of the compiler has beyond the language's own command.
#[derive(Default)]
struct Extras<'a> {
    flags: &'a [String],
    precompiled: Option<PathBuf>,
    /// Files with their subscripts guarded, in place of the staged ones of the same names.
    guarded: &'a [SourceFile],
}

type Compiled = Result<Vec<SourceFile>, Rejection>;

impl Engine {
    /// The files that make up the built program. Only the source as it was written, with no
    /// precompiled header, is ever rejected.
    pub(super) fn compile(&self, plan: &BuildPlan) -> Result<Compiled> {
        let language = &plan.installed.language;
        if language.compile.is_empty() {
            return Ok(Ok(plan.staged.files.clone()));
        }
        let to_guard = plan.staged.files.iter().filter(|_| plan.asks_for(BOUNDS_GUARD));
        let guarded = &to_guard.filter_map(subscripts::guarded).collect::<Vec<_>>();
        let precompiled = self.precompiled_header(plan)?;
        if (precompiled.is_some() || !guarded.is_empty())
            && let Ok(files) = self.attempt(plan, Extras { flags: &[], precompiled, guarded })?
        {
            return Ok(Ok(files));
        }
        let flags = &language.retry_flags;
        let first = match self.attempt(plan, Extras::default())? {
            Err(first) if first.is_repeatable && !flags.is_empty() => first,
            outcome => return Ok(outcome),
        };
        let errors = |rejection: &Rejection| rejection.log.matches("error").count();
        Ok(match self.attempt(plan, Extras { flags, ..Extras::default() })? {
            Ok(files) if guarded.is_empty() => Ok(files),
            Ok(files) => {
                self.attempt(plan, Extras { flags, precompiled: None, guarded })?.or(Ok(files))
            }
            Err(second) if (1..errors(&first)).contains(&errors(&second)) => Err(second),
            Err(_) => Err(first),
        })
    }

    fn attempt(&self, plan: &BuildPlan, extras: Extras<'_>) -> Result<Compiled> {
        let BuildPlan { installed, staged, .. } = plan;
        let report = plan.asks_for(BOUNDS_REPORT).then(|| self.bounds_report(plan)).transpose()?;
        let guard = (!extras.guarded.is_empty()).then(Staged::bounds_guard);
        let headers = extras.precompiled.iter().map(|path| path.display().to_string());
        let mut flags = overridden(plan.flags(), extras.flags);
        flags.extend(
            headers
                .chain(guard.iter().map(|file| file.path.clone()))
                .flat_map(|header| ["-include".into(), header]),
        );
        let mut sources = staged.sources.clone();
        sources.extend(report.iter().map(|file| file.path.clone()));
        let command = Blanks::default()
            .list("flags", &flags)
            .list("sources", &sources)
            .word("entry", staged.entry.as_deref().unwrap_or_default())
            .fill(&installed.language.compile, &installed.toolchain);
        let folder = extras.precompiled.as_deref().and_then(Path::parent).map(PathBuf::from);
        let is_native = installed.language.run.iter().any(|word| word.contains("{program}"));
        let inputs: Vec<_> = staged
            .files
            .iter()
            .chain(extras.guarded)
            .chain(&report)
            .chain(&guard)
            .cloned()
            .collect();
        let run = self.run_compiler(
            plan,
            command,
            &inputs,
            folder,
            if is_native { PROGRAM } else { "./" },
        )?;

        let log = String::from_utf8_lossy(
            &[run.stdout.head(LOG_BYTES), run.stderr.head(LOG_BYTES)].concat(),
        )
        .into_owned();
        if let Some(rejection) = rejection(&run, &log)? {
            return Ok(Err(rejection));
        }
        if staged.entry.is_none() || is_native && run.files.is_empty() {
            return Ok(Err(Rejection {
                log: "error: there is no `main` to start from".into(),
                is_repeatable: true,
            }));
        }
        let mut built = run.files;
        let is_interpreted = installed.language.run.iter().any(|word| word.contains("{folder}/"));
        built.retain(|file| {
            !file.path.split('/').any(files::is_litter)
                && (is_interpreted || !sources.contains(&file.path))
        });
        Ok(Ok(built))
    }

    /// Compiled once for each toolchain, and apart, so that it does not read a precompiled header.
    fn bounds_report(&self, plan: &BuildPlan) -> Result<SourceFile> {
        const OBJECT: &str = "kibitzer_bounds.o";
        let (installed, source) = (&plan.installed, Staged::bounds_report());
        let key = Digest::keyed("bounds report")
            .with(installed.toolchain.stamp())
            .with(&source.bytes)
            .finish();
        self.cache.exclusively(key, || {
            if let Some(object) = self.cache.get::<Vec<u8>>("objects", key) {
                return Ok(SourceFile::new(OBJECT, object));
            }
            let compiler = installed
                .language
                .compile
                .iter()
                .take(1)
                .map(|name| installed.toolchain.tool(name));
            let command = compiler
                .chain(["-c", "-fPIC", "-o", OBJECT, &source.path].map(String::from))
                .collect();
            let built = self
                .run_compiler(plan, command, slice::from_ref(&source), None, OBJECT)?
                .files
                .pop();
            // If that failed, the source goes along instead, and the compiler's log will say why.
            Ok(built
                .inspect(|object| self.cache.put("objects", key, &object.bytes.to_vec()))
                .unwrap_or(source))
        })
    }

    pub(super) fn run_compiler(
        &self,
        plan: &BuildPlan,
        command: Vec<String>,
        inputs: &[SourceFile],
        folder: Option<PathBuf>,
        collect: &str,
    ) -> Result<Run> {
        let invocation = Invocation {
            files: inputs
                .iter()
                .map(|file| (file.path.clone(), Data::Bytes(file.bytes.clone())))
                .collect(),
            collect: vec![collect.to_owned()],
            ..Invocation::new(Data::of(""), LIMITS)
        };
        let job =
            Launch { command, installed: &plan.installed, mode: plan.mode, folder, invocation };
        self.turn().execute(job, None, &|| false)
    }
}

/// Adds `extra`, dropping each earlier `name=value` that it sets anew: rustc refuses repeats.
fn overridden(mut flags: Vec<String>, extra: &[String]) -> Vec<String> {
    let name = |flag: &String| flag.split_once('=').map(|(name, _)| name.to_owned());
    flags.retain(|flag| name(flag).is_none() || extra.iter().all(|new| name(new) != name(flag)));
    [&flags, extra].concat()
}

fn rejection(run: &Run, log: &str) -> Result<Option<Rejection>> {
    let past = |limit: String| format!("error: compiling it took more than {limit}\n{log}");
    let is_disk_full = log.contains("No space left on device")
        && run.outcome.memory < ByteSize(LIMITS.output.0 / 2);
    let log = match run.outcome.ending {
        Ending::Exited(0) => return Ok(None),
        Ending::Starved => {
            return Err(Error::harness("the machine is too busy to compile")
                .fix("try again with a smaller -j"));
        }
        // Only the compiler's own last words count, since a source can put any text in an error.
        Ending::Exited(_) if is_disk_full && !log.contains(" | ") => {
            let cause = "the disk filled up while compiling";
            return Err(Error::harness(cause)
                .in_file(std::env::temp_dir())
                .fix("free some disk space and run the command again"));
        }
        Ending::Exited(_) => {
            return Ok(Some(Rejection {
                log: log.to_owned(),
                is_repeatable: !log.contains("Killed signal"),
            }));
        }
        Ending::CpuLimit | Ending::WallLimit => past(LIMITS.time.to_string()),
        Ending::MemoryLimit => past(format!("{} of memory", LIMITS.memory)),
        Ending::OutputLimit | Ending::ScratchLimit => past(format!("{} of output", LIMITS.output)),
        Ending::Signalled(_) | Ending::ProcessLimit | Ending::Stopped => {
            format!("error: the compiler crashed\n{log}")
        }
    };
    Ok(Some(Rejection { log, is_repeatable: false }))
}
