//! `kibitzer generate`

use super::{Context, Status};
use crate::base::Result;
use crate::problem::native;
use crate::problem::workspace::{self, Workspace};
use crate::report::generate::{Document, page};
use crate::tasks::generate::{self, OnEdit, Summary};

/// Make a problem's cases from problem.toml, or check that they are current
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer generate
  kibitzer generate sum --check")]
pub(super) struct Args {
    /// Names or paths [default: every problem of the workspace]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Write nothing, and exit 1 if a case is missing, stale or edited
    #[arg(long, group = "mode")]
    check: bool,
    /// Overwrite case files that were edited by hand
    #[arg(long, group = "mode")]
    restore: bool,
    /// Keep case files that were edited by hand, by recording them in problem.toml
    #[arg(long, group = "mode")]
    keep: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let mut paths = workspace::locate_all(context.workspace()?, &args.problems, context.cache()?)?;
    if args.problems.is_empty() {
        paths.retain(|path| native::is_problem(path));
    }
    // All are read first, so that a typo in the last is found before any work is done.
    let definitions = paths.iter().map(|path| generate::definition(path));
    let definitions = definitions.collect::<Result<Vec<_>>>()?;
    let on_edit = match (args.restore, args.keep) {
        (true, _) => OnEdit::Restore,
        (_, true) => OnEdit::Keep,
        _ => OnEdit::Refuse,
    };
    let engine = context.engine()?;
    for name in context.workspace()?.map(Workspace::orphaned_cases).unwrap_or_default() {
        engine.events().warn(format!(
            "cases/{name} belongs to no problem; if that was renamed, move over the cases that you \
             added by hand, and delete the rest"
        ));
    }
    let mut document = Document { check: args.check, problems: Vec::new() };
    for definition in &definitions {
        let outcome = if args.check {
            generate::check(engine, definition)
                .map(|flaws| Summary { flaws, ..Summary::of(definition) })
        } else {
            generate::run(engine, definition, on_edit)
        };
        if outcome.is_err() && !context.shared.json && !document.problems.is_empty() {
            context.print(&page(&document).to_string())?;
        }
        document.problems.push(outcome?);
    }
    context.report(&document, || page(&document))?;
    let has_flaws = document.problems.iter().any(|summary| !summary.flaws.is_empty());
    Ok(Status::failure_if(has_flaws))
}
