//! `kibitzer audit`

use std::path::PathBuf;

use super::options::CaseOptions;
use super::{Context, Status};
use crate::base::{Result, TimeSpan};
use crate::report;
use crate::tasks::audit::{self, Options};

/// Plant mistakes in correct solutions, and show those that the cases miss
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer audit 1915
  kibitzer audit 1915 bfs.cpp --only 'sample/*'
  kibitzer audit 1915 --fix --budget 300s")]
pub(super) struct Args {
    /// A problem's name, or the path of a problem, a package or a folder of cases
    problem: String,
    /// Correct source files [default: the reference and submissions/accepted]
    #[arg(value_name = "SOLUTION")]
    solutions: Vec<PathBuf>,
    #[command(flatten)]
    cases: CaseOptions,
    /// Add the fewest cases that close the gaps to problem.toml
    #[arg(long)]
    fix: bool,
    /// How long to spend; --fix may take as long again
    #[arg(long, value_name = "TIME", default_value = "60s")]
    budget: TimeSpan,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let problem = context.problem(&args.problem)?;
    let mut narrowed = problem.clone();
    args.cases.apply(&mut narrowed)?;
    let solutions = context.candidates_as(&problem.form()?, &args.solutions)?;
    let options = Options { solutions, cases: narrowed.cases, budget: args.budget, fix: args.fix };
    let audit = audit::run(context.engine()?, &problem, options)?;
    context.report(&audit, || report::audit::page(&problem, &audit))?;
    Ok(Status::failure_if(audit.has_open_gap() || !audit.tested_anything()))
}
