//! What a theory concludes from a counterexample.

use super::counterexample::Counterexample;
use super::failure::Symptom;
use super::runner::Runner;
use super::shape::Shape;
use crate::base::{Finding, Standing, text};

/// A fault, with what it means for the rest of the inquiry.
pub(super) struct Conclusion<'a> {
    /// Still without its example.
    pub finding: Finding,
    pub shown_by: Counterexample,
    /// Whether an experiment on this very fault made the input pass. Such a finding says more than
    /// a mend's own words for it.
    pub is_cured: bool,
    /// Two faults of one kind are the same if this is.
    pub identity: String,
    pub sequel: Sequel<'a>,
}

/// How to go on looking for other faults.
pub(super) enum Sequel<'a> {
    /// With a copy that lacks this fault and has the same line numbers. One that `has_overhead`
    /// takes time and memory that must not be held against the student.
    Without { copy: Box<Runner<'a>>, has_overhead: bool },
    /// One scenario at a time.
    Stale,
    /// Passing over failures like the counterexample's, and these.
    Explains(Vec<Symptom>),
    /// Not at all: this fault would drown any other, or make each run last to its limit.
    End,
}

impl<'a> Conclusion<'a> {
    pub fn new(standing: Standing, finding: Finding, shown_by: &Counterexample) -> Self {
        Self {
            finding: Finding { standing, ..finding },
            shown_by: shown_by.clone(),
            is_cured: false,
            identity: String::new(),
            sequel: Sequel::Explains(Vec::new()),
        }
    }

    pub fn cured(finding: Finding, shown_by: &Counterexample) -> Self {
        Self { is_cured: true, ..Self::new(Standing::Cause, finding, shown_by) }
    }

    /// For what the source suggests and no experiment has tested.
    pub fn suggested(finding: Finding, shown_by: &Counterexample) -> Self {
        let standing = if finding.place.is_some() { Standing::Evidence } else { Standing::Symptom };
        Self::new(standing, finding, shown_by)
    }

    pub fn then(self, sequel: Sequel<'a>) -> Self {
        Self { sequel, ..self }
    }
}

impl<'a> Sequel<'a> {
    pub fn without(copy: Runner<'a>) -> Self {
        Self::Without { copy: Box::new(copy), has_overhead: false }
    }

    /// For a fault that can spoil the output in any way.
    pub fn any_output() -> Self {
        Self::Explains(
            Shape::FORMATS.into_iter().chain([Shape::Values]).map(Symptom::Output).collect(),
        )
    }
}

/// `` `seen` (line 10) ``.
pub(super) fn named(name: &str, line: usize) -> String {
    format!("`{}` (line {line})", text::clip(name, 40))
}
