//! The package's submissions. Each is judged by our rules and by the package's, and is filed
//! under its verdict only if the two agree.

use std::collections::HashSet;

use serde::Serialize;

use super::draft::{Draft, portable};
use crate::base::{
    ByteSize, CandidateResult, Error, Limits, Result, Score, Source, TimeSpan, Verdict,
};
use crate::judge::{Judge, Options};
use crate::problem::{Format, Problem, ProgramFile};
use crate::run::engine::Engine;

/// The time limit is at least this many times the slowest accepted run.
const TIME_MARGIN: f64 = 2.0;

/// A submission that is not in the package.
#[derive(Debug, Serialize)]
pub(crate) struct LeftOut {
    pub submission: String,
    pub reason: String,
}

/// A submission, with its result by our rules.
pub(super) struct Example {
    source: Source,
    result: CandidateResult,
}

impl Example {
    pub fn is_accepted(&self) -> bool {
        self.result.verdict.is_accepted()
    }
}

/// Whether it was stopped by our bounds checks, which other judges do not make. Only those and
/// assertions give the line of a crash in C or C++.
fn overruns_array(result: &CandidateResult) -> bool {
    let evidence = result.first_failure().and_then(|case| case.evidence.as_ref());
    matches!(result.language.as_deref(), Some("c" | "cpp"))
        && evidence.is_some_and(|evidence| {
            evidence.place.as_ref().is_some_and(|at| !at.text.contains("assert"))
        })
}

/// Judges the reference and the submissions, and keeps those whose verdicts a package can have.
pub(super) fn judge_all(
    engine: &Engine,
    problem: &Problem,
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<Example>> {
    let programs =
        problem.reference.iter().chain(problem.submissions.iter().map(|one| &one.program));
    let mut leave_out = |source: &Source, reason: &str| {
        left_out.push(LeftOut { submission: source.name.clone(), reason: reason.to_owned() });
    };
    let mut sources = Vec::new();
    for source in programs.map(ProgramFile::read) {
        match source? {
            source if engine.installed_for(&source).is_ok() => sources.push(source),
            source => leave_out(&source, "there is no compiler for it here"),
        }
    }
    let results = Judge::new(engine, problem)?.candidates(&sources, &Options::default())?;
    let mut examples = Vec::new();
    for (source, result) in sources.into_iter().zip(results) {
        require_sound(problem, &result)?;
        if folder(&result).is_none() {
            leave_out(&source, &format!("a package has no folder for {}", result.verdict));
        } else if problem.bounds_checks && overruns_array(&result) {
            leave_out(&source, "only bounds checks are sure to catch it");
        } else {
            examples.push(Example { source, result });
        }
    }
    Ok(examples)
}

/// A package would carry a broken checker or reference along, where it is harder to mend.
fn require_sound(problem: &Problem, result: &CandidateResult) -> Result<()> {
    let CandidateResult { candidate, verdict, message, .. } = result;
    let is_reference = problem.reference.as_ref().is_some_and(|file| file.name == *candidate);
    if *verdict == Verdict::JudgeError || (is_reference && !verdict.is_accepted()) {
        return Err(Error::problem(format!("{candidate} gets {verdict}: {message}"))
            .in_file(&problem.root)
            .fix("mend the problem until `kibitzer verify` passes"));
    }
    Ok(())
}

/// One set of limits, in whole mebibytes, under which each accepted example still passes.
pub(super) fn common_limits(own: Limits, examples: &[Example]) -> Limits {
    let accepted =
        || examples.iter().filter(|example| example.is_accepted()).map(|one| &one.result);
    let slowest = accepted().flat_map(|result| &result.cases).map(|case| case.cpu_time()).max();
    let needed = TimeSpan(slowest.unwrap_or_default().mul_f64(TIME_MARGIN));
    let whole = |size: ByteSize| ByteSize::mib(size.0.div_ceil(ByteSize::mib(1).0));
    Limits {
        time: if needed > own.time { TimeSpan::secs(needed.0.as_secs() + 1) } else { own.time },
        memory: whole(accepted().map(|result| result.limits.memory).fold(own.memory, Ord::max)),
        output: whole(own.output),
    }
}

/// Writes the examples that `package` judges as we do, and gives their paths.
pub(super) fn write(
    draft: &Draft,
    engine: &Engine,
    package: &Problem,
    examples: &[Example],
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<String>> {
    let sources: Vec<_> = examples.iter().map(|example| example.source.clone()).collect();
    let options = Options { all: package.format == Format::Kattis2025, ..Options::default() };
    let results = Judge::new(engine, package)?.candidates(&sources, &options)?;
    let mut taken = HashSet::new();
    let mut paths = Vec::new();
    for (example, there) in examples.iter().zip(results) {
        let (source, here) = (&example.source, example.result.verdict);
        let filed = folder(&there).map(|usual| match package.format {
            Format::Kattis2025 => stricter_folder(usual, &there),
            _ => usual,
        });
        match filed.filter(|_| there.verdict.is_accepted() == here.is_accepted()) {
            Some(folder) => paths.push(place(draft, folder, source, &mut taken)?),
            None => left_out.push(LeftOut {
                submission: source.name.clone(),
                reason: format!(
                    "it gets {here} here, but {} by the package's rules",
                    there.verdict
                ),
            }),
        }
    }
    Ok(paths)
}

fn folder(result: &CandidateResult) -> Option<&'static str> {
    use Verdict::*;
    let graded = result.groups.iter().find(|group| group.name == "data");
    match graded.map_or(result.verdict, |root| root.verdict) {
        Accepted if result.score == Some(Score::FULL) => Some("accepted"),
        Accepted => Some("partially_accepted"),
        WrongAnswer | PresentationError => Some("wrong_answer"),
        TimeLimitExceeded => Some("time_limit_exceeded"),
        RunTimeError | MemoryLimitExceeded => Some("run_time_error"),
        OutputLimitExceeded | CompileError | RuleViolation | JudgeError => None,
    }
}

/// In version 2025-09 a failure's folder allows no other kind of failure on any case.
fn stricter_folder(usual: &'static str, result: &CandidateResult) -> &'static str {
    let mut verdicts = result.cases.iter().map(|case| case.verdict);
    let is_mixed = verdicts.any(|verdict| !verdict.is_accepted() && verdict != result.verdict);
    match usual {
        _ if is_mixed => "rejected",
        "partially_accepted" => "accepted",
        usual => usual,
    }
}

/// Writes one file as it is, and several in a folder. So too a file whose name is already taken,
/// since a Java file cannot be renamed.
fn place(
    draft: &Draft,
    folder: &str,
    source: &Source,
    taken: &mut HashSet<String>,
) -> Result<String> {
    let name = portable(source.name.rsplit('/').next().unwrap_or_default());
    let stem = name.split('.').next().unwrap_or_default();
    if let [only] = &source.files[..] {
        let path = format!("{folder}/{}", portable(only.file_name()));
        if taken.insert(path.clone()) {
            return draft.write(&format!("submissions/{path}"), &only.bytes).map(|()| path);
        }
    }
    let mut path = format!("{folder}/{stem}");
    while !taken.insert(path.clone()) {
        path.push('_');
    }
    draft.write_source(&format!("submissions/{path}"), source).map(|()| path)
}
