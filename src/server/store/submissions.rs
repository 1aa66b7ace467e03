//! What was handed in, and when.

use jiff::Timestamp;
use rusqlite::{Params, Row, params};

use super::columns::{Json, Millis, Text, rows};
use super::database::Store;
use super::results::Results;
use crate::base::{Digest, Error, Result, Score, Source, Verdict};
use crate::server::person::Person;
use crate::server::token::random_hex;
use crate::tasks::course::ScoreBy;

/// A program that is to be recorded.
pub(in crate::server) struct Arrival {
    pub person: Person,
    pub assignment: String,
    pub problem: String,
    pub arrived: Timestamp,
    pub language: String,
    pub program: Source,
    pub idempotency_key: Option<String>,
}

/// A recorded program, without its text.
#[derive(Clone, Debug)]
pub(in crate::server) struct Submission {
    /// In the order of recording. It is never shown, since it would tell how much others hand in.
    pub number: i64,
    pub id: String,
    pub person: Person,
    pub assignment: String,
    pub problem: String,
    pub arrived: Timestamp,
    pub language: String,
}

/// A submission, and as much of its result as a list shows.
#[derive(Clone, Debug)]
pub(in crate::server) struct Summary {
    pub submission: Submission,
    pub grade: Option<Grade>,
}

#[derive(Clone, Debug)]
pub(in crate::server) struct Grade {
    pub version: Digest,
    pub verdict: Verdict,
    problem_score: Option<f64>,
    cases_score: Option<f64>,
    /// For the teacher's eyes: it is not cut to the hint level.
    pub mistake: Option<String>,
}

impl Grade {
    /// `None` after a judge error.
    pub fn score(&self, rule: ScoreBy) -> Option<Score> {
        let score = if rule == ScoreBy::Cases { self.cases_score } else { self.problem_score };
        score.map(Score::new)
    }
}

impl Store {
    /// Records a program, unless its sender has used its key before. Says whether it is new.
    pub(in crate::server) fn add(&self, arrival: &Arrival) -> Result<(Submission, bool)> {
        let Arrival { person, assignment, problem, arrived, language, program, .. } = arrival;
        let (id, key) = (random_hex(20)?, &arrival.idempotency_key);
        let is_new = self.write(|db| {
            let row =
                params![id, Text(person), assignment, problem, Millis(*arrived), language, key];
            let query = "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)
                         ON CONFLICT (person, idempotency_key) DO NOTHING";
            let is_new = db.prepare_cached(query)?.execute(row)? > 0;
            if is_new {
                let query = "INSERT INTO programs VALUES (last_insert_rowid(), ?)";
                db.prepare_cached(query)?.execute([Json(program)])?;
            }
            Ok(is_new)
        })?;
        let found = match key {
            Some(key) => self.with_key(person, key)?,
            None => self.with_id(&id)?,
        };
        let found = found.ok_or_else(|| Error::harness("a submission was not recorded"))?;
        Ok((found.submission, is_new))
    }

    pub(in crate::server) fn program(&self, submission: &Submission) -> Result<Source> {
        let query = "SELECT program FROM programs WHERE submission = ?";
        let found = self
            .read(|db| db.prepare_cached(query)?.query_row([submission.number], |row| row.get(0)));
        found.map(|Json(program)| program)
    }

    pub(in crate::server) fn with_id(&self, id: &str) -> Result<Option<Summary>> {
        Ok(self.summaries(Results::InForce, "id = ?", [id])?.pop())
    }

    pub(in crate::server) fn with_key(&self, by: &Person, key: &str) -> Result<Option<Summary>> {
        let condition = "person = ? AND idempotency_key = ?";
        Ok(self.summaries(Results::InForce, condition, params![Text(by), key])?.pop())
    }

    pub(in crate::server) fn by_person(
        &self,
        person: &Person,
        assignment: &str,
    ) -> Result<Vec<Summary>> {
        self.summaries(
            Results::InForce,
            "person = ? AND assignment = ?",
            params![Text(person), assignment],
        )
    }

    pub(in crate::server) fn in_assignment(&self, name: &str, of: Results) -> Result<Vec<Summary>> {
        self.summaries(of, "assignment = ?", [name])
    }

    /// Those that have no result yet, or no explanation.
    pub(in crate::server) fn unfinished(&self) -> Result<Vec<Summary>> {
        self.summaries(Results::InForce, "(version IS NULL OR explaining)", [])
    }

    /// Oldest first.
    fn summaries(&self, of: Results, condition: &str, values: impl Params) -> Result<Vec<Summary>> {
        let query = format!(
            "SELECT number, id, person, assignment, problem, arrived, language,
                    version, verdict, problem_score, cases_score, mistake
             FROM submissions LEFT JOIN results ON submission = number AND proposed = {}
             WHERE {condition} ORDER BY number",
            of.proposed("number"),
        );
        self.read(|db| rows(db, &query, values, summary))
    }
}

fn summary(row: &Row<'_>) -> rusqlite::Result<Summary> {
    let submission = Submission {
        number: row.get(0)?,
        id: row.get(1)?,
        person: row.get::<_, Text<_>>(2)?.0,
        assignment: row.get(3)?,
        problem: row.get(4)?,
        arrived: row.get::<_, Millis>(5)?.0,
        language: row.get(6)?,
    };
    let grade = |Text(version)| -> rusqlite::Result<Grade> {
        let code: String = row.get(8)?;
        let verdict = Verdict::with_code(&code);
        Ok(Grade {
            version,
            verdict: verdict.unwrap_or(Verdict::JudgeError),
            problem_score: row.get(9)?,
            cases_score: row.get(10)?,
            mistake: row.get(11)?,
        })
    };
    Ok(Summary { submission, grade: row.get::<_, Option<_>>(7)?.map(grade).transpose()? })
}
