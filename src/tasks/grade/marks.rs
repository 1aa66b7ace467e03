//! A class's marks with their roster, whether they come from a download, shards or the server.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::attempt::GradedProblem;
use super::class::{Class, Deadline, Settings};
use super::earlier::Earlier;
use super::names::free_slug;
use super::roster::{Assignment, Roster};
use super::student::{self, Standing, Student};
use super::{changes, mistakes, total};
use crate::base::{Isolation, Result, Score};
use crate::tasks::course::Schedule;

/// A graded class, and the roster that its marks belong in.
pub(crate) struct Marks {
    pub class: Class,
    roster: Option<Roster>,
}

/// Results that were judged and kept elsewhere.
pub(crate) struct Records {
    pub title: Option<String>,
    pub isolation: Isolation,
    pub settings: Settings,
    /// Only for the record: each attempt carries its own lateness.
    pub schedule: Option<Schedule>,
    pub problems: Vec<GradedProblem>,
    /// By the roster's ids. Whoever is on the roster and not here is missing.
    pub students: Vec<Student>,
    pub roster: Option<PathBuf>,
}

impl Marks {
    /// Works out each student's mark, and all that is said of the class as a whole.
    pub(super) fn new(mut class: Class, roster: Option<Roster>, earlier: Option<&Earlier>) -> Self {
        class.students.iter_mut().for_each(|student| total::settle(student, &class.problems));
        class.roster = roster.as_ref().map(Roster::destination);
        class.changes = earlier.map(|earlier| changes::between(earlier, &class.students));
        class.mistakes = mistakes::commonest(&class.students);
        class.missing_cases = mistakes::missing_cases(&class.students);
        Self { class, roster }
    }

    pub fn assemble(records: Records) -> Result<Self> {
        let Records { title, isolation, settings, schedule, problems, mut students, roster } =
            records;
        let roster = read_roster(roster.as_deref(), &problems, &settings)?;
        let places: HashMap<_, _> =
            students.iter().enumerate().map(|(at, student)| (student.id.clone(), at)).collect();
        for member in roster.iter().flat_map(|roster| &roster.members) {
            let at = places.get(&member.id).copied().unwrap_or_else(|| {
                students.push(Student::new(&member.id, &member.name, Vec::new()));
                students.len() - 1
            });
            students[at].roster_line = Some(member.line);
        }
        students.sort_by(student::by_id);
        let mut slugs = HashSet::new();
        for student in &mut students {
            student.slug = free_slug(&student.name, &student.id, &mut slugs);
            student.late = student.days_late() > 0;
            if student.status == Standing::Missing {
                student.message = Some("nothing was handed in".to_owned());
            }
            student.digest_work();
        }
        let deadline = schedule.as_ref().and_then(Deadline::of);
        let class =
            Class { title, deadline, ..Class::new(isolation, settings, problems, students) };
        Ok(Self::new(class, roster, None))
    }

    /// The roster as the teacher saved it.
    pub fn roster(&self) -> Option<&[u8]> {
        self.roster.as_ref().map(|roster| &roster.bytes[..])
    }

    /// The roster with the marks and comments filled in.
    pub fn upload(&self) -> Result<Option<Vec<u8>>> {
        let students = self.class.students.iter();
        let comments =
            students.filter_map(|one| Some((one.roster_line?, one.comments()))).collect();
        self.roster.as_ref().map(|it| it.filled(&self.scores_by_line(), &comments)).transpose()
    }

    /// A warning, if the upload takes the place of marks that the roster has.
    pub fn overwriting(&self) -> Option<String> {
        self.roster.as_ref()?.overwriting(&self.scores_by_line())
    }

    fn scores_by_line(&self) -> HashMap<u64, Score> {
        self.class.students.iter().filter_map(|s| s.roster_line.zip(s.score)).collect()
    }
}

pub(super) fn read_roster(
    path: Option<&Path>,
    problems: &[GradedProblem],
    settings: &Settings,
) -> Result<Option<Roster>> {
    let names = problems.iter().flat_map(|problem| [&*problem.name, &problem.title]);
    let words: Vec<_> = names.chain(settings.assignment.as_deref()).collect();
    let assignment = Assignment { column: settings.grade_column.as_deref(), words: &words };
    path.map(|path| Roster::read(path, assignment)).transpose()
}
