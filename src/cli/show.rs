//! `kibitzer show`

use super::{Context, Status};
use crate::base::Result;
use crate::problem::workspace::{self, Workspace};
use crate::report::show::{Document, page};
use crate::run::toolchain::Languages;

/// Print a problem's statement, limits, groups and samples
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer show 1915
  kibitzer show ./package.zip --json")]
pub(super) struct Args {
    /// A problem's name, or the path of a problem, a package or a folder of cases
    problem: String,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let workspace = context.workspace()?;
    let path = workspace::locate(workspace, &args.problem, context.cache()?)?;
    let (problem, not_ready) = workspace::preview(&path)?;
    if let Some(error) = not_ready {
        context.events().warn(error.relative_to(&std::env::current_dir().unwrap_or_default()));
    }
    let languages = Languages::load(workspace.map(Workspace::root))?;
    let document = Document::new(&problem, languages.all())?;
    context.report(&document, || page(&problem, &document))?;
    Ok(Status::Success)
}
