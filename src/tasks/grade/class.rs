//! A graded class. It is `results.json`, and every other output is made from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, GradedProblem};
use super::changes::Change;
use super::intake::Layout;
use super::mistakes::{MissingCase, Mistake};
use super::roster::Destination;
use super::shard::Shard;
use super::student::{Standing, Student};
use crate::base::{Digest, HintLevel, Isolation, Score, TimeSpan};
use crate::tasks::course::{Schedule, ScoreBy};
use crate::tasks::feedback::Disclosure;

/// Everything that one run of `grade` found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Class {
    /// The version that graded it.
    pub kibitzer: String,
    /// The assignment's title, if `course.toml` set it.
    #[serde(default)]
    pub title: Option<String>,
    pub isolation: Isolation,
    /// `None` if the work came from no download.
    pub layout: Option<Layout>,
    pub settings: Settings,
    #[serde(default)]
    pub deadline: Option<Deadline>,
    pub shard: Option<Shard>,
    /// Covers every student's sources and the roster, whichever shard this is.
    pub submissions_digest: Digest,
    pub roster: Option<Destination>,
    pub problems: Vec<GradedProblem>,
    /// Repairs that concern no one student.
    pub repairs: Vec<String>,
    /// Against the marks that were in the folder; `None` if there were none.
    pub changes: Option<Vec<Change>>,
    #[serde(default)]
    pub mistakes: Vec<Mistake>,
    #[serde(default)]
    pub missing_cases: Vec<MissingCase>,
    pub students: Vec<Student>,
}

/// The teacher's choices that shape marks and feedback.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// Its name in `course.toml`.
    pub assignment: Option<String>,
    pub score_by: ScoreBy,
    pub reveal_secret: bool,
    pub hints: HintLevel,
    /// The budget for each program, if failures are explained.
    pub explain: Option<TimeSpan>,
    pub grade_column: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            assignment: None,
            score_by: ScoreBy::default(),
            reveal_secret: false,
            hints: HintLevel::Cause,
            explain: None,
            grade_column: None,
        }
    }
}

impl Settings {
    /// What students are shown.
    pub fn disclosure(&self) -> Disclosure {
        if self.reveal_secret {
            Disclosure::revealing_secrets(self.hints)
        } else {
            Disclosure::student(self.hints)
        }
    }
}

/// The dates by which lateness was counted, in the course's time zone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Deadline {
    pub due: Option<String>,
    pub closes: Option<String>,
    pub late_penalty_per_day: f64,
    pub extensions: BTreeMap<String, String>,
}

impl Deadline {
    /// `None` if the assignment has no deadline.
    pub fn of(schedule: &Schedule) -> Option<Self> {
        let local = |time: jiff::Timestamp| {
            time.to_zoned_datetime(schedule.time_zone.clone()).strftime("%F %T%:z").to_string()
        };
        let extensions = schedule.extensions.iter();
        schedule.due.or(schedule.closes).map(|_| Self {
            due: schedule.due.map(local),
            closes: schedule.closes.map(local),
            late_penalty_per_day: schedule.late_penalty_per_day,
            extensions: extensions.map(|(id, &time)| (id.clone(), local(time))).collect(),
        })
    }
}

impl Class {
    /// A whole class that came from no download.
    pub(super) fn new(
        isolation: Isolation,
        settings: Settings,
        problems: Vec<GradedProblem>,
        students: Vec<Student>,
    ) -> Self {
        let works = students.iter().filter_map(|student| student.work_digest);
        Self {
            kibitzer: env!("CARGO_PKG_VERSION").to_owned(),
            title: None,
            isolation,
            layout: None,
            settings,
            deadline: None,
            shard: None,
            submissions_digest: Digest::keyed("class").with_each(works).finish(),
            roster: None,
            problems,
            repairs: Vec::new(),
            changes: None,
            mistakes: Vec::new(),
            missing_cases: Vec::new(),
            students,
        }
    }

    /// The problems of which a student can be shown no failing input.
    pub fn problems_with_bare_feedback(&self) -> impl Iterator<Item = &GradedProblem> {
        let Settings { reveal_secret, hints, .. } = self.settings;
        let is_wanted = !reveal_secret && hints > HintLevel::Verdict;
        let has_example = |problem: &GradedProblem| {
            let attempts = self.attempts().filter(|attempt| attempt.problem == problem.name);
            attempts.flat_map(|attempt| &attempt.findings).any(|found| found.example.is_some())
        };
        self.problems.iter().filter(move |problem| {
            is_wanted && !problem.cases.iter().any(|case| case.sample) && !has_example(problem)
        })
    }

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

    /// Where a student's page goes in the zip for Moodle. Only a finished mark is handed back.
    pub fn moodle_folder<'a>(&self, student: &'a Student) -> Option<&'a str> {
        student.moodle_folder.as_deref().filter(|_| self.shard.is_none() && student.score.is_some())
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
