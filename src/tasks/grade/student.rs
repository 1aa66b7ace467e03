//! One student's part of `results.json`.

use std::cmp::Ordering;
use std::fmt;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, GradedProblem, by_path, content_digest};
use super::names::slug;
use crate::base::{Digest, Score, SourceFile};
use crate::tasks::course::Lateness;

pub(super) const SOURCES: &str = "sources";

/// What became of a student.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Standing {
    Judged,
    #[default]
    Missing,
    Ambiguous,
    Unreadable,
    /// Whose work it is, whether it is final, or how late it was, would be a guess.
    Held,
    JudgeError,
}

impl Standing {
    pub const ALL: [Self; 6] = [
        Self::Judged,
        Self::Missing,
        Self::Ambiguous,
        Self::Unreadable,
        Self::Held,
        Self::JudgeError,
    ];

    /// Whether work was handed in that could not be marked.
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
            Self::Held => "held",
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
    /// The mark, after any penalty and adjustment.
    pub score: Option<Score>,
    /// How the mark came about, if it is not simply the judged score.
    #[serde(default)]
    pub breakdown: Option<Breakdown>,
    /// Why the work was not marked. After a judge error it may quote a secret case.
    pub message: Option<String>,
    pub late: bool,
    /// Whether the course system tells of lateness, and says that this work is not late.
    #[serde(skip)]
    pub on_time: bool,
    /// When the course system took the work, by its own clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrived: Option<DateTime>,
    /// How many seconds late the course system says that it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_by: Option<u64>,
    /// How late their work was as a whole. Each attempt has its own as well.
    #[serde(default, skip_serializing_if = "Lateness::is_on_time")]
    pub lateness: Lateness,
    /// Whether a late penalty may be due, and nothing says how much.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lateness_unknown: bool,
    /// How many days late the teacher says that it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stated_days_late: Option<u32>,
    #[serde(default)]
    pub adjustments: Vec<Adjustment>,
    /// Names their page in `feedback/` and their folder in `sources/`.
    pub slug: String,
    /// Their folder in a zip of feedback files for Moodle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moodle_folder: Option<String>,
    /// Their other ids on the roster, such as a user name or an email address.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    pub roster_line: Option<u64>,
    pub repairs: Vec<String>,
    pub ambiguities: Vec<Ambiguity>,
    /// The `--pick`s that were applied, which the next run applies again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<String>,
    /// Covers the names of the files that the teacher picked from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picked_among: Option<Digest>,
    /// Covers the content of all their files, to tell when their work has changed.
    #[serde(default)]
    pub work_digest: Option<Digest>,
    /// The sources of a student who could not be judged in full.
    #[serde(with = "by_path")]
    pub unjudged_files: Vec<SourceFile>,
    /// One for each problem that they answered.
    pub results: Vec<Attempt>,
}

/// The parts of a mark: `judged - penalty + adjustment`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Breakdown {
    /// The weighted score of what could be judged.
    pub judged: Score,
    /// The marks lost for lateness.
    pub penalty: Score,
    /// The marks that the teacher added or took away.
    pub adjustment: Score,
}

/// The teacher's own score or comment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjustment {
    /// `None` for the whole mark.
    pub problem: Option<String>,
    /// `None` for a comment alone.
    pub score: Option<Score>,
    pub comment: String,
    /// The work that the teacher had before them.
    pub work_digest: Option<Digest>,
    /// Whether the work has changed since.
    pub outdated: bool,
}

impl Adjustment {
    pub fn new(problem: Option<String>, score: Option<Score>, comment: String) -> Self {
        Self { problem, score, comment, work_digest: None, outdated: false }
    }
}

/// Files of which any could be the answer to a problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ambiguity {
    pub problem: String,
    pub files: Vec<String>,
}

impl Student {
    /// A student whose work is already judged.
    pub fn new(id: impl Into<String>, name: impl Into<String>, results: Vec<Attempt>) -> Self {
        let status = if results.is_empty() { Standing::Missing } else { Standing::Judged };
        Self { id: id.into(), name: name.into(), status, results, ..Self::default() }
    }

    /// Whether work was handed in that still has no mark.
    pub fn awaits_teacher(&self) -> bool {
        self.status.needs_teacher() && self.score.is_none()
    }

    /// The score that the teacher gave for a problem, or for the whole.
    pub fn adjusted_score(&self, problem: Option<&str>) -> Option<Score> {
        let own = self.adjustments.iter().filter(|one| one.problem.as_deref() == problem);
        own.filter_map(|adjustment| adjustment.score).next_back()
    }

    /// The teacher's comments, one to a line. Each that is on a problem starts with its name.
    pub fn comments(&self) -> String {
        let line = |Adjustment { problem, comment, .. }: &Adjustment| match problem {
            Some(problem) => format!("{problem}: {comment}"),
            None => comment.clone(),
        };
        let said = self.adjustments.iter().filter(|adjustment| !adjustment.comment.is_empty());
        said.map(line).collect::<Vec<_>>().join("\n")
    }

    /// Whether the work came after the close, and the teacher has not said what its mark is.
    pub fn earns_nothing_for_lateness(&self) -> bool {
        self.lateness.after_close && self.adjusted_score(None).is_none()
    }

    /// The most days by which any of their work was late.
    pub fn days_late(&self) -> u32 {
        self.results.iter().map(|attempt| attempt.lateness.days).fold(self.lateness.days, u32::max)
    }

    pub(super) fn digest_work(&mut self) {
        let judged = self.results.iter().map(|attempt| attempt.content_digest);
        let all =
            Digest::keyed("work").with_each(judged).with(content_digest(&self.unjudged_files));
        self.work_digest = Some(all.finish());
    }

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
