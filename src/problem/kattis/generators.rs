//! BAPCtools' `generators/generators.yaml`, which describes cases that may not have been made yet.

use std::path::Path;

use serde_json::Value;

use super::listing::entries;
use super::yaml;
use crate::base::{Error, Result, text};
use crate::problem::Problem;

pub(super) const FILE: &str = "generators/generators.yaml";

/// Refuses a package that would be judged on only some of its secret cases.
pub(super) fn require_generated(problem: &mut Problem) -> Result<()> {
    let path = problem.root.join(FILE);
    let Ok(root) = yaml::read::<Value>(&path, &Default::default()) else {
        problem.skip(&path, "it cannot be read, so data/ may lack cases that it describes");
        return Ok(());
    };
    let secret = members(&root).into_iter().find(|(name, _)| *name == "secret");
    let described = secret.map_or(0, |(_, secret)| cases_in(secret));
    let present = inputs_below(&problem.root.join("data/secret"))?;
    if described > present {
        let described = text::count(described, "secret case");
        return Err(Error::problem(format!("it describes {described}, but data/ has {present}"))
            .in_file(path)
            .fix("run BAPCtools' `bt generate` in the package, since kibitzer does not"));
    }
    Ok(())
}

/// A folder's `data` is a map, or a list of maps whose entries get numbers.
fn members(folder: &Value) -> Vec<(&String, &Value)> {
    let maps = match &folder["data"] {
        Value::Array(numbered) => &numbered[..],
        one => std::slice::from_ref(one),
    };
    maps.iter().filter_map(Value::as_object).flatten().collect()
}

fn cases_in(entry: &Value) -> usize {
    let makes_input =
        ["generate", "copy", "in", "input"].iter().any(|key| entry.get(key).is_some());
    match (entry, &entry["count"]) {
        (Value::String(_), _) => 1,
        (_, Value::Array(values)) if makes_input => values.len(),
        (_, count) if makes_input => count.as_u64().map_or(1, |count| count.min(1 << 20) as usize),
        _ => members(entry).into_iter().map(|(_, member)| cases_in(member)).sum(),
    }
}

fn inputs_below(folder: &Path) -> Result<usize> {
    let below = entries(folder)?.into_iter().map(|entry| match entry.extension() {
        "in" => Ok(1),
        _ => inputs_below(&entry.path),
    });
    below.sum()
}
