//! `kibitzer merge`

use std::path::PathBuf;

use super::{Context, Status};
use crate::base::{Error, Result};
use crate::tasks::grade;

/// Join the shards of `grade --shard` into the marks of the whole class
#[derive(clap::Args)]
#[command(after_help = "Example:
  kibitzer merge part-1 part-2 part-3 --out marks")]
pub(super) struct Args {
    /// Each shard's --out folder, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the marks, the report and the feedback
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn run(Args { shards, out }: Args, context: &Context) -> Result<Status> {
    if let Ok(real) = out.canonicalize()
        && shards.iter().any(|shard| shard.canonicalize().is_ok_and(|shard| shard == real))
    {
        return Err(Error::usage("it is one of the shards")
            .in_file(out)
            .fix("choose another --out"));
    }
    super::grade::publish(&out, None, context, |earlier| {
        grade::merge(&shards, &out, earlier, &context.events())
    })
}
