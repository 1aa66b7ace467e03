//! `kibitzer explain`

use std::path::PathBuf;

use super::options::LimitOptions;
use super::{Context, Status};
use crate::base::{Error, Result, TimeSpan};
use crate::judge::jury::Jury;
use crate::problem::{Format, workspace};
use crate::report::explain::Document;
use crate::tasks::explain::{Explainer, Options};

/// Find out why a program fails: a small input, the line and the cause
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer explain 1915 bfs.cpp
  kibitzer explain 1915 bfs.cpp --budget 1min --seed 7 --save")]
pub(super) struct Args {
    /// A problem's name, or the path of a problem, a package or a folder of cases
    problem: String,
    /// A source file or an executable
    candidate: PathBuf,
    /// How long to search for a failing input if every case passes
    #[arg(long, value_name = "TIME", default_value = "10s")]
    budget: TimeSpan,
    /// Chooses the inputs that are made up; the same seed gives the same ones
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    seed: u64,
    /// Add the inputs that show the faults to the problem's cases
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    limits: LimitOptions,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let mut problem = context.problem(&args.problem)?;
    args.limits.apply(&mut problem);
    if args.save && problem.format != Format::Native {
        return Err(Error::usage("--save needs a problem with a problem.toml to add cases to")
            .in_file(&args.problem)
            .fix("leave out --save, and copy the input from the report or from --json"));
    }
    if args.save {
        workspace::require_writable(&problem.root)?;
    }
    let sources = context.candidates(std::slice::from_ref(&args.candidate))?;
    let [source] = sources.as_slice() else {
        return Err(Error::usage(format!("it holds {} programs", sources.len()))
            .in_file(&args.candidate)
            .fix("name the one that is to be explained"));
    };
    let engine = context.engine()?;
    let jury = Jury::for_search(engine, &problem);
    let options = Options { budget: args.budget, seed: args.seed, ..Options::default() };
    let explainer = Explainer::new(engine, &problem, &jury, options)?;
    let explanation = explainer.explain(source, engine.events())?;
    // The findings are still worth having if they cannot be saved.
    let saved = if args.save { explainer.save(&explanation) } else { Ok(Vec::new()) };
    let document = Document {
        problem: &problem.name,
        candidate: &source.name,
        isolation: engine.isolation(),
        seed: args.seed,
        explanation: &explanation,
        saved: saved.as_deref().unwrap_or_default(),
    };
    if saved.is_ok() || !context.shared.json {
        context.report(&document.json(), || document.page())?;
    }
    saved.map(|_| Status::failure_if(!explanation.findings.is_empty()))
}
