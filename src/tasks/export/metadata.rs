//! The package's `problem.yaml`, and the time limit where DOMjudge looks for it.

use serde_json::json;

use super::draft::Draft;
use super::programs::Validation;
use super::version::{Version, has_testlib_points};
use crate::base::{Digest, Limits, Result};
use crate::problem::{Problem, StaticCheck};

pub(super) struct Metadata<'a> {
    pub problem: &'a Problem,
    pub version: Version,
    pub limits: Limits,
    pub validation: &'a Validation,
    /// The ids of the only languages allowed; empty allows all.
    pub languages: &'a [&'a str],
}

impl Metadata<'_> {
    /// Values are written as JSON, which is YAML too, whatever is in them.
    pub fn write(&self, draft: &Draft) -> Result<()> {
        let Self { problem, version, limits, validation, languages } = *self;
        let seconds = limits.time.0.as_secs_f64();
        let kind = if problem.scoring.is_some() { "scoring" } else { "pass-fail" };
        let interactive = problem.is_interactive().then_some("interactive");
        let mut lines =
            vec![format!("name: {}", json!(problem.title)), format!("uuid: {}", uuid(problem))];
        lines.extend(problem.origin.iter().map(|origin| format!("source: {}", json!(origin))));
        let mut bounds = vec![
            ("memory", limits.memory.as_mib() as f64),
            ("output", limits.output.as_mib() as f64),
        ];
        if version == Version::Legacy {
            let base = if validation.is_custom { "custom" } else { "default" };
            let words = [Some(base), interactive, has_testlib_points(problem).then_some("score")];
            lines.push(format!("type: {kind}"));
            lines.push(format!(
                "validation: {}",
                Vec::from_iter(words.into_iter().flatten()).join(" ")
            ));
            lines.push(format!("validator_flags: {}", json!(validation.flags.join(" "))));
        } else {
            let kinds = [Some(kind), interactive, (problem.passes > 1).then_some("multi-pass")];
            let mut codes: Vec<_> =
                languages.iter().map(|id| StaticCheck::language_code(id)).collect();
            codes.dedup();
            lines.insert(0, "problem_format_version: 2025-09".to_owned());
            lines.push(format!("type: {}", json!(Vec::from_iter(kinds.into_iter().flatten()))));
            lines.extend((!codes.is_empty()).then(|| format!("languages: {}", json!(codes))));
            // The limit must be a multiple of the resolution.
            bounds.extend([("time_limit", seconds), ("time_resolution", seconds)]);
            bounds.extend(
                (problem.passes > 1).then_some(("validation_passes", problem.passes.into())),
            );
        }
        lines.push("limits:".to_owned());
        lines.extend(bounds.iter().map(|(key, value)| format!("  {key}: {value}")));
        draft.write("problem.yaml", lines.join("\n") + "\n")?;
        draft.write(".timelimit", format!("{seconds}\n"))?;
        draft.write("domjudge-problem.ini", format!("timelimit = {seconds}\n"))
    }
}

/// A version 8 UUID, the same for every export, so that a judge sees a new one as an update.
fn uuid(problem: &Problem) -> String {
    let hex = Digest::keyed("uuid").with(&problem.name).with(&problem.title).finish().to_string();
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32])
}
