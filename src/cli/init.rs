//! `kibitzer init`

use std::path::PathBuf;

use super::{Context, Status};
use crate::base::Result;
use crate::report;
use crate::tasks::scaffold;

/// Make a workspace with the bundled problems, overwriting nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer init
  kibitzer init course")]
pub(super) struct Args {
    /// Where to make it [default: the current folder]
    dir: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let root = args.dir.or_else(|| context.shared.workspace.clone()).unwrap_or_else(|| ".".into());
    let done = scaffold::init(&root)?;
    context.report(&done, || report::init::workspace(&done))?;
    Ok(Status::Success)
}
