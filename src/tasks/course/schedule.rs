//! When an assignment may be handed in, and what lateness costs.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use jiff::{Timestamp, Unit};
use serde::{Deserialize, Serialize};

use crate::base::Score;

/// An assignment's dates.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub opens: Option<Timestamp>,
    pub due: Option<Timestamp>,
    pub closes: Option<Timestamp>,
    /// The percentage of the score that each day begun costs.
    pub late_penalty_per_day: f64,
    /// Students' own deadlines, by their ids.
    pub extensions: BTreeMap<String, Timestamp>,
    /// Days are counted on its calendar, so one may have 23 or 25 hours.
    pub time_zone: TimeZone,
}

/// How late a piece of work was. The default is on time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lateness {
    /// The days begun since the student's deadline.
    pub days: u32,
    /// How much of the score that costs.
    pub percent: Score,
    /// Whether it came after the assignment closed, and so earns nothing.
    pub after_close: bool,
}

impl Schedule {
    pub fn has_opened(&self, now: Timestamp) -> bool {
        self.opens.is_none_or(|opens| opens <= now)
    }

    pub fn due_for(&self, student: &str) -> Option<Timestamp> {
        self.extensions.get(student).copied().or(self.due)
    }

    /// An extension past the closing time keeps the assignment open for that student.
    pub fn closes_for(&self, student: &str) -> Option<Timestamp> {
        self.closes.map(|closes| self.due_for(student).map_or(closes, |due| due.max(closes)))
    }

    /// Whether work from this student is taken at this time.
    pub fn accepts(&self, student: &str, at: Timestamp) -> bool {
        self.has_opened(at) && self.closes_for(student).is_none_or(|closes| at <= closes)
    }

    pub fn lateness(&self, student: &str, arrived: Timestamp) -> Lateness {
        let deadline = self.due_for(student).or(self.closes);
        let days = deadline.map_or(0, |deadline| self.days_begun(deadline, arrived));
        if self.closes_for(student).is_some_and(|closes| arrived > closes) {
            return Lateness { days, percent: Score::FULL, after_close: true };
        }
        self.penalty(days)
    }

    /// For work of which only the days begun are known. On the day of closing, it counts as taken.
    pub fn late_by_days(&self, student: &str, days: u32) -> Lateness {
        let open = self.closes_for(student).map(|closes| self.lateness(student, closes).days);
        match open {
            Some(open) if days > open => Lateness { days, percent: Score::FULL, after_close: true },
            _ => self.penalty(days),
        }
    }

    fn penalty(&self, days: u32) -> Lateness {
        let percent = Score::new((f64::from(days) * self.late_penalty_per_day).min(100.0));
        Lateness { days, percent, after_close: false }
    }

    fn days_begun(&self, deadline: Timestamp, arrived: Timestamp) -> u32 {
        if arrived <= deadline {
            return 0;
        }
        let [from, to] =
            [deadline, arrived].map(|time| time.to_zoned_datetime(self.time_zone.clone()));
        from.until((Unit::Day, &to)).map_or(u32::MAX, |span| {
            let has_begun_another = !span.days(0).is_zero();
            span.get_days().unsigned_abs() + u32::from(has_begun_another)
        })
    }
}

impl Lateness {
    pub fn is_on_time(&self) -> bool {
        *self == Self::default()
    }

    /// What is left of `score` after the penalty.
    pub fn apply(self, score: Score) -> Score {
        score.less(self.percent)
    }
}
