//! From one mistake to its mutants, and to what the cases and a search make of each.

use super::outcome::{Mutant, RequiredSize, Status};
use super::plan::Planned;
use super::programs::{Mutated, Site, Solution};
use super::runner::{Baseline, Judgement, MutantRunner};
use super::search::{Counterexample, Depth, Searcher};
use crate::base::{Result, Verdict};
use crate::code::edits::{Capacity, Mistake};
use crate::judge::Judge;
use crate::problem::Problem;
use crate::run::engine::Engine;
use crate::search::bisect::{LikelySizes, Sizes, Threshold, UNCAPPED};
use crate::search::budget::{Deadline, Timed, in_time};

/// A mutant, with all that is known of it.
pub(super) struct Tested<'a> {
    pub mutated: Mutated<'a>,
    pub entry: Mutant,
    /// For a gap: the input that was found, and the one that it shrank to.
    pub counterexamples: Option<[Counterexample; 2]>,
}

/// What came of one planned mistake.
pub(super) struct Examined<'a> {
    pub planned: &'a Planned<'a>,
    /// A capacity gives two: the largest size that the cases reject, and the next.
    pub mutants: Vec<Tested<'a>>,
    pub threshold: Option<Threshold>,
}

impl Examined<'_> {
    pub fn has_gap(&self) -> bool {
        self.mutants.iter().any(|mutant| mutant.counterexamples.is_some())
    }

    /// Whether a longer search could still show a gap.
    fn has_survivor(&self) -> bool {
        self.mutants
            .iter()
            .any(|it| it.entry.status == Status::Survived && it.entry.inputs_tried > 0)
    }

    pub fn required_size(&self) -> Option<RequiredSize> {
        let Mistake::Shrunk(capacity) = &self.planned.mistake else { return None };
        Some(RequiredSize {
            file: self.planned.site.file(),
            line: capacity.line,
            array: capacity.array.clone(),
            size: capacity.size,
            demanded: self.threshold?.enough,
        })
    }
}

/// Examines mistakes against one set of cases.
pub(super) struct Examiner<'a, 's> {
    pub runner: MutantRunner<'a>,
    searcher: &'a Searcher<'s>,
    likely: LikelySizes,
}

impl<'a, 's> Examiner<'a, 's> {
    pub fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        solutions: &[Solution],
        searcher: &'a Searcher<'s>,
        deadline: Deadline,
    ) -> Result<Self> {
        let runner = MutantRunner::new(Judge::new(engine, problem)?, solutions, deadline)?;
        Ok(Self { runner, searcher, likely: LikelySizes::of(problem)? })
    }

    /// The mistakes that there was time for, in their order.
    pub fn examine_all<'j>(
        &self,
        plan: &[&'j Planned<'j>],
        depth: Depth,
    ) -> Result<Vec<Examined<'j>>> {
        let engine = self.runner.judge.engine();
        let examined = engine.parallel(plan, |planned| {
            in_time(self.examine(planned, depth)).inspect(|_| engine.events().advance(1))
        })?;
        Ok(examined.into_iter().flatten().collect())
    }

    /// Every mistake with a quick search, then the survivors with a full one. Also returns for how
    /// many of those there was no time.
    pub fn examine_plan<'j>(&self, plan: &'j [Planned<'j>]) -> Result<(Vec<Examined<'j>>, usize)> {
        let events = self.runner.judge.engine().events();
        events.stage("judging mutants", Some(plan.len()));
        let mut examined = self.examine_all(&Vec::from_iter(plan), Depth::Quick)?;
        let doubtful: Vec<_> =
            examined.iter().filter(|it| it.has_survivor()).map(|it| it.planned).collect();
        events.stage("searching for inputs that break the survivors", Some(doubtful.len()));
        let searched = self.examine_all(&doubtful, Depth::Full)?;
        let cut_short = doubtful.len() - searched.len();
        for better in searched {
            let quick = examined.iter_mut().find(|it| std::ptr::eq(it.planned, better.planned));
            if let Some(quick) = quick {
                *quick = better;
            }
        }
        Ok((examined, cut_short))
    }

    fn examine<'j>(&self, planned: &'j Planned<'j>, depth: Depth) -> Timed<Examined<'j>> {
        let mut examined = Examined { planned, mutants: Vec::new(), threshold: None };
        if let Baseline::Fails(_) = self.runner.baseline(planned.site.solution)? {
            return Ok(examined);
        }
        let mutations = match &planned.mistake {
            Mistake::Single(mutation) => vec![mutation.clone()],
            Mistake::Shrunk(capacity) => {
                let (sizes, threshold) = self.telling_sizes(planned.site, capacity)?;
                examined.threshold = threshold;
                sizes.into_iter().map(|size| capacity.at(size)).collect()
            }
        };
        for mutation in mutations {
            examined.mutants.push(self.test(planned.site.mutated(mutation), depth)?);
        }
        Ok(examined)
    }

    /// Finds the least size, above one that is `too_small`, for which `is_too_small` does not hold.
    pub fn bisect(
        &self,
        capacity: &Capacity,
        too_small: u64,
        is_too_small: impl FnMut(u64) -> Timed<bool>,
    ) -> Timed<Threshold> {
        let sizes = match capacity.size {
            _ if capacity.is_masked => Sizes::PowersOfTwo,
            Some(_) => Sizes::JustBelow(&self.likely),
            None => Sizes::Any(&self.likely),
        };
        let mut threshold = Threshold { too_small, enough: capacity.size.unwrap_or(UNCAPPED) };
        threshold.narrow(sizes, is_too_small).map(|()| threshold)
    }

    /// The sizes on either side of what the cases demand, or else one that cannot be judged.
    fn telling_sizes(
        &self,
        site: Site,
        capacity: &Capacity,
    ) -> Timed<(Vec<u64>, Option<Threshold>)> {
        let mut invalid = None;
        let found = self.bisect(capacity, 0, |size| {
            if invalid.is_some() {
                return Ok(true);
            }
            let judgement = self.runner.judgement(&site.mutated(capacity.at(size)))?;
            invalid = matches!(judgement, Judgement::Invalid | Judgement::Unjudged).then_some(size);
            Ok(!matches!(judgement, Judgement::Passes | Judgement::Equivalent))
        })?;
        if let Some(size) = invalid {
            return Ok((vec![size], None));
        }
        let sizes = [found.too_small, found.enough].into_iter();
        Ok((
            sizes.filter(|&size| 0 < size && size < capacity.size.unwrap_or(UNCAPPED)).collect(),
            Some(found),
        ))
    }

    fn test<'j>(&self, mutated: Mutated<'j>, depth: Depth) -> Timed<Tested<'j>> {
        let mut entry = mutated.entry();
        match self.runner.judgement(&mutated)? {
            Judgement::Invalid => entry.status = Status::Invalid,
            Judgement::Unjudged => {
                (entry.status, entry.verdict) = (Status::Unjudged, Some(Verdict::JudgeError));
            }
            Judgement::Equivalent => entry.equivalent = true,
            Judgement::Killed(first, verdict) => {
                let second = self.runner.second_killer(&mutated, first, verdict)?;
                let killers =
                    [first].into_iter().chain(second).filter_map(|at| self.runner.cases().get(at));
                entry.killed_by = killers.map(|case| case.name.clone()).collect();
                (entry.status, entry.verdict) = (Status::Killed, Some(verdict));
            }
            Judgement::Passes => return self.search(mutated, entry, depth),
        }
        Ok(Tested { mutated, entry, counterexamples: None })
    }

    fn search<'j>(
        &self,
        mutated: Mutated<'j>,
        mut entry: Mutant,
        depth: Depth,
    ) -> Timed<Tested<'j>> {
        let searched = self.searcher.search(&mutated, depth, self.runner.deadline)?;
        entry.inputs_tried = searched.tried;
        let Some(found) = searched.counterexample else {
            return Ok(Tested { mutated, entry, counterexamples: None });
        };
        let shrunk = self.searcher.shrunk(&mutated, &found, self.runner.deadline)?;
        (entry.status, entry.verdict) = (Status::Gap, Some(shrunk.verdict));
        (entry.input, entry.message) = (Some(shrunk.input.clone()), Some(shrunk.message.clone()));
        Ok(Tested { mutated, entry, counterexamples: Some([found, shrunk]) })
    }
}
