//! The command line: a file for each command.

mod audit;
#[cfg(feature = "server")]
mod backup;
mod completions;
mod context;
mod doctor;
mod explain;
mod export;
mod generate;
mod grade;
mod init;
#[cfg(feature = "server")]
mod invite;
mod judge;
mod list;
mod merge;
mod new;
mod options;
#[cfg(feature = "server")]
mod serve;
mod show;
mod snapshot;
mod verify;
mod watch;
#[cfg(feature = "server")]
mod worker;

use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use self::context::Context;
use self::options::Shared;
use crate::base::{Fault, Result, catch_interrupts};
use crate::report::WIDTH;

/// A judge for programming problems that says why a program fails.
#[derive(Parser)]
#[command(name = "kibitzer", version, max_term_width = 80, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

const AFTER_HELP: &str = "\
Examples:
  kibitzer list
  kibitzer judge 1915 bfs.cpp
  kibitzer explain 1915 bfs.cpp

Exit status: 0 all is well; 1 a candidate or a check failed; 2 wrong usage or a
broken problem; 3 kibitzer or the machine failed; 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    Judge(judge::Args),
    Explain(explain::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    #[cfg(feature = "server")]
    Serve(serve::Args),
    #[cfg(feature = "server")]
    Invite(invite::Args),
    #[cfg(feature = "server")]
    Backup(backup::Args),
    #[cfg(feature = "server")]
    Worker(worker::Args),
    List(list::Args),
    Show(show::Args),
    Init(init::Args),
    New(new::Args),
    Generate(generate::Args),
    Verify(verify::Args),
    Snapshot(snapshot::Args),
    Audit(audit::Args),
    Export(export::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

/// How a command ended. Of several, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// A candidate or a check failed.
    Failure = 1,
    /// Wrong usage, or a broken problem.
    Broken = 2,
    /// kibitzer or the machine failed, as in a `JE`.
    HarnessFailure = 3,
    Interrupted = 130,
}

impl Status {
    fn failure_if(failed: bool) -> Self {
        if failed { Self::Failure } else { Self::Success }
    }
}

impl From<Fault> for Status {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Usage | Fault::Problem => Self::Broken,
            Fault::Harness => Self::HarnessFailure,
            Fault::Interrupted => Self::Interrupted,
        }
    }
}

/// Runs the `kibitzer` command on this process's arguments.
pub fn main() -> ExitCode {
    let Cli { command, shared } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.kind() == ErrorKind::ValueValidation => {
            // clap wraps its help, but not its errors.
            let text = textwrap::fill(&error.render().ansi().to_string(), WIDTH);
            let _ = write!(anstream::stderr(), "{text}");
            return ExitCode::from(Status::Broken as u8);
        }
        Err(error) => error.exit(),
    };
    catch_interrupts();
    let context = Context::new(shared);
    let status = command.run(&context).unwrap_or_else(|error| context.complain(error));
    ExitCode::from(status as u8)
}

impl Command {
    fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Judge(args) => judge::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::Grade(args) => grade::run(args, context),
            Self::Merge(args) => merge::run(args, context),
            #[cfg(feature = "server")]
            Self::Serve(args) => serve::run(args, context),
            #[cfg(feature = "server")]
            Self::Invite(args) => invite::run(args, context),
            #[cfg(feature = "server")]
            Self::Backup(args) => backup::run(args, context),
            #[cfg(feature = "server")]
            Self::Worker(args) => worker::run(args, context),
            Self::List(args) => list::run(args, context),
            Self::Show(args) => show::run(args, context),
            Self::Init(args) => init::run(args, context),
            Self::New(args) => new::run(args, context),
            Self::Generate(args) => generate::run(args, context),
            Self::Verify(args) => verify::run(args, context),
            Self::Snapshot(args) => snapshot::run(args, context),
            Self::Audit(args) => audit::run(args, context),
            Self::Export(args) => export::run(args, context),
            Self::Doctor(args) => doctor::run(args, context),
            Self::Completions(args) => completions::run(args, context),
        }
    }
}

#[cfg(feature = "server")]
impl Context {
    /// As `report`, for text that must not be wrapped because it holds links.
    fn announce(&self, document: &impl serde::Serialize, text: &str) -> Result<()> {
        if self.shared.json { self.report(document, Default::default) } else { self.print(text) }
    }
}
