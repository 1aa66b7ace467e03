//! The package's cases, in folders that its default grader scores as we do.

use std::collections::HashSet;

use super::draft::Draft;
use super::portable;
use crate::base::Result;
use crate::problem::{Aggregation, Case, Group, Problem};

pub(super) fn write(draft: &Draft, problem: &Problem) -> Result<()> {
    let (samples, secrets): (Vec<_>, Vec<_>) = problem.cases.iter().partition(|case| case.sample);
    write_cases(draft, "data/sample", &samples)?;
    let Some(root) = &problem.scoring else { return write_cases(draft, "data/secret", &secrets) };

    let total = root.max_points.unwrap_or_default();
    write_keys(draft, "data", "ignore_sample", 0.0, total)?;
    if !samples.is_empty() {
        write_keys(draft, "data/sample", "first_error", 0.0, 0.0)?;
    }
    write_keys(draft, "data/secret", "first_error accept_if_any_accepted", 0.0, total)?;
    let groups = &root.descendants()[1..];
    let names = in_order(groups.iter().map(|group| group.name.as_str()).chain(["ungrouped"]));
    for (group, name) in groups.iter().zip(&names) {
        write_group(draft, &format!("data/secret/{name}"), problem, group, root)?;
    }
    let grouped = case_names(groups);
    let rest: Vec<_> = secrets.into_iter().filter(|case| !grouped.contains(&*case.name)).collect();
    if let (Some(name), false) = (names.last(), rest.is_empty()) {
        let folder = format!("data/secret/{name}");
        write_keys(draft, &folder, "first_error", 0.0, 0.0)?;
        write_cases(draft, &folder, &rest)?;
    }
    Ok(())
}

/// The format has no requirements, so a group that has some takes the lesser of two scores:
/// its own, and all or nothing on the cases that it requires.
fn write_group(
    draft: &Draft,
    folder: &str,
    problem: &Problem,
    group: &Group,
    root: &Group,
) -> Result<()> {
    let points = group.max_points.unwrap_or_default();
    let write = |folder: &str, groups: &[&Group], aggregation| {
        let names = case_names(groups);
        let cases: Vec<_> =
            problem.cases.iter().filter(|case| names.contains(&*case.name)).collect();
        let flags = match aggregation {
            Aggregation::AllOrNothing => "first_error min",
            _ => "first_error avg accept_if_any_accepted",
        };
        write_keys(draft, folder, flags, points, points)?;
        write_cases(draft, folder, &cases)
    };
    let required = root.required_by(group);
    if required.is_empty() {
        return write(folder, &[group], group.aggregation);
    }
    write_keys(draft, folder, "first_error min", points, points)?;
    write(&format!("{folder}/own"), &[group], group.aggregation)?;
    write(&format!("{folder}/required"), &required, Aggregation::AllOrNothing)
}

fn case_names<'a>(groups: &[&'a Group]) -> HashSet<&'a str> {
    groups.iter().flat_map(|group| group.cases()).map(|(name, _)| name).collect()
}

fn write_keys(
    draft: &Draft,
    folder: &str,
    flags: &str,
    accept_score: f64,
    most: f64,
) -> Result<()> {
    let on_reject = if flags.contains("min") { "break" } else { "continue" };
    let yaml = format!(
        "on_reject: {on_reject}\ngrader_flags: {flags}\naccept_score: {accept_score}\nrange: 0 {most}\n"
    );
    draft.write(&format!("{folder}/testdata.yaml"), yaml)
}

fn write_cases(draft: &Draft, folder: &str, cases: &[&Case]) -> Result<()> {
    let names = cases.iter().map(|case| {
        let short = ["sample/", "secret/"].iter().find_map(|top| case.name.strip_prefix(top));
        short.unwrap_or(&case.name)
    });
    for (case, name) in cases.iter().zip(in_order(names)) {
        draft.write(&format!("{folder}/{name}.in"), case.input.read()?)?;
        draft.write(&format!("{folder}/{name}.ans"), case.answer.read()?)?;
    }
    Ok(())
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
