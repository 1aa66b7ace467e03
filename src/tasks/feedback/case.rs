//! What may be seen of one case.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::disclosure::Disclosure;
use super::run::ShownRun;
use crate::base::{CaseResult, HintLevel, Verdict};
use crate::problem::Problem;

/// One of a problem's cases, without its content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ListedCase {
    pub name: String,
    pub sample: bool,
}

impl ListedCase {
    pub fn all(problem: &Problem) -> Vec<Self> {
        let cases = problem.cases.iter();
        cases.map(|case| Self { name: case.name.clone(), sample: case.sample }).collect()
    }
}

/// One case's result, cut down to what one reader may see.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct CaseFeedback {
    /// A secret case is only numbered, since a name such as `empty-list` gives it away.
    name: String,
    /// Its place among the problem's cases, counted from 0.
    position: usize,
    sample: bool,
    verdict: Verdict,
    words: &'static str,
    run: Option<ShownRun>,
}

impl CaseFeedback {
    pub(super) fn all(
        results: &[CaseResult],
        cases: &[ListedCase],
        disclosure: Disclosure,
    ) -> Vec<Self> {
        let results: HashMap<_, _> = results.iter().map(|result| (&result.name, result)).collect();
        let mut secrets = 0;
        let one = |(position, case): (usize, &ListedCase)| {
            secrets += usize::from(!case.sample);
            let result = *results.get(&case.name)?;
            let is_open = disclosure.opens(case.sample);
            let is_shown = is_open
                && disclosure.tells(HintLevel::Input)
                && (result.verdict != Verdict::JudgeError || disclosure.is_for_teacher());
            Some(Self {
                name: if is_open { case.name.clone() } else { format!("Secret case {secrets}") },
                position,
                sample: case.sample,
                verdict: result.verdict,
                words: result.verdict.words(),
                run: is_shown.then(|| ShownRun::of(result, disclosure)),
            })
        };
        cases.iter().enumerate().filter_map(one).collect()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn is_sample(&self) -> bool {
        self.sample
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn run(&self) -> Option<&ShownRun> {
        self.run.as_ref()
    }
}
