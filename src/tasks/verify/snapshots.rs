//! Holding submissions against the snapshots that their problem has.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::outcome::{Failure, FailureKind, Verification, WarningKind};
use crate::base::{Result, text};
use crate::problem::Problem;
use crate::problem::native::PROBLEMS;
use crate::tasks::snapshot::{self, Snapshot, Store, Stored};

/// A problem's snapshots, by the name of the candidate.
pub(super) struct Records<'a> {
    problem: &'a Problem,
    stored: HashMap<&'a str, Stored>,
    /// Snapshots in a verdict's folder, whose submission is gone.
    orphans: Vec<String>,
    /// The cases that were added or removed since some snapshot was taken.
    unmatched_cases: BTreeSet<String>,
}

impl<'a> Records<'a> {
    pub fn read(problem: &'a Problem) -> Result<Self> {
        let (mut stored, mut orphans) = (HashMap::new(), Vec::new());
        if let Some(store) = Store::of(problem) {
            let folders = problem.root.join("submissions");
            for name in store.names()? {
                match problem.submissions.iter().find(|one| one.program.name == name) {
                    Some(one) => _ = stored.insert(one.program.name.as_str(), store.read(&name)?),
                    None if name
                        .split_once('/')
                        .is_some_and(|(top, _)| folders.join(top).is_dir()) =>
                    {
                        orphans.push(name);
                    }
                    None => {}
                }
            }
        }
        Ok(Self { problem, stored, orphans, unmatched_cases: BTreeSet::new() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.stored.contains_key(name)
    }

    /// A case that only one side has is no change of behaviour, so it is left for a warning.
    pub fn compare(&mut self, name: &str, now: &Snapshot) -> Option<Failure> {
        let failure = match self.stored.get(name)? {
            Stored::Missing => return None,
            Stored::Damaged(error) => Failure::of_error(FailureKind::Snapshot, name, error),
            Stored::Found(then) => {
                let detail = match (then, now) {
                    (Snapshot::Cases(_), Snapshot::Cases(_)) => {
                        let (old, new) = (case_names(then), case_names(now));
                        let unmatched = old.symmetric_difference(&new).map(|&name| name.to_owned());
                        self.unmatched_cases.extend(unmatched);
                        snapshot::diff(Some(&only(then, &new)), &only(now, &old))
                    }
                    _ => snapshot::diff(Some(then), now),
                };
                if detail.is_empty() {
                    return None;
                }
                let message = "it behaves differently from its snapshot";
                Failure { detail, ..Failure::new(FailureKind::Snapshot, name, message) }
            }
        };
        Some(Failure {
            fix: Some(format!("if the new behaviour is right, {}", self.advice())),
            ..failure
        })
    }

    pub fn warn_of_gaps(&self, found: &mut Verification) {
        let mut warn = |message| found.warn(WarningKind::Snapshot, message);
        if let Some(first) = self.unmatched_cases.first() {
            let cases = text::count(self.unmatched_cases.len(), "added or removed case");
            warn(format!(
                "the snapshots are behind by {cases}, such as {first}; {}",
                self.advice()
            ));
        }
        for orphan in &self.orphans {
            warn(format!("{orphan} has a snapshot, but is no longer a submission; delete that"));
        }
        // A problem need not use snapshots at all.
        let expected = self.problem.submissions.iter().filter(|_| !self.stored.is_empty());
        for submission in expected.filter(|one| snapshot::is_deterministic(one)) {
            if !self.has(&submission.program.name) {
                warn(format!("{} has no snapshot; {}", submission.program.name, self.advice()));
            }
        }
    }

    fn advice(&self) -> String {
        let Problem { name, root, .. } = self.problem;
        let is_in_workspace = root.parent().is_some_and(|folder| folder.ends_with(PROBLEMS));
        let problem = if is_in_workspace { name.into() } else { root.to_string_lossy() };
        format!(
            "run `kibitzer snapshot {} --accept`",
            shlex::try_quote(&problem).unwrap_or_default()
        )
    }
}

fn case_names(snapshot: &Snapshot) -> HashSet<&str> {
    snapshot.entries().iter().map(|entry| entry.case.as_str()).collect()
}

fn only(snapshot: &Snapshot, cases: &HashSet<&str>) -> Snapshot {
    let kept = snapshot.entries().iter().filter(|entry| cases.contains(entry.case.as_str()));
    Snapshot::Cases(kept.cloned().collect())
}
