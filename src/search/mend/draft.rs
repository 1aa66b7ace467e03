//! A program part of the way to being mended, and the changes that are still to be tried on it.

use std::rc::Rc;

use super::probe::{Outcome, Probe};
use crate::base::{Result, Source};
use crate::code::edits::{self, Clues, Cost, Mutation, Operator, Sighting};
use crate::code::outline::Outline;
use crate::code::schema::Schema;
use crate::code::syntax::Language;
use crate::search::variant::Variant;

/// How many failures the wording of the output is learnt from.
const MOST_SIGHTINGS: usize = 6;
/// How many changes of a batch may need a build of their own.
const MOST_ALONE: usize = 4;
/// The same where every change does.
const MOST_ALONE_ONLY: usize = 40;

/// One change that was kept.
pub(super) struct Change {
    /// The program before it.
    pub source: Source,
    pub path: String,
    pub mutation: Mutation,
    /// The probes on which it made a difference for the better, the smallest first.
    pub helped: Vec<usize>,
    /// How much nearer it came to the answers of the problem's own cases.
    pub gain: f32,
    /// How likely it is to have helped by accident.
    pub doubt: f32,
}

pub(super) struct Draft<'a> {
    pub variant: Variant<'a>,
    pub changes: Vec<Rc<Change>>,
    /// One for each probe.
    pub outcomes: Vec<Outcome>,
    /// For each file, the changes that have not been tried, the most natural first.
    untried: Option<Vec<Vec<Mutation>>>,
    /// How many batches have been taken.
    pub batches: usize,
    /// Raised once a better draft has made this one unlikely to be needed.
    pub delay: f32,
}

/// Changes to one file that are screened together.
pub(super) struct Batch {
    /// The index of the file's tree.
    pub tree: usize,
    pub mutations: Vec<Mutation>,
    pub together: Vec<usize>,
    pub alone: Vec<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(variant: Variant<'a>, changes: Vec<Rc<Change>>, outcomes: Vec<Outcome>) -> Self {
        Self { variant, changes, outcomes, untried: None, batches: 0, delay: 0.0 }
    }

    /// The indices of the probes that it fails.
    pub fn failing(&self) -> impl Iterator<Item = usize> {
        (0..self.outcomes.len()).filter(|&index| !self.outcomes[index].distance.is_passed())
    }

    pub fn is_spent(&self) -> bool {
        self.untried.as_ref().is_some_and(|files| files.iter().all(Vec::is_empty))
    }

    /// The next changes to try: a few hundred natural ones first, then more and stranger ones.
    pub fn next_batch(
        &mut self,
        probes: &[Probe],
        models: &[Outline],
        has_runner: bool,
    ) -> Result<Option<Batch>> {
        let mut untried = match self.untried.take() {
            Some(untried) => untried,
            None => self.proposals(probes, models)?,
        };
        let is_layout = self.outcomes.iter().all(|outcome| outcome.distance.is_layout());
        let cheapest = |(index, file): (usize, &Vec<Mutation>)| Some((file.first()?.cost, index));
        let next = untried.iter().enumerate().filter_map(cheapest).min();
        let batch = next.map(|(cheapest, index)| {
            let tree = &self.variant.trees()[index];
            let (dearest, most): (Cost, usize) = match (self.batches, tree.language()) {
                _ if !has_runner => (Cost::MAX, MOST_ALONE_ONLY),
                (0, Language::Java | Language::Rust) => (2, 250),
                (_, Language::Java | Language::Rust) => (Cost::MAX, 350),
                (0, _) => (2, 500),
                (1, _) => (4, 900),
                _ => (Cost::MAX, 1200),
            };
            let is_first = |it: &Mutation| match (self.batches, is_layout) {
                (0, true) => it.operator == Operator::Output && it.cost <= 3,
                _ => it.cost <= dearest.max(cheapest),
            };
            let mutations: Vec<_> =
                untried[index].extract_if(.., |it| is_first(it)).take(most).collect();
            let fits = Schema::can_hold(tree, &mutations);
            let (together, mut alone): (Vec<_>, Vec<_>) =
                (0..mutations.len()).partition(|&it| has_runner && fits[it]);
            alone.truncate(if has_runner { MOST_ALONE } else { MOST_ALONE_ONLY });
            Batch { tree: index, mutations, together, alone }
        });
        self.untried = Some(untried);
        self.batches += 1;
        Ok(batch)
    }

    fn proposals(&self, probes: &[Probe], models: &[Outline]) -> Result<Vec<Vec<Mutation>>> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let sighting = |index: usize| {
            let (input, actual) =
                (text(&probes[index].case.input.read()?), text(&self.outcomes[index].output));
            Ok(Sighting { input, expected: probes[index].answer.clone(), actual })
        };
        let failures =
            self.failing().take(MOST_SIGHTINGS).map(sighting).collect::<Result<Vec<_>>>()?;
        let clues = Clues { failures: &failures, models };
        let proposals = |tree| {
            let mut mutations = edits::mends(tree, &clues);
            // A change that needs a build of its own waits until the cheap ones have failed.
            let fits = Schema::can_hold(tree, &mutations);
            mutations
                .iter_mut()
                .zip(fits)
                .for_each(|(it, fits)| it.cost += if fits { 0 } else { 2 });
            mutations.sort_by_key(|mutation| mutation.cost);
            mutations
        };
        Ok(self.variant.trees().iter().map(proposals).collect())
    }
}
