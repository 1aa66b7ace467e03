//! `kibitzer snapshot`

use std::path::PathBuf;
use std::slice;

use super::{Context, Status};
use crate::base::{Error, Result, Source};
use crate::judge::Judge;
use crate::problem::{Problem, workspace};
use crate::report::snapshot::Document;
use crate::report::{self};
use crate::tasks::snapshot::{self, Reviewer, State, Store};

/// Show how programs' verdicts and outputs differ from those on record
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer snapshot 1915 bfs.cpp --accept
  kibitzer snapshot 1915 bfs.cpp
  kibitzer snapshot 1915")]
pub(super) struct Args {
    /// A problem's name, or the path of a problem, a package or a folder of cases
    problem: String,
    /// Source files, executables, or folders of them [default: the problem's submissions]
    #[arg(value_name = "CANDIDATE")]
    candidates: Vec<PathBuf>,
    /// Write the snapshots that are missing or different
    #[arg(long)]
    accept: bool,
    /// Where the snapshots are kept [default: snapshots/ in the problem's folder]
    #[arg(long, value_name = "DIR")]
    snapshots: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let problem = context.problem(&args.problem)?;
    let store = args.store(&problem)?;
    let sources = args.sources(&problem, context)?;
    let engine = context.engine()?;
    let judge = Judge::new(engine, &problem)?;
    let reviewer = Reviewer { judge: &judge, store: &store, accept: args.accept };
    let mut reviews =
        if sources.is_empty() { reviewer.submissions()? } else { reviewer.candidates(&sources)? };

    let here = std::env::current_dir().unwrap_or_default();
    for review in &mut reviews {
        review.file = review.file.strip_prefix(&here).unwrap_or(&review.file).to_owned();
    }
    let document =
        Document { problem: &problem.name, isolation: engine.isolation(), snapshots: &reviews };
    context.report(&document, || report::snapshot::page(&document))?;

    let statuses = reviews.iter().map(|review| match review.status {
        State::JudgeError => Status::HarnessFailure,
        status => Status::failure_if(status == State::Unstable || review.is_pending()),
    });
    Ok(statuses.max().unwrap_or(Status::Success))
}

impl Args {
    fn store(&self, problem: &Problem) -> Result<Store> {
        if let Some(folder) = &self.snapshots {
            return Ok(Store::at(folder));
        }
        if self.accept {
            workspace::require_writable(&problem.root).map_err(|error| {
                error.fix("add `--snapshots DIR`, or make a workspace with `kibitzer init`")
            })?;
        }
        Store::of(problem).ok_or_else(|| {
            Error::usage("snapshots are not kept inside a package or a zip")
                .in_file(&self.problem)
                .fix("choose a folder for them with `--snapshots DIR`")
        })
    }

    /// The candidates that were named, under the names of their snapshots.
    fn sources(&self, problem: &Problem, context: &Context) -> Result<Vec<Source>> {
        if self.candidates.is_empty() && problem.submissions.is_empty() {
            return Err(Error::usage(format!("{} has no submissions", problem.name))
                .fix("name a candidate after the problem"));
        }
        let mut sources = Vec::new();
        for path in &self.candidates {
            if let Some(submission) = snapshot::submission_at(problem, path) {
                sources.push(submission.program.read()?);
            } else {
                let mut found = context.candidates_as(&problem.form()?, slice::from_ref(path))?;
                snapshot::rename(problem, path, &mut found);
                sources.append(&mut found);
            }
        }
        Ok(sources)
    }
}
