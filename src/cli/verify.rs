//! `kibitzer verify`

use std::path::PathBuf;

use super::{Context, Status};
use crate::base::{Error, Fault, Result};
use crate::problem::workspace;
use crate::report::verify::Document;
use crate::report::{self, junit};
use crate::tasks::verify::{self, FailureKind, Options, Verification};

/// Check problems' cases, references, example submissions and snapshots
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer verify
  kibitzer verify 1915 --all
  kibitzer verify contest/sum.zip --junit verify.xml")]
pub(super) struct Args {
    /// Problems' names, or the paths of problems or packages [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Go on with a submission after it has run out of time on a case
    #[arg(long)]
    all: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let paths = workspace::locate_all(context.workspace()?, &args.problems, context.cache()?)?;
    if paths.is_empty() {
        return Err(Error::usage("the workspace has no problems")
            .fix("start one with `kibitzer new`, or give a problem's path"));
    }
    let engine = context.engine()?;
    let mut problems = Vec::new();
    for path in &paths {
        let verification = match verify::run(engine, path, Options { all: args.all }) {
            // One broken problem must not hide the state of the others.
            Err(error)
                if paths.len() > 1 && matches!(error.fault(), Fault::Problem | Fault::Usage) =>
            {
                let error = error.relative_to(&std::env::current_dir().unwrap_or_default());
                let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
                context.events().warn(format!("{name} is broken: {}", error.headline()));
                Verification::broken(name.into_owned(), &error)
            }
            outcome => outcome?,
        };
        if !context.shared.json {
            let gap = if problems.is_empty() { "" } else { "\n" };
            context.print(&format!("{gap}{}", report::verify::page(&verification)))?;
        }
        problems.push(verification);
    }

    if let Some(path) = &args.junit {
        junit::write(path, problems.iter().map(report::verify::suite))?;
    }
    let passed = problems.iter().all(|problem| problem.passed);
    let document = Document { passed, isolation: engine.isolation(), problems: &problems };
    context.report(&document, || report::verify::summary(&problems))?;

    let failures = problems.iter().flat_map(|problem| &problem.failures);
    Ok(match failures.map(|failure| failure.kind).max() {
        None => Status::Success,
        Some(FailureKind::JudgeError) => Status::HarnessFailure,
        Some(FailureKind::Broken) => Status::Broken,
        Some(_) => Status::Failure,
    })
}
