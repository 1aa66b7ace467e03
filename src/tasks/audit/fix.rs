//! `--fix`: adding the fewest cases that close the gaps.
//!
//! Closing the gap at one size of an array opens the next, so cases are chosen and then audited in
//! memory, round by round, until no gap is left. Only then is anything written.

use std::collections::BTreeSet;

use super::cover;
use super::examine::{Examined, Examiner};
use super::plan::Planned;
use super::programs::{Mutated, Solution};
use super::search::{Depth, Searcher};
use crate::base::Result;
use crate::code::edits::Mistake;
use crate::problem::{Case, Problem};
use crate::run::engine::Engine;
use crate::search::budget::{Deadline, in_time};

const MOST_ROUNDS: usize = 8;

pub(super) struct Fixer<'a, 's, 'p> {
    pub engine: &'a Engine,
    /// With all of its cases, whatever `--only` chose.
    pub problem: &'a Problem,
    pub solutions: &'a [Solution<'p>],
    pub searcher: &'a Searcher<'s>,
    pub deadline: Deadline,
}

/// The mutants that have to be killed, and the inputs that could do it.
struct Gaps<'j> {
    targets: Vec<Mutated<'j>>,
    inputs: Vec<Vec<u8>>,
}

impl Fixer<'_, '_, '_> {
    /// The cases to add, and whether they were seen to leave no gap.
    pub fn choose_cases(&self, audited: &[Examined]) -> Result<(Vec<Case>, bool)> {
        if !audited.iter().any(Examined::has_gap) {
            return Ok((Vec::new(), true));
        }
        // New cases can only kill more, but they also move the sizes at which arrays are tried.
        let moves = audited.iter().filter(|it| !it.has_gap() && it.threshold.is_some());
        let plan: Vec<_> =
            audited.iter().filter(|it| it.has_gap()).chain(moves).map(|it| it.planned).collect();
        // An extreme input often closes several gaps, though it was not the first to show any.
        let mut gaps = Gaps { targets: Vec::new(), inputs: self.searcher.extremes(self.deadline)? };
        let mut chosen = Vec::new();
        let mut complete = false;
        for _ in 0..MOST_ROUNDS {
            let known = gaps.targets.len();
            let examined_all = self.collect(&plan, &chosen, &mut gaps)?;
            if gaps.targets.len() == known {
                complete = examined_all;
                break;
            }
            chosen = self.choose(&mut gaps)?;
        }
        Ok((chosen, complete))
    }

    /// Audits the problem as if `chosen` were among its cases. Returns whether there was time.
    fn collect<'j>(
        &self,
        plan: &[&'j Planned<'j>],
        chosen: &[Case],
        gaps: &mut Gaps<'j>,
    ) -> Result<bool> {
        let mut amended = self.problem.clone();
        amended.cases.extend_from_slice(chosen);
        let examiner =
            Examiner::new(self.engine, &amended, self.solutions, self.searcher, self.deadline)?;
        self.engine.events().stage("checking for gaps that remain", Some(plan.len()));
        let examined = examiner.examine_all(plan, Depth::Full)?;
        for solution in self.solutions {
            if let Some(reason) = examiner.runner.objection(solution) {
                self.engine
                    .events()
                    .warn(format!("{} is not correct after all: {reason}", solution.name()));
            }
        }
        let open: Vec<_> = examined.iter().filter(|it| it.has_gap()).collect();
        self.engine.events().stage("seeking the most demanding inputs", Some(open.len()));
        let hardest = self.engine.parallel(&open, |examined| {
            self.hardest(&examiner, examined).inspect(|_| self.engine.events().advance(1))
        })?;
        let in_full = examined.len() == plan.len();
        for (mutated, input) in hardest.into_iter().flatten() {
            gaps.add(mutated, [input]);
        }
        for mutant in examined.into_iter().flat_map(|it| it.mutants) {
            if let Some(counterexamples) = mutant.counterexamples {
                gaps.add(
                    mutant.mutated,
                    counterexamples.map(|counterexample| counterexample.input),
                );
            }
        }
        Ok(in_full)
    }

    /// For a capacity with a gap: the largest size that any input is found to break, with that input.
    fn hardest<'j>(
        &self,
        examiner: &Examiner,
        examined: &Examined<'j>,
    ) -> Result<Option<(Mutated<'j>, Vec<u8>)>> {
        let (Mistake::Shrunk(capacity), Some(demanded)) =
            (&examined.planned.mistake, examined.threshold)
        else {
            return Ok(None);
        };
        let mut hardest = None;
        in_time(examiner.bisect(capacity, demanded.enough, |size| {
            let mutated = examined.planned.site.mutated(capacity.at(size));
            let counterexample =
                self.searcher.search(&mutated, Depth::Full, self.deadline)?.counterexample;
            Ok(counterexample
                .map(|counterexample| hardest = Some((mutated, counterexample.input)))
                .is_some())
        }))?;
        Ok(hardest)
    }

    /// The fewest inputs that break every target, and of those the smallest.
    fn choose(&self, gaps: &mut Gaps) -> Result<Vec<Case>> {
        gaps.inputs.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        gaps.inputs.dedup();
        self.engine.events().stage("choosing cases", Some(gaps.inputs.len()));
        let tried = self.engine.parallel(&gaps.inputs, |input| {
            self.propose(input, &gaps.targets).inspect(|_| self.engine.events().advance(1))
        })?;
        let (cases, broken): (Vec<_>, Vec<_>) = tried.into_iter().flatten().unzip();
        Ok(cover::fewest(&broken).into_iter().map(|index| cases[index].clone()).collect())
    }

    /// The input as a case, named after the most telling mistake that it shows, with the targets
    /// that it breaks. `None` if it breaks none.
    fn propose(
        &self,
        input: &[u8],
        targets: &[Mutated],
    ) -> Result<Option<(Case, BTreeSet<usize>)>> {
        let Some(case) = self.searcher.inputs.case(input)? else { return Ok(None) };
        let mut broken = BTreeSet::new();
        for (index, target) in targets.iter().enumerate() {
            broken.extend(self.searcher.breaks(target, &case)?.map(|_| index));
        }
        let operator = broken.iter().map(|&index| targets[index].mutation.operator).min();
        Ok(operator.map(|it| (Case { name: format!("secret/audit-{it}"), ..case }, broken)))
    }
}

impl<'j> Gaps<'j> {
    fn add(&mut self, target: Mutated<'j>, inputs: impl IntoIterator<Item = Vec<u8>>) {
        self.targets.push(target);
        self.inputs.extend(inputs);
    }
}
