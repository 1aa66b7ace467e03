//! Judging a class's programs: each distinct one once, and none that the cache already knows.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::class::{Attempt, ScoreBy};
use super::names::split_extension;
use super::{Plan, findings};
use crate::base::{
    CandidateResult, Digest, Error, Fault, Result, Score, Source, SourceFile, Verdict, text,
};
use crate::judge::{Judge, Options};

const RESULTS: &str = "results";
/// The grid and the share of cases passed both need every case.
const OPTIONS: Options = Options { all: true, sanitize: false };
/// What a program's only file is called while it is judged. Equal programs then share one result,
/// and it holds nobody's name.
const STAND_IN: &str = "handed_in_file";

/// A program that one or more students handed in.
pub(super) struct Job {
    pub source: Source,
    pub fingerprint: Digest,
    pub cached: Option<CandidateResult>,
}

/// One attempt for each of `sources`, on the judge's problem.
pub(super) fn mark(judge: &Judge<'_>, sources: &[&Source], plan: &Plan) -> Result<Vec<Attempt>> {
    let (jobs, job_of) = distinct(judge, sources, plan.fresh)?;
    let results = judge_all(judge, &jobs)?;
    let findings = match plan.settings.explain {
        Some(budget) => {
            let judged: Vec<_> = jobs.iter().zip(&results).collect();
            findings::explain(judge, &judged, budget, &plan.settings)?
        }
        None => vec![Vec::new(); jobs.len()],
    };
    let attempt = |(source, index): (&&Source, usize)| {
        let job = &jobs[index];
        let mut result = renamed(&results[index], &job.source, source)?;
        result.source_digest = source.digest();
        if plan.settings.score_by == ScoreBy::Cases {
            let share = result.passed() as f64 / judge.problem().cases.len().max(1) as f64;
            result.score = result.score.map(|_| Score::new(100.0 * share));
        }
        Ok(Attempt {
            problem: judge.problem().name.clone(),
            result,
            findings: renamed(&findings[index], &job.source, source)?,
            cached: job.cached.is_some(),
            content_digest: content_digest(source),
            files: source.files.clone(),
        })
    };
    sources.iter().zip(job_of).map(attempt).collect()
}

/// A job for each distinct program, and the index of each source's job.
fn distinct(judge: &Judge<'_>, sources: &[&Source], fresh: bool) -> Result<(Vec<Job>, Vec<usize>)> {
    let cache = (!fresh).then(|| judge.engine().cache());
    let (mut jobs, mut job_of) = (Vec::new(), Vec::new());
    let mut known = HashMap::new();
    for source in sources {
        let source = anonymous(source, judge);
        let index = *known.entry(source.digest()).or_insert(jobs.len());
        if index == jobs.len() {
            let fingerprint = judge.fingerprint(&source, &OPTIONS)?;
            let cached = cache.and_then(|cache| cache.get(RESULTS, fingerprint));
            jobs.push(Job { source, fingerprint, cached });
        }
        job_of.push(index);
    }
    Ok((jobs, job_of))
}

fn judge_all(judge: &Judge<'_>, jobs: &[Job]) -> Result<Vec<CandidateResult>> {
    let (engine, problem) = (judge.engine(), &judge.problem().name);
    let pending: Vec<_> =
        jobs.iter().filter(|job| job.cached.is_none()).map(|j| &j.source).collect();
    if !pending.is_empty() {
        let programs = text::count(pending.len(), "program");
        engine.events().stage(format!("compiling {programs} for {problem}"), Some(pending.len()));
        // This only fills the cache. A failure comes up again below, with its own student.
        if let Err(error) = judge.build_all(&pending)
            && stops_everyone(&error)
        {
            return Err(error);
        }
        engine.events().stage(format!("judging {programs} on {problem}"), Some(pending.len()));
    }
    engine.parallel(jobs, |job| job.cached.clone().map_or_else(|| judge_one(judge, job), Ok))
}

/// Each result is cached as soon as it is known, so that a run that is killed loses nothing.
fn judge_one(judge: &Judge<'_>, job: &Job) -> Result<CandidateResult> {
    let result = match judge.candidate(&job.source, &OPTIONS) {
        Ok(result) => result,
        Err(error) if stops_everyone(&error) => return Err(error),
        Err(error) => CandidateResult {
            verdict: Verdict::JudgeError,
            score: None,
            message: error.headline(),
            ..judge.conclude(&job.source, Vec::new())
        },
    };
    if result.score.is_some() {
        judge.engine().cache().put(RESULTS, job.fingerprint, &result);
    }
    judge.engine().events().advance(1);
    Ok(result)
}

fn stops_everyone(error: &Error) -> bool {
    matches!(error.fault(), Fault::Interrupted | Fault::Problem)
}

fn anonymous(source: &Source, judge: &Judge<'_>) -> Source {
    match &source.files[..] {
        // Files that the problem adds may refer to the student's by name.
        [file] if judge.problem().includes.is_empty() => {
            let path = format!("{STAND_IN}{}", split_extension(&file.path).1);
            Source::new(&path, vec![SourceFile { path: path.clone(), ..file.clone() }])
        }
        _ => source.clone(),
    }
}

/// What was said of `judged`, as it would have been said of its twin `own`.
fn renamed<T: Serialize + DeserializeOwned>(said: &T, judged: &Source, own: &Source) -> Result<T> {
    let rename = || {
        let mut json = serde_json::to_string(said)?;
        if judged.name.starts_with(STAND_IN) {
            let quoted = serde_json::to_string(&own.name)?;
            json = json.replace(&judged.name, &quoted[1..quoted.len() - 1]);
        }
        serde_json::from_str(&json)
    };
    rename().map_err(Error::harness)
}

fn content_digest(source: &Source) -> Digest {
    let mut contents: Vec<_> =
        source.files.iter().map(|file| file.bytes.trim_ascii_end()).collect();
    contents.sort_unstable();
    Digest::keyed("content").with_each(contents).finish()
}
