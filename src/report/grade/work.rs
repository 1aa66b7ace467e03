//! One student's work as a page shows it. Their results come only as [`Feedback`], so no template
//! can give away what its reader may not see.

use serde::Serialize;

use super::listing::{Listing, listings};
use crate::base::Score;
use crate::tasks::course::Lateness;
use crate::tasks::feedback::{CaseFeedback, Disclosure, Feedback};
use crate::tasks::grade::{Adjustment, Breakdown, Class, GradedProblem, Standing, Student};

#[derive(Serialize)]
pub(super) struct Work<'a> {
    for_teacher: bool,
    assignment: Option<&'a str>,
    name: &'a str,
    id: &'a str,
    slug: &'a str,
    status: Standing,
    score: Option<Score>,
    breakdown: Option<Breakdown>,
    late: bool,
    days_late: u32,
    message: Option<&'a str>,
    /// What the teacher says of the whole.
    adjustments: Vec<Remark<'a>>,
    repairs: &'a [String],
    answers: Vec<Answer<'a>>,
    unjudged: Vec<Listing<'a>>,
}

/// One problem, whether or not anything was handed in for it.
#[derive(Serialize)]
struct Answer<'a> {
    /// Its place among the problems.
    position: usize,
    title: &'a str,
    /// Its part of the whole score, in percent.
    share: Score,
    outcome: Option<Outcome>,
    lateness: Lateness,
    adjustments: Vec<Remark<'a>>,
    cached: bool,
    listings: Vec<Listing<'a>>,
}

/// A result, with the failure that is shown without being asked for.
#[derive(Serialize)]
pub(super) struct Outcome {
    #[serde(flatten)]
    feedback: Feedback,
    first_failure: Option<usize>,
    /// Its input, if that is shown with the expected and the actual output.
    first_input: Option<String>,
}

#[derive(Serialize)]
struct Remark<'a> {
    score: Option<Score>,
    comment: &'a str,
    outdated: bool,
}

impl Outcome {
    pub fn of(feedback: Feedback) -> Self {
        let first = feedback.first_failure();
        let run = first.and_then(CaseFeedback::run).filter(|run| run.difference.is_some());
        Self {
            first_failure: first.map(CaseFeedback::position),
            first_input: run.and_then(|run| Some(run.input.as_ref()?.trim().to_owned())),
            feedback,
        }
    }
}

impl<'a> Work<'a> {
    pub fn of(student: &'a Student, class: &'a Class, disclosure: Disclosure) -> Self {
        let for_teacher = disclosure.is_for_teacher();
        // A judge's error may quote a secret case, and a doubt about identity may name a classmate.
        let is_private = matches!(student.status, Standing::JudgeError | Standing::Held);
        // Work that may be somebody else's is shown to nobody but the teacher.
        let is_own = student.status != Standing::Held || student.lateness_unknown;
        let shows_work = for_teacher || is_own;
        let weights: f64 = class.problems.iter().map(|problem| problem.weight).sum();
        let answer = |(position, problem): (usize, &'a GradedProblem)| {
            let attempt = student.attempt(problem).filter(|_| shows_work);
            let feedback = attempt.map(|attempt| attempt.feedback(problem, disclosure));
            let marked: Vec<_> = feedback.iter().flat_map(Feedback::marked_lines).collect();
            let answer = Answer {
                position,
                title: &problem.title,
                share: Score::new(100.0 * problem.weight / weights),
                lateness: attempt.map(|attempt| attempt.lateness).unwrap_or_default(),
                adjustments: remarks(student, Some(&problem.name), for_teacher),
                cached: for_teacher && attempt.is_some_and(|attempt| attempt.cached),
                listings: listings(attempt.map_or(&[], |attempt| &attempt.files), &marked),
                outcome: feedback.map(Outcome::of),
            };
            let has_news = answer.outcome.is_some() || !answer.adjustments.is_empty();
            (has_news || student.status == Standing::Judged).then_some(answer)
        };
        Self {
            for_teacher,
            assignment: class.title.as_deref(),
            name: &student.name,
            id: &student.id,
            slug: &student.slug,
            status: student.status,
            score: student.score,
            breakdown: student.breakdown,
            late: student.late,
            days_late: student.days_late(),
            message: student.message.as_deref().filter(|_| for_teacher || !is_private),
            adjustments: remarks(student, None, for_teacher),
            repairs: if shows_work { &student.repairs } else { &[] },
            answers: class.problems.iter().enumerate().filter_map(answer).collect(),
            unjudged: listings(if shows_work { &student.unjudged_files } else { &[] }, &[]),
        }
    }
}

fn remarks<'a>(student: &'a Student, problem: Option<&str>, for_teacher: bool) -> Vec<Remark<'a>> {
    let remark = |Adjustment { score, comment, outdated, .. }: &'a Adjustment| Remark {
        score: *score,
        comment,
        outdated: *outdated && for_teacher,
    };
    let own = student.adjustments.iter().filter(|one| one.problem.as_deref() == problem);
    own.map(remark).collect()
}
