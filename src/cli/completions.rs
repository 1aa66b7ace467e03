//! `kibitzer completions`

use std::fs;
use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Context, Status};
use crate::base::{IoContext, Result};

/// Print a script that completes kibitzer's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(kibitzer completions bash)
  kibitzer completions fish > ~/.config/fish/completions/kibitzer.fish
  kibitzer completions --man ~/.local/share/man/man1")]
pub(super) struct Args {
    /// The shell to write it for
    #[arg(required_unless_present = "man")]
    shell: Option<Shell>,
    /// Write a man page for each command into this folder instead
    #[arg(long, value_name = "DIR", conflicts_with = "shell")]
    man: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    if let Some(folder) = &args.man {
        fs::create_dir_all(folder).writing(folder)?;
        clap_mangen::generate_to(Cli::command(), folder).writing(folder)?;
        context.report(&serde_json::json!({"folder": folder}), Default::default)?;
    }
    let Some(shell) = args.shell else { return Ok(Status::Success) };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "kibitzer", &mut script);
    let script = String::from_utf8_lossy(&script);
    if context.shared.json {
        context.report(&serde_json::json!({"script": script}), Default::default)?;
    } else {
        context.print(&script)?;
    }
    Ok(Status::Success)
}
