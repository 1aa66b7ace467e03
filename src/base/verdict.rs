//! What the judge says of a program on a case.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The judge's decision. It prints as its usual code, such as `AC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// The output is right.
    #[serde(rename = "AC")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// The right tokens in the wrong layout.
    #[serde(rename = "PE")]
    PresentationError,
    /// Too much CPU time, or idle until the wall cap.
    #[serde(rename = "TLE")]
    TimeLimitExceeded,
    /// Too much resident memory.
    #[serde(rename = "MLE")]
    MemoryLimitExceeded,
    /// Too much output.
    #[serde(rename = "OLE")]
    OutputLimitExceeded,
    /// A crash, or an exit status other than 0.
    #[serde(rename = "RTE")]
    RunTimeError,
    /// The source does not compile.
    #[serde(rename = "CE")]
    CompileError,
    /// The judge's fault, never the candidate's.
    #[serde(rename = "JE")]
    JudgeError,
    /// Every case passes, but the program breaks a rule of the course.
    #[serde(rename = "RV")]
    RuleViolation,
}

impl Verdict {
    pub(crate) const ALL: [Self; 10] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::PresentationError,
        Self::TimeLimitExceeded,
        Self::MemoryLimitExceeded,
        Self::OutputLimitExceeded,
        Self::RunTimeError,
        Self::CompileError,
        Self::RuleViolation,
        Self::JudgeError,
    ];

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::PresentationError => ("PE", "presentation error"),
            Self::TimeLimitExceeded => ("TLE", "time limit exceeded"),
            Self::MemoryLimitExceeded => ("MLE", "memory limit exceeded"),
            Self::OutputLimitExceeded => ("OLE", "output limit exceeded"),
            Self::RunTimeError => ("RTE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::RuleViolation => ("RV", "rule violation"),
            Self::JudgeError => ("JE", "judge error"),
        }
    }

    pub(crate) fn code(self) -> &'static str {
        self.names().0
    }

    pub(crate) fn with_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.code() == code)
    }

    pub(crate) fn words(self) -> &'static str {
        self.names().1
    }

    /// Whether this is `AC`.
    pub fn is_accepted(self) -> bool {
        self == Self::Accepted
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
