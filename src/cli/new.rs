//! `kibitzer new`

use std::path::Path;

use super::{Context, Status};
use crate::base::Result;
use crate::problem::workspace::Workspace;
use crate::report;
use crate::tasks::scaffold;

/// Start a small working problem to edit, and a workspace if there is none
#[derive(clap::Args)]
#[command(after_help = "Example:
  kibitzer new two-sum")]
pub(super) struct Args {
    /// The problem's name, which is also its folder's
    name: String,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    if let Some(named) = &context.shared.workspace {
        scaffold::make_workspace(named)?;
    }
    let here = std::env::current_dir().unwrap_or_default();
    let root = context.workspace()?.map_or(Path::new(""), Workspace::root);
    let root = root.strip_prefix(here).unwrap_or(root);
    let created = scaffold::new_problem(context.engine()?, root, &args.name)?;
    context.report(&created, || report::init::problem(&created))?;
    Ok(Status::Success)
}
