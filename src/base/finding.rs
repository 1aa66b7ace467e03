//! What is said of a fault in a candidate, and how much of that a reader is told.

use std::collections::BTreeMap;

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
    BrokenRule,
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
    /// The case whose run bore it out; none for a compile error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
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

/// One fault. Its sentences are safe on a terminal; the example and the patch are as they were.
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
    /// Whether it was found by looking at secret cases, and so is for the teacher alone.
    pub secret: bool,
    #[serde(default)]
    pub standing: Standing,
    /// How the failure looks from outside. It stands in for the message below [`HintLevel::Cause`].
    #[serde(default)]
    pub outward: Option<Outward>,
    /// What to change, with the new code.
    #[serde(default)]
    pub change: Option<String>,
    #[serde(default)]
    pub mend: Option<Mend>,
    /// A few words for the mistake, where the kind is too coarse. See [`Self::mistake`].
    #[serde(default)]
    pub mistake: Option<String>,
}

/// How far a finding's explanation has been proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Standing {
    /// The program stops there, or changing that changed the failure.
    Cause,
    /// The place is where the failure shows. The mistake may lie before it.
    Evidence,
    /// Only the failure is known.
    #[default]
    Symptom,
    /// A real defect that does not account for the failure.
    Harmless,
}

/// A failure as the judge sees it, with nothing of where or why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Outward {
    pub kind: FindingKind,
    pub message: String,
}

/// A change that is proved to work, together with those of the explanation's other findings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mend {
    /// A unified diff against the files as they were handed in.
    pub patch: String,
    /// How many of the problem's cases the mended program passed.
    pub cases: usize,
    /// On how many made-up inputs it agreed with the reference.
    pub inputs: usize,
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
    /// Whether only a format that was inferred from the cases says that the input is valid.
    #[serde(default)]
    pub inferred: bool,
    /// Whether the program passes on it as it is judged, and fails only when built in another way.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passes_by_luck: bool,
    /// The program's arguments. The caption has them too.
    #[serde(default)]
    pub arguments: Vec<String>,
    /// The files in its working folder, by name.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
}

impl Finding {
    pub fn new(kind: FindingKind, message: impl AsRef<str>) -> Self {
        Self {
            kind,
            place: None,
            message: sentence(message.as_ref()),
            observed: Vec::new(),
            guesses: Vec::new(),
            example: None,
            secret: false,
            standing: Standing::Symptom,
            outward: None,
            change: None,
            mend: None,
            mistake: None,
        }
    }

    pub fn at(mut self, place: Option<SourceLine>) -> Self {
        self.place = place;
        self
    }

    pub fn observe(&mut self, fact: impl AsRef<str>) {
        self.observed.push(sentence(fact.as_ref()));
    }

    pub fn guess(&mut self, guess: impl AsRef<str>) {
        self.guesses.push(sentence(guess.as_ref()));
    }

    pub fn advise(&mut self, change: impl AsRef<str>) {
        self.change = Some(sentence(change.as_ref()));
    }

    /// Makes it conditional if it rests on a made-up input that the statement may not allow.
    pub fn allow_for_inference(&mut self) {
        if self.example.as_ref().is_some_and(|it| it.inferred && it.case.is_none()) {
            let outward = self.outward.as_mut().map(|outward| &mut outward.message);
            for message in outward.into_iter().chain([&mut self.message]) {
                let mut letters = message.chars();
                let first = letters.next().map(|first| first.to_ascii_lowercase());
                *message =
                    "If this input is allowed, ".chars().chain(first).chain(letters).collect();
            }
        }
    }

    /// A heading that is the same for every student who made this mistake, and so groups them.
    pub fn mistake(&self) -> &str {
        self.mistake.as_deref().unwrap_or(self.kind.title())
    }

    /// What is left of it at `level`. The rest is taken out, not merely hidden.
    pub fn at_level(&self, level: HintLevel) -> Option<Self> {
        match level {
            HintLevel::Mend => return Some(self.clone()),
            HintLevel::Cause => return Some(Self { change: None, mend: None, ..self.clone() }),
            HintLevel::Line | HintLevel::Input if self.standing != Standing::Harmless => {}
            _ => return None,
        }
        let bare = match &self.outward {
            Some(outward) => Self::new(outward.kind, &outward.message),
            None if self.kind == FindingKind::Compile => Self::new(self.kind, self.kind.title()),
            None => Self::new(FindingKind::WrongAnswer, "it fails"),
        };
        let place = self.place.clone().filter(|_| level == HintLevel::Line);
        let standing = if place.is_some() { self.standing } else { Standing::Symptom };
        Some(Self { place, standing, example: self.example.clone(), secret: self.secret, ..bare })
    }
}

impl HintLevel {
    /// What is left of the findings at this level.
    pub fn cut(self, findings: &[Finding]) -> Vec<Finding> {
        let mut told = Vec::new();
        for finding in findings.iter().filter_map(|finding| finding.at_level(self)) {
            // Two causes of one failure may look the same from outside.
            if !told.contains(&finding) {
                told.push(finding);
            }
        }
        told
    }
}

/// `text` with a capital letter and a full stop.
pub(crate) fn sentence(text: &str) -> String {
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
            Self::BrokenRule => "It breaks a rule of the course",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended_at(line: usize) -> Finding {
        let place = SourceLine { file: "a.c".into(), line, text: "WHERE".into() };
        let mut finding = Finding::new(FindingKind::Uninitialised, "WHY").at(Some(place));
        finding.observe("WHY");
        finding.guess("WHY");
        finding.advise("HOW");
        Finding {
            standing: Standing::Cause,
            outward: Some(Outward { kind: FindingKind::WrongAnswer, message: "WHAT".into() }),
            mend: Some(Mend { patch: "HOW".into(), cases: 3, inputs: 0 }),
            mistake: Some("WHY".into()),
            ..finding
        }
    }

    #[test]
    fn each_level_adds_to_the_one_before() {
        for (level, count, words) in [
            (HintLevel::Verdict, 0, ""),
            (HintLevel::Input, 1, "WHAT"),
            (HintLevel::Line, 2, "WHAT WHERE"),
            (HintLevel::Cause, 2, "WHAT WHERE WHY uninitialised"),
            (HintLevel::Mend, 2, "WHAT WHERE WHY uninitialised HOW"),
        ] {
            let told = level.cut(&[mended_at(3), mended_at(7)]);
            let json = serde_json::to_string(&told).unwrap();
            let mut all = vec!["WHAT", "WHERE", "WHY", "uninitialised", "HOW"];
            all.retain(|word| json.contains(word));
            assert_eq!((told.len(), all.join(" ").as_str()), (count, words), "{level:?}");
        }
    }
}
