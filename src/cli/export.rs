//! `kibitzer export`

use std::path::PathBuf;

use super::{Context, Status};
use crate::base::Result;
use crate::report;
use crate::tasks::{export, generate};

/// Write a problem as a Kattis package, or with nothing secret for students
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer export 1915 --out knightmoves
  kibitzer export 1915 --out knightmoves.zip
  kibitzer export queue --for students --out queue.zip")]
pub(super) struct Args {
    /// A problem's name, or the path of a problem or a folder of cases
    problem: String,
    /// The folder to make, or a file that ends in .zip or .kpp
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Whom it is for
    #[arg(long = "for", value_name = "WHOM", default_value = "kattis")]
    audience: Audience,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Audience {
    /// A package for Kattis or DOMjudge, with every case
    #[value(alias = "domjudge")]
    Kattis,
    /// The statement, samples, driver and rules, for `kibitzer judge`
    Students,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let problem = context.problem(&args.problem)?;
    generate::require_current(context.engine()?, &problem)?;
    if args.audience == Audience::Students {
        let handout = export::for_students(context.engine()?, &problem, &args.out)?;
        context.report(&handout, || report::export::handout(&handout))?;
        return Ok(Status::Success);
    }
    let export = export::run(context.engine()?, &problem, &args.out)?;
    context.report(&export, || report::export::page(&export))?;
    Ok(Status::Success)
}
