//! State that one scenario leaves for the next, and the variable that holds it.

use std::time::Instant;

use super::{Conclusion, Sequel, named, undefined};
use crate::base::{FindingKind, Result, text};
use crate::code::probes::reset;
use crate::code::syntax::{Carried, Tree};
use crate::problem::Case;
use crate::tasks::explain::Finding;
use crate::tasks::explain::exhibit::Exhibit;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::shape::Shape;
use crate::tasks::explain::subject::{Lens, Subject};

/// The most variables that are tried, each at the cost of a build.
const MOST_SUSPECTS: usize = 8;

/// Variables that, when put back before each scenario, make a failing input pass.
struct Cure<'a, 't> {
    tree: &'t Tree,
    variables: Vec<Carried<'t>>,
    mended: Subject<'a>,
}

/// For `count` scenarios that fail together, though each passes alone.
pub(super) fn conclude<'a>(
    subject: &Subject<'a>,
    small: &Exhibit,
    count: usize,
) -> Result<Conclusion<'a>> {
    let mut finding = Finding::new(FindingKind::StaleState, FindingKind::StaleState.title());
    let result = small.failure.describe();
    finding.observe(match count {
        2 => format!("each of these two is answered correctly alone, but not together: {result}"),
        _ => format!(
            "these {} scenarios fail together, but not alone: {result}",
            text::thousands(count)
        ),
    });
    if let Some(cure) = cure(subject, small.failure.lens, &[&small.failure.case], MOST_SUSPECTS)? {
        return Ok(cure.conclude(subject, small, finding));
    }
    if !small.failure.symptom.is_placed()
        && let Some(conclusion) = undefined(subject, small)?
    {
        return Ok(conclusion);
    }
    guess(subject, &small.failure, &mut finding);
    Ok(Conclusion::new(finding, small).public().then(Sequel::Stale))
}

/// What the source suggests when no experiment has named a variable.
fn guess(subject: &Subject, failure: &Failure, finding: &mut Finding) {
    let tree = subject.main_tree();
    let suspects = tree.map(|tree| tree.carried(tree.scenario_loop())).unwrap_or_default();
    // Those in scope have just been cleared by experiment.
    let suspect = suspects.iter().find(|it| !it.is_reset && !it.in_scope);
    let stops = failure.symptom == Symptom::Output(Shape::Missing);
    let is_harmless = |it: &Carried| it.is_reset || it.variable.name.function().is_some();
    match tree.zip(suspect) {
        Some((tree, Carried { variable, .. })) => {
            let name = named(variable.name.text(), variable.name.line());
            finding.guess(format!("{name} is written for every scenario and never reset"));
            finding.place = subject.place(tree, variable.name.line());
        }
        None if stops && tree.is_some() && suspects.iter().all(is_harmless) => {
            finding.kind = FindingKind::WrongAnswer;
            finding.message = "The program stops answering before the input ends.".to_owned();
        }
        None => finding.guess("something that a scenario changes is not reset before the next"),
    }
    if stops {
        finding.guess("a `return` or `break` may end the loop over the scenarios, if there is one");
    }
    finding.guess("a scenario that is left early may leave the rest of its input unread");
}

/// Where inputs cannot be split into scenarios, the experiment alone can still show stale state.
pub(super) fn unsplit<'a>(
    subject: &Subject<'a>,
    small: &Exhibit,
) -> Result<Option<Conclusion<'a>>> {
    let has_several_answers = small.failure.expected.trim().contains('\n');
    if !has_several_answers || subject.explainer.hunt.scenarios(&small.original)?.is_some() {
        return Ok(None);
    }
    // A small input could pass by chance, so the original must pass too.
    let cases = [&small.failure.case, &small.original];
    let cure = cure(subject, small.failure.lens, &cases, MOST_SUSPECTS / 2)?;
    let finding = Finding::new(FindingKind::StaleState, FindingKind::StaleState.title());
    Ok(cure.map(|cure| cure.conclude(subject, small, finding)))
}

/// Tries the suspects one at a time, then all that are never reset, less those not needed.
fn cure<'a, 't>(
    subject: &'t Subject<'a>,
    lens: Lens,
    cases: &[&Case],
    most: usize,
) -> Result<Option<Cure<'a, 't>>> {
    let Some(tree) = subject.main_tree() else { return Ok(None) };
    let Some(scenario) = tree.scenario_loop() else { return Ok(None) };
    let mut suspects = tree.carried(Some(scenario));
    suspects.retain(|suspect| suspect.in_scope);
    suspects.truncate(most);
    let deadline = subject.explainer.deadline();
    let attempt = |variables: Vec<Carried<'t>>| -> Result<Option<Cure<'a, 't>>> {
        if Instant::now() > deadline {
            return Ok(None);
        }
        let names: Vec<_> = variables.iter().map(|it| it.variable).collect();
        let probe = reset::restoring(tree, scenario, &names);
        let Some(mended) = subject.variant(probe, lens)? else { return Ok(None) };
        for case in cases {
            if mended.run(lens, case)?.is_some() {
                return Ok(None);
            }
        }
        Ok(Some(Cure { tree, variables, mended }))
    };
    let engine = subject.explainer.engine;
    for batch in suspects.chunks(engine.jobs()) {
        let cures = engine.parallel(batch, |&suspect| attempt(vec![suspect]))?;
        if let Some(cure) = cures.into_iter().flatten().next() {
            return Ok(Some(cure));
        }
    }
    suspects.retain(|suspect| !suspect.is_reset);
    let together = if suspects.len() > 1 { attempt(suspects.clone())? } else { None };
    let Some(mut cure) = together else { return Ok(None) };
    for spare in suspects.iter().rev() {
        let fewer: Vec<_> = cure.variables.iter().copied().filter(|it| it != spare).collect();
        if fewer.len() > 1 {
            cure = attempt(fewer)?.unwrap_or(cure);
        }
    }
    Ok(Some(cure))
}

impl<'a> Cure<'a, '_> {
    fn conclude(self, subject: &Subject, small: &Exhibit, mut finding: Finding) -> Conclusion<'a> {
        let mut identity = String::new();
        for Carried { variable, is_reset, .. } in &self.variables {
            let name = named(variable.name.text(), variable.name.line());
            finding.observe(match is_reset {
                true => format!("{name} is reset only in part, or not before every scenario"),
                false => format!("{name} is written for every scenario and never reset"),
            });
            finding.place =
                finding.place.or_else(|| subject.place(self.tree, variable.name.line()));
            identity.push_str(&name);
        }
        let them = if self.variables.len() == 1 { "it" } else { "them" };
        finding.observe(format!(
            "with {them} reset before each scenario, this input is answered correctly"
        ));
        // If the probe took a line of its own, later findings would name the wrong ones.
        let mended = self.mended.source.file(self.tree.path()).map(|file| file.text());
        let sequel = if mended
            .is_some_and(|text| text.lines().count() == self.tree.text().lines().count())
        {
            Sequel::Mended { subject: Box::new(self.mended), burdened: true }
        } else {
            Sequel::Stale
        };
        Conclusion { identity, ..Conclusion::new(finding, small).public().then(sequel) }
    }
}
