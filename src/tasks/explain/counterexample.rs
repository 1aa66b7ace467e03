//! Making a failure small enough to read: shrinking its input, and splitting it into scenarios.

use std::sync::Arc;

use super::failure::{Failure, Symptom};
use super::runner::Runner;
use crate::base::{Example, Result, TimeSpan, text};
use crate::problem::{Case, Data};

const SHRINKING_TRIES: usize = 1000;
/// Runs that last until a limit stops them are dear.
const COSTLY_SHRINKING_TRIES: usize = 60;
/// The part of the time left that one shrinking may take.
const SHRINKING_SHARE: f64 = 0.4;
/// The most scenarios of one input that are run alone.
const MOST_ALONE: usize = 16;
/// The most that somebody can work through by hand.
const SMALL_BYTES: usize = 500;

/// A failure that stands for a fault.
#[derive(Clone)]
pub(super) struct Counterexample {
    pub failure: Failure,
    /// The failure that the fault was first seen in.
    pub first: Failure,
    /// Why the input is no smaller, if it could not be shrunk.
    pub obstacle: Option<String>,
    /// How many scenarios it has, if they fail together though each passes alone.
    pub scenarios: Option<usize>,
    /// Whether it ran out of time only because it is large, as far as can be told.
    pub is_only_slow: bool,
}

/// How the scenarios of one input do by themselves.
pub(super) struct Split {
    pub count: usize,
    /// Of those that were tried.
    pub failures: Vec<Failure>,
    /// Those that passed, as one input, if there are at least two.
    pub passing: Option<Case>,
}

impl Counterexample {
    pub fn of(failure: Failure) -> Self {
        Self {
            first: failure.clone(),
            failure,
            obstacle: None,
            scenarios: None,
            is_only_slow: false,
        }
    }

    /// The same fault as another run shows it.
    pub fn showing(&self, failure: Failure) -> Self {
        Self { failure, ..self.clone() }
    }

    /// As small as it can be made: shrunk, and cut down to one scenario if one fails alone.
    pub fn minimised(self, program: &Runner) -> Result<Self> {
        let mut small = self.shrunk(program)?;
        if small.failure.symptom == Symptom::Timeout {
            match small.given_longer(program)? {
                Some(failure) => small.failure = failure,
                None => return Ok(Self { is_only_slow: true, ..small }),
            }
        }
        let split = if small.failure.is_format() { None } else { split(program, &small.failure)? };
        let Some(Split { count, failures, .. }) = split else { return Ok(small) };
        match failures.into_iter().next() {
            Some(alone) if alone.symptom != Symptom::Timeout => {
                small.showing(alone).shrunk(program)
            }
            Some(_) => Ok(small),
            None => Ok(Self { scenarios: Some(count), ..small }),
        }
    }

    /// Shrinks the input for as long as it has the same symptom.
    pub fn shrunk(self, program: &Runner) -> Result<Self> {
        let symptom = self.failure.symptom;
        self.shrunk_while(program, |failure| failure.symptom == symptom)
    }

    pub fn shrunk_while(
        self,
        program: &Runner,
        is_same_fault: impl Fn(&Failure) -> bool,
    ) -> Result<Self> {
        if program.judge.problem().is_interactive() {
            let obstacle = "the input of an interactive problem cannot be shrunk".to_owned();
            return Ok(Self { obstacle: Some(obstacle), ..self });
        }
        let Failure { mode, symptom, .. } = self.failure;
        let time = program.limit_to_repeat(&self.failure);
        let tries = if symptom.is_limit() { COSTLY_SHRINKING_TRIES } else { SHRINKING_TRIES };
        let mut smallest = self.failure.clone();
        let fails = |case: &Case| {
            let failure = program.run_for(mode, case, time)?.filter(&is_same_fault);
            Ok(failure.map(|failure| smallest = failure).is_some())
        };
        let budget = program.deadline.share(SHRINKING_SHARE).with_tries(tries);
        let shrunk = program.setting.inputs.shrink(&self.failure.case, budget, fails)?;
        Ok(Self { failure: smallest, obstacle: shrunk.obstacle, ..self })
    }

    /// What a shrunk timeout does with much more time. `None` means that the program is only slow:
    /// it then finishes, or its input is too large to tell.
    fn given_longer(&self, program: &Runner) -> Result<Option<Failure>> {
        /// How many times longer than while shrinking a program is given before it is said to hang.
        const GRACE: f64 = 12.0;
        let Failure { case, mode, .. } = &self.failure;
        if self.obstacle.is_some() {
            // A few bytes can ask for much work, and only shrinking would show whether these do.
            let is_basic = case.sample || program.slowest_pass().is_none();
            return Ok((is_basic && self.failure.is_tiny()).then(|| self.failure.clone()));
        }
        let long = program.limit_to_repeat(&self.failure).scaled(GRACE);
        let long = long.max(TimeSpan::secs(1)).min(program.limits.time);
        let outcome = program.run_for(*mode, case, long)?;
        Ok(outcome.filter(|it| it.symptom != Symptom::Timeout || it.is_tiny()))
    }

    /// The input, with what the judge's own build prints for it.
    pub fn example(&self, program: &Runner) -> Result<Example> {
        let Failure { case, mode, .. } = &self.failure;
        let judged = match *mode == program.judged() {
            true => Some(self.failure.clone()),
            false => program.run(program.judged(), case)?,
        };
        let shown = judged.as_ref().unwrap_or(&self.failure);
        let is_interactive = program.judge.problem().is_interactive();
        let source = program.setting.case(&self.first.case.name);
        // What an interactor reads is for judges only, even in a sample.
        let is_hidden = is_interactive && program.setting.keeps_secrets();
        let input = if is_hidden { Arc::default() } else { case.input.read()? };
        let inputs = &program.setting.inputs;
        let varied = inputs.text_of(case)?;
        let is_small = varied.len() <= SMALL_BYTES;
        let is_unchanged = inputs.text_of(&self.first.case)? == varied;
        let stuck = (!is_small && is_unchanged)
            .then(|| "no smaller valid input was found to fail".to_owned());
        let not_shrunk = self.obstacle.clone().or(stuck);
        let an_input = if is_small { "A small input" } else { "An input" };
        let mut caption = match (source, &not_shrunk) {
            (Some(source), Some(why)) => format!("Case {}, not shrunk: {why}", source.name),
            (None, Some(why)) => format!("A made-up input, not shrunk: {why}"),
            (Some(source), None) if is_unchanged => format!("Case {}", source.name),
            (Some(source), None) => format!("{an_input}, shrunk from {}", source.name),
            (None, None) => format!("{an_input}, made up in search of a failure"),
        };
        let inferred = !(source.is_some() && is_unchanged) && inputs.is_inferred()?;
        if !case.settings.args.is_empty() {
            caption += &format!(", with the arguments `{}`", case.settings.args.join(" "));
        }
        if inferred {
            caption += " (its format is inferred from the cases)";
        }
        let printed = judged.is_some() || matches!(shown.symptom, Symptom::Output(_));
        let file = |(name, data): &(String, Data)| {
            Ok((name.clone(), String::from_utf8_lossy(&data.read()?).into_owned()))
        };
        Ok(Example {
            caption: text::visible(caption),
            case: source.map(|source| source.name.clone()),
            not_shrunk,
            input: String::from_utf8_lossy(&input).into_owned(),
            expected: (!is_interactive).then(|| shown.expected.clone()),
            actual: (printed && !is_interactive).then(|| shown.stdout.clone()),
            transcript: shown.transcript.clone(),
            inferred,
            passes_by_luck: judged.is_none(),
            arguments: case.settings.args.clone(),
            files: case.settings.files.iter().map(file).collect::<Result<_>>()?,
        })
    }
}

/// Runs scenarios of a failed input alone, spread over it if it has many. `None` if the input is
/// not known to be made of several.
pub(super) fn split(program: &Runner, failure: &Failure) -> Result<Option<Split>> {
    let inputs = &program.setting.inputs;
    // In a format that is only inferred, any list may pass for scenarios.
    if inputs.is_inferred()? {
        return Ok(None);
    }
    let Some(scenarios) = inputs.scenarios(&failure.case)?.filter(|all| all.count() > 1) else {
        return Ok(None);
    };
    let count = scenarios.count();
    let most = if failure.symptom.is_limit() { MOST_ALONE / 2 } else { MOST_ALONE };
    let chosen: Vec<_> = (0..count).step_by(count.div_ceil(most)).collect();
    let time = program.limit_to_repeat(failure);
    let outcomes = program.engine().parallel(&chosen, |&index| {
        let alone = inputs.join(&scenarios, &[index])?;
        alone.map(|case| program.run_for(failure.mode, &case, time)).transpose()
    })?;
    let passed = chosen.iter().zip(&outcomes).filter(|(_, outcome)| matches!(outcome, Some(None)));
    let passed: Vec<_> = passed.map(|(&index, _)| index).collect();
    let passing = if passed.len() > 1 { inputs.join(&scenarios, &passed)? } else { None };
    let failures: Vec<_> = outcomes.into_iter().flatten().flatten().collect();
    // A scenario that is no valid input by itself shows nothing either way.
    Ok((passing.is_some() || !failures.is_empty()).then_some(Split { count, failures, passing }))
}
