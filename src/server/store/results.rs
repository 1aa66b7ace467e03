//! What the workers found. A submission has at most one result in force, and one proposed.

use std::collections::HashSet;

use jiff::Timestamp;
use rusqlite::params;

use super::columns::{Json, Millis, Text, rows};
use super::database::Store;
use crate::base::{CandidateResult, Digest, Finding, Result, Score};
use crate::tasks::course::ScoreBy;
use crate::tasks::feedback::ListedCase;

/// Which of a submission's results is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::server) enum Results {
    InForce,
    /// What a rejudging found. Where there is none to read, the one in force stands in.
    Proposed,
}

impl Results {
    /// The value of the `proposed` column, as SQL, for the submission that `number` gives.
    pub(super) fn proposed(self, number: &str) -> String {
        match self {
            Self::InForce => "0".to_owned(),
            Self::Proposed => {
                format!(
                    "(SELECT max(proposed) FROM results AS own WHERE own.submission = {number})"
                )
            }
        }
    }
}

/// A result that is to be recorded.
pub(in crate::server) struct NewResult {
    pub submission: i64,
    pub kind: Results,
    /// The digest of the problem as it was judged, and its cases.
    pub version: Digest,
    pub cases: Vec<ListedCase>,
    pub worker: String,
    pub result: CandidateResult,
}

/// A recorded result, whole.
pub(in crate::server) struct Judgement {
    pub result: CandidateResult,
    pub findings: Vec<Finding>,
    pub cases: Vec<ListedCase>,
    pub worker: String,
    pub explaining: bool,
}

impl Store {
    /// A result in force is never replaced here, so each submission is recorded once. A proposed
    /// one is kept only while its rejudging goes on.
    pub(in crate::server) fn record(&self, new: &NewResult) -> Result<()> {
        let NewResult { submission, kind, version, cases, worker, result } = new;
        let score = |rule: ScoreBy| rule.score(result, cases.len()).map(Score::value);
        let row = params![
            submission,
            *kind == Results::Proposed,
            Text(version),
            result.verdict.code(),
            score(ScoreBy::Problem),
            score(ScoreBy::Cases),
            worker,
            Millis(Timestamp::now()),
            new.result.needs_explaining(),
            result.hints.first().map(|hint| &hint.message),
            Json(result),
        ];
        let columns = "SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, '[]', ?11";
        let query = match kind {
            Results::InForce => {
                format!("INSERT INTO results {columns} WHERE true ON CONFLICT DO NOTHING")
            }
            Results::Proposed => format!(
                "REPLACE INTO results {columns}
                 FROM submissions JOIN rejudgings USING (assignment) WHERE number = ?1"
            ),
        };
        self.write(|db| {
            let known = "INSERT INTO versions VALUES (?, ?) ON CONFLICT DO NOTHING";
            db.prepare_cached(known)?.execute(params![Text(version), Json(cases)])?;
            db.prepare_cached(&query)?.execute(row).map(drop)
        })
    }

    pub(in crate::server) fn record_findings(&self, number: i64, found: &[Finding]) -> Result<()> {
        let query =
            "UPDATE results SET explaining = 0, findings = ?, mistake = coalesce(?, mistake)
                     WHERE submission = ? AND NOT proposed";
        let row = params![Json(found), found.first().map(Finding::mistake), number];
        self.write(|db| db.prepare_cached(query)?.execute(row).map(drop))
    }

    pub(in crate::server) fn judgement(
        &self,
        number: i64,
        of: Results,
    ) -> Result<Option<Judgement>> {
        let query = format!(
            "SELECT result, findings, cases, worker, explaining
             FROM results JOIN versions ON digest = version WHERE submission = ?1 AND proposed = {}",
            of.proposed("?1"),
        );
        let found = self.read(|db| {
            rows(db, &query, [number], |row| {
                Ok(Judgement {
                    result: row.get::<_, Json<_>>(0)?.0,
                    findings: row.get::<_, Json<_>>(1)?.0,
                    cases: row.get::<_, Json<_>>(2)?.0,
                    worker: row.get(3)?,
                    explaining: row.get(4)?,
                })
            })
        });
        Ok(found?.pop())
    }

    /// The assignments that are being rejudged.
    pub(in crate::server) fn rejudgings(&self) -> Result<Vec<String>> {
        self.read(|db| rows(db, "SELECT assignment FROM rejudgings", [], |row| row.get(0)))
    }

    /// Starts afresh, without what an earlier rejudging proposed. It takes the outdated results,
    /// or with `all` every one that there is now.
    pub(in crate::server) fn start_rejudging(&self, assignment: &str, all: bool) -> Result<()> {
        self.end_rejudging(assignment, false)?;
        let query =
            "REPLACE INTO rejudgings SELECT ?, ? * coalesce(max(number), 0) FROM submissions";
        self.write(|db| db.execute(query, params![assignment, all]).map(drop))
    }

    /// The submissions that a rejudging of everything has yet to propose a result for.
    pub(in crate::server) fn awaiting_proposals(&self) -> Result<HashSet<i64>> {
        let query = "SELECT number FROM rejudgings JOIN submissions USING (assignment)
                     JOIN results ON submission = number
                     WHERE number <= all_up_to GROUP BY number HAVING NOT max(proposed)";
        self.read(|db| rows(db, query, [], |row| row.get(0))).map(HashSet::from_iter)
    }

    /// Puts the proposed results in force, or else forgets them.
    pub(in crate::server) fn end_rejudging(&self, assignment: &str, apply: bool) -> Result<()> {
        let proposals = "proposed AND submission IN
                         (SELECT number FROM submissions WHERE assignment = ?)";
        let change = if apply {
            "UPDATE OR REPLACE results SET proposed = 0"
        } else {
            "DELETE FROM results"
        };
        self.write(|db| {
            db.execute(&format!("{change} WHERE {proposals}"), [assignment])?;
            db.execute("DELETE FROM rejudgings WHERE assignment = ?", [assignment]).map(drop)
        })
    }
}
