//! What an explanation holds.

use serde::{Deserialize, Serialize};

use crate::base::Finding;

/// Why a candidate fails, or how hard it was tried without failing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Explanation {
    /// The one to act on first comes first.
    pub findings: Vec<Finding>,
    pub effort: Effort,
}

/// What was tried.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Effort {
    /// How many of the problem's cases were run.
    pub cases: usize,
    /// How many inputs were made up in search of a failure.
    pub inputs: usize,
    /// Whether a sanitized build was among those tried.
    pub sanitized: bool,
    /// Why no inputs could be made up.
    pub obstacle: Option<String>,
    /// Whether the budget ran out in the middle of a step.
    pub cut_short: bool,
}
