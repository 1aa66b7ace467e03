//! From a student's results, lateness and adjustments to their mark.
//!
//! The teacher's score for a problem takes the place of the judged one, so lateness still costs its
//! share of it. The teacher's score for the whole is the mark.

use super::attempt::GradedProblem;
use super::student::{Breakdown, Standing, Student};
use crate::base::Score;

/// Sets the student's mark, or leaves them without one if any part of it is unknown.
pub(super) fn settle(student: &mut Student, problems: &[GradedProblem]) {
    note_judge_error(student);
    let weights: f64 = problems.iter().map(|problem| problem.weight).sum();
    let (mut judged, mut earned, mut penalty, mut is_known) = (0.0, 0.0, 0.0, true);
    for problem in problems {
        let share = problem.weight / weights;
        let own = judged_score(student, problem);
        let counted = student.adjusted_score(Some(&problem.name)).or(own);
        is_known &= counted.is_some();
        let counted = share * counted.unwrap_or_default().value();
        let lateness = student.attempt(problem).map_or(student.lateness, |one| one.lateness);
        judged += share * own.unwrap_or_default().value();
        earned += counted;
        penalty += counted * lateness.percent.value() / 100.0;
    }
    let is_scored = student.adjustments.iter().any(|adjustment| adjustment.score.is_some());
    let is_markable = match student.status {
        Standing::Missing => is_scored,
        Standing::Held => false,
        _ => is_known && !student.lateness_unknown,
    };
    let by_parts = is_markable.then(|| Score::new(earned - penalty));
    student.score = student.adjusted_score(None).or(by_parts);
    student.breakdown = student.score.filter(|_| is_scored || penalty > 0.0).map(|mark| {
        // The parts are taken from rounded figures, so that they add up as they are shown.
        let judged = Score::new(judged);
        let penalty = Score::new(Score::new(earned).value() - Score::new(earned - penalty).value());
        let adjustment = Score::new(mark.value() - judged.value() + penalty.value());
        Breakdown { judged, penalty, adjustment }
    });
}

/// Zero if nothing was handed in for the problem; `None` if that, or the result, is in doubt.
fn judged_score(student: &Student, problem: &GradedProblem) -> Option<Score> {
    if let Some(attempt) = student.attempt(problem) {
        return attempt.result.score;
    }
    let is_in_doubt = match student.status {
        Standing::Judged | Standing::Missing | Standing::JudgeError => false,
        Standing::Ambiguous => student.ambiguities.iter().any(|one| one.problem == problem.name),
        Standing::Unreadable | Standing::Held => true,
    };
    (!is_in_doubt).then_some(Score::ZERO)
}

fn note_judge_error(student: &mut Student) {
    let mut results = student.results.iter().map(|attempt| &attempt.result);
    if student.status == Standing::Judged
        && let Some(failed) = results.find(|result| result.score.is_none())
    {
        let in_case = failed.unjudged_case().map(|case| format!("{}: {}", case.name, case.message));
        student.message = Some(in_case.unwrap_or_else(|| failed.message.clone()));
        student.status = Standing::JudgeError;
    }
}
