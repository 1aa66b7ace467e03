//! A problem as it was graded, and one student's result on it.

use serde::{Deserialize, Serialize};

use crate::base::{CandidateResult, Digest, Finding, Result, Source, SourceFile};
use crate::judge::Judge;
use crate::problem::Data;
use crate::tasks::course::{Lateness, ScoreBy};
use crate::tasks::feedback::{Disclosure, Feedback, Judged, ListedCase};

/// A problem as it was when the class was graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GradedProblem {
    pub name: String,
    pub title: String,
    pub weight: f64,
    pub digest: Digest,
    pub cases: Vec<ListedCase>,
    /// Whether a made-up input for it is a call.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub takes_calls: bool,
    /// The files that a program must write on a made-up input.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<String>,
}

impl GradedProblem {
    pub fn of(judge: &Judge<'_>, weight: f64) -> Result<Self> {
        let problem = judge.problem();
        let usual = problem.made_up_case("", Data::of("")).settings;
        Ok(Self {
            name: problem.name.clone(),
            title: problem.title.clone(),
            weight,
            digest: judge.problem_digest()?,
            cases: ListedCase::all(problem),
            takes_calls: usual.call.is_some(),
            writes: usual.writes.iter().map(|(name, _)| name.clone()).collect(),
        })
    }
}

/// How a student did on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub problem: String,
    /// Its score is the judged one, before any late penalty or adjustment.
    #[serde(flatten)]
    pub result: CandidateResult,
    #[serde(default, skip_serializing_if = "Lateness::is_on_time")]
    pub lateness: Lateness,
    pub findings: Vec<Finding>,
    /// Whether the result is from an earlier run.
    pub cached: bool,
    /// The same for sources that differ only in their names, encodings and line ends.
    pub content_digest: Digest,
    #[serde(with = "by_path")]
    pub files: Vec<SourceFile>,
}

impl Attempt {
    /// `result` must be of all the problem's cases.
    pub fn new(
        problem: &GradedProblem,
        source: &Source,
        mut result: CandidateResult,
        findings: Vec<Finding>,
        score_by: ScoreBy,
    ) -> Self {
        result.score = score_by.score(&result, problem.cases.len());
        result.bound_outputs();
        Self {
            problem: problem.name.clone(),
            result,
            lateness: Lateness::default(),
            findings,
            cached: false,
            content_digest: content_digest(&source.files),
            files: source.files.clone(),
        }
    }

    pub fn feedback(&self, problem: &GradedProblem, disclosure: Disclosure) -> Feedback {
        let Self { result, findings, .. } = self;
        Feedback::new(Judged { result, findings, cases: &problem.cases }, disclosure)
    }
}

pub(super) fn content_digest(files: &[SourceFile]) -> Digest {
    let mut contents: Vec<_> = files.iter().map(|file| file.bytes.trim_ascii_end()).collect();
    contents.sort_unstable();
    Digest::keyed("content").with_each(contents).finish()
}

/// Files are listed by their paths alone. What is in them goes to `sources/`.
pub(super) mod by_path {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::base::SourceFile;

    pub fn serialize<S: Serializer>(files: &[SourceFile], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(files.iter().map(|file| &file.path))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<SourceFile>, D::Error> {
        let paths = Vec::<String>::deserialize(from)?;
        Ok(paths.into_iter().map(|path| SourceFile::new(path, "")).collect())
    }
}
