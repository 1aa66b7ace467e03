//! What judging found. These types are also the JSON that `judge` and `grade` write.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::{Difference, Digest, Hint, Limits, Source, SourceLine, Verdict};

/// Points or a percentage, to two decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
pub(crate) struct Score(f64);

impl Score {
    pub const ZERO: Self = Self(0.0);
    pub const FULL: Self = Self(100.0);

    pub fn new(value: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self((value * 100.0).round() / 100.0 + 0.0)
    }

    /// As a teacher types one. No score has thousands, so a point or a comma is a decimal mark.
    pub fn typed(text: &str) -> Option<Self> {
        let number =
            text.strip_suffix('%').unwrap_or(text).trim_end().replace(',', ".").parse().ok();
        number.filter(|it| (0.0..=100.0).contains(it)).map(Self::new)
    }

    pub fn value(self) -> f64 {
        self.0
    }

    /// What is left when `percent` of it is taken away.
    pub fn less(self, percent: Self) -> Self {
        Self::new(self.0 * (100.0 - percent.0) / 100.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// How one candidate did on one problem. It serialises as an entry of `judge --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CandidateResult {
    pub(crate) candidate: String,
    pub(crate) verdict: Verdict,
    /// From 0 to 100; absent after a judge error.
    pub(crate) score: Option<Score>,
    /// May quote a secret case or the program's output.
    pub(crate) message: String,
    pub(crate) language: Option<String>,
    /// The compiler's or interpreter's version line.
    pub(crate) compiler: Option<String>,
    pub(crate) source_digest: Digest,
    /// The limits in force, with the language's allowances.
    pub(crate) limits: Limits,
    /// The cases that were judged, in case order.
    pub(crate) cases: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<GroupResult>,
    /// The score in the problem's own points, where it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) points: Option<Score>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) hints: Vec<Hint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) compile_log: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) broken_rules: Vec<BrokenRule>,
    /// The percentage that the broken rules cost. It has been taken off `score` and `points`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rule_penalty: Option<Score>,
}

/// A rule of the course that a program breaks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BrokenRule {
    /// As the problem spells it, or `leaks`.
    pub rule: String,
    pub message: String,
    /// Something that is required and missing has no line.
    pub place: Option<SourceLine>,
    /// The case whose run showed it. The message and the place then depend on that case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
}

impl CandidateResult {
    /// The verdict of the first failing case, in case order.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// From 0 to 100, or `None` if the judge failed.
    pub fn score(&self) -> Option<f64> {
        self.score.map(Score::value)
    }

    /// One line that says why. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The cases that were judged, in case order.
    pub fn cases(&self) -> &[CaseResult] {
        &self.cases
    }

    /// Stands for a result that there is not. It has no score, so it can never become a mark.
    pub(crate) fn unjudged(program: &Source, why: &str) -> Self {
        Self {
            candidate: program.name.clone(),
            verdict: Verdict::JudgeError,
            score: None,
            message: why.to_owned(),
            language: None,
            compiler: None,
            source_digest: program.digest(),
            limits: Limits::default(),
            cases: Vec::new(),
            groups: Vec::new(),
            points: None,
            hints: Vec::new(),
            compile_log: None,
            broken_rules: Vec::new(),
            rule_penalty: None,
        }
    }

    /// How many cases it passed.
    pub(crate) fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict.is_accepted()).count()
    }

    /// A compile error comes with the compiler's words and the hints already.
    pub(crate) fn needs_explaining(&self) -> bool {
        self.score.is_some()
            && self.verdict != Verdict::CompileError
            && self.first_failure().is_some()
    }

    /// The first case on which the judge failed, even after the one that decides the verdict.
    pub(crate) fn unjudged_case(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict == Verdict::JudgeError)
    }

    /// What went wrong, if the judge failed.
    pub(crate) fn judge_error(&self) -> Option<String> {
        match self.unjudged_case() {
            Some(case) => Some(format!("judge error on {}: {}", case.name, case.message)),
            None => (self.verdict == Verdict::JudgeError)
                .then(|| format!("judge error: {}", self.message)),
        }
    }

    /// Keeps a program that prints without end on every case from swelling a report.
    pub(crate) fn bound_outputs(&mut self) {
        const ROOM: usize = 256 << 10;
        const AT_LEAST: usize = 2 << 10;
        let mut room = ROOM;
        let evidence = self.cases.iter_mut().filter_map(|case| case.evidence.as_mut());
        for output in evidence.filter_map(|evidence| evidence.output.as_mut()) {
            output.truncate(output.floor_char_boundary(room.max(AT_LEAST)));
            room = room.saturating_sub(output.len());
        }
    }

    pub(crate) fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| !case.verdict.is_accepted())
    }
}

/// How one candidate did on one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
    pub(crate) cpu_ms: f64,
    pub(crate) wall_ms: f64,
    pub(crate) memory_kib: u64,
    /// May quote the case or the program's output. Empty when accepted.
    pub(crate) message: String,
    /// What a checker awarded, where it gives points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) points: Option<f64>,
    /// Whether the run was repeated alone, because load may have slowed it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) rerun: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) evidence: Option<Box<Evidence>>,
    /// All that the checker told the judges, kept only where an expectation looks into it.
    #[serde(skip)]
    pub(crate) judge_message: Option<String>,
}

impl CaseResult {
    /// The case's path without its extension, such as `secret/far-corner`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The verdict on this case.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Why it failed; empty when accepted. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// CPU time, over all of the program's processes.
    pub fn cpu_time(&self) -> Duration {
        Duration::try_from_secs_f64(self.cpu_ms / 1000.0).unwrap_or_default()
    }

    /// Peak resident memory.
    pub fn memory_kib(&self) -> u64 {
        self.memory_kib
    }
}

/// What is shown of a failed run. Any part of it can give away the case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// The start of the input.
    pub input: String,
    pub difference: Option<Difference>,
    /// Where the program crashed.
    pub place: Option<SourceLine>,
    /// The end of what it wrote to stderr.
    pub stderr: Option<String>,
    /// The end of its exchange with the interactor.
    pub transcript: Option<String>,
    /// The call that was made. `input` is then what it was given to read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// The name and the start of each file that the case gives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<(String, String)>,
    /// The written file that `difference` is about, if it is not about stdout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<String>,
    /// Set when the case's message is for judges only. Students read this in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
    /// Set when `input` and `difference` are for judges only, even on a sample.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown: Option<ShownCase>,
    /// The first 64 KiB of stdout, where the caller asked for it to be kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The size of all of stdout, where `output` is kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_bytes: Option<u64>,
}

/// The start of what students see of a sample, in place of its own files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShownCase {
    pub input: Option<String>,
    pub answer: Option<String>,
    pub interaction: Option<String>,
}

/// How one candidate did on one group of cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub points: Score,
    pub max_points: Option<Score>,
}
