//! The whole class as `index.html` shows it.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::clusters::{self, Cluster};
use super::new_cases;
use super::statistics::{self, Band, PassRate, ProblemCounts};
use super::work::Work;
use crate::base::{Finding, Score};
use crate::tasks::feedback::Disclosure;
use crate::tasks::grade::{
    Attempt, Breakdown, Class, GradedProblem, MissingCase, Mistake, Standing, Student,
};

#[derive(Serialize)]
pub(super) struct Overview<'a> {
    title: String,
    facts: Vec<(&'static str, String)>,
    shard: Option<String>,
    standings: Vec<(Standing, usize)>,
    averages: Option<(Score, Score)>,
    bands: Vec<Band>,
    problems: Vec<ProblemCounts<'a>>,
    rates: Vec<PassRate>,
    /// The problems whose feedback can show no input.
    bare: Vec<&'a str>,
    attention: Vec<Note>,
    changes: Vec<(String, String)>,
    failures: Vec<Cluster>,
    mistakes: Vec<(Cluster, &'a Finding)>,
    /// Each with where it is offered.
    missing_cases: Vec<(Cluster, &'a MissingCase, String)>,
    twins: Vec<Cluster>,
    /// Whether any mark is other than its judged score.
    has_breakdowns: bool,
    repairs: &'a [String],
    works: Vec<Work<'a>>,
    /// The grid's rows as JSON, with nothing in it that could end a `<script>`.
    rows: String,
}

#[derive(Serialize)]
struct Note {
    student: usize,
    label: String,
    status: String,
    message: String,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    name: &'a str,
    status: Standing,
    score: Option<Score>,
    breakdown: Option<Breakdown>,
    flags: Vec<&'static str>,
    /// For each problem, its judged score and a letter for each case.
    problems: Vec<(Option<Score>, String)>,
}

impl<'a> Overview<'a> {
    pub fn of(class: &'a Class) -> serde_json::Result<Self> {
        let twins = clusters::twins(class);
        let copied: BTreeSet<_> = twins.iter().flat_map(|twins| &twins.students).collect();
        let students = || class.students.iter().enumerate();
        let rows: Vec<_> =
            students().map(|(at, s)| Row::of(s, class, copied.contains(&at))).collect();
        let places: HashMap<_, _> = students().map(|(at, student)| (&student.id, at)).collect();
        let cluster = |problem: &str, label: &str, ids: &[String]| {
            let students = ids.iter().filter_map(|id| places.get(id).copied());
            Cluster::new(class, problem, label, students.collect())
        };
        let mistake =
            |one: &'a Mistake| (cluster(&one.problem, &one.title, &one.students), &one.example);
        let missing = |case: &'a MissingCase| {
            let label = "full marks, but wrong on this input";
            let offered = format!("`{}` in `{}/`", new_cases::name(case), new_cases::folder(case));
            (cluster(&case.problem, label, &case.students), case, offered)
        };
        let titles: Vec<_> = class.problems.iter().map(|problem| problem.title.as_str()).collect();
        let changes = class.changes.iter().flatten();
        Ok(Self {
            title: class.title.clone().unwrap_or_else(|| titles.join(" · ")),
            facts: facts(class),
            shard: class.shard.map(|shard| shard.to_string()),
            standings: Standing::ALL.map(|standing| (standing, class.count(standing))).into(),
            averages: class.averages(),
            bands: statistics::bands(class),
            problems: statistics::by_problem(class),
            rates: statistics::pass_rates(class),
            bare: class.problems_with_bare_feedback().map(|problem| &*problem.name).collect(),
            attention: attention(class),
            changes: changes.map(|change| (change.label(), change.summary())).collect(),
            failures: clusters::failures(class),
            mistakes: class.mistakes.iter().map(mistake).collect(),
            missing_cases: class.missing_cases.iter().map(missing).collect(),
            has_breakdowns: class.students.iter().any(|student| student.breakdown.is_some()),
            repairs: &class.repairs,
            works: students().map(|(_, s)| Work::of(s, class, Disclosure::TEACHER)).collect(),
            rows: serde_json::to_string(&rows)?.replace('<', r"\u003c"),
            twins,
        })
    }
}

fn facts(class: &Class) -> Vec<(&'static str, String)> {
    let compilers = class.attempts().filter_map(|attempt| attempt.result.compiler.clone());
    let cached = class.attempts().filter(|attempt| attempt.cached).count();
    let mut facts = Vec::from_iter(class.layout.map(|layout| ("Read as", layout.to_string())));
    if let Some(deadline) = &class.deadline {
        facts.extend(deadline.due.clone().map(|due| ("Due", due)));
        facts.extend(deadline.closes.clone().map(|closes| ("Closes", closes)));
        facts.push(("Late penalty", format!("{}% a day", deadline.late_penalty_per_day)));
        let extensions = deadline.extensions.iter();
        facts.extend(extensions.map(|(id, due)| ("Extension", format!("{id}, until {due}"))));
    }
    facts.extend([
        ("Isolation", class.isolation.to_string()),
        ("Reused", format!("{cached} of {} results", class.attempts().count())),
        ("kibitzer", class.kibitzer.clone()),
    ]);
    facts.extend(BTreeSet::from_iter(compilers).into_iter().map(|version| ("Compiler", version)));
    facts
}

fn attention(class: &Class) -> Vec<Note> {
    let note = |(at, student): (usize, &Student)| {
        let (status, message) = if student.awaits_teacher() {
            (student.status.to_string(), student.message.clone()?)
        } else if student.adjustments.iter().any(|adjustment| adjustment.outdated) {
            ("changed".into(), "their work has changed since you adjusted it".into())
        } else if student.earns_nothing_for_lateness() {
            ("closed".into(), "their last work came after the close, so it earns nothing".into())
        } else if class.is_off_roster(student) {
            ("not on the roster".into(), "so their mark is not in the upload".into())
        } else {
            return None;
        };
        Some(Note { student: at, label: student.label(), status, message })
    };
    class.students.iter().enumerate().filter_map(note).collect()
}

impl<'a> Row<'a> {
    fn of(student: &'a Student, class: &Class, has_twin: bool) -> Self {
        let flags = [
            (student.late, "late"),
            (student.adjustments.iter().any(|one| one.score.is_some()), "adjusted"),
            (has_twin, "identical"),
        ];
        let problem = |problem| {
            let attempt = student.attempt(problem);
            let letters = attempt.map(|attempt| letters(attempt, problem)).unwrap_or_default();
            (attempt.and_then(|attempt| attempt.result.score), letters)
        };
        Self {
            id: &student.id,
            name: &student.name,
            status: student.status,
            score: student.score,
            breakdown: student.breakdown,
            flags: flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect(),
            problems: class.problems.iter().map(problem).collect(),
        }
    }
}

/// The first letter of each case's verdict, which tells them apart; a space if it was not run.
fn letters(Attempt { result, .. }: &Attempt, problem: &GradedProblem) -> String {
    let verdicts: HashMap<_, _> = result.cases.iter().map(|c| (&c.name, c.verdict)).collect();
    let not_run = result.cases.is_empty().then_some(result.verdict);
    let verdicts = problem.cases.iter().map(|case| verdicts.get(&case.name).copied().or(not_run));
    verdicts.map(|verdict| verdict.map_or(" ", |verdict| &verdict.code()[..1])).collect()
}
