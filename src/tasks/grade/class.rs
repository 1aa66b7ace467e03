//! A graded class. These types are `results.json`, and every other output is made from them.

use std::cmp::Ordering;
use std::fmt;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::names::slug;
use super::roster::Destination;
use super::{Change, Layout, Shard};
use crate::base::{
    ByteSize, CandidateResult, Digest, Error, Isolation, Result, Score, SourceFile, TimeSpan, files,
};
use crate::tasks::explain::Finding;

pub(crate) const RESULTS: &str = "results.json";
pub(super) const SOURCES: &str = "sources";
pub(super) const SCHEMA: u32 = 1;
const MAX_RESULTS: ByteSize = ByteSize::mib(4096);

/// Everything that one run of `grade` found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Class {
    /// The version that graded it.
    pub kibitzer: String,
    pub isolation: Isolation,
    pub layout: Layout,
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// Covers every student's sources and the roster, whichever shard this is.
    pub submissions_digest: Digest,
    pub roster: Option<Destination>,
    pub problems: Vec<GradedProblem>,
    /// Repairs that concern no one student.
    pub repairs: Vec<String>,
    /// Against the marks that were in the folder; `None` if there were none.
    pub changes: Option<Vec<Change>>,
    pub students: Vec<Student>,
}

/// The teacher's choices that shape marks and feedback.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub score_by: ScoreBy,
    pub reveal_secret: bool,
    /// The budget for each program, if failures are explained.
    pub explain: Option<TimeSpan>,
    pub grade_column: Option<String>,
}

/// How a program's results become its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ScoreBy {
    /// The problem's groups and points; without them, all or nothing.
    #[default]
    Problem,
    /// The share of cases passed.
    Cases,
}

/// A problem as it was when the class was graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GradedProblem {
    pub name: String,
    pub title: String,
    pub weight: f64,
    pub digest: Digest,
    pub cases: Vec<GradedCase>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GradedCase {
    pub name: String,
    pub sample: bool,
}

/// What became of a student.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Standing {
    Judged,
    #[default]
    Missing,
    Ambiguous,
    Unreadable,
    JudgeError,
}

impl Standing {
    pub const ALL: [Self; 5] =
        [Self::Judged, Self::Missing, Self::Ambiguous, Self::Unreadable, Self::JudgeError];

    /// Whether work was handed in that has no mark.
    pub fn needs_teacher(self) -> bool {
        !matches!(self, Self::Judged | Self::Missing)
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Judged => "judged",
            Self::Missing => "missing",
            Self::Ambiguous => "ambiguous",
            Self::Unreadable => "unreadable",
            Self::JudgeError => "judge-error",
        })
    }
}

/// One student, with or without a mark.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Student {
    pub id: String,
    pub name: String,
    pub status: Standing,
    /// Only a judged student has one.
    pub score: Option<Score>,
    /// Why there is no score. After a judge error it may quote a secret case.
    pub message: Option<String>,
    pub late: bool,
    /// Names their page in `feedback/` and their folder in `sources/`.
    pub slug: String,
    pub roster_line: Option<u64>,
    pub repairs: Vec<String>,
    pub ambiguities: Vec<Ambiguity>,
    /// The sources of a student who could not be judged in full.
    #[serde(with = "by_path")]
    pub unjudged_files: Vec<SourceFile>,
    /// One for each problem that they answered.
    pub results: Vec<Attempt>,
}

/// Files of which any could be the answer to a problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ambiguity {
    pub problem: String,
    pub files: Vec<String>,
}

/// How a student did on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub problem: String,
    #[serde(flatten)]
    pub result: CandidateResult,
    pub findings: Vec<Finding>,
    /// Whether the result is from an earlier run.
    pub cached: bool,
    /// The same for sources that differ only in their names, encodings and line ends.
    pub content_digest: Digest,
    #[serde(with = "by_path")]
    pub files: Vec<SourceFile>,
}

impl CandidateResult {
    /// How many cases it passed.
    pub(crate) fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict.is_accepted()).count()
    }
}

impl Student {
    pub fn attempt(&self, problem: &GradedProblem) -> Option<&Attempt> {
        self.results.iter().find(|attempt| attempt.problem == problem.name)
    }

    /// The name, with the id where that says more.
    pub fn label(&self) -> String {
        label(&self.id, &self.name)
    }

    /// Each of their files, with its path in the folder of marks.
    pub fn sources(&mut self, problems: usize) -> impl Iterator<Item = (String, &mut SourceFile)> {
        let is_split = problems > 1;
        let judged = self.results.iter_mut().map(|one| (slug(&one.problem), &mut one.files));
        let folders = judged.chain([("unjudged".to_owned(), &mut self.unjudged_files)]);
        let student = &self.slug;
        folders.flat_map(move |(folder, files)| {
            let folder = if is_split { format!("{student}/{folder}") } else { student.clone() };
            files.iter_mut().map(move |file| (format!("{SOURCES}/{folder}/{}", file.path), file))
        })
    }
}

pub(super) fn label(id: &str, name: &str) -> String {
    if id == name { name.to_owned() } else { format!("{name} ({id})") }
}

/// The order of students everywhere: by id, with numbers compared as numbers.
pub(super) fn by_id(a: &Student, b: &Student) -> Ordering {
    natord::compare(&a.id, &b.id).then_with(|| a.id.cmp(&b.id))
}

impl Class {
    pub fn count(&self, standing: Standing) -> usize {
        self.students.iter().filter(|student| student.status == standing).count()
    }

    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.students.iter().flat_map(|student| &student.results)
    }

    /// Whether a student handed work in and has no row on the roster.
    pub fn is_off_roster(&self, student: &Student) -> bool {
        self.roster.is_some() && student.roster_line.is_none()
    }

    /// The mean and the median, if anyone has a score.
    pub fn averages(&self) -> Option<(Score, Score)> {
        let mut scores: Vec<_> =
            self.students.iter().filter_map(|s| Some(s.score?.value())).collect();
        scores.sort_by(f64::total_cmp);
        let middle = scores.get(scores.len() / 2)? + scores[(scores.len() - 1) / 2];
        Some((
            Score::new(scores.iter().sum::<f64>() / scores.len() as f64),
            Score::new(middle / 2.0),
        ))
    }
}

/// Reads a JSON file of ours, refusing one that a later version wrote.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Stamp {
        schema: u32,
    }
    let bytes = files::read(path, MAX_RESULTS)?;
    let damaged = |error| {
        Error::usage(format!("it is not as `grade` wrote it: {error}"))
            .in_file(path)
            .fix("grade again into an empty folder")
    };
    let Stamp { schema } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if schema > SCHEMA {
        return Err(Error::usage(format!("a newer kibitzer wrote it, in schema {schema}"))
            .in_file(path)
            .fix("upgrade kibitzer"));
    }
    serde_json::from_slice(&bytes).map_err(damaged)
}

/// Files are listed by their paths alone. What is in them goes to `sources/`.
mod by_path {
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
