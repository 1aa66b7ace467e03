//! `kibitzer grade`

mod assignment;
mod gradescope;

use std::path::{Path, PathBuf};

pub(super) use self::gradescope::GradescopeOptions;

use self::assignment::{ScoringOptions, problem_of, set_in_course};
use super::options::LimitOptions;
use super::{Context, Status};
use crate::base::{Error, Result, TimeSpan};
use crate::problem::Problem;
use crate::report;
use crate::tasks::grade::{
    DaysLate, Earlier, Layout, Marks, OutFolder, Pattern, Pick, Plan, Settings, Shard, Standing,
    Statements,
};

/// Grade a whole class, from the course's zip to a gradebook and feedback
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer grade submissions.zip --assignment lab2 --out marks
  kibitzer grade submissions.zip --problem 1915 --out marks
  kibitzer grade submissions.zip --problem 1915=2 --problem 2243 \\
      --roster worksheet.csv --out marks

Exit status: 0 all work that was handed in has a mark, however low; 1 some
waits for you; 3 the judge failed on some.")]
pub(super) struct Args {
    /// A zip or a folder: a course system's download, or a file or folder per student
    submissions: PathBuf,
    /// An assignment of course.toml, with its problems, roster, deadlines and hints
    #[arg(long, value_name = "NAME", conflicts_with = "problems")]
    assignment: Option<String>,
    /// A problem's name or path, as PROBLEM=WEIGHT if its weight is not 1; may be repeated
    #[arg(long = "problem", required_unless_present = "assignment")]
    #[arg(value_name = "PROBLEM", value_parser = weighted)]
    problems: Vec<(String, f64)>,
    /// The folder for the marks, the report and the feedback
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A Moodle worksheet, a gradebook or a list of students, as CSV; a copy is filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column for the marks, where it has several assignments
    #[arg(long, value_name = "TITLE")]
    grade_column: Option<String>,
    /// Which files are for a problem, where they are not named after it
    #[arg(long = "match", value_name = "PROBLEM=GLOB")]
    patterns: Vec<Pattern>,
    /// Which of a student's files counts, as STUDENT[:PROBLEM]=FILE; remembered until STUDENT=auto
    #[arg(long = "pick", value_name = "CHOICE")]
    picks: Vec<Pick>,
    /// How many days a student's work was late, where the download does not say
    #[arg(long, value_name = "STUDENT=DAYS", requires = "assignment", conflicts_with = "problems")]
    late: Vec<DaysLate>,
    /// Take work as on time unless the download or --late says otherwise
    #[arg(long, requires = "assignment", conflicts_with = "problems")]
    on_time: bool,
    #[command(flatten)]
    scoring: ScoringOptions,
    /// Say in the feedback why each program fails, and group the class by mistake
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
    #[cfg(feature = "server")]
    #[command(flatten)]
    queue: super::worker::QueueOptions,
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
    let set = args.assignment.as_deref().map(|name| set_in_course(name, context)).transpose()?;
    let (assignment, course_roster) = set.map_or((None, None), |(set, roster)| (Some(set), roster));
    let roster = args.roster.or(course_roster);
    if args.grade_column.is_some() && roster.is_none() {
        return Err(Error::usage("--grade-column is for a roster, and there is none")
            .fix("name one with --roster"));
    }
    let open = |(name, weight): &(String, f64)| -> Result<(Problem, f64)> {
        let mut problem = match &assignment {
            Some(assignment) => problem_of(assignment, name, context)?,
            None => context.problem(name)?,
        };
        args.limits.apply(&mut problem);
        Ok((problem, *weight))
    };
    let problems = assignment.as_ref().map_or(&args.problems, |assignment| &assignment.problems);
    let plan = Plan {
        problems: problems.iter().map(open).collect::<Result<_>>()?,
        settings: Settings {
            reveal_secret: args.reveal_secret,
            explain: args.explain.then_some(args.budget),
            grade_column: args.grade_column,
            ..args.scoring.settings(assignment.as_ref())
        },
        assignment,
        lateness: Statements { late: args.late, others_on_time: args.on_time },
        submissions: args.submissions,
        out: args.out,
        roster,
        layout: args.layout,
        patterns: args.patterns,
        picks: args.picks,
        shard: args.shard,
        fresh: args.fresh,
        #[cfg(feature = "server")]
        workers: args.queue.workers(context)?.map(|workers| Box::new(workers) as _),
        #[cfg(not(feature = "server"))]
        workers: None,
    };
    publish(&plan.out, plan.shard, context, |earlier| {
        if let Some(earlier) = earlier {
            let assignment = plan.settings.assignment.as_deref();
            earlier.require_same_assignment(assignment, &plan.out, &context.events())?;
        }
        plan.run(context.engine()?, earlier)
    })
}

/// Claims the folder `out`, gets the marks, writes them there and reports them.
pub(super) fn publish(
    out: &Path,
    shard: Option<Shard>,
    context: &Context,
    marks: impl FnOnce(Option<&Earlier>) -> Result<Marks>,
) -> Result<Status> {
    let mut folder = OutFolder::open(out, &report::grade::MAIN_FILES)?;
    let earlier = folder.earlier_marks()?;
    if shard.is_some() && earlier.as_ref().is_some_and(|earlier| earlier.shard.is_none()) {
        return Err(Error::usage("it holds a whole class's marks, which a shard would replace")
            .in_file(out)
            .fix("give each shard its own --out, and `merge` them into this one"));
    }
    let mut marks = marks(earlier.as_ref())?;
    marks.overwriting().into_iter().for_each(|warning| context.events().warn(warning));
    folder.publish(&report::grade::files(&mut marks)?, &context.events())?;
    let class = &marks.class;
    context.report(class, || report::grade::page(class, out))?;
    let statuses = class.students.iter().map(|student| match student.status {
        Standing::JudgeError if student.awaits_teacher() => Status::HarnessFailure,
        _ => Status::failure_if(student.awaits_teacher()),
    });
    Ok(statuses.max().unwrap_or(Status::Success))
}
