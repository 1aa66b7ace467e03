//! A program that runs, or prints, without end on a small input.

use crate::base::{Finding, FindingKind, Result, Standing};
use crate::code::probes::turns;
use crate::code::symptoms;
use crate::code::syntax::{Loop, Tree};
use crate::tasks::explain::conclusion::{Conclusion, Sequel, named};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::runner::Runner;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let failure = &small.failure;
    let floods = failure.symptom == Symptom::Flood;
    if !floods && failure.symptom != Symptom::Timeout {
        return Ok(None);
    }
    if floods && !failure.is_tiny() {
        let message = format!("it prints far too much: {}", failure.message);
        let mut finding = Finding::new(FindingKind::OutputFormat, message);
        finding.guess("debugging output may be left in; standard error has a limit too");
        return Ok(Some(Conclusion::suggested(finding, small).then(Sequel::End)));
    }
    let tree = program.main_tree();
    let stuck = tree.map(|tree| stuck_loop(program, tree, failure)).transpose()?.flatten();
    let recursive = tree.map(Tree::recursive_functions).unwrap_or_default();
    let searches = recursive.iter().find(|function| {
        stuck.is_none_or(|it| function.node.holds(it.node) && it.node.kind().contains("for"))
    });
    let mut finding = match searches.filter(|_| !floods) {
        Some(function) => {
            let mut finding =
                Finding::new(FindingKind::Slow, "it is too slow, even on this small input");
            let name = named(function.name, function.node.line());
            finding.guess(format!(
                "{name} calls itself, and may solve the same subproblem countless times"
            ));
            finding
        }
        None => endless(program, tree.zip(stuck), floods),
    };
    finding.observe(&failure.message);
    let standing = if finding.place.is_some() { Standing::Cause } else { Standing::Symptom };
    Ok(Some(Conclusion::new(standing, finding, small).then(Sequel::End)))
}

fn endless(program: &Runner, stuck: Option<(&Tree, Loop)>, floods: bool) -> Finding {
    let place = stuck.and_then(|(tree, stuck)| program.place(tree, stuck.node.line()));
    let what = if floods { "prints without end" } else { "does not finish" };
    let message = match &place {
        Some(place) => {
            format!("the loop at {} {what}", symptoms::line_name(&program.source, place))
        }
        None => format!("the program {what}"),
    };
    let mut finding =
        Finding::new(FindingKind::Hang, format!("{message}, even on this small input"));
    let header = stuck.and_then(|(_, stuck)| stuck.node.field("condition")).map(|it| it.text());
    finding.guess(match header {
        Some(header) if header.contains("scanf") && !header.contains("==") && !header.contains('~') => {
            "at the end of the input `scanf` returns -1, not 0. Compare it with the number of values wanted"
        }
        _ if stuck.is_some() => "check that every turn changes what the loop's condition depends on",
        _ => "a loop never ends, or the program waits for something that never comes",
    });
    finding.at(place)
}

fn stuck_loop<'t>(program: &Runner, tree: &'t Tree, failure: &Failure) -> Result<Option<Loop<'t>>> {
    let counting = program.beside(program.source.with_file(turns::counting(tree)));
    let run =
        counting.probe(program.quickest()?, &failure.case, program.limit_to_repeat(failure))?;
    let is_stuck_too = run.failure.is_some_and(|failure| failure.symptom.is_limit());
    Ok(turns::stuck(tree, &run.notes).filter(|_| is_stuck_too))
}
