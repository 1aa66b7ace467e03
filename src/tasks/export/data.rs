//! The package's cases, in folders that it scores as we do.

use std::collections::HashSet;

use serde_json::json;

use super::draft::{Draft, portable};
use super::version::{Version, has_testlib_points};
use crate::base::Result;
use crate::problem::{Aggregation, Case, Group, Problem};

/// `flags` are the output validator's.
pub(super) fn write(
    draft: &Draft,
    problem: &Problem,
    version: Version,
    flags: &[String],
) -> Result<()> {
    let writer = Writer { draft, problem, flags };
    let (samples, secrets): (Vec<_>, Vec<_>) = problem.cases.iter().partition(|case| case.sample);
    if version == Version::Current {
        let total = problem.scoring.as_ref().and_then(|root| root.max_points);
        writer.group_keys("data/sample", "", None)?;
        writer.group_keys(
            "data/secret",
            &total.map(|it| format!("max_score: {it}\n")).unwrap_or_default(),
            None,
        )?;
    }
    writer.cases("data/sample", &samples)?;
    let Some(root) = &problem.scoring else { return writer.cases("data/secret", &secrets) };

    if version == Version::Legacy {
        let total = root.max_points.unwrap_or_default();
        writer.grader_keys("data", "ignore_sample", (0.0, total), None)?;
        if !samples.is_empty() {
            writer.grader_keys("data/sample", "first_error", (0.0, 0.0), None)?;
        }
        writer.grader_keys(
            "data/secret",
            "first_error accept_if_any_accepted",
            (0.0, total),
            None,
        )?;
    }
    let groups = &root.descendants()[1..];
    let names = in_order(groups.iter().map(|group| group.name.as_str()).chain(["ungrouped"]));
    let named = || groups.iter().zip(&names);
    for (group, name) in named() {
        let folder = format!("data/secret/{name}");
        let required = root.required_by(group);
        if version == Version::Legacy {
            writer.legacy_group(&folder, group, &required)?;
        } else {
            let required =
                named().filter(|(other, _)| required.iter().any(|it| it.name == other.name));
            writer.group(
                &folder,
                group,
                required.map(|(_, name)| format!("secret/{name}")).collect(),
            )?;
        }
    }
    let grouped = case_names(groups);
    let rest: Vec<_> = secrets.into_iter().filter(|case| !grouped.contains(&*case.name)).collect();
    if let (Some(name), false) = (names.last(), rest.is_empty()) {
        let folder = format!("data/secret/{name}");
        match version {
            Version::Legacy => writer.grader_keys(&folder, "first_error", (0.0, 0.0), None)?,
            Version::Current => writer.group_keys(&folder, "max_score: 0\n", None)?,
        }
        writer.cases(&folder, &rest)?;
    }
    Ok(())
}

struct Writer<'a> {
    draft: &'a Draft,
    problem: &'a Problem,
    flags: &'a [String],
}

impl Writer<'_> {
    fn group(&self, folder: &str, group: &Group, required: Vec<String>) -> Result<()> {
        let aggregation = if case_worth(group).is_some() { "sum" } else { "pass-fail" };
        let keys = format!(
            "max_score: {}\nscore_aggregation: {aggregation}\nrequire_pass: {}\n",
            group.max_points.unwrap_or_default(),
            json!(required),
        );
        self.group_keys(folder, &keys, case_worth(group))?;
        self.cases_of(folder, &[group])
    }

    /// The legacy version has no requirements, so a group that has some takes the lesser of two
    /// scores: its own, and all or nothing on the cases that it requires.
    fn legacy_group(&self, folder: &str, group: &Group, required: &[&Group]) -> Result<()> {
        let points = group.max_points.unwrap_or_default();
        let write = |folder: &str, groups: &[&Group], worth: Option<f64>| {
            let flags =
                worth.map_or("first_error min", |_| "first_error avg accept_if_any_accepted");
            self.grader_keys(folder, flags, (points, points), worth)?;
            self.cases_of(folder, groups)
        };
        if required.is_empty() {
            return write(folder, &[group], case_worth(group));
        }
        self.grader_keys(folder, "first_error min", (points, points), None)?;
        write(&format!("{folder}/own"), &[group], case_worth(group))?;
        write(&format!("{folder}/required"), required, None)
    }

    /// A folder's `test_group.yaml`. `worth` is that of each case, if they are scored singly.
    fn group_keys(&self, folder: &str, keys: &str, worth: Option<f64>) -> Result<()> {
        let args = match worth.filter(|_| has_testlib_points(self.problem)) {
            Some(worth) => json!([worth.to_string(), "1", "score_multiplier.txt"]),
            None => json!(self.flags),
        };
        self.draft.write(
            &format!("{folder}/test_group.yaml"),
            format!("{keys}output_validator_args: {args}\n"),
        )
    }

    /// A folder's `testdata.yaml`, with the score of an accepted case and the most for the folder.
    fn grader_keys(
        &self,
        folder: &str,
        flags: &str,
        (each, most): (f64, f64),
        worth: Option<f64>,
    ) -> Result<()> {
        let on_reject = if flags.contains("min") { "break" } else { "continue" };
        let mut yaml = format!(
            "on_reject: {on_reject}\ngrader_flags: {flags}\naccept_score: {each}\nrange: 0 {most}\n"
        );
        if has_testlib_points(self.problem) {
            yaml += &format!("output_validator_flags: {} {each} score.txt\n", worth.unwrap_or(0.0));
        }
        self.draft.write(&format!("{folder}/testdata.yaml"), yaml)
    }

    fn cases_of(&self, folder: &str, groups: &[&Group]) -> Result<()> {
        let names = case_names(groups);
        let cases = self.problem.cases.iter().filter(|case| names.contains(&*case.name));
        self.cases(folder, &cases.collect::<Vec<_>>())
    }

    fn cases(&self, folder: &str, cases: &[&Case]) -> Result<()> {
        let names = cases.iter().map(|case| {
            let short = ["sample/", "secret/"].iter().find_map(|top| case.name.strip_prefix(top));
            short.unwrap_or(&case.name)
        });
        for (case, name) in cases.iter().zip(in_order(names)) {
            let write = |end: &str, bytes: &[u8]| {
                self.draft.write(&format!("{folder}/{name}.{end}"), bytes)
            };
            write("in", &case.input.read()?)?;
            write("ans", &case.answer.read()?)?;
            if !case.settings.args.is_empty() {
                write("yaml", format!("args: {}\n", json!(case.settings.args)).as_bytes())?;
            }
            for (path, data) in &case.settings.files {
                write(&format!("files/{path}"), &data.read()?)?;
            }
        }
        Ok(())
    }
}

/// What each case of a group is worth, unless the group is all or nothing.
fn case_worth(group: &Group) -> Option<f64> {
    let first = group.cases().next().filter(|_| group.aggregation != Aggregation::AllOrNothing);
    first.map(|(_, worth)| worth)
}

fn case_names<'a>(groups: &[&'a Group]) -> HashSet<&'a str> {
    groups.iter().flat_map(|group| group.cases()).map(|(name, _)| name).collect()
}

/// Distinct file names that sort as `names` stand, since a package is judged in the order of its
/// names. They are numbered only if they have to be.
fn in_order<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<_> = names.map(portable).collect();
    if names.is_sorted_by(|a, b| a < b && !b.starts_with(a.as_str())) {
        return names;
    }
    let width = names.len().to_string().len();
    names.iter().zip(1..).map(|(name, number)| format!("{number:0width$}-{name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_numbered_only_to_keep_their_order() {
        assert_eq!(in_order(["a", "b/c"].into_iter()), ["a", "b-c"]);
        assert_eq!(in_order(["9", "10"].into_iter()), ["1-9", "2-10"]);
        assert_eq!(in_order(["甲", "乙"].into_iter()), ["1-_", "2-_"]);
    }
}
