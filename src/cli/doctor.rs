//! `kibitzer doctor`

use super::{Context, Status};
use crate::base::Result;
use crate::report;
use crate::tasks::doctor;

/// Check this machine's isolation, compilers, sanitizers and timing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kibitzer doctor")]
pub(super) struct Args {}

pub(super) fn run(Args {}: Args, context: &Context) -> Result<Status> {
    let health = doctor::examine(context.settings()?, context.cache()?)?;
    context.report(&health, || report::doctor::page(&health))?;
    let can_judge =
        health.isolation.is_some() && health.languages.iter().any(|language| language.ok);
    Ok(Status::failure_if(!can_judge))
}
