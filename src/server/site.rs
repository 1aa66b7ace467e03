//! What the server offers: the course, its people and its problems, as the workspace now has them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::offered::Offered;
use super::person::{Person, Role};
use crate::base::{Error, Result};
use crate::tasks::course::{Assignment, Course};
use crate::tasks::grade::roster::{self, Member};

/// The workspace at one moment. A request sees one of these from start to end.
#[derive(Clone)]
pub(super) struct Site {
    pub title: String,
    pub time_zone: TimeZone,
    /// With no course.toml, one that holds every problem.
    pub assignments: Vec<Assignment>,
    pub has_course: bool,
    /// With none, whoever has the practice link is let in.
    pub roll: Option<Arc<Roll>>,
    /// By the names that the assignments use.
    pub problems: HashMap<String, Arc<Offered>>,
    /// What could not be read. The last good version stays in use.
    pub errors: Vec<Error>,
}

/// The people on the roster.
pub(super) struct Roll {
    pub path: PathBuf,
    pub members: Vec<Member>,
    positions: HashMap<String, usize>,
}

impl Roll {
    pub fn of(course: Option<&Course>) -> Result<Option<Self>> {
        let Some(path) = course.and_then(|course| course.roster.clone()) else { return Ok(None) };
        let members = roster::members(&path)?;
        let positions = members.iter().map(|member| member.id.clone()).zip(0..).collect();
        Ok(Some(Self { path, members, positions }))
    }

    pub fn member(&self, id: &str) -> Option<&Member> {
        self.positions.get(id).map(|&position| &self.members[position])
    }

    pub fn email(member: &Member) -> Option<&str> {
        member.aliases.iter().chain([&member.id]).map(String::as_str).find(|one| one.contains('@'))
    }

    /// The one person whose id, or else whose e-mail address or user name, this is.
    pub fn known_as(&self, name: &str) -> Option<&Member> {
        let is_theirs = |member: &&Member| {
            member.aliases.iter().chain([&member.id]).any(|own| own.eq_ignore_ascii_case(name))
        };
        self.member(name).or_else(|| {
            let mut matches = self.members.iter().filter(is_theirs);
            matches.next().filter(|_| matches.next().is_none())
        })
    }
}

impl Site {
    /// What to call a person. `None` if they are not let in, as after leaving the roster.
    pub fn name_of<'a>(&'a self, person: &'a Person) -> Option<&'a str> {
        match (person.role, &self.roll) {
            (Role::Teacher, _) => Some("Teacher"),
            (Role::Student, Some(roll)) => Some(&roll.member(&person.id)?.name),
            (Role::Guest, None) => Some("Guest"),
            _ => None,
        }
    }

    /// What could not be read, and the parts of problems that are not applied.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let skipped = self.problems.iter().flat_map(|(name, offered)| {
            offered.problem.skipped.iter().map(move |part| format!("{name}: skipped {part}"))
        });
        self.errors.iter().map(Error::headline).chain(skipped)
    }

    pub fn assignment(&self, name: &str) -> Option<&Assignment> {
        self.assignments.iter().find(|assignment| assignment.name == name)
    }

    /// To a student, an assignment that has not opened does not exist.
    pub fn assignments_for(&self, person: &Person) -> impl Iterator<Item = &Assignment> {
        let (is_teacher, now) = (person.is_teacher(), Timestamp::now());
        self.assignments.iter().filter(move |one| is_teacher || one.schedule.has_opened(now))
    }

    /// An assignment's problem, if this person may see it.
    pub fn problem_for(
        &self,
        person: &Person,
        assignment: &str,
        problem: &str,
    ) -> Option<(&Assignment, &Arc<Offered>)> {
        let assignment = self.assignments_for(person).find(|one| one.name == assignment)?;
        let (name, _) = assignment.problems.iter().find(|(name, _)| name == problem)?;
        Some((assignment, self.problems.get(name)?))
    }
}
