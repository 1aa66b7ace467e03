//! State that one scenario leaves for the next, and the variable that holds it.

use crate::base::{Finding, FindingKind, Result, text};
use crate::code::probes::reset;
use crate::code::syntax::{Carried, Tree};
use crate::problem::Case;
use crate::run::engine::BuildMode;
use crate::tasks::explain::conclusion::{Conclusion, Sequel, named};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::Symptom;
use crate::tasks::explain::runner::Runner;

/// The most variables that are tried, each at the cost of a build.
const MOST_SUSPECTS: usize = 8;

/// Variables that, when put back before each scenario, make a failing input pass.
struct Cure<'a, 't> {
    tree: &'t Tree,
    variables: Vec<Carried<'t>>,
    mended: Runner<'a>,
}

/// The finding for scenarios that fail together, though each passes alone.
pub(super) fn together(small: &Counterexample) -> Option<Finding> {
    let count = small.scenarios.filter(|_| small.failure.symptom != Symptom::Memory)?;
    let mut finding = Finding::new(FindingKind::StaleState, FindingKind::StaleState.title());
    let result = small.failure.describe();
    finding.observe(match count {
        2 => format!("each of these two is answered correctly alone, but not together: {result}"),
        _ => format!(
            "these {} scenarios fail together, but not alone: {result}",
            text::thousands(count)
        ),
    });
    Some(finding)
}

pub(super) fn between_scenarios<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let Some(finding) = together(small) else { return Ok(None) };
    let cure =
        cure(program, small.failure.mode, &[&small.failure.case], |_, rank| rank < MOST_SUSPECTS)?;
    Ok(cure.map(|cure| cure.conclude(program, small, finding)))
}

/// Where inputs cannot be split into scenarios, the experiment alone can still show stale state.
pub(super) fn between_turns<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let inputs = &program.setting.inputs;
    let has_several_answers = small.failure.expected.trim().contains('\n');
    // Nothing is stale yet at the first turn. A run that was stopped may have lost what it printed.
    let first_word = |text| str::split_whitespace(text).next();
    let starts_right = !matches!(small.failure.symptom, Symptom::Output(_))
        || first_word(&small.failure.stdout) == first_word(&small.failure.expected);
    if !has_several_answers
        || small.failure.is_format()
        || !starts_right
        || !inputs.is_inferred()? && inputs.scenarios(&small.first.case)?.is_some()
    {
        return Ok(None);
    }
    // A small input could pass by chance, so the first must pass too.
    let cases = [&small.failure.case, &small.first.case];
    let is_likely = |suspect: &Carried, rank| !suspect.is_reset && rank < MOST_SUSPECTS / 2;
    let cure = cure(program, small.failure.mode, &cases, is_likely)?;
    let finding = Finding::new(FindingKind::StaleState, FindingKind::StaleState.title());
    Ok(cure.map(|cure| cure.conclude(program, small, finding)))
}

/// Tries the suspects one at a time, then all that are never reset, less those not needed.
fn cure<'a, 't>(
    program: &'t Runner<'a>,
    mode: BuildMode,
    cases: &[&Case],
    is_worth_a_build: impl Fn(&Carried, usize) -> bool,
) -> Result<Option<Cure<'a, 't>>> {
    let Some(tree) = program.main_tree() else { return Ok(None) };
    let Some(scenario) = tree.scenario_loop() else { return Ok(None) };
    let ranked = tree.carried(Some(scenario)).into_iter().filter(|it| it.in_scope).zip(0..);
    let mut suspects: Vec<_> =
        ranked.filter_map(|(it, rank)| is_worth_a_build(&it, rank).then_some(it)).collect();
    let deadline = program.deadline.share(0.5);
    let attempt = |variables: Vec<Carried<'t>>| -> Result<Option<Cure<'a, 't>>> {
        if deadline.is_past() {
            return Ok(None);
        }
        let names: Vec<_> = variables.iter().map(|it| it.variable).collect();
        let probe = reset::restoring(tree, scenario, &names);
        let Some(mended) = program.copy(probe, mode)? else { return Ok(None) };
        for case in cases {
            if mended.run(mode, case)?.is_some() {
                return Ok(None);
            }
        }
        Ok(Some(Cure { tree, variables, mended }))
    };
    let engine = program.engine();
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
    fn conclude(
        self,
        program: &Runner,
        small: &Counterexample,
        mut finding: Finding,
    ) -> Conclusion<'a> {
        let mut identity = String::new();
        for Carried { variable, is_reset, .. } in &self.variables {
            let name = named(variable.name.text(), variable.name.line());
            finding.observe(match is_reset {
                true => format!("{name} is reset only in part, or not before every scenario"),
                false => format!("{name} is written for every scenario and never reset"),
            });
            finding.place =
                finding.place.or_else(|| program.place(self.tree, variable.name.line()));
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
            Sequel::Without { copy: Box::new(self.mended), has_overhead: true }
        } else {
            Sequel::Stale
        };
        Conclusion { identity, ..Conclusion::cured(finding, small).then(sequel) }
    }
}
