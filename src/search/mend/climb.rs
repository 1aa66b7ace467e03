//! The search itself: which draft to work on next, and when to stop.

use std::collections::HashSet;
use std::rc::Rc;

use super::distance::Distance;
use super::draft::{Batch, Change, Draft};
use super::heats::{self, Finisher};
use super::merit::{SURE, behaviour, doubt, is_more_than_luck, total};
use super::probe::{self, Outcome, Probe};
use super::proof::{self, Extent, Proof};
use super::screen::{self, Screen};
use super::{Request, patch};
use crate::base::{Digest, Result, Source};
use crate::code::outline::Outline;
use crate::code::syntax::Language;
use crate::problem::Case;
use crate::search::variant::Variant;

/// A mend that changes more is a rewrite.
const MOST_LINES: usize = 5;
const MOST_BATCHES: usize = 20;
/// How many changes of one batch are worked on further, and how many may be put to the proof.
const MOST_KEPT: usize = 3;
const MOST_PROOFS: usize = 4;

/// How much a search does, which follows what builds and runs cost in its language.
struct Effort {
    /// How many changes may be tried, and as how many of them a build and a stopped run count.
    tries: usize,
    build: usize,
    stop: usize,
    /// How many cases of each kind are probes.
    given: usize,
    made_up: usize,
}

impl Effort {
    fn of(language: Language) -> Self {
        let [tries, build, stop, given, made_up] = match language {
            Language::C => [9000, 100, 0, 24, 12],
            Language::Cpp => [3500, 300, 1, 16, 8],
            Language::Python => [6000, 100, 12, 20, 8],
            Language::Rust => [2000, 100, 1, 24, 12],
            Language::Java => [1500, 100, 1, 8, 4],
        };
        Self { tries, build, stop, given, made_up }
    }
}

/// The best program that the search came to.
pub(super) struct Found {
    pub source: Source,
    pub changes: Vec<Rc<Change>>,
    pub probes: Vec<Probe>,
    pub proof: Proof,
    pub cases_before: usize,
}

struct Climb<'a> {
    request: &'a Request<'a>,
    probes: Vec<Probe>,
    /// Whether changes can be screened in a schema.
    has_runner: bool,
    /// The first is the program as it was handed in.
    drafts: Vec<Draft<'a>>,
    /// The sources and the behaviours of the drafts so far.
    seen: HashSet<Digest>,
    /// How many runs of the last batch were stopped.
    stops: usize,
}

pub(super) fn run(request: &Request) -> Result<Option<Found>> {
    let variant = Variant::new(request.judge, request.source.clone());
    let Some(language) = variant.trees().first().map(|tree| tree.language()) else {
        return Ok(None);
    };
    let Effort { mut tries, build, stop, given, made_up } = Effort::of(language);
    // Outside Python, each made-up call is compiled into a build of its own.
    let has_built_calls = request.judge.problem().has_calls() && language != Language::Python;
    let made_up = if has_built_calls { 0 } else { made_up };
    let mut probes = probe::smallest(request.cases, false, given)?;
    probes.extend(probe::smallest(request.inputs, true, made_up)?);
    let shown = request.shown;
    let is_shown = |case: &Case| case.name == shown.name && case.input.size() == shown.input.size();
    probes.splice(0..0, Probe::of(shown, !request.cases.iter().any(is_shown))?);
    let has_runner = probes.iter().all(|probe| screen::suits(&variant, probe));
    let drafts = vec![Draft::new(variant, Vec::new(), Vec::new())];
    let mut climb = Climb { request, probes, has_runner, drafts, seen: HashSet::new(), stops: 0 };
    let models: Vec<_> =
        request.models.iter().map(|it| Variant::new(request.judge, it.clone())).collect();
    let models: Vec<_> = models.iter().flat_map(Variant::trees).map(Outline::of).collect();
    climb.catch_up(0)?;
    if climb.drafts[0].failing().next().is_none() {
        // It fails only where no probe looks, or else only in an ordinary build.
        let failed = proof::attempt(request, &climb.drafts[0].variant, Extent::FirstFailure)?;
        climb.add_probe(failed)?;
    }
    if climb.drafts[0].failing().next().is_none() {
        let first = &climb.drafts[0].variant;
        let outcomes =
            request.judge.engine().parallel(&climb.probes, |it| screen::judged(first, it))?;
        (climb.drafts[0].outcomes, climb.has_runner) = (outcomes, false);
    }
    for _ in 0..MOST_BATCHES {
        let Some(at) = climb.most_promising().filter(|_| tries > 0 && !request.deadline.is_past())
        else {
            break;
        };
        climb.catch_up(at)?;
        let Some(batch) = climb.drafts[at].next_batch(&climb.probes, &models, climb.has_runner)?
        else {
            continue;
        };
        tries -= (batch.together.len() + build * (1 + batch.alone.len())).min(tries);
        if let Some((draft, proof)) = climb.try_batch(at, batch)? {
            return climb.found(draft, proof).map(Some);
        }
        tries = tries.saturating_sub(stop * climb.stops);
    }
    climb.best_partial()
}

impl<'a> Climb<'a> {
    /// Runs a draft on the probes that it has not met.
    fn catch_up(&mut self, at: usize) -> Result<()> {
        let draft = &self.drafts[at];
        let new = &self.probes[draft.outcomes.len()..];
        if !new.is_empty() {
            let outcomes = self.outcomes(&draft.variant, new)?;
            self.drafts[at].outcomes.extend(outcomes);
        }
        Ok(())
    }

    fn outcomes(&self, variant: &Variant, probes: &[Probe]) -> Result<Vec<Outcome>> {
        let Some(tree) = variant.trees().iter().max_by_key(|tree| tree.text().len()) else {
            return Ok(vec![Outcome::stopped(); probes.len()]);
        };
        if !self.has_runner {
            return variant.judge.engine().parallel(probes, |probe| screen::judged(variant, probe));
        }
        let screen = Screen::build(variant, tree, &[], Vec::new(), &[])?;
        variant.judge.engine().parallel(probes, |probe| screen.original(probe))
    }

    /// Screens from now on with a case that showed up a program which had passed every probe.
    fn add_probe(&mut self, proof: Option<Proof>) -> Result<()> {
        let failed = proof.into_iter().flat_map(|proof| proof.failed).next();
        if let Some((case, is_made_up)) = failed {
            self.probes.extend(Probe::of(&case, is_made_up)?);
        }
        self.catch_up(0)
    }

    /// A near draft comes before a far one, and one change that is a little strange before two.
    fn most_promising(&self) -> Option<usize> {
        let first = &self.drafts[0];
        let promise = |draft: &Draft| {
            let left =
                total(&draft.outcomes) / total(&first.outcomes[..draft.outcomes.len()]).max(0.01);
            // The second batch is nearly as natural as the first, and the later ones are not.
            let spent = if draft.batches == 1 { 0.7 } else { 1.6 * draft.batches as f32 };
            3.0 * left
                + spent
                + draft.changes.iter().map(|change| change.doubt).sum::<f32>()
                + draft.delay
        };
        let is_open = |draft: &Draft| {
            !draft.is_spent()
                && (draft.failing().next().is_some() || draft.outcomes.len() < self.probes.len())
        };
        let open = self.drafts.iter().enumerate().filter(|(_, draft)| is_open(draft));
        open.min_by(|(_, a), (_, b)| promise(a).total_cmp(&promise(b))).map(|(at, _)| at)
    }

    /// Keeps the changes that help as new drafts, and returns the first that is proved right.
    fn try_batch(&mut self, at: usize, batch: Batch) -> Result<Option<(Draft<'a>, Proof)>> {
        let parent = &self.drafts[at];
        let tree = &parent.variant.trees()[batch.tree];
        let screen = Screen::build(
            &parent.variant,
            tree,
            &batch.mutations,
            batch.together.clone(),
            &batch.alone,
        )?;
        let finishers =
            heats::run(&screen, parent, &self.probes, &batch.mutations, self.request.deadline)?;
        self.stops = screen.stops();
        let (mut winners, mut helpers) = (Vec::new(), Vec::<Draft>::new());
        for finisher in finishers {
            let is_winner = finisher.outcomes.iter().all(|it| it.distance.is_passed());
            let is_known = self.seen.contains(&behaviour(&finisher.outcomes));
            if !is_winner && (helpers.len() == MOST_KEPT || is_known) {
                continue;
            }
            let draft = self.after(parent, &batch, finisher);
            let lines = patch::lines_changed(self.request.source, &draft.variant.source);
            if lines <= MOST_LINES && self.seen.insert(draft.variant.source.digest()) {
                self.seen.insert(behaviour(&draft.outcomes));
                if is_winner { winners.push((lines, draft)) } else { helpers.push(draft) }
            }
        }
        if winners.is_empty() && !helpers.is_empty() && self.was_only_cut_short(&mut helpers[0])? {
            winners.push((0, helpers.remove(0)));
        }
        // Little is gained by going on without a change that has been borne out.
        if helpers.first().and_then(|it| it.changes.last()).is_some_and(|it| it.doubt == SURE) {
            self.drafts[at].delay += 2.0;
        }
        for (rank, mut draft) in helpers.into_iter().enumerate() {
            draft.delay = rank as f32;
            self.drafts.push(draft);
        }
        winners.sort_by_key(|(lines, draft)| {
            draft.changes.last().map(|it| usize::from(it.mutation.cost) + lines)
        });
        for (_, draft) in winners.into_iter().take(MOST_PROOFS) {
            match proof::attempt(self.request, &draft.variant, Extent::FirstFailure)? {
                Some(proof) if proof.failed.is_empty() => return Ok(Some((draft, proof))),
                None => {}
                proof => {
                    self.add_probe(proof)?;
                    self.drafts.push(draft);
                }
            }
        }
        Ok(None)
    }

    /// A right program may need more turns than a schema allows. So where a draft fails only by
    /// being stopped, an ordinary build has the last word.
    fn was_only_cut_short(&self, draft: &mut Draft) -> Result<bool> {
        let failing: Vec<_> = draft.failing().collect();
        if failing.iter().any(|&index| draft.outcomes[index].distance != Distance::STOPPED) {
            return Ok(false);
        }
        for index in failing {
            draft.outcomes[index] = screen::judged(&draft.variant, &self.probes[index])?;
            if !draft.outcomes[index].distance.is_passed() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn after(&self, parent: &Draft<'a>, batch: &Batch, finisher: Finisher) -> Draft<'a> {
        let (tree, mutation) =
            (&parent.variant.trees()[batch.tree], batch.mutations[finisher.change].clone());
        let gain =
            |index: usize| parent.outcomes[index].distance.0 - finisher.outcomes[index].distance.0;
        let helped: Vec<_> = parent.failing().filter(|&index| gain(index) > 0.0).collect();
        let gain = helped
            .iter()
            .filter(|&&index| !self.probes[index].is_made_up)
            .map(|&index| gain(index))
            .sum();
        let variant = parent.variant.edited(tree, &mutation.edits);
        // A change to what was just changed is usually the search wandering.
        let is_again = |it: &Rc<Change>| it.mutation.line == mutation.line && it.doubt > SURE;
        let doubt = doubt(&mutation, &parent.outcomes, &finisher.outcomes);
        let doubt =
            doubt + f32::from(u8::from(doubt > SURE && parent.changes.iter().any(is_again)));
        let change = Change {
            source: parent.variant.source.clone(),
            path: tree.path().to_owned(),
            mutation,
            helped,
            gain,
            doubt,
        };
        Draft::new(variant, [&parent.changes[..], &[Rc::new(change)]].concat(), finisher.outcomes)
    }

    /// Undoes each earlier change that a later one has made needless.
    fn found(self, draft: Draft<'a>, mut proof: Proof) -> Result<Found> {
        let (request, mut variant) = (self.request, draft.variant);
        let earlier =
            if proof.failed.is_empty() { draft.changes.len().saturating_sub(1) } else { 0 };
        for change in draft.changes.iter().take(earlier) {
            let Some(source) =
                patch::without(request.source, &variant.source, &draft.changes, change)
            else {
                continue;
            };
            let simpler = Variant::new(request.judge, source);
            if self.outcomes(&simpler, &self.probes)?.iter().all(|it| it.distance.is_passed())
                && let Some(other) = proof::attempt(request, &simpler, Extent::FirstFailure)?
                    .filter(|it| it.failed.is_empty())
            {
                (variant, proof) = (simpler, other);
            }
        }
        Ok(Found {
            source: variant.source,
            changes: draft.changes,
            probes: self.probes,
            proof,
            cases_before: 0,
        })
    }

    /// The draft that passes most of the problem's own cases, if it gains some and loses no probe.
    fn best_partial(mut self) -> Result<Option<Found>> {
        let passes = |draft: &Draft| {
            let given =
                draft.outcomes.iter().zip(&self.probes).filter(|(_, probe)| !probe.is_made_up);
            given.filter(|(outcome, _)| outcome.distance.is_passed()).count()
        };
        let first = &self.drafts[0];
        let breaks_none = |draft: &Draft| {
            draft.failing().all(|index| !first.outcomes[index].distance.is_passed())
        };
        let worth = |draft: &Draft| {
            let cost: f32 = draft.changes.iter().map(|it| 1.0 + f32::from(it.mutation.cost)).sum();
            passes(draft) as f32 - 0.2 * cost - 0.1 * total(&draft.outcomes)
        };
        let better = self
            .drafts
            .iter()
            .enumerate()
            .filter(|(_, it)| passes(it) > passes(first) && breaks_none(it))
            .filter(|(_, it)| is_more_than_luck(&it.changes, &first.outcomes, &it.outcomes));
        let Some((at, _)) = better.max_by(|(_, a), (_, b)| worth(a).total_cmp(&worth(b))) else {
            return Ok(None);
        };
        let draft = self.drafts.swap_remove(at);
        let attempt = |variant| proof::attempt(self.request, variant, Extent::EveryCase);
        let (Some(before), Some(proof)) =
            (attempt(&self.drafts[0].variant)?, attempt(&draft.variant)?)
        else {
            return Ok(None);
        };
        let is_old = |(case, is_made_up): &(Case, bool)| {
            *is_made_up || before.failed.iter().any(|(old, _)| old.name == case.name)
        };
        if proof.cases <= before.cases || !proof.failed.iter().all(is_old) {
            return Ok(None);
        }
        Ok(Some(Found { cases_before: before.cases, ..self.found(draft, proof)? }))
    }
}
