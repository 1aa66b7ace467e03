//! Saying why a candidate fails: a small input, the line, the cause and a mend.
//!
//! An [`inquiry`] runs the cases, and made-up inputs if those pass. Each new [`failure`] is shrunk
//! to a [`counterexample`] and handed to the [`theories`], which are tested on other builds of the
//! program. [`mending`] looks for a change that makes the program right. Where neither has an
//! answer, the [`evidence`] says where the failure shows.

mod compile;
mod conclusion;
mod counterexample;
mod doubt;
mod evidence;
mod explanation;
mod failure;
mod inquiry;
mod mending;
mod rules;
mod runner;
mod setting;
mod shape;
mod sizing;
#[cfg(test)]
mod tests;
mod theories;

use std::sync::Arc;

pub(crate) use explanation::{Effort, Explanation};
pub(crate) use setting::{Options, Secrecy};

use crate::base::{Digest, Events, Example, Finding, Result, Source, TimeSpan};
use crate::judge::Judge;
use crate::judge::jury::Jury;
use crate::problem::Data;
use crate::run::engine::Build;
use crate::search::budget::{self, Deadline};
use crate::search::recall;
use crate::tasks::generate;
use inquiry::Inquiry;
use runner::Runner;
use setting::Setting;

/// An inquiry gets this long however small its budget, or a failing program would get no finding.
const LEAST_TIME: TimeSpan = TimeSpan::secs(3);

/// Explains candidates for one problem. Threads may share it.
pub(crate) struct Explainer<'a>(Setting<'a>);

impl Explainer<'_> {
    /// Lends `work` an explainer for the judge's problem. What it learns of the problem is shared
    /// by all the programs that `work` has explained.
    pub fn with<T>(
        judge: &Judge<'_>,
        options: Options,
        work: impl for<'a> FnOnce(&'a Explainer<'a>) -> Result<T>,
    ) -> Result<T> {
        let jury = Jury::for_search(judge.engine(), judge.problem());
        work(&Explainer(Setting::new(judge, &jury, options)))
    }
}

impl<'a> Explainer<'a> {
    /// What is wrong with a program, from the cache if it was explained before.
    pub fn findings(&'a self, source: &Source) -> Result<Vec<Finding>> {
        const QUESTION: &str = "explanation";
        let Setting { judge, inputs, options, .. } = &self.0;
        let key = Digest::keyed("findings")
            .with(recall::key(judge, inputs.origin()?, source)?)
            .with_each(self.0.models().iter().map(Source::digest))
            .with_each(source.files.iter().filter_map(|file| file.saved.as_ref()))
            .with_debug(Options { fresh: false, ..*options })
            .finish();
        if options.fresh {
            recall::forget(judge.engine(), (QUESTION, key));
        }
        let known = recall::recall_if(
            judge.engine(),
            Deadline::after(TimeSpan::secs(u64::MAX)),
            (QUESTION, key),
            || {
                Ok(self.explain_until(
                    source,
                    Deadline::after(options.budget),
                    &Events::default(),
                )?)
            },
            |explanation| !explanation.effort.cut_short,
        );
        Ok(budget::in_time(known)?.map(|known| known.findings).unwrap_or_default())
    }

    /// Progress goes to `events`.
    pub fn explain_until(
        &'a self,
        source: &Source,
        deadline: Deadline,
        events: &Events,
    ) -> Result<Explanation> {
        let setting = &self.0;
        events.stage("building", None);
        let (build, errors) = match setting.judge.build(source)? {
            // A program that only a course's strict flags refuse can still be run.
            Build::Failed(failure) if failure.log.contains("[-Werror") => {
                let lenient = setting.judge.build_as(source, setting.judge.mode())?;
                (lenient, compile::findings(source, &failure))
            }
            Build::Failed(failure) => {
                let errors = compile::findings(source, &failure);
                (Build::Failed(failure), errors)
            }
            build => (build, Vec::new()),
        };
        let mut explanation = match build {
            Build::Ready(program) => {
                let limits = setting.judge.limits(&program);
                let deadline = deadline.max(Deadline::after(LEAST_TIME));
                let program = Runner::new(setting, source.clone(), limits, deadline);
                Inquiry::new(program, events.clone()).run()?
            }
            Build::Failed(_) => Explanation::default(),
            Build::Unavailable(error) => return Err(error),
        };
        explanation.findings.splice(..0, errors);
        Ok(explanation)
    }

    /// Keeps the examples as cases of the problem, and gives their names.
    pub fn save(&self, findings: &[Finding]) -> Result<Vec<String>> {
        let (engine, problem) = (self.0.judge.engine(), self.0.judge.problem());
        let mut examples: Vec<_> = findings.iter().filter_map(|it| it.example.as_ref()).collect();
        examples.dedup();
        let case = |example: &Example| {
            let mut case = problem.made_up_case("counterexample", Data::of(&example.input));
            let settings = Arc::make_mut(&mut case.settings);
            settings.args.clone_from(&example.arguments);
            settings.files =
                example.files.iter().map(|(name, text)| (name.clone(), Data::of(text))).collect();
            (case, None)
        };
        let cases: Vec<_> = examples.into_iter().map(case).collect();
        if cases.is_empty() {
            Ok(Vec::new())
        } else {
            generate::save_cases(engine, problem, &cases)
        }
    }
}
