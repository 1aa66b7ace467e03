//! How late each student's work was. Where the download does not say, the teacher is asked.

use std::collections::HashMap;
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};

use super::earlier::{self, Earlier};
use super::lookup::Lookup;
use super::roster::Member;
use super::student::{Standing, Student};
use crate::base::{Error, Events, Result};
use crate::tasks::course::{Assignment, Lateness, Schedule};

/// `STUDENT=DAYS`: the teacher's word on how late some work was.
#[derive(Clone, Debug)]
pub(crate) struct DaysLate {
    student: String,
    days: u32,
}

impl FromStr for DaysLate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.rsplit_once('=').and_then(|(who, days)| Some((who, days.parse().ok()?)));
        let (student, days) =
            parts.ok_or("write STUDENT=DAYS with whole days begun, like ann=2")?;
        Ok(Self { student: student.to_owned(), days })
    }
}

/// What the teacher says of lateness on the command line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Statements {
    pub late: Vec<DaysLate>,
    /// Whether work that nothing calls late was on time.
    pub others_on_time: bool,
}

/// An assignment's schedule, with each extension under its student's id on the roster.
pub(crate) fn schedule_on_roster(assignment: &Assignment, members: &[Member]) -> Result<Schedule> {
    let student = |Member { id, name, aliases, .. }: &Member| Student {
        aliases: aliases.clone(),
        ..Student::new(id, name, Vec::new())
    };
    let students: Vec<_> = members.iter().map(student).collect();
    by_id(assignment, &Lookup::new(&students), |_, error| Err(error))
}

/// The schedule with extensions under ids. `on_stranger` decides of one that is for nobody here.
fn by_id(
    assignment: &Assignment,
    class: &Lookup,
    on_stranger: impl Fn(&str, Error) -> Result<()>,
) -> Result<Schedule> {
    let mut schedule = assignment.schedule.clone();
    for (name, time) in std::mem::take(&mut schedule.extensions) {
        match class.find(&name) {
            Ok(id) if schedule.extensions.insert(id.to_owned(), time).is_none() => {}
            Ok(id) => {
                let cause = format!("`{id}` has another extension, under another name");
                return Err(assignment.error_at(&name, cause).fix("keep one of the two"));
            }
            Err(unknown) => {
                let error = assignment.error_at(&name, unknown.cause).fix(unknown.fix);
                if unknown.is_shared {
                    return Err(error);
                }
                on_stranger(&name, error)?;
            }
        }
    }
    Ok(schedule)
}

/// An assignment's deadlines and the teacher's statements, by the ids of this class.
pub(super) struct Deadlines {
    schedule: Schedule,
    stated: HashMap<String, u32>,
    others_on_time: bool,
}

impl Deadlines {
    /// Without a roster, an extension may be for someone who has handed in nothing yet.
    pub fn new(
        assignment: &Assignment,
        statements: &Statements,
        class: &Lookup,
        has_roster: bool,
        events: &Events,
    ) -> Result<Self> {
        let schedule = by_id(assignment, class, |name, error| {
            if has_roster {
                return Err(error);
            }
            events.warn(format!("`{name}` has an extension, but no work here"));
            Ok(())
        })?;
        let stated = statements.late.iter().map(|DaysLate { student, days }| {
            let id = class.find(student).map_err(|unknown| {
                Error::usage(format!("--late: {}", unknown.cause)).fix(unknown.fix)
            })?;
            Ok((id.to_owned(), *days))
        });
        let stated = stated.collect::<Result<_>>()?;
        Ok(Self { schedule, stated, others_on_time: statements.others_on_time })
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// Gives each attempt its lateness, and holds back the marks that an unknown one would change.
    pub fn apply(&self, students: &mut [Student], earlier: Option<&Earlier>, events: &Events) {
        if self.schedule.due.or(self.schedule.closes).is_none() {
            return;
        }
        let (earlier, now) = (earlier::by_id(earlier), Timestamp::now());
        for student in students.iter_mut().filter(|student| student.status != Standing::Missing) {
            // What the teacher said of other work does not hold for this.
            let same =
                earlier.get(&*student.id).filter(|old| old.work_digest == student.work_digest);
            let remembered = same.and_then(|old| old.stated_days_late);
            student.stated_days_late = self.stated.get(&student.id).copied().or(remembered);
            let mut lateness = self.lateness(student, now);
            if lateness.is_none() && self.others_on_time && !student.late {
                (student.stated_days_late, lateness) = (Some(0), Some(Lateness::default()));
            }
            let Some(lateness) = lateness else {
                self.hold(student);
                continue;
            };
            if student.on_time && !lateness.is_on_time() && student.stated_days_late.is_none() {
                events.warn(format!(
                    "{} is late by course.toml, but on time by the course system; if they have an \
                     extension there, add it to course.toml",
                    student.label()
                ));
            }
            (student.late, student.lateness) = (!lateness.is_on_time(), lateness);
            student.results.iter_mut().for_each(|attempt| attempt.lateness = lateness);
        }
    }

    /// `None` if it would be a guess.
    fn lateness(&self, student: &Student, now: Timestamp) -> Option<Lateness> {
        let schedule = &self.schedule;
        if let Some(days) = student.stated_days_late {
            return Some(schedule.late_by_days(&student.id, days));
        }
        let by_clock = student.arrived.and_then(|at| schedule.time_zone.to_timestamp(at).ok());
        let by_delay = || {
            let delay = SignedDuration::from_secs(student.late_by?.try_into().ok()?);
            schedule.due?.checked_add(delay).ok()
        };
        if let Some(arrived) = by_clock.or_else(by_delay) {
            return Some(schedule.lateness(&student.id, arrived));
        }
        let is_before_deadline = schedule.lateness(&student.id, now).is_on_time();
        (!student.late && (student.on_time || is_before_deadline)).then(Lateness::default)
    }

    fn hold(&self, student: &mut Student) {
        let could_cost = self.schedule.late_penalty_per_day > 0.0
            || (student.late && self.schedule.closes.is_some());
        // Work that is held for another reason may not be theirs.
        if !could_cost || student.status == Standing::Held {
            return;
        }
        let why = if student.late {
            "the download says that it is late, but not by how much"
        } else {
            "the download does not say when it was handed in"
        };
        student.lateness_unknown = true;
        if student.status == Standing::Judged {
            (student.status, student.message) = (Standing::Held, Some(why.to_owned()));
        }
    }
}
