//! Arrays and rings that are too small, and the size that they need.

use std::ops::RangeInclusive;
use std::time::Instant;

use super::{Conclusion, Sequel, named};
use crate::base::text::{clip, thousands};
use crate::base::{FindingKind, Result, SourceFile};
use crate::code::probes::sizes::{self, Resizing, Ring};
use crate::code::symptoms::{Crash, Overrun};
use crate::code::syntax::{Array, Tree};
use crate::problem::Case;
use crate::tasks::explain::exhibit::Exhibit;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::subject::{Lens, Subject, roomy};
use crate::tasks::explain::{Finding, Secrecy};

/// How many elements an array is given so as to watch it, at the first try and at the second.
const AMPLE: [u64; 2] = [1 << 18, 1 << 23];
/// The largest dimension that is taken for the parts of one element.
const TUPLE: u64 = 4;
/// How many times larger a ring is made to see whether that helps.
const RING_FACTOR: u64 = 256;
/// The most failing inputs that each size is tried on.
const MOST_INPUTS: usize = 24;

/// Arrays of one size that overflow are one fault.
pub(super) fn identity(overrun: &Overrun) -> Option<String> {
    let size = overrun.declared.as_ref().and_then(|array| array.sizes.first());
    size.map(|size| size.text.clone()).or_else(|| overrun.array.clone())
}

/// Says whether the array is too small, and by how much, or the index is wrong.
pub(super) fn advise(
    subject: &Subject,
    small: &Exhibit,
    crash: &Crash,
    overrun: &Overrun,
    finding: &mut Finding,
) -> Result<()> {
    const CHECK_FIRST: &str =
        "the index may be used before it is checked, or a bound may be off by one";
    if overrun.index.is_some_and(|index| index < 0) {
        finding.guess("check that the index is not negative before it is used, not after");
        return Ok(());
    }
    let tree = crash.place.as_ref().and_then(|place| subject.tree_at(place));
    let sizes = overrun.declared.iter().flat_map(|array| &array.sizes).map(|size| size.value);
    let sizes: Option<Vec<_>> = sizes.collect();
    let (Some(tree), Some(array), Some(sizes)) = (tree, &overrun.declared, sizes) else {
        finding.guess(CHECK_FIRST);
        return Ok(());
    };
    if overrun.index.is_none() && crash.place.as_ref().is_some_and(|at| at.text.contains("%s")) {
        finding.guess("a string takes one `char` more than its length, for the `\\0` at its end");
    }
    let gauge = Gauge { subject, small, tree, overrun, array, sizes };
    let name = &array.name;
    let grown = gauge.names();
    match gauge.measure()? {
        Reading::Unknown => finding.guess(format!("`{name}` may be too small, or {CHECK_FIRST}")),
        Reading::NoCure => {
            finding.observe(format!("with {grown} made larger, this input still fails"));
            finding.guess(CHECK_FIRST);
        }
        Reading::Between(range) => tell_need(subject, small, &in_words(range), finding),
        Reading::Needs(needs) => {
            finding.observe(format!("with {grown} made larger, this input is answered correctly"));
            let shown: Vec<_> = needs.iter().map(thousands).collect();
            tell_need(subject, small, &shown.join(" x "), finding);
            let is_near = needs.iter().zip(&gauge.sizes).all(|(need, size)| *need <= size + 2);
            finding.guess(match is_near {
                true => format!("`{name}` is only just too small, or a bound is off by one"),
                false => format!("size `{name}` for the largest input that the statement allows"),
            });
        }
    }
    Ok(())
}

fn tell_need(subject: &Subject, small: &Exhibit, need: &str, finding: &mut Finding) {
    let explainer = subject.explainer;
    if explainer.options.secrecy == Secrecy::Keep {
        return;
    }
    if explainer.problem.cases.iter().any(|case| case.name == small.original.name) {
        finding.observe(format!("the problem's cases need {need}"));
    } else {
        finding.observe(format!("the inputs tried need {need}, and others may need more"));
    }
}

fn in_words(range: RangeInclusive<u64>) -> String {
    match range.into_inner() {
        (least, most) if least == most => thousands(most),
        (least, most) => format!("{} to {}", thousands(least), thousands(most)),
    }
}

enum Reading {
    Unknown,
    /// The example fails however large the array is.
    NoCure,
    /// The size of each dimension.
    Needs(Vec<u64>),
    /// The size, as nearly as there was time to find it.
    Between(RangeInclusive<u64>),
}

/// Measures one array of a fixed size.
struct Gauge<'g, 'a> {
    subject: &'g Subject<'a>,
    small: &'g Exhibit,
    tree: &'g Tree,
    overrun: &'g Overrun,
    array: &'g Array,
    sizes: Vec<u64>,
}

impl Gauge<'_, '_> {
    /// What a dimension becomes so that the whole array has `ample` elements. One as small as the
    /// 2 of `queue[N][2]` holds the parts of an element, and stays.
    fn grown(&self, ample: u64, size: u64) -> u64 {
        let long = self.sizes.iter().filter(|&&size| size > TUPLE).count();
        if size <= TUPLE && long > 0 && size != self.overrun.size.unwrap_or(size) {
            return size;
        }
        let growing = if long > 0 { long } else { self.sizes.len() };
        ((ample as f64).powf(1.0 / growing as f64) as u64).max(size.saturating_mul(2))
    }

    fn resized(&self, ample: u64) -> Resizing {
        sizes::resized(self.tree, &self.array.sizes, |size| self.grown(ample, size))
    }

    /// The arrays that the experiment enlarges: `` `x`, `y` and `z` ``.
    fn names(&self) -> String {
        let names = self.resized(AMPLE[0]).names;
        let mut names: Vec<_> = names.iter().map(|name| format!("`{}`", clip(name, 40))).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }

    fn measure(&self) -> Result<Reading> {
        if !self.tree.language().is_c_family() {
            return Ok(Reading::Unknown);
        }
        let mut reading = Reading::Unknown;
        for ample in AMPLE {
            let grown = |size| self.grown(ample, size);
            let probe = sizes::watching(self.tree, self.array, self.resized(ample).edits);
            let Some(watched) = self.subject.variant(probe, Lens::Judged)? else { break };
            if !passes(&watched, &self.small.failure.case)? {
                return Ok(Reading::NoCure);
            }
            let used = self.used(&watched)?;
            let fits =
                |used: &Vec<u64>| used.iter().zip(&self.sizes).all(|(n, &size)| *n <= grown(size));
            if let Some(used) = used.filter(fits) {
                let exceeds = used.iter().zip(&self.sizes).any(|(used, size)| used > size);
                reading = if exceeds { Reading::Needs(used) } else { self.bisect(ample)? };
                break;
            }
        }
        Ok(reading)
    }

    /// The most of each dimension that any input uses, unless the array overflowed again.
    fn used(&self, watched: &Subject) -> Result<Option<Vec<u64>>> {
        let limits = roomy(self.subject.limits()?);
        let readings =
            self.subject.explainer.engine.parallel(&inputs(self.subject, self.small), |case| {
                let Some((program, trial)) = watched.trial(Lens::Judged, case, limits)? else {
                    return Ok(None);
                };
                let stderr = program.stderr_of(&trial.run);
                let again = stderr.contains("out of bounds") || stderr.contains("size()");
                Ok(if again { None } else { Some(sizes::used(&stderr).unwrap_or_default()) })
            })?;
        let readings: Option<Vec<_>> = readings.into_iter().collect();
        Ok(readings.map(|readings| {
            let most = |at| readings.iter().filter_map(|used| used.get(at).copied()).max();
            (0..self.sizes.len()).map(|at| most(at).unwrap_or_default()).collect()
        }))
    }

    /// For an array that is filled through a pointer, where no subscript shows its use.
    fn bisect(&self, ample: u64) -> Result<Reading> {
        let &[size] = self.sizes.as_slice() else { return Ok(Reading::Unknown) };
        let holding =
            |new| self.tree.rewritten(&sizes::resized(self.tree, &self.array.sizes, |_| new).edits);
        let need = least_size(self.subject, self.small, size, ample, false, holding)?;
        Ok(need.map_or(Reading::Unknown, Reading::Between))
    }
}

/// A ring that wraps over its own contents breaks no bound, so only a larger one gives it away.
pub(super) fn ring<'a>(subject: &Subject<'a>, small: &Exhibit) -> Result<Option<Conclusion<'a>>> {
    let Some(tree) = subject.main_tree() else { return Ok(None) };
    for ring in Ring::all_in(tree).into_iter().take(3) {
        let ample = ring.size.saturating_mul(if ring.size < 1 << 14 { RING_FACTOR } else { 8 });
        let Some(larger) = subject.variant(ring.holding(tree, ample), Lens::Judged)? else {
            continue;
        };
        if !passes(&larger, &small.failure.case)? {
            continue;
        }
        let (name, size) = (named(&ring.array.name, ring.array.line), thousands(ring.size));
        let message =
            format!("{name} is too small: it wraps round at {size} and overwrites itself");
        let mut finding = Finding::new(FindingKind::OutOfBounds, message);
        finding.observe("with the ring made larger, this input is answered correctly");
        if tree.language().is_c_family() {
            let holding = |size| ring.holding(tree, size);
            if let Some(range) =
                least_size(subject, small, ring.size, ample, ring.is_masked(), holding)?
            {
                // Some overwritten entries do no harm, so the least size is not sharp.
                tell_need(subject, small, &format!("about {}", in_words(range)), &mut finding);
            }
        }
        finding.guess("a ring must hold all that is ever waiting in it at once");
        let conclusion = Conclusion::new(finding.at(subject.place(tree, ring.array.line)), small);
        return Ok(Some(conclusion.public().then(Sequel::any_output())));
    }
    Ok(None)
}

/// Whether a copy with a larger array answers correctly, whatever the array costs.
fn passes(larger: &Subject, case: &Case) -> Result<bool> {
    let trial = larger.trial(Lens::Judged, case, roomy(larger.limits()?))?;
    Ok(trial.is_some_and(|(_, trial)| trial.result.verdict.is_accepted()))
}

/// The problem's cases, and the input that the fault was found on.
fn inputs<'s>(subject: &'s Subject, small: &'s Exhibit) -> Vec<&'s Case> {
    subject.explainer.problem.cases.iter().chain([&small.original]).collect()
}

/// The least size above `size` at which no input shows the fault, by doubling and then halving.
/// It is a range if time runs out, and `None` if no size up to `ample` will do.
fn least_size(
    subject: &Subject,
    small: &Exhibit,
    size: u64,
    ample: u64,
    only_doubles: bool,
    holding: impl Fn(u64) -> SourceFile,
) -> Result<Option<RangeInclusive<u64>>> {
    let Failure { lens, symptom, .. } = small.failure;
    let engine = subject.explainer.engine;
    let failing = |program: &Subject, cases: &[&Case]| -> Result<Vec<Case>> {
        let outcomes = engine.parallel(cases, |case| program.run(lens, case))?;
        let same =
            |it: &Failure| symptom.covers(it.symptom) || matches!(it.symptom, Symptom::Death);
        Ok(outcomes
            .into_iter()
            .flatten()
            .filter(same)
            .map(|it| it.case)
            .take(MOST_INPUTS)
            .collect())
    };
    subject.expect_variants(lens, size.max(2).ilog2() as usize);
    let deadline = subject.explainer.deadline();
    let mut hard = failing(subject, &inputs(subject, small))?;
    let (mut too_small, mut enough) = (size, None);
    while Instant::now() < deadline && too_small < ample {
        let next = match enough {
            Some(enough) if only_doubles || enough - too_small <= 1 => {
                return Ok(Some(enough..=enough));
            }
            Some(enough) => too_small.midpoint(enough),
            None => too_small.saturating_mul(2).max(1),
        };
        let Some(variant) = subject.variant(holding(next), lens)? else { break };
        match failing(&variant, &hard.iter().collect::<Vec<_>>())? {
            still if still.is_empty() => enough = Some(next),
            still => (too_small, hard) = (next, still),
        }
    }
    Ok(enough.map(|enough| too_small + 1..=enough))
}
