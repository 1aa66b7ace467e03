//! What a course asks of a program besides the right output.

use crate::base::Score;
use crate::code::rules::Feature;

/// The `[rules]` of a problem. The default asks for nothing.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub forbid: Vec<Feature>,
    pub require: Vec<Feature>,
    pub forbids_leaks: bool,
    /// The percentage of its score that a program loses, however many rules it breaks.
    pub penalty: Score,
}

impl Default for Rules {
    fn default() -> Self {
        Self { forbid: Vec::new(), require: Vec::new(), forbids_leaks: false, penalty: Score::FULL }
    }
}

impl Rules {
    pub fn is_empty(&self) -> bool {
        self.forbid.is_empty() && self.require.is_empty() && !self.forbids_leaks
    }
}
