//! `kibitzer new`

use super::{Context, Status};
use crate::model::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args, _: &Context) -> Result<Status> {
    Err(Error::usage("`new` is not built yet"))
}
