//! `kibitzer judge`

use std::path::PathBuf;

use super::grade::GradescopeOptions;
use super::options::{CaseOptions, LimitOptions};
use super::{Context, Status, watch};
use crate::base::{Error, Result, Verdict};
use crate::judge::{Judge, Options};
use crate::report::judge::{Document, Invoked};
use crate::report::{self, junit};

/// Run programs on a problem's cases and give each a verdict
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer judge 1915 bfs.cpp
  kibitzer judge 1915 bfs.cpp --only 'sample/*' --watch
  kibitzer judge ./tests solutions/ --all --time-limit 2s")]
pub(super) struct Args {
    /// A problem's name, or the path of a problem, a package or a folder of cases
    problem: String,
    /// Source files, executables, or folders of them
    #[arg(required = true, value_name = "CANDIDATE")]
    candidates: Vec<PathBuf>,
    /// Go on after the first failing case, and list every case
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    cases: CaseOptions,
    /// Also run each case under AddressSanitizer and UBSan
    #[arg(long)]
    sanitize: bool,
    #[command(flatten)]
    limits: LimitOptions,
    /// Judge again whenever a candidate is saved, until Ctrl-C
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    gradescope: GradescopeOptions,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    if args.watch {
        watch::repeat(&args.candidates, context, || judge(&args, context))
    } else {
        judge(&args, context)
    }
}

fn judge(args: &Args, context: &Context) -> Result<Status> {
    let mut problem = context.problem(&args.problem)?;
    let form = problem.form()?;
    args.limits.apply(&mut problem);
    args.cases.apply(&mut problem)?;
    if args.cases.is_narrowed() {
        // Points for some of the cases would mean nothing.
        problem.scoring = None;
    }
    let sources = match args.gradescope.gradescope {
        Some(_) => context.submission(&form, &args.candidates)?,
        None => context.candidates_as(&form, &args.candidates)?,
    };
    if args.gradescope.gradescope.is_some() && sources.len() > 1 {
        return Err(Error::usage(format!(
            "--gradescope takes one candidate, not {}",
            sources.len()
        ))
        .fix("name the one file that is to be marked"));
    }
    let engine = context.engine()?;
    let options =
        Options { all: args.all || args.gradescope.gradescope.is_some(), sanitize: args.sanitize };
    let results = Judge::new(engine, &problem)?.candidates(&sources, &options)?;

    if let Some(path) = &args.junit {
        junit::write(path, results.iter().map(|result| junit::candidate(&problem.name, result)))?;
    }
    if let [result] = &results[..] {
        args.gradescope.write(context, &problem, result)?;
    }
    let document =
        Document { problem: &problem.name, isolation: engine.isolation(), results: &results };
    let mut judging = args.limits.words();
    judging.extend(args.sanitize.then(|| "--sanitize".to_owned()));
    let invoked =
        Invoked { problem: args.problem.clone(), shared: context.shared.words(), judging };
    context.report(&document, || report::judge::page(&problem, &document, &invoked, args.all))?;

    let statuses = results.iter().map(|result| match result.verdict {
        Verdict::JudgeError => Status::HarnessFailure,
        verdict => Status::failure_if(!verdict.is_accepted()),
    });
    Ok(statuses.max().unwrap_or(Status::Success))
}
