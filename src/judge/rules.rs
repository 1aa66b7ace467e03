//! Holding a candidate to the course's rules, and what breaking one costs.

use super::Judge;
use crate::base::{BrokenRule, CandidateResult, Result, Score, Source, Verdict};
use crate::code::drivers::Parts;
use crate::code::rules::{self, Breach, Inspection};
use crate::problem::Rules;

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
