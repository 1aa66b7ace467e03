//! Compiling a source: the command, and the further tries after a refusal.

use std::sync::Arc;

use super::Engine;
use super::plan::BuildPlan;
use super::precompile::HEADER;
use super::rejection::Rejection;
use super::step::{Compiled, Step};
use super::support::{self, BOUNDS_GUARD};
use crate::base::cache::Lease;
use crate::base::{Result, SourceFile, files};
use crate::code::subscripts;
use crate::run::toolchain::{Blanks, PROGRAM};

const NO_WARNINGS: &str = "-w";
/// Kept with a build that needed retry flags, one to a line.
pub(super) const RETRY_FILE: &str = "kibitzer_retry_flags";

/// What one try has beyond the language's own command.
#[derive(Clone, Copy, Default)]
struct Extras<'a> {
    retry: &'a [String],
    precompiled: Option<&'a Arc<Lease>>,
    /// Files with their subscripts guarded, in place of the staged ones of the same names.
    guarded: &'a [SourceFile],
    /// A flag that overrides all others.
    last: Option<&'a str>,
}

impl BuildPlan {
    /// The flags that are the same for a source and for its precompiled header.
    pub(super) fn flags(&self, retry: &[String]) -> Vec<String> {
        let mut flags = self.spec.flags(&self.installed.language, retry);
        flags.retain(|flag| !support::is_request(flag));
        flags
    }

    /// What is kept of the files that a compiler left.
    pub(super) fn program_among(&self, mut built: Vec<SourceFile>) -> Compiled {
        let language = &self.installed.language;
        if self.staged.entry.is_none() || language.is_native() && built.is_empty() {
            return Err(Rejection::because("there is no `main` to start from"));
        }
        let is_interpreted = language.run.iter().any(|word| word.contains("{folder}/"));
        built.retain(|file| {
            !file.path.split('/').any(files::is_litter)
                && (is_interpreted || !self.staged.sources.contains(&file.path))
        });
        Ok(built)
    }
}

impl Engine {
    /// Only the source as it was written, with no precompiled header, is ever rejected for marks.
    pub(super) fn compile(&self, plan: &BuildPlan) -> Result<Compiled> {
        let language = &plan.installed.language;
        if let Some(target) = &plan.spec.rules.make {
            return self.make(plan, target);
        }
        if language.compile.is_empty() {
            return Ok(Ok(plan.staged.files.clone()));
        }
        let to_guard = plan.staged.files.iter().filter(|_| plan.asks_for(BOUNDS_GUARD));
        let guarded = &to_guard.filter_map(subscripts::guarded).collect::<Vec<_>>();
        let precompiled = self.precompiled_header(plan)?;
        let helped = Extras { precompiled: precompiled.as_ref(), guarded, ..Extras::default() };
        if plan.spec.mode.expects_failures() {
            return self.retried(plan, helped);
        }
        // Guards could hide a warning that the problem's flags make an error.
        let must_pass_unguarded =
            !guarded.is_empty() && !plan.spec.problem_flags(language).is_empty();
        if (precompiled.is_some() || !guarded.is_empty())
            && !must_pass_unguarded
            && let Ok(files) = self.attempt(plan, helped)?
        {
            return Ok(Ok(files));
        }
        let unguarded = self.retried(plan, Extras::default())?;
        let retry = unguarded.iter().flatten().find(|file| file.path == RETRY_FILE);
        let retry: Vec<_> = retry.iter().flat_map(|file| lines(&file.text())).collect();
        if unguarded.is_ok() && !guarded.is_empty() && (must_pass_unguarded || !retry.is_empty()) {
            let guarded =
                Extras { retry: &retry, precompiled: None, guarded, last: Some(NO_WARNINGS) };
            return Ok(self.attempt(plan, guarded)?.or(unguarded));
        }
        Ok(unguarded)
    }

    /// Tries each of the language's retry flags after an error, and keeps the shortest complaint.
    fn retried(&self, plan: &BuildPlan, extras: Extras<'_>) -> Result<Compiled> {
        let mut best = match self.attempt_as_course(plan, extras)? {
            Err(first) if first.is_repeatable => first,
            outcome => return Ok(outcome),
        };
        let mut retries = plan.installed.language.retries();
        if plan.spec.mode.expects_failures() {
            // Without the optimiser, a source that was fine may not link.
            let is_link_error = best.log.contains("undefined reference");
            retries = &retries[..retries.len().min(usize::from(is_link_error))];
        }
        for retry in retries.iter().filter(|retry| plan.flags(retry) != plan.flags(&[])) {
            match self.attempt_as_course(plan, Extras { retry, precompiled: None, ..extras })? {
                Ok(files) => return Ok(Ok(files)),
                Err(next) if (1..best.error_count()).contains(&next.error_count()) => best = next,
                Err(_) => {}
            }
        }
        Ok(Err(best))
    }

    /// Some warnings come only with the optimiser. A course that makes warnings errors, and does not
    /// optimise, never sees those, so they must not reject a source here.
    fn attempt_as_course(&self, plan: &BuildPlan, extras: Extras<'_>) -> Result<Compiled> {
        let flags = plan.spec.problem_flags(&plan.installed.language);
        let sets = |start| flags.iter().any(|flag| flag.starts_with(start));
        let built = self.attempt(plan, extras)?;
        let is_warned = built.as_ref().is_err_and(|rejection| rejection.log.contains("[-Werror"));
        if !is_warned || !sets("-Werror") || sets("-O") {
            return Ok(built);
        }
        match self.attempt(plan, Extras { last: Some("-O0"), ..extras })? {
            Ok(_) => self.attempt(plan, Extras { last: Some(NO_WARNINGS), ..extras }),
            rejected => Ok(rejected),
        }
    }

    fn attempt(&self, plan: &BuildPlan, extras: Extras<'_>) -> Result<Compiled> {
        let BuildPlan { installed, staged, spec, .. } = plan;
        let language = &installed.language;
        let (runtimes, prepared) = (self.runtimes(plan)?, self.prepared(installed)?);
        let guard = (!extras.guarded.is_empty()).then(support::bounds_guard);

        // A linker drops a library that is named before the files that use it.
        let (libraries, mut flags): (Vec<_>, Vec<_>) = (plan.flags(extras.retry).into_iter())
            .partition(|flag| language.is_native() && flag.starts_with("-l") && flag.len() > 2);
        flags.extend(extras.last.map(String::from));
        let precompiled = extras.precompiled.map(|it| it.path().join(HEADER).display().to_string());
        let headers = precompiled.into_iter().chain(guard.iter().map(|file| file.path.clone()));
        flags.extend(headers.flat_map(|header| ["-include".into(), header]));
        for folder in staged.header_folders() {
            flags.extend(language.folder_flags.iter().map(|it| it.replace("{folder}", &folder)));
        }
        let mut sources = staged.sources.clone();
        sources.extend(runtimes.iter().map(|file| file.path.clone()));
        if language.compile.iter().any(|word| word == "{sources}") {
            sources.extend(libraries);
        } else {
            flags.extend(libraries);
        }
        let command = Blanks::default()
            .list("flags", &flags)
            .list("compiler_flags", &spec.split_flags(language).0)
            .list("sources", &sources)
            .word("entry", staged.entry.as_deref().unwrap_or_default())
            .path("prepared", prepared.as_deref().map(Lease::path))
            .fill(&language.compile, &installed.toolchain);

        let inputs = staged.files.iter().chain(extras.guarded).chain(&runtimes).chain(&guard);
        let collect = if language.is_native() { PROGRAM } else { "./" };
        let step = Step::new(installed, command, inputs.cloned().collect(), collect)
            .reading(prepared.into_iter().chain(extras.precompiled.cloned()));
        let mut built = self.compile_step(plan, step)?.and_then(|left| plan.program_among(left));
        if let Ok(files) = &mut built
            && !extras.retry.is_empty()
        {
            files.push(SourceFile::new(RETRY_FILE, extras.retry.join("\n")));
        }
        Ok(built)
    }
}

pub(super) fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}
