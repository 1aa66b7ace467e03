//! Judging mutants on the problem's cases, the likeliest killers first.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Operator;
use super::budget::{Deadline, Stop, Timed, recall, recall_if};
use super::specimen::{Solution, Specimen};
use crate::base::{Digest, Result, TimeSpan, Verdict};
use crate::judge::{self, Judge};
use crate::problem::Case;
use crate::run::engine::Program;

/// What the cases make of a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Fate {
    Invalid,
    /// It builds to the same machine code as its solution.
    Equivalent,
    Passes,
    /// By the case with this index.
    Killed(usize, Verdict),
}

/// How a solution does on the cases with no mistake planted.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Baseline {
    /// With its CPU time on each.
    Passes(Vec<Duration>),
    Fails(String),
}

/// A set of cases, and what has been learnt of them so far.
pub(super) struct Bench<'a> {
    pub judge: Judge<'a>,
    pub deadline: Deadline,
    /// For each solution, a digest of all that can change a verdict.
    conditions: Vec<Digest>,
    baselines: Vec<OnceLock<Timed<Baseline>>>,
    kills: Mutex<HashMap<(Operator, usize), usize>>,
}

impl<'a> Bench<'a> {
    pub fn new(judge: Judge<'a>, solutions: &[Solution], deadline: Deadline) -> Result<Self> {
        let conditions =
            |it: &Solution| judge.fingerprint(&it.code.source, &judge::Options::default());
        Ok(Self {
            deadline,
            conditions: solutions.iter().map(conditions).collect::<Result<_>>()?,
            baselines: solutions.iter().map(|_| OnceLock::new()).collect(),
            kills: Mutex::default(),
            judge,
        })
    }

    pub fn cases(&self) -> &'a [Case] {
        &self.judge.problem().cases
    }

    /// Why the cases were found not to accept a solution as it stands.
    pub fn objection(&self, solution: &Solution) -> Option<&str> {
        match self.baselines[solution.index].get()? {
            Ok(Baseline::Fails(reason)) => Some(reason),
            _ => None,
        }
    }

    pub fn baseline(&self, solution: &Solution) -> Timed<&Baseline> {
        let question = ("baseline", self.conditions[solution.index]);
        // A failure may be the fault of a busy machine, and would shut the solution out for good.
        let passes = |baseline: &Baseline| matches!(baseline, Baseline::Passes(_));
        let measure = || {
            recall_if(
                self.judge.engine(),
                self.deadline,
                question,
                || self.measure(solution),
                passes,
            )
        };
        self.baselines[solution.index].get_or_init(measure).as_ref().map_err(Stop::clone)
    }

    fn measure(&self, solution: &Solution) -> Timed<Baseline> {
        let Some(program) = solution.code.program(&self.judge)? else {
            return Ok(Baseline::Fails("it does not compile".to_owned()));
        };
        let mut times = Vec::new();
        for case in self.cases() {
            self.deadline.check()?;
            let result = self.judge.trial(program, case)?.result;
            if !result.verdict.is_accepted() {
                return Ok(Baseline::Fails(format!("it gets {} on {}", result.verdict, case.name)));
            }
            times.push(result.cpu_time());
        }
        Ok(Baseline::Passes(times))
    }

    pub fn fate(&self, specimen: &Specimen) -> Timed<Fate> {
        recall(self.judge.engine(), self.deadline, ("fate", self.key(specimen)), || {
            let Some(program) = specimen.code.program(&self.judge)? else {
                return Ok(Fate::Invalid);
            };
            let original = specimen.site.solution.code.program(&self.judge)?;
            if original.map(Program::digest).transpose()? == Some(program.digest()?) {
                return Ok(Fate::Equivalent);
            }
            for (index, _) in self.likeliest_first(specimen)? {
                self.deadline.check()?;
                let verdict = self.judge.trial(program, &self.cases()[index])?.result.verdict;
                if !verdict.is_accepted() {
                    *self.kills().entry((specimen.mutation.operator, index)).or_default() += 1;
                    return Ok(Fate::Killed(index, verdict));
                }
            }
            Ok(Fate::Passes)
        })
    }

    /// Another case that rejects a mutant, if `first` is not the only one. Its fate does not hang on
    /// this, so a mutant that is known to loop is not given the whole time limit to prove it again.
    pub fn second_killer(
        &self,
        specimen: &Specimen,
        first: usize,
        verdict: Verdict,
    ) -> Timed<Option<usize>> {
        let question = format!("killer besides {first}");
        recall(self.judge.engine(), self.deadline, (&question, self.key(specimen)), || {
            let Some(program) = specimen.code.program(&self.judge)? else { return Ok(None) };
            for (index, usual) in
                self.likeliest_first(specimen)?.into_iter().filter(|it| it.0 != first)
            {
                self.deadline.check()?;
                let case = &self.cases()[index];
                let trial = match verdict {
                    Verdict::TimeLimitExceeded => {
                        self.judge.glance(program, case, patience(usual))?
                    }
                    _ => self.judge.trial(program, case)?,
                };
                if !trial.result.verdict.is_accepted() {
                    return Ok(Some(index));
                }
            }
            Ok(None)
        })
    }

    fn key(&self, specimen: &Specimen) -> Digest {
        specimen.key(self.conditions[specimen.site.solution.index])
    }

    fn kills(&self) -> MutexGuard<'_, HashMap<(Operator, usize), usize>> {
        self.kills.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each case with the solution's time on it. Those that have killed such mutants come first,
    /// then the quick ones, except that sizes and widths are tested by the heavy ones.
    fn likeliest_first(&self, specimen: &Specimen) -> Timed<Vec<(usize, Duration)>> {
        let Baseline::Passes(times) = self.baseline(specimen.site.solution)? else {
            return Ok(Vec::new());
        };
        let operator = specimen.mutation.operator;
        let mut order: Vec<_> = times.iter().copied().enumerate().collect();
        order.sort_by_key(|&(_, time)| time);
        if matches!(operator, Operator::Capacity | Operator::Narrow) {
            order.reverse();
        }
        let kills = self.kills();
        order.sort_by_key(|&(index, _)| Reverse(kills.get(&(operator, index))));
        Ok(order)
    }
}

/// How long a mutant may run before it looks stuck, where its solution takes `usual`.
pub(super) fn patience(usual: Duration) -> TimeSpan {
    TimeSpan(usual * 4 + Duration::from_millis(50))
}
