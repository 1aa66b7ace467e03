//! Saying why a candidate fails: a small input, the line and the cause.
//!
//! An [`inquiry`] runs the cases, and made-up inputs if those pass. Each new [`failure`] is shrunk
//! to an [`exhibit`] and handed to the [`causes`], which test their theories on other builds of
//! the program, some of them rewritten by [`probes`].

mod causes;
mod exhibit;
mod failure;
mod finding;
mod inquiry;
mod shape;
mod subject;

use std::time::{Duration, Instant};

pub(crate) use finding::{Effort, Example, Explanation, Finding};

use crate::base::{Events, Result, Source, TimeSpan};
use crate::judge::Judge;
use crate::judge::jury::Jury;
use crate::problem::Problem;
use crate::run::engine::{Build, Engine};
use crate::search::budget::{Budget, Deadline};
use crate::search::inputs::Inputs;
use crate::tasks::generate;
use inquiry::Inquiry;
use subject::Subject;

/// Shrinking and experiments get this long however small the budget, or findings would be poor.
const LEAST_ALLOWANCE: Duration = Duration::from_secs(8);

/// How far to go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// The time for the search, and again for each later step.
    pub budget: TimeSpan,
    pub seed: u64,
    pub secrecy: Secrecy,
}

impl Default for Options {
    fn default() -> Self {
        Self { budget: TimeSpan::secs(10), seed: 0, secrecy: Secrecy::Reveal }
    }
}

/// Whether findings may show anything of a secret case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Secrecy {
    Reveal,
    /// Examples come only from the samples and from made-up inputs.
    Keep,
}

/// Explains candidates for one problem. Threads may share it.
pub(crate) struct Explainer<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    judge: Judge<'a>,
    hunt: Inputs<'a>,
    options: Options,
}

impl Explainer<'_> {
    /// Lends `work` an explainer for the judge's problem. What it learns of the problem is shared
    /// by all the programs that `work` has explained.
    pub fn with<T>(
        judge: &Judge<'_>,
        options: Options,
        work: impl for<'a> FnOnce(&'a Explainer<'a>) -> Result<T>,
    ) -> Result<T> {
        let (engine, problem) = (judge.engine(), judge.problem());
        let jury = Jury::for_search(engine, problem);
        work(&Explainer::new(engine, problem, &jury, options)?)
    }
}

impl<'a> Explainer<'a> {
    /// Like [`Self::explain`], but from the cache if this program was explained before.
    pub fn findings(&'a self, source: &Source) -> Result<Vec<Finding>> {
        Ok(self.explain(source, &Events::default())?.findings)
    }

    pub fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        jury: &'a Jury<'a>,
        options: Options,
    ) -> Result<Self> {
        let judge = Judge::new(engine, problem)?;
        Ok(Self { engine, problem, judge, hunt: Inputs::new(engine, jury, options.seed), options })
    }

    /// Progress goes to `events`.
    pub fn explain(&'a self, source: &Source, events: &Events) -> Result<Explanation> {
        events.stage("building", None);
        // The reference is built meanwhile. If it is broken, that shows when it is first needed.
        self.engine.parallel(&[true, false], |&is_candidate| {
            if is_candidate {
                self.judge.build(source).map(drop)
            } else {
                Ok(_ = self.hunt.obstacle())
            }
        })?;
        match self.judge.build(source)? {
            Build::Ready(program) => {
                Inquiry::new(Subject::new(self, source.clone(), program), events.clone()).run()
            }
            Build::Failed(failure) => Ok(Explanation {
                findings: causes::compile::findings(source, &failure),
                effort: Effort::default(),
            }),
            Build::Unavailable(error) => Err(error),
        }
    }

    /// Keeps the examples as cases of the problem, and gives their names.
    pub fn save(&self, explanation: &Explanation) -> Result<Vec<String>> {
        let examples = explanation.findings.iter().filter_map(|finding| finding.example.as_ref());
        let cases: Vec<_> = examples
            .map(|example| ("counterexample".to_owned(), example.input.clone().into_bytes()))
            .collect();
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        generate::add_cases(self.engine, self.problem, &cases)
    }

    /// When a step that starts now has to end.
    fn deadline(&self) -> Instant {
        Instant::now() + self.options.budget.0.max(LEAST_ALLOWANCE)
    }

    fn allowance(&self, tries: usize) -> Budget {
        Budget { tries, deadline: Deadline(self.deadline()) }
    }
}
