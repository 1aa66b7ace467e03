//! What verifying a problem found. These types are also the JSON that `verify` writes.

use std::fmt;

use serde::Serialize;

use crate::base::{CandidateResult, Error};

/// Everything that was found about one problem.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Verification {
    pub problem: String,
    pub title: String,
    pub passed: bool,
    /// In judging order. Empty if the cases were not fit to judge with.
    pub cases: Vec<String>,
    /// The reference, then the submissions.
    pub results: Vec<Row>,
    pub failures: Vec<Failure>,
    pub warnings: Vec<Warning>,
    /// What could not be checked here, each named with the reason.
    pub skipped: Vec<String>,
}

/// How one of the problem's programs did.
#[derive(Debug, Serialize)]
pub(crate) struct Row {
    /// As the problem spells it, such as `wrong_answer`.
    pub expected: String,
    pub passed: bool,
    /// Whether it was held against a snapshot.
    pub snapshot: bool,
    #[serde(flatten)]
    pub result: CandidateResult,
}

#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    /// The case or the program at fault.
    pub subject: String,
    pub message: String,
    /// A snapshot's diff, or what a compiler said.
    pub detail: Vec<String>,
    pub fix: Option<String>,
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FailureKind {
    Snapshot,
    Verdict,
    /// A case is missing, stale, edited or invalid.
    Case,
    /// The problem cannot be loaded, or one of its own programs does not work.
    Broken,
    JudgeError,
}

#[derive(Debug, Serialize)]
pub(crate) struct Warning {
    pub kind: WarningKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum WarningKind {
    TimeMargin,
    UnreachedBound,
    Snapshot,
    /// The problem has nothing to check its inputs or its answers with.
    Unchecked,
}

impl Verification {
    /// Stands for a problem that `error` kept from being verified.
    pub fn broken(problem: String, error: &Error) -> Self {
        let failure = Failure::of_error(FailureKind::Broken, &problem, error);
        Self { title: problem.clone(), problem, failures: vec![failure], ..Self::default() }
    }

    pub(super) fn warn(&mut self, kind: WarningKind, message: impl fmt::Display) {
        self.warnings.push(Warning { kind, message: message.to_string() });
    }
}

impl Failure {
    pub(super) fn new(kind: FailureKind, subject: &str, message: impl fmt::Display) -> Self {
        let (subject, message) = (subject.to_owned(), message.to_string());
        Self { kind, subject, message, detail: Vec::new(), fix: None }
    }

    pub(super) fn of_error(kind: FailureKind, subject: &str, error: &Error) -> Self {
        let failure = Self::new(kind, subject, error.headline()).with_detail(error.detail_text());
        Self { fix: error.fix_text().map(str::to_owned), ..failure }
    }

    pub(super) fn with_detail(self, text: Option<&str>) -> Self {
        Self { detail: text.unwrap_or_default().lines().map(str::to_owned).collect(), ..self }
    }
}
