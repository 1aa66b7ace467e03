//! Output that depends on the build, which is the mark of a value that was never set.

use crate::base::{Finding, FindingKind, Result, Standing, text};
use crate::code::probes::zeroes;
use crate::code::syntax::{Tree, Variable};
use crate::problem::Case;
use crate::run::engine::BuildMode::{Sanitized, Unoptimised};
use crate::tasks::explain::conclusion::{Conclusion, Sequel, named};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::alike;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::runner::Runner;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let Failure { case, symptom, .. } = &small.failure;
    let has_finished = matches!(symptom, Symptom::Output(_) | Symptom::Death);
    if !has_finished || small.failure.is_format() || !program.builds(Unoptimised)? {
        return Ok(None);
    }
    let judged = program.run(program.judged(), case)?;
    let builds = [
        (Unoptimised, "with junk in its unset variables and with -O0"),
        (Sanitized, "with sanitizers"),
    ];
    for (mode, build) in builds {
        let other = program.run(mode, case)?;
        let is_overhead = other.as_ref().is_some_and(|other| other.symptom.is_limit());
        if !program.builds(mode)? || is_overhead || alike(judged.as_ref(), other.as_ref()) {
            continue;
        }
        let mut conclusion = blame(program, small)?.unwrap_or_else(|| unblamed(small));
        let [usual, other] = [judged, other].map(|run| outcome(run.as_ref()));
        let observed = format!("Built as usual it {usual}; {build} it {other}.");
        conclusion.finding.observed.insert(0, observed);
        return Ok(Some(conclusion));
    }
    Ok(None)
}

fn outcome(run: Option<&Failure>) -> String {
    let Some(failure) = run else { return "answers correctly".to_owned() };
    let mut lines = failure.stdout.lines().zip(failure.expected.lines().chain([""]));
    match (failure.symptom, lines.find(|(got, want)| got.trim() != want.trim())) {
        (Symptom::Output(_), Some((got, _))) => format!("prints `{}`", text::clip(got, 30)),
        (Symptom::Output(_), None) => "prints too little".to_owned(),
        _ => "crashes".to_owned(),
    }
}

/// Giving the variables a first value is no cure, so the mistake is in what reads them.
fn unblamed<'a>(small: &Counterexample) -> Conclusion<'a> {
    let outward = small.failure.outward();
    let mut finding = Finding::new(outward.kind, &outward.message);
    finding.guess(
        "so it may use a value that it never set: an element that was not filled, a `printf` \
         argument of the wrong type, or the result of a function that ends without `return`",
    );
    if small.first.mode == Unoptimised || small.first.mode == Sanitized {
        finding.kind = FindingKind::Uninitialised;
        finding.message = "The output depends on how the program is compiled.".to_owned();
        finding.guess(
            "two reads or `++` in one expression, as in `f(read(), read())`, have no fixed order",
        );
    }
    Conclusion::new(Standing::Symptom, finding, small).then(Sequel::any_output())
}

/// Finds the local variable whose first value matters, by giving fewer and fewer of them one.
fn blame<'a>(program: &Runner<'a>, small: &Counterexample) -> Result<Option<Conclusion<'a>>> {
    let Some(tree) = program.main_tree() else { return Ok(None) };
    let (locals, case) = (tree.unset_locals(), &small.failure.case);
    program.expect_copies(Unoptimised, locals.len());
    let run = |zeroed: &[Variable]| run_zeroed(program, tree, zeroed, case);
    let Some(all_set) = run(&locals)? else { return Ok(None) };
    let is_right = all_set.as_ref().is_none_or(Failure::is_format);
    if !is_right || alike(all_set.as_ref(), program.run(Unoptimised, case)?.as_ref()) {
        return Ok(None);
    }
    let mut suspects = locals.as_slice();
    while suspects.len() > 1 {
        let halves = <[_; 2]>::from(suspects.split_at(suspects.len() / 2));
        let runs = program.engine().parallel(&halves, |half| run(half))?;
        let does_as_well = |run: &Option<Option<Failure>>| {
            run.as_ref().is_some_and(|run| alike(run.as_ref(), all_set.as_ref()))
        };
        let Some(half) = runs.iter().position(does_as_well) else { break };
        suspects = halves[half];
    }
    // A small input whose answer is 0 would be cured by chance.
    let zeroed = program.beside(program.source.with_file(zeroes::zeroing(tree, suspects)));
    if zeroed.run(Unoptimised, &small.first.case)?.is_some_and(|first| !first.is_format()) {
        return Ok(None);
    }
    let names: Vec<_> = suspects.iter().map(|it| named(it.name.text(), it.name.line())).collect();
    let message = match names.as_slice() {
        [name] => format!("{name} is read before it is given a value"),
        _ => format!("some of {} are read before they are given a value", names.join(", ")),
    };
    let place = suspects.first().and_then(|first| program.place(tree, first.name.line()));
    let mut finding = Finding::new(FindingKind::Uninitialised, message).at(place);
    finding.observe("starting from 0, the program gets the right answer to this input");
    finding.observe("a local variable starts with whatever was in memory");
    finding.advise("give it the first value 0");
    let sequel = if zeroed.builds(program.judged())? {
        Sequel::without(zeroed)
    } else {
        Sequel::any_output()
    };
    Ok(Some(Conclusion {
        identity: names.concat(),
        ..Conclusion::cured(finding, small).then(sequel)
    }))
}

/// How the program does with `zeroed` set to zero, if it builds so. The unoptimised build fills
/// unset variables with a fixed pattern, so its output changes only when one of them is read.
fn run_zeroed(
    program: &Runner,
    tree: &Tree,
    zeroed: &[Variable],
    case: &Case,
) -> Result<Option<Option<Failure>>> {
    let copy = program.copy(zeroes::zeroing(tree, zeroed), Unoptimised)?;
    copy.map(|copy| copy.run(Unoptimised, case)).transpose()
}
