//! What a Moodle grading worksheet says of each piece of work, in any language.

use jiff::civil::DateTime;
use regex::{Regex, regex};

use super::columns::find;
use crate::base::table::Row;
use crate::tasks::grade::intake::dates;

const STATUSES: &str = "status statut estado estat stato état tila 状态 状態 ステータス статус";

/// Moodle joins the lines of a status with a hyphen, of which editors make a dash.
fn joint() -> &'static Regex {
    regex!(r"\s[-–—](?:\s|$)")
}

/// One row's account of a submission.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Submitted {
    pub arrived: Option<DateTime>,
    /// `None` if the row does not say.
    pub is_late: Option<bool>,
    /// In seconds.
    pub late_by: Option<u64>,
    /// The status, if it says that the work is not final.
    pub draft: Option<String>,
}

/// Where a worksheet keeps these.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    status: Option<usize>,
    arrived: Option<usize>,
    pub comments: Option<usize>,
}

impl Progress {
    /// The titles `Last modified (submission)` and `Last modified (grade)` have brackets in every
    /// language, and the comments come after them.
    pub fn find(header: &Row, body: &[Row]) -> Self {
        let columns = || 1..header.cells.len();
        let dated: Vec<_> =
            columns().filter(|&at| header.cell(at).ends_with([')', '）'])).collect();
        let has_lines = |&at: &usize| body.iter().any(|row| joint().is_match(row.cell(at)));
        let by_shape = dated.iter().rev().nth(1).copied();
        let arrived = find(header, "lastmodifiedsubmission").or(by_shape);
        Self {
            status: find(header, STATUSES).or_else(|| columns().skip(1).take(4).find(has_lines)),
            arrived: arrived.filter(|&at| body.iter().any(|row| has_digit(row.cell(at)))),
            comments: dated.last().map(|at| at + 1).filter(|&at| !header.cell(at).is_empty()),
        }
    }

    pub fn of(self, row: &Row) -> Submitted {
        let arrived = self.arrived.map(|column| row.cell(column));
        let mut lines = joint().split(self.status.map_or("", |column| row.cell(column)));
        let status = lines.next().unwrap_or_default().trim_end();
        // The worksheet may be older than the download, and then says nothing of this work.
        if status == "No submission" || arrived.is_some_and(|cell| !has_digit(cell)) {
            return Submitted::default();
        }
        // An extension's line has a date, and the line of an overdue assignment has a colon.
        let late = lines.find(|line| has_digit(line) && !regex!("[0-9]{4}|[:：]").is_match(line));
        Submitted {
            arrived: arrived.and_then(dates::date),
            is_late: (!status.is_empty()).then_some(late.is_some()),
            late_by: late.and_then(dates::delay),
            // Translations keep the brackets of `Draft (not submitted)`.
            draft: (status.ends_with([')', '）']) || status == "Reopened")
                .then(|| status.to_owned()),
        }
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
