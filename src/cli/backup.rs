//! `kibitzer backup`

use std::path::PathBuf;

use super::serve::DataOption;
use super::{Context, Status};
use crate::base::Result;
use crate::server::Store;

/// Copy the server's database to one file, even while it is running
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer backup monday.db

To restore it, put it in an empty folder as kibitzer.db, and serve with --data.")]
pub(super) struct Args {
    /// The file to write, which must be new
    file: PathBuf,
    #[command(flatten)]
    data: DataOption,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let size = Store::existing(&args.data.folder(context)?)?.back_up(&args.file)?;
    let document = serde_json::json!({"file": args.file.to_string_lossy(), "bytes": size.0});
    context
        .announce(&document, &format!("Wrote {} ({}).\n", args.file.display(), size.rounded()))?;
    Ok(Status::Success)
}
