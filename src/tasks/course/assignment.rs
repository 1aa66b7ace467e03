//! One `[assignments.NAME]` table.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::moment::{self, DayEdge};
use super::schedule::Schedule;
use super::score_by::ScoreBy;
use crate::base::{Error, HintLevel, Result};
use crate::problem::native::document::Document;

/// Problems that are handed in together and share one mark.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub name: String,
    /// Its name, unless it has a title of its own.
    pub title: String,
    /// Each problem's name and weight, in the file's order.
    pub problems: Vec<(String, f64)>,
    pub score_by: ScoreBy,
    pub hints: HintLevel,
    pub schedule: Schedule,
    document: Arc<Document>,
    /// Where the file names each problem and student, for errors that are found later.
    names: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [assignments.lab1]")]
pub(super) struct AssignmentTable {
    title: Option<String>,
    problems: Spanned<Weights>,
    #[serde(default)]
    score_by: ScoreBy,
    hints: Option<HintLevel>,
    opens: Option<Spanned<Value>>,
    due: Option<Spanned<Value>>,
    closes: Option<Spanned<Value>>,
    late_penalty_per_day: Option<Spanned<f64>>,
    #[serde(default)]
    extensions: BTreeMap<Spanned<String>, Spanned<Value>>,
}

/// `{ ex01 = 1, ex02 = 3 }`, or `["ex01", "ex02"]` for equal weights.
struct Weights(Vec<(Spanned<String>, f64)>);

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        use serde::de::{MapAccess, SeqAccess, Visitor};
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Weights;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("problems with their weights; write them like { ex01 = 1, ex02 = 3 }")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Weights, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                Ok(Weights(in_order(entries.collect::<Result<_, _>>()?).collect()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Weights, A::Error> {
                let names = std::iter::from_fn(|| list.next_element().transpose());
                names.map(|name| Ok((name?, 1.0))).collect::<Result<_, _>>().map(Weights)
            }
        }
        from.deserialize_any(Either)
    }
}

/// A table's entries as the file has them, and not sorted by name.
pub(super) fn in_order<T>(
    table: BTreeMap<Spanned<String>, T>,
) -> impl Iterator<Item = (Spanned<String>, T)> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter()
}

impl AssignmentTable {
    pub fn check(
        self,
        name: Spanned<String>,
        zone: &TimeZone,
        document: &Arc<Document>,
    ) -> Result<Assignment> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_. ".contains(c);
        if !name.get_ref().starts_with(char::is_alphanumeric)
            || !name.get_ref().chars().all(is_plain)
        {
            return Err(document
                .error_at(&name, "this cannot be an assignment's name")
                .fix("use letters, digits and `-`, and put the rest in `title`"));
        }
        self.check_problems(document)?;
        let schedule = self.schedule(zone, document)?;
        let Weights(problems) = self.problems.into_inner();
        let name = name.into_inner();
        Ok(Assignment {
            title: self.title.unwrap_or_else(|| name.clone()),
            name,
            problems: problems.iter().map(|(name, w)| (name.get_ref().clone(), *w)).collect(),
            score_by: self.score_by,
            hints: self.hints.unwrap_or(HintLevel::Cause),
            schedule,
            document: Arc::clone(document),
            names: (problems.into_iter().map(|(name, _)| name))
                .chain(self.extensions.into_keys())
                .collect(),
        })
    }

    fn check_problems(&self, document: &Document) -> Result<()> {
        let Weights(problems) = self.problems.get_ref();
        if problems.is_empty() {
            return Err(document
                .error_at(&self.problems, "the assignment has no problems")
                .fix("name each with its weight, like { ex01 = 1, ex02 = 3 }"));
        }
        for (index, (name, weight)) in problems.iter().enumerate() {
            if !(0.001..=1e6).contains(weight) {
                return Err(document
                    .error_at(name, format!("{weight} is not a weight"))
                    .fix("write a number above 0, like 2 or 0.5"));
            }
            if problems[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(document
                    .error_at(name, "this problem is listed twice")
                    .fix("list it once, with a weight: { ex01 = 2 }"));
            }
        }
        Ok(())
    }

    fn schedule(&self, zone: &TimeZone, document: &Document) -> Result<Schedule> {
        // A time, which may not come before the one under the key `earlier`.
        let read = |value: &Spanned<Value>, edge, (earlier, limit): (&str, Option<Timestamp>)| {
            let time = moment::read(value, edge, zone, document)?;
            if limit.is_some_and(|limit| time < limit) {
                return Err(document
                    .error_at(value, format!("this is before `{earlier}`"))
                    .fix("correct one of the two dates"));
            }
            Ok(time)
        };
        let optional = |value: &Option<_>, edge, after| {
            value.as_ref().map(|value| read(value, edge, after)).transpose()
        };
        let opens = optional(&self.opens, DayEdge::Start, ("", None))?;
        let due = optional(&self.due, DayEdge::End, ("opens", opens))?;
        let latest = if due.is_some() { ("due", due) } else { ("opens", opens) };
        let closes = optional(&self.closes, DayEdge::End, latest)?;
        let extension = |(student, value): (&Spanned<String>, &Spanned<Value>)| {
            if due.or(closes).is_none() {
                return Err(document
                    .error_at(student, "there is no deadline to extend")
                    .fix("add `due`, like due = 2027-02-08T23:59:00"));
            }
            if value.get_ref().is_table() {
                return Err(document
                    .error_at(student, "a dot in a student's id starts a table")
                    .fix("put the id in quotes, like \"ann.lee\" = 2027-02-10T23:59:00"));
            }
            Ok((student.get_ref().clone(), read(value, DayEdge::End, latest)?))
        };
        Ok(Schedule {
            opens,
            due,
            closes,
            late_penalty_per_day: self.penalty(document)?,
            extensions: self.extensions.iter().map(extension).collect::<Result<_>>()?,
            time_zone: zone.clone(),
        })
    }

    fn penalty(&self, document: &Document) -> Result<f64> {
        let Some(stated) = &self.late_penalty_per_day else { return Ok(0.0) };
        match *stated.get_ref() {
            percent if !(0.0..=100.0).contains(&percent) => Err(document
                .error_at(stated, format!("{percent} is not a percentage"))
                .fix("write a number from 0 to 100, like 10")),
            percent if percent > 0.0 && self.due.is_none() => Err(document
                .error_at(stated, "there is a late penalty, but no deadline")
                .fix("add `due`, like due = 2027-02-08T23:59:00")),
            percent => Ok(percent),
        }
    }
}

impl Assignment {
    /// Problems to practise on, with no dates, where there is no `course.toml`.
    pub fn practice(problems: Vec<String>) -> Self {
        Self {
            name: "practice".to_owned(),
            title: "Practice".to_owned(),
            problems: problems.into_iter().map(|name| (name, 1.0)).collect(),
            score_by: ScoreBy::default(),
            hints: HintLevel::Cause,
            schedule: Schedule {
                opens: None,
                due: None,
                closes: None,
                late_penalty_per_day: 0.0,
                extensions: BTreeMap::new(),
                time_zone: TimeZone::system(),
            },
            document: Arc::new(Document { path: Default::default(), text: String::new() }),
            names: Vec::new(),
        }
    }

    /// The folder that holds `course.toml`.
    pub fn folder(&self) -> &Path {
        self.document.path.parent().unwrap_or(Path::new(""))
    }

    /// A problem that is set by its path is known by its folder's name.
    pub fn has_problem(&self, name: &str) -> bool {
        self.problems.iter().any(|(set, _)| Path::new(set).file_name() == Some(name.as_ref()))
    }

    /// An error that points at the line where a problem or a student is named.
    pub fn error_at(&self, name: &str, cause: impl fmt::Display) -> Error {
        match self.names.iter().find(|known| known.get_ref() == name) {
            Some(place) => self.document.error_at(place, cause),
            None => Error::problem(cause).in_file(&self.document.path),
        }
    }
}
