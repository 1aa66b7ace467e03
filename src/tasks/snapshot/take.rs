//! Judging a candidate while keeping what it prints.

use super::record::{Entry, Output, Snapshot};
use crate::base::{CandidateResult, Result, Source, Verdict};
use crate::judge::{Judge, Options, Trial};
use crate::problem::{Case, Problem};
use crate::run::engine::{Build, Ending};

/// Judges every case, each a step of the current stage. The snapshot means nothing after a
/// [`CandidateResult::judge_error`].
pub(crate) fn take(
    judge: &Judge,
    source: &Source,
    build: &Build,
) -> Result<(CandidateResult, Snapshot)> {
    let (engine, problem) = (judge.engine(), judge.problem());
    let Build::Ready(program) = build else {
        engine.events().advance(problem.cases.len());
        return Ok((judge.candidate(source, &Options::default())?, Snapshot::CompileError));
    };
    let judged = engine.parallel(&problem.cases, |case| {
        let trial = judge.trial(program, case)?;
        let entry = entry(problem, case, &trial)?;
        engine.events().advance(1);
        Ok((entry, trial.result))
    });
    let (entries, cases) = match judged {
        Ok(judged) => judged.into_iter().unzip(),
        Err(error) => return Ok((judge.abandon(source, error)?, Snapshot::Cases(Vec::new()))),
    };
    Ok((judge.conclude(source, cases), Snapshot::Cases(entries)))
}

fn entry(problem: &Problem, case: &Case, Trial { result, run }: &Trial) -> Result<Entry> {
    use Verdict::*;
    // A run may or may not be stopped before it ends by itself, once it is past a limit.
    let is_within_limits =
        !matches!(result.verdict, TimeLimitExceeded | MemoryLimitExceeded | OutputLimitExceeded);
    let is_complete = is_within_limits && matches!(run.outcome.ending, Ending::Exited(_));
    let (mut output, mut files) = (Output::NotKept, Vec::new());
    if is_complete && !problem.is_interactive() {
        let written = |name: &String| run.files.iter().find(|file| file.path == *name);
        let answer = case.answer.read()?;
        output = match problem.output_file.as_ref().and_then(written) {
            Some(file) => Output::of(&file.bytes, &answer),
            None => Output::of(&run.stdout.bytes(), &answer),
        };
        for (name, expected) in &case.settings.writes {
            if let Some(file) = written(name) {
                files.push((name.clone(), Output::of(&file.bytes, &expected.read()?)));
            }
        }
    }
    Ok(Entry { case: case.name.clone(), verdict: result.verdict, output, files })
}
