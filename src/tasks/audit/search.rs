//! Looking for a valid input that breaks a mutant which the cases accept.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::outcome::WrongSolution;
use super::programs::{Mutated, Solution};
use crate::base::{CaseResult, Digest, Error, Result, TimeSpan, Verdict, lock};
use crate::judge::Judge;
use crate::judge::jury::Jury;
use crate::problem::{Case, Problem};
use crate::run::engine::{Engine, Program};
use crate::search::budget::{Budget, Deadline, Timed};
use crate::search::inputs::{Evidence, Inputs, Order};
use crate::search::recall::{self, recall_if};

/// Fixed, so that a second audit tries the inputs that `--fix` chose its cases from.
const SEED: u64 = 0;
const EXTREMES: usize = 24;
/// Shrinking gets this long even when the budget is spent: a gap is of little use with a huge input.
const SHRINKING_TIME: TimeSpan = TimeSpan::secs(2);

/// Every survivor gets a quick search before any gets a full one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Depth {
    Quick,
    Full,
}

impl Depth {
    fn tries(self, solution: &Solution) -> usize {
        match (self, solution.is_slow()) {
            (Self::Quick, true) => 16,
            (Self::Quick, false) => 32,
            (Self::Full, true) => 64,
            (Self::Full, false) => 256,
        }
    }
}

/// A valid input that the solution gets right and the mutant does not.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Counterexample {
    pub input: Vec<u8>,
    pub verdict: Verdict,
    pub message: String,
    /// The solution's CPU time on it.
    usual: Duration,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Searched {
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
}

pub(super) struct Searcher<'a> {
    engine: &'a Engine,
    pub inputs: Inputs<'a>,
    /// Why no input can be made, if none can.
    pub obstacle: Option<&'static str>,
    /// For each solution, a digest of all that can change what a search finds.
    conditions: Vec<Digest>,
}

impl<'a> Searcher<'a> {
    pub fn new(engine: &'a Engine, jury: &'a Jury<'a>, solutions: &[Solution]) -> Result<Self> {
        let problem = jury.problem();
        let inputs = Inputs::new(engine, jury, SEED, Evidence::AllCases);
        // The origin covers whatever the inputs owe to the cases, so searches outlive other changes.
        let rules = Problem { cases: Vec::new(), scoring: None, ..problem.clone() };
        let (rules, origin) = (Judge::new(engine, &rules)?, inputs.origin()?);
        let conditions = solutions.iter().map(|it| recall::key(&rules, origin, &it.variant.source));
        let conditions = conditions.collect::<Result<_>>()?;
        Ok(Self { engine, obstacle: inputs.obstacle()?, inputs, conditions })
    }

    /// The inputs that every search opens with: the largest there are, and some small ones.
    pub fn extremes(&self, deadline: Deadline) -> Result<Vec<Vec<u8>>> {
        let inputs = Mutex::new(Vec::new());
        self.inputs.search(Order::BothEnds, Budget { tries: EXTREMES, deadline }, |case| {
            let input = self.inputs.text_of(case)?.to_vec();
            lock(&inputs).push(input);
            Ok(None::<()>)
        })?;
        Ok(inputs.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn search(&self, mutated: &Mutated, depth: Depth, deadline: Deadline) -> Timed<Searched> {
        if self.obstacle.is_some() {
            return Ok(Searched::default());
        }
        let (tries, checker_failed) = (depth.tries(mutated.site.solution), AtomicBool::new(false));
        let work = || {
            let budget = Budget { tries, deadline };
            let search = self.inputs.search(Order::BothEnds, budget, |case| {
                self.attempt(mutated, case, || checker_failed.store(true, Relaxed))
            })?;
            if search.found.is_none() && search.tried < tries {
                deadline.check()?;
            }
            Ok(Searched { tried: search.tried, counterexample: search.found.map(|(_, it)| it) })
        };
        let question = (&*format!("search of {tries}"), self.key(mutated));
        recall_if(self.engine, deadline, question, work, |_| !checker_failed.load(Relaxed))
    }

    /// A valid input that a solution itself gets wrong. A guessed input is not held against it, and
    /// nor is a time limit, which an accepted program in a slow language may well miss.
    pub fn flaw_in(&self, solution: &Solution, deadline: Deadline) -> Timed<Option<WrongSolution>> {
        if self.obstacle.is_some() || self.inputs.is_inferred()? {
            return Ok(None);
        }
        let fails = |case: &Case| {
            let result = solution.variant.trial(case)?.map(|trial| trial.result);
            let is_wrong = |result: &CaseResult| {
                use Verdict::{Accepted, JudgeError, TimeLimitExceeded};
                !matches!(result.verdict, Accepted | JudgeError | TimeLimitExceeded)
            };
            Ok(result.filter(is_wrong))
        };
        let work = || {
            let budget = deadline.with_tries(Depth::Quick.tries(solution));
            let Some((case, result)) = self.inputs.search(Order::BothEnds, budget, fails)?.found
            else {
                return deadline.check().map(|()| None);
            };
            Ok(Some((self.inputs.text_of(&case)?.to_vec(), result.verdict, result.message)))
        };
        let question = ("own flaw", self.conditions[solution.index]);
        let found = recall_if(self.engine, deadline, question, work, |_| true)?;
        let file = solution.name().to_owned();
        Ok(found.map(|(input, verdict, message)| WrongSolution { file, verdict, input, message }))
    }

    /// The smallest counterexample that can be had from this one.
    pub fn shrunk(
        &self,
        mutated: &Mutated,
        counterexample: &Counterexample,
        deadline: Deadline,
    ) -> Timed<Counterexample> {
        let key = Digest::keyed("counterexample")
            .with(self.key(mutated))
            .with(&counterexample.input)
            .finish();
        let deadline = deadline.max(Deadline::after(SHRINKING_TIME));
        let work = || {
            Ok(self
                .shrink(mutated, counterexample, deadline)?
                .unwrap_or_else(|| counterexample.clone()))
        };
        recall_if(self.engine, deadline, ("shrunk", key), work, |_| deadline.check().is_ok())
    }

    fn shrink(
        &self,
        mutated: &Mutated,
        counterexample: &Counterexample,
        deadline: Deadline,
    ) -> Result<Option<Counterexample>> {
        let Some(case) = self.inputs.case(&counterexample.input)? else { return Ok(None) };
        let budget = Budget { tries: Depth::Full.tries(mutated.site.solution), deadline };
        let limit = mutated.variant.short_limit(counterexample.usual);
        let shrunk = self.inputs.shrink(&case, budget, |case| {
            let trial = mutated.variant.trial_for(case, limit)?;
            Ok(trial.is_some_and(|trial| trial.result.verdict == counterexample.verdict))
        })?;
        self.breaks(mutated, &shrunk.case)
    }

    /// Judges both programs on the case as submissions would be judged.
    pub fn breaks(&self, mutated: &Mutated, case: &Case) -> Result<Option<Counterexample>> {
        self.attempt(mutated, case, || {})
    }

    fn attempt(
        &self,
        mutated: &Mutated,
        case: &Case,
        on_checker_failure: impl Fn(),
    ) -> Result<Option<Counterexample>> {
        let (judge, solution) = (mutated.variant.judge, mutated.site.solution);
        let (Some(mutant), Some(original)) =
            (mutated.variant.program()?, solution.variant.program()?)
        else {
            return Ok(None);
        };
        let judged = |program: &Program| -> Result<_> {
            let result = judge.trial(program, case)?.result;
            if result.verdict == Verdict::JudgeError {
                on_checker_failure();
                return Ok(None);
            }
            Ok(Some(result))
        };
        let failure =
            || Ok::<_, Error>(judged(&mutant)?.filter(|result| !result.verdict.is_accepted()));
        let Some(CaseResult { verdict, message, .. }) = failure()? else { return Ok(None) };
        let Some(control) = judged(&original)? else { return Ok(None) };
        if !control.verdict.is_accepted() {
            return Ok(None);
        }
        let usual = control.cpu_time();
        let is_real = match verdict {
            // A solution that only just passes shows nothing by being slowed a little.
            Verdict::TimeLimitExceeded => usual * 2 < judge.limits(&original).time.0,
            // What a stray write does can change from run to run, and a case must not rest on luck.
            _ => failure()?.is_some(),
        };
        let input = self.inputs.text_of(case)?.to_vec();
        Ok(is_real.then_some(Counterexample { input, verdict, message, usual }))
    }

    fn key(&self, mutated: &Mutated) -> Digest {
        mutated.key(&self.conditions)
    }
}
