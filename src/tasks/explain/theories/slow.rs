//! A program that is right on small inputs, but too slow for a large one.

use std::time::Duration;

use crate::base::{Finding, FindingKind, Result};
use crate::code::probes::turns;
use crate::code::syntax::{Loop, Tree};
use crate::tasks::explain::conclusion::{Conclusion, Sequel};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::Failure;
use crate::tasks::explain::runner::Runner;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    if !program.is_too_slow(&small.first.case)? {
        return Ok(None);
    }
    let limit = program.limits.time;
    let mut finding = Finding::new(
        FindingKind::Slow,
        format!("it is too slow: this input takes more than {limit}"),
    );
    let was_shrunk = small.obstacle.is_none() && small.failure.is_tiny();
    if was_shrunk || program.slowest_pass().is_some() {
        finding
            .observe("it finishes on smaller inputs, and answers those that were tried correctly");
    }
    if let Some((tree, busiest)) = busiest_loop(program, &small.first)? {
        finding.observe(format!("the loop on line {} takes the most turns", busiest.node.line()));
        finding.place = program.place(tree, busiest.node.line());
    }
    finding
        .guess("count the steps for the largest input: about 100 million fit in a second of C++");
    finding.guess("look for work that is done again and again, such as a scan inside a loop");
    if !was_shrunk {
        finding.guess("or a loop never ends on this input, which is too large to tell");
    }
    let obstacle = small.obstacle.clone().unwrap_or_else(|| "its size is what matters".to_owned());
    let large = Counterexample { obstacle: Some(obstacle), ..small.showing(small.first.clone()) };
    Ok(Some(Conclusion::suggested(finding, &large).then(Sequel::End)))
}

fn busiest_loop<'t>(
    program: &'t Runner,
    failure: &Failure,
) -> Result<Option<(&'t Tree, Loop<'t>)>> {
    let Some(tree) = program.main_tree().filter(|_| !program.deadline.is_past()) else {
        return Ok(None);
    };
    let counting = program.beside(program.source.with_file(turns::counting(tree)));
    let time = program.short_limit(Duration::ZERO).scaled(2.0);
    let notes = counting.probe(program.quickest()?, &failure.case, time)?.notes;
    Ok(turns::busiest(tree, &notes).map(|busiest| (tree, busiest)))
}
