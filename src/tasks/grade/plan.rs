//! One run of `grade`, from what the teacher asked for to the marks.

use std::path::PathBuf;

use super::adjustments::Adjustments;
use super::attempt::{Attempt, GradedProblem};
use super::class::{Class, Deadline, Settings};
use super::earlier::Earlier;
use super::findings;
use super::intake::Layout;
use super::lateness::{Deadlines, Statements};
use super::lookup::Lookup;
use super::marking::{Marked, Marker, Workers};
use super::marks::{Marks, read_roster};
use super::roll::{self, Enrolled, Roll};
use super::roster::Roster;
use super::select::{Pattern, Pick};
use super::shard::Shard;
use super::student::Student;
use crate::base::{Digest, Result, Source};
use crate::judge::Judge;
use crate::problem::Problem;
use crate::run::engine::Engine;
use crate::tasks::course::Assignment;
use crate::tasks::explain::{self, Secrecy};

/// What the teacher asked for.
pub(crate) struct Plan {
    pub submissions: PathBuf,
    pub out: PathBuf,
    /// Each with its weight.
    pub problems: Vec<(Problem, f64)>,
    /// Gives the title and the deadlines.
    pub assignment: Option<Assignment>,
    pub lateness: Statements,
    pub roster: Option<PathBuf>,
    pub layout: Option<Layout>,
    pub patterns: Vec<Pattern>,
    pub picks: Vec<Pick>,
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// Whether to ignore cached results.
    pub fresh: bool,
    /// Who judges the programs, if this machine does not.
    pub workers: Option<Box<dyn Workers>>,
}

impl Plan {
    /// Grades the class, or one shard of it. Whatever can be refused is, before anything is judged.
    pub fn run(&self, engine: &Engine, earlier: Option<&Earlier>) -> Result<Marks> {
        let events = engine.events();
        let judges = self
            .problems
            .iter()
            .map(|(problem, _)| Ok(Judge::new(engine, problem)?.keeping_output()));
        let judges = judges.collect::<Result<Vec<_>>>()?;
        let weights = self.problems.iter().map(|&(_, weight)| weight);
        let problems = judges.iter().zip(weights).map(|(judge, w)| GradedProblem::of(judge, w));
        let problems = problems.collect::<Result<Vec<_>>>()?;
        let roster = read_roster(self.roster.as_deref(), &problems, &self.settings)?;
        let request = roll::Request {
            submissions: &self.submissions,
            out: &self.out,
            problems: self.problems.iter().map(|(problem, _)| problem).collect(),
            layout: self.layout,
            patterns: &self.patterns,
            picks: &self.picks,
            roster: roster.as_ref(),
            earlier,
        };
        let Roll { layout, repairs, students: mut roll } = roll::take(engine, &request)?;
        let submissions_digest = digest(&roll, roster.as_ref());

        let everyone = Lookup::new(roll.iter().map(|enrolled| &enrolled.student));
        let adjustments = Adjustments::read(&self.out, &everyone, &problems)?;
        let deadlines = self.assignment.as_ref().map(|assignment| {
            Deadlines::new(assignment, &self.lateness, &everyone, roster.is_some(), events)
        });
        let deadlines = deadlines.transpose()?;

        if let Some(shard) = self.shard {
            let mut positions = 0..;
            roll.retain(|_| positions.next().is_some_and(|position| shard.holds(position)));
        }
        for (index, (judge, problem)) in judges.iter().zip(&problems).enumerate() {
            let answers = roll.iter_mut().filter_map(|Enrolled { student, programs }| {
                Some((student, programs.get(&index)?))
            });
            let (students, sources): (Vec<_>, Vec<_>) = answers.unzip();
            for (student, attempt) in students.into_iter().zip(self.mark(judge, problem, &sources)?)
            {
                student.results.push(attempt);
            }
        }
        let mut students: Vec<_> = roll.into_iter().map(|enrolled| enrolled.student).collect();
        students.iter_mut().for_each(Student::digest_work);
        if let Some(deadlines) = &deadlines {
            deadlines.apply(&mut students, earlier, events);
        }
        adjustments.apply(&mut students, earlier, events);

        let class = Class {
            title: self.assignment.as_ref().map(|assignment| assignment.title.clone()),
            layout: Some(layout),
            deadline: deadlines.and_then(|deadlines| Deadline::of(deadlines.schedule())),
            shard: self.shard,
            submissions_digest,
            repairs,
            ..Class::new(engine.isolation(), self.settings.clone(), problems, students)
        };
        Ok(Marks::new(class, roster, earlier))
    }

    /// One attempt for each of `sources`.
    fn mark(
        &self,
        judge: &Judge<'_>,
        problem: &GradedProblem,
        sources: &[&Source],
    ) -> Result<Vec<Attempt>> {
        let Settings { score_by, reveal_secret, explain, .. } = self.settings;
        let marker = Marker { judge, workers: self.workers.as_deref(), fresh: self.fresh };
        let marked = marker.mark(sources)?;
        let findings = match explain {
            Some(budget) => {
                let judged = sources.iter().zip(&marked).map(|(&one, mark)| (one, &mark.result));
                let secrecy = if reveal_secret { Secrecy::Reveal } else { Secrecy::Keep };
                let options =
                    explain::Options { budget, secrecy, fresh: self.fresh, ..Default::default() };
                findings::explain(judge, &judged.collect::<Vec<_>>(), options)?
            }
            None => vec![Vec::new(); sources.len()],
        };
        let attempt = |((&source, Marked { result, cached }), findings)| Attempt {
            cached,
            ..Attempt::new(problem, source, result, findings, score_by)
        };
        Ok(sources.iter().zip(marked).zip(findings).map(attempt).collect())
    }
}

fn digest(roll: &[Enrolled], roster: Option<&Roster>) -> Digest {
    let one = |Enrolled { student, programs }: &Enrolled| {
        let sources =
            programs.iter().map(|(problem, source)| format!("{problem} {}", source.digest()));
        Digest::keyed(&student.slug).with(student.status.to_string()).with_each(sources).finish()
    };
    let roster = roster.map(|roster| &roster.bytes);
    Digest::keyed("class").with_each(roll.iter().map(one)).with_each(roster).finish()
}
