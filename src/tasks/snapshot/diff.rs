//! How two snapshots differ, case by case.

use std::collections::HashMap;

use similar::{ChangeTag, TextDiff};

use super::record::{Entry, Snapshot};
use crate::base::Verdict;

/// Unchanged lines that are shown on each side of a change.
const CONTEXT: usize = 1;

/// Lines of the snapshot's text, each behind `-`, `+` or a space. Empty if the two say the same;
/// the order of the cases says nothing.
pub(crate) fn diff(old: Option<&Snapshot>, new: &Snapshot) -> Vec<String> {
    let build = |snapshot| match snapshot {
        Some(&Snapshot::CompileError) => format!("{}\n", Verdict::CompileError),
        _ => String::new(),
    };
    let mut lines = changed_lines(&build(old), &build(Some(new)));
    let old = old.map_or(&[][..], Snapshot::entries);
    let mut unmatched: HashMap<_, _> = old.iter().map(|entry| (&entry.case, entry)).collect();
    for entry in new.entries() {
        let before = unmatched.remove(&entry.case).map(Entry::to_string).unwrap_or_default();
        lines.extend(changed_lines(&before, &entry.to_string()));
    }
    for gone in old.iter().filter(|entry| unmatched.contains_key(&entry.case)) {
        lines.extend(changed_lines(&gone.to_string(), ""));
    }
    lines
}

/// The first line, which names the case, and each change with its context.
fn changed_lines(old: &str, new: &str) -> Vec<String> {
    if old == new {
        return Vec::new();
    }
    let diff = TextDiff::from_lines(old, new);
    let changes: Vec<_> = diff.iter_all_changes().collect();
    let is_shown = |index: usize| {
        let mut near = changes.iter().take(index + CONTEXT + 1).skip(index.saturating_sub(CONTEXT));
        index == 0 || near.any(|change| change.tag() != ChangeTag::Equal)
    };
    let mut lines = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        if is_shown(index) {
            lines.push(format!("{}{}", change.tag(), change.value().trim_end_matches('\n')));
        } else if is_shown(index - 1) {
            lines.push(" …".to_owned());
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::super::record::Output;
    use super::*;

    fn wrong_on(cases: &[(&str, &str)]) -> Snapshot {
        let entry = |&(case, output): &(&str, &str)| Entry {
            case: case.into(),
            verdict: Verdict::WrongAnswer,
            output: Output::Whole(output.into()),
            files: Vec::new(),
        };
        Snapshot::Cases(cases.iter().map(entry).collect())
    }

    #[test]
    fn a_change_is_shown_under_its_case() {
        let old = wrong_on(&[("same", "1\n"), ("a", "1\n2\n3\n4\n5\n6\n7\n"), ("gone", "")]);
        let new = wrong_on(&[("a", "1\n2\n3\n9\n5\n6\n7\n"), ("same", "1\n"), ("added", "")]);
        let expected =
            [" WA a", " …", " | 3", "-| 4", "+| 9", " | 5", " …", "+WA added", "-WA gone"];
        assert_eq!(diff(Some(&old), &new), expected);
    }

    #[test]
    fn order_means_nothing_and_a_compile_error_does() {
        let (one, other) = (wrong_on(&[("a", ""), ("b", "")]), wrong_on(&[("b", ""), ("a", "")]));
        assert!(diff(Some(&one), &other).is_empty());
        assert!(diff(Some(&Snapshot::CompileError), &Snapshot::CompileError).is_empty());
        assert_eq!(diff(Some(&one), &Snapshot::CompileError), ["+CE", "-WA a", "-WA b"]);
    }
}
