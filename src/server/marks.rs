//! Marks from the record: which submission counts, and the class that those add up to.

use std::collections::HashMap;

use super::app::App;
use super::person::{Person, Role};
use super::site::Site;
use super::store::{Adjusted, Results, Summary};
use crate::base::{CandidateResult, Error, Result, Score};
use crate::tasks::course::{Assignment, Schedule};
use crate::tasks::explain;
use crate::tasks::grade::{Adjustment, Attempt, GradedProblem, Marks, Records, Settings, Student};

/// An assignment's rules, with its extensions.
pub(super) struct Marking<'a> {
    pub assignment: &'a Assignment,
    pub schedule: Schedule,
}

impl<'a> Marking<'a> {
    pub fn new(app: &App, assignment: &'a Assignment) -> Result<Self> {
        Ok(Self { assignment, schedule: app.schedule(assignment)? })
    }

    fn after_penalty(&self, Summary { submission, .. }: &Summary, score: Score) -> Score {
        self.schedule.lateness(&submission.person.id, submission.arrived).apply(score)
    }

    /// What a submission earns after its late penalty. `None` while it has no score.
    pub fn earned(&self, summary: &Summary) -> Option<Score> {
        let score = summary.grade.as_ref()?.score(self.assignment.score_by)?;
        Some(self.after_penalty(summary, score))
    }

    /// Of one student's submissions to one problem, oldest first, the one that earns most. Among
    /// equals it is the least late, since a teacher's score bears its penalty, and then the latest.
    pub fn best<'s>(&self, own: &[&'s Summary]) -> Option<(&'s Summary, Score)> {
        let scored = own.iter().filter_map(|&summary| Some((summary, self.earned(summary)?)));
        let most = |summary| self.after_penalty(summary, Score::FULL).value();
        scored.max_by(|a, b| {
            a.1.value().total_cmp(&b.1.value()).then(most(a.0).total_cmp(&most(b.0)))
        })
    }

    /// The best, unless one that has no score yet could beat it. A mark would then be a guess, so
    /// that one stands in and holds the mark back.
    fn counting<'s>(&self, own: &[&'s Summary]) -> Option<&'s Summary> {
        let best = self.best(own);
        let could_win = |summary: &&Summary| {
            let most = self.after_penalty(summary, Score::FULL);
            self.earned(summary).is_none() && best.is_none_or(|(_, score)| most > score)
        };
        own.iter().copied().rfind(could_win).or(best.map(|(summary, _)| summary))
    }

    /// The class's marks, by the code that `grade` uses.
    pub fn marks(&self, app: &App, site: &Site, results: Results) -> Result<Marks> {
        let Assignment { name, title, score_by, hints, .. } = self.assignment;
        let problems = self.problems(site)?;
        let summaries = app.store.in_assignment(name, results)?;
        let (work, adjusted) = (by_student(&summaries), app.store.adjustments(name, None)?);
        let mut students = Vec::new();
        for member in site.roll.iter().flat_map(|roll| &roll.members) {
            let mut attempts = Vec::new();
            for (name, graded) in &problems {
                let own = work.get(&(&*member.id, *name)).map_or(&[][..], Vec::as_slice);
                if let Some(summary) = self.counting(own) {
                    attempts.push(self.attempt(app, summary, graded, results)?);
                }
            }
            let mut student = Student::new(&member.id, &member.name, attempts);
            let own = adjusted.iter().filter(|one| one.student == member.id);
            student.adjustments.extend(own.filter_map(|one| adjustment(one, &problems, &work)));
            students.push(student);
        }
        Marks::assemble(Records {
            title: Some(title.clone()),
            isolation: app.engine.isolation(),
            settings: Settings {
                assignment: Some(name.clone()),
                score_by: *score_by,
                hints: *hints,
                explain: Some(explain::Options::default().budget),
                ..Settings::default()
            },
            schedule: Some(self.schedule.clone()),
            problems: problems.into_iter().map(|(_, graded)| graded).collect(),
            students,
            roster: site.roll.as_ref().map(|roll| roll.path.clone()),
        })
    }

    /// Each problem with the name that the assignment knows it by.
    fn problems(&self, site: &Site) -> Result<Vec<(&'a str, GradedProblem)>> {
        let weighted = |(name, weight): &'a (String, f64)| {
            let offered = site.problems.get(name).ok_or_else(|| {
                Error::problem(format!(
                    "there are no marks while problem `{name}` cannot be loaded"
                ))
                .fix("mend it; the page of the queue says what is wrong")
            })?;
            Ok((name.as_str(), GradedProblem { weight: *weight, ..offered.graded.clone() }))
        };
        self.assignment.problems.iter().map(weighted).collect()
    }

    fn attempt(
        &self,
        app: &App,
        Summary { submission, grade }: &Summary,
        graded: &GradedProblem,
        results: Results,
    ) -> Result<Attempt> {
        let program = app.store.program(submission)?;
        let judgement = app.store.judgement(submission.number, results)?;
        // A score is worked out from the cases that it was judged on, whatever they are now.
        let (result, findings, cases) = match judgement.filter(|_| grade.is_some()) {
            Some(judged) => (judged.result, judged.findings, judged.cases),
            None => (
                CandidateResult::unjudged(&program, "it is still waiting to be judged"),
                Vec::new(),
                Vec::new(),
            ),
        };
        let graded = GradedProblem { cases, ..graded.clone() };
        let mut attempt =
            Attempt::new(&graded, &program, result, findings, self.assignment.score_by);
        attempt.lateness = self.schedule.lateness(&submission.person.id, submission.arrived);
        Ok(attempt)
    }
}

/// Submissions by student and problem, oldest first.
type Work<'a> = HashMap<(&'a str, &'a str), Vec<&'a Summary>>;

/// A teacher's own submissions are left out.
pub(super) fn by_student(summaries: &[Summary]) -> Work<'_> {
    let mut work = Work::new();
    for summary in summaries {
        if let Person { role: Role::Student, id } = &summary.submission.person {
            work.entry((&**id, &*summary.submission.problem)).or_default().push(summary);
        }
    }
    work
}

/// `None` if it is for a problem that the assignment no longer has.
fn adjustment(
    adjusted: &Adjusted,
    problems: &[(&str, GradedProblem)],
    work: &Work<'_>,
) -> Option<Adjustment> {
    let problem = match &adjusted.problem {
        Some(wanted) => Some(problems.iter().find(|(name, _)| name == wanted)?.1.name.clone()),
        None => None,
    };
    let own = problems.iter().filter_map(|(name, _)| work.get(&(&*adjusted.student, *name)));
    let outdated = own.flatten().any(|summary| adjusted.predates(&summary.submission));
    Some(Adjustment {
        outdated,
        ..Adjustment::new(problem, adjusted.score, adjusted.comment.clone())
    })
}
