//! From one mistake to its mutants, and to what the cases and a search make of each.

use super::bench::{Baseline, Bench, Fate};
use super::bisect::{Hints, Threshold};
use super::budget::{Deadline, Timed, in_time};
use super::outcome::{Demand, Mutant, Status};
use super::plan::Job;
use super::search::{Depth, Searcher, Witness};
use super::specimen::{Site, Solution, Specimen};
use crate::base::Result;
use crate::code::edits::{Capacity, Mistake};
use crate::judge::Judge;
use crate::problem::Problem;
use crate::run::engine::Engine;

/// A mutant, with all that is known of it.
pub(super) struct Tested<'a> {
    pub specimen: Specimen<'a>,
    pub entry: Mutant,
    /// For a gap: the input that was found, and the one that it shrank to.
    pub witnesses: Option<[Witness; 2]>,
}

/// What came of one job.
pub(super) struct Examined<'a> {
    pub job: &'a Job<'a>,
    /// A capacity gives two: the largest size that the cases reject, and the next.
    pub mutants: Vec<Tested<'a>>,
    pub threshold: Option<Threshold>,
}

impl Examined<'_> {
    pub fn has_gap(&self) -> bool {
        self.mutants.iter().any(|mutant| mutant.witnesses.is_some())
    }

    /// Whether a longer search could still show a gap.
    pub fn has_survivor(&self) -> bool {
        self.mutants
            .iter()
            .any(|it| it.entry.status == Status::Survived && it.entry.inputs_tried > 0)
    }

    pub fn demand(&self) -> Option<Demand> {
        let Mistake::Shrunk(capacity) = &self.job.mistake else { return None };
        Some(Demand {
            file: self.job.site.file(),
            line: capacity.line,
            array: capacity.array.clone(),
            size: capacity.size,
            demanded: self.threshold?.enough,
        })
    }
}

/// Examines mistakes against one set of cases.
pub(super) struct Examiner<'a, 's> {
    pub bench: Bench<'a>,
    searcher: &'a Searcher<'s>,
    pub hints: Hints,
}

impl<'a, 's> Examiner<'a, 's> {
    pub fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        solutions: &[Solution],
        searcher: &'a Searcher<'s>,
        deadline: Deadline,
    ) -> Result<Self> {
        let bench = Bench::new(Judge::new(engine, problem)?, solutions, deadline)?;
        Ok(Self { bench, searcher, hints: Hints::of(problem)? })
    }

    /// The jobs that there was time for, in their order.
    pub fn examine_all<'j>(&self, jobs: &[&'j Job<'j>], depth: Depth) -> Result<Vec<Examined<'j>>> {
        let engine = self.bench.judge.engine();
        let examined = engine.parallel(jobs, |job| {
            in_time(self.examine(job, depth)).inspect(|_| engine.events().advance(1))
        })?;
        Ok(examined.into_iter().flatten().collect())
    }

    fn examine<'j>(&self, job: &'j Job<'j>, depth: Depth) -> Timed<Examined<'j>> {
        let mut examined = Examined { job, mutants: Vec::new(), threshold: None };
        if let Baseline::Fails(_) = self.bench.baseline(job.site.solution)? {
            return Ok(examined);
        }
        let mutations = match &job.mistake {
            Mistake::Single(mutation) => vec![mutation.clone()],
            Mistake::Shrunk(capacity) => {
                let (sizes, threshold) = self.telling_sizes(job.site, capacity)?;
                examined.threshold = threshold;
                sizes.into_iter().map(|size| capacity.at(size)).collect()
            }
        };
        for mutation in mutations {
            examined.mutants.push(self.test(job.site.mutated(mutation), depth)?);
        }
        Ok(examined)
    }

    /// The sizes on either side of what the cases demand, or else one that does not compile.
    fn telling_sizes(
        &self,
        site: Site,
        capacity: &Capacity,
    ) -> Timed<(Vec<u64>, Option<Threshold>)> {
        let widest = Threshold::widest(capacity);
        let mut invalid = None;
        let found = widest.narrowed(capacity, &self.hints, |size| {
            if invalid.is_some() {
                return Ok(true);
            }
            let fate = self.bench.fate(&site.mutated(capacity.at(size)))?;
            invalid = (fate == Fate::Invalid).then_some(size);
            Ok(!matches!(fate, Fate::Passes | Fate::Equivalent))
        })?;
        if let Some(size) = invalid {
            return Ok((vec![size], None));
        }
        let sizes = [found.too_small, found.enough].into_iter();
        Ok((
            sizes.filter(|&size| widest.too_small < size && size < widest.enough).collect(),
            Some(found),
        ))
    }

    fn test<'j>(&self, specimen: Specimen<'j>, depth: Depth) -> Timed<Tested<'j>> {
        let mut entry = specimen.entry(Status::Survived);
        match self.bench.fate(&specimen)? {
            Fate::Invalid => entry.status = Status::Invalid,
            Fate::Equivalent => entry.equivalent = true,
            Fate::Killed(first, verdict) => {
                let second = self.bench.second_killer(&specimen, first, verdict)?;
                let killers =
                    [first].into_iter().chain(second).filter_map(|at| self.bench.cases().get(at));
                entry.killed_by = killers.map(|case| case.name.clone()).collect();
                (entry.status, entry.verdict) = (Status::Killed, Some(verdict));
            }
            Fate::Passes => return self.search(specimen, entry, depth),
        }
        Ok(Tested { specimen, entry, witnesses: None })
    }

    fn search<'j>(
        &self,
        specimen: Specimen<'j>,
        mut entry: Mutant,
        depth: Depth,
    ) -> Timed<Tested<'j>> {
        let searched = self.searcher.search(&specimen, depth, self.bench.deadline)?;
        entry.inputs_tried = searched.tried;
        let Some(found) = searched.witness else {
            return Ok(Tested { specimen, entry, witnesses: None });
        };
        let shrunk = self.searcher.shrunk(&specimen, &found, self.bench.deadline)?;
        (entry.status, entry.verdict) = (Status::Gap, Some(shrunk.verdict));
        (entry.input, entry.message) = (Some(shrunk.input.clone()), Some(shrunk.message.clone()));
        Ok(Tested { specimen, entry, witnesses: Some([found, shrunk]) })
    }
}
