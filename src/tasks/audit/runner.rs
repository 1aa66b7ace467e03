//! Judging mutants on the problem's cases, the likeliest killers first.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Operator;
use super::programs::{Mutated, Solution};
use crate::base::{Digest, Result, Verdict, lock};
use crate::judge::{self, Judge};
use crate::problem::Case;
use crate::search::budget::{Deadline, Stop, Timed};
use crate::search::recall::recall_if;

/// What the cases make of a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Judgement {
    Invalid,
    /// It builds to the same machine code as its solution.
    Equivalent,
    Passes,
    /// By the case with this index.
    Killed(usize, Verdict),
    /// No case rejects it, but the checker failed on some. This is never remembered.
    Unjudged,
}

/// How a solution does on the cases with no mistake planted.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Baseline {
    /// With its CPU time on each.
    Passes(Vec<Duration>),
    Fails(String),
}

/// A set of cases, and what has been learnt of them so far.
pub(super) struct MutantRunner<'a> {
    pub judge: Judge<'a>,
    pub deadline: Deadline,
    /// For each solution, a digest of all that can change a verdict.
    conditions: Vec<Digest>,
    baselines: Vec<OnceLock<Timed<Baseline>>>,
    kills: Mutex<HashMap<(Operator, usize), usize>>,
}

impl<'a> MutantRunner<'a> {
    pub fn new(judge: Judge<'a>, solutions: &[Solution], deadline: Deadline) -> Result<Self> {
        let conditions =
            |it: &Solution| judge.fingerprint(&it.variant.source, &judge::Options::default());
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
        let Some(program) = solution.variant.program()? else {
            return Ok(Baseline::Fails("it does not compile".to_owned()));
        };
        let mut times = Vec::new();
        for case in self.cases() {
            self.deadline.check()?;
            let result = self.judge.trial(&program, case)?.result;
            if !result.verdict.is_accepted() {
                return Ok(Baseline::Fails(format!("it gets {} on {}", result.verdict, case.name)));
            }
            times.push(result.cpu_time());
        }
        Ok(Baseline::Passes(times))
    }

    pub fn judgement(&self, mutated: &Mutated) -> Timed<Judgement> {
        let question = ("judgement", self.key(mutated));
        let is_final = |judgement: &Judgement| *judgement != Judgement::Unjudged;
        recall_if(self.judge.engine(), self.deadline, question, || self.run(mutated), is_final)
    }

    fn run(&self, mutated: &Mutated) -> Timed<Judgement> {
        let Some(program) = mutated.variant.program()? else { return Ok(Judgement::Invalid) };
        let original = mutated.site.solution.variant.program()?;
        if original.map(|it| it.digest()).transpose()? == Some(program.digest()?) {
            return Ok(Judgement::Equivalent);
        }
        let mut judgement = Judgement::Passes;
        for (index, _) in self.likeliest_first(mutated)? {
            self.deadline.check()?;
            match self.judge.trial(&program, &self.cases()[index])?.result.verdict {
                Verdict::Accepted => {}
                Verdict::JudgeError => judgement = Judgement::Unjudged,
                verdict => {
                    *self.kills().entry((mutated.mutation.operator, index)).or_default() += 1;
                    return Ok(Judgement::Killed(index, verdict));
                }
            }
        }
        Ok(judgement)
    }

    /// Another case that rejects a mutant, if `first` is not the only one. The mutant is killed
    /// either way, so one that is known to loop is not given the whole time limit again.
    pub fn second_killer(
        &self,
        mutated: &Mutated,
        first: usize,
        verdict: Verdict,
    ) -> Timed<Option<usize>> {
        let checker_failed = Cell::new(false);
        let find = || {
            for (index, usual) in self.likeliest_first(mutated)? {
                self.deadline.check()?;
                let (variant, case) = (&mutated.variant, &self.cases()[index]);
                let trial = match verdict {
                    _ if index == first => None,
                    Verdict::TimeLimitExceeded => {
                        variant.trial_for(case, variant.short_limit(usual))?
                    }
                    _ => variant.trial(case)?,
                };
                match trial.map(|trial| trial.result.verdict) {
                    None | Some(Verdict::Accepted) => {}
                    Some(Verdict::JudgeError) => checker_failed.set(true),
                    Some(_) => return Ok(Some(index)),
                }
            }
            Ok(None)
        };
        let question = (&*format!("killer besides {first}"), self.key(mutated));
        recall_if(self.judge.engine(), self.deadline, question, find, |_| !checker_failed.get())
    }

    fn key(&self, mutated: &Mutated) -> Digest {
        mutated.key(&self.conditions)
    }

    fn kills(&self) -> MutexGuard<'_, HashMap<(Operator, usize), usize>> {
        lock(&self.kills)
    }

    /// Each case with the solution's time on it. Those that have killed such mutants come first,
    /// then the quick ones, except that sizes and widths are tested by the heavy ones.
    fn likeliest_first(&self, mutated: &Mutated) -> Timed<Vec<(usize, Duration)>> {
        let Baseline::Passes(times) = self.baseline(mutated.site.solution)? else {
            return Ok(Vec::new());
        };
        let operator = mutated.mutation.operator;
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
