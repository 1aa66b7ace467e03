//! The one rule by which a result becomes a score, for `grade`, Gradescope and the server.

use serde::{Deserialize, Serialize};

use crate::base::{CandidateResult, Score};

/// How a program's results become its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ScoreBy {
    /// The problem's groups and points; without them, all or nothing.
    #[default]
    Problem,
    /// The share of cases passed.
    Cases,
}

impl ScoreBy {
    /// The score of a result on all of a problem's `cases`. A judge error has none.
    pub fn score(self, result: &CandidateResult, cases: usize) -> Option<Score> {
        let by_problem = result.score?;
        Some(match self {
            Self::Problem => by_problem,
            Self::Cases => Score::new(100.0 * result.passed() as f64 / cases.max(1) as f64)
                .less(result.rule_penalty.unwrap_or_default()),
        })
    }
}
