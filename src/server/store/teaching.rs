//! What the teacher has decided about single students.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rusqlite::params;

use super::columns::{Millis, rows};
use super::database::Store;
use super::submissions::Submission;
use crate::base::{Result, Score};

/// A score in place of the judged one, a comment, or both.
#[derive(Clone, Debug, serde::Serialize)]
pub(in crate::server) struct Adjusted {
    pub student: String,
    /// `None` for the whole mark.
    pub problem: Option<String>,
    pub score: Option<Score>,
    pub comment: String,
    pub changed: Timestamp,
}

impl Adjusted {
    /// Whether this submission of the student's is one that the teacher had not seen.
    pub fn predates(&self, submission: &Submission) -> bool {
        let is_about = self.problem.as_ref().is_none_or(|name| *name == submission.problem);
        is_about && submission.arrived > self.changed
    }
}

impl Store {
    /// With neither a score nor a comment, the adjustment is withdrawn.
    pub(in crate::server) fn adjust(&self, assignment: &str, adjusted: &Adjusted) -> Result<()> {
        let Adjusted { student, problem, score, comment, changed } = adjusted;
        let (problem, score) = (problem.as_deref().unwrap_or_default(), score.map(Score::value));
        let row = params![assignment, student, problem, score, comment, Millis(*changed)];
        self.write(|db| {
            db.execute("REPLACE INTO adjustments VALUES (?, ?, ?, ?, ?, ?)", row)?;
            db.execute("DELETE FROM adjustments WHERE score IS NULL AND comment = ''", []).map(drop)
        })
    }

    /// Those of one student, or of all.
    pub(in crate::server) fn adjustments(
        &self,
        assignment: &str,
        student: Option<&str>,
    ) -> Result<Vec<Adjusted>> {
        let query = "SELECT student, nullif(problem, ''), score, comment, changed FROM adjustments
                     WHERE assignment = ?1 AND (?2 IS NULL OR student = ?2) ORDER BY problem";
        self.read(|db| {
            rows(db, query, params![assignment, student], |row| {
                Ok(Adjusted {
                    student: row.get(0)?,
                    problem: row.get(1)?,
                    score: row.get::<_, Option<_>>(2)?.map(Score::new),
                    comment: row.get(3)?,
                    changed: row.get::<_, Millis>(4)?.0,
                })
            })
        })
    }

    /// With no time, the extension is withdrawn.
    pub(in crate::server) fn extend(
        &self,
        assignment: &str,
        student: &str,
        due: Option<Timestamp>,
    ) -> Result<()> {
        self.write(|db| {
            let withdraw = "DELETE FROM extensions WHERE assignment = ? AND student = ?";
            db.execute(withdraw, [assignment, student])?;
            if let Some(due) = due {
                let row = params![assignment, student, Millis(due)];
                db.execute("INSERT INTO extensions VALUES (?, ?, ?)", row)?;
            }
            Ok(())
        })
    }

    /// Students' own deadlines, by their ids.
    pub(in crate::server) fn extensions(
        &self,
        assignment: &str,
    ) -> Result<BTreeMap<String, Timestamp>> {
        let query = "SELECT student, due FROM extensions WHERE assignment = ?";
        let read = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, row.get::<_, Millis>(1)?.0));
        self.read(|db| rows(db, query, [assignment], read)).map(BTreeMap::from_iter)
    }
}
