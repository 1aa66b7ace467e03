//! `course.toml`: a course's assignments, with their weights, deadlines and late penalties.

mod assignment;
mod moment;
mod schedule;
mod score_by;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::Spanned;

pub(crate) use assignment::Assignment;
pub(crate) use moment::parse_deadline;
pub(crate) use schedule::{Lateness, Schedule};
pub(crate) use score_by::ScoreBy;

use self::assignment::AssignmentTable;
use crate::base::{Error, Result, closest};
use crate::problem::native::document::{Document, Schema, suggest};

/// The file's name. It lies beside `problems/`.
pub(crate) const FILE: &str = "course.toml";

const SCHEMA: Schema = Schema {
    version: 1,
    tables: &[
        ("above the first table", &["version", "title", "roster", "time_zone"]),
        (
            "under [assignments.NAME]",
            &[
                "problems",
                "score_by",
                "opens",
                "due",
                "closes",
                "late_penalty_per_day",
                "extensions",
                "hints",
            ],
        ),
    ],
    repair: None,
};

/// A `course.toml` that has been read and checked.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    pub path: PathBuf,
    pub title: Option<String>,
    pub roster: Option<PathBuf>,
    /// The machine's own, if the file names none.
    pub time_zone: TimeZone,
    /// In the file's order.
    pub assignments: Vec<Assignment>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TopTable {
    title: Option<String>,
    roster: Option<Spanned<String>>,
    time_zone: Option<Spanned<String>>,
    assignments: BTreeMap<Spanned<String>, AssignmentTable>,
}

impl Course {
    /// The course of the workspace at `root`, if it has one.
    pub fn find(root: &Path) -> Result<Option<Self>> {
        let path = root.join(FILE);
        path.symlink_metadata().is_ok().then(|| Self::parse(Document::read(&path)?)).transpose()
    }

    fn parse(document: Document) -> Result<Self> {
        let document = Arc::new(document);
        let top: TopTable = document.parse_with_optional_version(&SCHEMA)?;
        let time_zone = match &top.time_zone {
            Some(name) => time_zone(name, &document)?,
            None => TimeZone::system(),
        };
        let read = |(name, table): (Spanned<String>, AssignmentTable)| {
            table.check(name, &time_zone, &document)
        };
        let assignments: Vec<_> =
            assignment::in_order(top.assignments).map(read).collect::<Result<_>>()?;
        if assignments.is_empty() {
            return Err(Error::problem("it sets no assignment")
                .in_file(&document.path)
                .fix("add a table such as [assignments.lab1], with `problems = { sum = 1 }`"));
        }
        Ok(Self {
            path: document.path.clone(),
            title: top.title,
            roster: top.roster.map(|name| roster(&name, &document)).transpose()?,
            time_zone,
            assignments,
        })
    }

    /// The assignment that sets a problem. Several may, if they score it and hint at it alike.
    pub fn assignment_with(&self, problem: &str) -> Result<Option<Assignment>> {
        let mut sets = self.assignments.iter().filter(|one| one.has_problem(problem));
        let Some(first) = sets.next() else { return Ok(None) };
        match sets.find(|other| (other.score_by, other.hints) != (first.score_by, first.hints)) {
            Some(other) => Err(Error::usage(format!(
                "`{}` and `{}` both set `{problem}`, in different ways",
                first.name, other.name
            ))
            .in_file(&self.path)
            .fix("choose one with --assignment")),
            None => Ok(Some(first.clone())),
        }
    }

    pub fn assignment(&self, name: &str) -> Result<&Assignment> {
        self.assignments.iter().find(|assignment| assignment.name == name).ok_or_else(|| {
            let known: Vec<_> = self.assignments.iter().map(|one| one.name.as_str()).collect();
            Error::usage(format!("it has no assignment `{name}`"))
                .in_file(&self.path)
                .fix(suggest(name, &known))
        })
    }
}

fn time_zone(name: &Spanned<String>, document: &Document) -> Result<TimeZone> {
    let wanted = name.get_ref().trim();
    TimeZone::get(wanted).map_err(|_| {
        let known: Vec<_> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
        let city = format!("/{}", wanted.replace(' ', "_").to_lowercase());
        let names = || known.iter().map(String::as_str);
        let meant = names().find(|zone| zone.to_lowercase().ends_with(&city));
        let fix = match meant.or_else(|| closest(wanted, names())) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if known.is_empty() => "install this system's `tzdata` package".to_owned(),
            None => "write its region and city, like \"Europe/Lisbon\"".to_owned(),
        };
        document.error_at(name, format!("`{wanted}` is not a known time zone")).fix(fix)
    })
}

fn roster(name: &Spanned<String>, document: &Document) -> Result<PathBuf> {
    let path = document.path.with_file_name(name.get_ref());
    if path.is_file() {
        return Ok(path);
    }
    Err(document
        .error_at(name, format!("there is no file `{}`", name.get_ref()))
        .fix(format!("give the roster's path from the folder of {FILE}")))
}
