//! What an explanation holds.

use serde::{Deserialize, Serialize};

use crate::base::{FindingKind, SourceLine};

/// Why a candidate fails, or how hard it was tried without failing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Explanation {
    /// One for each distinct fault, in the order of finding.
    pub findings: Vec<Finding>,
    pub effort: Effort,
}

/// What was tried.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Effort {
    /// How many of the problem's cases were run.
    pub cases: usize,
    /// How many inputs were made up in search of a failure.
    pub inputs: usize,
    /// Whether a sanitized build was among those tried.
    pub sanitized: bool,
    /// Why no inputs could be made up.
    pub obstacle: Option<String>,
}

/// One fault. Its sentences are safe on a terminal; the example's text is as it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub kind: FindingKind,
    pub place: Option<SourceLine>,
    pub message: String,
    /// What runs of the program, or its source, showed.
    pub observed: Vec<String>,
    /// What probably lies behind that. Guesses quote only the source, never a run.
    pub guesses: Vec<String>,
    pub example: Option<Example>,
    /// Whether the example, and every value from it, was withheld to keep a case secret.
    pub secret: bool,
}

/// A valid input that shows a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Example {
    /// Introduces the input: where it is from, and why it is no smaller.
    pub caption: String,
    /// The case that it is, or was shrunk from.
    pub case: Option<String>,
    /// Why it could not be made smaller.
    pub not_shrunk: Option<String>,
    pub input: String,
    pub expected: Option<String>,
    /// What the program printed, cut short if there was far too much.
    pub actual: Option<String>,
    /// The end of the exchange with an interactor.
    pub transcript: Option<String>,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, message: impl AsRef<str>) -> Self {
        Self {
            kind,
            place: None,
            message: sentence(message.as_ref()),
            observed: Vec::new(),
            guesses: Vec::new(),
            example: None,
            secret: false,
        }
    }

    pub(super) fn at(mut self, place: Option<SourceLine>) -> Self {
        self.place = place;
        self
    }

    pub(super) fn observe(&mut self, fact: impl AsRef<str>) {
        self.observed.push(sentence(fact.as_ref()));
    }

    pub(super) fn guess(&mut self, guess: impl AsRef<str>) {
        self.guesses.push(sentence(guess.as_ref()));
    }

    /// Takes out all that came from a run. `summary` stands in for the message.
    pub(super) fn withhold(&mut self, summary: Option<&str>) {
        self.message = sentence(summary.unwrap_or(self.kind.title()));
        self.observed = vec!["It shows on a secret case, which is not given here.".to_owned()];
        self.example = None;
        self.secret = true;
    }
}

/// `text` with a capital letter and a full stop.
fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().map(|first| first.to_ascii_uppercase());
    let stop = (!text.ends_with(['.', '?', '!'])).then_some('.');
    first.into_iter().chain(letters).chain(stop).collect()
}

impl FindingKind {
    /// A heading for all findings of this kind.
    pub fn title(self) -> &'static str {
        match self {
            Self::Compile => "It does not compile",
            Self::FileIo => "It uses a file instead of standard input or output",
            Self::OutputFormat => "The output is in the wrong form",
            Self::WrongAnswer => "The answer is wrong",
            Self::StaleState => "State is left over between scenarios",
            Self::OutOfBounds => "It goes outside an array",
            Self::IntegerOverflow => "An integer overflows",
            Self::Uninitialised => "It reads a value that was never set",
            Self::StackOverflow => "It runs out of stack",
            Self::Crash => "It crashes",
            Self::Hang => "It never finishes",
            Self::Slow => "It is too slow",
            Self::Memory => "It uses too much memory",
        }
    }
}
