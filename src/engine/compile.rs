//! Running a compiler, confined like any other program.

use std::path::PathBuf;

use super::build::Recipe;
use super::run::Job;
use super::{Ending, Engine, Invocation, Program, Run};
use crate::files;
use crate::model::{ByteSize, Error, Limits, Result, SourceFile, TimeSpan};
use crate::problem::Data;
use crate::toolchain::{Blanks, PROGRAM, Staged};

/// Loose enough for heavy templates over `<bits/stdc++.h>`, and for that header precompiled.
const LIMITS: Limits =
    Limits { time: TimeSpan::secs(30), memory: ByteSize::mib(2048), output: ByteSize::mib(256) };
const LOG_BYTES: u64 = 32 * 1024;
const BOUNDS_REPORT: &str = "{bounds_report}";

/// A compiler's refusal.
pub(super) struct Rejection {
    pub log: String,
    /// False where the machine's state may have had a part in it.
    pub is_repeatable: bool,
}

impl Recipe {
    /// The flags of its flavor, which are the same for a source and for its precompiled header.
    pub(super) fn flags(&self) -> Vec<String> {
        let language = &self.installed.language;
        let added = language.variant(self.flavor).into_iter().flat_map(|variant| &variant.flags);
        language.flags.iter().chain(added).filter(|flag| *flag != BOUNDS_REPORT).cloned().collect()
    }

    fn support_file(&self) -> Option<SourceFile> {
        let variant = self.installed.language.variant(self.flavor)?;
        variant.flags.iter().any(|flag| flag == BOUNDS_REPORT).then(Staged::bounds_report)
    }
}

impl Engine {
    /// The files that make up the built program.
    pub(super) fn compile(&self, recipe: &Recipe) -> Result<Result<Vec<SourceFile>, Rejection>> {
        let language = &recipe.installed.language;
        if language.compile.is_empty() {
            return Ok(Ok(recipe.staged.files.clone()));
        }
        // Only the ordinary command may reject a source, so a header can change no verdict.
        if let Some(header) = self.precompiled_header(recipe)? {
            let include = ["-include".to_owned(), header.display().to_string()];
            if let Ok(files) = self.attempt(recipe, &include, header.parent().map(PathBuf::from))? {
                return Ok(Ok(files));
            }
        }
        match self.attempt(recipe, &[], None)? {
            Err(first) if first.is_repeatable && !language.retry_flags.is_empty() => {
                let errors = |rejection: &Rejection| rejection.log.matches("error").count();
                let retried = self.attempt(recipe, &language.retry_flags, None)?;
                Ok(retried.map_err(|second| {
                    if (1..errors(&first)).contains(&errors(&second)) { second } else { first }
                }))
            }
            outcome => Ok(outcome),
        }
    }

    fn attempt(
        &self,
        recipe: &Recipe,
        extra_flags: &[String],
        folder: Option<PathBuf>,
    ) -> Result<Result<Vec<SourceFile>, Rejection>> {
        let Recipe { installed, staged, .. } = recipe;
        let support = recipe.support_file();
        let mut sources = staged.sources.clone();
        sources.extend(support.iter().map(|file| file.path.clone()));
        let command = Blanks::default()
            .list("flags", &overridden(recipe.flags(), extra_flags))
            .list("sources", &sources)
            .word("entry", staged.entry.as_deref().unwrap_or_default())
            .fill(&installed.language.compile, &installed.toolchain);
        let is_native = installed.language.run.iter().any(|word| word.contains("{program}"));
        let inputs: Vec<_> = staged.files.iter().chain(&support).cloned().collect();
        let run = self.run_compiler(
            recipe,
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
        built.extend((!log.is_empty()).then(|| SourceFile::new(Program::LOG, log)));
        Ok(Ok(built))
    }

    pub(super) fn run_compiler(
        &self,
        recipe: &Recipe,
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
        let job = Job {
            command,
            installed: &recipe.installed,
            flavor: recipe.flavor,
            folder,
            invocation,
        };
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
