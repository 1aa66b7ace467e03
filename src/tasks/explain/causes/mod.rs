//! From a failure to its cause. Each file tests one theory, and declines if the evidence is lacking.

mod capacity;
pub(super) mod compile;
mod limits;
mod output;
mod report;
mod slip;
mod stale;
mod unset;

use super::exhibit::{self, Exhibit};
use super::failure::{Failure, Symptom};
use super::finding::Finding;
use super::shape::Shape;
use super::subject::{Lens, Subject};
use crate::base::{FindingKind, Result, text};

/// A fault, with what it means for the rest of the inquiry.
pub(super) struct Conclusion<'a> {
    /// Still without its example.
    pub finding: Finding,
    pub exhibit: Exhibit,
    /// The message without values from the run, where that says more than the kind does.
    pub summary: Option<String>,
    /// Two faults of one kind are the same if this is.
    pub identity: String,
    pub sequel: Sequel<'a>,
}

/// How to go on looking for other faults.
pub(super) enum Sequel<'a> {
    /// With a copy that lacks this fault and has the same line numbers.
    Mended { subject: Box<Subject<'a>>, burdened: bool },
    /// One scenario at a time.
    Stale,
    /// Passing over failures like the exhibit's, and these.
    Explains(Vec<Symptom>),
    /// Not at all: this fault would drown any other, or make each run last to its limit.
    End,
}

impl<'a> Conclusion<'a> {
    fn new(finding: Finding, exhibit: &Exhibit) -> Self {
        let sequel = Sequel::Explains(Vec::new());
        Self { finding, exhibit: exhibit.clone(), summary: None, identity: String::new(), sequel }
    }

    fn then(self, sequel: Sequel<'a>) -> Self {
        Self { sequel, ..self }
    }

    /// For a message that quotes only the source.
    fn public(self) -> Self {
        Self { summary: Some(self.finding.message.clone()), ..self }
    }
}

impl Sequel<'_> {
    /// For a fault that can spoil the output in any way.
    fn any_output() -> Self {
        Self::Explains(
            Shape::FORMATS.into_iter().chain([Shape::Values]).map(Symptom::Output).collect(),
        )
    }
}

/// Shrinks a failure and names its cause. `None` if it was only the machine that was slow.
pub(super) fn conclude<'a>(
    subject: &Subject<'a>,
    first: Exhibit,
) -> Result<Option<Conclusion<'a>>> {
    if let Some(conclusion) = slip::conclude(subject, &first)? {
        return Ok(Some(conclusion));
    }
    let mut small = first.clone().shrunk(subject)?;
    if small.failure.symptom == Symptom::Timeout {
        match limits::outlast(subject, &small)? {
            Some(failure) => small.failure = failure,
            None => return limits::slow(subject, &first, &small),
        }
    }
    any_scenarios(subject, small).map(Some)
}

/// The cause of a failure whose input may still hold several scenarios.
fn any_scenarios<'a>(subject: &Subject<'a>, mut small: Exhibit) -> Result<Conclusion<'a>> {
    let split =
        if is_format(&small.failure) { None } else { exhibit::split(subject, &small.failure)? };
    if let Some(split) = split {
        match split.failures.into_iter().next() {
            Some(alone) if alone.symptom != Symptom::Timeout => {
                small = small.showing(alone).shrunk(subject)?;
            }
            Some(_) => {}
            None if small.failure.symptom == Symptom::Memory => {
                return limits::memory(subject, &small, Some(split.count));
            }
            None => return stale::conclude(subject, &small, split.count),
        }
    }
    one_scenario(subject, &small)
}

fn is_format(failure: &Failure) -> bool {
    matches!(failure.symptom, Symptom::Output(shape) if shape.is_format())
}

/// The cause of a failure that does not take several scenarios, as far as is known.
fn one_scenario<'a>(subject: &Subject<'a>, small: &Exhibit) -> Result<Conclusion<'a>> {
    if let Some(conclusion) = undefined(subject, small)? {
        return Ok(conclusion);
    }
    if !is_format(&small.failure) {
        for theory in [capacity::ring, stale::unsplit] {
            if let Some(conclusion) = theory(subject, small)? {
                return Ok(conclusion);
            }
        }
    }
    match small.failure.symptom {
        Symptom::Output(shape) => Ok(output::conclude(subject, small, shape)),
        Symptom::Report(..) | Symptom::Death => report::conclude(subject, small),
        Symptom::Timeout | Symptom::Flood => limits::hang(subject, small),
        Symptom::Memory => limits::memory(subject, small, None),
    }
}

/// A cause that a runtime reports, or that shows as a difference between builds.
fn undefined<'a>(subject: &Subject<'a>, small: &Exhibit) -> Result<Option<Conclusion<'a>>> {
    let failure = &small.failure;
    if failure.symptom.is_placed() {
        return report::conclude(subject, small).map(Some);
    }
    if is_format(failure) {
        return Ok(None);
    }
    let may_be_unset = matches!(failure.symptom, Symptom::Output(_) | Symptom::Death);
    if may_be_unset {
        subject.prepare(&[Lens::Sanitized, Lens::Unoptimised])?;
    }
    let Some(closer) = subject.closer_look(failure)? else {
        return if may_be_unset { unset::conclude(subject, small) } else { Ok(None) };
    };
    // The fault itself may take less to show than its effect did. Filling a stack is too slow to try.
    let needs_shrinking =
        may_be_unset && !matches!(closer.symptom, Symptom::Report(FindingKind::StackOverflow, _));
    let closer = small.showing(closer);
    let closer = if needs_shrinking { closer.shrunk(subject)? } else { closer };
    let conclusion = report::conclude(subject, &closer)?;
    Ok(Some(if failure.symptom.is_limit() { conclusion.then(Sequel::End) } else { conclusion }))
}

/// `` `seen` (line 10) ``.
fn named(name: &str, line: usize) -> String {
    format!("`{}` (line {line})", text::clip(name, 40))
}
