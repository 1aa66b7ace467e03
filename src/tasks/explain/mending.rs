//! Asking for a mend, and weaving its steps in among the theories' findings.

use super::counterexample::Counterexample;
use super::failure::Failure;
use super::runner::Runner;
use crate::base::{Finding, FindingKind, Mend, Result, Standing, sentence, text};
use crate::run::engine::BuildMode;
use crate::search::mend::{self, Request, Step};

/// A theory's finding, with what the search and the weaving need to know of it.
pub(super) struct Recorded {
    pub finding: Finding,
    pub shown_by: Counterexample,
    pub is_cured: bool,
}

impl Recorded {
    /// The failure to give a search, which sees only what fails in an ordinary build.
    pub fn to_mend(&self, judged: BuildMode) -> Option<&Failure> {
        let mut both = [&self.shown_by.failure, &self.shown_by.first].into_iter();
        both.find(|it| it.mode == judged).filter(|_| self.finding.standing != Standing::Harmless)
    }

    /// No small change makes a method faster or leaner, and each try would run to a limit.
    pub fn is_beyond_mending(&self) -> bool {
        self.shown_by.is_only_slow || self.finding.kind == FindingKind::Memory
    }
}

/// The changes that a search found, and how far they go.
pub(super) struct Repair {
    pub steps: Vec<Step>,
    pub reach: Reach,
}

#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// An ordinary build passes so many cases, which are all, and made-up inputs.
    Proved { cases: usize, inputs: usize },
    /// More of the cases pass than before, but something still fails.
    Partial { before: usize, after: usize },
    /// All that the search could see passes, but a secret case fails.
    Refuted,
}

impl Repair {
    pub fn is_proved(&self) -> bool {
        matches!(self.reach, Reach::Proved { .. })
    }

    /// Whether it is proved, and no theory could tell one of its steps better.
    pub fn says_it_all(&self) -> bool {
        self.is_proved() && self.steps.iter().all(|step| is_about_output(step.kind))
    }
}

/// Looks for the smallest change that makes the program right. `shown` fails in an ordinary build.
pub(super) fn search(program: &Runner, shown: &Failure) -> Result<Option<Repair>> {
    if program.deadline.is_past() {
        return Ok(None);
    }
    let Some(found) = with_request(program, shown, mend::find)? else { return Ok(None) };
    let reach = if !found.is_whole {
        Reach::Partial { before: found.cases_before, after: found.cases }
    } else if program.setting.passes_withheld(&program.beside(found.source))? {
        Reach::Proved { cases: program.judge.problem().cases.len(), inputs: found.inputs }
    } else {
        Reach::Refuted
    };
    Ok(Some(Repair { steps: found.steps, reach }))
}

/// Whether a theory's own copy of the program, which lacks the fault of `finding`, is right.
pub(super) fn confirm(program: &Runner, mended: &Runner, it: &Recorded) -> Result<Option<Repair>> {
    let Some(place) = it.finding.place.clone() else { return Ok(None) };
    let mend =
        with_request(program, &it.shown_by.failure, |request| mend::confirm(request, mended))?;
    let Some(Mend { patch, inputs, .. }) = mend else { return Ok(None) };
    let step = Step {
        place,
        kind: it.finding.kind,
        observation: None,
        cause: it.finding.message.clone(),
        change: it.finding.change.clone().unwrap_or_default(),
        mistake: it.finding.mistake().to_owned(),
        patch,
    };
    let reach = Reach::Proved { cases: program.judge.problem().cases.len(), inputs };
    Ok(program.setting.passes_withheld(mended)?.then(|| Repair { steps: vec![step], reach }))
}

/// On how many made-up inputs a mended program has to agree with the reference.
fn inputs_to_agree_on(program: &Runner) -> usize {
    match program.language() {
        "python" => 40,
        // Each compiled call is a build of both programs.
        _ if program.judge.problem().has_calls() => 6,
        "java" => 16,
        _ => 40,
    }
}

fn with_request<T>(
    program: &Runner,
    shown: &Failure,
    work: impl FnOnce(&Request) -> Result<T>,
) -> Result<T> {
    let setting = program.setting;
    let mut inputs =
        setting.inputs.made_up(inputs_to_agree_on(program), program.deadline.share(0.2))?;
    if !setting.is_a_case(&shown.case)? {
        inputs.insert(0, shown.case.clone());
    }
    work(&Request {
        judge: program.judge,
        source: &program.source,
        models: &setting.models(),
        cases: &setting.cases,
        inputs: &inputs,
        shown: &shown.case,
        deadline: program.deadline.share(0.8),
    })
}

/// All findings in the order in which to act on them.
pub(super) fn weave(mut recorded: Vec<Recorded>, repair: Option<Repair>) -> Vec<Finding> {
    let failure = recorded.iter().find(|it| it.finding.standing != Standing::Harmless);
    let repair = repair.filter(|repair| !is_outweighed(repair, &recorded));
    let mut findings = match (repair, failure.map(|it| it.finding.clone())) {
        (Some(repair), Some(failure)) if repair.is_proved() => {
            proved(&mut recorded, &repair, &failure)
        }
        (Some(repair), Some(failure)) => unproved(&mut recorded, &repair, &failure),
        _ => Vec::new(),
    };
    findings.extend(recorded.into_iter().map(|it| it.finding));
    findings.sort_by_key(|finding| finding.standing == Standing::Harmless);
    findings
}

/// A search among thousands of changes finds some that help by chance. Against a fault that an
/// experiment has cured, a mend must agree with it or have been tried on more than the cases.
fn is_outweighed(repair: &Repair, recorded: &[Recorded]) -> bool {
    let mut cured = recorded.iter().filter(|it| it.is_cured);
    let agrees = |it: &Recorded| {
        repair.steps.iter().any(|step| is_near(&it.finding, step) || !is_about_output(step.kind))
    };
    match repair.reach {
        Reach::Proved { inputs: 0, .. } => !cured.all(agrees),
        Reach::Proved { .. } => false,
        Reach::Partial { .. } | Reach::Refuted => cured.next().is_some(),
    }
}

/// A finding for each step. What is left of `recorded` only shows where these mistakes come out.
fn proved(recorded: &mut Vec<Recorded>, repair: &Repair, failure: &Finding) -> Vec<Finding> {
    let mut twins: Vec<Option<Recorded>> = repair.steps.iter().map(|_| None).collect();
    let matches: [fn(&Recorded, &Step) -> bool; 3] = [
        |it, step| it.finding.standing == Standing::Cause && is_near(&it.finding, step),
        |it, step| it.is_cured && it.finding.kind == step.kind,
        |it, step| it.is_cured && step.kind != FindingKind::OutputFormat,
    ];
    for is_twin in matches {
        for (twin, step) in twins.iter_mut().zip(&repair.steps).filter(|(it, _)| it.is_none()) {
            *twin = recorded.iter().position(|it| is_twin(it, step)).map(|at| recorded.remove(at));
        }
    }
    recorded.retain(|it| it.finding.place.is_some() && !is_about_output(it.finding.kind));
    for Recorded { finding, .. } in recorded.iter_mut() {
        finding.standing = finding.standing.max(Standing::Evidence);
        finding.guesses.clear();
        finding.change = None;
    }
    let finding = |(step, twin): (&Step, Option<Recorded>)| {
        let told = of_step(step, repair, failure);
        let Some(Recorded { finding: mut own, is_cured, .. }) = twin else { return told };
        // A mend makes guesses needless, except a guess about a hang that quotes the code.
        own.guesses.retain(|guess| own.kind == FindingKind::Hang && guess.contains('`'));
        if !is_cured && own.message != step.cause {
            own.observe(&step.cause);
            // Going outside an array is a group of its own, whatever led there.
            if own.kind != FindingKind::OutOfBounds {
                own.mistake = told.mistake;
            }
        }
        Finding { change: told.change, mend: told.mend, ..own }
    };
    repair.steps.iter().zip(twins).map(finding).collect()
}

/// The theories' causes, and then the steps that they do not cover, as evidence.
fn unproved(recorded: &mut Vec<Recorded>, repair: &Repair, failure: &Finding) -> Vec<Finding> {
    let causes = recorded.extract_if(.., |it| it.finding.standing == Standing::Cause);
    let mut findings: Vec<_> = causes.map(|it| it.finding).collect();
    let is_new = |step: &&Step| !findings.iter().any(|finding| is_near(finding, step));
    let steps: Vec<_> = repair.steps.iter().filter(is_new).collect();
    findings.extend(steps.into_iter().map(|step| of_step(step, repair, failure)));
    recorded.retain(|it| {
        let is_told = |told: &Finding| told.place == it.finding.place;
        it.finding.place.is_some() && !findings.iter().any(is_told)
    });
    findings
}

fn is_about_output(kind: FindingKind) -> bool {
    matches!(kind, FindingKind::WrongAnswer | FindingKind::OutputFormat)
}

fn is_near(finding: &Finding, step: &Step) -> bool {
    let place = finding.place.as_ref().filter(|place| place.file == step.place.file);
    place.is_some_and(|place| place.line.abs_diff(step.place.line) <= 1)
}

/// A step as a tutor would tell it: what the line does, why that is wrong, and then the change.
fn of_step(step: &Step, repair: &Repair, failure: &Finding) -> Finding {
    let kind = match step.kind {
        FindingKind::WrongAnswer
            if !matches!(failure.kind, FindingKind::OutputFormat | FindingKind::StaleState) =>
        {
            failure.kind
        }
        kind => kind,
    };
    let words = step.observation.iter().chain([&step.cause]).map(|it| sentence(it));
    let mut finding = Finding::new(kind, text::visible(words.collect::<Vec<_>>().join(" ")));
    if std::ptr::eq(step, &repair.steps[0]) {
        finding.observed.extend(failure.outward.as_ref().map(|outward| outward.message.clone()));
    }
    let these = if repair.steps.len() == 1 {
        "changing this"
    } else {
        "changing this and the other lines named"
    };
    let (standing, mend) = match repair.reach {
        Reach::Proved { cases, inputs } => {
            (Standing::Cause, Some(Mend { patch: step.patch.clone(), cases, inputs }))
        }
        Reach::Partial { before, after } => {
            let gain = match after > before {
                true => format!(
                    "takes the program from {} to {after}",
                    text::count(before, "passed case")
                ),
                false => "mends some inputs".to_owned(),
            };
            finding.observe(format!("{these} {gain}, but something is still wrong"));
            (Standing::Evidence, None)
        }
        Reach::Refuted => {
            finding.observe(format!("{these} mends this input, but a secret case still fails"));
            (Standing::Evidence, None)
        }
    };
    Finding {
        place: Some(step.place.clone()),
        example: failure.example.clone(),
        outward: failure.outward.clone(),
        change: Some(text::visible(&step.change)),
        mistake: Some(step.mistake.clone()),
        standing,
        mend,
        ..finding
    }
}
