//! `kibitzer list`

use super::{Context, Status};
use crate::base::Result;
use crate::problem::workspace;
use crate::report::list::{Document, Entry, page};

/// List the workspace's problems, or outside one the bundled problems
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer list
  kibitzer list --workspace ~/course --json")]
pub(super) struct Args {}

pub(super) fn run(_: Args, context: &Context) -> Result<Status> {
    let workspace = context.workspace()?;
    let here = std::env::current_dir().unwrap_or_default();
    let mut status = Status::Success;
    let mut problems = Vec::new();
    for path in workspace::catalogue(workspace, context.cache()?)? {
        // One broken problem does not hide the others.
        let (problem, error) = match workspace::preview(&path) {
            Ok((problem, not_ready)) => (Some(problem), not_ready),
            Err(error) => {
                status = status.max(error.fault().into());
                (None, Some(error))
            }
        };
        problems.push(Entry::new(&path, problem, error.map(|error| error.relative_to(&here))));
    }
    let document =
        Document { workspace: workspace.map(|found| found.root().display().to_string()), problems };
    context.report(&document, || page(&document))?;
    Ok(status)
}
