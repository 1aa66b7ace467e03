//! Running a batch of changes on a probe: as one schema where that can be done, else one by one.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::probe::{Outcome, Probe};
use crate::base::{Limits, Result, TimeSpan};
use crate::code::edits::Mutation;
use crate::code::schema::{Allowance, End, PLAN, REPORT, Record, Schema};
use crate::code::syntax::{Language, Tree};
use crate::problem::Data;
use crate::run::engine::{Build, BuildMode, Program};
use crate::search::variant::{Variant, roomy};

/// How often a schema is built again without the changes that do not compile.
const MOST_BUILDS: usize = 6;
/// How often a runner is started again after a change that took it down.
const MOST_RESTARTS: usize = 3;

/// Some changes to one file of a program, ready to run. They are known by their indices.
pub(super) struct Screen<'a> {
    base: &'a Variant<'a>,
    language: Language,
    schemas: Vec<(Schema, Program)>,
    alone: HashMap<usize, Variant<'a>>,
    stops: AtomicUsize,
    /// The changes that compiled, or may yet.
    pub changes: Vec<usize>,
}

/// Whether a runner can judge this probe, which it does by what is printed.
pub(super) fn suits(base: &Variant, probe: &Probe) -> bool {
    base.judge.is_decided_by_stdout(&probe.case)
}

impl<'a> Screen<'a> {
    /// `together` go into a schema, and each of `alone` gets an ordinary build when it is first run.
    pub fn build(
        base: &'a Variant<'a>,
        tree: &Tree,
        mutations: &[Mutation],
        together: Vec<usize>,
        alone: &[usize],
    ) -> Result<Self> {
        let alone: HashMap<_, _> = alone
            .iter()
            .map(|&index| (index, base.edited(tree, &mutations[index].edits)))
            .collect();
        base.expect_copies(base.judge.mode(), alone.len());
        let mut screen = Self {
            base,
            language: tree.language(),
            schemas: Vec::new(),
            stops: AtomicUsize::new(0),
            changes: alone.keys().copied().collect(),
            alone,
        };
        let mut waiting = vec![together];
        waiting.retain(|chosen| !chosen.is_empty() || screen.alone.is_empty());
        for _ in 0..MOST_BUILDS {
            let Some(mut chosen) = waiting.pop() else { break };
            let schema = Schema::new(tree, mutations, &chosen);
            match base
                .judge
                .build_as(&base.source.with_file(schema.file.clone()), BuildMode::Draft)?
            {
                Build::Ready(program) => {
                    screen.changes.extend(chosen);
                    screen.schemas.push((schema, program));
                }
                Build::Failed(failure) => {
                    let blamed = schema.blamed(&failure.log);
                    if !blamed.is_empty() {
                        chosen.retain(|index| !blamed.contains(index));
                        waiting.push(chosen);
                    } else if chosen.len() > 1 {
                        waiting.extend([chosen.split_off(chosen.len() / 2), chosen]);
                    }
                }
                Build::Unavailable(reason) => return Err(reason),
            }
        }
        screen.changes.sort_unstable();
        Ok(screen)
    }

    /// How many runs have been stopped, each of which took its whole allowance or crashed.
    pub fn stops(&self) -> usize {
        self.stops.load(Ordering::Relaxed)
    }

    /// How the program does as it stands.
    pub fn original(&self, probe: &Probe) -> Result<Outcome> {
        match self.schemas.first().filter(|_| suits(self.base, probe)) {
            Some(built) => {
                Ok(self.together(built, probe, &[])?.remove(&None).unwrap_or_else(Outcome::stopped))
            }
            None => judged(self.base, probe),
        }
    }

    /// How each of some changes does, in their order.
    pub fn run(&self, probe: &Probe, changes: &[usize]) -> Result<Vec<Outcome>> {
        let mut outcomes = BTreeMap::new();
        for built in &self.schemas {
            let own: Vec<_> = changes.iter().copied().filter(|&index| built.0.has(index)).collect();
            if !own.is_empty() {
                outcomes.extend(self.together(built, probe, &own)?);
            }
        }
        let outcome = |index: &usize| match self.alone.get(index) {
            Some(variant) => judged(variant, probe),
            None => Ok(outcomes.remove(&Some(*index)).unwrap_or_else(Outcome::stopped)),
        };
        changes.iter().map(outcome).collect()
    }

    fn together(
        &self,
        (schema, program): &(Schema, Program),
        probe: &Probe,
        mut changes: &[usize],
    ) -> Result<BTreeMap<Option<usize>, Outcome>> {
        let judge = self.base.judge;
        let mut outcomes: BTreeMap<_, Outcome> = BTreeMap::new();
        for _ in 0..=MOST_RESTARTS {
            let plan = [(
                PLAN.to_owned(),
                Data::of(schema.plan(self.allowance(probe, changes.len()), changes)),
            )];
            let time = TimeSpan(Duration::from_millis(2000 + 25 * changes.len() as u64));
            let limits = Limits { time, ..roomy(judge.limits(program)) };
            let run = judge.run_on(program, &probe.case, limits, &plan, &[REPORT])?;
            let report = run.files.iter().find(|file| file.path == REPORT);
            let mut done = 0;
            for Record { change, end, output } in
                report.into_iter().flat_map(|it| Record::all_of(&it.bytes))
            {
                let outcome = match (end, outcomes.get(&None)) {
                    (End::Unreached, Some(original)) => original.clone(),
                    _ => probe.outcome(judge, end, output)?,
                };
                outcomes.insert(change, outcome);
                self.stops.fetch_add(usize::from(end == End::Stopped), Ordering::Relaxed);
                done += usize::from(change.is_some());
            }
            match changes.get(done + 1..) {
                Some(rest) if !rest.is_empty() && !outcomes.is_empty() => changes = rest,
                _ => break,
            }
        }
        Ok(outcomes)
    }

    /// A few changes can each be given long, and thousands cannot.
    fn allowance(&self, probe: &Probe, count: usize) -> Allowance {
        let (size, count) = (probe.size() as u64, count as u64 + 1);
        let milliseconds = match self.language {
            Language::Python => (15 + size / 50).max(400 / count).min(100),
            _ => 100,
        };
        let turns = (50_000 + 50 * size).max(8_000_000 / count).min(2_000_000);
        Allowance {
            first_turns: 2_000_000,
            turns,
            milliseconds,
            output_bytes: 4 * probe.answer.len() + 1024,
        }
    }
}

/// An ordinary run of an ordinary build.
pub(super) fn judged(variant: &Variant, probe: &Probe) -> Result<Outcome> {
    let Some(trial) = variant.trial_for(&probe.case, variant.short_limit(Duration::ZERO))? else {
        return Ok(Outcome::stopped());
    };
    let is_accepted = trial.result.verdict.is_accepted();
    Ok(match is_accepted || trial.run.outcome.succeeded() {
        true => probe
            .measured(is_accepted, &trial.run.stdout.head(4 * probe.answer.len() as u64 + 1024)),
        false => Outcome::stopped(),
    })
}
