//! Turning the verdicts on cases into a score.

use std::collections::HashMap;

use crate::base::{CaseResult, GroupResult, Score, Verdict};
use crate::problem::{Aggregation, Grader, Grading, Group, Member, Problem, VerdictRule};

/// What a candidate earned.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Marks {
    pub verdict: Verdict,
    /// From 0 to 100. It means nothing when the verdict is JE.
    pub score: Score,
    /// In the problem's own points, where it has any.
    pub points: Option<Score>,
    /// Each group comes before its members.
    pub groups: Vec<GroupResult>,
}

/// The verdict and points of a case or a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grade {
    pub verdict: Verdict,
    pub points: f64,
}

/// Runs a problem's grader on the grades of a group's members.
pub(super) type RunGrader<'a> = &'a mut dyn FnMut(&Grader, &[Grade]) -> Grade;

/// Scores `results`. Cases that were not judged count as failed.
pub(super) fn score(problem: &Problem, results: &[CaseResult], grader: RunGrader) -> Marks {
    let failure = results.iter().map(CaseResult::verdict).find(|verdict| !verdict.is_accepted());
    let complete = results.len() >= problem.cases.len() + problem.static_checks.len();
    let first = failure.unwrap_or(if complete { Verdict::Accepted } else { Verdict::WrongAnswer });
    let all_or_nothing = |verdict: Verdict| if verdict.is_accepted() { 100.0 } else { 0.0 };
    let Some(root) = &problem.scoring else {
        let score = Score::new(all_or_nothing(first));
        return Marks { verdict: first, score, points: None, groups: Vec::new() };
    };

    let by_name = results.iter().map(|result| (result.name(), result)).collect();
    let mut tally =
        Tally { root, worths: root.single_worths(), results: by_name, grader, groups: Vec::new() };
    let total = tally.group(root);
    let voided = root.grading.is_some() && !total.verdict.is_accepted();
    let points = if voided { 0.0 } else { total.points };
    let score = Score::new(match root.max_points {
        Some(most) if most > 0.0 => (100.0 * points / most).clamp(0.0, 100.0),
        _ => all_or_nothing(total.verdict),
    });

    // A judge error on any case leaves the score unknown, even after an earlier failure.
    let mut verdicts = results.iter().map(CaseResult::verdict).chain([total.verdict]);
    let verdict = if verdicts.any(|verdict| verdict == Verdict::JudgeError) {
        Verdict::JudgeError
    } else if root.grading.is_some() && (first.is_accepted() || score == Score::FULL) {
        total.verdict
    } else {
        first
    };
    tally.groups.retain(|group| !group.name.is_empty());
    Marks { verdict, score, points: Some(Score::new(points)), groups: tally.groups }
}

struct Tally<'a, 'g> {
    root: &'a Group,
    /// What a checker's points for each case are out of.
    worths: HashMap<&'a str, f64>,
    results: HashMap<&'a str, &'a CaseResult>,
    grader: RunGrader<'g>,
    groups: Vec<GroupResult>,
}

impl Tally<'_, '_> {
    fn group(&mut self, group: &Group) -> Grade {
        let place = self.groups.len();
        let default = Grading::default();
        let grading = group.grading.as_ref().unwrap_or(&default);
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Case { name, points } => self.case(name, *points, grading.reject_points),
                Member::Group(group) => self.group(group),
            };
            grades.push(grade);
            if grading.stop_on_reject && !grade.verdict.is_accepted() {
                break;
            }
        }
        let grade = match (self.unmet_requirement(group), &grading.grader) {
            (Some(verdict), _) => Grade { verdict, points: 0.0 },
            (None, Some(grader)) => (self.grader)(grader, &grades),
            (None, None) => combine(group, grading, &grades),
        };
        let result = GroupResult {
            name: group.name.clone(),
            verdict: grade.verdict,
            points: Score::new(grade.points),
            max_points: group.max_points.map(Score::new),
        };
        self.groups.insert(place, result);
        grade
    }

    fn case(&self, name: &str, worth: f64, if_rejected: f64) -> Grade {
        let result = self.results.get(name);
        let verdict = result.map_or(Verdict::WrongAnswer, |result| result.verdict);
        let usual = if verdict.is_accepted() { worth } else { if_rejected };
        // A case that is in two groups earns the same share of its worth in each.
        let share =
            self.worths.get(name).filter(|&&most| most > worth).map_or(1.0, |most| worth / most);
        let given = result.and_then(|result| result.points).map(|points| points * share);
        Grade { verdict, points: given.unwrap_or(usual) }
    }

    /// A failure among the cases of the groups that `group` requires.
    fn unmet_requirement(&self, group: &Group) -> Option<Verdict> {
        let required = self.root.required_by(group).into_iter().flat_map(Group::descendants);
        let cases = required.flat_map(Group::cases);
        cases.map(|(name, _)| self.case(name, 0.0, 0.0).verdict).find(|got| !got.is_accepted())
    }
}

fn combine(group: &Group, grading: &Grading, grades: &[Grade]) -> Grade {
    let grades = grading.counted(grades);
    let verdict = combined_verdict(grading, grades);
    let points = match group.aggregation {
        Aggregation::AllOrNothing => group.max_points.filter(|_| verdict.is_accepted()),
        other => other.of(&grades.iter().map(|grade| grade.points).collect::<Vec<_>>()),
    };
    Grade { verdict, points: points.unwrap_or(0.0) }
}

fn combined_verdict(grading: &Grading, grades: &[Grade]) -> Verdict {
    use Verdict::*;
    const WORST_FIRST: [Verdict; 7] = [
        JudgeError,
        RunTimeError,
        MemoryLimitExceeded,
        TimeLimitExceeded,
        OutputLimitExceeded,
        WrongAnswer,
        PresentationError,
    ];
    let occurs = |verdict: &Verdict| grades.iter().any(|grade| grade.verdict == *verdict);
    let failure = match grading.verdict {
        _ if grading.accept_if_any && occurs(&Accepted) => None,
        VerdictRule::AlwaysAccept => None,
        VerdictRule::WorstError => WORST_FIRST.into_iter().find(occurs),
        VerdictRule::FirstError => grades.iter().map(|g| g.verdict).find(|v| !v.is_accepted()),
    };
    failure.unwrap_or(Accepted)
}

#[cfg(test)]
mod tests;
