//! How the class did on each problem and case.

use std::collections::HashMap;

use serde::Serialize;

use crate::base::Score;
use crate::tasks::grade::{Attempt, Class, GradedProblem};

/// The histogram has a bar for each ten marks, and one for full marks.
const BANDS: usize = 11;

#[derive(Serialize)]
pub(super) struct Band {
    label: String,
    students: usize,
    /// As a percentage of the tallest.
    height: usize,
}

/// The judged scores on one problem.
#[derive(Serialize)]
pub(super) struct ProblemCounts<'a> {
    pub problem: &'a GradedProblem,
    pub handed_in: usize,
    pub full_marks: usize,
    /// Of those who handed it in.
    pub mean: Option<Score>,
}

/// How many of those who handed a problem in passed one of its cases.
#[derive(Serialize)]
pub(super) struct PassRate {
    name: String,
    passed: usize,
    of: usize,
}

pub(super) fn bands(class: &Class) -> Vec<Band> {
    let mut counts = [0; BANDS];
    for score in class.students.iter().filter_map(|student| student.score) {
        counts[((score.value() / 10.0) as usize).min(BANDS - 1)] += 1;
    }
    let tallest = counts.into_iter().fold(1, usize::max);
    let band = |(tens, students): (usize, usize)| Band {
        label: (tens * 10).to_string(),
        students,
        height: (students * 100).div_ceil(tallest),
    };
    counts.into_iter().enumerate().map(band).collect()
}

pub(super) fn by_problem(class: &Class) -> Vec<ProblemCounts<'_>> {
    let counts = |problem| {
        let scores: Vec<_> = judged(class, problem).filter_map(|one| one.result.score).collect();
        let sum: f64 = scores.iter().map(|score| score.value()).sum();
        ProblemCounts {
            problem,
            handed_in: scores.len(),
            full_marks: scores.iter().filter(|&&score| score == Score::FULL).count(),
            mean: (!scores.is_empty()).then(|| Score::new(sum / scores.len() as f64)),
        }
    };
    class.problems.iter().map(counts).collect()
}

/// The cases of all problems together, hardest first.
pub(super) fn pass_rates(class: &Class) -> Vec<PassRate> {
    let mut rates = Vec::new();
    for problem in &class.problems {
        let mut passes = HashMap::<&str, usize>::new();
        for case in judged(class, problem).flat_map(|attempt| &attempt.result.cases) {
            *passes.entry(&case.name).or_default() += usize::from(case.verdict.is_accepted());
        }
        let of = judged(class, problem).count();
        let prefix = if class.problems.len() > 1 { &format!("{}: ", problem.name) } else { "" };
        rates.extend(problem.cases.iter().filter(|_| of > 0).map(|case| PassRate {
            name: format!("{prefix}{}", case.name),
            passed: passes.get(&*case.name).copied().unwrap_or(0),
            of,
        }));
    }
    rates.sort_by(|a, b| (a.passed * b.of).cmp(&(b.passed * a.of)));
    rates
}

fn judged<'a>(class: &'a Class, problem: &'a GradedProblem) -> impl Iterator<Item = &'a Attempt> {
    let attempts = class.students.iter().filter_map(|student| student.attempt(problem));
    attempts.filter(|attempt| attempt.result.score.is_some())
}
