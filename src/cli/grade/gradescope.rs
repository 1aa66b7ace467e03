//! `kibitzer judge --gradescope`, which marks one program as `grade` would.

use std::path::PathBuf;

use super::assignment::{ScoringOptions, course, set_in_course};
use crate::base::{CandidateResult, Error, HintLevel, Result, files};
use crate::cli::context::Context;
use crate::problem::Problem;
use crate::report;
use crate::tasks::course::ScoreBy;
use crate::tasks::feedback::{Feedback, Judged, ListedCase};

/// `judge`'s options for Gradescope.
#[derive(clap::Args)]
pub(in crate::cli) struct GradescopeOptions {
    /// Also write the result as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    pub gradescope: Option<PathBuf>,
    /// Score it as this assignment of course.toml does; the default is the one with this problem
    #[arg(long, value_name = "NAME", requires = "gradescope")]
    assignment: Option<String>,
    /// By the problem's own rules (the default), or by the share of cases passed
    #[arg(long, value_enum, value_name = "RULE", requires = "gradescope")]
    score_by: Option<ScoreBy>,
    /// How much the student is told of a failure; the default is `cause`
    #[arg(long, value_enum, value_name = "LEVEL", requires = "gradescope")]
    hints: Option<HintLevel>,
}

impl GradescopeOptions {
    /// Writes the file, if one was asked for, with the score and the words that `grade` would give.
    pub fn write(
        &self,
        context: &Context,
        problem: &Problem,
        result: &CandidateResult,
    ) -> Result<()> {
        let Some(path) = &self.gradescope else { return Ok(()) };
        let assignment = match &self.assignment {
            Some(name) => Some(set_in_course(name, context)?.0),
            None => {
                course(context)?.map(|it| it.assignment_with(&problem.name)).transpose()?.flatten()
            }
        };
        if let Some(other) = assignment.as_ref().filter(|set| !set.has_problem(&problem.name)) {
            return Err(Error::usage(format!(
                "`{}` is no problem of `{}`",
                problem.name, other.name
            ))
            .fix("name the assignment that has it"));
        }
        let scoring = ScoringOptions { score_by: self.score_by, hints: self.hints };
        let settings = scoring.settings(assignment.as_ref());
        let cases = ListedCase::all(problem);
        let score = settings.score_by.score(result, cases.len());
        let result = &CandidateResult { score, ..result.clone() };
        let judged = Judged { result, findings: &[], cases: &cases };
        let feedback = Feedback::new(judged, settings.disclosure());
        files::write(path, format!("{:#}\n", report::gradescope::document(&feedback)))
    }
}
