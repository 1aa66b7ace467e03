//! Making a failure small enough to read: shrinking its input, and splitting it into scenarios.

use super::failure::{Failure, Symptom};
use super::finding::Example;
use super::subject::{Lens, Subject};
use crate::base::{Result, text};
use crate::problem::{Case, Checking};

const SHRINKING_TRIES: usize = 1000;
/// Runs that last until a limit stops them are dear.
const COSTLY_SHRINKING_TRIES: usize = 60;
/// The most scenarios of one input that are run alone.
const MOST_ALONE: usize = 16;
/// The most that somebody can work through by hand.
const SMALL_BYTES: usize = 500;

/// A failure that stands for a fault.
#[derive(Clone)]
pub(super) struct Exhibit {
    pub failure: Failure,
    /// The input that the fault was first seen on.
    pub original: Case,
    /// Why the input is no smaller, if it could not be shrunk.
    pub obstacle: Option<String>,
}

/// How the scenarios of one input do by themselves.
pub(super) struct Split {
    pub count: usize,
    /// Of those that were tried.
    pub failures: Vec<Failure>,
    /// Those that passed, as one input, if there are at least two.
    pub passing: Option<Case>,
}

impl Exhibit {
    pub fn of(failure: Failure) -> Self {
        Self { original: failure.case.clone(), failure, obstacle: None }
    }

    /// The same fault as another run shows it.
    pub fn showing(&self, failure: Failure) -> Self {
        Self { failure, ..self.clone() }
    }

    /// Shrinks the input for as long as it has the same symptom.
    pub fn shrunk(self, subject: &Subject) -> Result<Self> {
        let symptom = self.failure.symptom;
        self.shrunk_while(subject, |failure| failure.symptom == symptom)
    }

    pub fn shrunk_while(
        self,
        subject: &Subject,
        is_same_fault: impl Fn(&Failure) -> bool,
    ) -> Result<Self> {
        let explainer = subject.explainer;
        if matches!(explainer.problem.checking, Checking::Interactive { .. }) {
            let obstacle = "the input of an interactive problem cannot be shrunk".to_owned();
            return Ok(Self { obstacle: Some(obstacle), ..self });
        }
        let Failure { lens, symptom, .. } = self.failure;
        let time = subject.patience(&self.failure)?;
        let tries = if symptom.is_limit() { COSTLY_SHRINKING_TRIES } else { SHRINKING_TRIES };
        let mut smallest = self.failure.clone();
        let fails = |case: &Case| {
            let failure = subject.run_for(lens, case, time)?.filter(&is_same_fault);
            Ok(failure.map(|failure| smallest = failure).is_some())
        };
        let shrunk =
            explainer.hunt.shrink(&self.failure.case, explainer.allowance(tries), fails)?;
        Ok(Self { failure: smallest, obstacle: shrunk.obstacle, ..self })
    }

    /// The input, with what the judge's own build prints for it.
    pub fn example(&self, subject: &Subject) -> Result<Example> {
        let Failure { case, lens, .. } = &self.failure;
        let judged = match lens {
            Lens::Judged => Some(self.failure.clone()),
            _ => subject.run(Lens::Judged, case)?,
        };
        let shown = judged.as_ref().unwrap_or(&self.failure);
        let problem = subject.explainer.problem;
        let is_dialogue = matches!(problem.checking, Checking::Interactive { .. });
        let source = problem.cases.iter().find(|case| case.name == self.original.name);
        let input = case.input.read()?;
        let is_small = input.len() <= SMALL_BYTES;
        let is_stuck = !is_small && self.original.input.read()? == input;
        let stuck = is_stuck.then(|| "no smaller valid input was found to fail".to_owned());
        let not_shrunk = self.obstacle.clone().or(stuck);
        let an_input = if is_small { "A small input" } else { "An input" };
        let caption = match (source, &not_shrunk) {
            (Some(source), Some(why)) => format!("Case {}, not shrunk: {why}", source.name),
            (None, Some(why)) => format!("A made-up input, not shrunk: {why}"),
            (Some(source), None) if source.input.read()? == input => {
                format!("Case {}", source.name)
            }
            (Some(source), None) => format!("{an_input}, shrunk from {}", source.name),
            (None, None) => format!("{an_input}, made up in search of a failure"),
        };
        let printed = judged.is_some() || matches!(shown.symptom, Symptom::Output(_));
        Ok(Example {
            caption: text::visible(caption),
            case: source.map(|source| source.name.clone()),
            not_shrunk,
            input: String::from_utf8_lossy(&input).into_owned(),
            expected: (!is_dialogue).then(|| shown.expected.clone()),
            actual: (printed && !is_dialogue).then(|| shown.stdout.clone()),
            transcript: shown.transcript.clone(),
            inferred: false,
        })
    }
}

/// Runs scenarios of a failed input alone, spread over it if it has many. `None` if the input is
/// not made of several.
pub(super) fn split(subject: &Subject, failure: &Failure) -> Result<Option<Split>> {
    let (engine, hunt) = (subject.explainer.engine, &subject.explainer.hunt);
    let Some(scenarios) = hunt.scenarios(&failure.case)?.filter(|all| all.count() > 1) else {
        return Ok(None);
    };
    let count = scenarios.count();
    let most = if failure.symptom.is_limit() { MOST_ALONE / 2 } else { MOST_ALONE };
    let chosen: Vec<_> = (0..count).step_by(count.div_ceil(most)).collect();
    let time = subject.patience(failure)?;
    let outcomes = engine.parallel(&chosen, |&index| {
        let alone = hunt.join(&scenarios, &[index])?;
        alone.map(|case| subject.run_for(failure.lens, &case, time)).transpose()
    })?;
    let passed = chosen.iter().zip(&outcomes).filter(|(_, outcome)| matches!(outcome, Some(None)));
    let passed: Vec<_> = passed.map(|(&index, _)| index).collect();
    let passing = if passed.len() > 1 { hunt.join(&scenarios, &passed)? } else { None };
    let failures: Vec<_> = outcomes.into_iter().flatten().flatten().collect();
    // A scenario that is no valid input by itself shows nothing either way.
    Ok((passing.is_some() || !failures.is_empty()).then_some(Split { count, failures, passing }))
}
