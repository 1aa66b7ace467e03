//! How large an array that overflows would have to be.

use std::ops::RangeInclusive;

use crate::base::text::{clip, thousands};
use crate::base::{Finding, Result};
use crate::code::probes::sizes::{self, Resizing};
use crate::code::symptoms::{Cause, Crash, Overrun};
use crate::code::syntax::{Array, Tree};
use crate::tasks::explain::counterexample::Counterexample;

use crate::tasks::explain::runner::Runner;
use crate::tasks::explain::sizing::{in_words, inputs, least_size, passes, tell_need};

/// How many elements an array is given so as to watch it, at the first try and at the second.
const AMPLE: [u64; 2] = [1 << 18, 1 << 23];
/// The largest dimension that is taken for the parts of one element.
const TUPLE: u64 = 4;
/// Arrays of one size that overflow are one fault.
pub(super) fn identity(overrun: &Overrun) -> Option<String> {
    let size = overrun.declared.as_ref().and_then(|array| array.sizes.first());
    size.map(|size| size.text.clone()).or_else(|| overrun.array.clone())
}

/// Says whether the array is too small, and by how much, or the index is wrong. True if a larger
/// array is certainly the cure.
pub(super) fn advise(
    program: &Runner,
    small: &Counterexample,
    crash: &Crash,
    overrun: &Overrun,
    finding: &mut Finding,
) -> Result<bool> {
    const CHECK_FIRST: &str =
        "the index may be used before it is checked, or a bound may be off by one";
    if overrun.index.is_some_and(|index| index < 0) {
        finding.guess("check that the index is not negative before it is used, not after");
        return Ok(false);
    }
    let tree = crash.place.as_ref().and_then(|place| program.tree(&place.file));
    let sizes = overrun.declared.iter().flat_map(|array| &array.sizes).map(|size| size.value);
    let sizes: Option<Vec<_>> = sizes.collect();
    let (Some(tree), Some(array), Some(sizes)) = (tree, &overrun.declared, sizes) else {
        finding.guess(CHECK_FIRST);
        return Ok(false);
    };
    let reads_text = |line: &str| ["%s", ">>", "gets", "strcpy"].iter().any(|it| line.contains(it));
    let is_text = overrun.index.is_none()
        && crash.place.as_ref().is_some_and(|at| reads_text(&at.text))
        && program.place(tree, array.line).is_some_and(|at| at.text.contains("char"));
    if is_text {
        finding.guess("a string takes one `char` more than its length, for the `\\0` at its end");
    }
    let gauge = Gauge { program, small, tree, overrun, array, sizes };
    let name = &array.name;
    let grown = gauge.names();
    match gauge.measure()? {
        Reading::Unknown => finding.guess(format!("`{name}` may be too small, or {CHECK_FIRST}")),
        Reading::NoCure => {
            finding.observe(format!("with {grown} made larger, this input still fails"));
            finding.guess(CHECK_FIRST);
        }
        Reading::Between(range) => {
            tell_need(program, small, &in_words(range), finding);
            return Ok(true);
        }
        Reading::Needs(needs) => {
            finding.observe(format!("with {grown} made larger, this input is answered correctly"));
            let shown: Vec<_> = needs.iter().map(thousands).collect();
            tell_need(program, small, &shown.join(" x "), finding);
            let is_near = needs.iter().zip(&gauge.sizes).all(|(need, size)| *need <= size + 2);
            finding.guess(match is_near {
                true => format!("`{name}` is only just too small, or a bound is off by one"),
                false => format!("size `{name}` for the largest input that the statement allows"),
            });
            return Ok(!is_near);
        }
    }
    Ok(false)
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
    program: &'g Runner<'a>,
    small: &'g Counterexample,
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
            let Some(watched) = self.program.copy(probe, self.program.judged())? else { break };
            if !passes(&watched, &self.small.failure.case)? {
                reading = Reading::NoCure;
                continue;
            }
            reading = Reading::Unknown;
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
    fn used(&self, watched: &Runner) -> Result<Option<Vec<u64>>> {
        let time = self.program.limits.time;
        let readings =
            self.program.engine().parallel(&inputs(self.program, self.small), |case| {
                let run = watched.probe(watched.judged(), case, time)?;
                let crash = run.failure.and_then(|failure| failure.crash);
                let again = crash.is_some_and(|crash| matches!(crash.cause, Cause::Overrun(_)));
                Ok((!again).then(|| sizes::used(&run.notes)))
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
        let ample = self.grown(ample, size);
        let need = least_size(self.program, self.small, size, ample, false, holding)?;
        Ok(need.map_or(Reading::Unknown, Reading::Between))
    }
}
