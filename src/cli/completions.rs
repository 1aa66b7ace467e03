//! `kibitzer completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Context, Status};
use crate::base::Result;

/// Print a script that completes kibitzer's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(kibitzer completions bash)
  kibitzer completions fish > ~/.config/fish/completions/kibitzer.fish")]
pub(super) struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "kibitzer", &mut script);
    let script = String::from_utf8_lossy(&script);
    if context.shared.json {
        context.report(&serde_json::json!({"script": script}), Default::default)?;
    } else {
        context.print(&script)?;
    }
    Ok(Status::Success)
}
