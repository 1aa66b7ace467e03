//! One failed run, and what makes two of them look like the same fault.

use std::time::Duration;

use regex::regex;

use super::shape::Shape;
use crate::base::{ByteSize, FindingKind, Outward, Verdict, sentence};
use crate::code::symptoms::{Crash, Symptoms};
use crate::problem::Case;
use crate::run::engine::BuildMode;

/// A run that went wrong.
#[derive(Clone)]
pub(super) struct Failure {
    pub case: Case,
    pub mode: BuildMode,
    pub symptom: Symptom,
    pub verdict: Verdict,
    /// The judge's own words.
    pub message: String,
    pub expected: String,
    pub stdout: String,
    pub stderr: String,
    pub transcript: Option<String>,
    pub crash: Option<Crash>,
    pub cpu: Duration,
}

/// What must stay the same while an input is shrunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symptom {
    Output(Shape),
    /// A crash with a report: its kind, and its line if it names one.
    Report(FindingKind, Option<usize>),
    /// A signal or an exit status, with no report.
    Death,
    Timeout,
    Memory,
    Flood,
}

impl Symptom {
    pub fn of(verdict: Verdict, crash: Option<&Crash>, shape: impl FnOnce() -> Shape) -> Self {
        match (verdict, crash) {
            (Verdict::MemoryLimitExceeded, _) => Self::Memory,
            (Verdict::TimeLimitExceeded, _) => Self::Timeout,
            (Verdict::OutputLimitExceeded, _) => Self::Flood,
            (_, Some(crash)) => Self::Report(crash.kind, crash.place.as_ref().map(|at| at.line)),
            (Verdict::RunTimeError, None) => Self::Death,
            (_, None) => Self::Output(shape()),
        }
    }

    /// Whether a run that shows it lasts until a limit stops it, and so costs much.
    pub fn is_limit(self) -> bool {
        matches!(self, Self::Timeout | Self::Memory | Self::Flood)
    }

    /// Whether it already says where the fault is.
    pub fn is_placed(self) -> bool {
        matches!(self, Self::Report(_, Some(_)))
    }

    /// Whether an explanation of this symptom will do for `other`. One mistake in a method gives
    /// wrong values on one input and too few lines on the next.
    pub fn covers(self, other: Self) -> bool {
        match (self, other) {
            (Self::Output(one), Self::Output(other)) if !one.is_format() => !other.is_format(),
            _ => self == other,
        }
    }
}

impl Failure {
    /// Whether the answer itself is there.
    pub fn is_format(&self) -> bool {
        matches!(self.symptom, Symptom::Output(shape) if shape.is_format())
    }

    /// Whether its input is so small that a timeout means a hang.
    pub fn is_tiny(&self) -> bool {
        let files = self.case.settings.files.iter().map(|(_, content)| content.size());
        files.fold(self.case.input.size(), |sum, size| sum + size) <= ByteSize(400)
    }

    /// How it looks to someone who is told neither where nor why.
    pub fn outward(&self) -> Outward {
        let (kind, message) = match self.symptom {
            Symptom::Output(_) if self.is_format() => (FindingKind::OutputFormat, self.describe()),
            Symptom::Output(_) => (FindingKind::WrongAnswer, self.describe()),
            Symptom::Report(..) if self.mode == BuildMode::Sanitized => {
                (FindingKind::Crash, "a sanitizer stops it on this input".to_owned())
            }
            Symptom::Report(..) | Symptom::Death => (FindingKind::Crash, "it crashes".to_owned()),
            Symptom::Timeout => (FindingKind::Slow, "it runs out of time".to_owned()),
            Symptom::Memory => (FindingKind::Memory, "it runs out of memory".to_owned()),
            Symptom::Flood => (FindingKind::WrongAnswer, "it prints far too much".to_owned()),
        };
        Outward { kind, message: sentence(&message) }
    }

    pub fn symptoms(&self) -> Symptoms<'_> {
        Symptoms {
            verdict: self.verdict,
            compile_log: "",
            stdout: self.stdout.as_bytes(),
            stderr: self.stderr.as_bytes(),
            expected: self.expected.as_bytes(),
        }
    }

    /// What went wrong, as the rest of a sentence.
    pub fn describe(&self) -> String {
        let Symptom::Output(shape) = self.symptom else { return self.message.clone() };
        // Said so that nobody takes a line of the output for a line of the source.
        let place = regex!(r"^(line [0-9,]+?)(?:, token [0-9,]+)?: ");
        shape.describe(&self.expected, &self.stdout).unwrap_or_else(|| {
            match place.captures(&self.message) {
                Some(at) => {
                    format!("{} of the output is wrong: {}", &at[1], &self.message[at[0].len()..])
                }
                None if self.message.is_empty() => "the answer is wrong".to_owned(),
                None => format!("the answer is wrong: {}", self.message),
            }
        })
    }
}

/// Whether two runs on one input came to the same. `None` is a run that passed.
pub(super) fn alike(one: Option<&Failure>, other: Option<&Failure>) -> bool {
    let outcome = |failure: &Failure| (failure.verdict, failure.stdout.clone());
    one.map(outcome) == other.map(outcome)
}
