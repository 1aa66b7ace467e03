//! The whole class as `index.html` shows it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::work::{Reader, Work};
use crate::base::{Digest, Score, Verdict};
use crate::tasks::grade::{Attempt, Class, GradedProblem, Standing, Student};

/// The histogram has a bar for each ten marks, and one for full marks.
const BANDS: usize = 11;

#[derive(Serialize)]
pub(super) struct Overview<'a> {
    title: String,
    facts: Vec<(&'static str, String)>,
    shard: Option<String>,
    standings: Vec<(Standing, usize)>,
    averages: Option<(Score, Score)>,
    bands: Vec<Band>,
    problems: Vec<ProblemView<'a>>,
    attention: Vec<Note>,
    changes: Vec<(String, String)>,
    failures: Vec<Cluster>,
    causes: Vec<Cluster>,
    twins: Vec<Cluster>,
    repairs: &'a [String],
    works: Vec<Work<'a>>,
    /// The grid's rows as JSON, with nothing in it that could end a `<script>`.
    rows: String,
}

#[derive(Serialize)]
struct Band {
    label: String,
    students: usize,
    /// As a percentage of the tallest.
    height: usize,
}

#[derive(Serialize)]
struct ProblemView<'a> {
    problem: &'a GradedProblem,
    attempts: usize,
    /// Each case's name, and how many passed it.
    rates: Vec<(&'a str, usize)>,
}

#[derive(Serialize)]
struct Note {
    student: usize,
    label: String,
    status: String,
    message: String,
}

/// Students who have something in common, by their places in the class.
#[derive(Serialize)]
struct Cluster {
    verdict: Option<Verdict>,
    label: String,
    names: String,
    students: Vec<usize>,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    name: &'a str,
    status: Standing,
    score: Option<Score>,
    flags: Vec<&'static str>,
    /// For each problem, its score and a letter for each case.
    problems: Vec<(Option<Score>, String)>,
}

impl<'a> Overview<'a> {
    pub fn of(class: &'a Class) -> serde_json::Result<Self> {
        let twins = twins(class);
        let copied: BTreeSet<_> = twins.iter().flat_map(|twins| &twins.students).collect();
        let students = class.students.iter().enumerate();
        let rows: Vec<_> =
            students.map(|(at, s)| Row::of(s, class, copied.contains(&at))).collect();
        let titles: Vec<_> = class.problems.iter().map(|problem| problem.title.as_str()).collect();
        let changes = class.changes.iter().flatten();
        Ok(Self {
            title: titles.join(" · "),
            facts: facts(class),
            shard: class.shard.map(|shard| shard.to_string()),
            standings: Standing::ALL.map(|standing| (standing, class.count(standing))).into(),
            averages: class.averages(),
            bands: bands(class),
            problems: class
                .problems
                .iter()
                .map(|problem| ProblemView::of(problem, class))
                .collect(),
            attention: attention(class),
            changes: changes.map(|change| (change.label(), change.summary())).collect(),
            failures: failures(class),
            causes: causes(class),
            repairs: &class.repairs,
            works: class.students.iter().map(|s| Work::of(s, class, Reader::Teacher)).collect(),
            rows: serde_json::to_string(&rows)?.replace('<', r"\u003c"),
            twins,
        })
    }
}

fn facts(class: &Class) -> Vec<(&'static str, String)> {
    let compilers = class.attempts().filter_map(|attempt| attempt.result.compiler.clone());
    let cached = class.attempts().filter(|attempt| attempt.cached).count();
    let mut facts = vec![
        ("Read as", class.layout.to_string()),
        ("Isolation", class.isolation.to_string()),
        ("Reused", format!("{cached} of {} results", class.attempts().count())),
        ("kibitzer", class.kibitzer.clone()),
    ];
    facts.extend(BTreeSet::from_iter(compilers).into_iter().map(|version| ("Compiler", version)));
    facts
}

fn bands(class: &Class) -> Vec<Band> {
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

impl<'a> ProblemView<'a> {
    fn of(problem: &'a GradedProblem, class: &'a Class) -> Self {
        let is_judged = |attempt: &&Attempt| attempt.result.score.is_some();
        let attempts =
            || class.students.iter().filter_map(|s| s.attempt(problem)).filter(is_judged);
        let mut passes = HashMap::<&str, usize>::new();
        for case in attempts().flat_map(|attempt| &attempt.result.cases) {
            *passes.entry(&case.name).or_default() += usize::from(case.verdict.is_accepted());
        }
        let names = problem.cases.iter().map(|case| case.name.as_str());
        let rates = names.map(|name| (name, passes.get(name).copied().unwrap_or(0))).collect();
        Self { problem, attempts: attempts().count(), rates }
    }
}

fn attention(class: &Class) -> Vec<Note> {
    let note = |(at, student): (usize, &Student)| {
        let (status, message) = if student.status.needs_teacher() {
            (student.status.to_string(), student.message.clone()?)
        } else if class.is_off_roster(student) {
            ("not on the roster".into(), "so their mark is not in the upload".into())
        } else {
            return None;
        };
        Some(Note { student: at, label: student.label(), status, message })
    };
    class.students.iter().enumerate().filter_map(note).collect()
}

/// Students by the verdict and the case of their first failure.
fn failures(class: &Class) -> Vec<Cluster> {
    let first = |Attempt { result, .. }: &Attempt| {
        let case = result.first_failure().map(|case| case.name.clone());
        (!result.verdict.is_accepted()).then_some((result.verdict, case))
    };
    clusters(class, first, |(verdict, case)| match case {
        Some(case) => (Some(verdict), format!("{} on {case}", verdict.words())),
        None => (Some(verdict), verdict.words().to_owned()),
    })
}

/// Students by the kinds of fault that hints and findings name.
fn causes(class: &Class) -> Vec<Cluster> {
    let kinds = |attempt: &Attempt| {
        let hinted = attempt.result.hints.iter().map(|hint| hint.kind);
        Vec::from_iter(hinted.chain(attempt.findings.iter().map(|finding| finding.kind)))
    };
    clusters(class, kinds, |kind| (None, kind.title().to_owned()))
}

fn twins(class: &Class) -> Vec<Cluster> {
    let content = |attempt: &Attempt| Some(attempt.content_digest);
    let mut twins =
        clusters(class, content, |digest: Digest| (None, format!("source {digest:.8}")));
    twins.retain(|cluster| cluster.students.len() > 1);
    twins
}

/// Groups each problem's attempts by their `keys`, largest group first.
fn clusters<K: Ord, I: IntoIterator<Item = K>>(
    class: &Class,
    keys: impl Fn(&Attempt) -> I,
    describe: impl Fn(K) -> (Option<Verdict>, String),
) -> Vec<Cluster> {
    const NAMED: usize = 6;
    let mut groups = BTreeMap::<_, BTreeSet<usize>>::new();
    for (at, student) in class.students.iter().enumerate() {
        for attempt in &student.results {
            for key in keys(attempt) {
                groups.entry((&attempt.problem, key)).or_default().insert(at);
            }
        }
    }
    let cluster = |((problem, key), students): ((&String, K), BTreeSet<usize>)| {
        let (verdict, label) = describe(key);
        let label = if class.problems.len() > 1 { format!("{problem}: {label}") } else { label };
        let names = students.iter().take(NAMED).map(|&at| class.students[at].name.as_str());
        let names: Vec<_> = names.chain((students.len() > NAMED).then_some("…")).collect();
        Cluster {
            verdict,
            label,
            names: names.join(", "),
            students: students.into_iter().collect(),
        }
    };
    let mut clusters: Vec<_> = groups.into_iter().map(cluster).collect();
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.students.len()));
    clusters
}

impl<'a> Row<'a> {
    fn of(student: &'a Student, class: &Class, has_twin: bool) -> Self {
        let flags = [(student.late, "late"), (has_twin, "identical")];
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
