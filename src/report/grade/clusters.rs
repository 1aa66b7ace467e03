//! Students who have something in common.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::{Verdict, text};
use crate::tasks::grade::{Attempt, Class};

/// Some students, by their places in the class.
#[derive(Serialize)]
pub(super) struct Cluster {
    verdict: Option<Verdict>,
    label: String,
    names: String,
    pub students: Vec<usize>,
}

impl Cluster {
    pub fn new(class: &Class, problem: &str, label: &str, students: Vec<usize>) -> Self {
        const NAMED: usize = 12;
        let names = students.iter().take(NAMED).map(|&at| class.students[at].name.as_str());
        let mut names = names.collect::<Vec<_>>().join(", ");
        if students.len() > NAMED {
            names += &format!(" and {} more", students.len() - NAMED);
        }
        let label =
            if class.problems.len() > 1 { format!("{problem}: {label}") } else { label.to_owned() };
        Self { verdict: None, label, names, students }
    }
}

/// Students by the verdict and the case of their first failure.
pub(super) fn failures(class: &Class) -> Vec<Cluster> {
    let first = |Attempt { result, .. }: &Attempt| {
        let case = result.first_failure().map(|case| case.name.clone());
        (!result.verdict.is_accepted()).then_some((result.verdict, case))
    };
    clusters(class, first, |(verdict, case)| match case {
        Some(case) => (Some(verdict), format!("{} on {case}", verdict.words())),
        None => (Some(verdict), verdict.words().to_owned()),
    })
}

/// Students whose sources for one problem are the same.
pub(super) fn twins(class: &Class) -> Vec<Cluster> {
    let content = |attempt: &Attempt| {
        let lines: usize =
            attempt.files.iter().map(|file| file.text().trim_end().lines().count()).sum();
        Some((attempt.content_digest, lines))
    };
    let mut twins = clusters(class, content, |(_, lines)| {
        (None, format!("the same {}", text::count(lines, "line")))
    });
    twins.retain(|cluster| cluster.students.len() > 1);
    twins
}

/// Groups each problem's attempts by their `key`, largest group first.
fn clusters<K: Ord>(
    class: &Class,
    key: impl Fn(&Attempt) -> Option<K>,
    describe: impl Fn(K) -> (Option<Verdict>, String),
) -> Vec<Cluster> {
    let mut groups = BTreeMap::<_, BTreeSet<usize>>::new();
    for (at, student) in class.students.iter().enumerate() {
        for attempt in &student.results {
            if let Some(key) = key(attempt) {
                groups.entry((&attempt.problem, key)).or_default().insert(at);
            }
        }
    }
    let cluster = |((problem, key), students): ((&String, K), BTreeSet<usize>)| {
        let (verdict, label) = describe(key);
        Cluster { verdict, ..Cluster::new(class, problem, &label, students.into_iter().collect()) }
    };
    let mut clusters: Vec<_> = groups.into_iter().map(cluster).collect();
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.students.len()));
    clusters
}
