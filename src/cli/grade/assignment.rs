//! Finding an assignment in `course.toml`, and the options that override it.

use std::path::{Path, PathBuf};

use crate::base::{Error, Fault, HintLevel, Result};
use crate::cli::context::Context;
use crate::problem::Problem;
use crate::tasks::course::{self, Assignment, Course, ScoreBy};
use crate::tasks::grade::Settings;

/// What may be set on the command line in place of `course.toml`.
#[derive(clap::Args)]
pub(super) struct ScoringOptions {
    /// By the problem's own rules (the default), or by the share of cases passed
    #[arg(long, value_enum, value_name = "RULE")]
    pub score_by: Option<ScoreBy>,
    /// How much students are told of a failure; the default is `cause`
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub hints: Option<HintLevel>,
}

impl ScoringOptions {
    pub fn settings(&self, assignment: Option<&Assignment>) -> Settings {
        let usual = Settings::default();
        Settings {
            assignment: assignment.map(|assignment| assignment.name.clone()),
            score_by: self.score_by.or(assignment.map(|set| set.score_by)).unwrap_or_default(),
            hints: self.hints.or(assignment.map(|set| set.hints)).unwrap_or(usual.hints),
            ..usual
        }
    }
}

/// The workspace's course. A folder with a `course.toml` need not be a workspace yet.
pub(super) fn course(context: &Context) -> Result<Option<Course>> {
    let root = context.workspace()?.map_or(Path::new(""), |workspace| workspace.root());
    Course::find(root)
}

/// The assignment of this name, and the course's roster.
pub(super) fn set_in_course(
    name: &str,
    context: &Context,
) -> Result<(Assignment, Option<PathBuf>)> {
    let course = course(context)?.ok_or_else(|| {
        Error::usage(format!("there is no {} here to set `{name}`", course::FILE)).fix(format!(
            "write one beside problems/, with [assignments.{name}] and `problems = {{ NAME = 1 }}`"
        ))
    })?;
    let mut assignment = course.assignment(name)?.clone();
    if let Some(title) = &course.title {
        assignment.title = format!("{title}: {}", assignment.title);
    }
    Ok((assignment, course.roster))
}

/// Opens one of an assignment's problems. A name that is wrong is shown with its line.
pub(super) fn problem_of(
    assignment: &Assignment,
    name: &str,
    context: &Context,
) -> Result<Problem> {
    let path = assignment.folder().join("problems").join(name);
    if path.exists() {
        return context.problem(&path.to_string_lossy());
    }
    context.problem(name).map_err(|error| match error.fault() {
        Fault::Usage => {
            let fix = error.fix_text().unwrap_or("name a folder of problems/");
            assignment.error_at(name, error.headline()).fix(fix)
        }
        _ => error,
    })
}
