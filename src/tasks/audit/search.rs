//! Looking for a valid input that breaks a mutant which the cases accept.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::bench::patience;
use super::budget::{Deadline, Timed, recall, recall_if};
use super::specimen::{Solution, Specimen};
use crate::base::{CaseResult, Digest, Result, TimeSpan, Verdict};
use crate::judge::jury::Jury;
use crate::judge::{self, Judge};
use crate::problem::{Case, Problem};
use crate::search::inputs::{Budget, Inputs, Order};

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
pub(super) struct Witness {
    pub input: Vec<u8>,
    pub verdict: Verdict,
    pub message: String,
    /// The solution's CPU time on it.
    usual: Duration,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Searched {
    pub tried: usize,
    pub witness: Option<Witness>,
}

pub(super) struct Searcher<'a> {
    judge: &'a Judge<'a>,
    hunt: Inputs<'a>,
    /// Why no input can be made, if none can.
    pub obstacle: Option<&'static str>,
    /// For each solution, a digest of all that can change what a search finds.
    conditions: Vec<Digest>,
}

impl<'a> Searcher<'a> {
    pub fn new(judge: &'a Judge<'a>, jury: &'a Jury<'a>, solutions: &[Solution]) -> Result<Self> {
        let (engine, problem) = (judge.engine(), judge.problem());
        // With a grammar the inputs owe nothing to the cases, so searches outlive changes to them.
        let mut rules = problem.clone();
        if jury.grammar()?.is_some() {
            (rules.cases, rules.scoring) = (Vec::new(), None);
        }
        let (rules, inputs) = (Judge::new(engine, &rules)?, origin_of_inputs(problem, jury)?);
        let conditions = |solution: &Solution| {
            let judging = rules.fingerprint(&solution.code.source, &judge::Options::default())?;
            Ok(Digest::keyed("search").with(judging).with(inputs).finish())
        };
        let conditions = solutions.iter().map(conditions).collect::<Result<_>>()?;
        let hunt = Inputs::new(engine, jury, SEED);
        Ok(Self { judge, obstacle: hunt.obstacle()?, hunt, conditions })
    }

    /// An input with its answer; `None` if it is not valid.
    pub fn case(&self, input: &[u8]) -> Result<Option<Case>> {
        self.hunt.case(input)
    }

    /// The inputs that every search opens with: the largest there are, and some small ones.
    pub fn extremes(&self, deadline: Deadline) -> Result<Vec<Vec<u8>>> {
        let inputs = Mutex::new(Vec::new());
        self.hunt.search(
            Order::BothEnds,
            Budget { tries: EXTREMES, deadline: deadline.0 },
            |case| {
                let input = case.input.read()?.to_vec();
                inputs.lock().unwrap_or_else(PoisonError::into_inner).push(input);
                Ok(None::<()>)
            },
        )?;
        Ok(inputs.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn search(&self, specimen: &Specimen, depth: Depth, deadline: Deadline) -> Timed<Searched> {
        if self.obstacle.is_some() {
            return Ok(Searched::default());
        }
        let tries = depth.tries(specimen.site.solution);
        recall(
            self.judge.engine(),
            deadline,
            (&format!("search of {tries}"), self.key(specimen)),
            || {
                let budget = Budget { tries, deadline: deadline.0 };
                let search = self
                    .hunt
                    .search(Order::BothEnds, budget, |case| self.breaks(specimen, case))?;
                if search.found.is_none() && search.tried < tries {
                    deadline.check()?;
                }
                Ok(Searched {
                    tried: search.tried,
                    witness: search.found.map(|(_, witness)| witness),
                })
            },
        )
    }

    /// The smallest witness that can be had from this one.
    pub fn shrunk(
        &self,
        specimen: &Specimen,
        witness: &Witness,
        deadline: Deadline,
    ) -> Timed<Witness> {
        let key = Digest::keyed("witness").with(self.key(specimen)).with(&witness.input).finish();
        let deadline = deadline.max(Deadline::after(SHRINKING_TIME));
        let work =
            || Ok(self.shrink(specimen, witness, deadline)?.unwrap_or_else(|| witness.clone()));
        recall_if(self.judge.engine(), deadline, ("shrunk", key), work, |_| {
            deadline.check().is_ok()
        })
    }

    fn shrink(
        &self,
        specimen: &Specimen,
        witness: &Witness,
        deadline: Deadline,
    ) -> Result<Option<Witness>> {
        let program = specimen.code.program(self.judge)?;
        let (Some(program), Some(case)) = (program, self.case(&witness.input)?) else {
            return Ok(None);
        };
        let budget =
            Budget { tries: Depth::Full.tries(specimen.site.solution), deadline: deadline.0 };
        let shrunk = self.hunt.shrink(&case, budget, |case| {
            let trial = self.judge.glance(program, case, patience(witness.usual))?;
            Ok(trial.result.verdict == witness.verdict)
        })?;
        self.breaks(specimen, &shrunk.case)
    }

    /// Judges both programs on the case as submissions would be judged.
    pub fn breaks(&self, specimen: &Specimen, case: &Case) -> Result<Option<Witness>> {
        let solution = specimen.site.solution;
        let (Some(mutant), Some(original)) =
            (specimen.code.program(self.judge)?, solution.code.program(self.judge)?)
        else {
            return Ok(None);
        };
        let failure = self.judge.trial(mutant, case)?.result;
        if matches!(failure.verdict, Verdict::Accepted | Verdict::JudgeError) {
            return Ok(None);
        }
        let control = self.judge.trial(original, case)?.result;
        if !control.verdict.is_accepted() {
            solution.failure.get_or_init(|| control.verdict);
            return Ok(None);
        }
        let usual = control.cpu_time();
        let is_real = match failure.verdict {
            // A solution that only just passes shows nothing by being slowed a little.
            Verdict::TimeLimitExceeded => usual * 2 < self.judge.limits(original).time.0,
            // What a stray write does can change from run to run, and a case must not rest on luck.
            _ => !self.judge.trial(mutant, case)?.result.verdict.is_accepted(),
        };
        let CaseResult { verdict, message, .. } = failure;
        Ok(if is_real {
            Some(Witness { input: case.input.read()?.to_vec(), verdict, message, usual })
        } else {
            None
        })
    }

    fn key(&self, specimen: &Specimen) -> Digest {
        specimen.key(self.conditions[specimen.site.solution.index])
    }
}

/// A digest of all that makes, validates and answers inputs.
fn origin_of_inputs(problem: &Problem, jury: &Jury) -> Result<Digest> {
    let mut digester =
        Digest::keyed("inputs").with_debug((jury.has_generator(), jury.generator_args()?));
    for path in &problem.grammars {
        digester = digester.with(problem.grammar_text(path)?);
    }
    for validator in &problem.validators {
        digester = digester.with(validator.program.read()?.digest()).with_each(&validator.args);
    }
    for program in problem.generator.iter().chain(jury.reference()?) {
        digester = digester.with(program.read()?.digest());
    }
    Ok(digester.finish())
}
