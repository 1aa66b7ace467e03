//! `kibitzer worker`, and the options of the queue that it shares with `serve` and `grade`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Context, Status};
use crate::base::{Error, Isolation, Result, files};
use crate::server::{self, QueueAddress, WorkerCommand};

/// Judge programs for `serve --queue` and `grade --queue` on other machines
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer worker --queue nats://10.0.0.5:4222
  kibitzer worker --queue tls://queue.example.edu --queue-credentials k.creds

A worker needs only this program and compilers. Whoever can reach the queue can
read secret cases and forge results.")]
pub(super) struct Args {
    #[command(flatten)]
    queue: QueueOptions,
    /// What results and the teacher's page call it [default: HOST-PID]
    #[arg(long)]
    name: Option<String>,
    /// Take jobs on stdin, as the child of a server or of another worker
    #[arg(long, hide = true)]
    child: bool,
}

/// The way to workers on other machines.
#[derive(clap::Args)]
pub(super) struct QueueOptions {
    /// The NATS server between workers and those who use them, as nats://HOST:PORT
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// A .creds file for the queue; NATS_USER and NATS_PASSWORD also work
    #[arg(long, value_name = "FILE", requires = "queue")]
    queue_credentials: Option<PathBuf>,
    /// Insist on TLS, and trust this certificate authority
    #[arg(long, value_name = "FILE", requires = "queue")]
    queue_ca: Option<PathBuf>,
    /// A client certificate for the queue
    #[arg(long, value_name = "FILE", requires_all = ["queue", "queue_key"])]
    queue_certificate: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", requires = "queue_certificate")]
    queue_key: Option<PathBuf>,
}

impl QueueOptions {
    pub fn address(&self, context: &Context) -> Result<Option<QueueAddress>> {
        for file in [&self.queue_ca, &self.queue_certificate].into_iter().flatten() {
            files::open(file)?;
        }
        // A program that could read these could pass for a worker.
        for secret in [&self.queue_credentials, &self.queue_key].into_iter().flatten() {
            files::open(secret)?;
            context.engine()?.require_hidden(secret)?;
        }
        Ok(self.queue.clone().map(|url| QueueAddress {
            url,
            credentials: self.queue_credentials.clone(),
            authority: self.queue_ca.clone(),
            certificate: self.queue_certificate.clone().zip(self.queue_key.clone()),
        }))
    }

    /// The workers for `grade`, if it was given a queue.
    pub fn workers(&self, context: &Context) -> Result<Option<server::QueueWorkers>> {
        let workspace = context.settings()?.workspace;
        let connect =
            |address| server::QueueWorkers::connect(&address, workspace, context.events());
        self.address(context)?.map(connect).transpose()
    }
}

/// Starts a judging process that is confined as this one's engine is.
pub(super) fn child_command(context: &Context) -> Result<WorkerCommand> {
    let engine = context.engine()?;
    let (isolation, jobs) = (engine.isolation().to_string(), engine.jobs().to_string());
    let words = ["worker", "--child", "--isolation", &isolation, "--jobs", &jobs];
    let workspace = context.workspace()?.map(|found| ["--workspace".into(), found.root().into()]);
    Ok(WorkerCommand(
        words.map(OsString::from).into_iter().chain(workspace.into_iter().flatten()).collect(),
    ))
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    if args.child {
        let (input, output) = (std::io::stdin(), std::io::stdout());
        server::execute(context.settings()?, Arc::clone(context.cache()?), input, output)?;
        return Ok(Status::Success);
    }
    let address = args.queue.address(context)?.ok_or_else(|| {
        Error::usage("a worker needs a queue").fix("give its address, as --queue nats://HOST:PORT")
    })?;
    if context.engine()?.isolation() == Isolation::None {
        return Err(Error::usage("a worker runs other people's programs, so it must confine them")
            .fix(
                "leave out --isolation none; `kibitzer doctor` says what this machine can confine",
            ));
    }
    let ready = |name: &str| {
        let document = serde_json::json!({"worker": name, "queue": address.to_string()});
        context.announce(
            &document,
            &format!("Worker {name} is taking jobs from {address}. Ctrl-C stops it.\n"),
        )
    };
    let cache = Arc::clone(context.cache()?);
    server::work(&address, args.name, child_command(context)?, cache, context.events(), ready)?;
    Ok(Status::Success)
}
