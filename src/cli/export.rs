//! `kibitzer export`

use std::path::PathBuf;

use super::{Context, Status};
use crate::base::Result;
use crate::report;
use crate::tasks::{export, generate};

/// Write a problem as a Kattis package, for DOMjudge or Kattis
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer export 1915 --out knightmoves
  kibitzer export 1915 --out knightmoves.zip")]
pub(super) struct Args {
    /// A problem's name, or the path of a problem or a folder of cases
    problem: String,
    /// The folder to make, or a file that ends in .zip or .kpp
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let problem = context.problem(&args.problem)?;
    generate::require_current(context.engine()?, &problem)?;
    let export = export::run(context.engine()?, &problem, &args.out)?;
    context.report(&export, || report::export::page(&export))?;
    Ok(Status::Success)
}
