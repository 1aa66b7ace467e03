//! `--explain`: why each program fails. It never changes a mark.

use super::marking::distinct;
use crate::base::{CandidateResult, Error, Finding, FindingKind, Result, Source, text};
use crate::judge::Judge;
use crate::tasks::explain::{Explainer, Options, Secrecy};

/// Most programs that pass every case are right, and the search on those would use its whole budget.
const BUDGET_SHARE_IF_ACCEPTED: f64 = 0.2;

/// The findings for each program, given its result. `secrecy` says what students may be shown.
pub(super) fn explain(
    judge: &Judge<'_>,
    judged: &[(&Source, &CandidateResult)],
    options: Options,
) -> Result<Vec<Vec<Finding>>> {
    let mut findings = vec![Vec::new(); judged.len()];
    let chosen = |is_wanted: &dyn Fn(usize, &CandidateResult) -> bool| -> Vec<_> {
        let all = judged.iter().enumerate();
        all.filter(|(at, one)| is_wanted(*at, one.1)).map(|(at, one)| (at, one.0)).collect()
    };

    search(
        judge,
        "explaining",
        &chosen(&|_, result| result.needs_explaining()),
        options,
        &mut findings,
    )?;

    // What fails only on secret cases is explained for the teacher alone.
    if options.secrecy == Secrecy::Keep {
        let unexplained =
            chosen(&|at, result| result.needs_explaining() && findings[at].is_empty());
        let options = Options { secrecy: Secrecy::Reveal, ..options };
        search(judge, "looking further into", &unexplained, options, &mut findings)?;
        for (at, _) in unexplained {
            for finding in &mut findings[at] {
                (finding.secret, finding.example) = (true, None);
            }
        }
    }

    let accepted = chosen(&|_, result| result.verdict.is_accepted());
    let options = Options { budget: options.budget.scaled(BUDGET_SHARE_IF_ACCEPTED), ..options };
    search(judge, "trying more inputs on", &accepted, options, &mut findings)?;
    Ok(findings)
}

/// Explains each of `programs` once, and puts its findings at its index in `findings`.
fn search(
    judge: &Judge<'_>,
    doing: &str,
    programs: &[(usize, &Source)],
    options: Options,
    findings: &mut [Vec<Finding>],
) -> Result<()> {
    if programs.is_empty() {
        return Ok(());
    }
    let (engine, problem) = (judge.engine(), &judge.problem().name);
    let (sources, index_of) = distinct(&programs.iter().map(|one| one.1).collect::<Vec<_>>());
    let count = text::count(sources.len(), "program");
    engine.events().stage(format!("{doing} {count} for {problem}"), Some(sources.len()));
    // The marks stand without an explanation, so only Ctrl-C stops the run.
    let excuse = |what: &str, error: Error| {
        if error.is_interrupt() && !error.is_out_of_time() {
            return Err(error);
        }
        engine.events().warn(format!("{what} was not explained: {}", error.headline()));
        Ok(())
    };
    let found = Explainer::with(judge, options, |explainer| {
        engine.parallel(&sources, |source| {
            let findings = explainer.findings(source);
            engine.events().advance(1);
            findings.or_else(|error| excuse("a program", error).map(|()| Vec::new()))
        })
    });
    let found = match found {
        Ok(found) => found,
        Err(error) => return excuse(&format!("the work on {problem}"), error),
    };
    for (&(at, _), index) in programs.iter().zip(index_of) {
        // The result has the broken rules already.
        let own = found[index].iter().filter(|finding| finding.kind != FindingKind::BrokenRule);
        findings[at] = own.cloned().collect();
    }
    Ok(())
}
