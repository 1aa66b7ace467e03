//! The little that a regrade reads back from the last run's `results.json`.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;

use super::shard::Shard;
use super::student::{Adjustment, Standing};
use crate::base::{Digest, Error, Events, Result, Score};

/// The marks that were in the folder.
#[derive(Deserialize)]
pub(crate) struct Earlier {
    pub shard: Option<Shard>,
    settings: Settings,
    pub(super) students: Vec<EarlierStudent>,
}

#[derive(Deserialize)]
struct Settings {
    assignment: Option<String>,
}

impl Earlier {
    /// Another assignment's adjustments and picks would be taken for this one's.
    pub fn require_same_assignment(
        &self,
        wanted: Option<&str>,
        out: &Path,
        events: &Events,
    ) -> Result<()> {
        match (self.settings.assignment.as_deref(), wanted) {
            (Some(marked), Some(wanted)) if marked != wanted => {
                let cause = format!("it holds the marks of `{marked}`, not of `{wanted}`");
                return Err(Error::usage(cause)
                    .in_file(out)
                    .fix("give each assignment its own --out"));
            }
            (Some(marked), None) => events.warn(format!(
                "these marks were for `{marked}`; without --assignment, no deadline applies"
            )),
            _ => {}
        }
        Ok(())
    }
}

#[derive(Deserialize)]
pub(super) struct EarlierStudent {
    pub id: String,
    pub name: String,
    pub status: Standing,
    pub score: Option<Score>,
    pub stated_days_late: Option<u32>,
    #[serde(default)]
    pub adjustments: Vec<Adjustment>,
    pub work_digest: Option<Digest>,
    #[serde(default)]
    pub picks: Vec<String>,
    pub picked_among: Option<Digest>,
    pub results: Vec<EarlierAttempt>,
}

#[derive(Deserialize)]
pub(super) struct EarlierAttempt {
    pub problem: String,
    pub content_digest: Digest,
}

/// The earlier students by their ids; none, if there was no earlier run.
pub(super) fn by_id(earlier: Option<&Earlier>) -> HashMap<&str, &EarlierStudent> {
    let students = earlier.into_iter().flat_map(|earlier| &earlier.students);
    students.map(|student| (student.id.as_str(), student)).collect()
}
