//! Programs that reach a limit: loops without end, slow methods and too much memory.

use std::time::Duration;

use regex::regex;

use super::{Conclusion, Sequel, named};
use crate::base::{ByteSize, FindingKind, Limits, Result, TimeSpan};
use crate::code::probes::turns;
use crate::code::syntax::{Loop, Tree};
use crate::code::{lexical::Code, symptoms};
use crate::tasks::explain::Finding;
use crate::tasks::explain::exhibit::Exhibit;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::subject::{Lens, Subject};

/// An input of no more than this can hardly hold a second's honest work.
const TINY: ByteSize = ByteSize(400);
/// How many times longer than while shrinking a program is given before it is said to hang.
const GRACE: u32 = 15;

/// Gives a shrunk timeout much longer. `None` means that it is only slow: it then finishes, or its
/// input is too large to tell.
pub(super) fn outlast(subject: &Subject, small: &Exhibit) -> Result<Option<Failure>> {
    let Failure { case, lens, .. } = &small.failure;
    if small.obstacle.is_some() {
        // A few bytes can ask for much work, and only shrinking would show whether these do.
        let is_basic = case.sample || subject.slowest_pass().is_none();
        return Ok((is_basic && case.input.size() <= TINY).then(|| small.failure.clone()));
    }
    let long = (GRACE * subject.patience(&small.failure)?.0).max(Duration::from_secs(1));
    let outcome = subject.run_for(*lens, case, TimeSpan(long).min(subject.limits()?.time))?;
    Ok(outcome.filter(|it| it.symptom != Symptom::Timeout || case.input.size() <= TINY))
}

/// For a program that runs out of time on `first`, but not on the much smaller `small`.
pub(super) fn slow<'a>(
    subject: &Subject<'a>,
    first: &Exhibit,
    small: &Exhibit,
) -> Result<Option<Conclusion<'a>>> {
    if !subject.is_too_slow(&first.failure.case)? {
        return Ok(None);
    }
    let limit = subject.limits()?.time;
    let mut finding = Finding::new(
        FindingKind::Slow,
        format!("it is too slow: this input takes more than {limit}"),
    );
    let was_shrunk = small.obstacle.is_none() && small.failure.case.input.size() <= TINY;
    if was_shrunk || subject.slowest_pass().is_some() {
        finding
            .observe("it finishes on smaller inputs, and answers those that were tried correctly");
    }
    finding
        .guess("count the steps for the largest input: about 100 million fit in a second of C++");
    finding.guess("look for work that is done again and again, such as a scan inside a loop");
    if !was_shrunk {
        finding.guess("or a loop never ends on this input, which is too large to tell");
    }
    let obstacle = small.obstacle.clone().unwrap_or_else(|| "its size is what matters".to_owned());
    let exhibit = Exhibit { obstacle: Some(obstacle), ..first.clone() };
    Ok(Some(Conclusion::new(finding, &exhibit).then(Sequel::End)))
}

/// For a program that runs, or prints, without end on a small input.
pub(super) fn hang<'a>(subject: &Subject<'a>, small: &Exhibit) -> Result<Conclusion<'a>> {
    let failure = &small.failure;
    let floods = failure.symptom == Symptom::Flood;
    if floods && failure.case.input.size() > TINY {
        let message = format!("it prints far too much: {}", failure.message);
        let mut finding = Finding::new(FindingKind::OutputFormat, message);
        finding.guess("debugging output may be left in; standard error has a limit too");
        return Ok(Conclusion::new(finding, small).then(Sequel::End));
    }
    let tree = subject.main_tree();
    let stuck = tree.map(|tree| stuck_loop(subject, tree, failure)).transpose()?.flatten();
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
        None => endless(subject, tree.zip(stuck), floods),
    };
    finding.observe(&failure.message);
    Ok(Conclusion::new(finding, small).public().then(Sequel::End))
}

fn endless(subject: &Subject, stuck: Option<(&Tree, Loop)>, floods: bool) -> Finding {
    let place = stuck.and_then(|(tree, stuck)| subject.place(tree, stuck.node.line()));
    let what = if floods { "prints without end" } else { "does not finish" };
    let message = match &place {
        Some(place) => {
            format!("the loop at {} {what}", symptoms::line_name(&subject.source, place))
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

fn stuck_loop<'t>(
    subject: &Subject,
    tree: &'t Tree,
    failure: &Failure,
) -> Result<Option<Loop<'t>>> {
    let Some(announcing) = subject.variant(turns::announcing(tree), Lens::Judged)? else {
        return Ok(None);
    };
    let time = subject.patience(failure)?.scaled(4.0);
    let limits = Limits { time, output: ByteSize::mib(8), ..subject.limits()? };
    let trial = announcing.trial(Lens::Judged, &failure.case, limits)?;
    let cut_short = trial.filter(|(_, trial)| !trial.run.outcome.succeeded());
    Ok(cut_short.and_then(|(_, trial)| turns::stuck(tree, &trial.run.stdout.bytes())))
}

/// `scenarios` is given if the input has that many, each of which fits by itself.
pub(super) fn memory<'a>(
    subject: &Subject<'a>,
    small: &Exhibit,
    scenarios: Option<usize>,
) -> Result<Conclusion<'a>> {
    let failure = &small.failure;
    let limit = subject.limits()?.memory;
    let mut finding = Finding::new(
        FindingKind::Memory,
        format!("it needs more than the {} of memory allowed", limit.rounded()),
    );
    finding.place = failure.crash.as_ref().and_then(|crash| crash.place.clone());
    if let Some(count) = scenarios {
        finding.observe(format!(
            "a scenario fits by itself, but over these {count} the memory adds up"
        ));
        leak(subject, &mut finding);
    } else if let Some((tree, name, line)) = huge_array(subject, limit) {
        finding.guess(format!(
            "{} is very large, and every part that is written counts",
            named(&name, line)
        ));
        finding.place = finding.place.or_else(|| subject.place(tree, line));
    } else {
        finding.guess(
            "a queue or list may grow far beyond the size of the problem. In a search, mark a place \
             when it joins the queue, not when it leaves, or it joins many times",
        );
    }
    Ok(Conclusion::new(finding, small).public().then(Sequel::End))
}

fn leak(subject: &Subject, finding: &mut Finding) {
    let unfreed =
        subject.main_tree().filter(|tree| tree.language().is_c_family()).and_then(|tree| {
            let code = Code::of(subject.source.file(tree.path())?);
            let first = code
                .find(regex!(r"(?-u)\b(?:new\s|malloc\b|calloc\b)"))
                .next()?
                .get_match()
                .start();
            code.place(first).filter(|_| !code.has(regex!(r"(?-u)\b(?:delete|free)\b")))
        });
    match &unfreed {
        Some(place) => {
            let line = symptoms::line_name(&subject.source, place);
            finding.guess(format!(
                "{line} allocates memory that is never freed. Free it, or allocate once"
            ));
        }
        None => finding.guess("something that a scenario adds to is never emptied"),
    }
    finding.place = unfreed.or(finding.place.take());
}

/// The largest array of a fixed size, if its elements could fill the memory.
fn huge_array<'t>(subject: &'t Subject, limit: ByteSize) -> Option<(&'t Tree, String, usize)> {
    let tree = subject.main_tree()?;
    let counted = tree.arrays().into_iter().filter_map(|array| {
        let count =
            array.sizes.iter().try_fold(1_u64, |count, size| count.checked_mul(size.value?))?;
        Some((count, array))
    });
    let (count, array) = counted.max_by_key(|&(count, _)| count)?;
    (count >= limit.0 / 16).then_some((tree, array.name, array.line))
}
