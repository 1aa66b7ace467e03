//! `--explain`: why each failing program fails. It never changes a mark.

use super::Settings;
use super::marking::Job;
use crate::base::{CandidateResult, Digest, Error, Events, Result, TimeSpan, Verdict, files, text};
use crate::judge::Judge;
use crate::judge::jury::Jury;
use crate::problem::Problem;
use crate::tasks::explain::{Explainer, Finding, Options, Secrecy};

const FINDINGS: &str = "findings";

/// The findings for each job, given its result.
pub(super) fn explain(
    judge: &Judge<'_>,
    judged: &[(&Job, &CandidateResult)],
    budget: TimeSpan,
    settings: &Settings,
) -> Result<Vec<Vec<Finding>>> {
    let (engine, problem) = (judge.engine(), judge.problem());
    let secrecy = if settings.reveal_secret { Secrecy::Reveal } else { Secrecy::Keep };
    let options = Options { budget, secrecy, ..Options::default() };
    let basis = Digest::keyed(FINDINGS).with_debug(options).with(means_digest(problem)?);
    let jury = Jury::for_search(engine, problem);
    let explainer = Explainer::new(engine, problem, &jury, options)?;

    let failing = judged.iter().filter(|(_, result)| is_worth_explaining(result)).count();
    let programs = text::count(failing, "program");
    engine.events().stage(format!("explaining {programs} on {}", problem.name), Some(failing));
    engine.parallel(judged, |&(job, result)| {
        if !is_worth_explaining(result) {
            return Ok(Vec::new());
        }
        let key = basis.clone().with(job.fingerprint).finish();
        let cached = engine.cache().get(FINDINGS, key).filter(|_| job.cached.is_some());
        let findings = cached.map(Ok).unwrap_or_else(|| {
            let findings = explainer.explain(&job.source, &Events::default())?.findings;
            engine.cache().put(FINDINGS, key, &findings);
            Ok(findings)
        });
        engine.events().advance(1);
        findings.or_else(|error: Error| {
            if error.is_interrupt() {
                return Err(error);
            }
            engine.events().warn(format!("a program was not explained: {}", error.headline()));
            Ok(Vec::new())
        })
    })
}

/// A compile error already comes with the compiler's words and the hints.
fn is_worth_explaining(result: &CandidateResult) -> bool {
    result.score.is_some() && !matches!(result.verdict, Verdict::Accepted | Verdict::CompileError)
}

/// Covers what findings depend on and results do not: how inputs are made, checked and answered.
fn means_digest(problem: &Problem) -> Result<Digest> {
    let validators = problem.validators.iter().map(|validator| &validator.program);
    let programs = validators.chain(&problem.generator).chain(&problem.reference);
    let programs = programs.map(|program| Ok(program.read()?.digest()));
    let grammars = problem.grammars.iter().map(|path| files::read_text(path).map(Digest::of));
    let parts = programs.chain(grammars).collect::<Result<Vec<_>>>()?;
    Ok(Digest::keyed("means").with_each(parts).finish())
}
