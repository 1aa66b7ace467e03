//! Holding a candidate to the course's rules, and what breaking one costs.

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Judge;
use crate::base::{
    BrokenRule, CandidateResult, CaseResult, Error, Limits, Result, Score, Source, Verdict, text,
};
use crate::code::drivers::Parts;
use crate::code::lexical;
use crate::code::rules::{self, Breach, Inspection};
use crate::problem::{Case, Rules};
use crate::run::engine::{Build, BuildMode, Leak};

/// How much slower than its limit a program may run while its allocations are counted.
const COUNTING_SLOWDOWN: f64 = 20.0;

impl Judge<'_> {
    /// The rules that show in the source. It is an error if the source cannot be read for them.
    pub fn broken_rules(&self, own: &Source) -> Result<Vec<BrokenRule>> {
        let Rules { forbid, require, .. } = &self.problem.rules;
        if forbid.is_empty() && require.is_empty() {
            return Ok(Vec::new());
        }
        let language = self.engine.language_of(own).unwrap_or_default();
        let driver = self.launcher.provided(language);
        let calls: Vec<_> = self.launcher.calls().collect();
        let parts = Parts { own, language, driver, calls: calls.first().map(|_| &[][..]) };
        let (files, provided) = &parts.side_by_side();
        let breaches = rules::breaches(&Inspection {
            forbid,
            require,
            language,
            files,
            provided,
            calls: &calls,
        })?;
        let broken =
            |Breach { rule, message, place }| BrokenRule { rule, message, place, case: None };
        Ok(breaches.into_iter().map(broken).collect())
    }

    /// The largest leak on the first passed case that has one, if leaks are forbidden.
    pub(super) fn leak(&self, own: &Source, results: &[CaseResult]) -> Result<Option<BrokenRule>> {
        let passed = results.iter().filter(|result| result.verdict.is_accepted());
        let passed: HashSet<_> = passed.map(CaseResult::name).collect();
        if !self.problem.rules.forbids_leaks || passed.is_empty() {
            return Ok(None);
        }
        let mode = BuildMode::LeakChecked;
        if self.engine.installed_for(own)?.language.mode_settings(mode).is_none() {
            return Ok(None);
        }
        let uncounted = |why: &str| {
            Error::harness(format!("its leaks cannot be counted: {why}")).fix("check it by hand")
        };
        let program = match self.build_as(own, mode)? {
            Build::Ready(program) => program,
            Build::Failed(failure) => return Err(uncounted(&failure.message)),
            Build::Unavailable(reason) => return Err(reason),
        };
        let usual = self.limits(&program);
        let limits = Limits {
            time: usual.time.scaled(COUNTING_SLOWDOWN),
            memory: usual.memory + Limits::GENEROUS.memory,
            ..usual
        };
        let cases: Vec<_> =
            self.problem.cases.iter().filter(|it| passed.contains(&*it.name)).collect();
        let first = AtomicUsize::new(usize::MAX);
        let numbered: Vec<_> = cases.into_iter().enumerate().collect();
        let found = self.engine.parallel(&numbered, |&(index, case)| {
            if first.load(Relaxed) < index {
                return Ok(None);
            }
            let Ok(ready) = self.launcher.ready(&program, case)? else { return Ok(None) };
            let leaks =
                self.engine.leaks(&ready.program, ready.invocation(case.stdin(), limits))?;
            let broken = leaks.and_then(|leaks| leaked(own, case, &leaks));
            Ok(broken.inspect(|_| _ = first.fetch_min(index, Relaxed)))
        })?;
        Ok(found.into_iter().flatten().next())
    }
}

fn leaked(own: &Source, case: &Case, leaks: &[Leak]) -> Option<BrokenRule> {
    let leak = leaks.iter().find(|leak| leak.line > 0).or(leaks.first())?;
    let place = own.file(&leak.file).and_then(|file| lexical::quote(file, leak.line));
    let (bytes, blocks) =
        (text::count(leak.bytes as usize, "byte"), text::count(leak.blocks as usize, "block"));
    let origin = place.as_ref().map(|place| format!(" that line {} allocates", place.line));
    let message = format!(
        "it leaks memory: it never frees {bytes} in {blocks}{}",
        origin.unwrap_or_default()
    );
    Some(BrokenRule { rule: "leaks".into(), message, place, case: Some(case.name.clone()) })
}

/// Takes the penalty off. Only a program that passes every case gets a verdict for a broken rule.
pub(super) fn penalise(mut result: CandidateResult, rules: &Rules) -> CandidateResult {
    let Some(first) = result.broken_rules.first().filter(|_| rules.penalty > Score::ZERO) else {
        return result;
    };
    if result.verdict.is_accepted() {
        let line = first.place.as_ref().map(|place| format!("{}:{}: ", place.file, place.line));
        result.message = line.unwrap_or_default() + &first.message;
        result.verdict = Verdict::RuleViolation;
    }
    result.rule_penalty = Some(rules.penalty);
    result.score = result.score.map(|score| score.less(rules.penalty));
    result.points = result.points.map(|points| points.less(rules.penalty));
    result
}
