//! Running a package's own grader on the results of a group.

use super::score::Grade;
use super::{Judge, verdict};
use crate::base::{Error, Limits, Result, Verdict, text};
use crate::problem::{Data, Grader};
use crate::run::engine::Invocation;

impl Judge<'_> {
    pub(super) fn run_grader(&self, grader: &Grader, members: &[Grade]) -> Result<Grade> {
        let lines =
            members.iter().map(|grade| format!("{} {}\n", code(grade.verdict), grade.points));
        let stdin = Data::of(lines.collect::<String>());
        let invocation =
            Invocation { args: grader.args.clone(), ..Invocation::new(stdin, Limits::GENEROUS) };
        let run = self.engine.run(&self.engine.tool(&grader.program)?, invocation)?;
        let failed =
            |why| Error::problem(format!("the grader {} failed: {why}", grader.program.name));
        if let Some((_, why)) = verdict::breach(&Limits::GENEROUS, &run.outcome) {
            return Err(failed(why));
        }
        let printed = String::from_utf8_lossy(&run.stdout.head(1024)).into_owned();
        parse(&printed).ok_or_else(|| {
            failed(format!(
                "it printed `{}`, not a verdict and a score",
                text::clip(printed.trim(), 60)
            ))
        })
    }
}

/// Graders know fewer verdicts than we do.
fn code(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::MemoryLimitExceeded => "RTE",
        Verdict::PresentationError | Verdict::OutputLimitExceeded => "WA",
        same => same.code(),
    }
}

fn parse(line: &str) -> Option<Grade> {
    let (code, points) = line.trim().split_once(char::is_whitespace)?;
    let verdict = Verdict::with_code(code)?;
    let points = points.trim().parse().ok().filter(|points: &f64| points.is_finite())?;
    Some(Grade { verdict, points })
}
