//! `kibitzer grade`

use std::path::{Path, PathBuf};

use super::options::LimitOptions;
use super::{Context, Status};
use crate::base::{Error, Result, TimeSpan};
use crate::problem::Problem;
use crate::report;
use crate::tasks::grade::{
    self, Layout, Marks, OutFolder, Pattern, Pick, Plan, ScoreBy, Settings, Shard, Standing,
};

/// Grade a whole class, from the course's zip to a gradebook and feedback
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer grade submissions.zip --problem 1915 --out marks
  kibitzer grade submissions.zip --problem 1915=2 --problem 2243 \\
      --roster worksheet.csv --out marks

Exit status: 0 all work that was handed in has a mark, however low; 1 some is
ambiguous or unreadable; 3 the judge failed on some.")]
pub(super) struct Args {
    /// A zip or a folder: from Moodle, Canvas or Blackboard, or a file or folder per student
    submissions: PathBuf,
    /// A problem's name or path, as PROBLEM=WEIGHT if its weight is not 1; may be repeated
    #[arg(long = "problem", required = true, value_name = "PROBLEM", value_parser = weighted)]
    problems: Vec<(String, f64)>,
    /// The folder for the marks, the report and the feedback
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A Moodle worksheet, a gradebook or a list of students, as CSV; a copy is filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column for the marks, where it has several assignments
    #[arg(long, value_name = "TITLE", requires = "roster")]
    grade_column: Option<String>,
    /// Which files are for a problem, where they are not named after it
    #[arg(long = "match", value_name = "PROBLEM=GLOB")]
    patterns: Vec<Pattern>,
    /// Which of a student's files counts: STUDENT=FILE or STUDENT:PROBLEM=FILE
    #[arg(long = "pick", value_name = "CHOICE")]
    picks: Vec<Pick>,
    /// By the problem's own rules, or by the share of cases passed
    #[arg(long, value_enum, default_value_t, value_name = "RULE")]
    score_by: ScoreBy,
    /// Say in the feedback why each failing program fails, and group the class by cause
    #[arg(long)]
    explain: bool,
    /// How long --explain searches for a failing input, for each program
    #[arg(long, value_name = "TIME", default_value = "10s", requires = "explain")]
    budget: TimeSpan,
    /// Show secret cases in the students' feedback
    #[arg(long)]
    reveal_secret: bool,
    /// How the submissions are arranged, where that is not detected
    #[arg(long, value_enum)]
    layout: Option<Layout>,
    #[command(flatten)]
    limits: LimitOptions,
    /// Judge again what has been judged before
    #[arg(long)]
    fresh: bool,
    /// Grade part K of N, counted from 1; `merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

fn weighted(text: &str) -> Result<(String, f64), String> {
    let Some((problem, weight)) = text.rsplit_once('=').filter(|_| !Path::new(text).exists())
    else {
        return Ok((text.to_owned(), 1.0));
    };
    match weight.strip_suffix('%').unwrap_or(weight).parse() {
        Ok(weight @ 0.001..=1e6) => Ok((problem.to_owned(), weight)),
        _ => Err(format!("`{weight}` is not a weight; write a number above 0, like 2 or 0.5")),
    }
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let open = |(name, weight): &(String, f64)| -> Result<(Problem, f64)> {
        let mut problem = context.problem(name)?;
        args.limits.apply(&mut problem);
        Ok((problem, *weight))
    };
    let plan = Plan {
        problems: args.problems.iter().map(open).collect::<Result<_>>()?,
        submissions: args.submissions,
        out: args.out,
        roster: args.roster,
        layout: args.layout,
        patterns: args.patterns,
        picks: args.picks,
        settings: Settings {
            score_by: args.score_by,
            reveal_secret: args.reveal_secret,
            explain: args.explain.then_some(args.budget),
            grade_column: args.grade_column,
        },
        shard: args.shard,
        fresh: args.fresh,
    };
    publish(&plan.out, plan.shard, context, || grade::run(context.engine()?, &plan))
}

/// Claims the folder `out`, gets the marks, writes them there and reports them.
pub(super) fn publish(
    out: &Path,
    shard: Option<Shard>,
    context: &Context,
    marks: impl FnOnce() -> Result<Marks>,
) -> Result<Status> {
    let mut folder = OutFolder::open(out, &report::grade::MAIN_FILES)?;
    let earlier = folder.earlier_marks()?;
    if shard.is_some() && earlier.as_ref().is_some_and(|earlier| earlier.shard.is_none()) {
        return Err(Error::usage("it holds a whole class's marks, which a shard would replace")
            .in_file(out)
            .fix("give each shard its own --out, and `merge` them into this one"));
    }
    let mut marks = marks()?;
    marks.overwriting().into_iter().for_each(|warning| context.events().warn(warning));
    marks.class.changes = earlier.map(|earlier| earlier.changes(&marks.class.students));
    folder.publish(&report::grade::files(&mut marks)?, &context.events())?;
    let class = &marks.class;
    context.report(class, || report::grade::page(class, out))?;
    let statuses = class.students.iter().map(|student| match student.status {
        Standing::JudgeError => Status::HarnessFailure,
        standing => Status::failure_if(standing.needs_teacher()),
    });
    Ok(statuses.max().unwrap_or(Status::Success))
}
