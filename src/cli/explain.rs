//! `kibitzer explain`

use std::path::PathBuf;

use super::options::LimitOptions;
use super::{Context, Status};
use crate::base::{Error, HintLevel, Result, TimeSpan, Verdict};
use crate::judge::{self, Judge};
use crate::problem::{Format, workspace};
use crate::report::explain::Document;
use crate::search::budget::Deadline;
use crate::tasks::explain::{Explainer, Explanation, Options};

/// Find out why a program fails: a small input, the line, the cause and a mend
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer explain 1915 bfs.cpp
  kibitzer explain 1915 bfs.cpp --hints line
  kibitzer explain 1915 bfs.cpp --budget 1min --seed 7 --save")]
pub(super) struct Args {
    /// A problem's name, or the path of a problem, a package or a folder of cases
    problem: String,
    /// A source file or an executable
    candidate: PathBuf,
    /// How much to tell; each level adds to the one before
    #[arg(long, value_name = "LEVEL", default_value = "mend")]
    hints: HintLevel,
    /// About how long the whole command may take
    #[arg(long, value_name = "TIME", default_value = "40s")]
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
    let deadline = Deadline::after(args.budget);
    let mut problem = context.problem(&args.problem)?;
    args.limits.apply(&mut problem);
    if args.save && problem.format != Format::Native {
        return Err(Error::usage("--save needs a problem with a problem.toml to add cases to")
            .in_file(&args.problem)
            .fix("leave out --save, and copy the input from the report or from --json"));
    }
    if args.save && args.hints == HintLevel::Verdict {
        return Err(Error::usage("--hints verdict looks for no input, so --save has none to add")
            .fix("use --hints input or a higher level"));
    }
    if args.save {
        workspace::require_writable(&problem.root)?;
    }
    let sources = context.candidates_as(&problem.form()?, std::slice::from_ref(&args.candidate))?;
    let [source] = sources.as_slice() else {
        return Err(Error::usage(format!("it holds {} programs", sources.len()))
            .in_file(&args.candidate)
            .fix("name the one that is to be explained"));
    };
    let engine = context.engine()?;
    judge::settle_time_limit(engine, &mut problem, deadline.share(0.5).0)?;
    let judge = Judge::new(engine, &problem)?;
    let (mut explanation, mut verdict, mut saved) = (Explanation::default(), None, Ok(Vec::new()));
    if args.hints == HintLevel::Verdict {
        let result = judge.candidate(source, &judge::Options::default())?;
        if result.verdict == Verdict::JudgeError {
            return Err(Error::harness(result.message));
        }
        (explanation.effort.cases, verdict) = (result.cases.len(), Some(result.verdict));
    } else {
        let options = Options { budget: args.budget, seed: args.seed, ..Options::default() };
        Explainer::with(&judge, options, |explainer| {
            explanation = explainer.explain_until(source, deadline, engine.events())?;
            // The findings are still worth having if they cannot be saved.
            if args.save {
                saved = explainer.save(&explanation.findings);
            }
            Ok(())
        })?;
    }
    let has_failed =
        !explanation.findings.is_empty() || verdict.is_some_and(|it| !it.is_accepted());
    explanation.findings = args.hints.cut(&explanation.findings);
    let document = Document {
        problem: &problem.name,
        candidate: &source.name,
        isolation: engine.isolation(),
        seed: args.seed,
        hints: args.hints,
        explanation: &explanation,
        verdict,
        cases: problem.cases.len(),
        saved: saved.as_deref().unwrap_or_default(),
    };
    if saved.is_ok() || !context.shared.json {
        context.report(&document.json(), || document.page())?;
    }
    saved.map(|_| Status::failure_if(has_failed))
}
