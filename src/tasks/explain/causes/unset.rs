//! Output that depends on the build, which is the mark of a value that was never set.

use super::{Conclusion, Sequel, named};
use crate::base::{FindingKind, Result, text};
use crate::code::probes::zeroes;
use crate::code::syntax::{Tree, Variable};
use crate::problem::Case;
use crate::tasks::explain::Finding;
use crate::tasks::explain::exhibit::Exhibit;
use crate::tasks::explain::failure::{Failure, Symptom, alike};
use crate::tasks::explain::subject::{Lens, Subject};

pub(super) fn conclude<'a>(
    subject: &Subject<'a>,
    small: &Exhibit,
) -> Result<Option<Conclusion<'a>>> {
    let case = &small.failure.case;
    if !subject.has(Lens::Unoptimised)? {
        return Ok(None);
    }
    let judged = subject.run(Lens::Judged, case)?;
    for (lens, build) in [(Lens::Unoptimised, "with -O0"), (Lens::Sanitized, "with sanitizers")] {
        let other = subject.run(lens, case)?;
        let is_overhead = other.as_ref().is_some_and(|other| other.symptom.is_limit());
        if !subject.has(lens)? || is_overhead || alike(judged.as_ref(), other.as_ref()) {
            continue;
        }
        let mut finding = blame(subject, case)?.unwrap_or_else(unblamed);
        let [optimised, other] = [judged, other].map(|run| outcome(run.as_ref()));
        finding.observed.insert(0, format!("Built with -O2 it {optimised}; {build} it {other}."));
        return Ok(Some(Conclusion::new(finding, small).public().then(Sequel::any_output())));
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

fn unblamed() -> Finding {
    let message = "the output depends on how the program is compiled";
    let mut finding = Finding::new(FindingKind::Uninitialised, message);
    finding.guess(
        "it reads something that was never set: a member of a struct, memory from `malloc` or \
         `new`, or the result of a function that reaches its end without `return`",
    );
    finding.guess(
        "two reads or `++` in one expression, as in `f(read(), read())`, have no fixed order",
    );
    finding
}

/// Finds the local variable whose first value matters, by giving fewer and fewer of them one.
fn blame(subject: &Subject, case: &Case) -> Result<Option<Finding>> {
    let Some(tree) = subject.main_tree() else { return Ok(None) };
    let locals = tree.unset_locals();
    subject.expect_variants(Lens::Unoptimised, locals.len());
    let run = |zeroed: &[Variable]| run_zeroed(subject, tree, zeroed, case);
    let Some(all_set) = run(&locals)? else { return Ok(None) };
    if alike(all_set.as_ref(), subject.run(Lens::Unoptimised, case)?.as_ref()) {
        return Ok(None);
    }
    let mut suspects = locals.as_slice();
    while suspects.len() > 1 {
        let halves = <[_; 2]>::from(suspects.split_at(suspects.len() / 2));
        let runs = subject.explainer.engine.parallel(&halves, |half| run(half))?;
        let does_as_well = |run: &Option<Option<Failure>>| {
            run.as_ref().is_some_and(|run| alike(run.as_ref(), all_set.as_ref()))
        };
        let Some(half) = runs.iter().position(does_as_well) else { break };
        suspects = halves[half];
    }
    let names: Vec<_> = suspects.iter().map(|it| named(it.name.text(), it.name.line())).collect();
    let message = match names.as_slice() {
        [name] => format!("{name} is read before it is given a value"),
        _ => format!("some of {} are read before they are given a value", names.join(", ")),
    };
    let place = suspects.first().and_then(|first| subject.place(tree, first.name.line()));
    let mut finding = Finding::new(FindingKind::Uninitialised, message).at(place);
    finding.observe(match all_set {
        None => "starting from 0, the program answers this input correctly",
        Some(_) => "starting from 0 changes the output, though it is still wrong",
    });
    finding.guess("a local variable starts with whatever was in memory. Give it a first value");
    Ok(Some(finding))
}

/// How the program does with `zeroed` set to zero, if it builds so. The unoptimised build fills
/// unset variables with a fixed pattern, so its output changes only when one of them is read.
fn run_zeroed(
    subject: &Subject,
    tree: &Tree,
    zeroed: &[Variable],
    case: &Case,
) -> Result<Option<Option<Failure>>> {
    let variant = subject.variant(zeroes::zeroing(tree, zeroed), Lens::Unoptimised)?;
    variant.map(|variant| variant.run(Lens::Unoptimised, case)).transpose()
}
