//! The words in which a failure's cause is named.

use serde::{Deserialize, Serialize};

/// A kind of fault in a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FindingKind {
    Compile,
    FileIo,
    OutputFormat,
    WrongAnswer,
    StaleState,
    OutOfBounds,
    IntegerOverflow,
    Uninitialised,
    StackOverflow,
    Crash,
    Hang,
    Slow,
    Memory,
}

/// A line of the candidate's own source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceLine {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    pub text: String,
}

/// A well-known slip that the failure bears out. It quotes the source, never a case or an output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hint {
    pub kind: FindingKind,
    pub message: String,
    pub place: Option<SourceLine>,
}

/// How much of an explanation is told. Each level adds to the one before.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HintLevel {
    /// The verdicts
    Verdict,
    /// A small failing input, with the expected and the actual output
    Input,
    /// Where to look
    Line,
    /// What is wrong there, in words, without the new code
    Cause,
    /// The change that mends it
    Mend,
}
