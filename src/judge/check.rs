//! Deciding whether an output is right.

use std::io::{Read, Seek};

use super::Judge;
use crate::compare::compare;
use crate::model::{Difference, Error, IoContext, Result, Verdict};
use crate::problem::{Case, Checking};

/// The decision on one output.
#[derive(Debug)]
pub(crate) struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub difference: Option<Difference>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), difference: None }
    }
}

impl Judge<'_> {
    pub(super) fn rule(&self, case: &Case, output: impl Read + Seek) -> Result<Ruling> {
        let Checking::Compare(usual) = &self.problem.checking else {
            return Err(Error::problem("checkers are not supported").in_file(&self.problem.root));
        };
        let comparison = case.settings.comparison.as_ref().unwrap_or(usual);
        Ok(match compare(comparison, case.answer.open()?, output).reading(case.answer.path())? {
            None => Ruling::new(Verdict::Accepted, ""),
            Some((verdict, difference)) => Ruling {
                verdict,
                message: difference.message.clone(),
                difference: Some(difference),
            },
        })
    }

    /// The verdict that `output` would get on a case.
    pub fn check(&self, case: &Case, output: &[u8]) -> Result<Verdict> {
        Ok(self.rule(case, std::io::Cursor::new(output))?.verdict)
    }
}
