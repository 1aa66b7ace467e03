//! What the class gets wrong, and what the cases let through.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::student::Student;
use crate::base::text::listed;
use crate::base::{self, Finding, FindingKind, Hint};

/// One mistake, and everyone who made it on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mistake {
    pub problem: String,
    pub title: String,
    /// By their ids. The example is the first one's.
    pub students: Vec<String>,
    pub example: Finding,
}

/// An input that is not among the cases, on which programs with full marks fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MissingCase {
    pub problem: String,
    /// What the program reads, or the call that is made.
    pub input: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    pub answer: Option<String>,
    /// Whether only a format that was inferred from the cases says that the input is valid.
    pub inferred: bool,
    /// By their ids.
    pub students: Vec<String>,
}

/// The mistakes of programs that lost marks, commonest first.
pub(super) fn commonest(students: &[Student]) -> Vec<Mistake> {
    let mut groups = BTreeMap::<_, Vec<(&Student, Finding)>>::new();
    for (student, attempt) in attempts(students).filter(|(_, one)| !passes(one)) {
        for finding in faults(attempt) {
            let group = groups.entry((&attempt.problem, finding.mistake().to_owned())).or_default();
            if group.last().is_none_or(|(last, _)| last.id != student.id) {
                group.push((student, finding));
            }
        }
    }
    let mistake = |((problem, title), mut group): ((&String, _), Vec<(&Student, Finding)>)| {
        let best = (0..group.len()).min_by_key(|&at| rank_as_example(&group[at].1))?;
        group[..=best].rotate_right(1);
        let students = group.iter().map(|(student, _)| student.id.clone()).collect();
        Some(Mistake { problem: problem.clone(), title, students, example: group.swap_remove(0).1 })
    };
    let mut mistakes: Vec<_> = groups.into_iter().filter_map(mistake).collect();
    mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
    mistakes
}

/// The inputs that would catch programs with full marks, those that catch the most first.
pub(super) fn missing_cases(students: &[Student]) -> Vec<MissingCase> {
    let mut cases = BTreeMap::new();
    for (student, attempt) in attempts(students).filter(|(_, one)| passes(one)) {
        let failures = attempt.findings.iter().filter(|finding| is_to_blame(finding));
        let examples = failures.filter_map(|finding| finding.example.as_ref());
        for example in examples.filter(|example| !example.passes_by_luck) {
            let key = (&attempt.problem, &example.input, &example.arguments, &example.files);
            let case = cases.entry(key).or_insert(MissingCase {
                problem: attempt.problem.clone(),
                input: example.input.clone(),
                arguments: example.arguments.clone(),
                files: example.files.clone(),
                answer: example.expected.clone(),
                inferred: example.inferred,
                students: Vec::new(),
            });
            if case.students.last() != Some(&student.id) {
                case.students.push(student.id.clone());
            }
        }
    }
    let mut cases: Vec<_> = cases.into_values().collect();
    cases.sort_by_key(|case| Reverse(case.students.len()));
    cases
}

/// The programs with full marks whose fault no new case would catch, each with that fault.
pub(crate) fn lucky(students: &[Student]) -> impl Iterator<Item = (&Student, &Attempt, &Finding)> {
    let is_lucky =
        |it: &&Finding| it.example.as_ref().is_some_and(|example| example.passes_by_luck);
    let passing = attempts(students).filter(|(_, one)| passes(one));
    passing
        .filter_map(move |(student, one)| Some((student, one, one.findings.iter().find(is_lucky)?)))
}

fn attempts(students: &[Student]) -> impl Iterator<Item = (&Student, &Attempt)> {
    students.iter().flat_map(|student| student.results.iter().map(move |one| (student, one)))
}

fn passes(attempt: &Attempt) -> bool {
    attempt.result.verdict.is_accepted()
}

fn is_to_blame(finding: &Finding) -> bool {
    finding.standing != base::Standing::Harmless
}

/// The broken rules and the findings. The judge's hints stand in where nothing was found.
fn faults(attempt: &Attempt) -> Vec<Finding> {
    let Attempt { result, findings, .. } = attempt;
    let is_own = |it: &&Finding| is_to_blame(it) && it.kind != FindingKind::BrokenRule;
    let mut faults: Vec<_> = findings.iter().filter(is_own).cloned().collect();
    // Beside a mended mistake, a place where the failure shows is only its effect.
    if faults.iter().any(|finding| finding.mend.is_some()) {
        faults.retain(|finding| finding.standing != base::Standing::Evidence);
    }
    let bare = faults.iter().find(|finding| names_no_mistake(finding)).cloned();
    faults.retain(|finding| !names_no_mistake(finding));
    if faults.is_empty() {
        let hinted = |hint: &Hint| Finding::new(hint.kind, &hint.message).at(hint.place.clone());
        faults.extend(result.hints.iter().map(hinted));
    }
    // Programs that fail on the very same cases are likely to share their mistake.
    if faults.is_empty() {
        let failed = result.cases.iter().filter(|case| !case.verdict.is_accepted());
        let cases = match result.passed() {
            0 => "every case".to_owned(),
            _ => listed(failed.map(|case| &case.name)),
        };
        let mistake = Some(format!("It fails on {cases}, and no cause was found"));
        faults.extend(bare.map(|finding| Finding { mistake, ..finding }));
    }
    faults.extend(result.broken_rules.iter().map(|broken| Finding {
        mistake: Some(format!("It breaks the rule `{}`", broken.rule)),
        ..Finding::new(FindingKind::BrokenRule, &broken.message).at(broken.place.clone())
    }));
    faults
}

fn names_no_mistake(finding: &Finding) -> bool {
    finding.mistake() == FindingKind::WrongAnswer.title()
}

/// The best example for a lecture is proved, has its line, and fails on a short input.
fn rank_as_example(finding: &Finding) -> impl Ord + use<> {
    let input = finding.example.as_ref().map_or(usize::MAX, |example| example.input.len());
    (finding.mend.is_none(), finding.standing, finding.place.is_none(), input)
}
